"""Command lines, as this system writes them. Any layer may use this."""

from __future__ import annotations

import re
import shlex
import sys

if sys.platform == "win32":
    import ctypes

    def split(line: str) -> list[str]:
        parse = ctypes.WinDLL("shell32").CommandLineToArgvW
        parse.restype = ctypes.POINTER(ctypes.c_wchar_p)
        count = ctypes.c_int()
        array = parse(f"program {line}", ctypes.byref(count))  # the first word has rules of its own
        words: list[str] = array[1 : count.value]
        ctypes.WinDLL("kernel32").LocalFree(array)
        return words

    def quote(word: str) -> str:
        """For a person to read and paste."""
        return word if re.fullmatch(r"[\w+=:./\\-]+", word) else '"' + word.replace('"', '\\"') + '"'

else:
    split, quote = shlex.split, shlex.quote
