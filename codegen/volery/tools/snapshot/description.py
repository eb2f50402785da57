"""Reads a snapshot's description of its schema."""

from __future__ import annotations

from dataclasses import dataclass

from .source import Source
from .types import KINDS, Type, Unreadable, enum_of, record

_SECTION_KINDS = enum_of(["Table", "Sparse", "Map", "Bitset", "Scene", "inbox", "index"])
_KINDS = enum_of(KINDS)
_MAX_DEPTH = 40


@dataclass(frozen=True)
class Section:
    name: str
    kind: str
    dated: bool
    shared: Type
    own: Type


@dataclass(frozen=True)
class Description:
    name: str
    sections: tuple[Section, ...]
    watchers: Type


def is_internal(name: str) -> bool:
    """Whether the compiler made this section or field."""
    return name.startswith("~") or "(" in name


def integer(source: Source, type_: Type) -> int:
    return int.from_bytes(source.take(type_), "little")


def choice(source: Source, names: Type) -> int:
    number = integer(source, names)
    if number >= len(names.values):
        raise Unreadable(f"the snapshot is malformed: it asks for number {number} of {len(names.values)} names")
    return number


def _name(source: Source) -> str:
    name = source.take(Type("string"))[4:].decode("latin-1")
    if not (name.isascii() and name.isprintable()):
        raise Unreadable("a name is not plain ASCII")
    return name


def _with_content(type_: Type) -> Type:
    """So that the work of reading values is in proportion to their size."""
    if type_.size == 0 or (type_.kind == "array" and not type_.length):
        raise Unreadable("the snapshot is malformed: a field holds nothing")
    return type_


def _fields(source: Source, depth: int) -> Type:
    return record(*((_name(each.member("name")), _with_content(_type(each, depth + 1))) for each in source.items()))


def _type(source: Source, depth: int) -> Type:
    if depth > _MAX_DEPTH:
        raise Unreadable(f"types nest deeper than the limit of {_MAX_DEPTH}")
    kind = KINDS[choice(source.member("type"), _KINDS)]
    if kind == "enum":
        return enum_of(map(_name, source.member("values").items()))
    if kind == "struct":
        return _fields(source.member("fields"), depth)
    if kind not in ("array", "optional", "list"):
        return Type(kind)
    length = integer(source.member("length"), Type("u32")) if kind == "array" else 0
    element = _type(source.member("of"), depth + 1)
    if kind == element.kind == "optional":
        raise Unreadable("the snapshot is malformed: a field is optional twice over")
    may_be_empty = kind == "optional" and element.kind != "array"
    return Type(kind, length=length, of=element if may_be_empty else _with_content(element))


def _section(source: Source) -> Section:
    name = _name(source.member("name"))
    kind = _SECTION_KINDS.values[choice(source.member("kind"), _SECTION_KINDS)]
    dated = bool(integer(source.member("dated"), Type("bool")))
    shared, own = _fields(source.member("shared"), 0), _fields(source.member("fields"), 0)
    return Section(name, kind, dated, shared, _with_content(own) if kind == "index" else own)


def read_description(source: Source) -> Description:
    name = _name(source.member("name"))
    sections = tuple(map(_section, source.member("sections").items()))
    return Description(name, sections, enum_of(map(_name, source.member("watchers").items())))
