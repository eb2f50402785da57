"""Steps: what the runtime runs.

Most are the schema's systems. The compiler adds steps that zero transient fields and that tag the entities for which
`on init` has run, and internal components that hold those tags and the ranks of queries.
"""

from __future__ import annotations

from dataclasses import dataclass, field

from .. import model
from ..model import Form, Mode, Storage, Trigger


class Internal(model.Component):
    """A component that the compiler adds. Its name, such as `rank(Drones)`, is one that no schema can declare."""

    owner: model.Component | None = None  # of the transient field that it holds


@dataclass(eq=False)
class Step:
    system: model.System
    phase: str  # empty for a hook that a change sets off
    required: list[model.Component]
    excluded: list[model.Component]
    watched: list[model.Component] | None = None  # it runs only on tables that grew, or where one of these changed
    marks: Internal | None = None  # in place of a body: gives its entities this tag
    clears: list[model.Field] = field(default_factory=list)  # in place of a body: zeroes these
    condition: model.Condition | None = None

    @property
    def has_body(self) -> bool:
        return not self.marks and not self.clears


@dataclass
class Hook:
    trigger: str  # as the runtime spells it, after VY_ON_
    component: model.Component | None
    step: Step


def reaches_out(access: model.Access) -> bool:
    """Whether it combines into another entity or the scene, which happens as the stage ends."""
    elsewhere = access.via is not None or access.component.storage is Storage.SCENE
    return access.mode in (Mode.ACCUMULATE, Mode.REDUCE) and elsewhere


def changes_in_place(access: model.Access) -> bool:
    return access.mode in (Mode.WRITE, Mode.ACCUMULATE) and not reaches_out(access)


def defers(system: model.System) -> bool:
    """Whether any of its effects wait: commands, events, or values for another entity or the scene."""
    return system.gives_commands or bool(system.sends) or any(map(reaches_out, system.accesses))


def watched_lookups(system: model.System) -> list[model.Access]:
    """Its lookups of what it names in `when changed`, which a change to any entity may concern."""
    lookups = [access for access in system.accesses if access.mode is Mode.LOOKUP]
    return [each for each in lookups if each.component in system.changed and each.component.storage is Storage.TABLE]


def outside_tables(components: list[model.Component]) -> list[model.Component]:
    return [each for each in components if each.storage is not Storage.TABLE]


class StepMaker:
    def __init__(self, schema: model.Schema) -> None:
        self.schema = schema
        self.internal: list[Internal] = []
        self.rank_holders: dict[model.Query, Internal] = {}
        self.started: dict[model.System, Step] = {}  # the step that marks the entities that a system has started
        self._lifecycles: dict[model.System, list[model.System]] = {}
        for hook in schema.hooks:
            if isinstance(hook.subject, model.System) and hook.form is Form.ENTITY:
                self._lifecycles.setdefault(hook.subject, []).append(hook)
        ranked = {
            query for system in schema.systems for query in (*system.ranks, *system.changed_ranks, *system.listed)
        }
        watched = {each for system in schema.systems for each in system.changed}
        for query in (*schema.queries, *schema.indexes):
            if query in ranked or isinstance(query, model.Index):
                rank = model.Field("rank", query.span, "", model.Builtin("u32"), 0, "rank", transient=True)
                self.rank_holders[query] = self.add_internal("rank", query, [rank])
            elif query in watched:
                self.rank_holders[query] = self.add_internal("count", query, [])
        # No entity gets these tags. A snapshot lists them, and so tells which requirements are newer than it is.
        for component in schema.components:
            for brought in component.brings:
                pair = model.Declaration(f"{component.name},{brought.name}", component.span, "", component.layer)
                self.add_internal("requires", pair, []).brings = [brought]

    def add_internal(self, job: str, subject: model.Declaration, fields: list[model.Field]) -> Internal:
        made = Internal(f"{job}({subject.name})", subject.span, "", subject.layer, fields, core=bool(fields))
        self.internal.append(made)
        return made

    def scheduled(self, system: model.System, phase: str) -> list[Step]:
        """The system's step, preceded by those of its `on init` hooks and the step that tags entities as started."""
        step = Step(system, phase, system.required, system.excluded, condition=system.condition)
        if system.changed:
            step.watched = [
                self.rank_holders[each] if isinstance(each, model.Query) else each for each in system.changed
            ]
            step.watched += outside_tables([*system.required, *system.excluded])
            # A new target brings other values too.
            vias = (each.via for each in watched_lookups(system))
            step.watched += [via.component for via in vias if isinstance(via, model.FieldRef)]
        if system not in self._lifecycles:
            return [step]
        tag = self.add_internal("started", system, [])
        tag.storage = Storage.BITSET
        marker = model.System(tag.name, system.span, "", system.layer)
        # The runtime notices a change to a table's rows or components. Those kept outside tables must be watched.
        watched = outside_tables([*system.required, *system.excluded])
        starters = [*(hook for hook in self._lifecycles[system] if hook.trigger is Trigger.INIT), marker]
        steps = [
            Step(each, phase, system.required, [*system.excluded, tag], watched, condition=system.condition)
            for each in starters
        ]
        steps[-1].marks = tag
        self.started[system] = steps[-1]
        return [*steps, step]

    def hooks(self) -> list[Hook]:
        """Call it once all systems are scheduled."""
        hooks = []
        for hook in self.schema.hooks:
            assert hook.trigger
            step = Step(hook, "", hook.required, hook.excluded)
            if isinstance(hook.subject, model.Component):
                hooks.append(Hook(hook.trigger.name, hook.subject, step))
            elif hook.form is Form.ONCE:
                hooks.append(Hook(f"WORLD_{hook.trigger.name}", None, step))
            elif hook.trigger is Trigger.DESTROY and hook.subject:
                tag = self.started[hook.subject].marks
                assert tag
                step.required = [*hook.required, tag]
                hooks.append(Hook("STOP", tag, step))
        return hooks + [Hook("STOP", marker.marks, marker) for marker in self.started.values()]
