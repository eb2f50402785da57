"""A schema as the inspector shows it: plain data, with its `///` comments and no line numbers or paths."""

from __future__ import annotations

from typing import Any

from .. import model
from ..model import Mode
from .schedule import Schedule

Json = dict[str, Any]

_TRAITS = {
    "core": "Core",
    "data_driven": "DataDriven",
    "one_shot": "OneShot",
    "sync_on_catch_up": "SyncOnCatchUp",
    "has_creation_time": "HasCreationTime",
    "has_initializer": "HasInitializer",
    "packed": "Packed",
    "cosmetic": "Cosmetic",
    "owns_handles": "OwnsHandles",
}


def _type(type_: model.Type) -> Json:
    match type_:
        case model.Builtin():
            return {"kind": type_.name}
        case model.Enumeration():
            return {"kind": "enum", "name": type_.name}
        case model.Record():
            return {"kind": "struct", "name": type_.name}
        case model.ArrayOf():
            return {"kind": "array", "element": _type(type_.element), "count": type_.length}
        case model.BoundedListOf():
            return {"kind": "list", "element": _type(type_.element), "count": type_.bound}
        case model.ListOf():
            return {"kind": "list", "element": _type(type_.element)}
        case model.OptionalOf():
            return {"kind": "optional", "element": _type(type_.element)}
        case model.AssetOf():
            return {"kind": "asset", "element": _type(type_.element)}
    return {"kind": "entities" if isinstance(type_, model.EntityList) else "components"}


def describe_field(field: model.Field) -> Json:
    bounds = {"min": field.minimum, "above": field.above, "max": field.maximum}
    flags = {"shared": field.shared, "state": field.state}
    return {
        "name": field.name,
        "doc": field.doc,
        "type": _type(field.type),
        **{key: bound for key, bound in bounds.items() if bound is not None},
        **{key: True for key, flag in flags.items() if flag},
    }


def _fields(record: model.Record) -> list[Json]:
    """A transient field has no value between ticks."""
    return [describe_field(field) for field in record.fields if not field.transient]


def _types(schema: model.Schema) -> Json:
    types: Json = {}
    for enumeration in schema.enumerations:
        values = [{"name": name, "doc": ""} for name in enumeration.enumerators]
        types[enumeration.name] = {"kind": "enum", "doc": enumeration.doc, "values": values}
    records: list[model.Record] = [*schema.structs, *schema.documents]
    return types | {each.name: {"kind": "struct", "doc": each.doc, "fields": _fields(each)} for each in records}


def describe_component(component: model.Component) -> Json:
    return {
        "name": component.name,
        "doc": component.doc,
        "storage": component.storage.value,
        "traits": [trait for flag, trait in _TRAITS.items() if getattr(component, flag)],
        "fields": _fields(component),
    }


def _query(query: model.Query) -> Json:
    return {
        "name": query.name,
        "doc": query.doc,
        "with": [each.name for each in query.required],
        "without": [each.name for each in query.excluded],
    }


def _paths(system: model.System, *modes: Mode) -> list[str]:
    accesses = (access for access in system.accesses if access.mode in modes)
    return list(dict.fromkeys(f"{each.component.name}.{field.name}" for each in accesses for field in each.fields))


def _system(system: model.System, stage: int | None) -> Json:
    described = {
        **_query(system),
        "phase": system.slot.phase.name if system.slot else None,
        "stage": stage,
        "form": system.form.value,
        "reads": _paths(system, Mode.READ, Mode.LOOKUP),
        "writes": _paths(system, Mode.WRITE, Mode.ACCUMULATE, Mode.REDUCE),
    }
    if system.trigger:
        described["on"] = f"{system.trigger.value} {system.subject.name if system.subject else ''}".rstrip()
    return described


def describe(schedule: Schedule) -> Json:
    """Systems are in running order, and hooks last, with no phase or stage."""
    schema = schedule.schema
    stages = {step.system: number for number, stage in enumerate(schedule.stages) for step in stage.steps}
    declared = set(schema.systems)
    return {
        "schema": schema.name,
        "doc": "",
        "types": _types(schema),
        "components": [describe_component(each) for each in schema.components],
        "queries": [_query(each) for each in schema.queries],
        "systems": [
            *(_system(each, stage) for each, stage in stages.items() if each in declared),
            *(_system(each, None) for each in schema.hooks),
        ],
    }
