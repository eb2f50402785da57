"""Enums, structs, documents, events and components."""

from __future__ import annotations

from .. import model
from ..lang import syntax
from ..lang.parser import MAX_NESTING
from ..model.types import (
    MAX_SCENE_BYTES,
    MAX_VALUE_BYTES,
    TYPE_WORDS,
    Shape,
    innermost,
    shape_of,
    shape_of_record,
    spell,
)
from .fields import check_field, string_argument
from .requirements import check_requirements
from .scope import KEYWORD_OF, Scope, place
from .traits import apply_event_traits, apply_traits
from .types import resolve_type

_Typed = list[tuple[syntax.Field, model.Type]]


def check_data(scope: Scope) -> None:
    typed: dict[model.Record, _Typed] = {}
    for declaration, node in scope.nodes.items():
        if isinstance(declaration, model.Enumeration | model.Struct) and declaration.name in TYPE_WORDS:
            scope.error("E010", declaration.span, f"`{declaration.name}` is a built-in type", "choose another name")
        if isinstance(declaration, model.Enumeration):
            declaration.enumerators = [name.text for name in scope.distinct(node.enumerators, "value")]
            if not node.enumerators and not node.damaged:
                scope.error("E020", declaration.span, f"the enum `{declaration.name}` is empty", "give it a value")
        elif isinstance(declaration, model.Record):
            _check_header(scope, declaration, node)
            typed[declaration] = _resolve_fields(scope, declaration, node)
    check_requirements(scope)
    shapes: dict[model.Record, Shape] = {}
    for record in _innermost_first(scope, typed):
        _check_record(scope, record, typed[record], shapes)
    _check_component_names(scope)


def _check_header(scope: Scope, record: model.Record, node: syntax.Declaration) -> None:
    if not isinstance(record, model.Component):
        if isinstance(record, model.Event):
            apply_event_traits(scope, record, node)
        elif node.traits:
            scope.error("E030", node.traits[0].name.span, "only a component or an event takes traits", "remove this")
        for name, _ in node.attributes[:1]:
            scope.error("E024", name.span, "only a component takes an attribute after its name", "remove this")
        return
    apply_traits(scope, record, node)
    scope.distinct([attribute.name for attribute in node.attributes], "attribute")
    for attribute in node.attributes:
        if attribute.name.text == "was":
            record.was = string_argument(scope, attribute)
        else:
            message = f"`@{attribute.name.text}` does not apply to a component"
            scope.error("E024", attribute.name.span, message, "only `@was` does")


def _resolve_fields(scope: Scope, record: model.Record, node: syntax.Declaration) -> _Typed:
    typed = []
    firsts = set(scope.distinct([field.name for field in node.fields], "field"))
    for field in node.fields:
        type_ = resolve_type(scope, field.type)
        if type_ is None:
            scope.damaged.add(record)
        elif field.name in firsts:
            typed.append((field, type_))
    return typed


def _innermost_first(scope: Scope, typed: dict[model.Record, _Typed]) -> list[model.Record]:
    """Each struct before the records that hold it, but for the fields that close a cycle, which it reports."""
    done: dict[model.Record, None] = {}
    for root in typed:
        path = {} if root in done else {root: iter(typed[root])}
        while path:
            record = next(reversed(path))
            for node, type_ in path[record]:
                inner = innermost(type_)
                if not isinstance(inner, model.Record) or inner in done:
                    continue
                if inner not in path:
                    path[inner] = iter(typed[inner])
                    break
                names = [each.name for each in path]
                cycle = " -> ".join([*names[names.index(inner.name) :], inner.name])
                hint = "break the cycle: refer to the other value by an `entity` or an index"
                scope.error("E021", node.type.span, f"the struct `{inner.name}` contains itself: {cycle}", hint)
            else:
                del path[record]
                done[record] = None
    return list(done)


def _check_record(scope: Scope, record: model.Record, typed: _Typed, shapes: dict[model.Record, Shape]) -> None:
    field_shapes = []
    for node, type_ in typed:
        inner = innermost(type_)
        shape = None if isinstance(inner, model.Record) and inner not in shapes else shape_of(type_, shapes)
        if not shape or not _fits(scope, record, node, type_, shape):
            scope.damaged.add(record)
            continue
        field = check_field(scope, record, node, type_)
        if field.transient and shape.has_string:
            hint = "mark it `state`, or use an enum"
            scope.error("E026", node.type.span, f"the transient field `{field.name}` cannot hold a string", hint)
        record.fields.append(field)
        field_shapes.append(shape)
        scope.sizes[field] = shape.size
    scope.fields[record] = {field.name: field for field in record.fields}
    shape = shape_of_record(field_shapes)
    if shape.size > _most_bytes(record):
        _too_large(scope, record, record.name, record.span)
    elif len(field_shapes) == len(typed):  # or else each declaration that holds it would repeat the error
        shapes[record] = shape
    keys: dict[str, model.Field] = {}
    for field in record.fields:
        if not field.transient and (first := keys.setdefault(field.json_name, field)) is not field:
            message = f"`{field.name}` and `{first.name}` have the same JSON key, `{field.json_name}`"
            scope.error("E027", field.span, message, 'give one another key with `@json("name")`')
    _check_old_names(scope, record.fields)


def _most_bytes(record: model.Record) -> int:
    """A struct may be as large as any record that could hold it."""
    is_scene = isinstance(record, model.Component) and record.storage is model.Storage.SCENE
    return MAX_SCENE_BYTES if is_scene or isinstance(record, model.Struct) else MAX_VALUE_BYTES


def _too_large(scope: Scope, record: model.Record, name: str, span: model.Span) -> None:
    hint = "make it smaller, or keep the data in a document's list and name it with `asset<…>`"
    if _most_bytes(record) == MAX_SCENE_BYTES:
        scope.error("E022", span, f"`{name}` is larger than 16 MiB", hint)
    else:
        scope.error("E022", span, f"`{name}` is larger than 64 KiB", f"{hint}; a Scene component may have 16 MiB")


def _is_saved(type_: model.Type) -> bool:
    if isinstance(type_, model.Record):
        return any(_is_saved(field.type) for field in type_.fields)
    return _is_saved(type_.element) if isinstance(type_, model.ArrayOf) else type_ != model.Builtin("opaque")


def _list_of_nothing(type_: model.Type) -> model.Type | None:
    while isinstance(type_, model.ArrayOf | model.BoundedListOf | model.OptionalOf):
        if isinstance(type_, model.BoundedListOf) and not _is_saved(type_.element):
            return type_
        type_ = type_.element
    return None


def _fits(scope: Scope, record: model.Record, node: syntax.Field, type_: model.Type, shape: Shape) -> bool:
    if shape.size > _most_bytes(record):
        _too_large(scope, record, node.name.text, node.type.span)
    elif shape.depth >= MAX_NESTING:
        scope.error("E022", node.type.span, "this type is nested too deeply", f"use at most {MAX_NESTING} levels")
    elif not_saved := _list_of_nothing(type_):
        hint = "no snapshot could keep it: use an array, or give its items a field that is not `opaque`"
        scope.error("E020", node.type.span, f"the items of `{spell(not_saved)}` hold nothing to save", hint)
    elif shape.documents_only and isinstance(record, model.Component | model.Event):
        message = f"the {KEYWORD_OF[type(record)]} `{record.name}` cannot hold `{spell(type_)}`"
        hint = "`T[]`, `components` and `entities` are for documents: use a bounded list `T[..N]`, or `asset<…>`"
        scope.error("E020", node.type.span, message, hint)
    else:
        return True
    return False


def _check_old_names(scope: Scope, siblings: list[model.Field] | list[model.Component]) -> None:
    owners = {each.name: each for each in siblings}
    for each in siblings:
        if each.was and (owner := owners.setdefault(each.was, each)) is not each:
            message = f"`{each.was}` in a snapshot could mean `{each.name}` or `{owner.name}`"
            scope.error("E027", each.span, message, "remove or change this `@was`")


def _check_component_names(scope: Scope) -> None:
    components = scope.all(model.Component)
    _check_old_names(scope, components)
    if not scope.program.json_suffix:
        return
    for component in components:
        other = scope.names.get(component.name + scope.program.json_suffix)
        if component.data_driven and isinstance(other, model.Component) and other.data_driven:
            message = f"with the `json_suffix`, `{other.name}` in JSON could also mean `{component.name}`"
            scope.error("E027", other.span, message, f"rename this, or that at {place(component.span, other.span)}")
