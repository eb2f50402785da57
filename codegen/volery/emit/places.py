"""Where a field is: as a `vy_place` for the runtime, and as an expression for generated code."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from .. import model
from ..model import Storage, names
from ..plan.ids import Id
from ..plan.layout import Layout, Part, has_columns, parts
from .ctext import assign, declare, size_of


class Place(NamedTuple):
    """A `vy_place`, whose members these are. What is left out is zero."""

    component: Id | None = None
    column_id: Id | None = None
    stride: str = ""
    offset: str = ""
    size: str = ""

    def designated(self) -> list[str]:
        """The items of an initialiser for a binding's `.place`."""
        items = [f".{name} = {value}" for name, value in zip(self._fields, self, strict=True) if value]
        if items:
            items[0] = f".place = {{{items[0]}"
            items[-1] += "}"
        return items

    def positional(self) -> list[str]:
        """The items of an initialiser in a header, which C++11 must be able to read."""
        return [str(value or 0) for value in self]


ENTITY_PLACE = Place(size="sizeof(vy_entity)")


@dataclass(eq=False)
class Binding:
    """One pointer that a kernel is given."""

    source: str  # as the runtime spells it, after VY_BIND_
    place: Place = field(default_factory=Place)
    direct: bool = False  # a plain column that every matching table has
    writes: bool = False
    extras: list[str] = field(default_factory=list)
    name: str = ""  # of the loop's parameter
    subject: str = ""  # what it points to, as the schema spells it, for a comment
    type: model.Type | None = None  # of a column's cells


def spell_part(component: model.Component, part: Part) -> str:
    """Such as `Body.position.x`."""
    return f"{component.name}.{part.name}" if part.name else component.name


def place_of(layout: Layout, component: model.Component, field_: model.Field | None, part: Part) -> Place:
    """With no field, that of the whole value."""
    root, component_id = layout.schema.name, layout.component_ids[component]
    size = size_of(part.type, root)
    if field_ and (field_, part.name) in layout.scratch_offsets:
        return Place(offset=str(layout.scratch_offsets[field_, part.name]), size=size)
    if field_ and has_columns(component, field_):
        holder = layout.schedule.holders.get(field_, component)
        return Place(layout.component_ids[holder], layout.field_column_ids[field_, part.name], stride=size, size=size)
    offset = f"offsetof({names.c_name(component)}, {part.path})" if field_ else ""
    if component.storage is not Storage.TABLE:
        return Place(component_id, offset=offset, size=size)
    if field_ and field_.shared:
        return Place(
            component_id, layout.shared_column_ids[component], offset=f"sizeof(vy_shared) + {offset}", size=size
        )
    return Place(component_id, layout.packed_column_id(component), size_of(component, root), offset, size)


def cell(
    layout: Layout,
    component: model.Component,
    field_: model.Field,
    part: Part,
    columns: str,
    row: str,
    const: bool = True,
) -> str:
    """An expression for a piece of a Table component. `columns` is a table's array of pointers, by column id."""
    name = names.c_name(component)
    if field_.shared:
        return f"((const {name} *)vy_shared_value({columns}[{layout.shared_column_ids[component]}]))->{part.path}"
    if component.packed and not field_.transient:
        return f"(({'const ' * const}{name} *){columns}[{layout.packed_column_id(component)}])[{row}].{part.path}"
    pointer = declare(part.type, "*", layout.schema.name, const)
    return f"(({pointer}){columns}[{layout.field_column_ids[field_, part.name]}])[{row}]"


def copy_out(layout: Layout, component: model.Component, fields: list[model.Field], target: str) -> list[str]:
    """Statements that copy fields of a Table component from the vy_location `at`."""
    return [
        assign(target + part.path, cell(layout, component, each, part, "at.columns", "at.row"), part.type)
        for each in fields
        for part in parts(component, each)
    ]
