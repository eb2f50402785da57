"""Resolving types, and facts about them."""

from __future__ import annotations

from itertools import groupby
from typing import NamedTuple

from .. import model, syntax
from .scope import KEYWORD_OF, Scope

MAX_VALUE_BYTES = 64 << 10

INTEGER_RANGES = {
    **{f"i{bits}": (-(1 << bits - 1), (1 << bits - 1) - 1) for bits in (8, 16, 32, 64)},
    **{f"u{bits}": (0, (1 << bits) - 1) for bits in (8, 16, 32, 64)},
    "tick": (0, (1 << 32) - 1),
}
FLOATS = ("f32", "f64")
VECTOR_LENGTHS = {"vec2": 2, "vec3": 3, "vec4": 4}

# Size and alignment, where pointers have 64 bits.
_BUILTINS = {
    "bool": (1, 1),
    **{f"{sign}{8 * size}": (size, size) for sign in "iu" for size in (1, 2, 4, 8)},
    "f32": (4, 4),
    "f64": (8, 8),
    "vec2": (8, 4),
    "vec3": (12, 4),
    "vec4": (16, 4),
    "quat": (16, 4),
    "color": (16, 4),
    "entity": (8, 8),
    "tick": (4, 4),
    "string": (8, 8),
    "opaque": (8, 8),
}
TYPE_WORDS = (*_BUILTINS, "components", "asset")

_FROM_C = {"float": "f32", "double": "f64", "int": "i32", "unsigned": "u32", "char": "i8", "long": "i64"}
_FROM_C |= {"short": "i16", "uint": "u32", "byte": "u8", "size_t": "u64", "usize": "u64", "str": "string"}
_FROM_C |= {f"{name.replace('i', 'int').replace('u', 'uint')}_t": name for name in INTEGER_RANGES if name != "tick"}


class Shape(NamedTuple):
    size: int
    alignment: int
    depth: int = 0
    documents_only: bool = False
    has_string: bool = False


def builtin_name(type_: model.Type) -> str:
    """Empty for any other type."""
    return type_.name if isinstance(type_, model.Builtin) else ""


def builtin_size(name: str) -> int:
    return _BUILTINS[name][0]


def innermost(type_: model.Type) -> model.Type:
    while isinstance(type_, model.ArrayOf | model.OptionalOf | model.ListOf):
        type_ = type_.element
    return type_


def spell(type_: model.Type) -> str:
    """As a schema writes it."""
    lengths = ""
    while isinstance(type_, model.ArrayOf):
        lengths += f"[{type_.length}]"
        type_ = type_.element
    if isinstance(type_, model.OptionalOf):
        return f"{spell(type_.element)}?{lengths}"
    if isinstance(type_, model.ListOf):
        return f"{spell(type_.element)}[]{lengths}"
    if isinstance(type_, model.AssetOf):
        return f"asset<{type_.element.name}>{lengths}"
    return ("components" if isinstance(type_, model.ComponentSet) else type_.name) + lengths


def resolve_type(scope: Scope, node: syntax.Type) -> model.Type | None:
    type_ = _resolve_base(scope, node)
    if type_ is None:
        return None
    for is_array, run in groupby(node.suffixes, key=lambda suffix: suffix.length is not None):
        # As in C, `T[2][3]` is two arrays of three.
        for mark, length in reversed(list(run)) if is_array else run:
            if length:
                count = scope.whole_number(length, "an array's length", 1, MAX_VALUE_BYTES)
                if count is None:
                    return None
                type_ = model.ArrayOf(type_, count)
            elif mark.kind == "[":
                type_ = model.ListOf(type_)
            elif isinstance(type_, model.OptionalOf):
                scope.error("E020", mark.span, "this type is already optional", "remove one `?`")
            else:
                type_ = model.OptionalOf(type_)
    return type_


def _resolve_base(scope: Scope, node: syntax.Type) -> model.Type | None:
    name = node.name.text
    if name == "asset" and node.argument:
        document = scope.find(node.argument, model.Document)
        return model.AssetOf(document) if document else None
    if name == "asset":
        scope.error("E020", node.span, "`asset` needs a document", "write `asset<Name>`")
    elif node.argument:
        scope.error("E020", node.span, f"`{name}` takes no argument", "only `asset<Name>` does; a list is `T[]`")
    elif name in _BUILTINS:
        return model.Builtin(name)
    elif name == "components":
        return model.ComponentSet()
    elif name in _FROM_C and name not in scope.names:
        scope.error("E012", node.name.span, f"no type named `{name}`", f"did you mean `{_FROM_C[name]}`?")
    elif isinstance(record := scope.names.get(name), model.Document | model.Component | model.Event):
        hint = "declare a `struct` with the fields that both need"
        if isinstance(record, model.Document):
            hint = f"write `asset<{name}>` to name a file, or declare `{name}` as a `struct`"
        scope.error("E020", node.name.span, f"the {KEYWORD_OF[type(record)]} `{name}` cannot be a field's type", hint)
    else:
        found = scope.find_any(node.name, (model.Struct, model.Enumeration), "type", TYPE_WORDS)
        if isinstance(found, model.Struct | model.Enumeration):
            return found
    return None


def shape_of(type_: model.Type, records: dict[model.Record, Shape]) -> Shape:
    if isinstance(type_, model.Builtin):
        return Shape(*_BUILTINS[type_.name], has_string=type_.name == "string")
    if isinstance(type_, model.Record):
        return records[type_]
    if isinstance(type_, model.Enumeration):
        return Shape(4, 4)
    if isinstance(type_, model.AssetOf):
        return Shape(8, 8)
    if isinstance(type_, model.ComponentSet):
        return Shape(16, 8, documents_only=True)
    inner = shape_of(type_.element, records)
    if isinstance(type_, model.ListOf):
        # An oversized item is kept in view, so that the caller refuses it.
        return Shape(inner.size if inner.size > MAX_VALUE_BYTES else 16, 8, inner.depth + 1, documents_only=True)
    size = inner.size * type_.length if isinstance(type_, model.ArrayOf) else inner.size + inner.alignment
    return inner._replace(size=size, depth=inner.depth + 1)


def shape_of_record(fields: list[Shape]) -> Shape:
    size = 0
    for field in fields:
        size += -size % field.alignment + field.size
    alignment = max((field.alignment for field in fields), default=1)
    return Shape(
        max(1, size + -size % alignment),
        alignment,
        1 + max((field.depth for field in fields), default=0),
        any(field.documents_only for field in fields),
        any(field.has_string for field in fields),
    )
