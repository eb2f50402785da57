"""Finds steps of a slot that conflict and have no order. A set of steps is an integer, with a bit for each."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .. import model
from ..model import Mode, Storage
from .scope import Scope, place

Step = model.System | model.Index

# Enough to show the pattern: n writers of one field would otherwise give n * n / 2 errors.
_MAX_REPORTS_FOR_A_STEP = 3


class Use(NamedTuple):
    name: str  # of a field, a resource, an index or an event
    manner: str  # uses of one manner never conflict, unless that is "write"
    own_rows: bool
    verb: str
    span: model.Span


def uses_of(step: Step) -> Iterator[Use]:
    if isinstance(step, model.Index):
        yield Use(step.name, "write", False, "builds", step.span)
        for held in (step.key, step.group, *step.carried):
            if held:
                yield Use(f"{held.component.name}.{held.field.name}", "read", True, "reads", step.span)
        return
    for access in step.accesses:
        mode, component = access.mode, access.component
        manner = "write" if mode in (Mode.WRITE, Mode.REDUCE) else "read"
        verb = "looks up" if mode is Mode.LOOKUP else f"{mode.value}s"
        if mode is Mode.ACCUMULATE:
            manner = access.combine.value
            verb += "" if access.combine is model.Combine.SUM else f" (by {manner})"
        own_rows = mode is not Mode.LOOKUP and not access.via and component.storage is not Storage.SCENE
        for field in access.fields:
            yield Use(f"{component.name}.{field.name}", manner, own_rows, verb, access.span)
    for watched in step.changed:
        if isinstance(watched, model.Component):
            own_rows = watched.storage is not Storage.SCENE
            for field in watched.fields:
                yield Use(f"{watched.name}.{field.name}", "read", own_rows, "watches", step.span)
    whole_uses: tuple[tuple[Sequence[model.Declaration], str, str], ...] = (
        ([*step.resources_read, *step.indexes], "read", "reads"),
        (step.resources_written, "write", "writes"),
        (step.sends, "send", "sends"),
        ([step.receives] if step.receives else [], "read", "receives"),
    )
    for targets, manner, verb in whole_uses:
        for target in targets:
            yield Use(target.name, manner, False, verb, step.span)


def are_disjoint(one: Step, other: Step) -> bool:
    """Whether no entity can match both."""
    return bool({*one.required} & {*other.excluded} or {*one.excluded} & {*other.required})


def check_conflicts(scope: Scope, steps: list[Step], ancestors: list[int]) -> None:
    """`steps` are in running order, and `ancestors` gives the set that each is declared to follow."""
    users: dict[str, dict[tuple[str, bool], int]] = defaultdict(lambda: defaultdict(int))
    requiring: dict[model.Component, int] = defaultdict(int)
    excluding: dict[model.Component, int] = defaultdict(int)
    all_uses = [list(uses_of(step)) for step in steps]
    for position, (step, uses) in enumerate(zip(steps, all_uses, strict=True)):
        bit = 1 << position
        unordered = (bit - 1) & ~ancestors[position]
        disjoint = 0
        for component in step.required:
            disjoint |= excluding[component]
            requiring[component] |= bit
        for component in step.excluded:
            disjoint |= requiring[component]
            excluding[component] |= bit
        reports = 0
        for use in uses:
            for (manner, own_rows), others in users[use.name].items():
                if manner == use.manner and manner != "write":
                    continue
                rivals = others & unordered & (~disjoint if own_rows and use.own_rows else -1)
                while rivals and reports < _MAX_REPORTS_FOR_A_STEP:
                    rival = rivals.bit_length() - 1
                    theirs = next(each for each in all_uses[rival] if each[:3] == (use.name, manner, own_rows))
                    _report(scope, step, use, steps[rival], theirs)
                    # An order after the rival would settle its ancestors too.
                    unordered &= ~(1 << rival | ancestors[rival])
                    rivals &= unordered
                    reports += 1
            users[use.name][use.manner, use.own_rows] |= bit


def _report(scope: Scope, step: Step, use: Use, rival: Step, theirs: Use) -> None:
    message = (
        f"`{step.name}` {use.verb} `{use.name}`, which `{rival.name}` ({place(theirs.span, use.span)}) "
        f"{theirs.verb} in the same slot, and nothing orders them"
    )
    if "builds" in (use.verb, theirs.verb):
        reader = rival if use.verb == "builds" else step
        message = f"`{reader.name}` reads the index `{use.name}` in the slot that rebuilds it, and nothing orders them"
    hint = f"add `after {rival.name};` or `before {rival.name};` to `{step.name}`, or move one to another slot"
    scope.error("E060", use.span, message, hint)
