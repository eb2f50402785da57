"""Warns of a hook that conflicts with another hook, or with a step, where only their names decide which runs first."""

from __future__ import annotations

from collections.abc import Iterator

from .. import model
from ..model import Form, Trigger
from .conflicts import Step, Use, are_disjoint, uses_of
from .ordering import Precedence
from .scope import Scope, place

_ARRIVING = (Trigger.ADD, Trigger.SET)
_LEAVING = (Trigger.REMOVE, Trigger.DESTROY)


def warn_of_hook_conflicts(scope: Scope, schema: model.Schema, precedence: Precedence) -> None:
    for position, hook in enumerate(schema.hooks):
        for other in schema.hooks[:position]:
            if _run_together(hook, other) and not precedence.orders(hook, other):
                hint = f"add `after {other.name};` or `before {other.name};` to `{hook.name}`"
                _check(scope, hook, other, "on the same occasion", hint)
        host = _host(hook)
        if not host or not host.slot:
            continue
        rivals = [(step, step) for step in host.slot.steps]
        rivals += [(other, its_host) for other in schema.hooks[:position] if (its_host := _host(other))]
        for rival, step in rivals:
            if step is not host and step.slot is host.slot and not precedence.orders(host, step):
                hint = f"it runs just before `{host.name}`: add `after {host.name};` or `before {host.name};` to"
                _check(scope, hook, rival, "in the same slot", f"{hint} `{step.name}`")


def _host(hook: model.System) -> Step | None:
    """The system in whose slot the hook runs."""
    is_scheduled = hook.trigger is Trigger.INIT and hook.form is Form.ENTITY
    return hook.subject if is_scheduled and isinstance(hook.subject, model.System) else None


def _run_together(hook: model.System, other: model.System) -> bool:
    """Whether one change sets off both. Hooks of two components count only if one needs the other's component."""
    if Form.ONCE in (hook.form, other.form):
        return hook.form is other.form and hook.trigger is other.trigger
    if Trigger.INIT in (hook.trigger, other.trigger):
        return hook.trigger is other.trigger and hook.subject is other.subject
    related = hook.subject is other.subject or hook.subject in other.required or other.subject in hook.required
    return related and any(hook.trigger in group and other.trigger in group for group in (_ARRIVING, _LEAVING))


def _conflicts(hook: model.System, rival: Step) -> Iterator[tuple[Use, Use]]:
    disjoint, their_uses = are_disjoint(hook, rival), list(uses_of(rival))
    for use in uses_of(hook):
        for theirs in their_uses:
            commute = use.manner == theirs.manner != "write" or (disjoint and use.own_rows and theirs.own_rows)
            if use.name == theirs.name and not commute:
                yield use, theirs


def _check(scope: Scope, hook: model.System, rival: Step, where: str, hint: str) -> None:
    if found := next(_conflicts(hook, rival), None):
        use, theirs = found
        message = (
            f"the hook `{hook.name}` {use.verb} `{use.name}`, which `{rival.name}` ({place(theirs.span, use.span)}) "
            f"{theirs.verb} {where}, and nothing orders them"
        )
        scope.diagnostics.warning("W008", use.span, message, hint)
