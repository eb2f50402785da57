"""The statements of a kernel that call the body: for each row, or for a block, a table or the world."""

from __future__ import annotations

from .ctext import indented
from .loop_builder import LoopBuilder


def times_of(builder: LoopBuilder, row: str) -> list[str]:
    """Gives the body the creation times of one row."""
    return [line for times in builder.times for line in times.assignments(row)]


def _same_times(builder: LoopBuilder) -> str:
    return " && ".join(f"vy_same_times({times.column}, block->count)" for times in builder.times)


def _call(builder: LoopBuilder) -> list[str]:
    return [*builder.loads, "body(&in, &out);", *builder.stores]


def _rows(statements: list[str]) -> list[str]:
    return [
        "VY_INTERLEAVE",
        "for (size_t row = 0, rows = block->count; row < rows; row++) {",
        *indented(statements),
        "}",
    ]


def each_row(builder: LoopBuilder) -> list[str]:
    """Rows that were made together get a loop of their own, so that what follows from their age is worked out once."""
    call = _call(builder)
    if not builder.times:
        return _rows(call)
    together, apart = [*times_of(builder, "0"), *_rows(call)], _rows([*times_of(builder, "row"), *call])
    return [f"if ({_same_times(builder)}) {{", *indented(together), "} else {", *indented(apart), "}"]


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
