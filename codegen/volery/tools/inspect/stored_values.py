"""A snapshot's values as the page takes them, and the paths that lead to them."""

from __future__ import annotations

import re
from typing import Any

from ..snapshot.binary import Cursor
from ..snapshot.description import is_internal
from ..snapshot.types import Type
from ..snapshot.values import Value, axes

Json = dict[str, Any]

_ITEMS_AT_ONCE = 256
_NOT_FINITE = {"NaN": "nan", "Infinity": "inf", "-Infinity": "-inf"}


class Refusal(Exception):
    """Its text says what is wrong with a request."""


def is_declared(field: str) -> bool:
    return not is_internal(field) and not field.startswith("$")


def _present(value: Value) -> Value | None:
    if value.type.kind != "optional":
        return value
    return Value(value.type.element, value.raw[1:]) if Cursor(value.raw).flag() else None


def _parts(value: Value) -> dict[str, Value]:
    if value.type.kind == "struct":
        return value.fields()
    return {axis: Value(Type("f32"), value.raw[4 * k : 4 * k + 4]) for k, axis in enumerate(axes(value.type.kind))}


def shown_fields(fields: dict[str, Value]) -> Json:
    return {name: shown(value) for name, value in fields.items() if is_declared(name)}


def shown(given: Value, offset: int = 0) -> Any:
    """`offset` is the first item to give of an array or a list."""
    if (value := _present(given)) is None:
        return None
    kind = value.type.kind
    if kind == "struct":
        return shown_fields(value.fields())
    if kind in ("array", "list"):
        rows = value.items()
        items = [shown(Value(rows.type, rows[k])) for k in range(len(rows))[offset : offset + _ITEMS_AT_ONCE]]
        return items if len(items) == len(rows) else {"length": len(rows), "items": items}
    if kind in ("string", "asset"):
        text = value.raw[4:].decode(errors="replace")
        return text if text or kind == "string" else None
    if axes(kind):
        return [shown(part) for part in _parts(value).values()]
    leaf = value.tree()
    if kind in ("f32", "f64"):
        return _NOT_FINITE.get(leaf.partition(":")[0]) or float(leaf)
    return str(int(leaf)) if kind in ("i64", "u64", "entity") else leaf


def follow(components: dict[str, dict[str, Value]], path: str, offset: int) -> Any:
    """What a path such as `Chest.coats[1].color.r` leads to. Inside an absent optional, that is None."""
    if not re.fullmatch(r"\w+(\.\w+(\[[0-9]{1,10}\])*)*", path):
        raise Refusal(f"`{path}` is not a path such as Component.field[0].x")
    component, *steps = re.findall(r"\w+|\[[0-9]+", path)
    if component not in components:
        raise Refusal(f"it has no component {component}")
    if not steps:
        return shown_fields(components[component])
    value = components[component].get(steps[0])
    for step in steps[1:]:
        if value is None:
            break
        if (value := _present(value)) is None:
            return None
        if step.startswith("[") and value.type.kind in ("array", "list"):
            rows, row = value.items(), int(step[1:])
            value = Value(rows.type, rows[row]) if row < len(rows) else None
        else:
            value = _parts(value).get(step)
    if value is None:
        raise Refusal(f"the snapshot holds no {path}")
    return shown(value, offset)
