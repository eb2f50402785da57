"""Resolves a field's type as written into a type of the model."""

from __future__ import annotations

from itertools import groupby

from .. import model
from ..lang import syntax
from ..model.types import BUILTINS, INTEGER_RANGES, MAX_SCENE_BYTES, TYPE_WORDS
from .scope import KEYWORD_OF, Scope

# What to suggest to one who writes a type's name in C.
_FROM_C = {"float": "f32", "double": "f64", "int": "i32", "unsigned": "u32", "char": "i8", "long": "i64"}
_FROM_C |= {"short": "i16", "uint": "u32", "byte": "u8", "size_t": "u64", "usize": "u64", "str": "string"}
_FROM_C |= {f"{name.replace('i', 'int').replace('u', 'uint')}_t": name for name in INTEGER_RANGES if name != "tick"}


def resolve_type(scope: Scope, node: syntax.Type) -> model.Type | None:
    type_ = _resolve_base(scope, node)
    if type_ is None:
        return None
    for is_array, run in groupby(node.suffixes, key=lambda suffix: suffix.length is not None):
        # As in C, `T[2][3]` is two arrays of three.
        for mark, length, bounded in reversed(list(run)) if is_array else run:
            if length:
                what = "a list's bound" if bounded else "an array's length"
                count = scope.whole_number(length, what, 1, MAX_SCENE_BYTES)
                if count is None:
                    return None
                type_ = model.BoundedListOf(type_, count) if bounded else model.ArrayOf(type_, count)
            elif mark.kind == "[":
                type_ = model.ListOf(type_)
            elif isinstance(type_, model.OptionalOf):
                scope.error("E020", mark.span, "this type is already optional", "remove one `?`")
            else:
                type_ = model.OptionalOf(type_)
    return type_


def _resolve_base(scope: Scope, node: syntax.Type) -> model.Type | None:
    name = node.name.text
    if name == "asset" and node.argument:
        document = scope.find(node.argument, model.Document)
        return model.AssetOf(document) if document else None
    if name == "asset":
        scope.error("E020", node.span, "`asset` needs a document", "write `asset<Name>`")
    elif node.argument:
        scope.error("E020", node.span, f"`{name}` takes no argument", "only `asset<Name>` does; a list is `T[]`")
    elif name in BUILTINS:
        return model.Builtin(name)
    elif name == "components":
        return model.ComponentSet()
    elif name == "entities" and not isinstance(scope.names.get(name), model.Struct | model.Enumeration):
        return model.EntityList()
    elif name in _FROM_C and name not in scope.names:
        scope.error("E012", node.name.span, f"no type named `{name}`", f"did you mean `{_FROM_C[name]}`?")
    elif isinstance(record := scope.names.get(name), model.Document | model.Component | model.Event):
        hint = "declare a `struct` with the fields that both need"
        if isinstance(record, model.Document):
            hint = f"write `asset<{name}>` to name a file, or declare `{name}` as a `struct`"
        scope.error("E020", node.name.span, f"the {KEYWORD_OF[type(record)]} `{name}` cannot be a field's type", hint)
    else:
        found = scope.find_any(node.name, (model.Struct, model.Enumeration), "type", (*TYPE_WORDS, "entities"))
        if isinstance(found, model.Struct | model.Enumeration):
            return found
    return None
