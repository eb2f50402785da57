"""Facts about types: their ranges, sizes and alignments, and how a schema spells them."""

from __future__ import annotations

from typing import NamedTuple

from .. import model

MAX_VALUE_BYTES = 64 << 10
MAX_SCENE_BYTES = 16 << 20

INTEGER_RANGES = {
    **{f"i{bits}": (-(1 << bits - 1), (1 << bits - 1) - 1) for bits in (8, 16, 32, 64)},
    **{f"u{bits}": (0, (1 << bits) - 1) for bits in (8, 16, 32, 64)},
    "tick": (0, (1 << 32) - 1),
}
FLOATS = ("f32", "f64")
VECTOR_LENGTHS = {"vec2": 2, "vec3": 3, "vec4": 4}

# Size and alignment, where pointers have 64 bits.
BUILTINS = {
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
TYPE_WORDS = (*BUILTINS, "components", "asset")


class Shape(NamedTuple):
    """What the checker needs to know of a value of some type, with all that it holds."""

    size: int
    alignment: int
    depth: int = 0  # of nesting
    documents_only: bool = False  # it holds a list or `components`, which only a document may
    has_string: bool = False


def builtin_name(type_: model.Type) -> str:
    """Empty for any other type."""
    return type_.name if isinstance(type_, model.Builtin) else ""


def builtin_size(name: str) -> int:
    return BUILTINS[name][0]


def innermost(type_: model.Type) -> model.Type:
    while isinstance(type_, model.ArrayOf | model.BoundedListOf | model.OptionalOf | model.ListOf):
        type_ = type_.element
    return type_


def holds(type_: model.Type, builtin: str) -> bool:
    inner = innermost(type_)
    if isinstance(inner, model.Record):
        return any(holds(field.type, builtin) for field in inner.fields)
    return builtin_name(inner) == builtin


def spell(type_: model.Type) -> str:
    """As a schema writes it."""
    lengths = ""
    while isinstance(type_, model.ArrayOf | model.BoundedListOf):
        lengths += f"[{type_.length}]" if isinstance(type_, model.ArrayOf) else f"[..{type_.bound}]"
        type_ = type_.element
    if isinstance(type_, model.OptionalOf):
        return f"{spell(type_.element)}?{lengths}"
    if isinstance(type_, model.ListOf):
        return f"{spell(type_.element)}[]{lengths}"
    if isinstance(type_, model.AssetOf):
        return f"asset<{type_.element.name}>{lengths}"
    if isinstance(type_, model.EntityList):
        return f"entities{lengths}"
    return ("components" if isinstance(type_, model.ComponentSet) else type_.name) + lengths


def shape_of(type_: model.Type, records: dict[model.Record, Shape]) -> Shape:
    if isinstance(type_, model.Builtin):
        return Shape(*BUILTINS[type_.name], has_string=type_.name == "string")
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
    if isinstance(type_, model.BoundedListOf):
        alignment = max(4, inner.alignment)
        size = alignment + inner.size * type_.bound
        return inner._replace(size=size + -size % alignment, alignment=alignment, depth=inner.depth + 1)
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


def shape(type_: model.Type) -> Shape:
    record = innermost(type_)
    if not isinstance(record, model.Record):
        return shape_of(type_, {})
    return shape_of(
        type_, {record: shape_of_record([shape(field.type) for field in record.fields if not field.transient])}
    )


def is_huge(type_: model.Type) -> bool:
    """Whether only a Scene component may hold it. Such a value is kept off the stack, and out of generated text."""
    return shape(type_).size > MAX_VALUE_BYTES
