"""What the two spellings have in common."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Protocol

from .rows import Rows
from .types import Type


class Source(Protocol):
    """A place in a snapshot's tree. Everything must be asked for once, in the order of the format."""

    def member(self, key: str) -> Source: ...

    def items(self) -> Iterable[Source]: ...

    def take(self, type_: Type) -> bytes:
        """The value, in the binary spelling."""

    def rows(self, element: Type) -> Rows:
        """The items of a list, in the binary spelling."""

    def finish(self) -> None: ...
