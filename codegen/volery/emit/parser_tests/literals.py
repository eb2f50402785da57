"""Expected values as C conditions."""

from __future__ import annotations

from collections.abc import Iterator

from ... import model
from ...model import names
from ...model.json_form import PART_NAMES
from ..ctext import c_string, literal


def _number(number: model.Value, scalar: str) -> str:
    return literal(model.Builtin(scalar), number)


def _builtin(name: str, value: model.Value, place: str) -> str:
    if isinstance(value, tuple):
        parts = zip(PART_NAMES[name], value, strict=True)
        return " && ".join(f"{place}.{key} == {_number(part, 'f32')}" for key, part in parts)
    if isinstance(value, str):
        return f"vy_test_same({place}, {c_string(value)})"
    if name in ("bool", "opaque"):
        return place if value else f"!{place}"
    return f"{place} == {_number(value, name)}"


def _items(schema: model.Schema, type_: model.Type, items: tuple[model.Value, ...], place: str) -> Iterator[str]:
    """The ends of a long array stand for all of it."""
    for index in range(len(items)) if len(items) <= 4 else (0, 1, len(items) - 1):
        yield from assertions(schema, type_, items[index], f"{place}[{index}]")


def assertions(schema: model.Schema, type_: model.Type, value: model.Value, place: str) -> Iterator[str]:
    """Each may count on those before it."""
    if isinstance(type_, model.Builtin):
        condition = _builtin(type_.name, value, place)
        yield from condition.split(" && ") if isinstance(value, tuple) and len(condition) > 100 else [condition]
    elif isinstance(type_, model.Enumeration):
        yield f"{place} == {names.enumerator(type_, str(value))}"
    elif isinstance(type_, model.Record):
        assert isinstance(value, dict)
        owner = "value->" if place == "(*value)" else f"{place}."
        for field in type_.fields:
            if not field.transient:
                yield from assertions(schema, field.type, value[field.name], owner + names.member(field))
    elif isinstance(type_, model.OptionalOf):
        yield f"{'!' * (value is None)}{place}.present"
        if value is not None:
            yield from assertions(schema, type_.element, value, f"{place}.value")
    elif isinstance(type_, model.AssetOf):
        yield f"vy_test_same(vy_asset_path({place}), {c_string(str(value))})" if value else f"!{place}"
    elif isinstance(type_, model.EntityList):
        assert isinstance(value, tuple)
        yield f"{place}.count == {len(value)}"
        for index, name in enumerate(value):
            yield f"vy_test_same({place}.items[{index}].name, {c_string(str(name))})"
            yield f"{place}.items[{index}].parent == {f'VY_LISTED({index - 1})' if index else 0}"
    elif isinstance(type_, model.ComponentSet):
        members = value if isinstance(value, dict) else {}
        yield f"{place}.count == {len(members)}"
        for name, member in members.items():
            component = next(each for each in schema.components if each.name == name)
            yield f'vy_test_same({place}.items[0].component->type->name, "{name}")'
            inner = f"(*(const {names.c_name(component)} *){place}.items[0].value)"
            yield from assertions(schema, component, member, inner)
    else:
        assert isinstance(value, tuple)
        if isinstance(type_, model.BoundedListOf | model.ListOf):
            yield f"{place}.count == {len(value)}"
            place += ".items"
        yield from _items(schema, type_.element, value, place)
