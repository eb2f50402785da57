"""Reads a snapshot."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from .binary import MAGIC, open_binary
from .description import Description, Section, choice, read_description
from .entities import Entities, Table
from .exported import open_exported
from .source import Source
from .types import Type, Unreadable, enum_of, list_of, record
from .values import Value

_BOOL, _U32, _U64, _F64, _TICK, _ENTITY, _STRING = map(Type, ["bool", "u32", "u64", "f64", "tick", "entity", "string"])
_ID = ("$id", _ENTITY)
_CLOCK = record(seed=_U64, rate=_U32, tick=_TICK, lag=_F64, frames=_U64, time=_F64, began=_BOOL, epoch=_U32)
_IDS = record(count=_U32, free=list_of(_ENTITY), retired=list_of(_U32))
_FAMILY = record(parent=_ENTITY, children=list_of(_ENTITY))
_COUNTS = list_of(record(name=_STRING, count=_U32))
_SIGHTS = list_of(record(name=_STRING, hash=_U64))
_TURNS = list_of(record(name=_STRING, cursor=_U32, ticks=_U32, last_ticks=_U32, ends=list_of(_F64)))
_HOOKS = list_of(record(name=_STRING, bytes=Type("bytes")))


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
        self.tables = [self._read_table(each) for each in source.member("tables").items()]
        self.entities = Entities(self.tables)
        self.births = _take(source.member("births"), list_of(_ENTITY))
        self.entities.add_families(source.member("families").rows(_FAMILY))
        self.scene: dict[str, Value] = {}
        self.inboxes: dict[str, Value] = {}
        self.indexes: dict[str, Value] = {}
        for section in self.schema.sections:
            if section.kind != "Table":
                self._read_store(source.member("stores").member(section.name), section)
        self.sights = (
            _take(source.member("counts"), _COUNTS) if version == 1 else _take(source.member("sights"), _SIGHTS)
        )
        self.turns = _take(source.member("turns"), _TURNS)
        self.hooks = {hook["name"]: hook["bytes"] for hook in _take(source.member("hooks"), _HOOKS).tree()}
        source.finish()

    def _read_table(self, source: Source) -> Table:
        state = _take(source, record(home=_BOOL, grew=_BOOL, seen=list_of(self.schema.watchers)))
        shared, columns = {}, [_ID]
        for component in source.member("components").items():
            section = self.schema.sections[choice(component.member("$name"), self._section_names)]
            shared[section.name] = _take(component, _dated(section, section.shared))
            if section.own.fields:
                columns.append((section.name, section.own))
        return Table(state, shared, source.member("entities").rows(record(*columns)))

    def _read_store(self, source: Source, section: Section) -> None:
        owned = record(_ID, *section.own.fields)
        if section.kind == "Scene":
            self.scene[section.name] = _take(source, _dated(section, section.own))
        elif section.kind == "inbox":
            self.inboxes[section.name] = _take(source, list_of(owned))
        elif section.kind == "index":
            self.indexes[section.name] = _take(source, list_of(section.own))
        else:
            self.entities.add_store(section.name, source.rows(owned))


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


class Failure(Exception):
    """Its text is a whole message."""


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Turns what is wrong with a file into a Failure that names it."""
    try:
        yield
    except Unreadable as error:
        raise Failure(f"{name}{error.place}: error: {error}") from None
    except MemoryError:
        raise Failure(f"{name}: error: out of memory") from None
