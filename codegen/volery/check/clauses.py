"""What queries, indexes and systems have in common: matching, rates, and the shape of a clause."""

from __future__ import annotations

import math

from .. import model
from ..lang import syntax
from ..lang.clauses import CLAUSES
from ..model import Storage
from .phases import MAX_INT32
from .scope import D, Scope


def _takers(what: str) -> str:
    return " and ".join(f"`{name}`" for name, clause in CLAUSES.items() if what in clause.takes)


def well_formed_clauses(scope: Scope, node: syntax.Declaration) -> list[syntax.Clause]:
    """Reports, and leaves out, repeated clauses and the items that carry something that their clause cannot take."""
    clauses = []
    seen = set()
    for clause in node.clauses:
        name = clause.name
        if CLAUSES[name].single and name in seen:
            scope.repeated(clause.keyword.span, f"`{name}`")
            continue
        seen.add(name)
        items = [item for item in clause.items if _is_well_formed(scope, name, item)]
        if CLAUSES[name].single and len(items) > 1:
            scope.error("E050", items[1].path.span, f"`{name}` takes only one name", "remove the others")
            del items[1:]
        if items or not clause.items:
            clauses.append(clause._replace(items=items))
    return clauses


def _is_well_formed(scope: Scope, clause: str, item: syntax.Item) -> bool:
    takes = CLAUSES[clause].takes
    if item.function and "function" not in takes:
        span, what, hint = item.function.span, f"`{item.function.text}(…)`", f"only {_takers('function')} do"
    elif item.path.member and "field" not in takes:
        span, what, hint = item.path.span, "field", f"write `{item.path.name.text}` alone"
    elif item.optional and "?" not in takes:
        span, what, hint = item.optional.span, "`?`", f"only {_takers('?')} can be optional"
    elif item.via and "via" not in takes:
        span, what, hint = item.via.span, "`via`", "reach another entity with `lookup` or `accumulate`"
    elif item.combine and "by" not in takes:
        span, what, hint = item.combine.span, "`by`", f"only {_takers('by')} do"
    else:
        return True
    scope.error("E050", span, f"`{clause}` takes no {what}", hint)
    return False


class Matcher:
    """Gathers the components that a query, index or system requires and excludes, and where each is first named."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.required: dict[model.Component, model.Span] = {}
        self.excluded: dict[model.Component, model.Span] = {}
        self._named: set[tuple[str, object]] = set()

    def is_new(self, clause: str, target: object, span: model.Span, name: str) -> bool:
        if (clause, target) in self._named:
            self.scope.repeated(span, f"`{clause} {name}`")
            return False
        self._named.add((clause, target))
        return True

    def names(self, clause: syntax.Clause, kind: type[D]) -> list[tuple[D, model.Span]]:
        """Resolves a clause that lists plain names. Reports, and leaves out, those that it has listed before."""
        found = []
        for item in clause.items:
            target, span = self.scope.find(item.path.name, kind), item.path.span
            if target and self.is_new(clause.keyword.text, target, span, target.name):
                found.append((target, span))
        return found

    def require(self, component: model.Component, span: model.Span) -> None:
        if component.storage is not Storage.SCENE:
            self.required.setdefault(component, span)

    def include(self, query: model.Query, span: model.Span) -> None:
        for component in query.required:
            self.required.setdefault(component, span)
        for component in query.excluded:
            self.excluded.setdefault(component, span)

    def filter(self, clause: syntax.Clause) -> None:
        """`with` or `without`."""
        for component, span in self.names(clause, model.Component):
            if component.storage is Storage.SCENE:
                message = f"no entity has the Scene component `{component.name}`"
                self.scope.error("E051", span, message, "remove it; any system may `read` it")
            elif clause.keyword.text == "with":
                self.require(component, span)
            elif component.core:
                message = f"`{component.name}` is Core, so no entity is without it"
                self.scope.error("E051", span, message, "remove it here, or remove its `Core`")
            else:
                self.excluded.setdefault(component, span)

    def store(self, query: model.Query) -> None:
        query.required = list(self.required)
        query.excluded = list(self.excluded)

    def refuse_one_shots(self, step: model.Query, named: dict[model.Component, model.Span]) -> None:
        for component, span in named.items():
            if component.one_shot:
                message = f"`{step.name}` has a rate, so it could miss the OneShot `{component.name}`"
                self.scope.error("E054", span, message, "run it every tick, or remove `OneShot`")


def read_every(scope: Scope, clause: syntax.Clause, slot: model.Slot | None) -> int:
    """In ticks."""
    assert clause.number and clause.unit
    if clause.unit.text.startswith("tick"):
        return scope.whole_number(clause.number, "a count of ticks", 1, MAX_INT32) or 1
    if not slot or slot.phase in scope.damaged:
        return 1
    rate = slot.phase.rate
    if not rate:
        message = f"seconds need a fixed phase, but `{slot.phase.name}` runs once a frame"
        scope.error("E054", clause.unit.span, message, "count `ticks`, or make the phase `fixed`")
        return 1
    ticks = clause.number.number * rate
    if not 0.5 <= ticks <= MAX_INT32:
        message = f"{clause.number.text} seconds is {'less than one tick' if ticks < 1 else 'too long'}"
        hint = f"give from {1 / rate:.3g} to {MAX_INT32 // rate:,} seconds"
        scope.error("E015", clause.number.span, message, hint)
        return 1
    return math.floor(ticks + 0.5)
