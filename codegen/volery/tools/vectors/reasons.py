"""Why a loop is scalar, as a cause in the schema or the body, and what to do about it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ... import model
from ...model import Form, Mode
from .bodies import Body, Place
from .compiler import Function


class Reason(NamedTuple):
    text: str
    place: Place | None = None


_APART = "move that to a system of its own"
_DIVIDES = "divides integers, which no vector can; divide by a constant, or use floats"
_BRANCH_READS = "reads memory in one branch only; read it into a variable before the `if`"
_STORES = "stores to a global, a pointer or a local array; write to `out`, and use `reduce` for a total"
_INDEXES = (
    "reads an array or another entity at a place that differs for each entity; "
    "keep a table of 32-bit items in a Scene component and index it by an `int`, or " + _APART
)
_LOOPS = "has a loop of its own; give it a small constant count, or " + _APART
_SHARES = "uses a volatile or an atomic; read it outside the system, and use `reduce` for a total"
_SWITCHES = "has a `switch`; use `if` or `?:`"
_NO_GAIN = (
    "would be no faster in vectors, by the compiler's estimate; "
    "look for a division of integers, and for memory that is read by an index or in one branch only"
)
_NO_INSTRUCTION = "has an operation that this instruction set lacks for vectors; 32-bit floats and integers have most"

# What gcc or clang says, the most telling first. gcc quotes the statement in a language of its own.
_STATEMENTS = (
    (r"volatile|atomic", _SHARES),
    (r"contains a switch", _SWITCHES),
    (r"not supported: .*\.MASK_LOAD", _BRANCH_READS),
    (r"not supported: .*\.MASK_STORE", _STORES),
    (r"not supported: \S+ = \S+ [/%] ", _DIVIDES),
    (r"not supported: \S+ = \((float|double|[\w ]*int\w*)\)", "converts a 64-bit or unsigned integer; use an `i32`"),
    (r"not supported: \S+ = \S+ (<<|>>) ", "shifts by a count that differs for each entity; shift by a constant"),
    (r"not supported: \S+ = \S+ ([<>=!]=?|\?) ", "compares or picks 64-bit values, such as entities; use 32 bits"),
)
_PATTERNS = (
    (r"reorder floating-point|unsafe dependent memory|invariant address|complicated access pattern", _STORES),
    (r"gather|identify array bounds|not affine|data ref analysis failed", _INDEXES),
    (r"inner loops|nested loops|number of (loop )?iterations|control flow is not understood", _LOOPS),
    (r"unsupported use in stmt|as reduction", "carries a value from one turn of a loop to the next; use `reduce`"),
)
_VAGUE = (
    (r"control flow|latch block", "has a branch that reads memory or divides in one arm only; do that before the `if`"),
    (r"clobbers memory|call instruction", "calls through a pointer, or runs assembly; call a `VY_INLINE` function"),
    (r"not beneficial|not profitable|count too small", _NO_GAIN),
    (r"not supported|no vectype|unsupported|cannot be vectorized", _NO_INSTRUCTION),
)

# The loop calls these only for commands that it cannot hold back until its block is done.
_WRITES_COMMANDS = re.compile(r"\bvy_(command|stream|event|outgoing)")

_OWN_MATH = {
    **{name: f"vy_{name}" for name in ("sin", "cos", "acos", "atan2", "exp", "log", "floor")},
    "fmin": "vy_min",
    "fmax": "vy_max",
    "sincos": "vy_sin` and `vy_cos",
}
_OTHER_MATH = r"(a?(sin|cos|tan)h?|pow|exp2|log(2|10)|cbrt|hypot|fmod|ceil|trunc|l?round|l?rint)f?"


def _of_call(name: str, body: Body | None) -> Reason:
    def at(*spellings: str) -> Place | None:
        return body.find(rf"\b({'|'.join(spellings)})\s*\(") if body else None

    if "assert" in name:
        return Reason("has an `assert`; define NDEBUG in a release build", at("assert"))
    if re.search(r"printf|^f?put(s|c|char)$|^fwrite$", name):
        return Reason("prints; send an event, and print outside the system", at(r"\w*printf", r"f?put\w+"))
    if name in ("rand", "random", "drand48"):
        return Reason(f"calls `{name}`; use `vy_random` with `in->random`", at(name))
    if name in ("sqrt", "sqrtf"):
        return Reason(f"calls `{name}`; compile with -fno-math-errno", at(name))
    if own := _OWN_MATH.get(name.removesuffix("f")):
        return Reason(f"calls `{name}`; use `{own}`", at(name))
    if re.fullmatch(_OTHER_MATH, name):
        return Reason(f"calls `{name}`; build it from the functions of volery/math.h", at(name))
    if re.fullmatch(r"strn?(len|cmp|chr|str|cpy)", name):
        return Reason(f"calls `{name}`; use an enum in place of the string, or {_APART}", at(name))
    return Reason(f"calls `{name}`, which is not inlined; make it `VY_INLINE` in this file, or {_APART}", at(name))


def _mentions(function: Function, pattern: str) -> bool:
    return any(each.vectorised is None and re.search(pattern, each.text) for each in function.remarks)


def _certain(system: model.System, function: Function, body: Body | None) -> Iterator[Reason]:
    def at(pattern: str) -> Place | None:
        return body.find(pattern) if body else None

    if "spawn" in system.bare_commands:
        yield Reason("spawns, which goes an entity at a time; keep heavy work in another system", at(r"->\s*spawn\b"))
    refused = (re.search(r"not supported: \S+ = ([a-z]\w*) \(", each.text) for each in function.remarks)
    for name in (*(each[1] for each in refused if each), *function.calls):
        # Others are the generated loop's own calls, or the compiler's.
        if not re.match(r"vy_|mem(cpy|move|set)|_", name) or "assert" in name or "printf" in name:
            yield _of_call(name, body)
    if place := at(r"\bswitch\b"):
        yield Reason(_SWITCHES, place)
    if system.indexes and not system.search:
        remedy = "the `search` clause and `VY_SUM_FOUND` are vectorised"
        by_value = all(index.by_value for index in system.indexes)
        yield Reason(f"searches an index for each entity; {_APART if by_value else remedy}")
    if system.reads_hierarchy:
        yield Reason("walks the hierarchy; for a parent's fields, use `lookup … via parent`")
    if system.receives:
        yield Reason("goes through each entity's events; keep heavy work in another system")
    if system.resources_written:
        yield Reason("writes a resource, which all entities share; use `reduce` into a Scene component")
    if any(each.via and each.mode is Mode.ACCUMULATE for each in system.accesses):
        yield Reason(f"accumulates into other entities; {_APART}")
    if any(each.mode is Mode.LOOKUP and not each.via for each in system.accesses):
        yield Reason("looks up entities by id; `lookup … via` a field is vectorised", at(r"->\s*lookup_"))


def _likely(system: model.System, function: Function, body: Body | None) -> Iterator[Reason]:
    has_commands = system.gives_commands or system.sends
    if has_commands and _WRITES_COMMANDS.search(" ".join(function.calls)) and _mentions(function, "call|control|latch"):
        what = "gives commands" if system.gives_commands else "sends events"
        yield Reason(
            f"{what} that cannot wait for the end of the block; give each at most once for an entity, "
            f"with a small value that holds no string or array, or {_APART}",
            body.find(r"\bout\s*->\s*\w+\s*\(") if body else None,
        )
    if body and system.form is Form.ENTITY and (place := body.find(r"\b(for|while)\s*\(")):
        yield Reason(_LOOPS, place)
    fields = (field for access in system.accesses for field in access.fields if not access.via and not field.shared)
    arrays = [field.name for field in fields if isinstance(field.type, model.ArrayOf | model.BoundedListOf)]
    if arrays and system.form is Form.ENTITY:
        yield Reason(f"takes `{arrays[0]}`, an array in each entity; name only the fields that it needs, or {_APART}")
    if body and (place := body.find(r"\b_*atomic_\w+")):
        yield Reason(_SHARES, place)


def _said(table: tuple[tuple[str, str], ...], function: Function, body: Body | None) -> Iterator[Reason]:
    for pattern, text in table:
        places = [each.place for each in function.remarks if each.vectorised is None and re.search(pattern, each.text)]
        if places:
            yield Reason(text, next((each for each in places if body and each.file == body.start.file), None))


def reason_for(system: model.System, function: Function, body: Body | None) -> Reason:
    """The place is the statement's if that is known, and else the body's."""
    candidates = (
        *_certain(system, function, body),
        *_said(_STATEMENTS, function, body),
        *_likely(system, function, body),
        *_said(_PATTERNS, function, body),
        *_said(_VAGUE, function, body),
        Reason("is refused for no reason that the compiler gives; take statements out to find which"),
    )
    text, place = candidates[0]
    return Reason(text, place or (body.start if body else None))
