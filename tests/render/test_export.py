"""Pictures and videos are written whole, under the name given, or not at all."""

import io
import json
import os
import resource
import shutil
import signal
import subprocess

import numpy as np
import pytest
from PIL import Image
from time_limit import TIME_LIMIT

needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is not installed")
on_any_posix = pytest.mark.parametrize("probe", ["render-probe", "render-probe-posix"], indirect=True)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


@pytest.fixture
def run(probe, folder):
    def run(*arguments, **options):
        command = [probe, *map(str, arguments)]
        return subprocess.run(
            command, cwd=folder, capture_output=True, text=True, timeout=TIME_LIMIT, check=False, **options
        )

    return run


def names(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*"))


def decode(path, width, height):
    command = ["ffmpeg", "-v", "error", "-i", f"file:{path}", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    data = subprocess.run(command, capture_output=True, check=True, stdin=subprocess.DEVNULL).stdout
    return np.frombuffer(data, np.uint8).reshape(-1, height, width, 3)


def assert_frame(frame, number, tolerance=0):
    frame = np.asarray(frame).astype(int)
    assert abs(frame[3, 3] - (20 * number, 0, 0)).max() <= tolerance
    assert abs(frame[3, -6] - (0, 0, 200)).max() <= tolerance
    assert abs(frame[-6, 3] - (0, 0, 200)).max() <= tolerance


def load(path):
    return Image.open(io.BytesIO(path.read_bytes()))


@on_any_posix
def test_png_replaces_the_file_behind_a_link(run, folder):
    (folder / "é 1.png").write_text("old")
    (folder / "é 1.png").chmod(0o640)
    (folder / "link.png").symlink_to("é 1.png")
    assert run("png", "link.png").returncode == 0
    assert names(folder) == ["link.png", "é 1.png"]
    assert (folder / "é 1.png").stat().st_mode & 0o777 == 0o640
    assert_frame(load(folder / "é 1.png"), 10)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("absent/a.png", "folder does not exist"), ("folder", "a folder"), ("pipe", "a pipe"), ("", "empty")],
)
def test_bad_destination_is_explained(run, folder, name, cause):
    (folder / "folder").mkdir()
    os.mkfifo(folder / "pipe")
    result = run("png", name)
    assert result.returncode == 1
    assert cause in result.stderr
    assert names(folder) == ["folder", "pipe"]


def limit_file_size():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64))


@on_any_posix
@pytest.mark.parametrize(
    ("kept", "arguments"),
    [
        ("a.png", ["png", "a.png"]),
        ("a-00000.png", ["video", "a.png", 64, 48, 3, "finish"]),
        pytest.param("a.mp4", ["video", "a.mp4", 64, 48, 3, "finish"], marks=needs_ffmpeg),
    ],
)
def test_running_out_of_room_keeps_the_old_file(run, folder, kept, arguments):
    (folder / kept).write_text("good")
    result = run(*arguments, preexec_fn=limit_file_size)
    assert result.returncode == 1
    assert f"{arguments[1]}: error:" in result.stderr
    assert names(folder) == [kept]
    assert (folder / kept).read_text() == "good"


@needs_ffmpeg
@pytest.mark.parametrize("name", ["-y pipe:1 %03d $(x); é.MP4", "a.mov", "a.mkv", "a.webm", "a.gif"])
def test_video_holds_its_frames(run, folder, name):
    result = run("video", name, 64, 48, 10, "finish")
    assert result.returncode == 0, result.stderr
    assert names(folder) == [name]
    frames = decode(folder / name, 64, 48)
    assert len(frames) == 10
    for number, frame in enumerate(frames):
        assert_frame(frame, number, tolerance=8)


@needs_ffmpeg
@pytest.mark.parametrize("name", ["a.mp4", "a.webm"])
def test_video_states_its_colours(run, folder, name):
    assert run("video", name, 64, 48, 2, "finish").returncode == 0
    command = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", folder / name]
    (stream,) = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["streams"]
    assert [stream.get(f"color_{key}") for key in ("space", "primaries", "transfer", "range")] == [*["bt709"] * 3, "tv"]


@needs_ffmpeg
@on_any_posix
def test_mp4_is_sound_where_opening_a_descriptor_shares_its_offset(run, folder, tmp_path):
    library, source = tmp_path / "dev_fd.so", os.path.dirname(__file__) + "/dev_fd.c"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source], check=True)
    (tmp_path / "ffmpeg").write_text(f"#!/bin/sh\nLD_PRELOAD='{library}' exec '{shutil.which('ffmpeg')}' \"$@\"\n")
    (tmp_path / "ffmpeg").chmod(0o755)
    name = "-y pipe:1 %03d; é.mp4"
    result = run("video", name, 64, 48, 10, "finish", env={**os.environ, "PATH": str(tmp_path)})
    assert result.returncode == 0, result.stderr
    assert names(folder) == [name]
    data = (folder / name).read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")  # so ffmpeg did open it twice
    frames = decode(folder / name, 64, 48)
    assert len(frames) == 10
    for number, frame in enumerate(frames):
        assert_frame(frame, number, tolerance=8)


@needs_ffmpeg
def test_odd_size_is_padded(run, folder):
    assert run("video", "a.mp4", 65, 47, 2, "finish").returncode == 0
    assert_frame(decode(folder / "a.mp4", 66, 48)[1], 1, tolerance=8)


def test_numbered_pictures_keep_links_and_clear_what_a_kill_left(run, folder):
    (folder / ".volery-frames.1-0.tmp").mkdir()
    (folder / ".volery-frames.1-0.tmp/0.png").write_text("abandoned")
    (folder / "kept.png").write_text("old")
    (folder / "kept.png").chmod(0o666)
    (folder / "a-00000.png").symlink_to("kept.png")
    assert run("video", "a.png", 33, 21, 2, "finish").returncode == 0
    assert names(folder) == ["a-00000.png", "a-00001.png", "kept.png"]
    assert (folder / "kept.png").stat().st_mode & 0o777 == 0o666
    assert (folder / "kept.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(("name", "stem"), [("100%d.png", "100%d"), ("new/", "new/frame")])
def test_numbered_pictures(run, folder, name, stem):
    assert run("video", name, 33, 21, 3, "finish").returncode == 0
    expected = [f"{stem}-{number:05}.png" for number in range(3)]
    assert [name for name in names(folder) if name != "new"] == expected
    for number, picture in enumerate(expected):
        assert_frame(load(folder / picture), number)


def test_one_blocked_picture_spares_the_others(run, folder):
    (folder / "a-00000.png").write_text("good")
    (folder / "a-00001.png").mkdir()
    assert run("video", "a.png", 33, 21, 3, "finish").returncode == 1
    assert names(folder) == ["a-00000.png", "a-00001.png"]
    assert (folder / "a-00000.png").read_text() == "good"


@on_any_posix
@pytest.mark.parametrize("name", ["a.png", "new/", pytest.param("a.mp4", marks=needs_ffmpeg)])
def test_abort_or_no_frames_leaves_nothing(run, folder, name):
    assert run("video", name, 64, 48, 3, "abort").returncode == 0
    assert "no frames" in run("video", name, 64, 48, 0, "finish").stderr
    assert names(folder) == []


@needs_ffmpeg
def test_killed_export_leaves_the_old_video_alone(probe, folder):
    (folder / "a.mp4").write_text("good")
    command = [probe, "video", "a.mp4", "320", "240", "12", "wait"]
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"waiting\n"
        process.kill()
    assert names(folder) == ["a.mp4"]
    assert (folder / "a.mp4").read_text() == "good"


@pytest.mark.parametrize("probe", ["render-probe-posix"], indirect=True)
def test_draft_of_a_killed_export_is_cleared_by_the_next(run, folder):
    (folder / "a.png.1-0.tmp").mkdir()
    (folder / "a.png.1-0.tmp/part").write_text("abandoned")
    assert run("png", "a.png").returncode == 0
    assert names(folder) == ["a.png"]


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (None, "apt install ffmpeg"),
        ("echo 'Unknown encoder' >&2; exit 1", "ffmpeg failed: Unknown encoder"),
        ("exit 0", "ended early"),
        ("/bin/cat >&3; exit 3", "status 3"),
    ],
)
def test_missing_or_failing_ffmpeg_is_explained(run, folder, tmp_path, script, cause):
    if script:
        (tmp_path / "ffmpeg").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "ffmpeg").chmod(0o755)
    (folder / "a.mp4").write_text("good")
    result = run("video", "a.mp4", 640, 480, 4, "finish", env={**os.environ, "PATH": str(tmp_path)})
    assert result.returncode == 1
    assert cause in result.stderr
    assert names(folder) == ["a.mp4"]
    assert (folder / "a.mp4").read_text() == "good"


def test_unknown_format_lists_the_known(run, folder):
    assert ".mp4" in run("video", "a.txt", 64, 48, 1, "finish").stderr
    assert names(folder) == []
