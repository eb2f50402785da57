"""What may be typed next. It goes by the tokens before the cursor, since the text there rarely parses yet."""

from __future__ import annotations

from collections.abc import Iterable

from ... import model
from ...check.fields import ATTRIBUTES
from ...check.scope import KEYWORD_OF, KINDS, Scope
from ...check.traits import EVENT_TRAITS, TRAIT_ARGUMENTS, TRAITS
from ...lang import syntax
from ...lang.clauses import CLAUSES, KEYWORDS_WITHIN, Clause, Shape
from ...lang.diagnostics import Diagnostics
from ...lang.lexer import tokenize
from ...model.types import TYPE_WORDS, innermost, spell
from .glossary import GLOSSARY
from .protocol import Json

# The protocol's CompletionItemKind.
_FIELD, _CLASS, _KEYWORD, _ENUM_MEMBER = 5, 7, 14, 20


def complete(scope: Scope, before: str) -> list[Json]:
    """`before` is the file's text up to the cursor."""
    *tokens, end = tokenize(before, "", Diagnostics(), keep_comments=True)
    if tokens and tokens[-1].line == end.line:
        last = tokens[-1]
        if last.kind == "name" and last.column + len(last.text) == end.column:
            tokens.pop()
        elif last.text.startswith("//"):
            return []
    if tokens and tokens[-1].kind == "invalid" and before.endswith(tokens[-1].text):
        return []
    header: list[str] = []
    member: list[str] = []
    depth = 0
    for token in tokens:
        if token.kind == "comment":
            continue
        (member if depth else header).append(token.text)
        depth = max(0, depth + (token.kind == "{") - (token.kind == "}"))
        if token.kind == ";" or (token.kind == "}" and not depth):
            member = []
            header = header if depth else []
    if not depth:
        return _in_header(scope, header)
    if header[0] in syntax.RECORDS:
        return _in_field(scope, header[0], member)
    if header[0] in KEYWORDS_WITHIN:
        return _in_clause(scope, header[0], member)
    return _words(["flush"]) if header[0] == "phase" and member[-2:-1] == ["="] else []


def _item(label: str, kind: int, detail: str = "", doc: str = "") -> Json:
    return {"label": label, "kind": kind, "detail": detail, "documentation": {"kind": "markdown", "value": doc}}


def _words(words: Iterable[str]) -> list[Json]:
    return [_item(word, _KEYWORD, doc=GLOSSARY.get(word, "")) for word in words]


def _declarations(scope: Scope, *kinds: type[model.Declaration]) -> list[Json]:
    return [_item(each.name, _CLASS, KEYWORD_OF[kind], each.doc) for kind in kinds for each in scope.all(kind)]


def _fields(record: object) -> list[Json]:
    fields = record.fields if isinstance(record, model.Record) else []
    return [_item(field.name, _FIELD, spell(field.type), field.doc) for field in fields]


def _in_header(scope: Scope, words: list[str]) -> list[Json]:
    if len(words) < 2:
        return [] if words else _words(syntax.KEYWORDS)
    keyword, (previous, last) = words[0], words[-2:]
    if keyword == "component":
        opened = [words[k - 1] for k, word in enumerate(words) if word == "(" and ")" not in words[k:]]
        if opened == ["Requires"]:
            return _declarations(scope, model.Component) if last in ("(", ",") else []
        if last == "(":
            return _words(TRAIT_ARGUMENTS.get(previous, ()))
        return _words(TRAITS if last in (":", ",") else ["was"] if last == "@" else [])
    if keyword == "phase":
        if "while" in words[2:]:
            return _in_condition(scope, words[words.index("while", 2) + 1 :])
        return _words({2: ["fixed", "while"], 4: ["while"]}.get(len(words), []))
    if keyword not in ("system", "index"):
        return _words(EVENT_TRAITS if (keyword, last) == ("event", ":") else [])
    if len(words) == 2:
        return _words(["in", "per", "once", "on"] if keyword == "system" else ["in"])
    if last == ".":
        slots = scope.phases[previous].slots if previous in scope.phases else []
        return [_item(slot.name, _ENUM_MEMBER, f"slot {slot.order}") for slot in slots]
    if last == "in":
        return [_item(phase.name, _CLASS, "phase", phase.doc) for phase in scope.phases.values()]
    if previous == "on":
        return _declarations(scope, model.System if last in ("init", "destroy") else model.Component)
    following = {"per": ("block", "table"), "on": syntax.TRIGGERS, "once": ("in", "on")}
    return _words(["in"] if previous == "per" else following.get(last, ()))


def _in_condition(scope: Scope, words: list[str]) -> list[Json]:
    """`words` are those after `while`."""
    if not words:
        scenes = [each for each in scope.all(model.Component) if each.storage is model.Storage.SCENE]
        return [_item(each.name, _CLASS, "component", each.doc) for each in scenes]
    record = scope.names.get(words[0])
    if len(words) != 4 or not isinstance(record, model.Record):
        return _fields(record) if words[1:] == ["."] else []
    type_ = next((field.type for field in record.fields if field.name == words[2]), None)
    if isinstance(type_, model.Enumeration):
        return [_item(name, _ENUM_MEMBER, type_.name) for name in type_.enumerators]
    return _words(["true", "false"] if type_ == model.Builtin("bool") else [])


def _in_field(scope: Scope, keyword: str, words: list[str]) -> list[Json]:
    if ":" not in words:
        unused = [mark for mark in syntax.MARKS if mark not in words]
        return _words(unused if keyword == "component" else [])
    if words[-1] == "@":
        return _words(ATTRIBUTES)
    if words[-1] == "<":
        return _declarations(scope, model.Document)
    type_words = words[words.index(":") + 1 :]
    if not type_words:
        return _words((*TYPE_WORDS, "entities")) + _declarations(scope, model.Struct, model.Enumeration)
    if "=" not in words or words[-1] not in ("=", "[", "{", ",", ":"):
        return []
    type_: object = scope.names.get(type_words[0])
    if words[-1] == ":" and isinstance(type_, model.Record):
        field = scope.fields.get(type_, {}).get(words[-2])
        type_ = innermost(field.type) if field else None
    if isinstance(type_, model.Enumeration):
        return [_item(name, _ENUM_MEMBER, type_.name) for name in type_.enumerators]
    if type_words[0] == "bool" or type_ == model.Builtin("bool"):
        return _words(["true", "false"])
    return _fields(type_) if words[-1] in ("{", ",") else []


def _in_clause(scope: Scope, keyword: str, words: list[str]) -> list[Json]:
    if not words:
        return _words(KEYWORDS_WITHIN[keyword])
    clause, last = CLAUSES.get(words[0], Clause(words[0])), words[-1]
    if clause.shape is Shape.CONDITION:
        return _in_condition(scope, words[1:])
    previous = words[-2] if len(words) > 1 else ""
    if last == ".":
        return _fields(scope.names.get(previous))
    if last == "(" and previous in ("rank", "count"):
        return _declarations(scope, model.Query)
    if last == "via":
        return _declarations(scope, model.Component) + _words(["parent"])
    if last == "by":
        return _words(["min", "max"])
    kinds = [KINDS[each] for each in clause.names]
    if clause.shape is Shape.COUNT_IN:
        return _declarations(scope, *kinds) if last == "in" else _words(["in"] if len(words) == 2 else [])
    if len(words) > 1 and last not in (",", "("):
        return _words([*(word for word in ("via", "by") if word in clause.takes), *clause.units[:2]])
    return _declarations(scope, *kinds) + _words(("rank", "count") if "changed" in words else clause.suggests)
