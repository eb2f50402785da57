"""The part of a kernel that reads and writes the system's own row, its table's shared values and the scene."""

from __future__ import annotations

from .. import model
from ..model import Combine, Form, Mode, SeedPolicy, Storage, names
from ..model.types import INTEGER_RANGES, builtin_name
from ..plan.in_place import is_struct_stored, needs_scalars
from ..plan.layout import Part, has_columns, leaves, whole
from .ctext import Members, assign, declare, indented
from .loop_builder import BYTE, LoopBuilder, Times, name_hash
from .overlays import LaidStruct
from .places import Binding, Place, place_of, spell_part
from .views import Viewed

Accessed = list[tuple[model.Access, model.Field]]


def identity(scalar: model.Type, combine: Combine) -> str:
    name = builtin_name(scalar)
    if combine is Combine.SUM:
        return "0"
    if name not in INTEGER_RANGES:
        return "VY_INFINITY" if combine is Combine.MIN else "-VY_INFINITY"
    if name[0] == "u":
        return f"UINT{name[1:]}_MAX" if combine is Combine.MIN else "0"
    return f"INT{name[1:]}_{'MAX' if combine is Combine.MIN else 'MIN'}"


def combine_into(total: str, value: str, scalar: model.Type, combine: Combine) -> str:
    name = builtin_name(scalar)
    if combine is not Combine.SUM:
        return f"{total} = {value} {'<' if combine is Combine.MIN else '>'} {total} ? {value} : {total};"
    if name[0] == "i":
        return f"{total} = (int{name[1:]}_t)((uint{name[1:]}_t){total} + (uint{name[1:]}_t){value});"
    return f"{total} += {value};"


def _combine_into_scene(builder: LoopBuilder, access: model.Access, field: model.Field, path: str) -> None:
    """Columns of what each row adds to the scene."""
    for part in leaves(field):
        extras = [
            f".combine = VY_COMBINE_{access.combine.name}",
            f".scalar = VY_KIND_{builtin_name(part.type).upper()}",
        ]
        extras += [".resets = true"] * (access.mode is Mode.REDUCE)
        place = place_of(builder.layout, access.component, field, part)
        binding = Binding("REDUCE", place, writes=True, extras=extras, type=part.type)
        binding.subject = spell_part(access.component, part)
        column = builder.bind((path, part.name, "out"), f"for_{path}.{part.name}", binding)
        builder.loads.append(f"out.{path}.{part.path} = {identity(part.type, access.combine)};")
        builder.stores.append(f"{column.name}[row] = out.{path}.{part.path};")


def declare_fields(
    builder: LoopBuilder, members: Members, name: str, component: model.Component, fields: list[model.Field]
) -> None:
    """Uses the component's own struct when that is what the fields come to."""
    if set(fields) == set(component.fields) and not any(field.transient for field in fields):
        members.add(name, f"{names.c_name(component)} {name}")
        return
    for field in fields:
        members.inner(name).add(names.member(field), declare(field.type, names.member(field), builder.root))


class OwnComponent:
    def __init__(self, builder: LoopBuilder, component: model.Component, accesses: list[model.Access]) -> None:
        self.builder = builder
        self.component = component
        self.member = names.view_member(component, builder.system.form)
        self.optional = accesses[0].optional
        self.is_scene = component.storage is Storage.SCENE
        order = {field: number for number, field in enumerate(component.fields)}
        self.accessed: Accessed = [(access, field) for access in accesses for field in access.fields]
        self.accessed.sort(key=lambda pair: order[pair[1]])
        self.read = [field for access, field in self.accessed if access.mode is Mode.READ]
        self.changed = [field for access, field in self.accessed if access.mode is not Mode.READ]
        self.constants: list[str] = []  # statements that need the vy_shared
        self.overlays = {side: each for side, each in builder.in_place.overlays.items() if each.component is component}
        self._cells: dict[str, str] = {}  # what each side is laid over, where that is in a bound column
        self._view_fills: dict[str, list[str]] = {"in": [], "out": []}
        self._view_stores: list[str] = []
        self.by_struct = self._goes_by_struct()

    def _goes_by_struct(self) -> bool:
        """Whether to bind the component as one column of structs, which costs one fetch a row and not one a scalar."""
        component, system = self.component, self.builder.system
        if not self.builder.per_row or not is_struct_stored(component) or needs_scalars(system, component):
            return False
        if self.overlays:
            return all(overlay.bound for overlay in self.overlays.values())
        return not any(isinstance(field.type, model.ArrayOf | model.BoundedListOf) for field in component.fields)

    def laid(self, side: str) -> LaidStruct:
        fields = self.read if side == "in" else self.changed
        return LaidStruct(self.builder, side, self.overlays[side], fields, self._cells.get(side, ""))

    def viewed(self, side: str) -> Viewed:
        fields, source = self.read if side == "in" else self.changed, self.builder.shared(self.component).name
        stores = self._view_stores if side == "out" else []
        return Viewed(self.component, source, self.optional, fields, self._view_fills[side], stores)

    def add(self) -> None:
        builder = self.builder
        seeded = builder.per_row and self.component.seed_policy is not SeedPolicy.NONE
        extended = seeded or self.component.has_creation_time
        self._declare(builder.inputs, self.read, extended)
        self._declare(builder.outputs, self.changed, extended=False)
        for access, field in self.accessed:
            if self.is_scene or field.shared:
                self._constant(access, field)
            else:
                self._per_entity(access, field)
        created = self._creation_time() if self.component.has_creation_time else None
        if seeded:
            self._seed(created)
        if self.optional:
            self._presence()
        else:
            builder.setup += self.constants

    def _declare(self, members: Members, fields: list[model.Field], extended: bool) -> None:
        builder = self.builder
        arrays = [
            each for each in fields if builder.system.form is Form.BLOCK and not self.is_scene and not each.shared
        ]
        if fields and not arrays and not extended:
            declare_fields(builder, members, self.member, self.component, fields)
            return
        for field in fields:
            if field in arrays:
                for part in leaves(field):
                    members.inner(self.member).add_array(part.path, part.type, builder.root, members is builder.inputs)
            else:
                members.inner(self.member).add(
                    names.member(field), declare(field.type, names.member(field), builder.root)
                )

    def _constant(self, access: model.Access, field: model.Field) -> None:
        if access.mode in (Mode.ACCUMULATE, Mode.REDUCE):
            _combine_into_scene(self.builder, access, field, self.member)
            return
        shared, name = self.builder.shared(self.component), names.c_name(self.component)
        path = f"{self.member}.{names.member(field)}"
        source = f"VY_SHARED({name}, {shared.name})->{names.member(field)}"
        side = "in" if access.mode is Mode.READ else "out"
        is_viewed = self.component in self.builder.in_place.views.get(side, ())
        (self._view_fills[side] if is_viewed else self.constants).append(assign(f"{side}.{path}", source, field.type))
        if access.mode is Mode.WRITE:
            shared.writes = True
            stores = self._view_stores if is_viewed else self.builder.stores
            stores.append(assign(source.replace("VY_SHARED", "VY_SCENE", 1), f"out.{path}", field.type))

    def _per_entity(self, access: model.Access, field: model.Field) -> None:
        builder, component = self.builder, self.component
        by_struct = self.by_struct and not has_columns(component, field)
        # Every entity has the column that holds a transient field of a Sparse or Map component.
        always_there = field.transient and component.storage is not Storage.TABLE
        guard = f"if (in.has_{names.snake(component.name)}) " if always_there and self.optional else ""
        side = "in" if access.mode is Mode.READ else "out"
        overlay = self.overlays.get(side)
        for part in [whole(field)] if by_struct and not overlay else leaves(field):
            is_laid = overlay and (not overlay.field or overlay.part == part)
            if overlay and is_laid and not overlay.bound:
                continue
            column = builder.column(component, *((None, Part("", "", component)) if by_struct else (field, part)))
            column.writes |= access.mode is not Mode.READ
            cell = f"{column.name}[row]" + (f".{part.path}" if by_struct else "")
            member = f"{side}.{self.member}.{part.path}"
            if overlay and is_laid:
                self._cells[side] = cell if overlay.field else f"{column.name}[row]"
            elif not builder.per_row:
                builder.arrays.append((member, column.name))
            elif access.mode is Mode.ACCUMULATE:
                builder.loads.append(f"{member} = {identity(part.type, access.combine)};")
                builder.stores.append(combine_into(cell, member, part.type, access.combine))
                if access.combine is Combine.SUM:
                    result = f"offsetof({builder.name}_out, {self.member}.{part.path})"
                    column.extras = [".accumulates = true", f".result = {result}"]
            else:
                builder.loads.append(assign(member, cell, part.type))
                builder.stores += [guard + assign(cell, member, part.type)] * (access.mode is Mode.WRITE)

    def _extra(self, name: str, c_type: str) -> str:
        name = names.unused(name, [names.member(field) for field in self.component.fields])
        self.builder.inputs.inner(self.member).add(name, f"{c_type} {name}")
        return f"in.{self.member}.{name}"

    def _creation_time(self) -> str:
        builder, component = self.builder, self.component
        created, age = self._extra("created", "vy_tick"), self._extra("age", "double")
        seconds = f"vy_age(block, {created})"
        if component not in builder.layout.created_column_ids:
            self.constants += [f"{created} = vy_created({builder.shared(component).name});", f"{age} = {seconds};"]
            return created
        if self.optional:
            seconds = f"in.has_{names.snake(component.name)} ? {seconds} : 0"
        column = builder.created(component).name
        builder.times.append(Times(column, lambda row: [f"{created} = {column}[{row}];", f"{age} = {seconds};"]))
        return created

    def _seed(self, created: str | None) -> None:
        policy, stream = self.component.seed_policy, name_hash(self.component.name)
        if created and policy is not SeedPolicy.ENTITY:
            stream = f"vy_hash2({stream}, {created})"
        if policy is SeedPolicy.RANDOM:
            stream = f"vy_hash2({stream}, world_seed)"
        self.builder.loads.append(f"{self._extra('seed', 'uint32_t')} = vy_hash2({stream}, bits);")

    def _presence(self) -> None:
        builder, component = self.builder, self.component
        has = f"has_{names.snake(component.name)}"
        builder.inputs.add(has, f"bool {has}")
        if component.storage is not Storage.TABLE:
            place = Place(builder.layout.component_ids[component], size="1")
            present = builder.bind((component, "has "), has, Binding("PRESENT", place, type=BYTE))
            builder.loads.append(f"in.{has} = {present.name}[row];")
            return
        builder.setup.append(f"in.{has} = {builder.shared(component).name} != NULL;")
        if self.constants:
            builder.setup += [f"if (in.{has}) {{", *indented(self.constants), "}"]
