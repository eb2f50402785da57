"""world.h: the typed functions that a program calls."""

from __future__ import annotations

from typing import NamedTuple

from .. import model
from ..model import Storage, names
from ..model.types import holds
from ..plan.ids import Id
from ..plan.layout import Layout, Part, leaves, parts, whole
from .ctext import Members, assign, comment, declare
from .places import cell, copy_out


class TableView(NamedTuple):
    shared_column_id: Id
    probe: Id  # a column that `get` reads anyway, and that only tables with the component fill
    get: list[str]
    set: list[str]  # none where the runtime must hear of a change
    members: list[str]  # of its struct of columns; none for a tag
    columns: list[str]  # the statements that fill that


class ComponentView(NamedTuple):
    name: str
    core: bool
    table: TableView | None


class DeclarationView(NamedTuple):
    name: str
    comment: list[str]
    id: Id


class IndexView(NamedTuple):
    name: str
    comment: list[str]
    id: Id
    members: list[str]
    targets: list[str]  # where each of its columns goes in an item
    offsets: list[str]  # of an item from a search's centre, on three axes
    radius: str  # where that is in an item; empty if it has none
    group: str
    key: str  # the parameter of its `_find`; empty for a spatial index


class WorldView(NamedTuple):
    components: list[ComponentView]
    scenes: list[str]
    queries: list[DeclarationView]
    events: list[DeclarationView]
    outgoing: list[DeclarationView]
    resources: list[DeclarationView]
    indexes: list[IndexView]


def _columns(layout: Layout, component: model.Component, kept: list[model.Field]) -> tuple[list[str], list[str]]:
    root, members, statements = layout.schema.name, Members(), []

    def array(path: str, type_: model.Type, column_id: Id) -> None:
        members.add_array(path, type_, root, const=False)
        statements.append(
            f"columns.{path} = ({declare(type_, '*', root)})span.columns_[{column_id}] + span.first_row_;"
        )

    if component.packed and not all(field.shared for field in kept):
        array(
            names.unused("rows", [field.name for field in kept if field.shared]),
            component,
            layout.packed_column_id(component),
        )
    for field in kept:
        if field.shared:
            part = whole(field)
            members.add(part.path, declare(part.type, part.path, root))
            source = cell(layout, component, field, part, "span.columns_", "")
            statements.append(assign(f"columns.{part.path}", source, part.type))
        elif not component.packed:
            for part in leaves(field):
                array(part.path, part.type, layout.field_column_ids[field, part.name])
    return members.lines() if statements else [], statements


def _set(layout: Layout, component: model.Component, kept: list[model.Field]) -> list[str]:
    if component in layout.watched or holds(component, "string") or any(field.shared for field in kept):
        return []
    if component.packed and kept:
        return [f"(({names.c_name(component)} *)at.columns[{layout.packed_column_id(component)}])[at.row] = *value;"]
    return [
        assign(
            cell(layout, component, field, part, "at.columns", "at.row", const=False), f"value->{part.path}", part.type
        )
        for field in kept
        for part in leaves(field)
    ]


def _tabled(layout: Layout, component: model.Component) -> TableView:
    name, shared_column_id = names.c_name(component), layout.shared_column_ids[component]
    kept = [field for field in component.fields if not field.transient]
    if component.packed and kept and not any(field.shared for field in kept):
        get = [f"*value = ((const {name} *)at.columns[{layout.packed_column_id(component)}])[at.row];"]
    else:
        get = copy_out(layout, component, kept, "value->") or [f"*value = {name}_defaults;"]
    probe = next((column.id for column in layout.columns[component]), shared_column_id)
    return TableView(shared_column_id, probe, get, _set(layout, component, kept), *_columns(layout, component, kept))


def index_columns(index: model.Index) -> list[tuple[model.FieldRef, Part]]:
    """The key's axes, the group, then what is carried. The entity, if it is carried, follows them."""
    assert index.key
    others = [*([index.group] if index.group else []), *index.carried]
    columns = [(index.key, part) for part in leaves(index.key.field)]
    return columns + [(held, part) for held in others for part in parts(held.component, held.field)]


def radius_column(index: model.Index) -> int:
    """0 if it has none."""
    return next((number for number, (held, _) in enumerate(index_columns(index)) if held == index.radius), 0)


def _index(layout: Layout, index: model.Index) -> IndexView:
    members, targets = Members(), []
    for held, part in index_columns(index):
        outer, name = names.view_member(held.component), names.member(held.field)
        members.inner(outer).add(name, declare(held.field.type, name, layout.schema.name))
        targets.append(f"{outer}.{part.path}")
    if index.carries_entity:
        members.add("entity", "vy_entity entity")
        targets.append("entity")
    name = names.c_name(index)
    lines = members.lines(f"{name}_holds", names.place(index))
    assert index.key
    axes = zip(targets, "xyz"[: len(leaves(index.key.field))], strict=False)
    offsets = [*(f"item->{target} - search->center.{axis}" for target, axis in axes), "0"][:3]
    radius = targets[radius_column(index)] if index.radius else ""
    group = "vy_space_head(space)->groups[entry]" if index.group else "0"
    key = declare(index.key.field.type, "key", layout.schema.name) if index.by_value else ""
    return IndexView(
        name, comment(index.doc), layout.declaration_ids[index], lines, targets, offsets, radius, group, key
    )


def world_view(layout: Layout) -> WorldView:
    schema = layout.schema

    def declared(declaration: model.Declaration, id_: Id) -> DeclarationView:
        return DeclarationView(names.c_name(declaration), comment(declaration.doc), id_)

    return WorldView(
        components=[
            ComponentView(
                names.c_name(each), each.core, _tabled(layout, each) if each in layout.shared_column_ids else None
            )
            for each in schema.components
            if each.storage is not Storage.SCENE
        ],
        scenes=[names.c_name(each) for each in schema.components if each.storage is Storage.SCENE],
        queries=[declared(each, layout.query_ids[each]) for each in schema.queries],
        events=[declared(each, layout.declaration_ids[each]) for each in schema.events],
        outgoing=[declared(each, layout.declaration_ids[each]) for each in schema.events if each.outgoing],
        resources=[declared(each, layout.declaration_ids[each]) for each in schema.resources],
        indexes=[_index(layout, each) for each in schema.indexes],
    )
