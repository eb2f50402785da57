"""The statements of a kernel that call the body: for each row, or for a block, a table or the world."""

from __future__ import annotations

import functools
from collections.abc import Sequence

from ..model import Mode
from ..model.types import holds
from .ctext import indented
from .loop_builder import Around, LoopBuilder


def times_of(builder: LoopBuilder, row: str) -> list[str]:
    """Gives the body the creation times of one row."""
    return [line for times in builder.times for line in times.assignments(row)]


def _same_times(builder: LoopBuilder) -> str:
    in_block = " && ".join(f"vy_same_times({times.column}, block->count)" for times in builder.times)
    return f"(vy_table_has_one_time(block) || ({in_block}))"


def _call(builder: LoopBuilder, arounds: Sequence[Around] = ()) -> list[str]:
    call = [f"body({', '.join(f'{side}_laid' if side in builder.laid else f'&{side}' for side in ('in', 'out'))});"]
    for around in arounds:
        call = [*around.before, *call, *around.after]
    return [*builder.loads, *call, *builder.stores]


def _rows_are_apart(builder: LoopBuilder) -> bool:
    """Whether `in` is a view, and the body can store nowhere but in its own row."""
    system = builder.system
    return (
        [*builder.in_place.views] == ["in"]
        and not (system.resources_read or system.resources_written)
        and "block_" not in builder.outputs
        and all(access.mode in (Mode.READ, Mode.WRITE) and not access.via for access in system.accesses)
        and not any(holds(field.type, "opaque") for access in system.accesses for field in access.fields)
    )


def _rows(builder: LoopBuilder, times: list[str]) -> list[str]:
    header, laid = "for (size_t row = 0, rows = block->count; row < rows; row++) {", builder.laid.values()
    any_row = [*times, *_call(builder, [each.checked for each in laid])]
    if not laid:
        # A loop with effects on other entities is not vectorised.
        interleave = ["VY_INTERLEAVE"] * (not builder.sums and "block_" not in builder.outputs)
        return [*["VY_ROWS_ARE_APART"] * _rows_are_apart(builder), *interleave, header, *indented(any_row), "}"]
    direct = [each.direct for each in laid if each.direct]
    if len(direct) < len(laid):
        return [header, *indented(any_row), "}"]
    # With no checks in its way, the C compiler can drop the borrowing, and vectorise a body that ignores the array.
    reach = functools.reduce("vy_at_most({}, {})".format, (each.reach for each in laid))
    inside = [
        f"for (const size_t end = {reach}; row < end; row++) {{",
        *indented([*times, *_call(builder, direct)]),
        "}",
    ]
    return [header, *indented([*inside, "if (row == rows) break;", *any_row]), "}"]


def each_row(builder: LoopBuilder) -> list[str]:
    """Rows that were made together get a loop of their own, so that what follows from their age is worked out once."""
    if not builder.times:
        return _rows(builder, [])
    together, apart = [*times_of(builder, "0"), *_rows(builder, [])], _rows(builder, times_of(builder, "row"))
    return [f"if {_same_times(builder)} {{", *indented(together), "} else {", *indented(apart), "}"]


def whole_block(builder: LoopBuilder) -> list[str]:
    """A `per block` body sees one creation time, so it is called for each run of rows that have the same."""
    if not builder.times:
        return [*(f"{member} = VY_CAST({column});" for member, column in builder.arrays), *_call(builder)]
    alike = " && ".join(f"{times.column}[end] == {times.column}[first]" for times in builder.times)
    run = [
        f"end = !first && {_same_times(builder)} ? block->count : first + 1;",
        f"while (end < block->count && {alike}) end++;",
        "in.count = (uint32_t)(end - first);",
        *(f"{member} = VY_CAST({column} + first);" for member, column in builder.arrays),
        *times_of(builder, "first"),
        *_call(builder),
    ]
    return ["for (size_t first = 0, end; first < block->count; first = end) {", *indented(run), "}"]
