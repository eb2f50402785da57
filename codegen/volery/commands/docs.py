"""`volery docs`."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from ..files import replace_all
from ..tools.docs import MARK
from ..tools.docs.json_schema import json_schema
from ..tools.docs.reference import reference
from . import load_schema


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("schema", metavar="SCHEMA", help="the root .ecs file")
    parser.add_argument(
        "-o", "--output", metavar="DIR", type=Path, required=True, help="gets components.md and DOCUMENT.schema.json"
    )
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if DIR is out of date")


def _is_ours(path: Path) -> bool:
    return path.is_file() and MARK.encode() in path.read_bytes()[:200]


def _holds(path: Path, data: bytes) -> bool:
    """Git for Windows checks text out with CRLF."""
    return path.is_file() and path.read_bytes().replace(b"\r\n", b"\n") == data


def _fail(paths: list[Path], message: str) -> int:
    sys.stderr.writelines(f"{path}: error: {message}\n" for path in paths)
    return 1 if paths else 0


def run(args: argparse.Namespace) -> int:
    schema = load_schema(args.schema)
    if not schema:
        return 1
    folder: Path = args.output
    wanted = {folder / f"{each.name}.schema.json": json_schema(schema, each).encode() for each in schema.documents}
    wanted[folder / "components.md"] = reference(schema).encode()
    changed = [path for path, data in wanted.items() if not _holds(path, data)]
    left_over = [path for path in sorted(folder.glob("*.schema.json")) if path not in wanted and _is_ours(path)]
    if args.check:
        return _fail(changed + left_over, "out of date; run the same command without --check")
    if foreign := [path for path in changed if path.exists() and not _is_ours(path)]:
        return _fail(foreign, "`volery docs` did not write this; move it, or choose another folder")
    folder.mkdir(parents=True, exist_ok=True)
    for path in left_over:
        path.unlink()
    replace_all({path: wanted[path] for path in changed})
    return 0
