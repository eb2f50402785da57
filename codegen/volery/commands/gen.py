"""`volery gen`."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from ..emit.generate import inputs, render
from ..emit.output import obstacles, write_depfile, write_files
from . import load_schema


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("schema", metavar="SCHEMA", help="the root .ecs file")
    parser.add_argument(
        "-o", "--output", metavar="DIR", type=Path, required=True, help="gets NAME.h, NAME.c, NAME_tests.c and NAME/"
    )
    parser.add_argument("--name", help="fail unless this is the name on the `schema` line, as the build expects")
    parser.add_argument("--depfile", metavar="FILE", type=Path, help="list what NAME.h depends on, for Ninja or Make")
    parser.add_argument("--depfile-target", metavar="FILE", type=Path, help="name this in the depfile, not NAME.h")


def run(args: argparse.Namespace) -> int:
    schema = load_schema(args.schema)
    if not schema:
        return 1
    if args.name not in (None, schema.name):
        span = schema.layer_spans[schema.name]
        message = f"the build expects a schema named `{args.name}`, not `{schema.name}`; rename it here or in the build"
        print(f"{span.file}:{span.line}:{span.column}: error: {message}", file=sys.stderr)
        return 1
    files = render(schema)
    if problems := obstacles(args.output, files, schema.name, args.schema):
        sys.stderr.writelines(f"{path}: error: {problem}\n" for path, problem in problems.items())
        return 1
    write_files(args.output, files, args.schema)
    if args.depfile:
        write_depfile(args.depfile, args.depfile_target or args.output / f"{schema.name}.h", inputs(schema))
    return 0
