"""Turns a value's bytes into a tree whose leaves are equal only if their bits are, and a tree into text."""

from __future__ import annotations

import math
import struct
from functools import lru_cache
from typing import Any, NamedTuple

from .binary import Cursor
from .ids import EntityId
from .rows import Rows
from .types import SCALARS, Type

# A dict, a list, or a leaf: a bool, an int, bytes, or text that is fit to print.
Tree = Any


class Vector(dict[str, str]):
    """Compared by axis, and printed as a list."""


@lru_cache(maxsize=1 << 16)
def _real(raw: bytes) -> str:
    (number,) = struct.unpack("<f" if len(raw) == 4 else "<d", raw)
    if math.isnan(number):
        return f"NaN:{raw[::-1].hex()}"
    if math.isinf(number):
        return "Infinity" if number > 0 else "-Infinity"
    if len(raw) == 8:
        return repr(number).removesuffix(".0")
    for digits in (6, 7, 8):
        text = f"{number:.{digits}g}"
        if abs(float(text)) < 3.4028235677e38 and struct.pack("<f", float(text)) == raw:
            return text
    return f"{number:.9g}"


def _quoted(raw: bytes) -> str:
    def escaped(letter: str) -> str:
        if "\udc80" <= letter <= "\udcff":
            return f"\\x{ord(letter) & 0xFF:02x}"
        if letter in '"\\':
            return "\\" + letter
        return letter if letter.isprintable() else {"\n": "\\n", "\t": "\\t"}.get(letter, f"\\u{{{ord(letter):x}}}")

    return '"' + "".join(map(escaped, raw.decode(errors="surrogateescape"))) + '"'


def axes(kind: str) -> str:
    """A letter for each part of a vector, a quat or a colour. Empty for any other kind."""
    count = len(SCALARS.get(kind, ""))
    return ("rgba" if kind == "color" else "xyzw")[:count] if count > 1 else ""


def _decode(cursor: Cursor, type_: Type) -> Tree:
    kind = type_.kind
    if kind == "struct":
        return {name: _decode(cursor, field) for name, field in type_.fields}
    if kind in ("array", "list"):
        return [_decode(cursor, type_.element) for _ in range(cursor.count(type_))]
    if kind == "optional":
        return _decode(cursor, type_.element) if cursor.flag() else "absent"
    if kind == "bool":
        return cursor.flag()
    if type_.size is None:
        blob = cursor.read(cursor.count())
        return blob if kind == "bytes" else _quoted(blob)
    raw = cursor.read(type_.size)
    letters = SCALARS.get(kind, "I")
    if len(letters) > 1:
        return Vector({axis: _real(raw[4 * k : 4 * k + 4]) for k, axis in enumerate(axes(kind))})
    if letters in "fd":
        return _real(raw)
    number = int.from_bytes(raw, "little", signed=letters.islower())
    if kind == "enum" and number < len(type_.values):
        return type_.values[number]
    return EntityId(number) if kind == "entity" else number


class Value(NamedTuple):
    """Most values are only ever compared, so they stay bytes until asked for."""

    type: Type
    raw: bytes

    def tree(self) -> Tree:
        return _decode(Cursor(self.raw), self.type)

    def length(self) -> int:
        """Of a list."""
        return Cursor(self.raw).count()

    def fields(self) -> dict[str, Value]:
        """Of a struct."""
        cursor = Cursor(self.raw)
        return {name: Value(field, cursor.take(field)) for name, field in self.type.fields}

    def items(self) -> Rows:
        """Of an array or a list."""
        return Cursor(self.raw).rows(self.type.element, self.type)


def spell(tree: Tree) -> str:
    if isinstance(tree, str):
        return tree
    if isinstance(tree, Vector):
        return f"[{', '.join(tree.values())}]"
    if isinstance(tree, dict):
        return f"{{ {', '.join(f'{key}: {spell(value)}' for key, value in tree.items())} }}" if tree else "{}"
    if isinstance(tree, list):
        return f"[{', '.join(map(spell, tree))}]"
    if isinstance(tree, bytes):
        return f"{len(tree)} bytes" + f" {tree[:32].hex()}" * bool(tree) + "…" * (len(tree) > 32)
    return str(tree).lower()
