"""The names of a schema, and what every part of the checker needs to resolve them."""

from __future__ import annotations

import os
from typing import TypeVar

from .. import model
from ..lang import syntax
from ..lang.diagnostics import Diagnostics
from ..lang.lexer import Token
from ..lang.loader import Program
from ..lang.suggest import article, did_you_mean

D = TypeVar("D", bound=model.Declaration)
Target = model.Declaration | model.Field | model.Slot

KINDS: dict[str, type[model.Declaration]] = {
    "phase": model.Phase,
    "enum": model.Enumeration,
    "struct": model.Struct,
    "component": model.Component,
    "event": model.Event,
    "document": model.Document,
    "resource": model.Resource,
    "query": model.Query,
    "index": model.Index,
    "system": model.System,
}
KEYWORD_OF = {kind: keyword for keyword, kind in KINDS.items()}

_IN_PLACE_OF_A_COMPONENT: dict[type[model.Declaration], str] = {
    model.Event: "use `receive {0};` or `send {0};`",
    model.Struct: "declare it as a `component`",
    model.Query: "repeat its clauses, or match it with `read rank({0});`",
}

# Each suggestion compares a word with every name, so a flood of errors would take quadratic time.
_MAX_SUGGESTIONS = 50


def place(span: model.Span, seen_from: model.Span) -> str:
    """Where something is, for the reader of a message about another spot."""
    if span.file == seen_from.file:
        return f"line {span.line}"
    try:
        return f"{os.path.relpath(span.file, os.path.dirname(seen_from.file) or '.')}:{span.line}"
    except ValueError:  # they are on different drives
        return f"{span.file}:{span.line}"


class Scope:
    def __init__(self, program: Program, diagnostics: Diagnostics) -> None:
        self.program = program
        self.diagnostics = diagnostics
        self.error = diagnostics.error
        self.names: dict[str, model.Declaration] = {}
        self.phases: dict[str, model.Phase] = {}
        self.slots: dict[tuple[str, str], model.Slot] = {}
        self.nodes: dict[model.Declaration, syntax.Declaration] = {}
        self.fields: dict[model.Record, dict[str, model.Field]] = {}
        self.sizes: dict[model.Field, int] = {}  # in bytes
        self.damaged: set[model.Declaration] = set()  # an error cost these some part: say no more about what they lack
        self.references: list[tuple[Token, Target]] = []
        self._suggestions = 0
        for node in program.declarations:
            if node.keyword.text != "phase":
                self._declare(node)

    def create(self, kind: type[D], node: syntax.Declaration) -> D:
        declaration = kind(node.name.text, node.name.span, node.keyword.doc, self.program.layers[node.name.file])
        self.references.append((node.name, declaration))
        if node.damaged:
            self.damaged.add(declaration)
        return declaration

    def _declare(self, node: syntax.Declaration) -> None:
        declaration = self.create(KINDS[node.keyword.text], node)
        first = self.names.setdefault(declaration.name, declaration)
        if first is declaration:
            self.nodes[declaration] = node
            return
        self.damaged.add(first)
        hint = f"rename this one, or the {KEYWORD_OF[type(first)]} at {place(first.span, declaration.span)}"
        self.error("E010", declaration.span, f"`{first.name}` is declared twice", hint)

    def all(self, kind: type[D]) -> list[D]:
        """By name."""
        found = [each for each in self.nodes if isinstance(each, kind) and type(each) is kind]
        return sorted(found, key=lambda each: each.name)

    def find(self, name: Token, kind: type[D]) -> D | None:
        found = self.find_any(name, (kind,))
        return found if isinstance(found, kind) else None

    def find_any(
        self, name: Token, kinds: tuple[type[model.Declaration], ...], noun: str = "", also: tuple[str, ...] = ()
    ) -> model.Declaration | None:
        found = self.names.get(name.text)
        if found:
            self.references.append((name, found))
            if type(found) in kinds:
                return found
        noun = noun or KEYWORD_OF[kinds[0]]
        if found:
            if found not in self.damaged:
                message = f"`{name.text}` is {article(KEYWORD_OF[type(found)])}, not {article(noun)}"
                advice = _IN_PLACE_OF_A_COMPONENT.get(type(found)) if noun == "component" else None
                advice = advice.format(name.text) if advice else f"name {article(noun)} here"
                hint = f"{advice}; `{name.text}` is declared at {place(found.span, name.span)}"
                self.error("E013", name.span, message, hint)
        elif not self.program.incomplete:
            hint = "declare it, or import the file that does"
            if name.text.lower() in ("parent", "childof", "children"):
                hint = "for the built-in hierarchy, write `lookup A.x via parent;` or `read hierarchy;`"
            self._suggestions += 1
            if self._suggestions <= _MAX_SUGGESTIONS:
                names = [each.name for each in self.nodes if type(each) in kinds]
                hint = did_you_mean(name.text, [*names, *also], hint)
                owners = [each.name for each, held in self.fields.items() if type(each) in kinds and name.text in held]
                if owners and name.text.lower() not in map(str.lower, names) and model.Component in kinds:
                    hint = f"did you mean the field `{owners[0]}.{name.text}`?"
            self.error("E012", name.span, f"no {noun} named `{name.text}`", hint)
        return None

    def field(self, record: model.Record, name: Token) -> model.Field | None:
        fields = self.fields.get(record, {})
        found = fields.get(name.text)
        if found:
            self.references.append((name, found))
        elif record not in self.damaged:
            hint = did_you_mean(name.text, fields, f"declare it in `{record.name}`, at {place(record.span, name.span)}")
            self.error("E014", name.span, f"`{record.name}` has no field `{name.text}`", hint)
        return found

    def field_ref(self, path: syntax.Path) -> model.FieldRef | None:
        component = self.find(path.name, model.Component)
        if not component:
            return None
        if not path.member:
            example = component.fields[0].name if component.fields else "field"
            hint = f"name one, as in `{component.name}.{example}`"
            self.error("E013", path.span, f"`{component.name}` is a whole component, not a field", hint)
            return None
        field = self.field(component, path.member)
        return model.FieldRef(component, field) if field else None

    def whole_number(self, token: Token, what: str, low: int, high: int) -> int | None:
        number = token.number
        if isinstance(number, int) and low <= number <= high:
            return number
        self.error(
            "E015", token.span, f"{what} cannot be {token.text}", f"give a whole number from {low:,} to {high:,}"
        )
        return None

    def repeated(self, span: model.Span, what: str) -> None:
        self.error("E011", span, f"{what} is given twice", "remove one of them")

    def distinct(self, tokens: list[Token], what: str) -> list[Token]:
        """The first of each spelling. The others are errors."""
        firsts: dict[str, Token] = {}
        for token in tokens:
            if firsts.setdefault(token.text, token) is not token:
                self.repeated(token.span, f"the {what} `{token.text}`")
        return list(firsts.values())
