"""A snapshot's tables and stores, arranged by entity."""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate, count, filterfalse

from .description import is_internal
from .ids import INDEX_MASK, EntityId
from .rows import Rows, integers
from .types import Unreadable
from .values import Tree, Value


@dataclass(eq=False)
class Table:
    state: Value
    shared: dict[str, Value]  # for each of its components
    rows: Rows


@dataclass
class Store:
    """A component of entities that tables do not hold."""

    rows: Rows
    row_of: dict[int, int]


@dataclass
class Entity:
    table: Table
    row: bytes
    stored: dict[str, Value]  # its components that tables do not hold
    parent: EntityId | None
    children: array[int]

    def components(self) -> dict[str, dict[str, Value]]:
        """The fields of each, with the compiler's bookkeeping. The creation time comes first, wherever it is kept."""
        own = Value(self.table.rows.type, self.row).fields()
        found = {}
        for name, shared in self.table.shared.items():
            fields = own[name].fields() if name in own else {}
            found[name] = {key: fields[key] for key in fields.keys() & {"$created"}} | shared.fields() | fields
        for name, value in self.stored.items():
            found[name] = {key: field for key, field in value.fields().items() if key != "$id"}
        return found

    def tree(self, internal: bool) -> dict[str, Tree]:
        """Its components and its family; with `internal`, the compiler's bookkeeping too."""
        tree: dict[str, Tree] = {
            name: {key: value.tree() for key, value in fields.items() if internal or not is_internal(key)}
            for name, fields in self.components().items()
            if internal or not is_internal(name)
        }
        if self.parent:
            tree["$parent"] = self.parent
        if self.children:
            tree["$children"] = list(map(EntityId, self.children))
        return tree


class Entities(Mapping[int, Entity]):
    """By id, in order of iteration. Each is put together when it is asked for."""

    def __init__(self, tables: list[Table]) -> None:
        self.tables = tables
        self.ids = array("Q", b"".join(table.rows.ids.tobytes() for table in tables))
        self.place_of = dict(zip(self.ids, count()))  # in `ids`
        if len(self.place_of) < len(self.ids):
            raise Unreadable(f"the entity {EntityId(Counter(self.ids).most_common(1)[0][0])} is listed twice")
        self._starts = list(accumulate((len(table.rows) for table in tables), initial=0))
        self.stores: dict[str, Store] = {}
        self.parents: dict[int, int] = {}
        self.children: dict[int, array[int]] = {}

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator[int]:
        return iter(self.ids)

    def __contains__(self, entity: object) -> bool:
        return entity in self.place_of

    def __getitem__(self, entity: int) -> Entity:
        place = self.place_of[entity]
        number = bisect_right(self._starts, place) - 1
        stored = {
            name: Value(store.rows.type, store.rows[store.row_of[entity]])
            for name, store in self.stores.items()
            if entity in store.row_of
        }
        table, parent = self.tables[number], self.parents.get(entity)
        row, children = table.rows[place - self._starts[number]], self.children.get(entity, array("Q"))
        return Entity(table, row, stored, None if parent is None else EntityId(parent), children)

    def at_index(self, index: int) -> EntityId | None:
        return next((EntityId(each) for each in self.ids if each & INDEX_MASK == index), None)

    def _require(self, entities: Iterable[int]) -> None:
        if (stray := next(filterfalse(self.place_of.__contains__, entities), None)) is not None:
            raise Unreadable(f"the entity {EntityId(stray)} is in no table")

    def add_families(self, families: Rows) -> None:
        for parent, row in zip(families.ids, families, strict=True):
            children = self.children[parent] = integers("Q", row[12:])  # past the parent and the count
            self.parents.update(dict.fromkeys(children, parent))
        self._require(self.children)
        self._require(self.parents)

    def add_store(self, name: str, rows: Rows) -> None:
        self._require(rows.ids)
        self.stores[name] = Store(rows, dict(zip(rows.ids, count())))


def in_order(entities: Iterable[int]) -> Iterator[EntityId]:
    """By index, and then by generation."""
    return map(EntityId, sorted(sorted(entities), key=INDEX_MASK.__and__))
