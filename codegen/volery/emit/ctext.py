"""Spells text, types and values in C."""

from __future__ import annotations

import re
import struct
import textwrap
from collections.abc import Iterable
from itertools import groupby

from .. import model
from ..model import names
from ..model.types import INTEGER_RANGES, builtin_name

WIDTH = 120

_BUILTINS = {
    "bool": "bool ",
    **{f"i{bits}": f"int{bits}_t " for bits in (8, 16, 32, 64)},
    **{f"u{bits}": f"uint{bits}_t " for bits in (8, 16, 32, 64)},
    "f32": "float ",
    "f64": "double ",
    **{name: f"vy_{name} " for name in ("vec2", "vec3", "vec4", "quat", "color", "entity", "tick")},
    "string": "const char *",
    "opaque": "void *",
}


def c_string(text: str) -> str:
    """`?` is escaped because of trigraphs."""
    escaped = re.sub(rb'["\\?]', rb"\\\g<0>", text.encode())
    return '"' + re.sub(rb"[^ -~]", lambda match: b"\\%03o" % match[0][0], escaped).decode() + '"'


def comment(text: str) -> list[str]:
    """The lines of a comment that no text can end, nest or splice."""
    if not text.strip():
        return []
    lines = []
    for line in text.strip().split("\n"):
        visible = "".join(letter if letter.isprintable() else " " for letter in line)
        safe = re.sub(r"\*(?=/)|/(?=\*)|\?(?=\?)", r"\g<0> ", visible).rstrip()
        lines += [safe] if len(safe) < WIDTH - 10 else textwrap.wrap(safe, WIDTH - 10)
    lines = [f"/* {lines[0]}", *(f" * {line}".rstrip() for line in lines[1:])]
    lines[-1] += " */"
    return lines


def indented(lines: Iterable[str]) -> list[str]:
    return [f"    {line}" for line in lines]


def listed(opening: str, items: list[str], closing: str, margin: int = 0) -> list[str]:
    """On one line if it fits, and else as many to a line as do."""
    line = f"{opening}{', '.join(items)}{closing}"
    if len(line) + margin <= WIDTH:
        return [line]
    lines = [opening]
    for item in items:
        if len(lines) == 1 or len(lines[-1]) + len(item) + len(closing) + 2 + margin > WIDTH:
            lines.append("   ")
        lines[-1] += f" {item},"
    lines[-1] = lines[-1][:-1] + closing
    return lines


def declare(type_: model.Type, declarator: str, root: str, const: bool = False) -> str:
    if isinstance(type_, model.ArrayOf):
        inner = f"({declarator})" if declarator.startswith("*") else declarator
        return declare(type_.element, f"{inner}[{type_.length}]", root, const)
    if isinstance(type_, model.Builtin):
        base = _BUILTINS[type_.name]
    elif isinstance(type_, model.AssetOf):
        base = f"const {names.c_name(type_.element)} *"
    elif isinstance(type_, model.EntityList):
        base = "vy_entity_list "
    else:
        base = "vy_components " if isinstance(type_, model.ComponentSet) else f"{names.wrapper(type_, root)} "
    if const:
        base = f"{base}const " if base.endswith("*") else f"const {base}"
    return f"{base}{declarator}".rstrip()


def size_of(type_: model.Type, root: str) -> str:
    return f"sizeof({declare(type_, '', root)})"


def assign(target: str, source: str, type_: model.Type) -> str:
    if isinstance(type_, model.ArrayOf):
        return f"memcpy(&{target}, &{source}, sizeof {target});"
    return f"{target} = {source};"


def integer(number: int) -> str:
    return "INT64_MIN" if number == -(2**63) else f"{number}{'U' * (number >= 2**63)}"


def _single(number: float) -> str:
    """The shortest literal that is this float."""
    bits = struct.pack("<f", number)
    (exact,) = struct.unpack("<f", bits)
    if abs(exact) < 3.4e38:
        for digits in (6, 7, 8):
            short = float(f"{exact:.{digits}g}")
            if struct.pack("<f", short) == bits:
                return f"{short!r}F"
    return f"{float(f'{exact:.9g}')!r}F"


def _builtin(name: str, value: model.Value) -> str:
    if isinstance(value, tuple):
        return f"{{{', '.join(_builtin('f32', part) for part in value)}}}"
    if name == "string":
        return c_string(str(value))
    if name == "opaque":
        return "NULL"
    if name == "bool":
        return "true" if value else "false"
    assert isinstance(value, int | float)
    if name in INTEGER_RANGES or name == "entity":
        return integer(int(value))
    return _single(value) if name == "f32" else repr(float(value))


def initializers(record: model.Record, values: dict[str, model.Value]) -> list[str]:
    kept = [field for field in record.fields if not field.transient]
    return [f".{names.member(field)} = {literal(field.type, values[field.name])}" for field in kept] or ["0"]


def _is_zero(type_: model.Type, value: model.Value) -> bool:
    """Whether C gives this value to what an initialiser leaves out."""
    if isinstance(type_, model.Enumeration):
        return value == type_.enumerators[0]
    if isinstance(type_, model.Record):
        assert isinstance(value, dict)
        return all(_is_zero(field.type, value[field.name]) for field in type_.fields)
    if isinstance(type_, model.ArrayOf):
        assert isinstance(value, tuple)
        return all(_is_zero(type_.element, next(run)) for _, run in groupby(value, key=id))
    if isinstance(type_, model.Builtin):
        return bool(re.fullmatch(r"[{} ,]*((0\.0F?|0|false|NULL)[{} ,]*)+", literal(type_, value)))
    return value is None if isinstance(type_, model.OptionalOf) else not value


def literal(type_: model.Type, value: model.Value) -> str:
    """An initialiser."""
    if name := builtin_name(type_):
        return _builtin(name, value)
    if isinstance(type_, model.Enumeration):
        return names.enumerator(type_, str(value))
    if isinstance(type_, model.Record):
        assert isinstance(value, dict)
        return f"{{{', '.join(initializers(type_, value))}}}"
    if isinstance(type_, model.OptionalOf):
        return "{.present = false}" if value is None else f"{{true, {literal(type_.element, value)}}}"
    if isinstance(type_, model.ArrayOf):
        assert isinstance(value, tuple)
        # A long array repeats one object, which is spelled once.
        runs = [list(run) for _, run in groupby(value, key=id)]
        while runs and _is_zero(type_.element, runs[-1][0]):
            runs.pop()
        items = [text for run in runs or [[value[0]]] for text in [literal(type_.element, run[0])] * len(run)]
        return f"{{{', '.join(items)}}}"
    if isinstance(type_, model.BoundedListOf):
        assert isinstance(value, tuple)
        if not value:
            return "{.count = 0}"
        return f"{{{len(value)}, {literal(model.ArrayOf(type_.element, len(value)), value)}}}"
    return "NULL" if isinstance(type_, model.AssetOf) else "{NULL, 0}"


class Members:
    """The members of a struct that is being put together. A struct inside it is one of these too."""

    def __init__(self) -> None:
        self.items: dict[str, str | Members] = {}

    def __contains__(self, name: object) -> bool:
        return name in self.items

    def add(self, name: str, declaration: str) -> None:
        self.items[name] = declaration

    def inner(self, name: str) -> Members:
        found = self.items.setdefault(name, Members())
        assert isinstance(found, Members)
        return found

    def add_array(self, path: str, type_: model.Type, root: str, const: bool) -> None:
        """A pointer to a column, within as many structs as its path needs."""
        *outer, name = path.split(".")
        members = self
        for each in outer:
            members = members.inner(each)
        members.add(name, declare(type_, f"*VY_RESTRICT {name}", root, const))

    def lines(self, tag: str = "", ending: str = "", used: set[str] | None = None) -> list[str]:
        """With a tag, each inner struct is named for it, for its member and for `ending`."""
        used = set() if used is None else used
        lines = []
        for name, item in self.items.items():
            if isinstance(item, str):
                lines.append(f"{item};")
                continue
            inner = tag and names.unused(f"{tag}_{name}", used)
            used.add(inner)
            opening = f"struct {inner}_{ending} {{" if tag else "struct {"
            lines += [opening, *indented(item.lines(inner, ending, used)), f"}} {name};"]
        return lines or ["char empty_;"]


def uses(variable: str, statements: list[str]) -> bool:
    return any(re.search(rf"(?<![\w.>]){variable}\b", each) for each in statements)
