"""What `meson install` leaves, moved elsewhere and run from a folder of its own."""

import re
import shutil
import subprocess

import pytest
from view_support import NIGHT, Stage, near, read_picture


@pytest.fixture(scope="module")
def prefix(build_dir, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    command = ["meson", "install", "-C", build_dir, "--no-rebuild", "--destdir", folder / "staged"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    (program,) = folder.glob("staged/**/bin/droneshow")
    return program.parent.parent.rename(folder / "mes outils d'été")


@pytest.fixture
def anywhere(droneshow, prefix, tmp_path, monkeypatch):
    """An empty folder, and links to the commands on the PATH."""
    links, folder = tmp_path / "links", tmp_path / "anywhere"
    links.mkdir()
    folder.mkdir()
    for name in ("droneshow", "droneshow-formation"):
        (links / name).symlink_to(prefix / "bin" / name)
    monkeypatch.setenv("PATH", str(links), prepend=":")
    monkeypatch.delenv("PYTHONPATH", raising=False)
    return Stage("droneshow", folder)


@pytest.mark.parametrize("timeline", ["Volery", "Pictures"])
def test_installed_droneshow_plays_its_installed_shows(anywhere, prefix, timeline):
    done = anywhere.run("check", "--timeline", timeline, "--log-level", "debug")
    files = re.findall(r"looked at (.*)", done.stderr)
    assert any(file.endswith("wordmark.json") for file in files)
    assert all(file.startswith(f"{prefix.resolve()}/") for file in files)
    assert not near(anywhere.picture(2, "--timeline", timeline, "--drones", 500, "--size", "96x54"), NIGHT).all()


def test_tutorial_goes_from_logo_and_model_to_video(anywhere, source_dir, monkeypatch):
    """Runs the page's own commands and timeline, with a smaller video, and compares with the page's picture."""
    if not shutil.which("ffmpeg"):
        pytest.skip("ffmpeg is not installed")
    blocks = re.findall(r"```(sh|json)\n(.*?)```", (source_dir / "docs/show-tutorial.md").read_text(), re.DOTALL)
    steps = [text if kind == "sh" else f"cat >data/timeline/show.json <<'END'\n{text}END\n" for kind, text in blocks]
    script = "".join(steps).replace("--size 1280x720 --fps 30", "--size 64x36 --fps 2")
    monkeypatch.setenv("HOME", str(anywhere.root))
    done = subprocess.run(["sh", "-ec", script], cwd=source_dir, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "0 errors, 0 warnings" in done.stdout

    count = ["ffprobe", "-v", "error", "-show_entries", "stream=nb_frames", "-of", "csv=p=0", "my-show/show.mp4"]
    assert subprocess.run(count, cwd=anywhere.root, capture_output=True, text=True).stdout.strip() == "24"
    sheet, promised = map(read_picture, (anywhere.root / "my-show/sheet.png", source_dir / "docs/images/tutorial.png"))
    lit, promised_lit = ~near(sheet, NIGHT, 100), ~near(promised, NIGHT, 100)
    assert (lit & promised_lit).sum() > 0.7 * (lit | promised_lit).sum()
