"""What a compiler's remarks mean for each system."""

from __future__ import annotations

from typing import NamedTuple

from ... import model
from ...model import Form, names
from ...model.types import shape
from ...plan.in_place import LARGE_CELL
from .bodies import Body
from .compiler import SUM_HEADER, Function, Remark
from .reasons import Reason, reason_for


class Verdict(NamedTuple):
    word: str  # vector, copy, partly or scalar
    reason: Reason | None = None

    @property
    def is_fast(self) -> bool:
        return self.word in ("vector", "copy")


# Their loops prepare a call of the body, and do not run it.
_HELPERS = ("volery/internal/generated.h", "volery/internal/in_place.h")


def with_loops(schema: model.Schema) -> list[model.System]:
    systems = (each for each in (*schema.systems, *schema.hooks) if each.form in (Form.ENTITY, Form.BLOCK))
    return sorted(systems, key=lambda each: each.name)


def _without_batch_loops(remarks: list[Remark]) -> list[Remark]:
    """A `search` puts two more loops round those over rows, and gcc says of each that it holds several."""
    nests = [k for k, each in enumerate(remarks) if "consecutive inner loops" in each.text]
    outer = {k + after for k in nests[:2] for after in (0, 1)}  # the reason, and the refusal after it
    return [each for k, each in enumerate(remarks) if k not in outer]


def _is_in(remark: Remark, *files: str) -> bool:
    return remark.place.file.as_posix().endswith(files)


def _sums_in_vectors(loops: list[Remark], body: Body | None) -> bool:
    """VY_SUM_FOUND takes one entity at a time, and a vector of the items that it finds."""
    if not body or not (use := body.find(r"\bVY_SUM_FOUND\b")):
        return False
    return any(each.vectorised and (each.place == use or _is_in(each, SUM_HEADER)) for each in loops)


def _verdict(function: Function, system: model.System, root: str, body: Body | None) -> Verdict:
    # A per-entity system is judged by the generated loop over rows, and a block system by the loops of its body.
    remarks = _without_batch_loops(function.remarks) if system.search else function.remarks
    loops = [each for each in remarks if each.vectorised is not None and not _is_in(each, *_HELPERS)]
    if _sums_in_vectors(loops, body):
        return Verdict("vector")
    judged = [each for each in loops if _is_in(each, f"{root}/systems.h") != (system.form is Form.BLOCK)]
    outcomes = {each.vectorised for each in judged}
    # Round the loop over a large array's rows is another, which takes the rows at a block's ends.
    has_edges = any(shape(field.type).size >= LARGE_CELL for access in system.accesses for field in access.fields)
    if outcomes == {True} or (True in outcomes and has_edges and system.form is Form.ENTITY):
        return Verdict("vector")
    if loops:
        reason = reason_for(system, Function(function.calls, remarks), body)
        return Verdict("partly" if True in outcomes else "scalar", reason)
    if function.copies:
        return Verdict("copy")
    return Verdict("scalar", Reason("has no loop that the compiler tried; is this an -O3 build?"))


def verdicts(
    schema: model.Schema, system: model.System, functions: dict[str, Function], body: Body | None
) -> dict[str, Verdict]:
    """By instruction set; empty when no file holds its body."""
    name = names.c_name(system)
    linked = name if system.layer == schema.name else f"{schema.name}_{name}"
    kernels = {"baseline": f"{linked}_{names.place(system)}", "avx2": f"{linked}_avx2", "avx512": f"{linked}_avx512"}
    return {
        isa: _verdict(functions[each], system, schema.name, body) for isa, each in kernels.items() if each in functions
    }
