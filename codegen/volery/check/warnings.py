"""What is legal, but is probably a mistake."""

from __future__ import annotations

from .. import model
from ..model import Form, Mode, Storage
from .scope import KEYWORD_OF, Scope


def warn(scope: Scope, schema: model.Schema) -> None:
    systems = [*schema.systems, *schema.hooks]
    _unread_fields(scope, schema, systems)
    _unheard_events(scope, schema, systems)
    for phase in schema.phases:
        _early_reads(scope, phase, systems)
    for system in schema.systems:
        if _looks_like_once(system) and not scope.nodes[system].form:
            message = f"`{system.name}` runs for every entity of the world, but names none of their components"
            hint = f"write `system {system.name} once in …`, or `per entity` if that is meant"
            scope.diagnostics.warning("W005", system.span, message, hint)
    for query in (*schema.queries, *schema.indexes, *systems):
        if both := sorted(component.name for component in set(query.required).intersection(query.excluded)):
            kind = KEYWORD_OF[type(query)]
            message = f"the {kind} `{query.name}` can never match: it both requires and excludes `{both[0]}`"
            scope.diagnostics.warning("W002", query.span, message, f"remove `without {both[0]}`, or what requires it")
    consumed = {component for step in (*systems, *schema.indexes) for component in step.required}
    consumed.update(access.component for system in systems for access in system.accesses)
    consumed.update(component for system in systems for query in system.counts for component in query.required)
    for component in schema.components:
        if component.one_shot and component not in consumed:
            hint = f"name it in a system, as in `with {component.name};`, or remove `OneShot`"
            scope.diagnostics.warning(
                "W003", component.span, f"no system consumes the OneShot `{component.name}`", hint
            )


def _unread_fields(scope: Scope, schema: model.Schema, systems: list[model.System]) -> None:
    read = {held.field for index in schema.indexes for held in (index.key, index.group, *index.carried) if held}
    writers: dict[model.Field, model.System] = {}
    for system in systems:
        # A body sees the present value of what it writes, and may pass that on through any other output.
        passes_on = _output_count(system) > 1
        for access in system.accesses:
            if access.mode in (Mode.READ, Mode.LOOKUP) or (access.mode is Mode.WRITE and passes_on):
                read.update(access.fields)
            else:
                for field in access.fields:
                    writers.setdefault(field, system)
    for component in schema.components:
        for field in component.fields:
            if field in read or field not in writers:
                continue
            if field.transient:
                hint = "read it in a later system, or remove it: its value is gone at the next tick"
            elif field.state and not field.doc and component.storage is not Storage.SCENE:
                hint = "remove it; or, if C code reads it, say so in a `///` comment on the field"
            else:
                continue
            message = f"`{writers[field].name}` writes `{component.name}.{field.name}`, but no system reads it"
            scope.diagnostics.warning("W001", field.span, message, hint)


def _unheard_events(scope: Scope, schema: model.Schema, systems: list[model.System]) -> None:
    received = {system.receives for system in systems}
    for system in systems:
        # A game need not listen to all that its engine sends.
        for event in system.sends if system.layer == schema.name else ():
            if event not in received and not event.outgoing:
                message = f"`{system.name}` sends `{event.name}`, but no system receives it, so each one is dropped"
                hint = f"add `receive {event.name};` to a system, or remove `send {event.name};`"
                scope.diagnostics.warning("W009", system.span, message, hint)


def _early_reads(scope: Scope, phase: model.Phase, systems: list[model.System]) -> None:
    steps = [step for slot in phase.slots for step in slot.steps if isinstance(step, model.System)]
    waiting: dict[model.Field, list[tuple[model.System, model.Access]]] = {}
    written = {field for system in set(systems).difference(steps) for field in _transients(system, written=True)}
    for step in steps:
        for field, access in _transients(step, written=False).items():
            waiting.setdefault(field, []).append((step, access))
        for field in _transients(step, written=True):
            for reader, access in () if field in written else waiting.get(field, ()):
                if reader is not step:
                    name = f"{access.component.name}.{field.name}"
                    message = f"`{reader.name}` reads the transient `{name}` before any system writes it, so as zero"
                    hint = f"run it after `{step.name}`, or mark the field `state` to keep it for the next tick"
                    scope.diagnostics.warning("W004", access.span, message, hint)
            written.add(field)


def _transients(system: model.System, written: bool) -> dict[model.Field, model.Access]:
    accesses = (access for access in system.accesses if (access.mode is not Mode.READ) == written)
    return {field: access for access in accesses for field in access.fields if field.transient}


def _looks_like_once(system: model.System) -> bool:
    """It has work to do, and all that it names would suit `once`."""
    if system.form is not Form.ENTITY or system.required or system.excluded or system.receives or system.search:
        return False
    if any(each.mode is not Mode.READ or each.component.storage is not Storage.SCENE for each in system.accesses):
        return False
    return bool(system.resources_written or "spawn" in system.bare_commands)


def _output_count(system: model.System) -> int:
    fields = sum(len(access.fields) for access in system.accesses if access.mode not in (Mode.READ, Mode.LOOKUP))
    return fields + bool(system.resources_written) + len(system.output_keywords)
