"""Applies the `forms` and `excludes` of the table of clauses to a system."""

from __future__ import annotations

from collections.abc import Iterator

from .. import model
from ..lang import syntax
from ..lang.clauses import BLOCK, CLAUSES, ENTITY, HOOK, MODIFIERS, ONCE, TABLE, Clause
from .scope import Scope

_RULES = CLAUSES | MODIFIERS

# For each form: its name in messages, and what to do about a clause that it does not allow.
_FORMS = {
    ENTITY: ("a per-entity system", "declare the system `once`"),
    BLOCK: ("a `per block` system", "remove this, or remove `per block`"),
    TABLE: ("a `per table` system", "remove this, or remove `per table`"),
    ONCE: ("a `once` system", "it matches no entity: remove this, or remove `once`"),
    HOOK: ("a hook", "remove this, or move the work to a system in a slot"),
}


def _features(clause: syntax.Clause) -> Iterator[tuple[str, model.Span]]:
    """The names of the clause and of the modifiers that it uses, each with where it stands."""
    yield clause.name, clause.keyword.span
    if clause.unit and clause.unit.text == "ms":
        yield "sliced … ms", clause.unit.span
    for item in clause.items:
        if item.function:
            yield item.function.text, item.function.span
        if item.optional:
            yield "?", item.optional.span
        if item.combine and item.combine.text != "sum":
            yield "by", item.combine.span
        if item.via:
            yield "via", item.via.span
            if item.via.text == "parent":
                yield "via parent", item.via.span


def _refusal(form: str, rule: Clause) -> tuple[str, str]:
    """The message and the hint."""
    called, usual_hint = _FORMS[form]
    return f"{called} takes no {rule.in_messages.removeprefix('a ')}", (
        rule.hook_hint if form == HOOK else rule.form_hint
    ) or usual_hint


def permitted_clauses(scope: Scope, system: model.System, clauses: list[syntax.Clause]) -> list[syntax.Clause]:
    """Reports, and leaves out, the clauses that the system's form does not allow. Reports those that exclude others."""
    forms = [HOOK, system.form.value] if system.trigger else [system.form.value]
    permitted = []
    used: dict[str, model.Span] = {}
    for clause in clauses:
        features = list(_features(clause))
        faults = [
            (span, *_refusal(form, _RULES[name]))
            for name, span in features
            for form in forms
            if form not in _RULES[name].forms
        ]
        if faults:
            scope.error("E050", *faults[0])
        else:
            permitted.append(clause)
            used.update(features)
    for name, span in used.items():
        for other in _RULES[name].excludes:
            if other in used:
                message = f"{_RULES[other].in_messages} does not combine with {_RULES[name].in_messages}"
                scope.error("E054", span, message, "remove one, or split the system in two")
    return permitted
