"""Run by `meson setup`: prints a path, with forward slashes.

python                   this Python, for a `#!` line, if it can run the compiler
relative TARGET START    the way from START to TARGET
literal TARGET START     the same, as a Python string
"""

import os
import sys


def python() -> str:
    import jinja2  # noqa: F401

    assert sys.version_info >= (3, 10)
    if sys.platform == "win32":
        import ctypes

        # Meson splits that line at spaces, and reads ours in a code page. The short name is safe from both.
        short = ctypes.create_unicode_buffer(32768)
        if " " in sys.executable or not sys.executable.isascii():
            ctypes.WinDLL("kernel32").GetShortPathNameW(sys.executable, short, len(short))
        return short.value or sys.executable
    return sys.executable


def relative(target: str, start: str) -> str:
    try:
        return os.path.relpath(os.path.realpath(target), os.path.realpath(start))
    except ValueError:  # they are on different drives
        return os.path.realpath(target)


path = (python() if sys.argv[1] == "python" else relative(*sys.argv[2:])).replace(os.sep, "/")
print(ascii(path) if sys.argv[1] == "literal" else path)
