"""Entity ids, and the ways in which users write them."""

from __future__ import annotations

import re

INDEX_MASK = 0xFFFFFFFF
FORMS = "an index such as 5, or an id such as 5v1, 4294967301 or 0x100000005"


class EntityId(int):
    @property
    def index(self) -> int:
        return self & INDEX_MASK

    @property
    def generation(self) -> int:
        return self >> 32

    def __str__(self) -> str:
        return f"{self.index}v{self.generation}" if self else "null"


def parse_id(text: str) -> EntityId | None:
    """Takes one of FORMS. An index comes back with the generation 0, which no entity has."""
    if match := re.fullmatch(r"([0-9]{1,10})v([0-9]{1,10})", text):
        index, generation = map(int, match.groups())
        return EntityId(generation << 32 | index) if max(index, generation) <= INDEX_MASK else None
    if not re.fullmatch(r"[0-9]{1,20}|0[xX][0-9a-fA-F]{1,16}", text):
        return None
    number = int(text, 16 if "x" in text.lower() else 10)
    return EntityId(number) if number < 1 << 64 else None
