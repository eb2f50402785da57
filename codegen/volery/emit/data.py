"""types.h and types.c: the structs, and the tables that describe them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from .. import model
from ..model import names
from ..model.types import INTEGER_RANGES, builtin_name, holds, innermost, spell
from ..plan.in_place import has_large_constants
from ..plan.layout import CREATED, Column, Layout
from ..plan.steps import Internal
from .ctext import c_string, comment, declare, indented, initializers, integer, listed, size_of


class EnumView(NamedTuple):
    name: str
    comment: list[str]
    enumerators: list[str]
    table: list[str]


class StructView(NamedTuple):
    name: str
    comment: list[str]
    members: list[str]


class RecordView(NamedTuple):
    name: str
    defaults: list[str]
    table: list[str]


class ComponentView(NamedTuple):
    name: str
    table: list[str]


class DataView(NamedTuple):
    renamed: list[str]
    enums: list[EnumView]
    structs: list[StructView]  # each after those that it holds
    records: list[RecordView]
    components: list[ComponentView]
    initialised: list[str]
    with_json: list[str]
    component_set: list[str]  # empty when no field has the type

    @property
    def has_long_strings(self) -> bool:
        """Whether a literal may be longer than ISO C promises to take."""
        tables = [self.component_set, *(each.table for each in self.components)]
        tables += [each.defaults + each.table for each in self.records]
        return any(len(line) > 4095 for table in tables for line in table)


def _extent(type_: model.Type, root: str) -> str:
    return f".size = {size_of(type_, root)}, .alignment = VY_ALIGNOF({declare(type_, '', root)})"


def type_reference(type_: model.Type, root: str) -> str:
    if isinstance(type_, model.Builtin):
        return f"&vy_builtin_types[VY_KIND_{type_.name.upper()}]"
    if isinstance(type_, model.Declaration):
        return f"&{names.c_name(type_)}_type"
    if isinstance(type_, model.EntityList):
        head = f'.kind = VY_KIND_ENTITIES, .name = "entities", {_extent(type_, root)}'
        return f"&(const vy_type){{{head}, .element = &components}}"
    if isinstance(type_, model.ComponentSet):
        return "&components"
    kind = type(type_).__name__.removesuffix("Of").upper()
    count = f", .count = {type_.length}" if isinstance(type_, model.ArrayOf) else ""
    if isinstance(type_, model.BoundedListOf):
        kind, count = "BOUNDED_LIST", f", .count = {type_.bound}"
    head = f".kind = VY_KIND_{kind}, .name = {c_string(spell(type_))}, {_extent(type_, root)}"
    return f"&(const vy_type){{{head}{count}, .element = {type_reference(type_.element, root)}}}"


def _bound(field: model.Field, number: int | float) -> str:
    name = builtin_name(innermost(field.type))
    if name in INTEGER_RANGES or name == "entity":
        return f"{'i' if name[0] == 'i' else 'u'} = {integer(int(number))}"
    return f"f = {float(number)!r}"


def _field_entry(record: model.Record, field: model.Field, root: str) -> list[str]:
    flags = {
        "SHARED": field.shared and not (isinstance(record, model.Component) and record.storage is model.Storage.SCENE),
        "STATE": field.state,
        "REQUIRED": field.required,
        "NORMALIZE": field.normalize,
        "MIN": field.minimum is not None,
        "ABOVE": field.above is not None,
        "MAX": field.maximum is not None,
    }
    items = [f".name = {c_string(field.name)}", f".json_name = {c_string(field.json_name)}"]
    if field.was:
        items.append(f".was = {c_string(field.was)}")
    items.append(f".type = {type_reference(field.type, root)}")
    items.append(f".offset = offsetof({names.c_name(record)}, {names.member(field)})")
    if any(flags.values()):
        items.append(".flags = " + " | ".join(f"VY_FIELD_{name}" for name, is_set in flags.items() if is_set))
    for end, number in (("low", field.minimum if field.above is None else field.above), ("high", field.maximum)):
        if number is not None:
            items.append(f".{end}.{_bound(field, number)}")
    return listed("{", items, "},", margin=8)


def _record(record: model.Record, root: str) -> RecordView:
    name = names.c_name(record)
    kept = [field for field in record.fields if not field.transient]
    table = [".kind = VY_KIND_STRUCT,", f".name = {c_string(record.name)},", f"{_extent(record, root)},"]
    table.append(f".defaults = &{name}_defaults,")
    if isinstance(record, model.Component) and record.has_initializer:
        table.append(f".initialize = vy_initialize_{name},")
    if kept:
        entries = [line for field in kept for line in _field_entry(record, field, root)]
        table += [f".count = {len(kept)},", ".fields = (const vy_field[]){", *indented(entries), "},"]
    values = initializers(record, {field.name: field.default for field in kept})
    return RecordView(name, listed(f"const {name} {name}_defaults = {{", values, "};"), table)


def _column_entry(component: model.Component, column: Column, root: str) -> list[str]:
    part = column.part
    offset = f"offsetof({names.c_name(component)}, {part.path})" if part.path else "0"
    if not column.saved:
        offset = "VY_CREATED" if part is CREATED else "VY_UNSAVED"
    items = [c_string(part.name), type_reference(part.type, root), offset]
    return listed("{", [*items, size_of(part.type, root)], "},", margin=8)


def component_table(layout: Layout, component: model.Component) -> list[str]:
    root = layout.schema.name
    kept = [field for field in component.fields if not field.transient]
    is_tabled = component in layout.shared_column_ids
    traits = {
        "CORE": component.core,
        "COSMETIC": component.cosmetic,
        "ONE_SHOT": component.one_shot,
        "SYNC_ON_CATCH_UP": component.sync_on_catch_up,
        "OWNS_HANDLES": component.owns_handles,
        "CREATION_TIME": component.has_creation_time,
        "TIME_IN_KEY": component.has_creation_time and is_tabled and component not in layout.created_column_ids,
        "SHARED": is_tabled and any(field.shared for field in kept),
        "ROOM": has_large_constants(component, kept),
        "STRINGS": any(holds(field.type, "string") for field in kept),
        "ENTITIES": any(holds(field.type, "entity") for field in component.fields),
        "WATCHED": component in layout.watched and not isinstance(component, Internal),
        "WATCHED_AFAR": component in layout.watched_afar,
        "INTERNAL": isinstance(component, Internal),
        "TRANSIENTS_APART": not is_tabled and any(field in layout.schedule.holders for field in component.fields),
    }
    if isinstance(component, Internal):
        head = f".kind = VY_KIND_STRUCT, .name = {c_string(component.name)}"
        table = [f'.type = &(const vy_type){{{head}, .size = 1, .alignment = 1, .defaults = ""}},']
    else:
        table = [f".type = {type_reference(component, root)},"]
    table.append(f".id = {layout.component_ids[component]},")
    if any(traits.values()):
        table.append(f".traits = {' | '.join(f'VY_TRAIT_{name}' for name, is_set in traits.items() if is_set)},")
    table.append(f".storage = VY_STORAGE_{component.storage.name},")
    if component.was:
        table.append(f".was = {c_string(component.was)},")
    if isinstance(component, Internal) and component.owner:
        table.append(f".owner = &{names.c_name(component.owner)}_component,")
    if component.brings:
        brought = [*(f"&{names.c_name(each)}_component" for each in component.brings), "NULL"]
        table += listed(".brings = (const vy_component *const[]){", brought, "},", margin=4)
    if is_tabled:
        table.append(f".column_id = {layout.shared_column_ids[component]},")
    if columns := layout.columns.get(component):
        entries = [line for column in columns for line in _column_entry(component, column, root)]
        table += [f".column_count = {len(columns)},", ".columns = (const vy_column[]){", *indented(entries), "},"]
    return table


def _enum(enumeration: model.Enumeration, root: str) -> EnumView:
    spelled = [c_string(each) for each in enumeration.enumerators]
    table = [".kind = VY_KIND_ENUM,", f".name = {c_string(enumeration.name)},", f"{_extent(enumeration, root)},"]
    table += [f".count = {len(spelled)},", *listed(".enumerators = (const char *const[]){", spelled, "},", margin=4)]
    enumerators = [names.enumerator(enumeration, each) for each in enumeration.enumerators]
    return EnumView(names.c_name(enumeration), comment(enumeration.doc), enumerators, table)


def _structs(type_: model.Type, root: str, done: set[model.Type]) -> Iterator[StructView]:
    """That of a type, after those that it needs."""
    if type_ in done:
        return
    done.add(type_)
    if isinstance(type_, model.Record):
        members = []
        for field in type_.fields:
            yield from _structs(field.type, root, done)
            if not field.transient:
                members += [*comment(field.doc), f"{declare(field.type, names.member(field), root)};"]
        yield StructView(names.c_name(type_), comment(type_.doc), members or ["char empty_;"])
    elif isinstance(type_, model.ArrayOf | model.BoundedListOf | model.OptionalOf | model.ListOf):
        yield from _structs(type_.element, root, done)
        if isinstance(type_, model.OptionalOf):
            members = ["bool present;", f"{declare(type_.element, 'value', root)};"]
            yield StructView(names.wrapper(type_, root), [], members)
        elif isinstance(type_, model.BoundedListOf):
            items = declare(model.ArrayOf(type_.element, type_.bound), "items", root)
            yield StructView(names.wrapper(type_, root), [], ["uint32_t count;", f"{items};"])
        elif isinstance(type_, model.ListOf):
            members = [f"{declare(type_.element, '*items', root, const=True)};", "uint32_t count;"]
            yield StructView(names.wrapper(type_, root), [], members)


def _component_set(schema: model.Schema) -> list[str]:
    fields = (field for record in names.records(schema) for field in record.fields)
    if not any(isinstance(innermost(field.type), model.ComponentSet) for field in fields):
        return []
    table = [".kind = VY_KIND_COMPONENTS,", '.name = "components",', f"{_extent(model.ComponentSet(), schema.name)},"]
    table.append(f".json_suffix = {c_string(schema.json_suffix)},")
    if driven := [f"&{names.c_name(each)}_component" for each in schema.components if each.data_driven]:
        table.append(f".count = {len(driven)},")
        table += listed(".components = (const vy_component *const[]){", driven, "},", margin=4)
    if others := [c_string(each.name) for each in schema.components if not each.data_driven]:
        table += listed(".not_data_driven = (const char *const[]){", [*others, "NULL"], "},", margin=4)
    return table


def data_view(layout: Layout) -> DataView:
    schema, root = layout.schema, layout.schema.name
    records = names.records(schema)
    done: set[model.Type] = set()
    return DataView(
        renamed=[name for each in names.declarations(schema) if each.layer != root for name in names.linked(each)],
        enums=[_enum(each, root) for each in schema.enumerations],
        structs=[view for record in records for view in _structs(record, root, done)],
        records=[_record(record, root) for record in records],
        components=[ComponentView(names.c_name(each), component_table(layout, each)) for each in schema.components],
        initialised=[names.c_name(each) for each in schema.components if each.has_initializer],
        with_json=[names.c_name(record) for record in records if names.has_json(record)],
        component_set=_component_set(schema),
    )
