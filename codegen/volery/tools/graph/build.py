"""The schedule and the data flow, as nodes and edges."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from itertools import pairwise

from ... import model
from ...model import Mode
from ...plan.fusion import Kind
from ...plan.schedule import Schedule, Stage
from ...plan.steps import Step


class Shape(Enum):
    STEP = "step"
    DATA = "data"
    FLUSH = "flush"


@dataclass
class Node:
    id: str
    lines: list[str]
    shape: Shape


@dataclass
class Edge:
    source: str
    target: str
    lines: list[str] = field(default_factory=list)


@dataclass
class Group:
    id: str
    title: str
    items: list[Node | Group] = field(default_factory=list)


@dataclass
class Graph:
    name: str
    sideways: bool
    items: list[Node | Group] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, 40, break_long_words=False)


def _hook_cause(hook: model.System) -> str:
    assert hook.trigger and hook.subject
    return f"{hook.name}: on {hook.trigger.value} {hook.subject.name}"


def _step_line(step: Step) -> str:
    system = step.system
    if system.trigger:
        return _hook_cause(system)
    return f"{system.name} ({system.slot.name})" if system.slot else system.name


def _stage_node(name: str, stage: Stage) -> Node:
    if stage.kind is Kind.FLUSH:
        expired = ", ".join(each.name for each in stage.expired)
        return Node(name, [f"flush: {stage.reason}", *_wrapped(expired and f"removes {expired}")], Shape.FLUSH)
    if stage.index:
        return Node(name, [f"{stage.phase.name}: builds the index {stage.index.name}"], Shape.STEP)
    how = f"{len(stage.steps)} steps, fused" if len(stage.steps) > 1 else stage.kind.value
    return Node(name, [f"{stage.phase.name}: {how}", *map(_step_line, stage.steps)], Shape.STEP)


def schedule_graph(schedule: Schedule) -> Graph:
    """A box for each stage. The arrow that leaves it says why it ends."""
    graph = Graph(schedule.schema.name, sideways=False)
    ids = {stage: f"stage{number}" for number, stage in enumerate(schedule.stages)}
    for number, clock in enumerate(schedule.clocks):
        title = f"{clock.rate} a second" if clock.rate else "each frame"
        title += f", while {clock.condition.text}" if clock.condition else ""
        graph.items.append(Group(f"clock{number}", title, [_stage_node(ids[each], each) for each in clock.stages]))
    for stage, following in pairwise(schedule.stages):
        graph.edges.append(Edge(ids[stage], ids[following], [] if stage.kind is Kind.FLUSH else _wrapped(stage.reason)))
    if hooks := [hook.step.system for hook in schedule.hooks if hook.step.has_body]:
        graph.items.append(Node("hooks", ["Hooks", *map(_hook_cause, hooks)], Shape.STEP))
    return graph


Use = tuple[model.Declaration, bool, str]  # the data, whether it flows into the step, and how


def _access_use(access: model.Access) -> Use:
    words = [access.mode.value]
    if len(access.fields) < len(access.component.fields):
        words.append(", ".join(each.name for each in access.fields))
    if access.via:
        via = access.via
        words.append("via parent" if isinstance(via, model.Parent) else f"via {via.component.name}.{via.field.name}")
    return access.component, access.mode in (Mode.READ, Mode.LOOKUP), " ".join(words)


def _system_uses(system: model.System) -> Iterator[Use]:
    yield from map(_access_use, system.accesses)
    others: tuple[tuple[bool, str, Sequence[model.Declaration]], ...] = (
        (True, "read", system.resources_read),
        (True, "search", system.indexes),
        (True, "rank", system.ranks),
        (True, "count", [each for each in system.counts if each not in system.listed]),
        (True, "read", system.listed),
        (True, "receive", [system.receives] if system.receives else []),
        (False, "write", system.resources_written),
        (False, "send", system.sends),
        (False, "add", system.adds),
        (False, "set", system.sets),
        (False, "remove", system.removes),
        (False, "assign", system.assigns),
    )
    for inwards, verb, subjects in others:
        yield from ((subject, inwards, verb) for subject in subjects)


def _index_uses(index: model.Index) -> Iterator[Use]:
    carried = (("radius" if each == index.radius else "carry", each) for each in index.carried)
    for verb, held in (("key", index.key), ("group", index.group), *carried):
        if held:
            yield held.component, True, f"{verb} {held.field.name}"


def flow_graph(schedule: Schedule, only: set[str]) -> Graph:
    """Systems and the data that they touch. Where `only` has names, just the arrows that start or end at one."""
    schema = schedule.schema
    graph = Graph(schema.name, sideways=True)
    systems = [step.system for step in schedule.steps if step.has_body]
    uses: dict[model.Declaration, Iterator[Use]] = {each: _system_uses(each) for each in systems}
    uses.update({each: _index_uses(each) for each in schema.indexes})
    ids: dict[model.Declaration, str] = {}

    def node(declaration: model.Declaration) -> str:
        if declaration not in ids:
            ids[declaration] = f"n{len(ids)}"
            shape = Shape.STEP if isinstance(declaration, model.System) else Shape.DATA
            graph.items.append(Node(ids[declaration], [declaration.name], shape))
        return ids[declaration]

    labels: dict[tuple[str, str], list[str]] = {}
    for step, its_uses in uses.items():
        if not only:
            node(step)
        for data, inwards, label in its_uses:
            if not only or {step.name, data.name} & only:
                ends = (node(data), node(step)) if inwards else (node(step), node(data))
                labels.setdefault(ends, []).extend(_wrapped(label))
    graph.edges = [Edge(*ends, lines) for ends, lines in labels.items()]
    return graph
