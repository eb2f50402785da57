"""The C names of a schema's parts."""

from __future__ import annotations

import os
import re
from collections.abc import Container
from functools import cache

from .. import model
from ..lang.clauses import BARE_COMMANDS
from .reserved import is_reserved

_WORD_BREAK = re.compile(r"(?<=[a-z0-9])(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")

# What every system's `in` or `out` may hold, whatever it declares.
_BUILT_IN_MEMBERS = frozenset(("tick", "time", "dt", "entity", "seed", "random", *BARE_COMMANDS))
_BLOCK_MEMBERS = frozenset(("count", "entities"))

# The members of `in` that `read hierarchy` gives, and what each calls.
HIERARCHY_FUNCTIONS = {"parent_of": "vy_parent", "first_child": "vy_first_child", "next_sibling": "vy_next_sibling"}


def c_name(declaration: model.Declaration) -> str:
    return f"{declaration.layer}_{declaration.name}"


def enumerator(enumeration: model.Enumeration, name: str) -> str:
    return f"{c_name(enumeration)}_{name}"


@cache
def _escaped(name: str) -> str:
    return f"{name}_" if is_reserved(name) else name


def member(field: model.Field) -> str:
    return _escaped(field.name)


@cache
def snake(name: str) -> str:
    return _WORD_BREAK.sub("_", name).lower()


def view_member(declaration: model.Declaration, form: model.Form = model.Form.ENTITY) -> str:
    """The member of `in`, `out` or an index's item that stands for a declaration."""
    name = snake(declaration.name)
    taken = name in _BUILT_IN_MEMBERS or (form is model.Form.BLOCK and name in _BLOCK_MEMBERS)
    return f"{name}_" if taken else _escaped(name)


def unused(name: str, taken: Container[str]) -> str:
    name = _escaped(name)
    while name in taken:
        name += "_"
    return name


def place(declaration: model.Declaration) -> str:
    """Part of a C name that leads a reader of a compiler's message to the schema's file.

    It holds no line, since every body would be compiled again whenever a declaration moved.
    """
    file = re.sub(r"[^A-Za-z0-9]+", "_", os.path.basename(declaration.span.file)).strip("_")
    return f"see_{file}"


def declarations(schema: model.Schema) -> list[model.Declaration]:
    return [
        *schema.enumerations,
        *records(schema),
        *schema.resources,
        *schema.queries,
        *schema.indexes,
        *schema.systems,
        *schema.hooks,
    ]


def records(schema: model.Schema) -> list[model.Record]:
    return [*schema.structs, *schema.components, *schema.events, *schema.documents]


def layers(schema: model.Schema) -> list[str]:
    """The root first."""
    return [schema.name, *sorted(schema.layer_spans.keys() - {schema.name})]


def linked(declaration: model.Declaration) -> list[str]:
    """Its names that the linker sees, apart from a system's baseline kernel."""
    suffixes: tuple[str, ...] = ()
    if isinstance(declaration, model.System):
        suffixes = ("_avx2", "_avx512", "_is_exact_")
    elif isinstance(declaration, model.Component):
        suffixes = ("_type", "_defaults", "_component", *["_initialize"] * declaration.has_initializer)
    elif isinstance(declaration, model.Record):
        suffixes = ("_type", "_defaults")
    elif isinstance(declaration, model.Enumeration):
        suffixes = ("_type",)
    elif type(declaration) is model.Query:
        suffixes = ("",)
    return [c_name(declaration) + suffix for suffix in suffixes]


def has_json(record: model.Record) -> bool:
    return isinstance(record, model.Document) or (isinstance(record, model.Component) and record.data_driven)


def wrapper(type_: model.Type, root: str) -> str:
    """The struct that stands for an optional or a list, such as game_color_optional."""
    if isinstance(type_, model.Declaration):
        return c_name(type_)
    if isinstance(type_, model.Builtin):
        return f"{root}_{type_.name}"
    if isinstance(type_, model.ComponentSet):
        return f"{root}_{'entities' if isinstance(type_, model.EntityList) else 'components'}"
    if isinstance(type_, model.ArrayOf):
        return f"{wrapper(type_.element, root)}_x{type_.length}"
    if isinstance(type_, model.BoundedListOf):
        return f"{wrapper(type_.element, root)}_list{type_.bound}"
    kind = {model.OptionalOf: "optional", model.ListOf: "list", model.AssetOf: "asset"}[type(type_)]
    return f"{wrapper(type_.element, root)}_{kind}"


def wrappers_in(type_: model.Type) -> list[model.OptionalOf | model.BoundedListOf | model.ListOf]:
    """The innermost first."""
    if isinstance(type_, model.OptionalOf | model.BoundedListOf | model.ListOf):
        return [*wrappers_in(type_.element), type_]
    return wrappers_in(type_.element) if isinstance(type_, model.ArrayOf) else []
