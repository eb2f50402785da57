"""The Markdown reference of a schema's data: fields, defaults, ranges, traits, and who reads and writes them."""

from __future__ import annotations

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ... import model
from ...check.values import show
from ...model.json_form import component_keys
from ...model.types import innermost, spell
from . import MARK

_Subject = model.Declaration | model.Field
_CODE_OR_MARKUP = re.compile(r"(?<!`)`[^`]+`(?!`)|[\\`*_<>\[\]|&~$]|^[-+#=]|(?<=^\d)[.)]")


def reference(schema: model.Schema) -> str:
    return "\n\n".join(_Page(schema).blocks()) + "\n"


def _prose(text: str) -> str:
    """A doc comment on one line. Code spans stay, and all other markup becomes plain text."""
    return _CODE_OR_MARKUP.sub(lambda match: match[0] if len(match[0]) > 1 else "\\" + match[0], " ".join(text.split()))


def _quoted(text: str) -> str:
    """As JSON spells it, with nothing that could end a code span."""
    return json.dumps(text, ensure_ascii=False).replace("`", "\\u0060")


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Leaves out the columns that are empty."""
    kept = [column for column in range(len(headings)) if any(row[column] for row in rows)]
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(
        "| " + " | ".join(re.sub(r"(?<!\\)\|", r"\\|", line[column]) for column in kept) + " |" for line in lines
    )


def _value(type_: model.Type, value: model.Value) -> str:
    """As a schema writes it."""
    if isinstance(type_, model.OptionalOf):
        return _value(type_.element, value)
    if isinstance(value, dict):
        assert isinstance(type_, model.Record)
        changed = [field for field in type_.fields if value[field.name] != field.default]
        return "{" + ", ".join(f"{field.name}: {_value(field.type, value[field.name])}" for field in changed) + "}"
    if isinstance(value, tuple):
        element = type_.element if isinstance(type_, model.ArrayOf | model.BoundedListOf) else type_
        if len(value) > 4 and not isinstance(type_, model.BoundedListOf) and all(item == value[0] for item in value):
            return f"[{_value(element, value[0])}, …]"
        return "{}" if type_ == model.ComponentSet() else f"[{', '.join(_value(element, v) for v in value)}]"
    if isinstance(value, str):
        return value if isinstance(type_, model.Enumeration) else _quoted(value)
    if isinstance(value, float):
        return show(value if type_ == model.Builtin("f64") else float(f"{value:.8g}"))
    return json.dumps(value)


def _range(field: model.Field) -> str:
    bounds = (("≥", field.minimum), ("\\>", field.above), ("≤", field.maximum))
    return ", ".join(f"{relation} {show(bound)}" for relation, bound in bounds if bound is not None)


def _notes(field: model.Field) -> str:
    marks = {"shared": field.shared, "state": field.state, "transient": field.transient, "normalised": field.normalize}
    notes = [mark for mark, present in marks.items() if present]
    if field.json_name != field.name:
        notes.append(f"`{_quoted(field.json_name)}` in JSON")
    return ", ".join(notes)


def _traits(component: model.Component) -> list[str]:
    scene = component.storage is model.Storage.SCENE
    traits = {
        "Core": component.core,
        "DataDriven": component.data_driven,
        "OneShot": component.one_shot,
        "SyncOnCatchUp": component.sync_on_catch_up,
        "HasCreationTime": component.has_creation_time,
        "HasInitializer": component.has_initializer,
        f"SeedPolicy({component.seed_policy.value})": component.seed_policy is not model.SeedPolicy.NONE,
        "Target(Scene)": scene,
        f"Storage({component.storage.value})": not scene and component.storage is not model.Storage.TABLE,
        "Packed": component.packed,
        "Cosmetic": component.cosmetic,
        f"Requires({', '.join(each.name for each in component.requires)})": bool(component.requires),
        "OwnsHandles": component.owns_handles,
    }
    return [trait for trait, present in traits.items() if present]


def _uses(query: model.Query) -> Iterator[tuple[str, Iterable[_Subject]]]:
    yield "Required by", [component for component in query.required if not component.core]
    yield "Excluded by", query.excluded
    if isinstance(query, model.Index | model.System):
        conditions = (query.condition, query.slot.phase.condition if query.slot else None)
        yield "Read by", [each.subject.field for each in conditions if each]
    if isinstance(query, model.Index):
        yield "Read by", [ref.field for ref in (query.key, query.group, *query.carried) if ref]
    elif isinstance(query, model.System):
        for access in query.accesses:
            yield "Read by" if access.mode in (model.Mode.READ, model.Mode.LOOKUP) else "Written by", access.fields
        yield from (("Added by", query.adds), ("Set by", query.sets), ("Removed by", query.removes))
        yield from (("Sent by", query.sends), ("Received by", [query.receives] if query.receives else []))


def _names(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


class _Page:
    def __init__(self, schema: model.Schema) -> None:
        self.schema = schema
        self.sections: dict[str, Sequence[model.Record | model.Enumeration]] = {
            "Components": schema.components,
            "Documents": schema.documents,
            "Events": schema.events,
            "Structs": schema.structs,
            "Enums": schema.enumerations,
        }
        self.users: dict[_Subject, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for query in (*schema.systems, *schema.hooks, *schema.indexes, *schema.queries):
            for verb, subjects in _uses(query):
                for subject in subjects:
                    self.users[subject][verb].add(query.name)
        # Viewers number the headings that differ only in case.
        self.anchors: dict[model.Declaration, str] = {}
        seen: Counter[str] = Counter()
        for title, declarations in self.sections.items():
            seen[title.lower()] += bool(declarations)
            for declaration in declarations:
                anchor = declaration.name.lower()
                self.anchors[declaration] = f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
                seen[anchor] += 1

    def blocks(self) -> Iterator[str]:
        yield f"<!-- {MARK} -->"
        yield f"# The data of `{self.schema.name}`"
        yield (
            "JSON can give documents and `DataDriven` components, and a field that it leaves out takes its default."
            " A `shared` field is stored once for all entities with the same values."
            " `state`, `transient` and `opaque` fields are never in JSON."
        )
        for title, declarations in self.sections.items():
            if declarations:
                yield f"## {title}"
                yield " · ".join(f"[`{each.name}`](#{self.anchors[each]})" for each in declarations)
            for declaration in declarations:
                yield f"### `{declaration.name}`"
                yield from filter(None, map(_prose, declaration.doc.split("\n\n")))
                yield from filter(None, (self.facts(declaration), self.members(declaration)))

    def facts(self, declaration: model.Declaration) -> str:
        facts = {}
        if isinstance(declaration, model.Component):
            facts["Traits"] = _names(_traits(declaration))
            if declaration.data_driven:
                facts["Key in JSON"] = " or ".join(f"`{_quoted(k)}`" for k in component_keys(self.schema, declaration))
        elif isinstance(declaration, model.Event) and declaration.outgoing:
            facts["Traits"] = "`Outgoing`"
        facts.update({verb: _names(sorted(names)) for verb, names in sorted(self.users[declaration].items())})
        return "\n".join(f"- {label}: {text}" for label, text in facts.items() if text)

    def members(self, declaration: model.Record | model.Enumeration) -> str:
        if isinstance(declaration, model.Enumeration):
            return f"One of {_names(declaration.enumerators)}."
        headings = ("Field", "Type", "Default", "Range", "Notes", "Meaning", "Read by", "Written by")
        return _table(headings, [self.row(field) for field in declaration.fields]) if declaration.fields else ""

    def row(self, field: model.Field) -> list[str]:
        inner = innermost(field.type)
        named = inner.element if isinstance(inner, model.AssetOf) else inner
        type_ = f"`{spell(field.type)}`"
        return [
            f"`{field.name}`",
            f"[{type_}](#{self.anchors[named]})" if isinstance(named, model.Declaration) else type_,
            "required" if field.required else "zero" if field.transient else f"`{_value(field.type, field.default)}`",
            _range(field),
            _notes(field),
            _prose(field.doc),
            *(_names(sorted(self.users[field][verb])) for verb in ("Read by", "Written by")),
        ]
