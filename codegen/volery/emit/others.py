"""A system's reach beyond its own row: lookups, effects on other entities, and commands."""

from __future__ import annotations

from .. import model, names
from ..layout import parts, whole
from ..model import Form, Mode, Storage
from .ctext import Members, assign, declare, listed
from .frame import BYTE, ENTITY, Frame, Function
from .own import combine_elsewhere, declare_fields
from .places import Binding, copy_out, place_of

Route = model.FieldRef | model.Parent


def _by_component(accesses: list[model.Access]) -> dict[model.Component, list[model.Field]]:
    fields: dict[model.Component, list[model.Field]] = {}
    for access in accesses:
        fields.setdefault(access.component, []).extend(access.fields)
    return fields


def _lookups_via(frame: Frame, name: str, ids: Binding, accesses: list[model.Access]) -> None:
    members, layout = frame.inputs.inner(name), frame.layout
    looked_up = _by_component(accesses)
    found = names.unused("found", [names.view_member(each) for each in looked_up])
    members.add("entity", "vy_entity entity")
    members.add(found, f"bool {found}")
    alive = frame.bind((name, "alive"), f"{name}_alive", Binding("TARGETS", "{.size = 1}", via=ids, type=BYTE))
    frame.loads.append(f"in.{name}.entity = {ids.name}[row];")
    conditions = [f"{alive.name}[row]"]
    for component, fields in looked_up.items():
        has, member, present = f"has_{names.snake(component.name)}", names.view_member(component), alive
        if not component.core:
            place = f"{{.component = {layout.ids[component]}, .size = 1}}"
            present = frame.bind((name, has), f"{name}_{has}", Binding("HAS", place, via=ids, type=BYTE))
            conditions.append(f"{present.name}[row]")
        members.add(has, f"bool {has}")
        frame.loads.append(f"in.{name}.{has} = {present.name}[row];")
        if fields:
            declare_fields(frame, members, member, component, fields)
        for field in fields:
            for part in parts(component, field):
                binding = Binding("LOOKUP", place_of(layout, component, field, part), via=ids, type=part.type)
                column = frame.bind((name, component, part.name), f"{name}_{member}.{part.name}", binding)
                frame.loads.append(assign(f"in.{name}.{member}.{part.path}", f"{column.name}[row]", part.type))
    frame.loads.append(f"in.{name}.{found} = {' & '.join(conditions)};")


def add_route(frame: Frame, route: Route, accesses: list[model.Access]) -> None:
    """Call it after all else has its name, since a route's gives way."""
    if isinstance(route, model.Parent):
        wanted = "parent"
        ids = frame.bind("parents", "parents", Binding("PARENTS", "{.size = sizeof(vy_entity)}", type=ENTITY))
    else:
        wanted, ids = route.field.name, frame.column(route.component, route.field, whole(route.field))
    name = names.unused(wanted, {*frame.inputs.items, *frame.outputs.items})
    if lookups := [access for access in accesses if access.mode is Mode.LOOKUP]:
        _lookups_via(frame, name, ids, lookups)
    effects = [access for access in accesses if access.mode is not Mode.LOOKUP]
    for component, fields in _by_component(effects).items():
        declare_fields(frame, frame.outputs.inner(name), names.view_member(component), component, fields)
    for access in effects:
        for field in access.fields:
            combine_elsewhere(frame, access, field, f"{name}.{names.view_member(access.component)}", ids)


def _add_function(frame: Frame, member: str, name: str, result: str, parameters: list[str], body: list[str]) -> None:
    """It takes `in` or `out` first, and is a member of that."""
    side = "in" if member.startswith("lookup_") else "out"
    members = frame.inputs if side == "in" else frame.outputs
    parameters = [f"{'const ' * (side == 'in')}{frame.name}_{side} *{side}", *parameters]
    if "block_" not in members:
        members.add("block_", "const vy_block *block_")
        frame.setup.append(f"{side}.block_ = block;")
    members.add(member, f"{result} (*{member})({', '.join(parameters)})")
    frame.setup.append(f"{side}.{member} = {frame.name}_{name};")
    frame.functions.append(Function(listed(f"static inline {result} {frame.name}_{name}(", parameters, ") {"), body))


def add_free_lookups(frame: Frame, accesses: list[model.Access]) -> None:
    layout = frame.layout
    for component, fields in _by_component(accesses).items():
        result = f"{frame.name}_lookup_{component.name}"
        members = frame.results[result] = Members()
        found = names.unused("found", [names.member(field) for field in fields])
        members.add(found, f"bool {found}")
        for field in fields:
            members.add(names.member(field), declare(field.type, names.member(field), frame.root))
        body = [f"{result} value = VY_ZERO;"]
        if component.storage is Storage.TABLE:
            body.append("vy_location at = vy_locate(vy_directory_of(in->block_->world), entity);")
            body.append(f"if (!at.columns[{layout.slots[component]}]) return value;")
            body += [f"value.{found} = true;", *copy_out(layout, component, fields, "value.")]
        else:
            body.append(f"value.{found} = {names.c_name(component)}_has(in->block_->world, entity);")
            for number, field in enumerate(fields):
                body.append(f"const vy_place place{number} = {place_of(layout, component, field, whole(field))};")
                body.append(f"vy_place_get(in->block_->world, entity, &place{number}, &value.{names.member(field)});")
        member = f"lookup_{names.snake(component.name)}"
        _add_function(frame, member, f"find_{component.name}", result, ["vy_entity entity"], [*body, "return value;"])


def _command(frame: Frame, verb: str, subject: model.Declaration) -> tuple[list[str], str]:
    """Its parameters, and the call that records it."""
    name = names.c_name(subject)
    if verb == "assign":
        return ["vy_components next", "vy_components previous"], f"assign(out->block_, &{name}, next, previous)"
    if verb == "send":
        number = frame.layout.positions[subject]
        return ["vy_entity target", f"const {name} *event"], f"send(out->block_, {number}, target, event)"
    parameters, entity = ([], "0") if frame.system.form is Form.TABLE else (["vy_entity entity"], "entity")
    if verb == "remove":
        return parameters, f"remove(out->block_, {entity}, &{name}_component)"
    return [*parameters, f"const {name} *value"], f"{verb}(out->block_, {entity}, &{name}_component, value)"


def add_commands(frame: Frame) -> None:
    system = frame.system
    if system.spawns:
        body = ["return vy_command_spawn(out->block_, components);"]
        _add_function(frame, "spawn", "spawn", "vy_entity", ["vy_components components"], body)
    if system.destroys:
        _add_function(
            frame, "destroy", "destroy", "void", ["vy_entity entity"], ["vy_command_destroy(out->block_, entity);"]
        )
    if system.reparents:
        body = ["vy_command_reparent(out->block_, child, parent);"]
        _add_function(frame, "reparent", "reparent", "void", ["vy_entity child", "vy_entity parent"], body)
    for verb, subject in names.commands(system):
        parameters, call = _command(frame, verb, subject)
        member = f"{verb}_{names.snake(subject.name)}"
        _add_function(frame, member, f"{verb}_{subject.name}", "void", parameters, [f"vy_command_{call};"])
