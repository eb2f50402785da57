"""Refuses a OneShot component or a transient field that is shared by phases that do not tick together.

Both live for one tick, so what the other phase saw would depend on the frame rate.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from .. import model
from ..model import Mode, named_components
from .scope import Scope, place

Step = model.System | model.Index


class _Scheduled(NamedTuple):
    """A system or an index, with the phase that runs it."""

    step: Step
    phase: model.Phase
    clock: model.Phase | None  # the first of the neighbouring phases that tick together; None for once a frame


def _scheduled_steps(schema: model.Schema) -> Iterator[_Scheduled]:
    clock = None
    for phase in schema.phases:
        if not clock or (clock.rate, clock.condition) != (phase.rate, phase.condition):
            clock = phase if phase.rate else None
        yield from (_Scheduled(step, phase, clock) for slot in phase.slots for step in slot.steps)


def _report(scope: Scope, user: _Scheduled, first: _Scheduled, what: str, hint: str) -> None:
    message = (
        f"`{user.step.name}` shares {what} with `{first.step.name}` ({place(first.step.span, user.step.span)}), "
        f"but `{user.phase.name}` and `{first.phase.name}` do not tick together"
    )
    alike = "one rate" if user.phase.condition == first.phase.condition else "one rate and one `while`"
    scope.error("E054", user.step.span, message, f"put both in neighbouring phases of {alike}, or {hint}")


def _check_one_shots(scope: Scope, steps: list[_Scheduled]) -> None:
    firsts: dict[model.Component, _Scheduled] = {}
    for user in steps:
        for component in named_components(user.step):
            if component.one_shot and (first := firsts.setdefault(component, user)).clock is not user.clock:
                _report(scope, user, first, f"the OneShot `{component.name}`", "send an event instead")


def _check_transients(scope: Scope, steps: list[_Scheduled]) -> None:
    uses = [
        (user, access, field)
        for user in steps
        if isinstance(user.step, model.System)
        for access in user.step.accesses
        for field in access.fields
        if field.transient
    ]
    writers = {field: user for user, access, field in reversed(uses) if access.mode is not Mode.READ}
    for user, access, field in uses:
        first = writers.get(field, user)
        # A per-frame system may read what the last tick left, and a fixed one what its frame wrote.
        may_read = access.mode is Mode.READ and not (user.clock and first.clock)
        if first.clock is not user.clock and not may_read:
            _report(scope, user, first, f"the transient `{access.component.name}.{field.name}`", "mark it `state`")


def _warn_of_separated_phases(scope: Scope, schema: model.Schema, steps: list[_Scheduled]) -> None:
    busy = {user.phase for user in steps}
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


def _warn_of_timers(scope: Scope, steps: list[_Scheduled]) -> None:
    systems = [(user.step, user.phase) for user in steps if isinstance(user.step, model.System)]
    waiters = {system.timer.field: (system, phase) for system, phase in systems if system.timer}
    for system, phase in systems:
        for access in (each for each in system.accesses if each.mode is Mode.WRITE):
            for field in (each for each in access.fields if each in waiters):
                waiter, waits_in = waiters[field]
                if phase.condition != waits_in.condition:
                    message = (
                        f"`{system.name}` writes the timer `{access.component.name}.{field.name}` of `{waiter.name}`, "
                        f"but after a pause `{phase.name}` and `{waits_in.name}` are on different ticks"
                    )
                    hint = f"set it in a system of `{waits_in.name}`, or write only the other fields here"
                    scope.diagnostics.warning("W010", access.span, message, hint)


def check_phase_sharing(scope: Scope, schema: model.Schema) -> None:
    steps = list(_scheduled_steps(schema))
    _check_one_shots(scope, steps)
    _check_transients(scope, steps)
    _warn_of_separated_phases(scope, schema, steps)
    _warn_of_timers(scope, steps)
