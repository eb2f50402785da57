"""What lives for one tick cannot be shared by phases that do not tick together."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from .. import model
from ..model import Mode
from .scope import Scope, place

Step = model.System | model.Index


class _Turn(NamedTuple):
    step: Step
    phase: model.Phase
    pace: model.Phase | None  # the first of the neighbouring phases of its rate; None for once a frame


def _turns(schema: model.Schema) -> Iterator[_Turn]:
    pace = None
    for phase in schema.phases:
        if not pace or pace.rate != phase.rate:
            pace = phase if phase.rate else None
        yield from (_Turn(step, phase, pace) for slot in phase.slots for step in slot.steps)


def named_components(step: Step) -> list[model.Component]:
    """All whose presence the step can notice."""
    queries: list[model.Query] = [step]
    accessed = []
    if isinstance(step, model.System):
        queries += [*step.counts, *(each for each in step.changed if isinstance(each, model.Query))]
        accessed = [access.component for access in step.accesses]
    return list(dict.fromkeys([*accessed, *(each for query in queries for each in (*query.required, *query.excluded))]))


def _report(scope: Scope, turn: _Turn, first: _Turn, what: str, hint: str) -> None:
    message = (
        f"`{turn.step.name}` shares {what} with `{first.step.name}` ({place(first.step.span, turn.step.span)}), "
        f"but `{turn.phase.name}` and `{first.phase.name}` do not tick together"
    )
    scope.error("E054", turn.step.span, message, f"put both in neighbouring phases of one rate, or {hint}")


def _check_one_shots(scope: Scope, turns: list[_Turn]) -> None:
    firsts: dict[model.Component, _Turn] = {}
    for turn in turns:
        for component in named_components(turn.step):
            if component.one_shot and (first := firsts.setdefault(component, turn)).pace is not turn.pace:
                _report(scope, turn, first, f"the OneShot `{component.name}`", "send an event instead")


def _check_transients(scope: Scope, turns: list[_Turn]) -> None:
    uses = [
        (turn, access, field)
        for turn in turns
        if isinstance(turn.step, model.System)
        for access in turn.step.accesses
        for field in access.fields
        if field.transient
    ]
    writers = {field: turn for turn, access, field in reversed(uses) if access.mode is not Mode.READ}
    for turn, access, field in uses:
        first = writers.get(field, turn)
        # A frame may look at what the last tick left, and ticks at what their frame made.
        may_look = access.mode is Mode.READ and not (turn.pace and first.pace)
        if first.pace is not turn.pace and not may_look:
            _report(scope, turn, first, f"the transient `{access.component.name}.{field.name}`", "mark it `state`")


def _warn_of_parted_phases(scope: Scope, schema: model.Schema, turns: list[_Turn]) -> None:
    busy = {turn.phase for turn in turns}
    earlier = between = None
    for phase in schema.phases:
        if not phase.rate:
            between = between or (earlier and phase)
        elif phase in busy:
            if earlier and between:
                message = (
                    f"`{between.name}` parts the fixed phases `{earlier.name}` and `{phase.name}`, "
                    "so what they share depends on the frame rate"
                )
                hint = f"declare them next to each other, or add slots to `{earlier.name}` instead"
                scope.diagnostics.warning("W006", phase.span, message, hint)
            earlier, between = phase, None


def check_paces(scope: Scope, schema: model.Schema) -> None:
    turns = list(_turns(schema))
    _check_one_shots(scope, turns)
    _check_transients(scope, turns)
    _warn_of_parted_phases(scope, schema, turns)
