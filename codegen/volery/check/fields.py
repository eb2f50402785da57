"""A field's marks, attributes and default."""

from __future__ import annotations

from contextlib import suppress

from .. import model
from ..lang import syntax
from ..lang.suggest import choose
from ..model.json_form import REAL_LIMITS
from ..model.types import FLOATS, INTEGER_RANGES, VECTOR_LENGTHS, builtin_name, innermost, spell
from .scope import Scope
from .values import BadValue, as_stored, broken_bound, implicit_value, read_default, read_number

_BOUNDS = {"min": "minimum", "max": "maximum", "above": "above"}
ATTRIBUTES = (*_BOUNDS, "normalize", "required", "json", "was")


def check_field(scope: Scope, record: model.Record, node: syntax.Field, type_: model.Type) -> model.Field:
    field = model.Field(node.name.text, node.name.span, node.doc, type_, implicit_value(type_), node.name.text)
    scope.references.append((node.name, field))
    _apply_marks(scope, record, field, node)
    if field.transient:
        for token in ([node.default.token] if node.default else []) + [each.name for each in node.attributes]:
            hint = "remove this: the field is zero at each tick's start, and never in JSON"
            scope.error("E026", token.span, f"the transient field `{field.name}` takes no default or attribute", hint)
        return field
    firsts = scope.distinct([attribute.name for attribute in node.attributes], "attribute")
    for attribute in node.attributes:
        if attribute.name in firsts:
            _apply_attribute(scope, field, attribute)
    _check_range(scope, field)
    if node.default:
        with suppress(BadValue):
            field.default = read_default(scope, field, node.default)
    elif not field.required and (bound := broken_bound(field, field.default)):
        message = f"`{field.name}` starts at zero, which breaks its `{bound}`"
        scope.error("E025", field.span, message, "give it a default in range, or mark it `@required`")
    return field


def string_argument(scope: Scope, attribute: syntax.Annotation) -> str | None:
    name, argument = attribute
    if argument and argument.kind == "string" and argument.string:
        return argument.string
    message = f"`@{name.text}` needs a name in double quotes"
    scope.error("E024", (argument or name).span, message, f'write `@{name.text}("name")`')
    return None


def _apply_marks(scope: Scope, record: model.Record, field: model.Field, node: syntax.Field) -> None:
    marks = scope.distinct(node.marks, "mark")
    for mark in marks:
        if not isinstance(record, model.Component):
            scope.error("E026", mark.span, f"only a component's field can be `{mark.text}`", "remove the mark")
        elif mark.text == "transient" and len(marks) > 1:
            scope.error("E026", mark.span, "`transient` combines with no other mark", "keep one of them")
        elif mark.text == "transient" and record.storage is model.Storage.SCENE:
            message = f"the Scene component `{record.name}` cannot have a transient field"
            scope.error("E026", mark.span, message, "mark it `state`; `reduce` sets it afresh each tick")
        elif mark.text != "shared" or record.storage is not model.Storage.SCENE:
            setattr(field, mark.text, True)


def _apply_attribute(scope: Scope, field: model.Field, attribute: syntax.Annotation) -> None:
    name, argument = attribute
    scalar = builtin_name(innermost(field.type))

    def refuse(message: str, hint: str) -> None:
        scope.error("E024", name.span, message, hint)

    if name.text not in ATTRIBUTES:
        refuse(f"no attribute named `@{name.text}`", choose(name.text, ATTRIBUTES))
    elif name.text == "json":
        field.json_name = string_argument(scope, attribute) or field.name
    elif name.text == "was":
        field.was = string_argument(scope, attribute)
    elif name.text in _BOUNDS:
        if scalar not in INTEGER_RANGES and scalar not in FLOATS and scalar not in VECTOR_LENGTHS:
            refuse(f"`@{name.text}` does not apply to `{spell(field.type)}`", "only numbers and vectors have a range")
        elif not argument:
            refuse(f"`@{name.text}` needs a number", f"write, say, `@{name.text}(0)`")
        else:
            with suppress(BadValue):
                bound = read_number(scope, argument, "f32" if scalar in VECTOR_LENGTHS else scalar, "E024")
                setattr(field, _BOUNDS[name.text], bound)
    elif argument:
        refuse(f"`@{name.text}` takes no argument", f"write `@{name.text}` alone")
    elif name.text == "normalize":
        if scalar in VECTOR_LENGTHS or scalar == "quat":
            field.normalize = True
        else:
            refuse(f"`@normalize` does not apply to `{spell(field.type)}`", "only a vector or a quat has a length")
    elif field.state or scalar == "opaque":
        kind = "state" if field.state else "opaque"
        refuse(f"JSON cannot give the {kind} field `{field.name}`, so it cannot be required", "remove `@required`")
    else:
        field.required = True


def _check_range(scope: Scope, field: model.Field) -> None:
    scalar = builtin_name(innermost(field.type))
    if field.minimum is not None and field.above is not None:
        scope.error("E024", field.span, f"`{field.name}` has both `@min` and `@above`", "keep one of them")
        field.above = None
    top = field.maximum
    if top is None:
        top = INTEGER_RANGES[scalar][1] if scalar in INTEGER_RANGES else REAL_LIMITS.get(scalar, REAL_LIMITS["f32"])
    if (field.minimum is not None and field.minimum > top) or (
        field.above is not None and as_stored(field.above, scalar) >= as_stored(top, scalar)
    ):
        scope.error("E024", field.span, f"no value is in the range of `{field.name}`", "widen the range")
        field.minimum = field.above = field.maximum = None
