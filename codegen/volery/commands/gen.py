"""`volery gen`."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from ..generate import inputs, render
from ..output import foreign_files, write_depfile, write_files
from . import load_schema


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("schema", metavar="SCHEMA", help="the root .ecs file")
    parser.add_argument(
        "-o", "--output", metavar="DIR", type=Path, required=True, help="gets NAME.h, NAME.c, NAME_tests.c and NAME/"
    )
    parser.add_argument("--depfile", metavar="FILE", type=Path, help="list what NAME.h depends on, for Ninja or Make")


def run(args: argparse.Namespace) -> int:
    schema = load_schema(args.schema)
    if not schema:
        return 1
    files = render(schema)
    if foreign := foreign_files(args.output, files):
        for path in foreign:
            print(f"{path}: error: `volery gen` did not write this; move it, or choose another folder", file=sys.stderr)
        return 1
    write_files(args.output, files, args.schema)
    if args.depfile:
        write_depfile(args.depfile, args.output / f"{schema.name}.h", inputs(schema))
    return 0
