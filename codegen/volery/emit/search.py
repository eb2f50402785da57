"""The loop of a system with a `search` clause, which makes the searches of a batch of rows before their bodies run."""

from __future__ import annotations

from .. import model
from ..model import names
from .ctext import Members, assign, declare, indented
from .loop_builder import ENTITY, LoopBuilder
from .world import index_columns


def _columns(index: model.Index) -> list[tuple[str, model.Type]]:
    """Where each column goes in an item."""
    held = [(f"{names.view_member(ref.component)}.{part.path}", part.type) for ref, part in index_columns(index)]
    return held + [("entity", ENTITY)] * index.carries_entity


def add_search(builder: LoopBuilder, search: model.Search, space: str) -> None:
    member = names.view_member(search.index)
    members = builder.inputs.inner(member)
    members.add("count", "uint32_t count")
    members.add("items", f"{names.c_name(search.index)}_item items[{search.limit}]")
    members.add("space", "const vy_space *space")
    builder.setup.append(f"in.{member}.space = VY_CAST({space});")


def _loop(head: str, statements: list[str]) -> list[str]:
    return [f"for ({head}) {{", *indented(statements), "}"]


def batched_rows(builder: LoopBuilder, search: model.Search) -> list[str]:
    own, columns, copies = f"in.{names.view_member(search.index)}", Members(), []
    for target, type_ in _columns(search.index):
        name = names.unused(target.replace(".", "_"), columns)
        columns.add(name, declare(type_, f"{name}[VY_BATCH_LANES]", builder.root))
        copies.append(assign(f"{own}.items[place].{target}", f"found[place].{name}[lane]", type_))
    ask = [*builder.loads, "vy_batch_put(&batch, row - first, search(&in, &out));"]

    def run(lanes: str, count: str) -> list[str]:
        statements = [
            *builder.loads,
            f"{own}.count = {count};",
            f"VY_UNROLL for (size_t place = 0; place < {search.limit}; place++) {{",
            *indented(copies),
            "}",
            "body(&in, &out);",
            *builder.stores,
        ]
        return _loop(f"size_t lane = 0, row = first + done; lane < {lanes}; lane++, row++", statements)

    # With a constant count, the body's loops over what was found need no masks.
    fetch = [
        "if (vy_batch_fetch(&batch, done, found)) {",
        *indented(run("VY_BATCH_LANES", str(search.limit))),
        "} else {",
        *indented(["const size_t lanes = vy_at_most(rows - done, VY_BATCH_LANES);"]),
        *indented(run("lanes", "batch.counts[done + lane]")),
        "}",
    ]
    batch = [
        "const size_t rows = vy_at_most(block->count - first, VY_BATCH_ROWS);",
        f"{own}.count = 0;",
        *_loop("size_t row = first; row < first + rows; row++", ask),
        f"vy_batch_begin(&batch, {own}.space, rows, {search.limit});",
        *_loop("size_t done = 0; done < rows; done += VY_BATCH_LANES", fetch),
    ]
    return [
        "vy_batch batch __attribute__((aligned(64)));",
        "struct {",
        *indented(columns.lines()),
        f"}} found[{search.limit}] __attribute__((aligned(64)));",
        *_loop("size_t first = 0; first < block->count; first += VY_BATCH_ROWS", batch),
    ]
