"""Where data lives, and the id of everything that the generated tables refer to.

A table finds each of its arrays by a column id, which is the same in every table of a schema. Column id 0 holds the
entities. Each Table component then has one for its `vy_shared` (its shared fields), followed by one for each of its
columns. Creation times are the last of those, unless a `per table` system reads them: then the `vy_shared` has one.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from .. import model
from ..model import Form, Mode, Storage, names
from ..model.json_form import PART_NAMES
from ..model.types import builtin_name, builtin_size
from .ids import Id, IdSpace
from .schedule import Schedule
from .steps import Internal, Step, watched_lookups

_F32 = model.Builtin("f32")


class Part(NamedTuple):
    """A field, or a piece of one."""

    name: str  # such as position.x
    path: str  # the same, as C spells its members
    type: model.Type


CREATED = Part("created", "", model.Builtin("tick"))  # known by its identity, since a field may have that name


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
    """Its scalars. An array, a list or an optional counts as one."""
    return list(_split(whole(field)))


def _most_bytes(type_: model.Type) -> int:
    """An upper bound on its size, whatever the C compiler."""
    if isinstance(type_, model.Builtin):
        return builtin_size(type_.name)
    if isinstance(type_, model.ArrayOf):
        return type_.length * _most_bytes(type_.element)
    if isinstance(type_, model.BoundedListOf):
        return 12 + type_.bound * _most_bytes(type_.element)
    if isinstance(type_, model.OptionalOf):
        return 8 + _most_bytes(type_.element)
    if isinstance(type_, model.Record):
        return max(1, sum(-(-_most_bytes(field.type) // 8) * 8 for field in type_.fields))
    return 8


class Column(NamedTuple):
    part: Part
    saved: bool  # as part of the component's value; a transient field is not
    id: Id


class Layout:
    def __init__(self, schedule: Schedule) -> None:
        schema = schedule.schema
        self.schema = schema
        self.schedule = schedule
        self.prefixes = tuple(f"{layer}_" for layer in names.layers(schema))
        self.components: list[model.Component] = [*schema.components, *schedule.internal]
        kinds = ("COMPONENT", "INTERNAL", "COLUMN", "QUERY", "SYSTEM", "INBOX", "EVENT", "RESOURCE", "INDEX")
        self.id_spaces = spaces = {kind: IdSpace(schema.name, kind) for kind in kinds}
        self.component_ids = {each: spaces["COMPONENT"].add(each.name) for each in self.components}
        self.internal_ids = {each: spaces["INTERNAL"].add(each.name) for each in schedule.internal}

        self.shared_column_ids: dict[model.Component, Id] = {}  # of each Table component's vy_shared
        self.columns: dict[model.Component, list[Column]] = {}
        self.field_column_ids: dict[tuple[model.Field, str], Id] = {}  # by field and part name
        self.created_column_ids: dict[model.Component, Id] = {}  # where each row has its own creation time
        self._seen_by_table = {
            access.component
            for step in schedule.steps
            for access in step.system.accesses
            if step.system.form is Form.TABLE and access.mode is not Mode.LOOKUP
        }
        spaces["COLUMN"].add("entities")
        for component in self.components:
            if component.storage is Storage.TABLE:
                self._place(component)

        self.scratch_offsets: dict[tuple[model.Field, str], int] = {}
        self.scratch_sizes = [self._place_scratch(stage.scratch) for stage in schedule.stages]

        self.query_ids: dict[model.Query | Step, Id] = {
            each: spaces["QUERY"].add(each.name) for each in (*schema.queries, *schema.indexes)
        }
        self.query_ids.update({step: spaces["QUERY"].add(step.system.name) for step in schedule.steps})
        self.system_ids = {step: spaces["SYSTEM"].add(step.system.name) for step in schedule.steps}
        self.inbox_ids = {
            step: spaces["INBOX"].add(step.system.name) for step in schedule.steps if step.system.receives
        }
        self.declaration_ids: dict[model.Declaration, Id] = {
            **{each: spaces["EVENT"].add(each.name) for each in schema.events},
            **{each: spaces["RESOURCE"].add(each.name) for each in schema.resources},
            **{each: spaces["INDEX"].add(each.name) for each in schema.indexes},
        }

        self.watchers: dict[model.Component, list[Step]] = {}
        for step in schedule.steps:
            for component in dict.fromkeys(step.watched or ()):
                self.watchers.setdefault(component, []).append(step)
        self.watched = set(self.watchers)
        self.watched_afar = {each.component for system in schema.systems for each in watched_lookups(system)}
        for hook in schedule.hooks:
            if hook.trigger == "STOP":
                self.watched.update(each for each in (*hook.step.required, *hook.step.excluded) if not each.core)
            elif hook.component:
                self.watched.add(hook.component)

    def probe_column_id(self, component: model.Component, fields: list[model.Field]) -> Id:
        """A column that only tables with the component have, and that code for these fields reads anyway."""
        if not fields or fields[0].shared:
            return self.shared_column_ids[component]
        if has_columns(component, fields[0]):
            return self.field_column_ids[fields[0], leaves(fields[0])[0].name]
        return self.packed_column_id(component)

    def packed_column_id(self, component: model.Component) -> Id:
        """That of the one column of structs in which a Packed component is kept."""
        assert component.packed
        return self.columns[component][0].id

    def _place(self, component: model.Component) -> None:
        space = self.id_spaces["COLUMN"]
        self.shared_column_ids[component] = space.add(component.name)
        columns = self.columns[component] = []
        per_entity = [field for field in component.fields if not field.shared]
        if component.packed and not all(field.transient for field in per_entity):
            columns.append(Column(Part("", "", component), True, space.add(f"{component.name}.rows")))
        for field in per_entity:
            held = isinstance(component, Internal) or self.schedule.holders.get(field) is component
            for part in leaves(field) if (held if field.transient else not component.packed) else ():
                column_id = self.field_column_ids[field, part.name] = space.add(f"{component.name}.{part.name}")
                columns.append(Column(part, not field.transient, column_id))
        if component.has_creation_time and component not in self._seen_by_table:
            column_id = self.created_column_ids[component] = space.add(f"{component.name}.created")
            columns.append(Column(CREATED, False, column_id))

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
