"""What the name under the cursor stands for."""

from __future__ import annotations

import re
from typing import NamedTuple

from ... import model
from ...check.scope import Scope, Target
from ...lang.lexer import Token

_MAX_HOVER_LINES = 30


class Cursor(NamedTuple):
    file: str  # as the scope spells it
    line: int
    column: int

    def touches(self, token: Token) -> bool:
        within = token.line == self.line and token.column <= self.column <= token.column + len(token.text)
        return within and token.file == self.file


def target_at(scope: Scope, cursor: Cursor) -> Target | None:
    return next((target for token, target in scope.references if cursor.touches(token)), None)


def definition_at(scope: Scope, cursor: Cursor) -> model.Span | None:
    for token, file in scope.program.imports:
        if cursor.touches(token) and file in scope.program.files:
            return model.Span(file, 1, 1, 0)
    target = target_at(scope, cursor)
    return target.span if target else None


def uses_of(scope: Scope, target: Target) -> list[model.Span]:
    spans = {token.span for token, each in scope.references if each is target and token.text == target.name}
    return sorted(spans, key=lambda span: (span.file, span.line, span.column))


def describe(scope: Scope, target: Target) -> str:
    """In Markdown: the declaration as written, and its documentation."""
    if isinstance(target, model.Slot):
        rate = f"{target.phase.rate} ticks a second" if target.phase.rate else "once a frame"
        code = f"{target.phase.name}.{target.name} = {target.order}{' flush' if target.flush else ''}"
        steps = ", ".join(f"`{step.name}`" for step in target.steps) or "nothing"
        doc = f"Runs {rate}: {steps}."
    else:
        code, doc = _source_of(scope, target.span) or target.name, target.doc
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}ecs\n{code}\n{fence}\n\n{doc}".rstrip()


def _source_of(scope: Scope, name: model.Span) -> str | None:
    for node in scope.program.declarations:
        if node.name.span == name:
            return _excerpt(scope, node.keyword, node.last or node.name)
        for field in node.fields:
            if field.name.span == name:
                return _excerpt(scope, (*field.marks, field.name)[0], field.last)
    return None


def _excerpt(scope: Scope, first: Token, last: Token) -> str:
    lines = scope.diagnostics.sources[first.file].split("\n")[first.line - 1 : last.line]
    lines[-1] = lines[-1][: last.column - 1 + len(last.text)]
    lines[0] = lines[0][first.column - 1 :]
    return "\n".join(lines if len(lines) <= _MAX_HOVER_LINES else [*lines[:_MAX_HOVER_LINES], "  …"])
