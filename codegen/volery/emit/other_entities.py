"""The part of a kernel that reads other entities: `lookup`, with `via` or without."""

from __future__ import annotations

from typing import NamedTuple

from .. import model
from ..model import Mode, Storage, names
from ..model.types import FLOATS, INTEGER_RANGES, builtin_name
from ..plan.ids import Id
from ..plan.layout import Part, parts, whole
from .ctext import Members, assign, declare, indented, listed, size_of, uses
from .loop_builder import BYTE, ENTITY, Function, LoopBuilder, Sums
from .own_row import declare_fields
from .places import ENTITY_PLACE, Binding, Place, cell, copy_out, place_of, spell_part
from .sums import add_sums, directory_for

Route = model.FieldRef | model.Parent
_Fields = dict[model.Component, list[model.Field]]


def _by_component(accesses: list[model.Access]) -> _Fields:
    fields: _Fields = {}
    for access in accesses:
        fields.setdefault(access.component, []).extend(access.fields)
    return fields


class _Fetched(NamedTuple):
    """One value that a lookup brings from its target: whether it has the component, or a piece of a field."""

    member: str  # its path in `in`
    type: model.Type
    subject: str
    piece: tuple[model.Field, Part] | None = None


_Targets = list[tuple[str, _Fetched]]  # where each value of one component goes, starting with whether it is there


def _fetch_stored(builder: LoopBuilder, component: model.Component, to: _Targets, entity: str) -> list[str]:
    lines = [f"{to[0][0]} = {names.c_name(component)}_has(world, {entity});"]
    for target, fetched in to:
        if fetched.piece:
            place = place_of(builder.layout, component, *fetched.piece)
            fetch = f"if (!vy_place_get(world, {entity}, &place, &{target})) memset(&{target}, 0, place.size);"
            declaration = listed("const vy_place place = {", place.positional(), "};", margin=12)
            lines += ["{", *indented([*declaration, fetch]), "}"]
    return lines


def _probe(builder: LoopBuilder, component: model.Component, to: _Targets) -> Id:
    return builder.layout.probe_column_id(component, [each.piece[0] for _, each in to if each.piece])


def _copies(builder: LoopBuilder, component: model.Component, to: _Targets, columns: str, row: str) -> list[str]:
    return [
        assign(target, cell(builder.layout, component, *each.piece, columns, row), each.type)
        for target, each in to
        if each.piece
    ]


def _fetch_row(builder: LoopBuilder, component: model.Component, to: _Targets, at: str) -> list[str]:
    """From one vy_location. Assigning zeroes, where memset would do, lets the C compiler keep `in` in registers."""
    lines = [f"{to[0][0]} = {at}.columns[{_probe(builder, component, to)}] != NULL;"]
    zeroes = [
        f"{target} = 0;" if _is_number(each.type) else f"memset(&{target}, 0, sizeof {target});"
        for target, each in to[1:]
    ]
    if copies := _copies(builder, component, to, f"{at}.columns", f"{at}.row"):
        lines += [f"if ({to[0][0]}) {{", *indented(copies), "} else {", *indented(zeroes), "}"]
    return lines


def _is_number(type_: model.Type) -> bool:
    return builtin_name(type_) in (*INTEGER_RANGES, *FLOATS, "bool", "entity")


def _fetch_block(builder: LoopBuilder, component: model.Component, to: _Targets) -> list[str]:
    """From the block's `targets`. Most often they are all in one table, and then each column has a tight loop."""
    probe, each_row = _probe(builder, component, to), "for (size_t row = 0; row < count; row++)"
    together = [
        f"{each_row} {copy}"
        for copy in [f"{to[0][0]} = 1;", *_copies(builder, component, to, "first", "targets.rows[row]")]
    ]
    apart = [
        f"const vy_location at = vy_target_or_zeroes(directory, &targets, row, {probe}, &{to[0][0]});",
        *(_copies(builder, component, to, "at.columns", "at.row") or ["(void)at;"]),
    ]
    return [
        f"if (targets.one_table && first[{probe}]) {{",
        *indented(together),
        "} else {",
        *indented([f"{each_row} {{", *indented(apart), "}"]),
        "}",
    ]


def _gather(builder: LoopBuilder, name: str, ids: Binding, fetched: dict[model.Component, list[_Fetched]]) -> None:
    """A function of its own brings the whole block's values into columns, so that the body's loop can be vectorised."""
    columns: list[Binding] = []
    body = []
    if any(component.storage is Storage.TABLE for component in fetched):
        body += [
            "const vy_directory directory = vy_directory_of(world);",
            "vy_targets targets;",
            "vy_targets_find(world, ids, count, &targets);",
            "void *const *first = directory.columns[targets.tables[0]];",
        ]
    for component, values in fetched.items():
        to: _Targets = []
        for each in values:
            place = Place(size=size_of(each.type, builder.root))
            room = Binding(
                "ROOM", place, writes=True, type=each.type, subject=f"{each.subject} via {ids.subject or name}"
            )
            columns.append(builder.bind((each.member, "room"), each.member, room))
            builder.loads.append(assign(f"in.{each.member}", f"{columns[-1].name}[row]", each.type))
            to.append((f"{columns[-1].name}[row]", each))
        if component.storage is Storage.TABLE:
            body += _fetch_block(builder, component, to)
        else:
            fetch = _fetch_stored(builder, component, to, "ids[row]")
            body += ["for (size_t row = 0; row < count; row++) {", *indented(fetch), "}"]
    function = f"vy_gather_{len(builder.functions)}_{builder.name}"
    parameters = ["const vy_world *world", "size_t count", "const vy_entity *ids", *map(builder.parameter, columns)]
    builder.functions.append(Function(listed(f"VY_APART void {function}(", parameters, ") {"), body))
    arguments = ["block->world", "block->count", ids.name, *(column.name for column in columns)]
    builder.setup += listed(f"{function}(", arguments, ");", margin=4)


def _lookups_via(builder: LoopBuilder, name: str, ids: Binding, accesses: list[model.Access]) -> None:
    members, looked_up = builder.inputs.inner(name), _by_component(accesses)
    found = names.unused("found", [names.view_member(each) for each in looked_up])
    members.add("entity", "vy_entity entity")
    members.add(found, f"bool {found}")
    fetched: dict[model.Component, list[_Fetched]] = {}
    for component, fields in looked_up.items():
        has, member = f"has_{names.snake(component.name)}", names.view_member(component)
        members.add(has, f"bool {has}")
        if fields:
            declare_fields(builder, members, member, component, fields)
        fetched[component] = [_Fetched(f"{name}.{has}", BYTE, f"whether there is a {component.name}")] + [
            _Fetched(f"{name}.{member}.{part.path}", part.type, spell_part(component, part), (field, part))
            for field in fields
            for part in parts(component, field)
        ]

    builder.loads.append(f"in.{name}.entity = {ids.name}[row];")
    if _goes_by_rows(builder.system):
        for component, values in fetched.items():
            to = [(f"in.{each.member}", each) for each in values]
            if component.storage is Storage.TABLE:
                builder.loads += _fetch_row(builder, component, to, builder.location(ids))
            else:
                builder.loads += _fetch_stored(builder, component, to, f"{ids.name}[row]")
    else:
        _gather(builder, name, ids, fetched)
    builder.loads.append(f"in.{name}.{found} = {' & '.join(f'in.{values[0].member}' for values in fetched.values())};")


def _goes_by_rows(system: model.System) -> bool:
    """Sums are added a row at a time, so looking up in the same loop finds each target once. But a body that gives
    commands is full of branches, and each that is mispredicted would throw away the loads that were under way."""
    sums = any(access.via and access.mode is Mode.ACCUMULATE for access in system.accesses)
    return sums and not (system.gives_commands or system.sends or system.search)


def add_route(builder: LoopBuilder, route: Route, accesses: list[model.Access]) -> None:
    """Adds the accesses that go `via` one field. Call it last: a route is renamed if another member has its name."""
    if isinstance(route, model.Parent):
        wanted = "parent"
        ids = builder.bind("parents", "parents", Binding("PARENTS", ENTITY_PLACE, type=ENTITY))
    else:
        wanted, ids = route.field.name, builder.column(route.component, route.field, whole(route.field))
    name = names.unused(wanted, {*builder.inputs.items, *builder.outputs.items})
    if lookups := [access for access in accesses if access.mode is Mode.LOOKUP]:
        _lookups_via(builder, name, ids, lookups)
    if effects := [access for access in accesses if access.mode is not Mode.LOOKUP]:
        for component, fields in _by_component(effects).items():
            declare_fields(builder, builder.outputs.inner(name), names.view_member(component), component, fields)
        written = (field for each in builder.system.accesses if each.mode is Mode.WRITE for field in each.fields)
        builder.sums.append(Sums(name, ids, effects, isinstance(route, model.FieldRef) and route.field in written))


def finish_routes(builder: LoopBuilder) -> None:
    add_sums(builder)
    statements = [*builder.loads, *builder.stores]
    if directory_for(statements) or uses("world", statements):
        builder.setup += ["const vy_world *world = block->world;", *directory_for(statements)]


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
        builder.add_function(
            member, f"find_{component.name}", result, ["vy_entity entity"], [*body, "return value;"], reads=True
        )
