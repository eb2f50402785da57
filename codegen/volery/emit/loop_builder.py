"""Collects the pieces of one system's kernel: the members of `in` and `out`, the pointers that the runtime passes
(its bindings), and the statements before and after the body.
"""

from __future__ import annotations

import zlib
from collections.abc import Callable
from typing import NamedTuple

from .. import model
from ..model import Form, names
from ..plan.in_place import plan_in_place
from ..plan.layout import CREATED, Layout, Part, has_columns
from ..plan.steps import Step
from .ctext import Members, declare, listed, size_of
from .places import ENTITY_PLACE, Binding, Place, place_of, spell_part

ENTITY = model.Builtin("entity")
BYTE = model.Builtin("u8")

_LOCALS = (
    "block",
    "body",
    "in",
    "out",
    "row",
    "rows",
    "bits",
    "stream",
    "world_seed",
    "memcpy",
    "first",
    "end",
    "held",
    "held_rows",
)
_ROUTE_LOCALS = ("world", "directory", "count", "ids", "at", "cells", "targets", "sums", "place")
_IN_PLACE_LOCALS = tuple(
    f"{side}_{job}"
    for side in ("in", "out")
    for job in ("overlay", "spare", "cell", "at", "saved", "laid", "view", "rest")
)
_SEARCH_LOCALS = ("search", "searches", "counts", "found", "lane", "lanes", "place")


class Function(NamedTuple):
    """A generated function that a member of `in` or `out` points to."""

    signature: list[str]
    body: list[str]


class Times(NamedTuple):
    """A column of creation times, and how a body comes to see them."""

    column: str
    assignments: Callable[[str], list[str]]  # given the row to take the time from


class Around(NamedTuple):
    """Statements on each side of the call of the body."""

    before: list[str]
    after: list[str]


class Laid(NamedTuple):
    """How `in` or `out` is laid over a row."""

    checked: Around  # for any row
    direct: Around | None  # for the rows up to `reach`, if their column is bound
    reach: str


def name_hash(name: str) -> str:
    return f"0x{zlib.crc32(name.encode()):08x}U"


class Sums(NamedTuple):
    """What a row adds to the entity that one route leads to."""

    route: str  # its member of `out`
    ids: Binding
    accesses: list[model.Access]
    may_change: bool  # the body writes the field, and the sums go where it then leads


class LoopBuilder:
    def __init__(self, layout: Layout, step: Step) -> None:
        self.layout = layout
        self.root = layout.schema.name
        self.step = step
        self.system = step.system
        self.name = names.c_name(step.system)
        self.per_row = step.system.form is Form.ENTITY
        self.inputs, self.outputs = Members(), Members()
        self.results: dict[str, Members] = {}  # the structs that lookups return
        self.functions: list[Function] = []
        self.in_place = plan_in_place(layout.schedule, step)
        self.declarations = {side: [f"{self.name}_{side} {side} = VY_ZERO;"] for side in ("in", "out")}
        self.sums: list[Sums] = []  # for each route that it accumulates through
        self.held_calls: list[str] = []  # one to each function whose commands wait until the block is done
        self.adder = f"vy_add_sums_{self.name}"
        self.laid: dict[str, Laid] = {}  # by side
        self.setup: list[str] = []  # before the first row
        self.loads: list[str] = []  # before the body
        self.stores: list[str] = []  # after it
        self.closing: list[str] = []  # after the last row
        self.arrays: list[tuple[str, str]] = []  # each member of a `per block` body that is a column, and that column
        self.times: list[Times] = []
        self._bindings: dict[object, Binding] = {}
        self.locations: dict[Binding, str] = {}
        self._taken = {*_LOCALS, *_IN_PLACE_LOCALS, *_ROUTE_LOCALS, *(_SEARCH_LOCALS if step.system.search else ())}

    @property
    def bindings(self) -> list[Binding]:
        return sorted(self._bindings.values(), key=lambda binding: not binding.direct)

    def bind(self, key: object, name: str, binding: Binding) -> Binding:
        """Gives the earlier binding if there is one with this key, so that no two pointers lead to one column."""
        if key not in self._bindings:
            name = name.replace(".", "_")
            # All of a layer's names, macros too, start with its prefix.
            clashes = "_" in name and name.startswith(self.layout.prefixes)
            binding.name = names.unused(f"the_{name}" if clashes else name, self._taken)
            self._taken.add(binding.name)
        return self._bindings.setdefault(key, binding)

    def entities(self) -> Binding:
        return self.bind("entities", "entities", Binding("ENTITIES", ENTITY_PLACE, direct=True, type=ENTITY))

    def column(self, component: model.Component, field: model.Field | None, part: Part) -> Binding:
        """A piece of a field of the system's own rows, or with no field the whole component."""
        layout = self.layout
        scratch = (field, part.name) in layout.scratch_offsets
        plain = has_columns(component, field) if field else component.storage is model.Storage.TABLE
        direct = plain and not scratch and (component.core or component in self.step.required)
        binding = Binding("SCRATCH" if scratch else "FIELD", place_of(layout, component, field, part), direct)
        binding.type, binding.subject = part.type, spell_part(component, part)
        owner = names.snake(component.name).replace("(", "_").replace(")", "")
        return self.bind((component, part.name), f"{owner}.{part.name}" if field else owner, binding)

    def created(self, component: model.Component) -> Binding:
        """The creation times of the system's own rows."""
        size = size_of(CREATED.type, self.root)
        place = Place(self.layout.component_ids[component], self.layout.created_column_ids[component], size, size=size)
        binding = Binding("FIELD", place, component.core or component in self.step.required, type=CREATED.type)
        binding.subject = f"when {component.name} was created"
        return self.bind((component, "created "), f"{names.snake(component.name)}_created", binding)

    def shared(self, component: model.Component) -> Binding:
        """The vy_shared of a Table or Scene component."""
        source = "SHARED" if component in self.layout.shared_column_ids else "SCENE"
        place = Place(self.layout.component_ids[component], self.layout.shared_column_ids.get(component))
        binding = Binding(source, place, subject=component.name)
        return self.bind((component, None), f"{names.snake(component.name)}_{source.lower()}", binding)

    def location(self, ids: Binding) -> str:
        """The variable that has the vy_location of the entity that this row's `via` field names before the body."""
        if ids not in self.locations:
            name = self.locations[ids] = names.unused(f"{ids.name}_at", self._taken)
            self._taken.add(name)
            self.loads.append(f"const vy_location {name} = vy_locate(directory, {ids.name}[row]);")
        return self.locations[ids]

    def add_function(
        self, member: str, name: str, result: str, parameters: list[str], body: list[str], reads: bool = False
    ) -> None:
        """Adds a function that the body calls through a member of `in` or `out`, which is also its first argument."""
        side = "in" if reads else "out"
        members = self.inputs if side == "in" else self.outputs
        parameters = [f"{'const ' * (side == 'in')}{self.name}_{side} *{side}", *parameters]
        if "block_" not in members:
            members.add("block_", "const vy_block *block_")
            self.setup.append(f"{side}.block_ = block;")
        members.add(member, f"{result} (*{member})({', '.join(parameters)})")
        # Right before each call of the body, where the C compiler sees it, and so can inline the function.
        self.loads.append(f"{side}.{member} = {self.name}_{name};")
        self.functions.append(Function(listed(f"static inline {result} {self.name}_{name}(", parameters, ") {"), body))

    def parameter(self, binding: Binding) -> str:
        if not binding.type:
            return f"{'' if binding.writes else 'const '}void *{binding.name}"
        # gcc does not vectorise a load of bool.
        cells = BYTE if self.per_row and binding.type == model.Builtin("bool") else binding.type
        return declare(cells, f"*VY_RESTRICT {binding.name}", self.root, const=not binding.writes)
