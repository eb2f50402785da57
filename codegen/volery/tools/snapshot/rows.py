"""A list of values that stay where they lie in the file, so that a million cost little until they are looked at."""

from __future__ import annotations

import struct
import sys
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

from .types import Type, record


def integers(letter: str, raw: bytes | bytearray) -> array[int]:
    """`letter` is one of the array module's."""
    numbers = array(letter, raw)
    if sys.byteorder == "big":
        numbers.byteswap()
    return numbers


@dataclass(frozen=True, eq=False)
class Rows:
    type: Type
    data: bytes
    bounds: Sequence[int]  # where each starts, and then where the last ends

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, row: int) -> bytes:
        return self.data[self.bounds[row] : self.bounds[row + 1]]

    def __iter__(self) -> Iterator[bytes]:
        data = self.data
        if size := self.type.size:
            span = memoryview(data)[self.bounds[0] : self.bounds[-1]]
            return chain.from_iterable(struct.iter_unpack(f"{size}s", span)) if span else iter(())
        return (data[start:end] for start, end in pairwise(self.bounds))

    def same_bytes(self, other: Rows) -> bool:
        theirs = memoryview(other.data)[other.bounds[0] : other.bounds[-1]]
        return len(theirs) == self.bounds[-1] - self.bounds[0] and self.data.startswith(theirs, self.bounds[0])

    def _leading(self, path: Sequence[str]) -> tuple[Type, Type]:
        """The type of all that lies before a field of nested structs, and the field's own."""
        before: list[tuple[str, Type]] = []
        type_ = self.type
        for name in path:
            place = [each for each, _ in type_.fields].index(name)
            before += type_.fields[:place]
            type_ = type_.fields[place][1]
        return record(*before), type_

    def _starts(self, before: Type) -> Iterator[int]:
        data, end, size = self.data, before.end, before.size
        return (end(data, at) if size is None else at + size for at in self.bounds[:-1])

    def packed(self, *path: str) -> bytes | bytearray:
        """A field of fixed size, of every row, end to end."""
        before, type_ = self._leading(path)
        data, size, stride = self.data, type_.size, self.type.size
        assert size
        if stride is None or before.size is None:
            return b"".join([data[at : at + size] for at in self._starts(before)])
        column = bytearray(size * len(self))
        for byte in range(size):
            column[byte::size] = data[self.bounds[0] + before.size + byte : self.bounds[-1] : stride]
        return column

    def strings(self, *path: str) -> Iterator[bytes]:
        """A string field, of every row."""
        before, type_ = self._leading(path)
        data, end = self.data, type_.end
        return (data[at + 4 : end(data, at)] for at in self._starts(before))

    @cached_property
    def ids(self) -> array[int]:
        """Of rows that start with an entity."""
        return integers("Q", self.packed(self.type.fields[0][0]))
