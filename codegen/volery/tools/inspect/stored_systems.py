"""A schema's queries and systems, held against a snapshot: which entities match, and why a system skips one."""

from __future__ import annotations

from collections.abc import Iterator

from ... import model
from ...plan.schedule import Clock, Schedule
from ..snapshot.reader import Snapshot
from ..snapshot.values import Value, spell
from .stored_description import stored_name
from .stored_selection import Selector
from .stored_values import Json


def _listed(components: list[model.Component]) -> str:
    *others, last = (each.name for each in components)
    return f"{', '.join(others)} and {last}" if others else last


def _limits(system: model.System) -> Iterator[str]:
    """What keeps a system from some turns of an entity that matches."""
    if system.every_ticks > 1:
        yield f"every {system.every_ticks} ticks"
    if system.slices > 1:
        yield f"once in {system.slices} runs"
    if system.budget_ms is not None:
        yield f"as its {system.budget_ms:g} ms allow"
    if system.changed:
        yield f"after a change to {' or '.join(each.name for each in system.changed)}"


class Matcher:
    """Takes the world as a load into this schema would leave it."""

    def __init__(self, snapshot: Snapshot, selector: Selector, schedule: Schedule) -> None:
        self._snapshot, self._selector, self._schema = snapshot, selector, schedule.schema
        self._sections = {section.name for section in snapshot.schema.sections}
        self._clocks = {phase: clock for clock in schedule.clocks for phase in clock.phases}
        self._masks: dict[model.Component, int] = {}
        declared = set(self._schema.systems)
        running = [step.system for step in schedule.stage_of if step.system in declared]
        self.systems = {each.name: each for each in (*running, *self._schema.hooks)}
        self.queries = {each.name: each for each in self._schema.queries}

    def _name(self, component: model.Component) -> str:
        return stored_name(component, self._sections)

    def _having(self, component: model.Component) -> int:
        if component not in self._masks:
            name = self._name(component)
            mask = self._selector.everyone if component.core else self._selector.having(name)
            for other in self._schema.components:
                if component in other.brings and f"requires({self._name(other)},{name})" not in self._sections:
                    mask |= self._selector.everyone if other.core else self._selector.having(self._name(other))
            self._masks[component] = mask
        return self._masks[component]

    def matching(self, query: model.Query) -> int:
        if isinstance(query, model.System) and query.form is model.Form.ONCE:
            return 0
        mask = self._selector.everyone
        for component in query.required:
            mask &= self._having(component)
        for component in query.excluded:
            mask ^= mask & self._having(component)
        return mask

    def _value(self, place: model.FieldRef, components: dict[str, dict[str, Value]]) -> object:
        fields = components.get(self._name(place.component), {})
        value = fields.get(stored_name(place.field, fields))
        return place.field.default if value is None else value.tree()

    def _unmet(self, condition: model.Condition | None) -> str:
        """Empty if it holds."""
        if not condition:
            return ""
        scene = {name: value.fields() for name, value in self._snapshot.scene.items()}
        value, type_ = self._value(condition.subject, scene), condition.subject.field.type
        wanted = type_.enumerators[condition.value] if isinstance(type_, model.Enumeration) else condition.value
        if (value == wanted) == condition.equal:
            return ""
        subject = f"{condition.subject.component.name}.{condition.subject.field.name}"
        return f"runs only while {condition.text}, and {subject} is {spell(value)}"

    def _next_tick(self, clock: Clock) -> int:
        """The `in->tick` of its phases' next turn."""
        world = self._snapshot.clock.tree()
        ticks: int = world["tick"] * clock.rate // (world["rate"] or 1) if clock.rate else world["frames"]
        name = f'"while({clock.phases[0].name})"'
        missed: int = sum(turn["ticks"] for turn in self._snapshot.turns.tree() if turn["name"] == name)
        return max(0, ticks - missed) if clock.condition else ticks

    def _of_entity(self, system: model.System, entity: int) -> Iterator[str]:
        holds = self._selector.holds
        if lacking := [each for each in system.required if not holds(self._having(each), entity)]:
            yield f"it lacks {_listed(lacking)}"
        if barred := [each for each in system.excluded if holds(self._having(each), entity)]:
            yield f"it has {_listed(barred)}, which the system excludes"
        if lacking or barred or not system.slot:
            return
        if timer := system.timer:
            due = self._value(timer, self._snapshot.entities[entity].components())
            if isinstance(due, int) and due > (tick := self._next_tick(self._clocks[system.slot.phase])):
                name = f"{timer.component.name}.{timer.field.name}"
                wait = "1 tick" if due - tick == 1 else f"{due - tick} ticks"
                yield f"its timer {name} is due in {wait}, at the phase's own tick {due}"
        if event := system.receives:
            inbox = self._snapshot.inboxes.get(f"{system.name}:{event.name}")
            if inbox is None or entity not in inbox.items().ids:
                yield f"no {event.name} event waits for it so far"

    def _obstacles(self, system: model.System, entity: int) -> Iterator[str]:
        if (system.form is model.Form.ONCE) == bool(entity):
            yield "the system runs once for the whole world" if entity else "the system runs for entities"
        elif entity:
            yield from self._of_entity(system, entity)
        if system.trigger:
            moment = f"{system.trigger.value} {system.subject.name}" if system.subject else system.trigger.value
            yield f"the system is a hook, which runs only on {moment}"
        if system.slot and (unmet := self._unmet(system.slot.phase.condition)):
            yield f"the phase {system.slot.phase.name} {unmet}"
        if unmet := self._unmet(system.condition):
            yield f"the system {unmet}"

    def verdict(self, system: model.System, entity: int) -> Json:
        """The entity 0 stands for the whole world."""
        if entity and entity not in self._snapshot.entities:
            return {"runs": False, "why": "it is not alive"}
        if obstacles := "; ".join(self._obstacles(system, entity)):
            return {"runs": False, "why": obstacles}
        why = "it matches" if entity else "the system runs once for the whole world"
        limits = ", ".join(_limits(system))
        return {"runs": True, "why": f"{why}; its turn comes {limits}" if limits else why}
