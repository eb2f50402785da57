"""The numbers by which generated code and the runtime know things, each with the name of its C enumerator.

A name reads `VY_game_COLUMN_Body_position_x`: the root schema, the kind of id, and what it stands for. It can clash
with nothing else:

- No schema may declare a C name that starts with `VY_`. A field so named gains a final `_`, which no id has.
- The runtime's own names have a capital letter after `VY_`.
- The root's name ends at the first capital, or else its length precedes it, so two schemas can share a C file.
"""

from __future__ import annotations

import re
from typing import NamedTuple

_NOT_A_WORD = re.compile(r"[^A-Za-z0-9]+")


class Id(NamedTuple):
    """In a formatted string it gives its name."""

    name: str
    number: int

    def __str__(self) -> str:
        return self.name


class IdSpace:
    """The ids of one kind, which count from 0 and become one C enum."""

    def __init__(self, root: str, kind: str) -> None:
        self._prefix = f"VY_{root if root.islower() else f'{len(root)}{root}'}_{kind}_"
        self._ids: dict[str, Id] = {}

    def add(self, subject: str) -> Id:
        """The next id. Of two subjects that C spells alike, such as `a.b` and `a_b`, the later ends in its number."""
        name, number = self._prefix + _NOT_A_WORD.sub("_", subject).rstrip("_"), len(self._ids)
        while name in self._ids:
            name += f"_{number}"
        self._ids[name] = Id(name, number)
        return self._ids[name]

    @property
    def ids(self) -> list[Id]:
        return list(self._ids.values())
