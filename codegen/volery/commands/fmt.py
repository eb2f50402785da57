"""`volery fmt`."""

from __future__ import annotations

import argparse
import errno
import glob
import os
import sys
from pathlib import Path

from ..files import replace_all
from ..lang.diagnostics import Diagnostics, Span
from ..lang.loader import MAX_FILE_BYTES, decode_source, read_source, schema_files
from ..tools.formatter import format_source


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", metavar="PATH", nargs="*", default=["."], help="a file, a folder (default: this one), or - to filter"
    )
    parser.add_argument("--check", action="store_true", help="change nothing; list unformatted files and exit with 1")


def _expanded(path: str) -> list[str]:
    """The shells of Windows leave `*.ecs` to the program. A bracket is an ordinary character there."""
    is_pattern = sys.platform == "win32" and ("*" in path or "?" in path)
    return sorted(glob.glob(path.replace("[", "[[]"))) or [path] if is_pattern else [path]


def run(args: argparse.Namespace) -> int:
    paths = [path for given in args.paths for path in _expanded(given)]
    files = [file for path in paths for file in (schema_files(path) if os.path.isdir(path) else [path])]
    if not files:
        print(f"volery: error: found no .ecs file in {', '.join(args.paths)}", file=sys.stderr)
        return 1
    failures = sum(not _format_file(file, args.check) for file in files)
    return 1 if failures else 0


def _format_file(path: str, only_check: bool) -> bool:
    diagnostics = Diagnostics()
    if is_filter := path == "-":
        path = "<stdin>"
        text = decode_source(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), path, diagnostics, Span(path, 1, 1, 0))
    else:
        text = read_source(path, diagnostics)
    formatted = None if text is None else format_source(text, path, diagnostics)
    if text is None or formatted is None:
        sys.stderr.write(diagnostics.render())
        return False
    if is_filter and not only_check:
        sys.stdout.buffer.write(formatted.encode())
        return True
    if formatted == text:
        return True
    if only_check:
        line = os.path.commonprefix([text, formatted]).count("\n") + 1
        print(f"{path}:{line}:1: error: not formatted; run `volery fmt` on it", file=sys.stderr)
        return False
    try:
        _replace(os.path.realpath(path), formatted.encode())
    except OSError as error:
        print(f"volery: error: cannot write {path}: {error.strerror}", file=sys.stderr)
        return False
    return True


def _replace(path: str, data: bytes) -> None:
    if not os.path.isfile(path) or not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, "it is not a writable file")
    replace_all({Path(path): data}, is_source=True)
