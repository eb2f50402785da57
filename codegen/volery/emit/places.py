"""How the runtime, and generated code, find a field."""

from __future__ import annotations

from dataclasses import dataclass, field

from .. import model
from ..model import Storage, names
from ..plan.layout import Layout, Part, has_columns, parts
from .ctext import assign, declare, size_of


@dataclass(eq=False)
class Binding:
    """One pointer that a kernel is given."""

    source: str  # as the runtime spells it, after VY_BIND_
    place: str = ""
    direct: bool = False  # a plain column that every matching table has
    writes: bool = False
    via: Binding | None = None
    extras: list[str] = field(default_factory=list)
    name: str = ""
    type: model.Type | None = None  # of a column's cells


def place_of(layout: Layout, component: model.Component, field_: model.Field | None, part: Part) -> str:
    """A vy_place. With no field, that of the whole value."""
    root = layout.schema.name
    size = size_of(part.type, root)
    if field_ and (field_, part.name) in layout.scratch_offsets:
        return f"{{.offset = {layout.scratch_offsets[field_, part.name]}, .size = {size}}}"
    if field_ and has_columns(component, field_):
        holder = layout.schedule.holders.get(field_, component)
        return f"{{{layout.ids[holder]}, {layout.column_slots[field_, part.name]}, {size}, 0, {size}}}"
    offset = f"offsetof({names.c_name(component)}, {part.path})" if field_ else "0"
    if component.storage is not Storage.TABLE:
        where = f"0, 0, {offset}"
    elif field_ and field_.shared:
        where = f"{layout.slots[component]}, 0, sizeof(vy_shared) + {offset}"
    else:
        where = f"{layout.slots[component] + 1}, {size_of(component, root)}, {offset}"
    return f"{{{layout.ids[component]}, {where}, {size}}}"


def cell(layout: Layout, component: model.Component, field_: model.Field, part: Part, slots: str, row: str) -> str:
    """An expression for a piece of a Table component."""
    name, slot = names.c_name(component), layout.slots[component]
    if field_.shared:
        return f"((const {name} *)vy_shared_value({slots}[{slot}]))->{part.path}"
    if component.packed:
        return f"((const {name} *){slots}[{slot + 1}])[{row}].{part.path}"
    pointer = declare(part.type, "*", layout.schema.name, const=True)
    return f"(({pointer}){slots}[{layout.column_slots[field_, part.name]}])[{row}]"


def copy_out(layout: Layout, component: model.Component, fields: list[model.Field], target: str) -> list[str]:
    """Statements that copy fields of a Table component from the vy_location `at`."""
    return [
        assign(target + part.path, cell(layout, component, each, part, "at.columns", "at.row"), part.type)
        for each in fields
        for part in parts(component, each)
    ]
