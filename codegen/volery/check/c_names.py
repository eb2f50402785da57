"""Finds names that the C compiler would refuse, so that the error is one about the schema."""

from __future__ import annotations

from collections.abc import Iterator

from .. import model
from ..lang.clauses import BARE_COMMANDS
from ..lang.diagnostics import Diagnostics
from ..model import Mode, names
from ..model.reserved import HEADERS, is_reserved
from .scope import place

_SUFFIXES: dict[type, tuple[str, ...]] = {
    model.Enumeration: ("",),
    model.Struct: ("",),
    model.Document: ("",),
    model.Event: ("", "_send"),
    model.Component: ("", "_add", "_set", "_get", "_get_many", "_remove", "_has", "_columns", "_columns_of"),
    model.Resource: ("", "_bind"),
    model.Query: (),
    model.Index: ("_item", "_get", "_of", "_try_"),
    model.System: ("_in", "_out", "_body", "_function", "_loop", "_run", "_baseline", "_probe"),
}


def global_names(declaration: model.Declaration, root: str) -> Iterator[str]:
    name = names.c_name(declaration)
    yield from (name + suffix for suffix in _SUFFIXES[type(declaration)])
    for linked in names.linked(declaration):
        yield linked
        if declaration.layer != root:
            yield f"{root}_{linked}"
    if isinstance(declaration, model.Event) and declaration.outgoing:
        yield f"{name}_drain"
    if isinstance(declaration, model.Enumeration):
        yield from (names.enumerator(declaration, each) for each in declaration.enumerators)
    elif isinstance(declaration, model.Record) and names.has_json(declaration):
        yield from (name + suffix for suffix in ("_parse", "_load", "_write"))
    elif isinstance(declaration, model.Index) and declaration.by_value:
        yield name
        yield f"{name}_find"
    elif isinstance(declaration, model.System):
        yield from (f"{name}_{each}" for each in names.HIERARCHY_FUNCTIONS if declaration.reads_hierarchy)
        yield from (name + suffix for suffix in ("_search", "_search_function", "_run_batches") if declaration.search)
        yield from (f"{name}_{verb}_{each.name}" for verb, each in declaration.named_outputs)
        yield from (f"{name}_{verb}" for verb in BARE_COMMANDS if verb in declaration.bare_commands)
        looked_up = {each.component.name: None for each in declaration.accesses if _is_free_lookup(each)}
        yield from (f"{name}_{verb}_{each}" for each in looked_up for verb in ("lookup", "find"))


def _is_free_lookup(access: model.Access) -> bool:
    return access.mode is Mode.LOOKUP and not access.via


def _view_members(step: model.System | model.Index) -> Iterator[tuple[str, model.Declaration]]:
    if isinstance(step, model.Index):
        held = (each.component for each in (step.key, step.group, *step.carried) if each)
        yield from ((names.view_member(each), each) for each in held)
        return
    named: list[model.Declaration] = [*step.resources_read, *step.resources_written, *step.indexes, *step.ranks]
    named += [*step.counts, *([step.receives] if step.receives else [])]
    for access in step.accesses:
        named.append(access.component)
        if access.optional or (access.mode is Mode.LOOKUP and access.via):
            yield f"has_{names.snake(access.component.name)}", access.component
        if _is_free_lookup(access):
            yield f"lookup_{names.snake(access.component.name)}", access.component
    yield from ((names.view_member(each, step.form), each) for each in named)
    yield from ((f"{verb}_{names.snake(each.name)}", each) for verb, each in step.named_outputs)


class _Checker:
    def __init__(self, schema: model.Schema, diagnostics: Diagnostics) -> None:
        self.schema = schema
        self.diagnostics = diagnostics
        self.owners: dict[str, model.Declaration | None] = {}  # None for a name of the schema as a whole

    def error(self, span: model.Span, message: str, hint: str = "rename one of them") -> None:
        self.diagnostics.error("E090", span, message, hint)

    def layers(self) -> bool:
        for layer in names.layers(self.schema):
            span = self.schema.layer_spans[layer]
            macros = [
                f"{layer.upper()}_{each}" for each in ("SYSTEM", "SEARCH", "H", "TYPES_H", "WORLD_H", "SYSTEMS_H")
            ]
            if layer.lower() in HEADERS or is_reserved(f"{layer}_schema") or layer.endswith("_tests"):
                self.error(span, f"a schema named `{layer}` would clash with a header or a library", "rename it")
            elif macros[0] in self.owners:
                self.error(span, f"the name `{layer}` differs from another schema's only in case")
            self.owners.update(dict.fromkeys([f"{layer}_schema", *macros]))
        return not self.diagnostics.has_errors

    def claim(self, name: str, declaration: model.Declaration) -> bool:
        if is_reserved(name):
            message = f"`{declaration.name}` would be `{name}` in C, which the language or a library has taken"
            self.error(declaration.span, message, "rename it, or the schema")
        elif name not in self.owners:
            self.owners[name] = declaration
            return True
        elif (rival := self.owners[name]) and rival is not declaration:
            where = place(rival.span, declaration.span)
            self.error(declaration.span, f"`{declaration.name}` and `{rival.name}` ({where}) both need `{name}` in C")
        else:
            message = f"`{declaration.name}` needs the C name `{name}`, which generated code has another use for"
            self.error(declaration.span, message, "choose another name")
        return False

    def globals(self) -> None:
        root = self.schema.name
        for declaration in names.declarations(self.schema):
            all(self.claim(name, declaration) for name in global_names(declaration, root))
        wrapped: set[model.Type] = set()
        for record in names.records(self.schema):
            for type_ in (each for field in record.fields for each in names.wrappers_in(field.type)):
                if type_ not in wrapped:
                    wrapped.add(type_)
                    self.claim(names.wrapper(type_, root), record)

    def fields(self, record: model.Record) -> None:
        members: dict[str, model.Field] = {}
        for field in record.fields:
            name = names.member(field)
            if (rival := members.setdefault(name, field)) is not field:
                self.error(field.span, f"the fields `{field.name}` and `{rival.name}` would both be `{name}` in C")
            elif name in self.owners:
                self.error(field.span, f"the field `{name}` has a name that generated code uses", "rename the field")

    def view(self, step: model.System | model.Index) -> None:
        members: dict[str, model.Declaration] = {}
        for name, declaration in _view_members(step):
            if (rival := members.setdefault(name, declaration)) is not declaration:
                self.error(
                    step.span, f"`{step.name}` would see both `{rival.name}` and `{declaration.name}` as `{name}`"
                )
            elif name in self.owners:
                message = f"`{step.name}` would see `{declaration.name}` as `{name}`, which generated code uses"
                self.error(step.span, message, f"rename `{declaration.name}`")


def check_names(schema: model.Schema, diagnostics: Diagnostics) -> None:
    checker = _Checker(schema, diagnostics)
    if not checker.layers():
        return
    checker.globals()
    for record in names.records(schema):
        checker.fields(record)
    steps: list[model.System | model.Index] = [*schema.systems, *schema.hooks, *schema.indexes]
    for step in steps:
        checker.view(step)
