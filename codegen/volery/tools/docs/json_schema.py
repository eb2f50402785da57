"""A JSON Schema that accepts what the runtime reads without an error or a warning.

It is draft 7, which editors support best.
"""

from __future__ import annotations

import json
from typing import NamedTuple

from ... import model
from ...model.json_form import PART_NAMES, REAL_LIMITS, Json, as_json, authored_fields, component_keys
from ...model.types import INTEGER_RANGES, holds, innermost, is_huge, spell
from . import MARK

Rule = dict[str, Json]


def json_schema(schema: model.Schema, document: model.Document) -> str:
    builder = _Builder(schema)
    root = builder.record(document, {"$schema": {}})
    header: Rule = {"$schema": "http://json-schema.org/draft-07/schema#", "$comment": MARK, "title": document.name}
    definitions: Rule = dict(sorted(builder.definitions.items()))
    return json.dumps({**header, **root, "definitions": definitions}, indent=2, ensure_ascii=False) + "\n"


def _closed_object(properties: Rule, required: list[str]) -> Rule:
    rule: Rule = {"type": "object", "properties": properties, "additionalProperties": False}
    return {**rule, "required": list(required)} if required else rule


def _number(scalar: str, field: model.Field) -> Rule:
    limits: dict[str, tuple[float, float]] = {
        **INTEGER_RANGES,
        **{name: (-limit, limit) for name, limit in REAL_LIMITS.items()},
        "entity": INTEGER_RANGES["u64"],
        "color": (0, 255),
    }
    low, high = limits[scalar]
    rule: Rule = {"type": "number" if scalar in (*REAL_LIMITS, "color") else "integer"}
    if field.above is None:
        rule["minimum"] = low if field.minimum is None else field.minimum
    else:
        rule["exclusiveMinimum"] = field.above
    return {**rule, "maximum": high if field.maximum is None else field.maximum}


def _vector(name: str, field: model.Field) -> Rule:
    parts = PART_NAMES[name]
    needed = parts.removesuffix("a")
    number = _number("color" if name == "color" else "f32", field)
    as_array: Rule = {"type": "array", "items": number, "minItems": len(needed), "maxItems": len(parts)}
    return {"anyOf": [as_array, _closed_object(dict.fromkeys(parts, number), list(needed))]}


def _enumeration(enumeration: model.Enumeration) -> Rule:
    """The list gives an editor its completions, and the pattern lets any letter case pass."""
    spellings = (
        "".join(f"[{letter.upper()}{letter.lower()}]" if letter.isalpha() else letter for letter in name)
        for name in enumeration.enumerators
    )
    any_case: Rule = {"type": "string", "pattern": f"^({'|'.join(spellings)})$"}
    return {"anyOf": [{"enum": list(enumeration.enumerators)}, any_case]}


class _Context(NamedTuple):
    """Where a value stands, as far as that changes its rule."""

    based: bool = False  # a base may give what is required
    listed: bool = False  # an entity is a name


_PLAIN = _Context()
_PATH: Rule = {"type": "string", "minLength": 1}
_REFERENCE: Rule = {"anyOf": [{"type": ["string", "null"], "minLength": 1}, {"const": 0}]}


def _requires(type_: model.Type) -> bool:
    inner = innermost(type_)
    return isinstance(inner, model.Record) and any(each.required or _requires(each.type) for each in inner.fields)


class _Builder:
    def __init__(self, schema: model.Schema) -> None:
        self.schema = schema
        self.definitions: dict[str, Rule] = {}

    def record(self, record: model.Record, extra: Rule, context: _Context = _PLAIN) -> Rule:
        fields = authored_fields(record)
        properties = {**extra, **{field.json_name: self.field(field, context) for field in fields}}
        rule = _closed_object(properties, [field.json_name for field in fields if field.required and not context.based])
        return {"description": record.doc, **rule} if record.doc else rule

    def field(self, field: model.Field, context: _Context) -> Rule:
        rule = self.value(field.type, field, context)
        if "$ref" in rule:  # draft 7 ignores the keys beside it
            rule = {"allOf": [rule]}
        if not field.required and not is_huge(field.type):
            rule["default"] = as_json(field.type, field.default)
        return {"description": field.doc, **rule} if field.doc else rule

    def value(self, type_: model.Type, field: model.Field, context: _Context) -> Rule:
        if isinstance(type_, model.Builtin):
            if type_.name in PART_NAMES:
                plain = field.minimum is None and field.above is None and field.maximum is None
                return self.define(f"type.{type_.name}", type_, field) if plain else _vector(type_.name, field)
            if type_.name == "entity" and context.listed:
                return dict(_REFERENCE)
            simple = {"bool": "boolean", "string": "string"}.get(type_.name)
            return {"type": simple} if simple else _number(type_.name, field)
        if isinstance(type_, model.OptionalOf):
            return {"anyOf": [self.value(type_.element, field, context), {"type": "null"}]}
        if isinstance(type_, model.ListOf):
            return {"type": "array", "items": self.value(type_.element, field, context._replace(based=False))}
        if isinstance(type_, model.BoundedListOf):
            items = self.value(type_.element, field, context._replace(based=False))
            return {"type": "array", "items": items, "maxItems": type_.bound}
        if isinstance(type_, model.ArrayOf):
            items = self.value(type_.element, field, context)
            return {"type": "array", "items": items, "minItems": type_.length, "maxItems": type_.length}
        if isinstance(type_, model.AssetOf):
            return {"type": "string" if field.required else ["string", "null"], "minLength": 1}
        if isinstance(type_, model.ComponentSet):
            return self.define(f"type.{spell(type_)}", type_, field)
        # A record gets a further definition only where the context makes a difference to it.
        context = _Context(context.based and _requires(type_), context.listed and holds(type_, "entity"))
        return self.define(type_.name + ".based" * context.based + ".listed" * context.listed, type_, field, context)

    def define(self, name: str, type_: model.Type, field: model.Field, context: _Context = _PLAIN) -> Rule:
        if name not in self.definitions:
            if isinstance(type_, model.Builtin):
                self.definitions[name] = _vector(type_.name, field)
            elif isinstance(type_, model.Enumeration):
                self.definitions[name] = _enumeration(type_)
            elif isinstance(type_, model.Record):
                self.definitions[name] = self.record(type_, {}, context)
            elif isinstance(type_, model.EntityList):
                self.definitions[name] = {"type": "array", "items": self.components(field, listed=True)}
            else:
                self.definitions[name] = self.components(field, listed=False)
        return {"$ref": f"#/definitions/{name}"}

    def components(self, field: model.Field, listed: bool) -> Rule:
        properties: Rule = {
            "$base": {"description": "A prefab or a file of components, which this object changes.", **_PATH}
        }
        if listed:
            properties |= {"$name": {"type": "string"}, "$parent": _REFERENCE}
        without_base: Rule = {}
        only_once: Rule = {}
        for component in self.schema.components:
            if component.data_driven:
                keys = component_keys(self.schema, component)
                based = self.value(component, field, _Context(True, listed))
                properties.update({key: {"anyOf": [based, {"type": "null"}]} for key in keys})
                if _requires(component):
                    without_base.update(dict.fromkeys(keys, self.value(component, field, _Context(False, listed))))
                only_once.update({key: {"not": {"required": [component.name]}} for key in keys[1:]})
        rule = _closed_object(properties, [])
        # Without a base, nothing may be null but a parent.
        alone: Rule = {"properties": {**without_base, "$parent": {}}, "additionalProperties": {"not": {"type": "null"}}}
        rule |= {"if": {"required": ["$base"]}, "else": alone}
        return {**rule, "dependencies": only_once} if only_once else rule
