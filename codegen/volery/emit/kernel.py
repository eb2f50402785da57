"""systems.h: each system's `in` and `out`, and the loop that fills them and calls the body."""

from __future__ import annotations

import re
from typing import NamedTuple

from .. import model
from ..model import Combine, Form, Mode, Storage, names
from ..model.types import FLOATS, VECTOR_LENGTHS, holds
from ..plan.ids import Id
from ..plan.layout import Layout, leaves, whole
from ..plan.steps import Step, defers
from .commands import add_commands
from .ctext import comment, listed
from .hierarchy import add_hierarchy
from .loop_builder import Function, LoopBuilder, name_hash
from .loops import each_row, times_of, whole_block
from .other_entities import Route, add_free_lookups, add_route, finish_routes
from .own_row import OwnComponent
from .places import Binding
from .search import add_search, batched_rows
from .views import add_view, through_pointer


class KernelView(NamedTuple):
    name: str
    linked_as: str
    place: str
    comment: list[str]
    results: list[tuple[str, list[str]]]
    inputs: list[str]
    outputs: list[str]
    functions: list[Function]
    loop_signature: list[str]
    loop: list[str]
    call: list[str]
    searches: bool
    stores: str
    held_calls: list[str]
    probe: Id | None  # the system's id, if it can be probed


def _has_floats(type_: model.Type) -> bool:
    return any(holds(type_, name) for name in (*FLOATS, *VECTOR_LENGTHS, "quat", "color"))


def _is_one_column(type_: model.Type) -> bool:
    """Whether it is, or holds, a value that is not split into a column for each scalar."""
    if isinstance(type_, model.Record):
        return any(_is_one_column(field.type) for field in type_.fields)
    return isinstance(type_, model.ArrayOf | model.BoundedListOf | model.OptionalOf) and _has_floats(type_)


def _may_store_floats_together(system: model.System) -> bool:
    """Some versions of gcc fuse operations whose results lie side by side: see volery/internal/kernel_options.h."""
    if system.resources_written or "spawn" in system.bare_commands:
        return True
    if any(_has_floats(each) for each in (*system.adds, *system.sets, *system.sends)):
        return True
    for access in system.accesses:
        component = access.component
        in_structs = component.packed or component.storage not in (Storage.TABLE, Storage.BITSET) or access.via
        for field in () if access.mode in (Mode.READ, Mode.LOOKUP) else access.fields:
            if _has_floats(field.type) if in_structs else _is_one_column(field.type):
                return True
    return False


class Kernel(LoopBuilder):
    def __init__(self, layout: Layout, step: Step) -> None:
        super().__init__(layout, step)
        if step.marks:
            self.entities()
        for field in step.clears:
            for part in leaves(field):
                self.column(step.required[0], field, part).writes = True
        if step.has_body:
            self._add_built_ins()
            self._add_accesses()

    def _input(self, c_type: str, name: str, value: str, per_row: bool = False) -> None:
        self.inputs.add(name, f"{c_type}{'' if c_type.endswith('*') else ' '}{name}")
        (self.loads if per_row else self.setup).append(f"in.{name} = {value};")

    def _add_built_ins(self) -> None:
        for c_type, name in (("vy_tick", "tick"), ("double", "time"), ("float", "dt")):
            self._input(c_type, name, f"block->{name}")
        stream = f"vy_hash2(vy_hash2({name_hash(self.system.name)}, block->seed), block->tick)"
        if self.per_row:
            self._input("vy_entity", "entity", f"{self.entities().name}[row]", per_row=True)
            self.setup += ["const uint32_t world_seed = block->seed;", f"const uint32_t stream = {stream};"]
            self.loads.append("const uint32_t bits = vy_entity_bits(in.entity);")
            self._input("uint32_t", "seed", "vy_hash2(world_seed, bits)", per_row=True)
            self._input("uint32_t", "random", "vy_hash2(stream, bits)", per_row=True)
            return
        self._input("uint32_t", "seed", "block->seed")
        self._input("uint32_t", "random", stream)
        if self.system.form is Form.BLOCK:
            self._input("uint32_t", "count", "block->count")
            self.inputs.add("entities", "const vy_entity *entities")
            self.arrays.append(("in.entities", self.entities().name))

    def _add_accesses(self) -> None:
        own: dict[model.Component, list[model.Access]] = {}
        routes: dict[Route, list[model.Access]] = {}
        free = []
        for access in self.system.accesses:
            if access.via:
                routes.setdefault(access.via, []).append(access)
            elif access.mode is Mode.LOOKUP:
                free.append(access)
            else:
                own.setdefault(access.component, []).append(access)
        components = {component: OwnComponent(self, component, accesses) for component, accesses in own.items()}
        for each in components.values():
            each.add()
        self._add_queries()
        self._add_objects()
        add_free_lookups(self, free)
        add_commands(self)
        for route, accesses in routes.items():
            add_route(self, route, accesses)
        finish_routes(self)
        if self.system.reads_hierarchy:
            add_hierarchy(self)
        for side, overlay in self.in_place.overlays.items():
            components[overlay.component].laid(side).add()
        for side, viewed in self.in_place.views.items():
            add_view(self, side, [components[each].viewed(side) for each in viewed])

    def _add_queries(self) -> None:
        for query in self.system.ranks:
            holder, name = self.layout.schedule.rank_holders[query], names.view_member(query, self.system.form)
            column = self.column(holder, holder.fields[0], whole(holder.fields[0])).name
            self.inputs.inner(name).add("rank", "uint32_t rank" if self.per_row else "const uint32_t *rank")
            if self.per_row:
                self.loads.append(f"in.{name}.rank = {column}[row];")
            else:
                self.arrays.append((f"in.{name}.rank", column))
        for query in self.system.counts:
            name = names.view_member(query, self.system.form)
            binding = Binding("COUNT", extras=[f".id = {self.layout.query_ids[query]}"])
            count = self.bind((query, "count"), f"{names.snake(query.name)}_count", binding)
            self.inputs.inner(name).add("count", "uint32_t count")
            self.setup.append(f"in.{name}.count = *(const uint32_t *){count.name};")
        for query in self.system.listed:
            name = names.view_member(query)
            binding = Binding("LISTING", extras=[f".id = {self.layout.query_ids[query]}"])
            entities = self.bind((query, "entities"), f"{names.snake(query.name)}_entities", binding)
            self.inputs.inner(name).add("entities", "const vy_entity *entities")
            self.setup.append(f"in.{name}.entities = VY_CAST({entities.name});")

    def _object(self, source: str, declaration: model.Declaration) -> tuple[str, Binding]:
        binding = Binding(source, extras=[f".id = {self.layout.declaration_ids[declaration]}"])
        member = names.view_member(declaration, self.system.form)
        return member, self.bind(declaration, names.snake(declaration.name), binding)

    def _add_objects(self) -> None:
        system = self.system
        for resource in system.resources_read:
            member, binding = self._object("RESOURCE", resource)
            self._input(f"const {names.c_name(resource)} *", member, f"VY_CAST({binding.name})")
        for resource in system.resources_written:
            member, binding = self._object("RESOURCE", resource)
            binding.writes = True
            self.outputs.add(member, f"{names.c_name(resource)} *{member}")
            self.setup.append(f"out.{member} = VY_CAST({binding.name});")
        for index in system.indexes:
            member, binding = self._object("INDEX", index)
            if system.search and system.search.index is index:
                add_search(self, system.search, binding.name)
            else:
                self._input(
                    f"const {names.c_name(index) if index.by_value else 'vy_space'} *",
                    member,
                    f"VY_CAST({binding.name})",
                )
        if event := system.receives:
            member, items = names.view_member(event), f"const {names.c_name(event)} *"
            inbox = self.bind(event, "events", Binding("INBOX")).name
            self.inputs.inner(member).add("items", f"{items}items")
            self.inputs.inner(member).add("count", "uint32_t count")
            self.loads.append(f"in.{member}.items = ({items})((const vy_list *){inbox})[row].items;")
            self.loads.append(f"in.{member}.count = ((const vy_list *){inbox})[row].count;")

    def _can_be_probed(self) -> bool:
        system = self.system
        sums = any(each.mode is Mode.ACCUMULATE and each.combine is Combine.SUM for each in system.accesses)
        has_effects = defers(system) or system.receives or system.resources_written or system.trigger
        return self.per_row and sums and not has_effects

    def view(self) -> KernelView:
        name, system, place, bindings = self.name, self.system, names.place(self.system), self.bindings
        functions = {"body": f"{name}_function"}
        if system.search and self.step.has_body:
            self.loads[:0] = times_of(self, "row")
            run = batched_rows(self, system.search)
            functions["search"] = f"{name}_search_function"
        else:
            run = each_row(self) if self.per_row else whole_block(self)
        loop = [*self.declarations["in"], *self.declarations["out"], *self.setup, *run, *self.closing]
        for side in self.in_place.views:
            loop = through_pointer(side, loop)
        # Some columns serve the runtime alone, such as the entities that a step marks.
        variables = set(re.findall(r"(?<![\w.])\w+", "\n".join(loop)))
        used = {number: binding for number, binding in enumerate(bindings) if binding.name in variables}
        parameters = ["const vy_block *block", *(f"{type_} *{each}" for each, type_ in functions.items())]
        parameters += [*map(self.parameter, used.values())]
        arguments = ["block", *functions, *(f"VY_CAST(block->data[{number}])" for number in used)]
        return KernelView(
            name=name,
            linked_as=name if system.layer == self.root else f"{self.root}_{name}",
            place=place,
            comment=comment(f"{system.name}{': ' * bool(system.doc)}{system.doc}"),
            results=[(result, members.lines()) for result, members in self.results.items()],
            inputs=self.inputs.lines(f"{name}_reads", place),
            outputs=self.outputs.lines(f"{name}_writes", place),
            functions=self.functions,
            loop_signature=listed(f"VY_LOOP void {name}_loop(", parameters, ") {"),
            loop=loop,
            call=listed(f"{name}_loop(", arguments, ");", margin=4),
            searches="search" in functions,
            stores="STRUCTS" if _may_store_floats_together(system) else "COLUMNS",
            held_calls=self.held_calls,
            probe=self.layout.system_ids[self.step] if self._can_be_probed() else None,
        )
