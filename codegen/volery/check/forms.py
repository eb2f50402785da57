"""Which features each form of system takes."""

from __future__ import annotations

from collections.abc import Iterator

from .. import model
from ..lang import syntax
from ..model import Form
from .clauses import clause_name
from .scope import Scope

_COMMANDS = ("add", "set", "remove", "spawn", "destroy", "reparent", "send")

# For each form: its name in messages, the features that it refuses, and what to do instead.
_REFUSED = {
    Form.ENTITY: ("a per-entity system", ("assign",), "declare the system `once`"),
    Form.BLOCK: (
        "a `per block` system",
        (*_COMMANDS, "reduce", "lookup", "assign", "receive", "when", "when changed", "sliced", "via", "by", "?"),
        "remove this, or remove `per block`",
    ),
    Form.TABLE: (
        "a `per table` system",
        ("rank", "when", "sliced", "via", "receive", "accumulate", "reduce", "spawn", "destroy", "reparent", "assign"),
        "remove this, or remove `per table`",
    ),
    Form.ONCE: (
        "a `once` system",
        ("with", "without", "rank", "when", "when changed", "sliced", "via", "receive", "accumulate", "reduce"),
        "it matches no entity: remove this, or remove `once`",
    ),
}
_REFUSED_BY_HOOKS = (
    "a hook",
    ("every", "sliced", "when", "when changed", "rank", "count", "receive", "reduce", "via"),
    "remove this, or move the work to a system in a slot",
)
_EXCLUSIVE = (
    ("receive", "when"),
    ("receive", "when changed"),
    ("receive", "sliced"),
    ("receive", "via parent"),
    ("when changed", "sliced"),
    ("when changed", "when"),
    ("reduce", "when changed"),
    ("reduce", "sliced"),
    ("sliced … ms", "via parent"),
)


def _features(clause: syntax.Clause) -> Iterator[tuple[str, model.Span]]:
    yield clause_name(clause), clause.keyword.span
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


def permitted_clauses(scope: Scope, system: model.System, clauses: list[syntax.Clause]) -> list[syntax.Clause]:
    """Reports, and leaves out, those that the system's form or its other clauses rule out."""
    rules = [_REFUSED_BY_HOOKS, _REFUSED[system.form]] if system.trigger else [_REFUSED[system.form]]
    permitted = []
    used: dict[str, model.Span] = {}
    for clause in clauses:
        features = list(_features(clause))
        faults = [
            (span, f"{form} takes no {'timer' if feature == 'when' else f'`{feature}`'}", hint)
            for feature, span in features
            for form, refused, hint in rules
            if feature in refused
        ]
        if clause.keyword.text == "search" and (system.trigger or system.form is not Form.ENTITY):
            hint = "search from a system in a slot" if system.trigger else "`read` the index, and call vy_space_search"
            faults = [(clause.keyword.span, f"{rules[0][0]} takes no `search`", hint)]
        if faults:
            scope.error("E050", *faults[0])
        else:
            permitted.append(clause)
            used.update(features)
    for first, second in _EXCLUSIVE:
        if first in used and second in used:
            message = f"`{first}` does not combine with {'a timer' if second == 'when' else f'`{second}`'}"
            scope.error("E054", used[second], message, "remove one, or split the system in two")
    return permitted
