"""The syntax tree: what a file says, with no name resolved. Its leaves are tokens, which know where they stand."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from .clauses import KEYWORDS_WITHIN
from .diagnostics import Span
from .lexer import Token

MARKS = ("shared", "state", "transient")
TRIGGERS = ("add", "set", "remove", "init", "destroy")
RECORDS = ("struct", "component", "event", "document")
DIRECTIVES = ("schema", "import", "json_suffix")
KEYWORDS = (*DIRECTIVES, "phase", "enum", *RECORDS, "resource", *KEYWORDS_WITHIN)


class Value(NamedTuple):
    """A single token, or else `token` is the bracket that opens the items, or the brace that opens the entries."""

    token: Token
    items: tuple[Value, ...] = ()
    keys: tuple[Token, ...] = ()  # one for each item, between braces


class Suffix(NamedTuple):
    mark: Token  # `?` or `[`
    length: Token | None = None
    bounded: bool = False  # `[..N]`


class Type(NamedTuple):
    name: Token
    argument: Token | None  # of `asset<…>`
    suffixes: list[Suffix]
    span: Span


class Annotation(NamedTuple):
    """A trait or an attribute."""

    name: Token
    argument: Token | None


class Field(NamedTuple):
    name: Token
    doc: str
    marks: list[Token]
    type: Type
    default: Value | None
    attributes: list[Annotation]
    last: Token


class Slot(NamedTuple):
    name: Token
    order: Token
    flush: bool


class Path(NamedTuple):
    """`A` or `A.b`."""

    name: Token
    member: Token | None = None

    @property
    def span(self) -> Span:
        return self.name.through(self.member or self.name)

    @property
    def text(self) -> str:
        return f"{self.name.text}.{self.member.text}" if self.member else self.name.text


class Item(NamedTuple):
    path: Path
    function: Token | None = None  # `rank` or `count`, whose argument is the path
    optional: Token | None = None
    via: Path | None = None
    combine: Token | None = None


class Condition(NamedTuple):
    """What follows `while`."""

    path: Path
    operator: Token | None = None  # `==` or `!=`
    value: Token | None = None


class Clause(NamedTuple):
    keyword: Token
    items: list[Item]
    number: Token | None = None
    unit: Token | None = None
    changed: bool = False  # `when changed(…)`
    condition: Condition | None = None

    @property
    def name(self) -> str:
        """Its key in `clauses.CLAUSES`."""
        return "when changed" if self.changed else self.keyword.text


@dataclass(eq=False)
class Declaration:
    """Any declaration or directive. Its keyword says which of the parts it can have."""

    keyword: Token
    name: Token  # the string, for `import` and `json_suffix`
    damaged: bool = False  # a syntax error cost it some part
    last: Token | None = None
    rate: Token | None = None
    condition: Condition | None = None  # of a phase
    slots: list[Slot] = field(default_factory=list)
    enumerators: list[Token] = field(default_factory=list)
    traits: list[Annotation] = field(default_factory=list)
    required: list[Token] = field(default_factory=list)  # the arguments of the trait `Requires`
    attributes: list[Annotation] = field(default_factory=list)
    fields: list[Field] = field(default_factory=list)
    form: Token | None = None  # `once`, or the word after `per`
    trigger: Token | None = None
    subject: Token | None = None
    place: Path | None = None  # after `in`
    clauses: list[Clause] = field(default_factory=list)


class File(NamedTuple):
    path: str
    declarations: list[Declaration]
    damaged: bool  # a syntax error may have cost it a whole declaration
