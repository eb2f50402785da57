"""Valid JSON for a type, each text with the value that it must give."""

from __future__ import annotations

import json
from enum import Enum
from typing import NamedTuple

from ... import model
from ...check.values import as_stored, implicit_value
from ...model.json_form import PART_NAMES, authored_fields, component_keys
from ...model.types import innermost, is_huge
from .numbers import INTEGERS, admitted, normalised, scalar_of, spell_number

MAX_ASSET_DEPTH = 16  # the runtime's


class Sample(NamedTuple):
    text: str
    value: model.Value  # as in the model, but an asset is its path, and `components` a dict by name


class Detail(Enum):
    LEAST = 0  # the required fields
    SOUND = 1  # also those whose default might not read back
    FULL = 2  # all, though each struct only the first time, since structs can nest exponentially


class Unsatisfiable(Exception):
    """No JSON is valid, as when a document requires an asset of its own type."""


class Sampler:
    def __init__(self, schema: model.Schema) -> None:
        self.schema = schema
        self.files: dict[str, str] = {}  # the assets that the samples name
        self.reads_back = True  # false once normalising has left a range
        self._member = next((each for each in schema.components if each.data_driven and each.fields), None)
        self._depths: dict[model.Document, int] = {}
        self._loading: list[model.Document] = []
        self._fragile: dict[model.Record, bool] = {}
        self._given: set[model.Record] = set()
        self._serial = 0

    def sample(self, record: model.Record, detail: Detail) -> Sample | None:
        self._given, self._serial, self.reads_back = set(), 0, True
        try:
            return self._record(record, implicit_value(record), detail)
        except Unsatisfiable:
            return None

    def _is_fragile(self, field: model.Field) -> bool:
        inner = innermost(field.type)
        if not isinstance(inner, model.Record):
            return field.required or field.normalize
        if inner not in self._fragile:
            self._fragile[inner] = any(map(self._is_fragile, authored_fields(inner)))
        return field.required or self._fragile[inner]

    def _record(self, record: model.Record, start: model.Value, detail: Detail) -> Sample:
        assert isinstance(start, dict)
        if detail is Detail.FULL:
            detail = Detail.SOUND if record in self._given else detail
            self._given.add(record)
        members, value = [], dict(start)
        for field in authored_fields(record):
            wanted = Detail.SOUND if detail is Detail.FULL and is_huge(field.type) else detail
            if wanted is Detail.FULL or (self._is_fragile(field) if wanted is Detail.SOUND else field.required):
                text, value[field.name] = self._value(field.type, field, start[field.name], wanted)
                members.append(f"{json.dumps(field.json_name)}: {text}")
        return Sample("{" + ", ".join(members) + "}", value)

    def _value(self, type_: model.Type, field: model.Field, start: model.Value, detail: Detail) -> Sample:
        if isinstance(type_, model.Builtin):
            return self._builtin(type_.name, field, start)
        if isinstance(type_, model.Enumeration):
            name = next((name for name in reversed(type_.enumerators) if name != start), type_.enumerators[0])
            return Sample(f'"{name}"', name)
        if isinstance(type_, model.Record):
            return self._record(type_, start, detail)
        if isinstance(type_, model.ArrayOf):
            assert isinstance(start, tuple)
            return self._items(type_.element, field, start, detail)
        needed = isinstance(type_, model.AssetOf) and field.required
        if detail is Detail.FULL or needed:
            try:
                return self._filled(type_, field, start)
            except Unsatisfiable:
                if needed:
                    raise
        if isinstance(type_, model.BoundedListOf | model.ListOf | model.EntityList):
            return Sample("[]", ())
        return Sample("{}", ()) if isinstance(type_, model.ComponentSet) else Sample("null", None)

    def _filled(self, type_: model.Type, field: model.Field, start: model.Value) -> Sample:
        """Of a type that could be left empty."""
        if isinstance(type_, model.OptionalOf):
            start = implicit_value(type_.element) if start is None else start
            return self._value(type_.element, field, start, Detail.FULL)
        if isinstance(type_, model.BoundedListOf | model.ListOf):
            count = min(2, type_.bound) if isinstance(type_, model.BoundedListOf) else 2
            return self._items(type_.element, field, (implicit_value(type_.element),) * count, Detail.FULL)
        if isinstance(type_, model.AssetOf):
            path = self._asset(type_.element)
            return Sample(f'"{path}"', path)
        if isinstance(type_, model.EntityList):  # its value is the names, each a child of the one before
            return Sample('[{"$name": "a"}, {"$name": "b", "$parent": "a"}]', ("a", "b"))
        if not self._member:
            raise Unsatisfiable
        text, value = self._record(self._member, implicit_value(self._member), Detail.SOUND)
        return Sample(f'{{"{component_keys(self.schema, self._member)[-1]}": {text}}}', {self._member.name: value})

    def _items(self, type_: model.Type, field: model.Field, starts: tuple[model.Value, ...], detail: Detail) -> Sample:
        later = Detail.SOUND if detail is Detail.FULL else detail
        items = [self._value(type_, field, start, later if index else detail) for index, start in enumerate(starts)]
        return Sample(f"[{', '.join(item.text for item in items)}]", tuple(item.value for item in items))

    def _asset(self, document: model.Document) -> str:
        """A depth past the limit stands for a document that cannot load, or is still being made."""
        path = f"{document.name}.json"
        if document not in self._depths and len(self._loading) < MAX_ASSET_DEPTH:
            self._depths[document] = MAX_ASSET_DEPTH + 1
            self._loading.append(document)
            try:
                self.files[path] = self._record(document, implicit_value(document), Detail.LEAST).text
            finally:
                self._loading.pop()
            self._depths[document] = 1 + self._depth_below(document)
        if self._depths.get(document, MAX_ASSET_DEPTH + 1) > MAX_ASSET_DEPTH:
            raise Unsatisfiable
        return path

    def _depth_below(self, type_: model.Type) -> int:
        if isinstance(type_, model.Record):
            return max((self._depth_below(field.type) for field in type_.fields if field.required), default=0)
        if isinstance(type_, model.ArrayOf):
            return self._depth_below(type_.element)
        return self._depths[type_.element] if isinstance(type_, model.AssetOf) else 0

    def _builtin(self, name: str, field: model.Field, start: model.Value) -> Sample:
        if name == "bool":
            return Sample(json.dumps(not start), not start)
        if name == "string":
            self._serial += 1
            text = f"caf\u00e9 {self._serial}"
            return Sample(json.dumps(text), text)
        if not isinstance(start, tuple):
            number = self._number(name, field, start)
            return Sample(spell_number(number, scalar_of(name)), number)
        parts = [self._number(name, field, part) for part in start]
        texts = [spell_number(part, "f32") for part in parts]
        if field.normalize:
            parts = normalised(parts, name == "quat")
            low, high = admitted(name, field)
            self.reads_back &= all(low <= part <= high for part in parts)
        if self._serial % 2:
            return Sample(f"[{', '.join(texts)}]", tuple(parts))
        members = (f'"{key}": {text}' for key, text in zip(PART_NAMES[name], texts, strict=True))
        return Sample("{" + ", ".join(members) + "}", tuple(parts))

    def _number(self, name: str, field: model.Field, start: model.Value) -> float:
        """Unlike the default and unlike its neighbours, if the range allows, so that a value gone astray shows."""
        assert isinstance(start, int | float)
        self._serial += 1
        scalar = scalar_of(name)
        low, high = admitted(name, field)
        if scalar in INTEGERS:
            choices = [self._serial, low + self._serial % (high - low + 1), high, low]
        else:
            share = (self._serial % 15 + 1) / 16
            choices = [self._serial + 0.25, min(high, max(low, low * (1 - share) + high * share)), high, low]
        stored = (as_stored(choice, scalar) for choice in choices)
        return next((each for each in stored if low <= each <= high and each != as_stored(start, scalar)), low)
