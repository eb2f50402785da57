"""The types of a snapshot's values."""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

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
BAD_BOOL = "the snapshot is malformed: a bool is neither 0 nor 1"

_COUNT: Callable[[bytes, int], tuple[int, ...]] = struct.Struct("<I").unpack_from

# Takes bytes and where a value starts in them, and returns where it ends.
End = Callable[[bytes, int], int]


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

    @cached_property
    def end(self) -> End:
        """If the bytes run out, it returns a place past them, or raises IndexError or struct.error."""
        if self.size is not None:
            size: int = self.size
            return lambda data, at: at + size
        if self.kind in BLOBS:
            return lambda data, at: at + 4 + _COUNT(data, at)[0]
        if self.kind == "struct":
            return _end_of_struct(self)
        return _end_of_optional(self.element.end) if self.kind == "optional" else _end_of_items(self)


def _leaves(type_: Type) -> list[Type]:
    return [leaf for _, field in type_.fields for leaf in _leaves(field)] if type_.kind == "struct" else [type_]


def _end_of_struct(type_: Type) -> End:
    """Each run of fixed size is one addition."""
    steps, fixed = [], 0
    for leaf in _leaves(type_):
        if leaf.size is None:
            steps.append((fixed, leaf.end))
        fixed = 0 if leaf.size is None else fixed + leaf.size

    def end(data: bytes, at: int) -> int:
        for gap, step in steps:
            at = step(data, at + gap)
        return at + fixed

    return end


def _end_of_optional(inner: End) -> End:
    def end(data: bytes, at: int) -> int:
        if data[at] > 1:
            raise Unreadable(BAD_BOOL)
        return inner(data, at + 1) if data[at] else at + 1

    return end


def _end_of_items(type_: Type) -> End:
    size, inner, is_array = type_.element.size, type_.element.end, type_.kind == "array"

    def end(data: bytes, at: int) -> int:
        count, at = (type_.length, at) if is_array else (_COUNT(data, at)[0], at + 4)
        if size is not None:
            return at + count * size
        for _ in range(count):
            at = inner(data, at)
        return at

    return end


def record(*fields: tuple[str, Type], **named: Type) -> Type:
    return Type("struct", fields=(*fields, *named.items()))


def list_of(element: Type) -> Type:
    return Type("list", of=element)


def enum_of(names: Iterable[str]) -> Type:
    return Type("enum", values=tuple(names))
