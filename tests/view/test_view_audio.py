"""`render --audio`, by decoding what it makes."""

import json
import shutil
import subprocess
import wave

import numpy as np
import pytest
from view_support import RED, ball, paint

pytestmark = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is not installed")
RATE = 8000
TONE = (1.5, 1.75)  # the only sound in two seconds of music
SMALL = ("--size", "32x24", "--fps", 10, "--no-glow", "--no-antialiasing")


def write_music(path, seconds=2):
    time = np.arange(seconds * RATE) / RATE
    samples = 16000 * np.sin(2 * np.pi * 1000 * time) * (TONE[0] <= time) * (time < TONE[1])
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(samples.astype("<i2").tobytes())


@pytest.fixture
def stage(stage):
    stage.config(drones=1)
    stage.timeline((3, {**ball(150), **paint(RED)}))
    write_music(stage.root / "music.wav")
    return stage


def tool(stage, command):
    return subprocess.run(command.split(), cwd=stage.root, capture_output=True, check=True).stdout


def check_video(stage, name, codecs, start, end):
    """It has our picture and one sound track, both as long as asked, with the tone at its show time."""
    probe = json.loads(tool(stage, f"ffprobe -v error -count_packets -show_streams -show_format -of json {name}"))
    video, sound = probe["streams"]
    assert (video["codec_name"], sound["codec_name"]) == codecs
    assert (video["width"], video["height"], int(video["nb_read_packets"])) == (32, 24, round(10 * (end - start)))
    assert float(probe["format"]["duration"]) == pytest.approx(end - start, abs=0.025)
    samples = np.frombuffer(tool(stage, f"ffmpeg -v error -i {name} -ac 1 -ar {RATE} -f f32le -"), "<f4")
    assert len(samples) / RATE == pytest.approx(end - start, abs=0.025)  # a codec's last block is whole
    loud = start + np.flatnonzero(np.abs(samples) > 0.15) / RATE
    expected = [max(TONE[0], start), min(TONE[1], end)] if start < TONE[1] else []
    assert [*loud[:1], *loud[-1:]] == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    ("name", "codecs", "start", "end"),
    [
        ("show.mp4", ("h264", "aac"), 1, 3),
        ("show.webm", ("vp9", "opus"), 0, 1.6),
        pytest.param("show.mkv", ("h264", "opus"), 1.6, 4, marks=pytest.mark.exhaustive),
        pytest.param("show.mov", ("h264", "aac"), 2.5, 3, marks=pytest.mark.exhaustive),
    ],
)
def test_music_keeps_show_time_and_the_video_its_length(stage, name, codecs, start, end):
    stage.run("render", "--audio", "music.wav", "--from", start, "--to", end, *SMALL, "-o", name)
    check_video(stage, name, codecs, start, end)


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("source", "length", "options"),
    [
        ("cover.mp3", 0.2, "-i music.wav -map 0 -map 1 -c:v png"),
        ("film.mkv", 5, "-ss 1 -itsoffset 1 -i music.wav -c:v mjpeg -c:a flac -ac 6"),  # whose sound starts late
    ],
)
def test_only_the_sound_of_a_file_is_taken(stage, source, length, options):
    tool(stage, f"ffmpeg -v error -f lavfi -i color=blue:64x64:rate=5:duration={length} {options} {source}")
    stage.run("render", "--audio", source, *SMALL, "-o", "show.webm")
    check_video(stage, "show.webm", ("vp9", "opus"), 0, 3)


@pytest.mark.parametrize("first_rate", [48000, pytest.param(44100, marks=pytest.mark.exhaustive)])
def test_a_bad_frame_in_the_music_is_passed_over(stage, first_rate):
    tool(stage, f"ffmpeg -v error -f lavfi -i anullsrc=r={first_rate}:cl=mono -t 30 rest.mp3")
    tool(stage, "ffmpeg -v error -i music.wav -ar 48000 music.mp3")
    # Joined files have the second one's tag where a frame should be.
    (stage.root / "both.mp3").write_bytes(
        b"".join((stage.root / name).read_bytes() for name in ("rest.mp3", "music.mp3"))
    )
    with pytest.raises(subprocess.CalledProcessError):
        tool(stage, "ffmpeg -xerror -i both.mp3 -f null -")
    before = set(stage.root.iterdir())
    stage.run("render", "--audio", "both.mp3", "--from", 31, "--to", 32.5, *SMALL, "-o", "show.mp4")
    assert set(stage.root.iterdir()) - before == {stage.root / "show.mp4"}

    def tone(name):
        samples = np.frombuffer(tool(stage, f"ffmpeg -v error -i {name} -ac 1 -ar {RATE} -f f32le -"), "<f4")
        return np.flatnonzero(np.abs(samples) > 0.15)[[0, -1]] / RATE

    assert 31 + tone("show.mp4") == pytest.approx(tone("both.mp3"), abs=0.15)  # the join keeps its time


@pytest.mark.parametrize("name", ["pipe:0", pytest.param("-i 曲 %d,'a'.wav", marks=pytest.mark.exhaustive)])
def test_name_of_the_music_stays_a_name(stage, name):
    (stage.root / "music.wav").rename(stage.root / name)
    stage.run("render", "--audio", name, "--from", 1.4, "--to", 1.9, *SMALL, "-o", "show.mp4")
    check_video(stage, "show.mp4", ("h264", "aac"), 1.4, 1.9)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("absent.mp3", "No such file or directory; check its name"),
        ("data", "a folder; give"),
        ("words.mp3", "or is not sound"),
        ("picture.ppm", "holds no sound; give"),
        ("empty.wav", "holds no sound; give"),
        ("show.mp4", "replace its own music"),
    ],
)
def test_bad_music_is_refused_before_any_frame(stage, name, cause):
    for file, text in {"show.mp4": "old", "words.mp3": "la la la", "picture.ppm": "P6 1 1 255 abc"}.items():
        stage.write(file, text)
    write_music(stage.root / "empty.wav", seconds=0)
    before = sorted(stage.root.iterdir())
    (line,) = stage.run("render", "--audio", name, *SMALL, "-o", "show.mp4", status=1).stderr.splitlines()
    assert line.startswith(f"{name}: error: ") and cause in line
    assert sorted(stage.root.iterdir()) == before and (stage.root / "show.mp4").read_text() == "old"


@pytest.mark.parametrize(
    "arguments", ["-o a.gif", "-o a/", "--fps 5 -o a.png", "--at 1 -o a.png", "--sheet -o a.png", "--benchmark"]
)
def test_music_needs_a_video_that_can_have_sound(stage, arguments):
    assert "--audio is for a video" in stage.run("render", "--audio", "music.wav", *arguments.split(), status=2).stderr
