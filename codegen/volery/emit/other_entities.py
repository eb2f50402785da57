"""The part of a kernel that reaches other entities: `lookup`, and `accumulate` with `via`."""

from __future__ import annotations

from .. import model
from ..model import Mode, Storage, names
from ..plan.layout import parts, whole
from .ctext import Members, assign, declare, listed
from .loop_builder import BYTE, ENTITY, LoopBuilder
from .own_row import combine_elsewhere, declare_fields
from .places import ENTITY_PLACE, Binding, Place, copy_out, place_of, spell_part

Route = model.FieldRef | model.Parent


def _by_component(accesses: list[model.Access]) -> dict[model.Component, list[model.Field]]:
    fields: dict[model.Component, list[model.Field]] = {}
    for access in accesses:
        fields.setdefault(access.component, []).extend(access.fields)
    return fields


def _lookups_via(builder: LoopBuilder, name: str, ids: Binding, accesses: list[model.Access]) -> Binding:
    """Returns the binding of the targets."""
    members, layout = builder.inputs.inner(name), builder.layout
    looked_up = _by_component(accesses)
    found = names.unused("found", [names.view_member(each) for each in looked_up])
    members.add("entity", "vy_entity entity")
    members.add(found, f"bool {found}")
    alive = builder.bind((name, "alive"), f"{name}_alive", Binding("TARGETS", via=ids, type=BYTE))
    alive.subject = "the targets"
    builder.loads.append(f"in.{name}.entity = {ids.name}[row];")
    conditions = [f"{alive.name}[row]"]
    for component, fields in looked_up.items():
        has, member, present = f"has_{names.snake(component.name)}", names.view_member(component), alive
        if not component.core:
            place = Place(layout.component_ids[component], size="1")
            present = builder.bind((name, has), f"{name}_{has}", Binding("HAS", place, via=alive, type=BYTE))
            conditions.append(f"{present.name}[row]")
        members.add(has, f"bool {has}")
        builder.loads.append(f"in.{name}.{has} = {present.name}[row];")
        if fields:
            declare_fields(builder, members, member, component, fields)
        for field in fields:
            for part in parts(component, field):
                binding = Binding("LOOKUP", place_of(layout, component, field, part), via=alive, type=part.type)
                binding.subject = spell_part(component, part)
                column = builder.bind((name, component, part.name), f"{name}_{member}.{part.name}", binding)
                builder.loads.append(assign(f"in.{name}.{member}.{part.path}", f"{column.name}[row]", part.type))
    builder.loads.append(f"in.{name}.{found} = {' & '.join(conditions)};")
    return alive


def add_route(builder: LoopBuilder, route: Route, accesses: list[model.Access]) -> None:
    """Adds the accesses that go `via` one field. Call it last: a route is renamed if another member has its name."""
    if isinstance(route, model.Parent):
        wanted = "parent"
        ids = builder.bind("parents", "parents", Binding("PARENTS", ENTITY_PLACE, type=ENTITY))
    else:
        wanted, ids = route.field.name, builder.column(route.component, route.field, whole(route.field))
    name = names.unused(wanted, {*builder.inputs.items, *builder.outputs.items})
    lookups = [access for access in accesses if access.mode is Mode.LOOKUP]
    targets = _lookups_via(builder, name, ids, lookups) if lookups else None
    effects = [access for access in accesses if access.mode is not Mode.LOOKUP]
    # Sums go to the entity that the field names once the body has returned.
    if effects and (not targets or ids.writes):
        late = Binding("LATE_TARGETS", via=ids, subject="the targets")
        targets = builder.bind((name, "late"), f"{name}_targets", late)
    for component, fields in _by_component(effects).items():
        declare_fields(builder, builder.outputs.inner(name), names.view_member(component), component, fields)
    for access in effects:
        for field in access.fields:
            combine_elsewhere(builder, access, field, f"{name}.{names.view_member(access.component)}", targets)


def add_free_lookups(builder: LoopBuilder, accesses: list[model.Access]) -> None:
    layout = builder.layout
    for component, fields in _by_component(accesses).items():
        result = f"{builder.name}_lookup_{component.name}"
        members = builder.results[result] = Members()
        found = names.unused("found", [names.member(field) for field in fields])
        members.add(found, f"bool {found}")
        for field in fields:
            members.add(names.member(field), declare(field.type, names.member(field), builder.root))
        body = [f"{result} value = VY_ZERO;"]
        if component.storage is Storage.TABLE:
            body.append("vy_location at = vy_locate(vy_directory_of(in->block_->world), entity);")
            body.append(f"if (!at.columns[{layout.shared_column_ids[component]}]) return value;")
            body += [f"value.{found} = true;", *copy_out(layout, component, fields, "value.")]
        else:
            body.append(f"value.{found} = {names.c_name(component)}_has(in->block_->world, entity);")
            for number, field in enumerate(fields):
                place = place_of(layout, component, field, whole(field))
                body += listed(f"const vy_place place{number} = {{", place.positional(), "};", margin=4)
                body.append(f"vy_place_get(in->block_->world, entity, &place{number}, &value.{names.member(field)});")
        member = f"lookup_{names.snake(component.name)}"
        builder.add_function(member, f"find_{component.name}", result, ["vy_entity entity"], [*body, "return value;"])
