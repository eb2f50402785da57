"""Videos, numbered pictures, sheets and the benchmark, and what happens with no display."""

import json
import os
import pty
import re
import shutil
import signal
import subprocess

import numpy as np
import pytest
from time_limit import TIME_LIMIT
from view_support import BLUE, GREEN, HEIGHT, RED, WIDTH, ball, near, paint, read_picture, wait_until

needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is not installed")
COLORS = (RED, GREEN, BLUE)


@pytest.fixture
def stage(stage):
    """A large ball that is red, green and then blue, for half a second each."""
    stage.config(drones=1)
    stage.timeline(*((0.5, {**ball(150), **paint(color)}) for color in COLORS))
    return stage


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@needs_ffmpeg
def test_video_has_the_size_rate_and_moments_asked_for(stage):
    stage.run("render", "-o", "show.mp4", "--size", "160x90", "--fps", 10, "--from", 0.35, "--to", 1.25)
    probe = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", stage.root / "show.mp4"]
    (stream,) = json.loads(subprocess.run(probe, capture_output=True, check=True).stdout)["streams"]
    assert [stream[key] for key in ("codec_name", "width", "height", "r_frame_rate")] == ["h264", 160, 90, "10/1"]
    decode = ["ffmpeg", "-v", "error", "-i", stage.root / "show.mp4", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    frames = np.frombuffer(subprocess.run(decode, capture_output=True, check=True).stdout, np.uint8)
    assert frames.reshape(-1, 90, 160, 3)[:, 45, 80] == pytest.approx(np.repeat(COLORS, (2, 5, 2), axis=0), abs=12)


@needs_ffmpeg
@pytest.mark.parametrize("name", ["mon été 1.mp4", "$(touch x);`touch y`'\".mp4", "-y.mp4", "pipe:1%d.mp4"])
def test_name_of_a_video_stays_a_name(stage, name):
    stage.run("render", "-o", name, "--size", "32x32", "--to", 0.05)
    assert names(stage.root) == sorted(["data", name])


@pytest.mark.parametrize(("output", "stem"), [("out/", "out/frame"), ("data", "data/frame"), ("é 1.png", "é 1")])
def test_numbered_pictures_are_the_stills_of_the_whole_timeline(stage, output, stem):
    stage.run("render", "-o", output, "--fps", 2.5)
    frames = sorted(stage.root.glob("**/*.png"))
    assert frames == [stage.root / f"{stem}-{k:05}.png" for k in range(4)]
    assert np.array_equal(read_picture(frames[2]), stage.picture(0.8))


@pytest.mark.parametrize(
    ("ffmpeg", "cause"),
    [
        (None, "install"),
        ("echo 'no such encoder' >&2; exit 1", "no such encoder"),
        ("/bin/cat >/dev/null; exit 1", "ffmpeg"),
    ],
)
def test_failed_export_keeps_the_old_video(stage, tmp_path, monkeypatch, ffmpeg, cause):
    if ffmpeg:
        (tmp_path / "ffmpeg").write_text(f"#!/bin/sh\n{ffmpeg}\n")
        (tmp_path / "ffmpeg").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    stage.write("show.mp4", "old")
    assert cause in stage.run("render", "-o", "show.mp4", "--to", 0.2, status=1).stderr
    assert names(stage.root) == ["data", "show.mp4"]
    assert (stage.root / "show.mp4").read_text() == "old"


@pytest.mark.parametrize(
    ("output", "number"), [pytest.param("show.mp4", signal.SIGINT, marks=needs_ffmpeg), ("show.png", signal.SIGTERM)]
)
def test_interrupted_export_leaves_nothing_and_has_shown_a_bar(stage, output, number):
    stage.write("show.mp4", "old")
    ours, theirs = pty.openpty()
    command = [stage.program, "render", "-o", output, "--to", "1e6", "--size", "32x32"]
    with subprocess.Popen(
        command, cwd=stage.root, stderr=theirs, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)
    ) as process:
        os.close(theirs)
        seen = []
        wait_until(lambda: seen.append(os.read(ours, 999)) or b"left" in b"".join(seen), lambda: seen)
        process.send_signal(number)
        assert process.wait(TIME_LIMIT) == -number
    os.close(ours)
    assert re.match(rb"\[ +\] +0% +1 of 30000000 frames\x1b\[K\r\[", b"".join(seen))
    assert names(stage.root) == ["data", "show.mp4"]
    assert (stage.root / "show.mp4").read_text() == "old"


def test_broken_show_keeps_the_old_picture(stage):
    stage.write("old.png", "old")
    stage.timeline((-1, {}))
    assert "duration" in stage.run("render", "--at", 1, "-o", "old.png", status=1).stderr
    assert (stage.root / "old.png").read_text() == "old"


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("render", 2, "needs -o"),
        ("render -o a.png", 2, "add --at"),
        ("render --at 1 -o a.mp4", 2, ".png"),
        ("render --at 1 --sheet -o a.png", 2, "choose one"),
        ("render --at 1 --fps 5 -o a.png", 2, "take no"),
        ("render --sheet --to 1 -o a.png", 2, "needs --frames"),
        ("render --frames 3 -o a.png", 2, "is for --sheet"),
        ("render --sheet --frames 1 -o a.png", 2, "from 2 to"),
        ("render --from 1 --to 1 -o a.mp4", 2, "later"),
        ("render --benchmark -o a.mp4", 2, "no -o"),
        ("render --fps 0 -o a.mp4", 2, "--fps"),
        *(
            (f"render --size {size} -o a.mp4", 2, "1920x1080")
            for size in ("9", "9x", "0x9", "9x-9", "9x9x9", "16385x9")
        ),
        ("play --at 1 --from 1", 2, "choose one"),
        ("play --from 2 --until 1", 2, "later"),
        ("play --until 1", 1, "cannot open a window"),
        ("render --from 9 -o a.mp4", 1, "ends at 1.5 s"),
        ("render -o a.avi", 1, ".mp4"),
        ("render --at 1e7 -o absent/a.png", 1, "folder does not exist"),
    ],
)
def test_request_that_cannot_be_met_names_the_cause(stage, arguments, status, cause):
    assert cause in stage.run(*arguments.split(), status=status).stderr
    assert names(stage.root) == ["data"]


def test_sheet_has_each_sequence_in_order(stage):
    stage.run("render", "--sheet", "-o", "sheet.png")
    sheet = read_picture(stage.root / "sheet.png")
    half_height, half_width = np.floor_divide(sheet.shape[:2], 2)
    cells = sheet[:half_height, :half_width], sheet[:half_height, half_width:], sheet[half_height:, :half_width]
    assert [[near(cell, color).any() for color in COLORS] for cell in cells] == np.eye(3, dtype=bool).tolist()


@pytest.mark.parametrize(
    ("arguments", "rows"),
    [
        ("--from 0.1 --to 1.3 --frames 4", [[0.1, 0.5, 0.9, 1.3]]),
        ("--frames 7", [[0, 0.25, 0.5, 0.75], [1, 1.25, 1.5]]),
    ],
)
def test_strip_holds_the_stills_of_evenly_spaced_moments(stage, arguments, rows):
    stage.timeline((1.5, {**ball(40), "Gravity": {"direction": [1, 0, 0], "strength": 300}}))
    small = ("--size", "96x48", "--no-glow")
    stage.run("render", "--sheet", *arguments.split(), *small, "-o", "strip.png")
    strip = read_picture(stage.root / "strip.png")
    gap, label = 8, 18
    assert strip.shape[:2] == (gap + len(rows) * (48 + label + gap), gap + len(rows[0]) * (96 + gap))
    stills, labels = [], []
    for row, moments in enumerate(rows):
        for column, seconds in enumerate(moments):
            cell = strip[gap + row * (48 + label + gap) :, gap + column * (96 + gap) :][: 48 + label, :96]
            assert np.array_equal(cell[:48], stage.picture(seconds, *small)), seconds
            stills.append(cell[:48].tobytes())
            labels.append(cell[48:].tobytes())
    assert len(set(stills)) == len(set(labels)) == len(stills)


def test_benchmark_counts_ticks_and_drawing_for_each_sequence(stage):
    printed = stage.run("render", "--benchmark", "--size", "64x48", "--from", 0.4, "--to", 1.1).stdout
    rows = [line.split() for line in printed.splitlines()[2:]]
    assert [(row[5], int(row[3])) for row in rows] == [("s0", 6), ("s1", 30), ("s2", 6)]
    for fps, tick_ms, draw_ms, ticks, drawn in (map(float, row[:5]) for row in rows):
        assert fps == pytest.approx(1000 / (tick_ms + draw_ms), rel=0.02, abs=0.01)  # it is printed to two places
        assert 3 <= drawn <= ticks


def test_with_no_display_it_saves_a_picture_and_says_where(stage):
    stage.write("droneshow.png", "mine")
    assert str(stage.root / "droneshow-2.png") in stage.run().stdout
    picture = read_picture(stage.root / "droneshow-2.png")
    assert near(picture, GREEN)[HEIGHT // 2, WIDTH // 2]
    assert (stage.root / "droneshow.png").read_text() == "mine"
