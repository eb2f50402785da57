"""Where data lives: the ids of components and queries, and the slots and columns of tables."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .. import model
from ..model import Storage, names
from ..model.json_form import PART_NAMES
from ..model.types import builtin_name, builtin_size
from .schedule import Schedule
from .steps import Internal, Step

_F32 = model.Builtin("f32")


class Part(NamedTuple):
    """A field, or a piece of one."""

    name: str  # such as position.x
    path: str  # the same, as C spells its members
    type: model.Type


def whole(field: model.Field) -> Part:
    return Part(field.name, names.member(field), field.type)


def _split(part: Part) -> Iterator[Part]:
    if isinstance(part.type, model.Struct):
        for field in part.type.fields:
            yield from _split(Part(f"{part.name}.{field.name}", f"{part.path}.{names.member(field)}", field.type))
    elif axes := PART_NAMES.get(builtin_name(part.type)):
        yield from (Part(f"{part.name}.{axis}", f"{part.path}.{axis}", _F32) for axis in axes)
    else:
        yield part


def leaves(field: model.Field) -> list[Part]:
    """Its scalars. An array or an optional counts as one."""
    return list(_split(whole(field)))


def _most_bytes(type_: model.Type) -> int:
    """No less than its size in any C."""
    if isinstance(type_, model.Builtin):
        return builtin_size(type_.name)
    if isinstance(type_, model.ArrayOf):
        return type_.length * _most_bytes(type_.element)
    if isinstance(type_, model.OptionalOf):
        return 8 + _most_bytes(type_.element)
    if isinstance(type_, model.Record):
        return max(1, sum(-(-_most_bytes(field.type) // 8) * 8 for field in type_.fields))
    return 8


class Column(NamedTuple):
    part: Part
    saved: bool


class Layout:
    def __init__(self, schedule: Schedule) -> None:
        schema = schedule.schema
        self.schema = schema
        self.schedule = schedule
        self.prefixes = tuple(f"{layer}_" for layer in names.layers(schema))
        self.components: list[model.Component] = [*schema.components, *schedule.internal]
        self.ids = {component: number for number, component in enumerate(self.components)}
        self.slots: dict[model.Component, int] = {}
        self.columns: dict[model.Component, list[Column]] = {}
        self.column_slots: dict[tuple[model.Field, str], int] = {}  # by field and part name
        self.slot_count = 1  # the entities' ids are in slot 0
        for component in self.components:
            if component.storage is Storage.TABLE:
                self._place(component)

        self.scratch_offsets: dict[tuple[model.Field, str], int] = {}
        self.scratch_sizes = [self._place_scratch(stage.scratch) for stage in schedule.stages]

        matchers: list[model.Query | Step] = [*schema.queries, *schema.indexes, *schedule.steps]
        self.query_ids = {matcher: number for number, matcher in enumerate(matchers)}
        self.system_ids = {step: number for number, step in enumerate(schedule.steps)}
        kinds: list[Sequence[model.Declaration]] = [schema.events, schema.resources, schema.indexes]
        self.positions = {each: number for kind in kinds for number, each in enumerate(kind)}

        self.watchers: dict[model.Component, list[Step]] = {}
        for step in schedule.steps:
            for component in dict.fromkeys(step.watched or ()):
                self.watchers.setdefault(component, []).append(step)
        self.watched = set(self.watchers)
        for hook in schedule.hooks:
            if hook.trigger == "STOP":
                self.watched.update(each for each in (*hook.step.required, *hook.step.excluded) if not each.core)
            elif hook.component:
                self.watched.add(hook.component)

    def _place(self, component: model.Component) -> None:
        slot = self.slots[component] = self.slot_count
        columns = self.columns[component] = []
        per_entity = [field for field in component.fields if not field.shared]
        if component.packed and not all(field.transient for field in per_entity):
            columns.append(Column(Part("", "", component), True))
        for field in per_entity:
            held = isinstance(component, Internal) or self.schedule.holders.get(field) is component
            for part in leaves(field) if (held if field.transient else not component.packed) else ():
                self.column_slots[field, part.name] = slot + 1 + len(columns)
                columns.append(Column(part, not field.transient))
        self.slot_count += 1 + len(columns)

    def _place_scratch(self, fields: list[model.Field]) -> int:
        size = 0
        for field in fields:
            for part in leaves(field):
                self.scratch_offsets[field, part.name] = size
                size += _most_bytes(part.type)
        return size


def has_columns(component: model.Component, field: model.Field) -> bool:
    """Whether each of the field's scalars is an array of its own."""
    return field.transient or (component.storage is Storage.TABLE and not component.packed and not field.shared)


def parts(component: model.Component, field: model.Field) -> list[Part]:
    """The fewest pieces in which a field can be fetched."""
    return leaves(field) if has_columns(component, field) else [whole(field)]
