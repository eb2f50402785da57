import pytest
from sim_support import Show


@pytest.fixture
def show(build_dir, tmp_path):
    """A show of one empty second, in a folder of its own, for the test to change."""
    return Show.create(build_dir / "app/droneshow", tmp_path / "show")


@pytest.fixture
def own_show(build_dir, source_dir):
    """The show in data/. A test must not write to it."""
    return Show(build_dir / "app/droneshow", source_dir)


@pytest.fixture
def reference_show(build_dir, source_dir):
    """A show that was written for another program, and is kept outside this repository."""
    root = source_dir.parent / "shared/reference-show"
    if not root.is_dir():
        pytest.skip(f"there is no {root}")
    return Show(build_dir / "app/droneshow", root)
