"""How the model's types and values look in authored JSON."""

from __future__ import annotations

from .. import model
from .types import builtin_name, innermost

Json = bool | int | float | str | list["Json"] | dict[str, "Json"] | None

PART_NAMES = {"vec2": "xy", "vec3": "xyz", "vec4": "xyzw", "quat": "xyzw", "color": "rgba"}
REAL_LIMITS = {"f32": 3.4028234663852886e38, "f64": 1.7976931348623157e308}


def is_authored(field: model.Field) -> bool:
    return not (field.state or field.transient or builtin_name(innermost(field.type)) == "opaque")


def authored_fields(record: model.Record) -> list[model.Field]:
    return [field for field in record.fields if is_authored(field)]


def component_keys(schema: model.Schema, component: model.Component) -> list[str]:
    return [component.name, component.name + schema.json_suffix] if schema.json_suffix else [component.name]


def as_json(type_: model.Type, value: model.Value) -> Json:
    if isinstance(type_, model.OptionalOf):
        return as_json(type_.element, value)
    if isinstance(type_, model.ComponentSet) and value is not None:
        return [] if isinstance(type_, model.EntityList) else {}
    if isinstance(value, dict):
        assert isinstance(type_, model.Record)
        return {field.json_name: as_json(field.type, value[field.name]) for field in authored_fields(type_)}
    if isinstance(value, tuple):
        element = type_.element if isinstance(type_, model.ArrayOf | model.BoundedListOf | model.ListOf) else type_
        return [as_json(element, item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e15 else value
