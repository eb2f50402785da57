"""Runs Windows programs under wine. These tests need `tools/install-packages.sh windows-python`, and a finished build:

VOLERY_WINDOWS_BUILD=build-windows pytest tests/windows
"""

import os
import subprocess
from pathlib import Path

from time_limit import TIME_LIMIT

ROOT = Path(__file__).resolve().parents[2]
PYTHON = ROOT / ".tools/windows-python"
LIBRARIES = ROOT / ".tools/windows"
CROSS_FILES = [f"--cross-file={path}" for path in (ROOT / "tools/cross/windows.ini", LIBRARIES / "libraries.ini")]
MINGW = "x86_64-w64-mingw32-"
GCC = f"{MINGW}gcc-win32"

# The starter's ball is thrown from 0, 10 at 2, 15, and pulled down by 9.8.
FLIGHT = b"1 s: at 2.0, 20.0\r\n2 s: at 4.0, 20.2\r\n3 s: at 6.0, 10.7\r\n"


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def attempt(*command, cwd=None, input=b"", **variables):
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    return subprocess.run(command, cwd=cwd, input=input, env=environment, capture_output=True, timeout=TIME_LIMIT)


def run(*command, **options):
    """Its standard output, as bytes."""
    done = attempt(*command, **options)
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")[-6000:]
    return done.stdout


def tree(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
