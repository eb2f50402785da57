"""What a compiler's remarks mean for each system."""

from __future__ import annotations

import re
from typing import NamedTuple

from ... import model
from ...model import Form, names
from ...model.types import shape
from ...plan.in_place import LARGE_CELL
from .compiler import Function, Remark


class Verdict(NamedTuple):
    word: str  # vector, copy, partly or scalar
    reason: str = ""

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


def _verdict(function: Function, system: model.System, root: str) -> Verdict:
    # A per-entity system is judged by the generated loop over rows, and a block system by the loops of its body.
    remarks = _without_batch_loops(function.remarks) if system.search else function.remarks
    loops = [each for each in remarks if each.vectorised is not None and not each.file.endswith(_HELPERS)]
    judged = [each for each in loops if each.file.endswith(f"{root}/systems.h") != (system.form is Form.BLOCK)]
    outcomes = {each.vectorised for each in judged}
    # Round the loop over a large array's rows is another, which takes the rows at a block's ends.
    has_edges = any(shape(field.type).size >= LARGE_CELL for access in system.accesses for field in access.fields)
    if outcomes == {True} or (True in outcomes and has_edges and system.form is Form.ENTITY):
        return Verdict("vector")
    if judged:
        reasons = [each.text for each in remarks if each.vectorised is None]
        if (system.gives_commands or system.sends) and any(re.search("call|control flow", each) for each in reasons):
            reasons.insert(0, "it gives commands" if system.gives_commands else "it sends events")
        return Verdict("partly" if True in outcomes else "scalar", reasons[0] if reasons else "no reason given")
    if loops:
        return Verdict("scalar", "the body has a loop of its own")
    if function.copies:
        return Verdict("copy")
    return Verdict("scalar", "the compiler saw no loop to try; is this an -O3 build?")


def verdicts(schema: model.Schema, system: model.System, functions: dict[str, Function]) -> dict[str, Verdict]:
    """By instruction set; empty when no file holds its body."""
    name = names.c_name(system)
    linked = name if system.layer == schema.name else f"{schema.name}_{name}"
    kernels = {"baseline": f"{linked}_{names.place(system)}", "avx2": f"{linked}_avx2", "avx512": f"{linked}_avx512"}
    return {isa: _verdict(functions[each], system, schema.name) for isa, each in kernels.items() if each in functions}
