"""Decides which large members of a system's `in` and `out` are used where they lie, and not copied.

A struct can lie in one place only, so each of the two gets either an *overlay*, on an array of the body's own row, or a
*view*, of Scene components and shared fields. `volery/internal/in_place.h` says how they work.
"""

from __future__ import annotations

from typing import NamedTuple

from .. import model
from ..model import Form, Mode, SeedPolicy, Storage
from ..model.types import holds, is_huge, shape
from .fusion import Kind
from .layout import Part, leaves
from .schedule import Schedule, Stage
from .steps import Step, outside_tables

LARGE_CELL = 192  # bytes. A copy of less, for each row, costs no more than an overlay does.
LARGE_CONSTANT = 512  # the same, for each block

_WORD = 8  # the largest alignment

_Fields = dict[model.Component, list[model.Field]]


class Overlay(NamedTuple):
    component: model.Component
    field: model.Field | None  # None for the whole of a component that is stored as a struct
    part: Part
    bound: bool  # the kernel is given its column; otherwise it finds each row's cell
    in_order: bool  # the stage goes through the cells in the order in which they are stored
    shift: int = 0  # bytes to put before the component's member, so that the array is aligned as its cells are


class InPlace(NamedTuple):
    """Both are by side: `in` or `out`."""

    overlays: dict[str, Overlay]
    views: dict[str, list[model.Component]]


def kept_fields(record: model.Record) -> list[model.Field]:
    """The members of its struct."""
    return [field for field in record.fields if not field.transient]


def is_constant(component: model.Component, field: model.Field) -> bool:
    return field.shared or component.storage is Storage.SCENE


def is_struct_stored(component: model.Component) -> bool:
    return component.packed or component.storage in (Storage.SPARSE, Storage.MAP)


def has_large_constants(component: model.Component, fields: list[model.Field]) -> bool:
    return _size([field for field in fields if is_constant(component, field)]) >= LARGE_CONSTANT


def needs_scalars(system: model.System, component: model.Component) -> bool:
    """Whether the kernel needs some of the component's fields as columns of their own."""
    return any(
        (isinstance(access.via, model.FieldRef) and access.via.component is component)
        or (access.component is component and access.mode in (Mode.LOOKUP, Mode.ACCUMULATE))
        for access in system.accesses
    )


def _size(fields: list[model.Field]) -> int:
    return sum(shape(field.type).size for field in fields)


def _offset(fields: list[model.Field], path: list[str]) -> int:
    """In a struct of these fields."""
    offset = 0
    for field in fields:
        size, alignment, *_ = shape(field.type)
        offset += -offset % alignment
        if field.name == path[0]:
            return offset + (_offset(kept_fields(field.type), path[1:]) if isinstance(field.type, model.Struct) else 0)
        offset += size
    return 0


def _aligned(side: str, overlay: Overlay, fields: list[model.Field]) -> Overlay | None:
    """None if the struct could seldom be aligned. The kernel checks again, since a pointer's size may differ."""
    component, path = overlay.component, overlay.part.name.split(".")
    as_struct = is_struct_stored(component)
    shift = ((_offset(kept_fields(component), path) if as_struct else 0) - _offset(fields, path)) % _WORD
    has_age = side == "in" and component.has_creation_time
    alignment = _WORD if has_age else max(shape(field.type).alignment for field in fields)
    stride = shape(component if as_struct else overlay.part.type).size
    # `in` holds a double. Were only some rows aligned for it, a body that ignores the array would lose its vector loop.
    if shift % alignment or (side == "in" and overlay.bound and not as_struct and stride % _WORD):
        return None
    return overlay._replace(shift=shift)


def _accessed(system: model.System, mode: Mode) -> _Fields:
    named = {field for access in system.accesses if access.mode is mode for field in access.fields}
    components = (access.component for access in system.accesses if access.mode is mode)
    return {component: [field for field in component.fields if field in named] for component in components}


class _Planner:
    def __init__(self, step: Step, stage: Stage | None) -> None:
        self.step, self.system = step, step.system
        self.kind = stage.kind if stage else None  # None for a hook
        self.stage_systems = [each.system for each in stage.steps] if stage else [step.system]
        self.fields = {"in": _accessed(step.system, Mode.READ), "out": _accessed(step.system, Mode.WRITE)}

    def plan(self) -> InPlace:
        overlays: dict[str, Overlay] = {}
        views: dict[str, list[model.Component]] = {}
        for side in ("out", "in"):
            large = [each for each, fields in self.fields[side].items() if has_large_constants(each, fields)]
            if any(map(is_huge, large)):
                views[side] = large
            elif overlay := self._overlay(side, overlays.get("out")):
                overlays[side] = overlay
            elif len(large) == 1 or (large and side == "in"):
                views[side] = large
        return InPlace(overlays, views)

    def _overlay(self, side: str, other: Overlay | None) -> Overlay | None:
        if self.system.form is not Form.ENTITY or self.system.search:
            return None
        options = [
            aligned
            for component, fields in self.fields[side].items()
            for option in self._options(side, component, fields)
            if not (other and other.component is component and is_struct_stored(component))
            if (aligned := _aligned(side, option, fields))
        ]
        best = max(options, key=lambda option: shape(option.part.type).size, default=None)
        everything = sum(map(_size, self.fields[side].values()))
        if side == "in":
            everything += sum(
                _size(each.fields) for each in self.system.accesses if each.mode is Mode.LOOKUP and each.via
            )
        # The other members are moved twice as often as without an overlay.
        return best if best and 3 * shape(best.part.type).size >= 2 * everything else None

    def _options(self, side: str, component: model.Component, fields: list[model.Field]) -> list[Overlay]:
        as_struct, scalars = is_struct_stored(component), needs_scalars(self.system, component)
        twice = set(self.fields["in"].get(component, ())) & set(self.fields["out"].get(component, ()))
        large = [
            (field, part)
            for field in fields
            for part in leaves(field)
            if shape(part.type).size >= LARGE_CELL and not field.transient and not is_constant(component, field)
            if field not in twice and not self._is_seen_from_elsewhere(side, component, field)
        ]
        bound = self._meets_every_row(component) and not (as_struct and scalars)
        if not bound and side == "out" and self._needs_binding(fields):
            return []
        in_order = self._goes_in_order(component)
        extended = side == "in" and (component.has_creation_time or component.seed_policy is not SeedPolicy.NONE)
        plain = not any(field.shared or field.transient for field in component.fields)
        if large and as_struct and fields == component.fields and plain and not scalars and not extended:
            return [Overlay(component, None, Part("", "", component), bound, in_order)]
        return [Overlay(component, field, part, bound, in_order) for field, part in large]

    def _needs_binding(self, written: list[model.Field]) -> bool:
        """The runtime goes by bindings to keep a probe from changing anything, and to replace provisional ids."""
        may_be_probed = any(each.mode is Mode.ACCUMULATE and not each.via for each in self.system.accesses)
        spawns = any("spawn" in system.bare_commands for system in self.stage_systems)
        return may_be_probed or (spawns and any(holds(field.type, "entity") for field in written))

    def _is_seen_from_elsewhere(self, side: str, component: model.Component, field: model.Field) -> bool:
        """Whether something may read other rows while their bytes are borrowed. A resource may lead to the world."""
        as_struct = is_struct_stored(component)
        may_be_read = side == "in" or as_struct
        return any(
            system.resources_written
            or (system.resources_read and may_be_read)
            or any(
                access.component is component and (as_struct or field in access.fields)
                for access in system.accesses
                if access.via or access.mode is Mode.LOOKUP
            )
            for system in self.stage_systems
        )

    def _meets_every_row(self, component: model.Component) -> bool:
        step, system = self.step, self.system
        picks = system.timer or system.slices > 1 or outside_tables([*step.required, *step.excluded])
        return self.kind in (Kind.TABLES, Kind.LEVELS, None) and not picks and component.storage is Storage.TABLE

    def _goes_in_order(self, component: model.Component) -> bool:
        if component.storage is Storage.TABLE:
            return self.kind is Kind.TABLES
        listed = [each for each in self.step.required if each.storage in (Storage.SPARSE, Storage.MAP)]
        return self.kind is Kind.STORE and listed == [component] and component.storage is Storage.SPARSE


def plan_in_place(schedule: Schedule, step: Step) -> InPlace:
    if not step.has_body:
        return InPlace({}, {})
    return _Planner(step, schedule.stage_of.get(step)).plan()
