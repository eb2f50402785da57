"""The running order of each slot's steps, and of the hooks: `after` and `before`, and then by name."""

from __future__ import annotations

import heapq
from collections.abc import Sequence
from typing import TypeVar

from .. import model
from .conflicts import Step, check_conflicts
from .scope import Scope

S = TypeVar("S", bound=Step)

ORDER_CLAUSES = ("after", "before")


class Precedence:
    """Which steps of a slot, or which hooks, are declared to follow which, directly or through others."""

    def __init__(self) -> None:
        self._places: dict[Step, tuple[int, int]] = {}  # its own bit, and those of all that it follows

    def add(self, steps: Sequence[Step], ancestors: list[int]) -> None:
        self._places.update((steps[position], (1 << position, each)) for position, each in enumerate(ancestors))

    def orders(self, one: Step, other: Step) -> bool:
        (bit, ancestors), (other_bit, other_ancestors) = self._places[one], self._places[other]
        return bool(bit & other_ancestors or other_bit & ancestors)


def order_steps(scope: Scope) -> tuple[list[model.System], Precedence]:
    """Fills in the steps of every slot, and returns the hooks in order."""
    systems = scope.all(model.System)
    steps: list[Step] = [*systems, *scope.all(model.Index)]
    order, precedence = _Order(scope, steps), Precedence()
    for step in steps:
        if step.slot:
            step.slot.steps.append(step)
    for slot in scope.slots.values():
        slot.steps, ancestors = order.sort(slot.steps)
        precedence.add(slot.steps, ancestors)
        if ancestors and not order.doubtful.intersection(slot.steps):
            check_conflicts(scope, slot.steps, ancestors)
    hooks, ancestors = order.sort([system for system in systems if system.trigger])
    precedence.add(hooks, ancestors)
    return hooks, precedence


def _where(step: Step) -> str | None:
    """Where a step runs, in words. Only steps that run in one place can be ordered. None after an error."""
    if isinstance(step, model.System) and step.trigger:
        return "is a hook"
    return f"runs in `{step.slot.phase.name}.{step.slot.name}`" if step.slot else None


class _Order:
    def __init__(self, scope: Scope, steps: list[Step]) -> None:
        self.scope = scope
        self.earlier: dict[str, dict[str, model.Span]] = {step.name: {} for step in steps}
        self.doubtful = {step for step in steps if scope.nodes[step].damaged}  # an order of theirs may have been lost
        for step in steps:
            self._read(step)

    def _read(self, step: Step) -> None:
        scope = self.scope
        for keyword in ORDER_CLAUSES:
            clauses = [clause for clause in scope.nodes[step].clauses if clause.keyword.text == keyword]
            for name in scope.distinct([item.path.name for clause in clauses for item in clause.items], "step"):
                other = scope.find_any(name, (model.System, model.Index))
                if not isinstance(other, model.System | model.Index) or not _where(step) or not _where(other):
                    self.doubtful.add(step)
                elif _where(step) != _where(other):
                    message = f"`{step.name}` {_where(step)}, but `{other.name}` {_where(other)}"
                    hint = f"remove this: `{keyword}` orders the steps of one slot, or two hooks"
                    scope.error("E062", name.span, message, hint)
                else:
                    first, second = (other, step) if keyword == "after" else (step, other)
                    self.earlier[second.name][first.name] = name.span

    def sort(self, steps: list[S]) -> tuple[list[S], list[int]]:
        """The steps in order, and for each the positions of all that it must follow, as bits; none after a cycle."""
        by_name = {step.name: step for step in steps}
        waiting = {name: len(self.earlier[name]) for name in by_name}
        later: dict[str, list[str]] = {name: [] for name in by_name}
        for name in by_name:
            for first in self.earlier[name]:
                later[first].append(name)
        ready = sorted(name for name, count in waiting.items() if not count)
        ancestors = dict.fromkeys(by_name, 0)
        order: list[str] = []
        while ready:
            name = heapq.heappop(ready)
            lineage = ancestors[name] | 1 << len(order)
            order.append(name)
            for second in later[name]:
                ancestors[second] |= lineage
                waiting[second] -= 1
                if not waiting[second]:
                    heapq.heappush(ready, second)
        if len(order) < len(steps):
            self._report_cycles({name for name, count in waiting.items() if count})
            return steps, []
        return [by_name[name] for name in order], [ancestors[name] for name in order]

    def _report_cycles(self, stuck: set[str]) -> None:
        """Each stuck step waits for another, so walking backwards must come round."""
        visited: set[str] = set()
        for start in sorted(stuck):
            walk, name = [], start
            while name not in visited:
                visited.add(name)
                walk.append(name)
                name = min(stuck.intersection(self.earlier[name]))
            if name in walk:
                cycle = [*walk[walk.index(name) :], name]
                shown = cycle if len(cycle) <= 12 else [*cycle[:6], "…", *cycle[-3:]]
                message = f"the order is a cycle: {' after '.join(shown)}"
                self.scope.error("E061", self.earlier[name][cycle[1]], message, "remove one `after` or `before`")
