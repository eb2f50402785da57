"""What every Python test shares."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "codegen"))

# A shell starts a background job with Ctrl-C ignored, and the programs under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Property tests must give the same verdict on every run, however busy the machine is.
settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


@pytest.fixture(scope="session")
def source_dir():
    """The top of the source tree."""
    return ROOT


@pytest.fixture(scope="session")
def build_dir():
    """The Meson build folder that $VOLERY_BUILD names, by default `build`."""
    folder = ROOT / os.environ.get("VOLERY_BUILD", "build")
    if not (folder / "build.ninja").exists():
        pytest.fail(f"{folder} is not a build folder: run tools/test.sh, or set VOLERY_BUILD", pytrace=False)
    return folder


@pytest.fixture
def xvfb():
    """The name of a new display of 800 by 600, on which no key repeats, however late a busy machine releases it."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("Xvfb or xdotool is not installed")
    command = ["Xvfb", "-r", "-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield ":" + server.stdout.readline().strip()
        server.terminate()
        try:
            server.wait(2)
        except subprocess.TimeoutExpired:
            server.kill()
