"""Small texts that probe one spot of a parser: a wrong type, each side of a bound, an unknown key, a missing field."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import NamedTuple

from ... import model
from ...model.json_form import PART_NAMES, authored_fields, component_keys, is_authored
from ...model.types import is_huge
from .numbers import INTEGERS, admitted, neighbour, scalar_of, spell_number

MAX_REPORTS = 100  # the runtime's


class Probe(NamedTuple):
    """The text is `before`, `spot` and `after`. Only problems within the spot count, so the rest need not be valid."""

    test: str
    expected: str
    before: str
    spot: str
    after: str
    problems: int = 1


class _Place(NamedTuple):
    before: str
    after: str

    def within(self, before: str, after: str) -> _Place:
        return _Place(self.before + before, after + self.after)

    def probe(self, test: str, expected: str, spot: str) -> Probe:
        return Probe(test, expected, self.before, spot, self.after, int(expected != "VY_OK"))

    def wrong(self, spot: str) -> Probe:
        return self.probe("WRONG_TYPE", "VY_ERROR_TYPE", spot)


class Prober:
    def __init__(self, schema: model.Schema) -> None:
        self.schema = schema
        self._listed: set[model.Enumeration | model.ComponentSet] = set()  # whose names have all been tried
        self._entered: set[model.Record] = set()

    def probes(self, record: model.Record) -> list[Probe]:
        self._entered = set()
        return list(self._record(record, _Place("", "")))

    def _record(self, record: model.Record, place: _Place) -> Iterator[Probe]:
        yield place.wrong("[]")
        if record in self._entered:
            return
        self._entered.add(record)
        keys = {field.json_name for field in authored_fields(record)}
        unknown = "unknown"
        while unknown in keys:
            unknown += "_"
        for key in [unknown, *(field.json_name for field in record.fields if not is_authored(field))]:
            if key not in keys and key != "$schema":
                yield place.within("{", ": 0}").probe("UNKNOWN_KEY", "VY_TEST_WARNING", json.dumps(key))
        if required := sum(field.required for field in record.fields):
            yield Probe(
                "REQUIRED", "VY_ERROR_MISSING", place.before, "{", "}" + place.after, min(required, MAX_REPORTS)
            )
        for field in authored_fields(record):
            yield from self._value(field.type, field, place.within(f"{{{json.dumps(field.json_name)}: ", "}"))

    def _value(self, type_: model.Type, field: model.Field, place: _Place) -> Iterator[Probe]:
        if is_huge(type_):
            yield place.wrong("0")
        elif isinstance(type_, model.Builtin):
            yield from _builtin(type_.name, field, place)
        elif isinstance(type_, model.Record):
            yield from self._record(type_, place)
        elif isinstance(type_, model.OptionalOf):
            yield place.probe("WRONG_TYPE", "VY_OK", "null")
            yield from self._value(type_.element, field, place)
        elif isinstance(type_, model.ArrayOf):
            yield place.wrong("[]")
            yield from self._value(type_.element, field, place.within("[", ",0" * (type_.length - 1) + "]"))
        elif isinstance(type_, model.BoundedListOf):
            yield place.wrong("{}")
            yield place.probe("OUT_OF_RANGE", "VY_OK", "[]")
            yield place.probe("OUT_OF_RANGE", "VY_ERROR_RANGE", f"[{'0,' * type_.bound}0]")
            yield from self._value(type_.element, field, place.within("[", "]"))
        elif isinstance(type_, model.ListOf):
            yield place.wrong("{}")
            yield from self._value(type_.element, field, place.within("[", "]"))
        elif isinstance(type_, model.AssetOf):
            yield place.wrong("0")
            yield place.probe("OUT_OF_RANGE", "VY_ERROR_IO", '"absent"')
        elif isinstance(type_, model.EntityList):
            yield place.wrong("{}")
            yield place.within('[{"$parent": ', "}]").probe("OUT_OF_RANGE", "VY_ERROR_UNKNOWN", '"nobody"')
            yield from self._value(model.ComponentSet(), field, place.within("[", "]"))
        else:
            yield place.wrong("0")
            yield from self._names(type_, place)

    def _names(self, type_: model.Enumeration | model.ComponentSet, place: _Place) -> Iterator[Probe]:
        test = "OUT_OF_RANGE" if isinstance(type_, model.Enumeration) else "UNKNOWN_KEY"
        if isinstance(type_, model.ComponentSet):
            place = place.within("{", ": {}}")
        yield place.probe(test, "VY_ERROR_UNKNOWN", '"-"')
        if type_ in self._listed:
            return
        self._listed.add(type_)
        if isinstance(type_, model.Enumeration):
            yield from (place.probe(test, "VY_OK", f'"{name}"') for name in type_.enumerators)
        else:
            for component in self.schema.components:
                if component.data_driven:
                    yield place.probe(test, "VY_OK", json.dumps(component_keys(self.schema, component)[-1]))


def _builtin(name: str, field: model.Field, place: _Place) -> Iterator[Probe]:
    if name in ("bool", "string"):
        yield place.wrong("0")
        return
    yield place.wrong("0.5" if name in INTEGERS else '"0"')
    if name in PART_NAMES:
        place = place.within("[", ", 0" * (len(PART_NAMES[name]) - 1) + "]")
    scalar = scalar_of(name)
    for edge, outward in zip(admitted(name, field), (-1, 1), strict=True):
        yield place.probe("OUT_OF_RANGE", "VY_OK", spell_number(edge, scalar))
        yield place.probe("OUT_OF_RANGE", "VY_ERROR_RANGE", spell_number(neighbour(edge, scalar, outward), scalar))
