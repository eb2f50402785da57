"""Phases and their slots."""

from __future__ import annotations

from .. import model
from ..lang import syntax
from ..lang.suggest import choose, did_you_mean
from .scope import Scope, place

MAX_RATE = 100_000
MAX_INT32 = (1 << 31) - 1


def check_phases(scope: Scope) -> list[model.Phase]:
    """In running order."""
    nodes = [node for node in scope.program.declarations if node.keyword.text == "phase"]
    founders: dict[syntax.Declaration, model.Phase] = {}
    declared: dict[tuple[str, str], syntax.Declaration] = {}
    numbered: dict[tuple[str, int], model.Slot] = {}
    # An imported file founds a phase even when its `import` stands below the declaration that extends it.
    for node in sorted(nodes, key=lambda each: scope.program.finished[each.name.file]):
        name = node.name
        rate = scope.whole_number(node.rate, "a phase's rate", 1, MAX_RATE) if node.rate else None
        phase = scope.phases.get(name.text)
        if not phase:
            phase = scope.phases[name.text] = founders[node] = scope.create(model.Phase, node)
            phase.rate = rate
        else:
            scope.references.append((name, phase))
            if node.rate and rate and rate != phase.rate and phase not in scope.damaged:
                runs = f"is `fixed {phase.rate}`" if phase.rate else "runs once a frame"
                message = f"the phase `{name.text}` {runs}, by {place(phase.span, name.span)}"
                scope.error("E040", node.rate.span, message, "leave out the rate here")
        if node.damaged or (node.rate and not rate):
            scope.damaged.add(phase)
        if (first := declared.setdefault((name.file, name.text), node)) is not node:
            hint = f"move these slots to line {first.name.line}"
            scope.error("E010", name.span, f"this file declares the phase `{name.text}` twice", hint)
        for slot in node.slots:
            _add_slot(scope, phase, slot, numbered)
    for phase in founders.values():
        phase.slots.sort(key=lambda slot: slot.order)
    return [founders[node] for node in nodes if node in founders]


def _add_slot(scope: Scope, phase: model.Phase, node: syntax.Slot, numbered: dict[tuple[str, int], model.Slot]) -> None:
    order = scope.whole_number(node.order, "a slot's number", -MAX_INT32, MAX_INT32)
    slot = model.Slot(node.name.text, node.name.span, order or 0, node.flush, phase)
    if (first := scope.slots.setdefault((phase.name, slot.name), slot)) is not slot:
        hint = f"rename this one, or that at {place(first.span, slot.span)}"
        scope.error("E040", slot.span, f"`{phase.name}` already has a slot `{slot.name}`", hint)
        return
    if order is not None and (first := numbered.setdefault((phase.name, order), slot)) is not slot:
        message = f"the slots `{slot.name}` and `{first.name}` of `{phase.name}` are both number {order}"
        scope.error("E040", node.order.span, message, "renumber one, so that their order is clear")
    scope.references.append((node.name, slot))
    phase.slots.append(slot)


def find_slot(scope: Scope, node: syntax.Declaration) -> model.Slot | None:
    """Where a system or an index runs."""
    if not node.place or not node.place.member:
        if not node.damaged:
            message = f"the {node.keyword.text} `{node.name.text}` has no slot"
            scope.error("E040", node.name.span, message, "say where it runs: add `in Phase.Slot` before the `{`")
        return None
    name, member = node.place.name, node.place.member
    phase = scope.phases.get(name.text)
    if not phase:
        if not scope.program.incomplete:
            hint = did_you_mean(name.text, scope.phases, f"declare it: `phase {name.text} {{ {member.text} = 0 }}`")
            scope.error("E012", name.span, f"no phase named `{name.text}`", hint)
        return None
    scope.references.append((name, phase))
    slot = scope.slots.get((phase.name, member.text))
    if slot:
        scope.references.append((member, slot))
    elif phase not in scope.damaged and not scope.program.incomplete:
        hint = choose(member.text, (each.name for each in phase.slots))
        scope.error("E014", member.span, f"the phase `{phase.name}` has no slot `{member.text}`", hint)
    return slot
