"""The binary spelling."""

from __future__ import annotations

import struct
import zlib
from array import array
from collections.abc import Iterable
from itertools import repeat
from typing import BinaryIO

from .rows import Rows
from .types import BAD_BOOL, Type, Unreadable, check_version

MAGIC = b"\x89VOLERY\n"
_HEADER = struct.Struct("<8sQII")
_CHECKSUM_SIZE = 4
_MAX_GIB = 16
_PAST_END = "the snapshot is malformed: its contents run past its end"


class Cursor:
    def __init__(self, data: bytes, start: int = 0, trailer: int = 0) -> None:
        self._data, self._at, self._end = data, start, len(data) - trailer

    def _require(self, size: int) -> None:
        if size > self._end - self._at:
            raise Unreadable(_PAST_END)

    def read(self, size: int) -> bytes:
        self._require(size)
        self._at += size
        return self._data[self._at - size : self._at]

    def flag(self) -> bool:
        (byte,) = self.read(1)
        if byte > 1:
            raise Unreadable(BAD_BOOL)
        return bool(byte)

    def count(self, type_: Type | None = None) -> int:
        """Of the items that follow, each of which takes a byte at least."""
        count = type_.length if type_ and type_.kind == "array" else int.from_bytes(self.read(4), "little")
        self._require(count)
        return count

    def member(self, key: str) -> Cursor:
        return self

    def items(self) -> Iterable[Cursor]:
        return repeat(self, self.count())

    def take(self, type_: Type) -> bytes:
        try:
            return self.read(type_.end(self._data, self._at) - self._at)
        except (IndexError, OverflowError, struct.error):
            raise Unreadable(_PAST_END) from None

    def rows(self, element: Type, container: Type | None = None) -> Rows:
        count, data, end = self.count(container), self._data, element.end
        if element.size:
            self._require(count * element.size)
            rows = Rows(element, data, range(self._at, self._at + count * element.size + 1, element.size))
        else:
            bounds = array("Q", [at := self._at])
            try:
                bounds.extend(at := end(data, at) for _ in range(count))
            except (IndexError, OverflowError, struct.error):
                raise Unreadable(_PAST_END) from None
            self._require(at - self._at)
            rows = Rows(element, data, bounds)
        self._at = rows.bounds[-1]
        return rows

    def finish(self) -> None:
        if self._at != self._end:
            raise Unreadable("the snapshot is malformed: bytes are left over")


def open_binary(file: BinaryIO, size: int) -> tuple[Cursor, int]:
    """With the format's version. The header is checked first, so that a huge file that is wrong costs no memory."""
    if size < _HEADER.size + _CHECKSUM_SIZE:
        raise Unreadable("the snapshot is cut short")
    if size > _MAX_GIB << 30:
        raise Unreadable(f"the snapshot is past the limit of {_MAX_GIB} GiB")
    _, stated, version, reserved = _HEADER.unpack(file.read(_HEADER.size))
    if stated != size:
        state = "cut short or damaged" if size < stated else "damaged"
        raise Unreadable(f"the snapshot is {state}: it has {size} bytes and should have {stated}")
    file.seek(0)
    data = file.read(size)
    if zlib.crc32(memoryview(data)[:-_CHECKSUM_SIZE]) != int.from_bytes(data[-_CHECKSUM_SIZE:], "little"):
        raise Unreadable("the snapshot is damaged: its checksum is wrong")
    check_version(version)
    if reserved:
        raise Unreadable("the snapshot is malformed: its reserved bytes are not zero")
    return Cursor(data, _HEADER.size, _CHECKSUM_SIZE), version
