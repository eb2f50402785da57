"""The statements that give a body large Scene components and shared fields where they lie, or in a copy that lasts.

The struct then lives outside the kernel. Its large members come first, and are filled only where it is a copy.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from .. import model
from ..model import names
from ..model.types import is_huge
from ..plan.in_place import is_constant, kept_fields
from .ctext import Members, declare, indented
from .loop_builder import LoopBuilder


class Viewed(NamedTuple):
    component: model.Component
    source: str  # its vy_shared
    optional: bool
    fields: list[model.Field]  # all that this side has of it
    fills: list[str]
    stores: list[str]


def through_pointer(side: str, lines: list[str]) -> list[str]:
    """Respells statements for a struct that the kernel has a pointer to."""
    member, whole = re.compile(rf"(?<![\w.>]){side}\."), re.compile(rf"&{side}(?=[,)])")
    return [member.sub(f"{side}->", whole.sub(side, line)) for line in lines]


def _mirror(builder: LoopBuilder, members: Members, viewed: Viewed) -> dict[str, str | Members]:
    """The members that start the struct, with each field where the component's own struct has it."""
    name = names.view_member(viewed.component, builder.system.form)
    inner = members.items[name]
    if isinstance(inner, str):
        return {name: inner}
    # A lone field is padded from outside, which leaves the size of its struct alone.
    is_lone = len(inner.items) == 1
    mirrored: dict[str, str | Members] = {}
    for number, field in enumerate(kept_fields(viewed.component)):
        if field in viewed.fields and (builder.per_row or is_constant(viewed.component, field)):
            key = name if is_lone else names.member(field)
            mirrored[key] = inner if is_lone else inner.items[key]
        else:
            unused = names.unused(f"unused_{number}_", members if is_lone else inner)
            mirrored[unused] = declare(field.type, unused, builder.root)
    if is_lone:
        return mirrored
    inner.items = {**mirrored, **inner.items}
    return {name: inner}


def _fill(side: str, number: int, member: str, viewed: Viewed) -> list[str]:
    fills = viewed.fills
    if viewed.optional:
        zero = f"memset(&{side}.{member}, 0, sizeof {side}.{member});"
        fills = [f"if ({viewed.source}) {{", *indented(fills), "} else {", *indented([zero]), "}"]
    return [f"if (vy_view_lacks({side}_view, {number}, {viewed.source})) {{", *indented(fills), "}"]


def _varying(inner: str | Members, viewed: Viewed) -> list[str]:
    """The members beside the constant fields, which the kernel writes even in place."""
    constant = {names.member(field) for field in viewed.fields if is_constant(viewed.component, field)}
    every = map(names.member, viewed.fields) if isinstance(inner, str) else inner.items
    return [name for name in every if name not in constant]


def _open(builder: LoopBuilder, side: str, home: str) -> list[str]:
    spare = f"&{side}_spare, sizeof {side}_spare"
    return [
        f"{builder.name}_{side} {side}_spare;",
        f"const vy_view {side}_view = vy_view_open({'block' if side == 'in' else 'NULL'}, {home}, {spare});",
    ]


def _open_off_stack(builder: LoopBuilder, side: str, home: str) -> list[str]:
    arguments = f"block, {home}, sizeof({builder.name}_{side}), {'true' if side == 'out' else 'false'}"
    leave = ["vy_view_close(in_view);"] * (side == "out" and "in" in builder.in_place.views) + ["return;"]
    opened = f"const vy_view {side}_view = vy_view_open_large({arguments});"
    return [opened, f"if (!{side}_view.at) {{", *indented(leave), "}"]


def add_view(builder: LoopBuilder, side: str, all_viewed: list[Viewed]) -> None:
    """Call it once the struct has all its members."""
    members, type_ = builder.inputs if side == "in" else builder.outputs, f"{builder.name}_{side}"
    large = {names.view_member(each.component, builder.system.form): each for each in all_viewed}
    varying = [f"{side}.{name}.{each}" for name in large for each in _varying(members.items[name], large[name])]
    first = all_viewed[0]
    is_written = side == "in" and first.component in builder.in_place.views.get("out", ())
    has_home = len(all_viewed) == 1 and not is_written
    front = _mirror(builder, members, first) if has_home else {name: members.items[name] for name in large}
    members.items = {**front, **members.items}

    home = f"{first.source}, sizeof({names.c_name(first.component)})" if has_home else "NULL, 0"
    opening = _open_off_stack if any(is_huge(each.component) for each in all_viewed) else _open
    builder.declarations[side] = [
        *opening(builder, side, home),
        f"{type_} *const {side} = VY_CAST({side}_view.at);",
        *(line for number, name in enumerate(large) for line in _fill(side, number, name, large[name])),
    ]
    if stores := [line for each in all_viewed for line in each.stores]:
        builder.closing += [f"if (!{side}_view.in_place) {{", *indented(stores), "}"]
    last = [*front][-1]
    builder.closing += [
        *(f"memset((void *)&{each}, 0, sizeof {each});" for each in varying),
        f"const size_t {side}_rest = offsetof({type_}, {last}) + sizeof {side}.{last};",
        f"memset((char *){side} + {side}_rest, 0, sizeof *{side} - {side}_rest);",
        f"vy_view_close({side}_view);",
    ]
