"""The loop of a system with a `search` clause, which makes the searches of a batch of rows before their bodies run."""

from __future__ import annotations

from .. import model, names
from .ctext import Members, assign, declare, indented
from .frame import ENTITY, Frame
from .world import index_columns


def _columns(index: model.Index) -> list[tuple[str, model.Type]]:
    """Where each column goes in an item."""
    held = [(f"{names.view_member(ref.component)}.{part.path}", part.type) for ref, part in index_columns(index)]
    return held + [("entity", ENTITY)] * index.carries_entity


def add_search(frame: Frame, search: model.Search, space: str) -> None:
    member = names.view_member(search.index)
    members = frame.inputs.inner(member)
    members.add("count", "uint32_t count")
    members.add("items", f"{names.c_name(search.index)}_item items[{search.limit}]")
    members.add("space", "const vy_space *space")
    frame.setup.append(f"in.{member}.space = VY_CAST({space});")


def _each_lane(statements: list[str]) -> list[str]:
    return ["for (size_t lane = 0, row = first; lane < lanes; lane++, row++) {", *indented(statements), "}"]


def batched_rows(frame: Frame, search: model.Search) -> list[str]:
    own, columns, copies = f"in.{names.view_member(search.index)}", Members(), []
    for target, type_ in _columns(search.index):
        name = names.unused(target.replace(".", "_"), columns)
        columns.add(name, declare(type_, f"{name}[VY_BATCH_ROWS]", frame.root))
        copies.append(assign(f"{own}.items[place].{target}", f"found[place].{name}[lane]", type_))
    batch = [
        "const uint32_t lanes = vy_batch_size(block->count - first);",
        f"{own}.count = 0;",
        *_each_lane([*frame.loads, "searches[lane] = search(&in, &out);"]),
        f"vy_space_search_batch({own}.space, searches, lanes, {search.limit}, counts, found);",
        *_each_lane(
            [
                *frame.loads,
                f"{own}.count = counts[lane];",
                f"VY_UNROLL for (size_t place = 0; place < {search.limit}; place++) {{",
                *indented(copies),
                "}",
                "body(&in, &out);",
                *frame.stores,
            ]
        ),
    ]
    return [
        "vy_search searches[VY_BATCH_ROWS];",
        "uint32_t counts[VY_BATCH_ROWS];",
        "struct {",
        *indented(columns.lines()),
        f"}} found[{search.limit}] __attribute__((aligned(64)));",
        "for (size_t first = 0; first < block->count; first += VY_BATCH_ROWS) {",
        *indented(batch),
        "}",
    ]
