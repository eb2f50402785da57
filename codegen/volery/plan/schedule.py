"""The schedule: steps cut into stages, and stages grouped by the clock that runs them."""

from __future__ import annotations

from dataclasses import dataclass, field

from .. import model
from ..model import Mode, Storage, named_components
from .fusion import Fused, Kind, kind_of, runs_alone
from .steps import Hook, Internal, Step, StepMaker


@dataclass(eq=False)
class Stage:
    kind: Kind
    phase: model.Phase
    steps: list[Step] = field(default_factory=list)
    index: model.Index | None = None
    reason: str = ""  # why it ends
    scratch: list[model.Field] = field(default_factory=list)  # the transient fields that live in it alone
    expired: list[model.Component] = field(default_factory=list)


@dataclass(eq=False)
class Clock:
    """Neighbouring phases of one rate and one condition."""

    rate: int | None
    condition: model.Condition | None
    phases: list[model.Phase] = field(default_factory=list)
    stages: list[Stage] = field(default_factory=list)


@dataclass
class Schedule:
    schema: model.Schema
    clocks: list[Clock]
    hooks: list[Hook]
    internal: list[Internal]
    rank_holders: dict[model.Query, Internal]
    holders: dict[model.Field, model.Component]  # of each transient field that needs columns
    stages: list[Stage] = field(init=False)
    stage_of: dict[Step, Stage] = field(init=False)
    steps: list[Step] = field(init=False)  # in running order, then the hooks

    def __post_init__(self) -> None:
        self.stages = [stage for clock in self.clocks for stage in clock.stages]
        self.stage_of = {step: stage for stage in self.stages for step in stage.steps}
        self.steps = list(self.stage_of)
        self.steps += [hook.step for hook in self.hooks if not hook.step.marks]


class _Cutter:
    def __init__(self, stages: list[Stage], phase: model.Phase) -> None:
        self.stages = stages
        self.phase = phase
        self.open: Stage | None = None
        self.fused = Fused()

    def close(self, reason: str) -> None:
        if self.open:
            self.open.reason = reason
        self.open = None

    def add_step(self, step: Step) -> None:
        alone = runs_alone(step)
        if obstacle := alone or (self.fused.obstacle(step) if self.open else ""):
            self.close(obstacle)
        if not self.open:
            self.open, self.fused = Stage(kind_of(step), self.phase), Fused()
            self.stages.append(self.open)
        self.open.steps.append(step)
        self.fused.add(step)
        if alone:
            self.close(alone)

    def add_index(self, index: model.Index) -> None:
        reason = f"the index {index.name} {Kind.INDEX.value}"
        self.close(reason)
        self.stages.append(Stage(Kind.INDEX, self.phase, index=index, reason=reason))

    def flush(self, reason: str) -> None:
        self.close(reason)
        if not self.stages or self.stages[-1].kind is not Kind.FLUSH:
            self.stages.append(Stage(Kind.FLUSH, self.phase, reason=reason))


def _cut(schema: model.Schema, maker: StepMaker) -> list[Clock]:
    clocks: list[Clock] = []
    for phase in schema.phases:
        if not clocks or (clocks[-1].rate, clocks[-1].condition) != (phase.rate, phase.condition):
            clocks.append(Clock(phase.rate, phase.condition))
        clocks[-1].phases.append(phase)
        cutter = _Cutter(clocks[-1].stages, phase)
        for slot in phase.slots:
            for declared in slot.steps:
                if isinstance(declared, model.Index):
                    cutter.add_index(declared)
                    continue
                for step in maker.scheduled(declared, phase.name):
                    cutter.add_step(step)
            if slot.flush:
                cutter.flush(f"{phase.name}.{slot.name} is marked flush")
        cutter.flush(f"the phase {phase.name} ends")
    return clocks


def _expire_one_shots(schema: model.Schema, clocks: list[Clock]) -> None:
    """Removes each OneShot at the flush after the last step that names it.

    One that no step names is removed as the last fixed clock's tick ends, which is the same at any frame rate.
    """
    if not clocks:
        return
    expiry: dict[model.Component, Stage] = {}
    for clock in reversed(clocks):
        flush = clock.stages[-1]
        for stage in reversed(clock.stages):
            flush = stage if stage.kind is Kind.FLUSH else flush
            named = named_components(stage.index) if stage.index else []
            named += [each for step in stage.steps for each in named_components(step.system)]
            for component in named:
                expiry.setdefault(component, flush)
    last = ([clock for clock in clocks if clock.rate] or clocks)[-1].stages[-1]
    for component in schema.components:
        if component.one_shot:
            expiry.get(component, last).expired.append(component)


@dataclass
class _Use:
    clock: Clock
    stage: Stage
    access: model.Access
    condition: model.Condition | None

    def is_local_to(self, stage: Stage) -> bool:
        """Whether a block's scratch memory can serve it."""
        return self.stage is stage and not self.access.optional and not self.access.via


def _place_transients(clocks: list[Clock], maker: StepMaker) -> dict[model.Field, model.Component]:
    """Keeps a transient field in scratch memory if one stage alone uses it, and else in columns that a step zeroes.

    Returns the component that holds the columns of each field of the second kind.
    """
    uses: dict[model.Field, list[_Use]] = {}
    for clock in clocks:
        for stage in clock.stages:
            for step, access in ((own, each) for own in stage.steps for each in own.system.accesses):
                for used in access.fields:
                    if used.transient:
                        uses.setdefault(used, []).append(_Use(clock, stage, access, step.condition))
    holders: dict[model.Field, model.Component] = {}
    for transient, all_uses in uses.items():
        stage, component = all_uses[0].stage, all_uses[0].access.component
        if stage.kind is Kind.TABLES and all(each.is_local_to(stage) for each in all_uses):
            stage.scratch.append(transient)
            continue
        name = f"{component.name}.{transient.name}"
        system = model.System(f"clear({name})", transient.span, "", component.layer)
        holder = component
        if component.storage is not Storage.TABLE:
            holder = maker.add_internal("transient", model.Declaration(name, transient.span, "", ""), [transient])
            holder.owner = component
        holders[transient] = holder
        clock = next((each.clock for each in all_uses if each.access.mode is not Mode.READ), all_uses[0].clock)
        stage = next(each.stage for each in all_uses if each.clock is clock)
        looked_up = any(each.stage is stage and each.access.mode is Mode.LOOKUP for each in all_uses)
        if reason := runs_alone(stage.steps[-1]) or (f"{name} is looked up" if looked_up else ""):
            own = Stage(Kind.TABLES, stage.phase, reason=reason)
            clock.stages.insert(clock.stages.index(stage), own)
            stage = own
        # Nothing needs zeroing in a tick in which all that use it are off.
        alike = all(each.clock is clock and each.condition == all_uses[0].condition for each in all_uses)
        condition = all_uses[0].condition if alike else None
        stage.steps.insert(0, Step(system, stage.phase.name, [holder], [], clears=[transient], condition=condition))
    return holders


def build_schedule(schema: model.Schema) -> Schedule:
    maker = StepMaker(schema)
    clocks = _cut(schema, maker)
    _expire_one_shots(schema, clocks)
    holders = _place_transients(clocks, maker)
    return Schedule(schema, clocks, maker.hooks(), maker.internal, maker.rank_holders, holders)
