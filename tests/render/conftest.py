import pytest


@pytest.fixture
def probe(request, build_dir):
    """The program built from probe.c."""
    if not (build_dir / "app/render").exists():
        pytest.skip("built without the app")
    return build_dir / "tests/render" / getattr(request, "param", "render-probe")
