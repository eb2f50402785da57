"""Selects a snapshot's entities by table, component, family and text, without decoding any.

A *mask* is an integer with a byte, 0 or 1, for each entity in order of iteration, so that `&` and `|` combine a million
at once.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import compress, repeat
from operator import contains

from ..snapshot.description import Section, is_internal
from ..snapshot.entities import Table
from ..snapshot.ids import EntityId, parse_id
from ..snapshot.reader import Snapshot
from ..snapshot.rows import Rows, integers
from ..snapshot.types import Type
from ..snapshot.values import Value
from .stored_values import is_declared, shown


def _mask(flags: bytes) -> int:
    return int.from_bytes(flags, "little")


def _texts(fields: Type) -> list[tuple[str, Type]]:
    return [(name, type_) for name, type_ in fields.fields if type_.kind in ("string", "enum") and is_declared(name)]


def _folded(value: Value) -> str:
    text = shown(value)
    return text.casefold() if isinstance(text, str) else ""


class Selector:
    def __init__(self, snapshot: Snapshot) -> None:
        self.entities = snapshot.entities
        self.sections = {
            section.name: section
            for section in snapshot.schema.sections
            if section.kind not in ("Scene", "inbox", "index") and not is_internal(section.name)
        }
        self.everyone = _mask(b"\1" * len(self.entities))
        self._having: dict[str, int] = {}
        self._strings: dict[tuple[Rows, tuple[str, ...]], list[str]] = {}
        self._last_search: dict[str, int] = {}

    def listed(self, mask: int, among: Iterable[int] | None = None) -> Iterator[int]:
        flags = mask.to_bytes(len(self.entities), "little")
        if among is None:
            return compress(self.entities.ids, flags)
        return (entity for entity in among if flags[self.entities.place_of[entity]])

    def holds(self, mask: int, entity: int) -> bool:
        return bool(mask >> 8 * self.entities.place_of[entity] & 1)

    def these(self, entities: Iterable[int]) -> int:
        flags = bytearray(len(self.entities))
        for place in map(self.entities.place_of.__getitem__, entities):
            flags[place] = 1
        return _mask(bytes(flags))

    def tables(self, chosen: Iterable[bool]) -> int:
        pairs = zip(self.entities.tables, chosen, strict=True)
        return _mask(b"".join(bytes([flag]) * len(table.rows) for table, flag in pairs))

    def having(self, component: str) -> int:
        if component not in self._having:
            store = self.entities.stores.get(component)
            in_tables = (component in table.shared for table in self.entities.tables)
            self._having[component] = self.these(store.rows.ids) if store else self.tables(in_tables)
        return self._having[component]

    @cached_property
    def roots(self) -> int:
        return self.everyone & ~self.these(self.entities.parents)

    def resolved(self, entity: EntityId) -> EntityId:
        """An index stands for the entity that has it."""
        return entity if entity.generation else self.entities.at_index(entity.index) or entity

    def _in_column(self, word: str, rows: Rows, type_: Type, *path: str) -> int:
        """A mask of these rows alone."""
        if type_.kind == "enum":
            numbers = {number for number, name in enumerate(type_.values) if word in name.casefold()}
            return _mask(bytes(map(numbers.__contains__, integers("I", rows.packed(*path))))) if numbers else 0
        if (rows, path) not in self._strings:
            self._strings[rows, path] = [raw.decode(errors="replace").casefold() for raw in rows.strings(*path)]
        return _mask(bytes(map(contains, self._strings[rows, path], repeat(word))))

    def _in_table(self, word: str, table: Table) -> bytes:
        found = 0
        for section in (self.sections[name] for name in table.shared if name in self.sections):
            shared = table.shared[section.name].fields()
            if any(word in _folded(shared[name]) for name, _ in _texts(section.shared)):
                return b"\1" * len(table.rows)
            for name, type_ in _texts(section.own):
                found |= self._in_column(word, table.rows, type_, section.name, name)
        return found.to_bytes(len(table.rows), "little")

    def _in_store(self, word: str, section: Section) -> int:
        rows, found = self.entities.stores[section.name].rows, 0
        for name, type_ in _texts(section.own):
            found |= self._in_column(word, rows, type_, name)
        return self.these(compress(rows.ids, found.to_bytes(len(rows), "little"))) if found else 0

    def _with_word(self, word: str) -> int:
        found = _mask(b"".join(self._in_table(word, table) for table in self.entities.tables))
        for name, section in self.sections.items():
            if word in name.casefold():
                found |= self.having(name)
            elif name in self.entities.stores:
                found |= self._in_store(word, section)
        if (given := parse_id(word)) is not None and (entity := self.resolved(given)) in self.entities:
            found |= self.these([entity])
        return found

    def search(self, text: str) -> int:
        """Each word is an id, or part of a component's name, of a string field or of an enum field's value."""
        known = self._last_search  # paging and typing repeat its words
        words = set(text.casefold().split())
        self._last_search = {word: known[word] if word in known else self._with_word(word) for word in words}
        found = self.everyone
        for mask in self._last_search.values():
            found &= mask
        return found
