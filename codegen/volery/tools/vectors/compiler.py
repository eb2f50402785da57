"""Compiles a file again, as its build does, and collects what gcc or clang says about its loops."""

from __future__ import annotations

import json
import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


class Failure(Exception):
    """Its text is for the user."""


class Command(NamedTuple):
    arguments: list[str]
    folder: Path


class Remark(NamedTuple):
    file: str
    vectorised: bool | None  # of the loop that is there; None for a reason why a loop is not
    text: str


@dataclass
class Function:
    copies: bool  # it calls memcpy, memmove or memset
    remarks: list[Remark] = field(default_factory=list)


def commands_of(build: Path, marker: re.Pattern[str]) -> list[Command]:
    """The first command of each source file that holds `marker`."""
    listing = build / "compile_commands.json"
    if not listing.is_file():
        raise Failure(f"{listing} is missing; Meson writes it, and CMake with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
    commands: dict[Path, Command] = {}
    try:
        for entry in json.loads(listing.read_bytes()):
            folder, arguments = Path(entry["directory"]), entry.get("arguments") or shlex.split(entry["command"])
            commands.setdefault((folder / entry["file"]).resolve(), Command(arguments, folder))
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise Failure(f"{listing} is not a compilation database; configure the build again") from error
    return [each for path, each in commands.items() if path.is_file() and marker.search(path.read_text("latin-1"))]


def _without_outputs(arguments: list[str]) -> Iterator[str]:
    """So that nothing of the build is replaced."""
    rest = iter(arguments)
    for argument in rest:
        if argument in ("-o", "-MF", "-MQ", "-MT", "-MJ"):
            next(rest, None)
        elif not re.fullmatch(r"-c|-o.+|-MM?D|-MP|-M[FQTJ].+|-Wp,-MM?D,.*|-(save-temps|-coverage).*", argument):
            yield argument


def _run(command: Command, *options: str) -> str:
    arguments = [*_without_outputs(command.arguments), "-w", *options]
    environment = {**os.environ, "CCACHE_DISABLE": "1", "LC_ALL": "C"}
    done = subprocess.run(
        arguments, cwd=command.folder, env=environment, capture_output=True, errors="replace", check=False
    )
    if done.returncode:
        raise Failure(f"this failed; does the project build?\n{shlex.join(arguments)}\n{done.stderr.rstrip()}")
    return done.stdout


def _gcc_remarks(report: str) -> Iterator[tuple[str, Remark]]:
    for function, text in re.findall(r"^;; Function .*?\(([\w.]+), funcdef_no.*\n((?:(?!;; F).*\n)*)", report, re.M):
        for file, said in re.findall(r"^(.*?):\d+:\d+: (?:optimized|missed): +(.*)", text, re.M):
            if said.startswith(("loop vectorized", "couldn't vectorize loop")):
                yield function, Remark(file, said.startswith("loop"), said)
            elif said.startswith(("not vectorized: ", "statement clobbers memory")):
                # What follows is the statement in gcc's own language, of which only a function's name helps.
                called = re.search(r"\b([A-Za-z]\w*) \((?!D\))", said)
                reason = re.split(r"[:.]| _\d", said.removeprefix("not vectorized: "))[0]
                yield function, Remark(file, None, f"calls {called[1]}" if called else reason)


def _clang_remarks(report: str) -> Iterator[tuple[str, Remark]]:
    for kind, text in re.findall(r"^--- !(\w+)\n(.*?)^\.\.\.$", report, re.M | re.S):
        values = dict(re.findall(r"^(Name|Function): +'?([\w.]+)", text, re.M))
        place = re.search(r"File: +['\"]?(.*?)['\"]?,\s+Line", text)
        said = "".join(each.strip("'").replace("''", "'") for each in re.findall(r"^  - \w+: +(.*)", text, re.M))
        function, name, file = values["Function"], values["Name"], place[1] if place else ""
        if name in ("Vectorized", "MissedDetails", "VectorizationNotBeneficial"):
            yield function, Remark(file, name == "Vectorized", said)
        if name == "VectorizationNotBeneficial" or (kind.startswith("Analysis") and "Interleav" not in name):
            yield function, Remark(file, None, said.removeprefix("loop not vectorized: ").split(". ")[0])


def functions_of(command: Command) -> dict[str, Function]:
    """By the names that the linker sees."""
    is_clang = "#define __clang__ " in _run(command, "-E", "-dM")
    with tempfile.TemporaryDirectory() as folder:
        report, assembly = Path(folder, "report"), Path(folder, "assembly")
        options = [f"-fdump-tree-vect-optimized-missed={report}"]
        if is_clang:
            options = [f"-foptimization-record-file={report}", "-foptimization-record-passes=loop-vectorize"]
        _run(command, *options, "-fno-lto", "-S", "-o", str(assembly))
        _, *parts = re.split(r"^([A-Za-z_]\w*):", assembly.read_text("latin-1"), flags=re.M)
        remarks = report.read_text("latin-1") if report.exists() else ""
    functions = {
        name: Function(copies=bool(re.search(r"\bmem(cpy|move|set)\b", code)))
        for name, code in zip(parts[::2], parts[1::2], strict=True)
    }
    for name, remark in (_clang_remarks if is_clang else _gcc_remarks)(remarks):
        if name in functions:
            functions[name].remarks.append(remark)
    return functions
