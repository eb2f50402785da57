"""`accumulate via`: a struct of what one row adds to other entities, and the code that adds it, now or later."""

from __future__ import annotations

from .. import model
from ..model import Storage, names
from ..plan.layout import Part, leaves
from .ctext import Members, declare, indented, listed, uses
from .loop_builder import Function, LoopBuilder, Sums
from .own_row import combine_into, identity
from .places import Binding, Place, cell, place_of

_Piece = tuple[model.Access, model.Field, Part]


def _path(route: Sums, piece: _Piece) -> str:
    return f"{route.route}.{names.view_member(piece[0].component)}.{piece[2].path}"


def _add_component(builder: LoopBuilder, entity: str, pieces: dict[str, _Piece]) -> list[str]:
    """Adds to one component of one entity. `pieces` has each scalar by the expression for what is added."""
    layout, component = builder.layout, next(iter(pieces.values()))[0].component
    lines = []
    for value, (access, field, part) in pieces.items():
        if component.storage is Storage.TABLE:
            total = cell(layout, component, field, part, "at.columns", "at.row", const=False)
        else:
            total = f"(({names.c_name(component)} *)cells)->{part.path}"
        lines.append(combine_into(total, value, part.type, access.combine))
    if component in layout.watchers:
        changes = " || ".join(
            f"{value} != {identity(piece[2].type, piece[0].combine)}" for value, piece in pieces.items()
        )
        lines.append(f"if ({changes}) vy_touch_entity(world, {entity}, {layout.component_ids[component]});")
    if component.storage is Storage.TABLE:
        probe = layout.probe_column_id(component, [field for _, field, _ in pieces.values()])
        return [f"if (at.columns[{probe}]) {{", *indented(lines), "}"]
    place = place_of(layout, component, None, Part("", "", component))
    find = [
        *listed("const vy_place place = {", place.positional(), "};", margin=12),
        f"void *cells = vy_place_find(world, {entity}, &place);",
    ]
    return ["{", *indented([*find, "if (cells) {", *indented(lines), "}"]), "}"]


def _add_route(builder: LoopBuilder, route: Sums, struct: str) -> tuple[list[str], list[str]]:
    """Adds one route's members to the struct, and a function that adds them to their target.

    Returns its call from the kernel, and from the loop over sums that have waited.
    """
    members = builder.results[struct]
    entity = names.unused(f"{route.route}_entity", members)
    members.add(entity, f"vy_entity {entity}")
    builder.stores.append(f"sums.{entity} = {route.ids.name}[row];")
    by_component: dict[model.Component, dict[str, _Piece]] = {}
    for piece in (
        (access, field, part) for access in route.accesses for field in access.fields for part in leaves(field)
    ):
        path, type_ = _path(route, piece), piece[2].type
        member = names.unused(path.replace(".", "_"), members)
        members.add(member, declare(type_, member, builder.root))
        builder.loads.append(f"out.{path} = {identity(type_, piece[0].combine)};")
        builder.stores.append(f"sums.{member} = out.{path};")
        by_component.setdefault(piece[0].component, {})[f"sums->{member}"] = piece
    body = [line for pieces in by_component.values() for line in _add_component(builder, f"sums->{entity}", pieces)]
    parameters, now, later = [f"const {struct} *sums"], ["&sums"], ["sums"]
    if uses("world", body):
        parameters, now, later = [*parameters, "const vy_world *world"], [*now, "world"], [*later, "world"]
    if any(each.storage is Storage.TABLE for each in by_component):
        parameters.append("vy_location at")
        found = not route.may_change and builder.locations.get(route.ids)
        # A spawn that gets its real id at once may move the records.
        directory = "vy_directory_of(world)" if "spawn" in builder.system.bare_commands else "directory"
        now.append(found or f"vy_locate({directory}, sums.{entity})")
        later.append(f"vy_locate(directory, sums->{entity})")
    function = f"vy_add_{len(builder.functions)}_{builder.name}"
    builder.functions.append(Function(listed(f"VY_LOOP void {function}(", parameters, ") {"), body))
    in_share = [
        f"if (vy_in_share(sums->{entity}, share, shares)) {{",
        *indented(listed(f"{function}(", later, ");", margin=12)),
        "}",
    ]
    return listed(f"{function}(", now, ");", margin=12), in_share


def add_sums(builder: LoopBuilder) -> None:
    if not builder.sums:
        return
    struct = f"vy_sums_{builder.name}"
    builder.results[struct] = Members()
    builder.stores.append(f"{struct} sums;")
    calls = [_add_route(builder, route, struct) for route in builder.sums]
    now, later = ([line for call in calls for line in call[side]] for side in (0, 1))
    parameters = ["const vy_world *world", "const void *rows", "size_t count", "uint32_t share", "uint32_t shares"]
    body = [
        *directory_for(later),
        f"for (const {struct} *sums = VY_CAST(rows), *end = sums + count; sums < end; sums++) {{",
        *indented(later),
        "}",
    ]
    builder.functions.append(Function(listed(f"static inline void {builder.adder}(", parameters, ") {"), body))

    room = Binding("SUMS", Place(size=f"sizeof({struct})"), writes=True, subject="sums for other entities")
    waiting = builder.bind("sums", "waiting", room).name
    builder.stores += [
        f"if ({waiting}) {{",
        f"    (({struct} *){waiting})[row] = sums;",
        "} else {",
        *indented(now),
        "}",
    ]


def directory_for(statements: list[str]) -> list[str]:
    """Declares the directory, if they use it."""
    return ["const vy_directory directory = vy_directory_of(world);"] * uses("directory", statements)
