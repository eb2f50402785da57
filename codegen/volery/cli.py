"""The `volery` command."""

from __future__ import annotations

import argparse
import errno
import io
import os
import sys
from importlib import import_module

from . import __version__
from .lang.suggest import choose

# Each names a module with `add_arguments(parser)` and `run(args) -> int`. Only the one that is asked for is imported.
COMMANDS = {
    "check": ("commands.check", "report a schema's errors and warnings"),
    "docs": ("commands.docs", "write the reference page and the JSON Schemas of a schema's data"),
    "explain": ("commands.explain", "describe an error or warning code"),
    "fmt": ("commands.fmt", "format schema files"),
    "gen": ("commands.gen", "write a schema's C code"),
    "graph": ("commands.graph", "draw the schedule or the data flow, in Mermaid or DOT"),
    "inspect": ("commands.inspect", "open a page in the browser on a running program, or on snapshots"),
    "live": ("commands.live", "run a program, and reload it with its world at each save"),
    "lsp": ("commands.lsp", "serve an editor, over standard input and output"),
    "new": ("commands.new", "start a Meson project"),
    "snapshot": ("commands.snapshot", "print a saved world, or name where two first differ"),
    "vectors": ("commands.vectors", "ask the C compiler which systems it vectorises"),
}


def _set_up_streams() -> None:
    # Into a pipe or a file, Windows would write CRLF and a code page that lacks most characters.
    encoding = "utf-8" if sys.platform == "win32" else None
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="backslashreplace", newline="\n")


def _reader_has_left(error: OSError) -> bool:
    """As after `| head`. Windows has no signal for that, and calls it an invalid argument."""
    return sys.platform == "win32" and error.errno in (errno.EPIPE, errno.EINVAL) and not error.filename


def main() -> int:
    _set_up_streams()
    try:
        return _run()
    except ModuleNotFoundError as error:
        if error.name != "jinja2":
            raise
        print(f"volery: error: {sys.executable} lacks Jinja2; run it with `-m pip install jinja2`", file=sys.stderr)
        return 1


def _run() -> int:
    parser = argparse.ArgumentParser(prog="volery", description="A schema compiler for entity component systems in C.")
    version = f"volery {__version__}"
    parser.add_argument("--version", action="version", version=version)
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, (module_name, summary) in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if sys.argv[1:2] == [name]:
            module = import_module(f".{module_name}", __package__)
            module.add_arguments(subparser)
            subparser.add_argument("--version", action="version", version=version)
            subparser.set_defaults(run=module.run)
    if len(sys.argv) == 1:
        parser.print_help(sys.stderr)
        return 2
    if sys.argv[1] not in COMMANDS and not sys.argv[1].startswith("-"):
        parser.error(f"no command named `{sys.argv[1]}`; {choose(sys.argv[1], COMMANDS)}")
    args = parser.parse_args()
    if "run" not in args:
        parser.error("the command must come first")
    try:
        status: int = args.run(args)
        sys.stdout.flush()
    except OSError as error:
        if _reader_has_left(error):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes once more as it exits
            return 1
        where = f"{error.filename}: " if error.filename else ""
        print(f"volery: error: {where}{error.strerror or error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return status
