"""droneshow.exe under wine. `meson test` runs this in a build for Windows."""

import os
import pty
import shlex
import shutil
import signal
import subprocess

import numpy as np
import pytest
from time_limit import TIME_LIMIT
from view_support import BLUE, RED, Stage, ball, near, paint, read_picture, sees_markers, wait_until


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Wine keeps to the display that it started on, so these tests cannot share it with others."""
    folder = tmp_path_factory.mktemp("wine")
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def stage(build_dir, prefix, xvfb, tmp_path, monkeypatch):
    settings = {"WINEPREFIX": prefix, "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml=", "LC_ALL": "C.UTF-8"}
    for name, value in {**settings, "DISPLAY": xvfb}.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    program = tmp_path / "droneshow"
    program.write_text(f'#!/bin/sh\nexec wine {shlex.quote(str(build_dir / "app/droneshow.exe"))} "$@"\n')
    program.chmod(0o755)
    # Wine's own processes would inherit a test's pipes, and keep them open.
    subprocess.run(["wineserver", "-p"], check=True)
    subprocess.run(["wine", "wineboot"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    yield Stage.create(program, tmp_path / "ショー 1")
    subprocess.run(["wineserver", "-k"], check=True)
    subprocess.run(["wineserver", "-w"], check=True)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def check_new_and_check(stage, source_dir):
    folder = windows_path(stage.root.parent / "新しい 1") + "/a"
    assert f'cd "{folder}"\n' in stage.run("new", folder).stdout
    starter = source_dir / "app/starter"
    for file in ("data/timeline/show.json", "data/formation/star.json"):
        assert (stage.root.parent / "新しい 1/a" / file).read_bytes() == (starter / file).read_bytes()
    assert "already there" in stage.run("new", folder, status=1).stderr
    assert "0 errors" in stage.run("check", "--root", folder).stdout


def check_pictures(stage):
    stage.write("絵 1.png", "old")
    stage.run("render", "--at", 1, "--no-glow", "-o", windows_path(stage.root / "絵 1.png"))
    assert sees_markers(read_picture(stage.root / "絵 1.png"))
    stage.run("render", "--to", 0.3, "--fps", 10, "-o", "コマ\\")
    assert names(stage.root / "コマ") == [f"frame-0000{k}.png" for k in range(3)]


def check_video(stage, build_dir, monkeypatch):
    arguments = ("render", "--to", 0.3, "--fps", 10, "-o", "動画 %d & 1.mp4")
    video = stage.root / arguments[-1]
    assert "needs ffmpeg" in stage.run(*arguments, status=1).stderr
    monkeypatch.setenv("WINEPATH", windows_path(build_dir / "tests/view"))
    assert "cannot read the music" in stage.run(*arguments, "--audio", "曲.mp3", status=1).stderr
    stage.run(*arguments, "--audio", ".\\絵 1.png")
    frames = np.array([read_picture(file) for file in sorted((stage.root / "コマ").iterdir())], np.uint8).tobytes()
    assert video.read_bytes() == frames
    monkeypatch.setenv("FAIL", "1")
    assert "ffmpeg failed: no such encoder\n" in stage.run(*arguments, status=1).stderr
    assert video.read_bytes() == frames
    monkeypatch.delenv("FAIL")


def check_console_and_interrupt(stage):
    ours, theirs = pty.openpty()
    command = [stage.program, "render", "-o", "long.mp4", "--to", "1e6", "--size", "32x32", "--log-level", "info"]
    command += ["--timeline", "時.json"]
    stage.write("時.json", {"name": "時間割", "sequences": [{"name": "a", "duration": 1, "components": {}}]})
    with subprocess.Popen(command, cwd=stage.root, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        seen = []
        wait_until(lambda: seen.append(os.read(ours, 999)) or b"left" in b"".join(seen), lambda: seen)
        process.send_signal(signal.SIGINT)
        assert process.wait(TIME_LIMIT) == 0xC000013A & 0xFF  # STATUS_CONTROL_C_EXIT
    os.close(ours)
    assert "時間割".encode() in b"".join(seen)


def test_commands_take_any_path_and_leave_only_whole_files(stage, source_dir, build_dir, monkeypatch):
    """One test, since wine takes seconds to start."""
    stage.timeline((2, stage.markers()))
    check_new_and_check(stage, source_dir)
    check_pictures(stage)
    check_video(stage, build_dir, monkeypatch)
    check_console_and_interrupt(stage)
    assert names(stage.root) == sorted(["data", "絵 1.png", "コマ", "動画 %d & 1.mp4", "時.json"])


def test_window_draws_and_follows_keys_and_saves(stage, play):
    stage.timeline((2, stage.markers()))
    window = play("--at", 1)
    window.sees(sees_markers)
    window.do("key period 1")
    window.expect("230 drones")
    window.expect("paused at 1.02 s")
    stage.timeline((2, {**ball(150), **paint(RED)}))
    # A drone that has just joined is a red dot in the middle too.
    window.sees(lambda picture: near(picture, RED)[120, 160] and not near(picture, BLUE).any())
    assert window.quit() == stage.state_after(61, "--drones", 230)
