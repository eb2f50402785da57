"""Reads a snapshot, and arranges it by entity."""

from __future__ import annotations

import os
import stat
from dataclasses import dataclass, field
from typing import BinaryIO

from .binary import MAGIC, open_binary
from .description import Description, Section, choice, is_internal, read_description
from .exported import open_exported
from .types import Source, Type, Unreadable, enum_of, list_of, record
from .values import EntityId, Tree, Value

_BOOL, _U32, _U64, _F64, _TICK, _ENTITY, _STRING = map(Type, ["bool", "u32", "u64", "f64", "tick", "entity", "string"])
_ID = ("$id", _ENTITY)
_CLOCK = record(seed=_U64, rate=_U32, tick=_TICK, lag=_F64, frames=_U64, time=_F64, began=_BOOL, epoch=_U32)
_IDS = record(count=_U32, free=list_of(_ENTITY), retired=list_of(_U32))
_FAMILIES = list_of(record(parent=_ENTITY, children=list_of(_ENTITY)))
_COUNTS = list_of(record(name=_STRING, count=_U32))
_SIGHTS = list_of(record(name=_STRING, hash=_U64))
_TURNS = list_of(record(name=_STRING, cursor=_U32, ticks=_U32, last_ticks=_U32, ends=list_of(_F64)))
_HOOKS = list_of(record(name=_STRING, bytes=Type("bytes")))


@dataclass(eq=False)
class Table:
    state: Value
    shared: dict[str, Value]  # for each of its components
    row_type: Type
    entities: list[EntityId] = field(default_factory=list)


@dataclass
class Entity:
    table: Table
    row: bytes
    stored: tuple[tuple[str, Value], ...] = ()  # its components that tables do not hold
    parent: EntityId | None = None
    children: tuple[EntityId, ...] = ()

    def tree(self, internal: bool) -> dict[str, Tree]:
        """Its components and its family; with `internal`, the compiler's bookkeeping too."""
        own = Value(self.table.row_type, self.row).tree()
        components = {name: _joined(value.tree(), own.get(name, {})) for name, value in self.table.shared.items()}
        components |= {name: value.tree() for name, value in self.stored}
        tree: dict[str, Tree] = {
            name: {key: value for key, value in fields.items() if key != "$id" and (internal or not is_internal(key))}
            for name, fields in components.items()
            if internal or not is_internal(name)
        }
        if self.parent:
            tree["$parent"] = self.parent
        if self.children:
            tree["$children"] = list(self.children)
        return tree


def _joined(shared: dict[str, Tree], own: dict[str, Tree]) -> dict[str, Tree]:
    """The creation time comes first, whether the table or the row holds it."""
    return {key: value for key, value in own.items() if key == "$created"} | shared | own


def _id_of(row: bytes) -> EntityId:
    return EntityId(int.from_bytes(row[:8], "little"))


def _take(source: Source, type_: Type) -> Value:
    return Value(type_, source.take(type_))


def _dated(section: Section, fields: Type) -> Type:
    return record(("$created", _TICK), *fields.fields) if section.dated else fields


class Snapshot:
    def __init__(self, source: Source, version: int) -> None:
        self.version = version
        self.schema: Description = read_description(source.member("schema"))
        self._section_names = enum_of(section.name for section in self.schema.sections)
        self.clock = _take(source.member("clock"), _CLOCK)
        # The `once on init` hooks that have run, which version 1 does not say.
        self.inits = _take(source.member("inits"), list_of(_STRING)) if version > 1 else None
        self.ids = _take(source.member("ids"), _IDS)
        self.entities: dict[EntityId, Entity] = {}
        self.tables = [self._read_table(each) for each in source.member("tables").items()]
        self.births = _take(source.member("births"), list_of(_ENTITY))
        for family in _take(source.member("families"), _FAMILIES).tree():
            self._living(family["parent"]).children = tuple(family["children"])
            for child in family["children"]:
                self._living(child).parent = family["parent"]
        self.scene: dict[str, Value] = {}
        self.inboxes: dict[str, Value] = {}
        self.indexes: dict[str, Value] = {}
        self.store_orders: dict[str, list[EntityId]] = {}
        for section in self.schema.sections:
            if section.kind != "Table":
                self._read_store(source.member("stores").member(section.name), section)
        self.sights = (
            _take(source.member("counts"), _COUNTS) if version == 1 else _take(source.member("sights"), _SIGHTS)
        )
        self.turns = _take(source.member("turns"), _TURNS)
        self.hooks = {hook["name"]: hook["bytes"] for hook in _take(source.member("hooks"), _HOOKS).tree()}
        source.finish()

    def _living(self, entity: EntityId) -> Entity:
        if entity not in self.entities:
            raise Unreadable(f"the entity {entity} is in no table")
        return self.entities[entity]

    def _read_table(self, source: Source) -> Table:
        state = _take(source, record(home=_BOOL, grew=_BOOL, seen=list_of(self.schema.watchers)))
        shared, columns = {}, [_ID]
        for component in source.member("components").items():
            section = self.schema.sections[choice(component.member("$name"), self._section_names)]
            shared[section.name] = _take(component, _dated(section, section.shared))
            if section.own.fields:
                columns.append((section.name, section.own))
        table = Table(state, shared, record(*columns))
        for each in source.member("entities").items():
            row = each.take(table.row_type)
            table.entities.append(_id_of(row))
            if self.entities.setdefault(table.entities[-1], entity := Entity(table, row)) is not entity:
                raise Unreadable(f"the entity {table.entities[-1]} is listed twice")
        return table

    def _read_store(self, source: Source, section: Section) -> None:
        owned = record(_ID, *section.own.fields)
        if section.kind == "Scene":
            self.scene[section.name] = _take(source, _dated(section, section.own))
        elif section.kind == "inbox":
            self.inboxes[section.name] = _take(source, list_of(owned))
        elif section.kind == "index":
            self.indexes[section.name] = _take(source, list_of(section.own))
        else:
            order = self.store_orders[section.name] = []
            for each in source.items():
                value = _take(each, owned)
                order.append(_id_of(value.raw))
                self._living(order[-1]).stored += ((section.name, value),)


def in_order(entities: set[EntityId]) -> list[EntityId]:
    return sorted(entities, key=lambda entity: (entity.index, entity))


def _open(file: BinaryIO, size: int) -> tuple[Source, int]:
    start = file.read(256)
    file.seek(0)
    if not start:
        raise Unreadable("it is empty, not a snapshot")
    if MAGIC.startswith(start[: len(MAGIC)]):
        return open_binary(file, size)
    if start.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"{"):
        return open_exported(file, size)
    raise Unreadable("this is not a snapshot")


def read_snapshot(path: str) -> Snapshot:
    """Raises Unreadable or OSError."""
    about = os.stat(path)
    if not stat.S_ISREG(about.st_mode):
        raise Unreadable(f"it is a {'folder' if stat.S_ISDIR(about.st_mode) else 'pipe or a device'}, not a file")
    with open(path, "rb") as file:
        return Snapshot(*_open(file, about.st_size))
