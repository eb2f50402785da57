"""Finds a system's body in a C file, since compilers often refuse a loop without saying which statement is at fault."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from ... import model

_NOT_CODE = re.compile(r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""", re.S)


class Place(NamedTuple):
    file: Path
    line: int


class Body(NamedTuple):
    start: Place
    code: str  # without comments and literals

    def find(self, pattern: str) -> Place | None:
        found = re.search(pattern, self.code)
        return Place(self.start.file, self.start.line + self.code.count("\n", 0, found.start())) if found else None


def body_of(system: model.System, sources: list[Path]) -> Body | None:
    """None if it is written in a header or by a macro."""
    for source in sources:
        code = _NOT_CODE.sub(lambda each: " " + "\n" * each[0].count("\n"), source.read_text("latin-1"))
        if opening := re.search(rf"\b{system.layer.upper()}_SYSTEM\s*\(\s*{system.name}\s*\)", code):
            rest, depth = code[opening.start() :], 0
            for brace in re.finditer(r"[{}]", rest):
                depth += 1 if brace[0] == "{" else -1
                if not depth:
                    return Body(Place(source, code.count("\n", 0, opening.start()) + 1), rest[: brace.end()])
    return None
