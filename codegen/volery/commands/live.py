"""`volery live`."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from .. import shell
from ..tools.live.project import Failure, find_project
from ..tools.live.watcher import start


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-C", "--build", metavar="DIR", type=Path, default=Path("build"), help="a Meson build; by default `build`"
    )
    parser.add_argument("--target", metavar="NAME", help="the program, if the build has several modules NAME-live")
    parser.add_argument(
        "--wrapper", metavar="COMMAND", type=shell.split, default=[], help="runs the program, as 'gdb --args' does"
    )
    parser.add_argument("arguments", metavar="ARGUMENT", nargs="*", help="for the program, after `--`")


def run(args: argparse.Namespace) -> int:
    try:
        if sys.platform != "linux":
            raise Failure("it needs Linux; here, build the program and run it as usual")
        start(find_project(args.build, args.target), args.wrapper, args.arguments)
    except Failure as failure:
        print(f"volery live: error: {failure}", file=sys.stderr)
    return 1
