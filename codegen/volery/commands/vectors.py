"""`volery vectors`."""

from __future__ import annotations

import argparse
import json
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .. import model, shell
from ..model import names
from ..tools.vectors.bodies import body_of
from ..tools.vectors.compiler import Command, Failure, Function, commands_of, functions_of
from ..tools.vectors.verdicts import Verdict, verdicts, with_loops
from . import all_known, load_schema

Report = dict[model.System, dict[str, Verdict]]


def _words(text: str) -> list[str]:
    if not (words := shell.split(text)):
        raise argparse.ArgumentTypeError("the command is empty")
    return words


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("schema", metavar="SCHEMA", help="the root .ecs file")
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "-C",
        "--build",
        metavar="DIR",
        type=Path,
        default=Path("build"),
        help="a finished build that has a compile_commands.json; by default `build`",
    )
    source.add_argument(
        "--compile", metavar="COMMAND", type=_words, action="append", help="compiles one file of bodies; may repeat"
    )
    parser.add_argument(
        "--require", metavar="SYSTEM", nargs="+", action="extend", default=[], help="fail unless these are vectorised"
    )
    parser.add_argument("--json", action="store_true", help="print the report as JSON")


def _report(schema: model.Schema, args: argparse.Namespace) -> Report:
    macros = re.compile("|".join(rf"\b{layer.upper()}_SYSTEM\b" for layer in names.layers(schema)))
    commands = [Command(each, Path()) for each in args.compile] if args.compile else commands_of(args.build, macros)
    if any(each.is_development for each in commands):
        print("volery: note: this is a development build; the report is for a release build, at -O3", file=sys.stderr)
    functions: dict[str, Function] = {}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for found in pool.map(functions_of, map(Command.for_release, commands)):
            functions.update(found)
    sources = [source for command in commands for source in command.sources]
    report = {system: verdicts(schema, system, functions, body_of(system, sources)) for system in with_loops(schema)}
    if report and not any(report.values()):
        raise Failure(
            f"no compiled file holds a system of `{schema.name}`; is the build of this schema, and up to date?"
        )
    return report


def _why(by_isa: dict[str, Verdict]) -> str:
    """The reason for the widest instruction set that has one."""
    reasons = {isa: each.reason for isa, each in by_isa.items() if each.reason}
    if not reasons:
        return "" if by_isa else "no compiled file holds its body"
    text, place = [*reasons.values()][-1]
    only_old = " (only processors without AVX2 are slowed)" * ([*reasons] == ["baseline"] and "avx2" in by_isa)
    if not place:
        return text + only_old
    file = place.file.relative_to(Path.cwd()) if place.file.is_relative_to(Path.cwd()) else place.file
    return f"{file.as_posix()}:{place.line}: {text}{only_old}"


def _print_table(report: Report) -> None:
    isas = list(dict.fromkeys(isa for by_isa in report.values() for isa in by_isa))
    rows = [["system", *isas, ""]]
    for system, by_isa in report.items():
        rows.append([system.name, *(by_isa[isa].word if isa in by_isa else "-" for isa in isas), _why(by_isa)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def _print_json(report: Report) -> None:
    items = [
        {
            "system": system.name,
            "file": system.span.file,
            "line": system.span.line,
            "verdicts": {isa: each.word for isa, each in by_isa.items()},
            "reason": _why(by_isa),
        }
        for system, by_isa in report.items()
    ]
    print(json.dumps(items, indent=2))


def run(args: argparse.Namespace) -> int:
    schema = load_schema(args.schema)
    if not schema or not all_known(args.require, [each.name for each in with_loops(schema)], "system with a loop"):
        return 1
    try:
        report = _report(schema, args)
    except Failure as failure:
        print(f"volery: error: {failure}", file=sys.stderr)
        return 1
    (_print_json if args.json else _print_table)(report)
    status = 0
    for system, by_isa in report.items():
        slow = [isa for isa, each in by_isa.items() if not each.is_fast]
        if system.name in args.require and (slow or not by_isa):
            span, where = system.span, f" for {', '.join(slow)}" * bool(slow)
            message = f"`{system.name}` is not vectorised{where}: {_why(by_isa)}"
            print(f"{span.file}:{span.line}:{span.column}: error: {message}", file=sys.stderr)
            status = 1
    return status
