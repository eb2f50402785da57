"""The statements that lay `in` or `out` over a large array of the body's own row, for each call of the body.

The kernel fills the struct's small members in a local variable, as it does without an overlay, and moves them across.
So it is done with the row before any bytes are borrowed, and comes back to it only when they are restored.
"""

from __future__ import annotations

from .. import model
from ..model import names
from ..plan.in_place import Overlay
from ..plan.layout import leaves
from .ctext import Members, assign, listed
from .loop_builder import Around, Laid, LoopBuilder
from .places import place_of


def _is_array(item: str | Members) -> bool:
    return isinstance(item, str) and item.endswith("]")


class LaidStruct:
    def __init__(self, builder: LoopBuilder, side: str, overlay: Overlay, fields: list[model.Field], cell: str) -> None:
        """`fields` are those of the component that this side has. `cell` is the array, if its column is bound."""
        self.builder, self.side, self.overlay, self.fields, self.cell = builder, side, overlay, fields, cell
        self.members = builder.inputs if side == "in" else builder.outputs
        self.member = names.view_member(overlay.component)

    def add(self) -> None:
        """Call it once the struct has all its members."""
        builder, side = self.builder, self.side
        type_, described, laid = f"{builder.name}_{side}", f"&{side}_overlay", f"{side}_laid"
        small = self._small_members()
        self._reorder()
        builder.declarations[side] = [
            *self._description(),
            f"{type_} {side}, {side}_spare;",
            f"vy_overlay_clear({described}, &{side});",
            f"vy_overlay_clear({described}, &{side}_spare);",
        ]
        lay = [
            f"char {side}_saved[sizeof {side} - sizeof {side}.{self._path()} + 1];",
            f"{type_} *{laid} = VY_CAST(vy_overlay_lay({described}, {side}_at, {side}_saved));",
            *(assign(f"{laid}->{path}", f"{side}.{path}", kind) for path, kind in small),
        ]
        lift = [assign(f"out.{path}", f"{laid}->{path}", kind) for path, kind in small if side == "out"]
        lift.append(f"vy_overlay_lift({described}, {side}_at, {side}_saved);")
        find = f"vy_cell_find(block, {described}, in.entity)"
        if self.overlay.bound:
            find = f"vy_cell_of_row(block, {described}, in.entity, &{self.cell}, row, rows)"
        load = [
            f"const vy_cell {side}_cell = {find};",
            f"const void *{side}_at = vy_overlay_load({described}, {side}_cell, &{side}_spare);",
        ]
        store = [f"vy_overlay_store({described}, out_cell, &out_spare);"] * (side == "out")
        direct = Around([f"const void *{side}_at = &{self.cell};", *lay], lift) if self.overlay.bound else None
        reach = f"vy_overlay_reach({described}, &{self.cell}, row, rows)"
        builder.laid[side] = Laid(Around([*load, *lay], [*lift, *store]), direct, reach)

    def _path(self) -> str:
        return f"{self.member}.{self.overlay.part.path}".rstrip(".")

    def _description(self) -> list[str]:
        overlay, type_ = self.overlay, f"{self.builder.name}_{self.side}"
        place = place_of(self.builder.layout, overlay.component, overlay.field, overlay.part)
        before = f"offsetof({type_}, {self._path()})"
        items = [f"{{{', '.join(place.positional())}}}", before, f"sizeof({type_}) - {before} - {place.size}"]
        items += [f"VY_ALIGNOF({type_})", str(overlay.in_order).lower()]
        return listed(f"static const vy_overlay {self.side}_overlay = {{", items, "};", margin=4)

    def _small_members(self) -> list[tuple[str, model.Type]]:
        """Each with a type that says how to assign it."""
        scalar, array = model.Builtin("u8"), model.ArrayOf(model.Builtin("u8"), 1)
        found: list[tuple[str, model.Type]] = [
            (name, array if _is_array(item) else scalar)
            for name, item in self.members.items.items()
            if name != self.member
        ]
        if not self.overlay.field:
            return found
        parts = [part for field in self.fields for part in leaves(field) if part != self.overlay.part]
        found += [(f"{self.member}.{part.path}", part.type) for part in parts]
        inner, own = self.members.items[self.member], set(map(names.member, self.fields))
        extras = [name for name in inner.items if name not in own] if isinstance(inner, Members) else []
        return found + [(f"{self.member}.{name}", scalar) for name in extras]

    def _reorder(self) -> None:
        """Puts the array first, where it is aligned as its cells are. Then most structs cover only the next row."""
        front: dict[str, str | Members] = {}
        if shift := self.overlay.shift:
            name = names.unused("shift_", self.members)
            front[name] = f"char {name}[{shift}]"
        self.members.items = {**front, self.member: self.members.items[self.member], **self.members.items}
