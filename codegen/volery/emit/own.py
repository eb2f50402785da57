"""A system's access to its own rows, its table and the scene."""

from __future__ import annotations

from .. import model, names
from ..check.types import INTEGER_RANGES, builtin_name
from ..layout import Part, has_columns, leaves, whole
from ..model import Combine, Form, Mode, SeedPolicy, Storage
from .ctext import Members, assign, declare, indented
from .frame import BYTE, Frame, name_hash
from .places import Binding, place_of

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


def _combine(total: str, value: str, scalar: model.Type, combine: Combine) -> str:
    name = builtin_name(scalar)
    if combine is not Combine.SUM:
        return f"{total} = {value} {'<' if combine is Combine.MIN else '>'} {total} ? {value} : {total};"
    if name[0] == "i":
        return f"{total} = (int{name[1:]}_t)((uint{name[1:]}_t){total} + (uint{name[1:]}_t){value});"
    return f"{total} += {value};"


def combine_elsewhere(frame: Frame, access: model.Access, field: model.Field, path: str, via: Binding | None) -> None:
    """Columns of what each row adds to another entity, or with no `via` to the scene."""
    for part in leaves(field):
        extras = [
            f".combine = VY_COMBINE_{access.combine.name}",
            f".scalar = VY_KIND_{builtin_name(part.type).upper()}",
        ]
        extras += [".resets = true"] * (access.mode is Mode.REDUCE)
        place = place_of(frame.layout, access.component, field, part)
        binding = Binding("REMOTE" if via else "REDUCE", place, writes=True, via=via, extras=extras, type=part.type)
        column = frame.bind((path, part.name, "out"), f"for_{path}.{part.name}", binding)
        frame.loads.append(f"out.{path}.{part.path} = {identity(part.type, access.combine)};")
        frame.stores.append(f"{column.name}[row] = out.{path}.{part.path};")


def declare_fields(
    frame: Frame, members: Members, name: str, component: model.Component, fields: list[model.Field]
) -> None:
    """Uses the component's own struct when that is what the fields come to."""
    if set(fields) == set(component.fields) and not any(field.transient for field in fields):
        members.add(name, f"{names.c_name(component)} {name}")
        return
    for field in fields:
        members.inner(name).add(names.member(field), declare(field.type, names.member(field), frame.root))


class OwnComponent:
    def __init__(self, frame: Frame, component: model.Component, accesses: list[model.Access]) -> None:
        self.frame = frame
        self.component = component
        self.member = names.view_member(component, frame.system.form)
        self.optional = accesses[0].optional
        self.is_scene = component.storage is Storage.SCENE
        order = {field: number for number, field in enumerate(component.fields)}
        self.accessed: Accessed = [(access, field) for access in accesses for field in access.fields]
        self.accessed.sort(key=lambda pair: order[pair[1]])
        self.read = [field for access, field in self.accessed if access.mode is Mode.READ]
        self.changed = [field for access, field in self.accessed if access.mode is not Mode.READ]
        self.constants: list[str] = []  # statements that need the vy_shared
        self.by_struct = self._goes_by_struct()

    def _goes_by_struct(self) -> bool:
        """Where values are structs, one column of them takes one search or none, and not one for each scalar."""
        component, system = self.component, self.frame.system
        if not self.frame.per_row or not (component.packed or component.storage in (Storage.SPARSE, Storage.MAP)):
            return False
        for access in system.accesses:
            is_route = isinstance(access.via, model.FieldRef) and access.via.component is component
            if is_route or (access.component is component and access.mode in (Mode.LOOKUP, Mode.ACCUMULATE)):
                return False
        return not any(isinstance(field.type, model.ArrayOf) for field in component.fields)

    def add(self) -> None:
        frame = self.frame
        seeded = frame.per_row and self.component.seed_policy is not SeedPolicy.NONE
        extended = seeded or self.component.has_creation_time
        self._declare(frame.inputs, self.read, extended)
        self._declare(frame.outputs, self.changed, extended=False)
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
            frame.setup += self.constants

    def _declare(self, members: Members, fields: list[model.Field], extended: bool) -> None:
        frame = self.frame
        arrays = [each for each in fields if frame.system.form is Form.BLOCK and not self.is_scene and not each.shared]
        if fields and not arrays and not extended:
            declare_fields(frame, members, self.member, self.component, fields)
            return
        for field in fields:
            if field in arrays:
                for part in leaves(field):
                    members.inner(self.member).add_array(part.path, part.type, frame.root, members is frame.inputs)
            else:
                members.inner(self.member).add(
                    names.member(field), declare(field.type, names.member(field), frame.root)
                )

    def _constant(self, access: model.Access, field: model.Field) -> None:
        if access.mode in (Mode.ACCUMULATE, Mode.REDUCE):
            combine_elsewhere(self.frame, access, field, self.member, None)
            return
        shared, name = self.frame.shared(self.component), names.c_name(self.component)
        path = f"{self.member}.{names.member(field)}"
        source = f"VY_SHARED({name}, {shared.name})->{names.member(field)}"
        self.constants.append(assign(f"{'in' if access.mode is Mode.READ else 'out'}.{path}", source, field.type))
        if access.mode is Mode.WRITE:
            shared.writes = True
            self.frame.stores.append(assign(source.replace("VY_SHARED", "VY_SCENE", 1), f"out.{path}", field.type))

    def _per_entity(self, access: model.Access, field: model.Field) -> None:
        frame, component = self.frame, self.component
        by_struct = self.by_struct and not has_columns(component, field)
        # Every entity has the column that holds a transient field of a Sparse or Map component.
        always_there = field.transient and component.storage is not Storage.TABLE
        guard = f"if (in.has_{names.snake(component.name)}) " if always_there and self.optional else ""
        for part in [whole(field)] if by_struct else leaves(field):
            column = frame.column(component, *((None, Part("", "", component)) if by_struct else (field, part)))
            column.writes |= access.mode is not Mode.READ
            cell = f"{column.name}[row]" + (f".{part.path}" if by_struct else "")
            member = f"{'in' if access.mode is Mode.READ else 'out'}.{self.member}.{part.path}"
            if not frame.per_row:
                frame.setup.append(f"{member} = VY_CAST({column.name});")
            elif access.mode is Mode.ACCUMULATE:
                frame.loads.append(f"{member} = {identity(part.type, access.combine)};")
                frame.stores.append(_combine(cell, member, part.type, access.combine))
                if access.combine is Combine.SUM:
                    result = f"offsetof({frame.name}_out, {self.member}.{part.path})"
                    column.extras = [".accumulates = true", f".result = {result}"]
            else:
                frame.loads.append(assign(member, cell, part.type))
                frame.stores += [guard + assign(cell, member, part.type)] * (access.mode is Mode.WRITE)

    def _extra(self, name: str, c_type: str) -> str:
        name = names.unused(name, [names.member(field) for field in self.component.fields])
        self.frame.inputs.inner(self.member).add(name, f"{c_type} {name}")
        return f"in.{self.member}.{name}"

    def _creation_time(self) -> str:
        shared, created = self.frame.shared(self.component).name, self._extra("created", "vy_tick")
        self.constants.append(f"{created} = vy_created({shared});")
        self.constants.append(f"{self._extra('age', 'double')} = vy_age(block, {shared});")
        return created

    def _seed(self, created: str | None) -> None:
        policy, stream = self.component.seed_policy, name_hash(self.component.name)
        if created and policy is not SeedPolicy.ENTITY:
            stream = f"vy_hash2({stream}, {created})"
        if policy is SeedPolicy.RANDOM:
            stream = f"vy_hash2({stream}, world_seed)"
        self.frame.loads.append(f"{self._extra('seed', 'uint32_t')} = vy_hash2({stream}, bits);")

    def _presence(self) -> None:
        frame, component = self.frame, self.component
        has = f"has_{names.snake(component.name)}"
        frame.inputs.add(has, f"bool {has}")
        if component.storage is not Storage.TABLE:
            place = f"{{.component = {frame.layout.ids[component]}, .size = 1}}"
            present = frame.bind((component, "has "), has, Binding("PRESENT", place, type=BYTE))
            frame.loads.append(f"in.{has} = {present.name}[row];")
            return
        frame.setup.append(f"in.{has} = {frame.shared(component).name} != NULL;")
        if self.constants:
            frame.setup += [f"if (in.{has}) {{", *indented(self.constants), "}"]
