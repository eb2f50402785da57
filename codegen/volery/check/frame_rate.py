"""Warns where a fixed phase depends on what a phase that runs once a frame does, and so on the frame rate."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from .. import model
from ..model import Form, Mode, Trigger, named_components
from .conflicts import Step, Use, are_disjoint, uses_of
from .scope import Scope, place

_HIERARCHY = "via parent"  # no declaration has this name


class _Run(NamedTuple):
    step: Step
    cause: Step  # the step itself, or for a hook the scheduled system that sets it off
    phase: model.Phase


def warn_of_frame_dependence(scope: Scope, schema: model.Schema) -> None:
    framed = _runs(schema, fixed=False)
    fixed = _runs(schema, fixed=True) if framed else []
    changes: dict[str, list[tuple[_Run, Use]]] = {}
    for run in framed:
        for change in _changes(schema, run.step):
            changes.setdefault(change.name, []).append((run, change))
        _check_lifetimes(scope, run, fixed)
        _check_order(scope, schema, run, fixed)
    for run in fixed:
        reported = {run.step}
        for use in _dependencies(run.step):
            for source, change in changes.get(use.name, ()):
                apart = use.own_rows and change.own_rows and are_disjoint(run.step, source.step)
                if source.step not in reported and not apart:
                    reported.add(source.step)
                    _report(scope, run, use, source, change)


def _runs(schema: model.Schema, fixed: bool) -> list[_Run]:
    """The steps of one kind of phase, and the hooks that they can set off."""
    phases = [phase for phase in schema.phases if bool(phase.rate) == fixed]
    runs = [_Run(step, step, phase) for phase in phases for slot in phase.slots for step in slot.steps]
    hooks = [hook for hook in schema.hooks if hook.form is not Form.ONCE]
    for run in runs:  # it grows, since hooks set off hooks
        if isinstance(run.step, model.System):
            started = [hook for hook in hooks if _sets_off(schema, run.step, hook)]
            hooks = [hook for hook in hooks if hook not in started]
            runs.extend(run._replace(step=hook) for hook in started)
    return runs


def _assigned(schema: model.Schema, system: model.System) -> list[model.Component]:
    return [each for each in schema.components if each.data_driven] if system.assigns else []


def _added(system: model.System) -> list[model.Component]:
    return [each for added in system.adds for each in (added, *added.brings)]


def _sets_off(schema: model.Schema, system: model.System, hook: model.System) -> bool:
    if hook.trigger is Trigger.INIT:
        return hook.subject is system
    assigned = _assigned(schema, system)
    added, removed = {*_added(system), *assigned}, {*system.removes, *assigned}
    if hook.trigger in (Trigger.ADD, Trigger.SET):
        was_set = hook.trigger is Trigger.SET and hook.subject in system.sets
        return "spawn" in system.bare_commands or hook.subject in added or was_set
    if hook.trigger is Trigger.REMOVE:
        return "destroy" in system.bare_commands or hook.subject in removed
    return "destroy" in system.bare_commands or bool(removed & {*hook.required} or added & {*hook.excluded})


def _changes(schema: model.Schema, step: Step) -> Iterator[Use]:
    """A component's own name stands for its presence."""
    yield from (use for use in uses_of(step) if use.manner != "read")
    if isinstance(step, model.Index):
        return
    commands = {"adds": _added(step), "sets": step.sets, "removes": step.removes, "may assign": _assigned(schema, step)}
    for verb, components in commands.items():
        for component in components:
            names = [f"{component.name}.{field.name}" for field in component.fields]
            for name in names if verb == "sets" else [component.name, *names]:
                yield Use(name, "write", False, verb, step.span)
    if "reparent" in step.bare_commands:
        yield Use(_HIERARCHY, "write", False, "changes", step.span)


def _dependencies(step: Step) -> Iterator[Use]:
    """Writing and accumulating count, since both start from the present value."""
    arrives = isinstance(step, model.System) and step.trigger in (Trigger.ADD, Trigger.SET)
    given = step.subject.name if isinstance(step, model.System) and arrives and step.subject else None
    for use in uses_of(step):
        # Such a hook sees the value that has just been given, whatever was there before.
        if use.verb not in ("sends", "builds", "reduces") and not (
            use.own_rows and use.name.partition(".")[0] == given
        ):
            yield use
    # A phase's first step stands for all, so that its condition is reported once.
    phase = step.slot.phase if step.slot else None
    leads = phase and step is next(each for slot in phase.slots for each in slot.steps)
    for condition in (step.condition, phase.condition if phase and leads else None):
        if condition:
            name = f"{condition.subject.component.name}.{condition.subject.field.name}"
            yield Use(name, "read", False, "tests", condition.span)
    for component in named_components(step):
        yield Use(component.name, "read", False, "looks for", step.span)
    if isinstance(step, model.System):
        if step.reads_hierarchy:
            yield Use(_HIERARCHY, "read", False, "reaches others", step.span)
        for access in step.accesses:
            if isinstance(access.via, model.Parent):
                yield Use(_HIERARCHY, "read", False, "reaches others", access.span)


def _describe(run: _Run, seen_from: model.Span) -> str:
    cause = "" if run.cause is run.step else f", set off by `{run.cause.name}`"
    return f"`{run.step.name}` ({place(run.step.span, seen_from)}{cause})"


def _report(scope: Scope, run: _Run, use: Use, source: _Run, change: Use) -> None:
    message = (
        f"`{run.step.name}` {use.verb} `{use.name}` in the fixed phase `{run.phase.name}`, but "
        f"{_describe(source, use.span)} {change.verb} that once a frame, so the result depends on the frame rate"
    )
    hint = f"move `{source.cause.name}` to a fixed phase, or `{run.cause.name}` out of one"
    scope.diagnostics.warning("W007", use.span, message, hint)


def _sees_entities(step: Step) -> bool:
    if isinstance(step, model.Index) or step.form is not Form.ONCE or step.reads_hierarchy:
        return True
    return bool(step.counts or "spawn" in step.bare_commands) or any(each.mode is Mode.LOOKUP for each in step.accesses)


def _check_lifetimes(scope: Scope, run: _Run, fixed: list[_Run]) -> None:
    """Any entity's coming or going changes the ids and the order of others, so it is reported once, at its source."""
    commands = sorted(run.step.bare_commands & {"spawn", "destroy"}) if isinstance(run.step, model.System) else []
    witness = next((each for each in fixed if _sees_entities(each.step)), None) if commands else None
    if witness:
        message = (
            f"`{run.step.name}` {commands[0]}s entities once a frame, so those that "
            f"{_describe(witness, run.step.span)} finds in the fixed phase `{witness.phase.name}` "
            "depend on the frame rate"
        )
        scope.diagnostics.warning("W007", run.step.span, message, f"move `{run.cause.name}` to a fixed phase")


def _shows_order(step: Step) -> bool:
    """Whether its effects are taken up, or added up, in the order of its rows."""
    if isinstance(step, model.Index) or step.form is Form.ONCE:
        return False
    sums = any(each.mode is Mode.REDUCE or (each.mode is Mode.ACCUMULATE and each.via) for each in step.accesses)
    return sums or bool(step.bare_commands or step.sends or step.resources_written)


def _check_order(scope: Scope, schema: model.Schema, run: _Run, fixed: list[_Run]) -> None:
    """An entity that moves to another table is met in another order, also by systems that never name the component."""
    step = run.step
    if isinstance(step, model.Index) or step.bare_commands & {"spawn", "destroy"}:
        return
    keyed = [each for each in step.sets if any(field.shared for field in each.fields)]
    commanded = (*_added(step), *step.removes, *keyed, *_assigned(schema, step))
    moved = next((each for each in commanded if each.storage is model.Storage.TABLE), None)
    witness = next((each for each in fixed if _shows_order(each.step)), None)
    if moved and witness and moved not in named_components(witness.step):
        message = (
            f"`{step.name}` moves entities between tables once a frame, by `{moved.name}`, so the order in which "
            f"{_describe(witness, step.span)} meets them in the fixed phase `{witness.phase.name}` "
            "depends on the frame rate"
        )
        hint = f"give `{moved.name}` Sparse or Bitset storage, or move `{run.cause.name}` to a fixed phase"
        scope.diagnostics.warning("W007", step.span, message, hint)
