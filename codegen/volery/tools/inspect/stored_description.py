"""Describes what a snapshot holds, with the comments and ranges of a schema that may be later than the file."""

from __future__ import annotations

from collections.abc import Container

from ... import model
from ...plan.description import describe, describe_component, describe_field
from ...plan.schedule import Schedule
from ..snapshot.description import Description, Section, is_internal
from ..snapshot.types import Type
from .stored_values import Json, is_declared


def stored_name(declared: model.Component | model.Field, stored: Container[str]) -> str:
    """As a load would match it."""
    return declared.was if declared.was and declared.was in stored and declared.name not in stored else declared.name


class _Describer:
    def __init__(self) -> None:
        self.types: Json = {}

    def _named(self, described: Json, declared: model.Type | None, path: str) -> Json:
        """The file knows no names of types, so one that the schema does not give is called after its field."""
        name = path
        if isinstance(declared, model.Declaration):
            described["doc"] = declared.doc
            name = declared.name if self.types.get(declared.name, described) == described else path
        self.types[name] = described
        return {"kind": described["kind"], "name": name}

    def type(self, type_: Type, declared: model.Type | None, path: str) -> Json:
        if type_.kind == "enum":
            values = [{"name": name, "doc": ""} for name in type_.values]
            return self._named({"kind": "enum", "doc": "", "values": values}, declared, path)
        if type_.kind == "struct":
            return self._named(
                {"kind": "struct", "doc": "", "fields": self.fields(type_, declared, path)}, declared, path
            )
        described: Json = {"kind": type_.kind}
        if type_.of:
            described["element"] = self.type(type_.of, getattr(declared, "element", None), path)
        if type_.kind == "array":
            described["count"] = type_.length
        elif isinstance(declared, model.BoundedListOf):
            described["count"] = declared.bound
        elif type_.kind == "asset":
            document = declared.element.name if isinstance(declared, model.AssetOf) else "document"
            described["element"] = {"kind": "struct", "name": document}
        return described

    def fields(self, struct: Type, declared: model.Type | None, path: str) -> list[Json]:
        stored = {name: type_ for name, type_ in struct.fields if is_declared(name)}
        known = (
            {stored_name(each, stored): each for each in declared.fields} if isinstance(declared, model.Record) else {}
        )
        fields = []
        for name, type_ in stored.items():
            field = known.get(name)
            described = self.type(type_, field.type if field else None, f"{path}.{name}")
            fields.append({**(describe_field(field) if field else {"doc": ""}), "name": name, "type": described})
        return fields

    def component(self, section: Section, declared: model.Component | None) -> Json:
        is_dated = section.dated or "$created" in dict(section.own.fields)
        plain = {"doc": "", "traits": ["HasCreationTime"] * is_dated}
        shared = [field | {"shared": True} for field in self.fields(section.shared, declared, section.name)]
        return {
            **(describe_component(declared) if declared else plain),
            "name": section.name,
            "storage": section.kind,
            "fields": shared + self.fields(section.own, declared, section.name),
        }


def describe_stored(stored: Description, schedule: Schedule | None) -> Json:
    """Components, fields and types are the file's, under its names. Queries and systems are the schema's."""
    sections = {
        each.name: each
        for each in stored.sections
        if each.kind not in ("inbox", "index") and not is_internal(each.name)
    }
    declared = {stored_name(each, sections): each for each in schedule.schema.components} if schedule else {}
    describer = _Describer()
    components = [describer.component(section, declared.get(name)) for name, section in sections.items()]
    components += [describe_component(each) | {"fields": []} for name, each in declared.items() if name not in sections]
    described = describe(schedule) if schedule else {"doc": "", "queries": [], "systems": []}
    return {**described, "schema": stored.name, "types": describer.types, "components": components}
