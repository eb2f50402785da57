import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent.parent / "app"))

from view_support import Stage, Window


@pytest.fixture
def droneshow(build_dir, monkeypatch):
    """The program, with no display: a test must never open a window on the desktop."""
    if not (build_dir / "app/render").exists():
        pytest.skip("built without the app")
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    return build_dir / "app/droneshow"


@pytest.fixture
def stage(droneshow, tmp_path):
    return Stage.create(droneshow, tmp_path / "show")


@pytest.fixture
def display(droneshow, xvfb, monkeypatch):
    monkeypatch.setenv("DISPLAY", xvfb)


@pytest.fixture
def play(stage, display, tmp_path):
    """Opens a window on the stage."""
    windows = []

    def start(*arguments):
        windows.append(Window(stage, tmp_path, *arguments))
        return windows[-1].find()

    yield start
    for window in windows:
        window.process.kill()
        window.process.wait()
