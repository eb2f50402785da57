"""The types of a snapshot's values, and the two spellings' common interface."""

from __future__ import annotations

import struct
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

VERSION = 3

# The letters of the struct module, in the order in which files number the kinds.
SCALARS = {
    "bool": "B",
    "i8": "b",
    "i16": "h",
    "i32": "i",
    "i64": "q",
    "u8": "B",
    "u16": "H",
    "u32": "I",
    "u64": "Q",
    "f32": "f",
    "f64": "d",
    "vec2": "ff",
    "vec3": "fff",
    "vec4": "ffff",
    "quat": "ffff",
    "color": "ffff",
    "entity": "Q",
    "tick": "I",
}
KINDS = (*SCALARS, "string", "asset", "enum", "struct", "array", "optional", "list")
BLOBS = ("string", "asset", "bytes")


class Unreadable(Exception):
    """A file is not a sound snapshot. `place` is empty, or `:line:column`."""

    def __init__(self, message: str, place: str = "") -> None:
        super().__init__(message)
        self.place = place


def check_version(version: int) -> None:
    if not 1 <= version <= VERSION:
        raise Unreadable(
            f"the snapshot has version {version} of the format, and this Volery reads up to version {VERSION}; "
            "use a newer one"
        )


@dataclass(frozen=True)
class Type:
    kind: str  # one of KINDS, or the format's own `bytes`
    fields: tuple[tuple[str, Type], ...] = ()
    values: tuple[str, ...] = ()
    length: int = 0
    of: Type | None = None

    @property
    def element(self) -> Type:
        assert self.of
        return self.of

    @cached_property
    def size(self) -> int | None:
        """In the binary spelling, if every value has the same."""
        if self.kind in SCALARS or self.kind == "enum":
            return struct.calcsize("<" + SCALARS.get(self.kind, "I"))
        if self.kind == "array" and self.element.size is not None:
            return self.length * self.element.size
        sizes = [each.size for _, each in self.fields]
        return sum(filter(None, sizes)) if self.kind == "struct" and None not in sizes else None


def record(*fields: tuple[str, Type], **named: Type) -> Type:
    return Type("struct", fields=(*fields, *named.items()))


def list_of(element: Type) -> Type:
    return Type("list", of=element)


def enum_of(names: Iterable[str]) -> Type:
    return Type("enum", values=tuple(names))


class Source(Protocol):
    """A place in a snapshot's tree. Everything must be asked for once, in the order of the format."""

    def member(self, key: str) -> Source: ...

    def items(self) -> Iterable[Source]: ...

    def take(self, type_: Type) -> bytes:
        """The value, in the binary spelling."""

    def finish(self) -> None: ...
