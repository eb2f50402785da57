"""The JSON spelling, which vy_world_export writes."""

from __future__ import annotations

import json
import math
import re
import struct
from collections.abc import Iterable
from decimal import Decimal
from itertools import accumulate
from typing import BinaryIO

from .rows import Rows
from .types import BLOBS, SCALARS, Type, Unreadable, check_version

_MAX_MIB = 512
_U32, _F32 = Type("u32"), Type("f32")


def _real(value: object, letter: str) -> bytes:
    if isinstance(value, str) and re.fullmatch(f"NaN:[0-9a-fA-F]{{{2 * struct.calcsize(letter)}}}", value):
        return bytes.fromhex(value[4:])[::-1]
    if not isinstance(value, Decimal):
        return struct.pack("<" + letter, {"Infinity": math.inf, "-Infinity": -math.inf, "NaN": math.nan}[str(value)])
    nearest = float(value)
    # Halfway between two floats, a second rounding would forget on which side the text lay.
    if letter == "f" and nearest and struct.pack("<d", nearest).startswith(bytes(3)) and Decimal(nearest) != value:
        nearest = math.nextafter(nearest, math.inf if value > Decimal(nearest) else -math.inf)
    if math.isinf(nearest):
        raise OverflowError
    return struct.pack("<" + letter, nearest)


def _scalar(value: object, type_: Type) -> bytes:
    """Raises one of several errors if it does not fit."""
    letter = SCALARS.get(type_.kind, "I")
    if type_.kind in BLOBS:
        if isinstance(value, list):
            blob = bytes.fromhex("".join(value))
        elif isinstance(value, str):
            blob = value.encode()
        else:
            raise TypeError
        return struct.pack("<I", len(blob)) + blob
    if letter in ("f", "d"):
        return _real(value, letter)
    if type_.kind == "bool":
        return {"False": b"\0", "True": b"\1"}[repr(value)]
    if type_.kind == "enum" and isinstance(value, str):
        return struct.pack("<I", type_.values.index(value))
    if not isinstance(value, Decimal) or abs(value) > 1 << 64 or value != int(value):
        raise TypeError
    return struct.pack("<" + letter, int(value))


class Node:
    def __init__(self, value: object, path: str = "") -> None:
        self._value, self._path = value, path

    def _refusal(self, message: str) -> Unreadable:
        return Unreadable(f"{self._path.lstrip('.')}: {message}" if self._path else message)

    def member(self, key: str) -> Node:
        if not isinstance(self._value, dict):
            raise self._refusal("expected an object in { }")
        if key not in self._value:
            raise self._refusal(f"`{key}` is missing; add it")
        return Node(self._value[key], f"{self._path}.{key}")

    def items(self, count: int | None = None) -> Iterable[Node]:
        if not isinstance(self._value, list) or count not in (None, len(self._value)):
            raise self._refusal("expected an array" + (f" of {count}" if count else " in [ ]"))
        return (Node(item, f"{self._path}[{number}]") for number, item in enumerate(self._value))

    def take(self, type_: Type) -> bytes:
        if type_.kind == "struct":
            return b"".join([self.member(name).take(field) for name, field in type_.fields])
        if type_.kind == "list":
            items = [item.take(type_.element) for item in self.items()]
            return b"".join([struct.pack("<I", len(items)), *items])
        if type_.kind == "array":
            return b"".join([item.take(type_.element) for item in self.items(type_.length)])
        if type_.kind == "optional":
            return b"\0" if self._value is None else b"\1" + self.take(type_.element)
        if (parts := len(SCALARS.get(type_.kind, ""))) > 1:
            return b"".join([item.take(_F32) for item in self.items(parts)])
        try:
            return _scalar(self._value, type_)
        except (ArithmeticError, KeyError, TypeError, ValueError, struct.error):
            raise self._refusal(f"this is not a value of its type, {type_.kind}") from None

    def rows(self, element: Type) -> Rows:
        items = [item.take(element) for item in self.items()]
        return Rows(element, b"".join(items), list(accumulate(map(len, items), initial=0)))

    def finish(self) -> None:
        pass


def open_exported(file: BinaryIO, size: int) -> tuple[Node, int]:
    """With the format's version."""
    if size > _MAX_MIB << 20:
        raise Unreadable(f"the file is past the limit of {_MAX_MIB} MiB for JSON")
    try:
        tree = json.loads(file.read(size).decode("utf-8-sig"), parse_float=Decimal, parse_int=Decimal)
    except json.JSONDecodeError as error:
        raise Unreadable(f"this is not JSON: {error.msg}", f":{error.lineno}:{error.colno}") from None
    except UnicodeDecodeError:
        raise Unreadable("this is not UTF-8") from None
    except (ArithmeticError, RecursionError):
        raise Unreadable("the JSON nests too deep, or holds a number out of all range") from None
    if not isinstance(tree, dict) or "volery_snapshot" not in tree:
        raise Unreadable("this is not an exported world: it has no `volery_snapshot` version")
    version = int.from_bytes(Node(tree).member("volery_snapshot").take(_U32), "little")
    check_version(version)
    return Node(tree), version
