"""`while`: the conditions of systems, indexes and phases, and the phase with which creation times stand still."""

from __future__ import annotations

from .. import model
from ..lang import syntax
from ..model import Storage
from ..model.types import INTEGER_RANGES, builtin_name, spell
from .scope import Scope, place
from .values import BadValue, read_default


def read_condition(scope: Scope, node: syntax.Condition) -> model.Condition | None:
    path, operator, token = node
    subject = scope.field_ref(path)
    if not subject:
        return None
    type_, name = subject.field.type, subject.component.name
    is_bool = builtin_name(type_) == "bool"
    if subject.component.storage is not Storage.SCENE:
        message = f"`while` needs a Scene component, but `{name}` belongs to entities"
        scope.error("E054", path.span, message, f"give `{name}` the trait `Target(Scene)`, or match a tag by `with`")
    elif not (is_bool or builtin_name(type_) in INTEGER_RANGES or isinstance(type_, model.Enumeration)):
        message = f"`while` cannot test `{path.text}`, which is of type `{spell(type_)}`"
        scope.error("E054", path.span, message, "use a bool, an enum or an integer")
    elif not operator or not token:
        if is_bool:
            return model.Condition(subject, True, 1, path.text, path.span)
        message = f"`{path.text}` is not a bool, so it cannot stand alone"
        scope.error("E054", path.span, message, "compare it with a value, by `==` or `!=`")
    elif (value := _number_of(scope, subject.field, syntax.Value(token))) is not None:
        equal = operator.text == "=="
        if is_bool and not equal:
            equal, value = True, 1 - value
        return model.Condition(subject, equal, value, f"{path.text} {operator.text} {token.text}", path.span)
    return None


def _number_of(scope: Scope, field: model.Field, node: syntax.Value) -> int | None:
    # The field's bounds are for JSON, and a system may take it past them.
    unbounded = model.Field(field.name, field.span, "", field.type, field.default, "")
    try:
        value = read_default(scope, unbounded, node)
    except BadValue:
        return None
    if isinstance(field.type, model.Enumeration):
        return field.type.enumerators.index(str(value)) if value in field.type.enumerators else None
    assert isinstance(value, int)
    return int(value)


def check_phase_conditions(scope: Scope) -> None:
    """Any declaration of a phase may give its condition, so that a game can pause the phases of its engine."""
    for node in scope.program.declarations:
        if not node.condition or not (condition := read_condition(scope, node.condition)):
            continue
        phase = scope.phases[node.name.text]
        first = phase.condition = phase.condition or condition
        if first != condition:
            message = f"the phase `{phase.name}` runs `while {first.text}`, by {place(first.span, condition.span)}"
            scope.error("E040", condition.span, message, "leave out the condition here")


def _systems(phase: model.Phase) -> list[model.System]:
    return [step for slot in phase.slots for step in slot.steps if isinstance(step, model.System)]


def _dated(phase: model.Phase) -> model.Access | None:
    """The first access that gives a body an age."""
    accesses = (each for system in _systems(phase) for each in system.accesses)
    own = (each for each in accesses if each.mode is not model.Mode.LOOKUP and not each.via)
    return next((each for each in own if each.component.has_creation_time), None)


def choose_dating_phase(scope: Scope, schema: model.Schema) -> None:
    """A world has one clock for creation times and for hooks, so it can stop with only one condition."""
    phases = [phase for phase in schema.phases if phase.rate] or schema.phases
    aged = [(phase, access) for phase in phases if phase.condition and (access := _dated(phase))]
    timed = [phase for phase in phases if _dated(phase) or any(system.timer for system in _systems(phase))]
    for chosen in [*(phase for phase, _ in aged), *timed, *phases][:1]:
        chosen.dates = chosen.condition is not None
        for phase, access in aged:
            if phase.condition != chosen.condition:
                message = (
                    f"the age of `{access.component.name}` cannot stand still with `{phase.name}`, "
                    f"since ages stand still with `{chosen.name}`, which has another condition"
                )
                hint = f"move the `while` of `{phase.name}` to its systems, or keep a `tick` in a field instead"
                scope.error("E054", access.span, message, hint)
