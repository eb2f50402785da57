"""Compiles a file again, as its build does, and collects what gcc or clang says about its loops."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ... import shell
from .bodies import Place

SUM_HEADER = "volery/internal/sum.h"

_CALL = re.compile(r"^\s+(?:callq?|jmpq?|bl?)\s+(?:\*(?=\w+@GOT))?([A-Za-z_]\w*)", re.M)
_DEVELOPMENT = re.compile(r"[/-]DVY_DEVELOPMENT(=.*)?")


class Failure(Exception):
    """Its text is for the user."""


class Command(NamedTuple):
    arguments: list[str]
    folder: Path

    @property
    def is_clang_cl(self) -> bool:
        """It may follow a launcher, such as ccache."""
        named = any(Path(word).name.lower().startswith("clang-cl") for word in self.arguments[:2])
        return named or "--driver-mode=cl" in self.arguments

    @property
    def is_development(self) -> bool:
        return any(map(_DEVELOPMENT.fullmatch, self.arguments))

    @property
    def sources(self) -> list[Path]:
        named = (self.folder / each for each in self.arguments[1:] if re.search(r"\.(c|cc|cpp|cxx)$", each))
        return [each.resolve() for each in named if each.is_file()]

    def for_release(self) -> Command:
        """A development build vectorises nothing, so the question is what its release build would do."""
        if not self.is_development:
            return self
        level = "/clang:-O3" if self.is_clang_cl else "-O3"
        kept = [each for each in self.arguments if not re.fullmatch(r"-O\w*|/O\w{1,2}|[/-]RTC1", each)]
        return Command([level if _DEVELOPMENT.fullmatch(each) else each for each in kept], self.folder)


class Remark(NamedTuple):
    place: Place
    vectorised: bool | None  # of the loop that is there; None for a reason why a loop is not
    text: str


@dataclass
class Function:
    calls: list[str]  # by name, as its assembly does
    remarks: list[Remark] = field(default_factory=list)

    @property
    def copies(self) -> bool:
        return any(each in ("memcpy", "memmove", "memset") for each in self.calls)


def commands_of(build: Path, marker: re.Pattern[str]) -> list[Command]:
    """The first command of each source file that holds `marker`."""
    listing = build / "compile_commands.json"
    if not listing.is_file():
        raise Failure(f"{listing} is missing; Meson writes it, and CMake with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
    commands: dict[Path, Command] = {}
    try:
        for entry in json.loads(listing.read_bytes()):
            folder, arguments = Path(entry["directory"]), entry.get("arguments") or shell.split(entry["command"])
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
    program, *rest = _without_outputs(command.arguments)
    if command.is_clang_cl:
        rest = [each for each in rest if not re.fullmatch(r"[/-](F[od].+|showIncludes.*|clang:-M.*)", each)]
    end = rest.index("--") if "--" in rest else len(rest)  # only files follow that
    # Windows would look for the program from our own folder, and for an .exe alone.
    found = shutil.which(os.path.join(command.folder, program) if os.path.dirname(program) else program)
    if not found:
        raise Failure(f"{program}: No such file; run this where the build runs, with the same PATH")
    arguments = [os.path.abspath(found), *rest[:end], "-w", *options, *rest[end:]]
    environment = {**os.environ, "CCACHE_DISABLE": "1", "LC_ALL": "C"}
    done = subprocess.run(
        arguments, cwd=command.folder, env=environment, capture_output=True, errors="replace", check=False
    )
    if done.returncode:
        line = " ".join(map(shell.quote, [program, *arguments[1:]]))
        raise Failure(f"this failed; does the project build?\n{line}\n{done.stderr.rstrip()}")
    return done.stdout


@cache
def _path(folder: Path, file: str) -> Path:
    return (folder / re.sub(r"\\+", "/", file)).resolve()


def _gcc_remarks(report: str, folder: Path) -> Iterator[tuple[str, Remark]]:
    for function, text in re.findall(r"^;; Function .*?\(([\w.]+), funcdef_no.*\n((?:(?!;; F).*\n)*)", report, re.M):
        for file, line, said in re.findall(r"^(.*?):(\d+):\d+: (?:optimized|missed): +(.*)", text, re.M):
            place = Place(_path(folder, file), int(line))
            if said.startswith(("loop vectorized", "couldn't vectorize loop")):
                yield function, Remark(place, said.startswith("loop"), said)
            elif said.startswith(("not vectorized", "statement clobbers memory", "possible alias involving")):
                yield function, Remark(place, None, said)


def _clang_remarks(report: str, folder: Path) -> Iterator[tuple[str, Remark]]:
    for kind, text in re.findall(r"^--- !(\w+)\n(.*?)^\.\.\.$", report, re.M | re.S):
        values = dict(re.findall(r"^(Pass|Name|Function): +'?([\w.-]+)", text, re.M))
        at = re.search(r"File: +['\"]?(.*?)['\"]?,\s+Line: +(\d+)", text)
        said = "".join(each.strip("'").replace("''", "'") for each in re.findall(r"^  - \w+: +(.*)", text, re.M))
        function, name = values["Function"], values["Name"]
        place = Place(_path(folder, at[1]), int(at[2])) if at else Place(folder, 0)
        if values["Pass"] == "slp-vectorizer":
            # clang unrolls the lanes of VY_SUM_FOUND, and then packs the statements.
            if kind == "Passed" and place.file.as_posix().endswith(SUM_HEADER):
                yield function, Remark(place, True, said)
            continue
        if name in ("Vectorized", "MissedDetails", "VectorizationNotBeneficial"):
            yield function, Remark(place, name == "Vectorized", said)
        if name == "VectorizationNotBeneficial" or (kind.startswith("Analysis") and "Interleav" not in name):
            yield function, Remark(place, None, said)


def functions_of(command: Command) -> dict[str, Function]:
    """By the names that the linker sees."""
    is_clang = command.is_clang_cl or "#define __clang__ " in _run(command, "-E", "-dM")
    with tempfile.TemporaryDirectory() as folder:
        report, assembly = Path(folder, "report"), Path(folder, "assembly.s")
        options = [f"-fdump-tree-vect-optimized-missed={report}"]
        if is_clang:
            passes = "loop-vectorize|slp-vectorizer"
            options = [f"-foptimization-record-file={report}", f"-foptimization-record-passes={passes}"]
        if command.is_clang_cl:
            outputs = ["/c", f"/Fa{assembly}", f"/Fo{Path(folder, 'object.obj')}"]
            _run(command, *(f"/clang:{each}" for each in options), "-fno-lto", *outputs)
        else:
            _run(command, *options, "-fno-lto", "-S", "-o", str(assembly))
        _, *parts = re.split(r"^([A-Za-z_]\w*):", assembly.read_text("latin-1"), flags=re.M)
        remarks = report.read_text("latin-1") if report.exists() else ""
    functions = {
        name: Function([*_CALL.findall(code), *re.findall(r"\bmem(?:cpy|move|set)\b", code)])
        for name, code in zip(parts[::2], parts[1::2], strict=True)
    }
    for name, remark in (_clang_remarks if is_clang else _gcc_remarks)(remarks, command.folder):
        if name in functions:
            functions[name].remarks.append(remark)
    return functions
