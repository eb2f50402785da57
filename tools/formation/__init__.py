"""droneshow-formation: makes formation files from shapes, models, pictures, text and tables."""

import importlib.util
import io
import os
import signal
import subprocess
import sys

__version__ = "0.1.0"

PROGRAM = "droneshow-formation"
_NEEDS = (("numpy", "NumPy", "python3-numpy"), ("PIL", "Pillow", "python3-pil"))
_SYSTEM_PYTHON = "/usr/bin/python3"


def main() -> int:
    """Run the command. Nothing heavy is imported until the libraries are known to be there."""
    for stream in (sys.stdout, sys.stderr):
        if sys.platform == "win32" and isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # a pipe's code page lacks most characters
    missing = [need for need in _NEEDS if importlib.util.find_spec(need[0]) is None]
    if not missing:
        from .cli import run

        # Leave by an exception, so that half-written files are removed.
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
        return run(sys.argv[1:])
    if _system_python_serves():
        os.execv(_SYSTEM_PYTHON, [_SYSTEM_PYTHON, *sys.argv])
    names = [name for _, name, _ in missing]
    print(
        f"{PROGRAM}: error: {sys.executable} lacks {' and '.join(names)}; run "
        f"`apt install {' '.join(package for _, _, package in missing)}` or "
        f"`{sys.executable} -m pip install {' '.join(names).lower()}`",
        file=sys.stderr,
    )
    return 1


def _system_python_serves() -> bool:
    """The first Python on PATH is often not the one that the system's packages are for."""
    if sys.platform == "win32" or sys.executable == _SYSTEM_PYTHON or not os.path.exists(_SYSTEM_PYTHON):
        return False
    probe = [_SYSTEM_PYTHON, "-c", "import sys, numpy, PIL; assert sys.version_info >= (3, 10)"]
    return subprocess.run(probe, capture_output=True, check=False, cwd="/").returncode == 0
