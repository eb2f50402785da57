"""Keeps a loop vectorised although its body may give commands or send events.

Writing a command is no work for a vector, so the body only notes it in `out`, and the loop copies that to columns. The
commands are written when the block is done, in the order in which they were given.
"""

from __future__ import annotations

from typing import NamedTuple

from .. import model
from ..model import names
from ..model.types import builtin_name, builtin_size, holds
from ..plan.layout import Part, leaves
from .ctext import Members, declare, indented, listed
from .loop_builder import Function, LoopBuilder
from .places import Binding, Place

_MOST_KINDS = 7  # a row's order has four bits for each, and must stay below the mark of a row without any
_MOST_BYTES = 56  # for each row; they are stored whether or not it gives a command
_WORD = model.Builtin("u32")


class Output(NamedTuple):
    """A function of `out`."""

    member: str
    name: str
    entities: list[str]  # its parameters of that type
    value: tuple[model.Record, str] | None  # the type and name of its last parameter, a pointer
    write: list[str]  # the statements that write it, from those parameters and `block`
    sender: str = ""  # for an Outgoing event, the value of `sender`, which those statements use too

    @property
    def opening(self) -> list[str]:
        return [f"const vy_entity sender = {self.sender};"] if self.sender else []

    @property
    def ids(self) -> list[str]:
        """The entities that it writes down."""
        return [*self.entities, "sender"] if self.sender else self.entities

    @property
    def parameters(self) -> list[str]:
        value = [f"const {names.c_name(self.value[0])} *{self.value[1]}"] if self.value else []
        return [*(f"vy_entity {each}" for each in self.entities), *value]

    @property
    def pieces(self) -> list[Part]:
        fields = self.value[0].fields if self.value else []
        return [part for field in fields if not field.transient for part in leaves(field)]


def _cell(part: Part) -> model.Type:
    """Cells narrower than a word would make the vectors of all other columns several times as many."""
    return part.type if builtin_size(builtin_name(part.type) or "u32") >= 4 and not _is_enum(part) else _WORD


def _is_enum(part: Part) -> bool:
    return isinstance(part.type, model.Enumeration)


def can_hold(builder: LoopBuilder, outputs: list[Output]) -> bool:
    """Not where the loop is scalar anyway, where it is mostly given one row, or where a row may give many."""
    system, pieces = builder.system, [part for each in outputs for part in each.pieces]
    if not builder.per_row or not 0 < len(outputs) <= _MOST_KINDS or builder.in_place.overlays:
        return False
    if len(outputs) < len(system.bare_commands) + len(system.named_outputs):
        return False  # a spawn is written at once, and would overtake the others
    if system.trigger or system.receives or system.search or system.indexes or system.resources_written:
        return False
    if system.reads_hierarchy:
        return False
    if any(access.via and access.mode is model.Mode.ACCUMULATE for access in system.accesses):
        return False
    if not all(_is_enum(part) or (builtin_name(part.type) and not holds(part.type, "string")) for part in pieces):
        return False
    return _bytes(outputs) <= _MOST_BYTES


def _bytes(outputs: list[Output]) -> int:
    cells = (builtin_size(builtin_name(_cell(part))) for each in outputs for part in each.pieces)
    return sum(8 * len(each.ids) for each in outputs) + sum(cells)


def add_held(builder: LoopBuilder, outputs: list[Output]) -> None:
    name, root = builder.name, builder.root
    rows_type, row_type, write, keep = (f"vy_{job}_{name}" for job in ("held_rows", "held", "write_held", "keep_held"))
    rows, row = builder.results[rows_type], builder.results[row_type] = Members(), Members()
    rows.add("start", "uint32_t start")
    rows.add("order", "uint32_t order[VY_BLOCK_ROWS]")
    rows.add("picked", "uint32_t picked[VY_BLOCK_ROWS]")
    row.add("head", "vy_held head")
    row.add("rows", f"{rows_type} *rows")
    keeps, cases = [], []
    for kind, output in enumerate(outputs, 1):
        own, columns = row.inner(f"kind{kind}"), Members()
        own.add("given_", "bool given_")
        copies, reads = [], []
        for entity in output.ids:
            own.add(entity, f"vy_entity {entity}")
            columns.add(entity, f"vy_entity {entity}[VY_BLOCK_ROWS]")
            copies.append(f"rows->kind{kind}.{entity}[row] = held->kind{kind}.{entity};")
            reads.append(f"const vy_entity {entity} = rows->kind{kind}.{entity}[row];")
        if output.value:
            record, value = names.c_name(output.value[0]), output.value[1]
            reads += [f"{record} given = {record}_defaults, *{value} = &given;"]
            for part in output.pieces:
                column = _column(output, part)
                own.add(column, declare(_cell(part), column, root))
                columns.add(column, declare(_cell(part), f"{column}[VY_BLOCK_ROWS]", root))
                copies.append(f"rows->kind{kind}.{column}[row] = held->kind{kind}.{column};")
                cast = "" if _cell(part) is part.type else f"({declare(part.type, '', root).strip()})"
                reads.append(f"given.{part.path} = {cast}rows->kind{kind}.{column}[row];")
        rows.items[f"kind{kind}"] = columns
        keeps += copies
        cases += [f"if (order % 16 == {kind}) {{ /* {output.member} */", *indented([*reads, *output.write]), "}"]

    body = [
        f"{rows_type} *rows = held->rows;",
        "const size_t row = held->head.row;",
        "rows->order[row] = ~held->head.order;",
        *keeps,
    ]
    builder.functions.append(Function([f"VY_LOOP void {keep}(const {row_type} *held) {{"], body))
    body = [
        "uint32_t *picked = rows->picked;",
        "for (uint32_t k = 0, count = vy_pick_held(block, rows->order, rows->start, end, picked); k < count; k++) {",
        "    for (uint32_t row = picked[k], order = ~rows->order[row]; order; order /= 16) {",
        *indented(indented(cases)),
        "    }",
        "}",
    ]
    parameters = ["const vy_block *block", f"{rows_type} *rows", "uint32_t end"]
    builder.functions.append(Function(listed(f"VY_APART void {write}(", parameters, ") {"), body))
    for kind, output in enumerate(outputs, 1):
        body = _note(output, kind, row_type, keep, write)
        builder.add_function(output.member, output.name, "void", output.parameters, body)
        nothing = ", ".join(["NULL", *["0"] * len(output.entities), *["NULL"] * bool(output.value)])
        builder.held_calls.append(f"{name}_{output.name}({nothing})")

    builder.outputs.add("vy_held_", f"{row_type} *vy_held_")
    # Beside a row's values are its order, its place in `picked`, and its share of `start`.
    room = Binding("ROOM", Place(size=str(_bytes(outputs) + 12)), writes=True, subject="held commands")
    room = builder.bind("held", "held_room", room)
    builder.setup += [f"{rows_type} *const held_rows = VY_CAST({room.name});", "held_rows->start = 0;"]
    # Most commands name the row's own entity. Starting from it spares a choice between ids, which SSE2 cannot make.
    own_id = f"{builder.entities().name}[row]"
    builder.loads += [
        f"{row_type} held = VY_ZERO;",
        "held.head.row = (uint32_t)row;",
        "held.rows = held_rows;",
        *(f"held.kind{kind}.{entity} = {own_id};" for kind, each in enumerate(outputs, 1) for entity in each.ids),
        "out.vy_held_ = &held;",
    ]
    builder.stores.append(f"{keep}(&held);")
    builder.closing.append(f"{write}(block, held_rows, block->count);")


def _column(output: Output, part: Part) -> str:
    return f"value{output.pieces.index(part)}_{part.name.replace('.', '_')}"


def _note(output: Output, kind: int, row_type: str, keep: str, write: str) -> list[str]:
    """What the body calls. A second call for one row writes at once; the C compiler mostly drops that part."""
    own = f"held->kind{kind}"
    lines = [
        f"{row_type} *held = out->vy_held_;",
        *output.opening,
        f"if ({own}.given_) {{",
        "    const vy_block *block = out->block_;",
        "    if (held->head.order) {",
        f"        {keep}(held);",
        f"        {write}(block, held->rows, held->head.row + 1);",
        "        held->rows->start = held->head.row;",
        "        held->head.order = held->head.shift = 0;",
        "    }",
        *indented(output.write),
        "    return;",
        "}",
        f"vy_hold(&held->head, {kind});",
        f"{own}.given_ = true;",
        *(f"{own}.{entity} = {entity};" for entity in output.ids),
    ]
    if output.value:
        value = output.value[1]
        default = f"if (!{value}) {value} = &{names.c_name(output.value[0])}_defaults;"
        lines.append(default if output.pieces else f"(void){value};")
        for part in output.pieces:
            cast = "" if _cell(part) is part.type else "(uint32_t)"
            lines.append(f"{own}.{_column(output, part)} = {cast}{value}->{part.path};")
    return lines
