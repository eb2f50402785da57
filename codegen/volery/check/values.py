"""Defaults: the value that a type starts with, and the one that a schema writes."""

from __future__ import annotations

import math
import struct
from typing import NoReturn

from .. import model
from ..lang import syntax
from ..lang.lexer import Token
from ..lang.suggest import choose
from ..model.types import FLOATS, INTEGER_RANGES, VECTOR_LENGTHS, builtin_name, innermost, spell
from .scope import Scope

_ZEROS: dict[str, model.Value] = {
    **dict.fromkeys(INTEGER_RANGES, 0),
    **dict.fromkeys(FLOATS, 0.0),
    **{name: (0.0,) * length for name, length in VECTOR_LENGTHS.items()},
    "bool": False,
    "quat": (0.0, 0.0, 0.0, 1.0),
    "color": (0, 0, 0, 0),
    "entity": 0,
    "string": "",
    "opaque": None,
}


class BadValue(Exception):
    """It has been reported."""


def implicit_value(type_: model.Type) -> model.Value:
    if isinstance(type_, model.Builtin):
        return _ZEROS[type_.name]
    if isinstance(type_, model.Enumeration):
        return type_.enumerators[0] if type_.enumerators else ""
    if isinstance(type_, model.Record):
        return {field.name: field.default for field in type_.fields}
    if isinstance(type_, model.ArrayOf):
        return (implicit_value(type_.element),) * type_.length
    return () if isinstance(type_, model.BoundedListOf | model.ListOf | model.ComponentSet) else None


def as_stored(number: float, scalar: str) -> float:
    """Rounded as a field of that type rounds it."""
    if scalar in INTEGER_RANGES or scalar == "f64":
        return number
    return float(struct.unpack("<f", struct.pack("<f", number))[0])


def read_number(scope: Scope, token: Token, scalar: str, code: str = "E023") -> int | float:
    if token.kind != "number":
        scope.error(code, token.span, f"expected a number, found `{token.text}`", "write a finite number")
        raise BadValue
    number = token.number
    if scalar in INTEGER_RANGES:
        low, high = INTEGER_RANGES[scalar]
        if low <= number <= high and (isinstance(number, int) or (number.is_integer() and abs(number) < 1 << 53)):
            return int(number)
        hint = f"give a whole number from {low} to {high}"
    else:
        try:
            stored = as_stored(float(number), scalar)
        except OverflowError:
            stored = math.inf
        is_zero = not token.text.lower().partition("e")[0].strip("+-.0x")
        if math.isfinite(stored) and (stored or is_zero):
            return float(number)
        limits = "5e-324 to 1.79e308" if scalar == "f64" else "1.4e-45 to 3.4e38"
        hint = f"give 0, or a magnitude from {limits}"
    scope.error(code, token.span, f"`{scalar}` cannot hold {token.text[:40]}", hint)
    raise BadValue


def broken_bound(field: model.Field, value: model.Value) -> str | None:
    """The attribute that a value, or any part of it, breaks."""
    if field.minimum is None and field.above is None and field.maximum is None:
        return None
    if isinstance(value, tuple):
        distinct = dict(zip(map(id, value), value, strict=True)).values()  # a long array repeats one object
        return next(filter(None, (broken_bound(field, part) for part in distinct)), None)
    if not isinstance(value, int | float):
        return None
    scalar = builtin_name(innermost(field.type))
    number = as_stored(value, scalar)
    if field.minimum is not None and number < as_stored(field.minimum, scalar):
        return f"@min({show(field.minimum)})"
    if field.above is not None and number <= as_stored(field.above, scalar):
        return f"@above({show(field.above)})"
    if field.maximum is not None and number > as_stored(field.maximum, scalar):
        return f"@max({show(field.maximum)})"
    return None


def show(number: float) -> str:
    return repr(number).removesuffix(".0")


def read_default(scope: Scope, field: model.Field, node: syntax.Value) -> model.Value:
    """The value that `node` gives a field, normalised and in range. Raises BadValue."""
    value = _Reader(scope, field).read(field.type, node)
    if not field.required and (bound := broken_bound(field, value)):
        message = f"this value of `{field.name}` breaks its `{bound}`"
        scope.error("E025", node.token.span, message, "change the value or the range")
        raise BadValue
    return value


class _Reader:
    def __init__(self, scope: Scope, field: model.Field) -> None:
        self.scope = scope
        self.field = field

    def refuse(self, type_: model.Type, node: syntax.Value, hint: str) -> NoReturn:
        what = f"`{node.token.text[:40]}`"
        if node.token.kind in ("[", "{"):
            what = f"a list of {len(node.items)}" if node.token.kind == "[" else "`{…}`"
        self.scope.error("E023", node.token.span, f"`{spell(type_)}` cannot hold {what}", hint)
        raise BadValue

    def read(self, type_: model.Type, node: syntax.Value) -> model.Value:
        token = node.token
        if isinstance(type_, model.Builtin):
            return self.builtin(type_, node)
        if isinstance(type_, model.Record):
            return self.record(type_, node)
        if isinstance(type_, model.OptionalOf):
            inner = type_.element
            names_a_value = isinstance(inner, model.Enumeration) and token.text in inner.enumerators
            return None if token.text == "null" and not names_a_value else self.read(inner, node)
        if isinstance(type_, model.Enumeration):
            if token.text not in type_.enumerators and type_ not in self.scope.damaged:
                self.refuse(type_, node, choose(token.text, type_.enumerators))
            self.scope.references.append((token, type_))
            return token.text
        if isinstance(type_, model.ArrayOf):
            if token.kind != "[" or len(node.items) != type_.length:
                self.refuse(type_, node, f"give exactly {type_.length} values between `[` and `]`")
            return tuple(self.read(type_.element, item) for item in node.items)
        if isinstance(type_, model.BoundedListOf):
            if token.kind != "[" or len(node.items) > type_.bound:
                self.refuse(type_, node, f"give at most {type_.bound} values between `[` and `]`, or raise the bound")
            return tuple(self.read(type_.element, item) for item in node.items)
        if isinstance(type_, model.AssetOf):
            if token.text != "null":
                self.refuse(type_, node, "an asset starts null: give its path in JSON")
            return None
        if token.kind not in ("[", "{") or node.items:
            self.refuse(type_, node, "it starts empty: give its items in JSON")
        return ()

    def record(self, type_: model.Record, node: syntax.Value) -> model.Value:
        if node.token.kind != "{":
            self.refuse(type_, node, "write `{ name: value }`")
        self.scope.distinct(list(node.keys), "field")
        value = {field.name: field.default for field in type_.fields}
        for key, item in zip(node.keys, node.items, strict=True):
            if field := self.scope.field(type_, key):
                value[field.name] = read_default(self.scope, field, item)
        return value

    def builtin(self, type_: model.Builtin, node: syntax.Value) -> model.Value:
        name, token = type_.name, node.token
        if name in INTEGER_RANGES or name in FLOATS:
            if token.kind != "number":
                self.refuse(type_, node, "write a finite number")
            return read_number(self.scope, token, name)
        if name == "bool":
            if token.text not in ("true", "false"):
                self.refuse(type_, node, "write `true` or `false`")
            return token.text == "true"
        if name == "string":
            if token.kind != "string":
                self.refuse(type_, node, "write text in double quotes")
            return token.string
        if name in ("entity", "opaque"):
            if token.text not in ("null", "0"):
                self.refuse(type_, node, "it starts null: remove the default")
            return _ZEROS[name]
        if name == "color":
            if token.kind != "[" or len(node.items) not in (3, 4):
                self.refuse(type_, node, "write `[r, g, b]` or `[r, g, b, a]`, each from 0 to 255")
            return (*(read_number(self.scope, item.token, "u8") for item in node.items), 255)[:4]
        return self.vector(type_, node)

    def vector(self, type_: model.Builtin, node: syntax.Value) -> model.Value:
        length = VECTOR_LENGTHS.get(type_.name, 4)
        if node.token.kind != "[" or len(node.items) != length:
            self.refuse(type_, node, f"write `[{', '.join('xyzw'[:length])}]`")
        parts = [read_number(self.scope, item.token, "f32") for item in node.items]
        if self.field.normalize and (norm := math.hypot(*parts)):
            parts = [part / norm if as_stored(part / norm, "f32") else 0.0 for part in parts]
        return tuple(parts)
