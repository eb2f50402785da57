"""Decides which steps may run back to back on one block of rows."""

from __future__ import annotations

from enum import Enum

from .. import model
from ..model import Form, Mode, Storage
from .steps import Step, changes_in_place, reaches_out


class Kind(Enum):
    """How a stage runs. The values are the words that `volery graph` prints."""

    TABLES = "runs over tables"
    ONCE = "runs once for the world"
    STORE = "runs over a Sparse or Map store"
    INBOX = "runs over the entities that have events"
    LEVELS = "runs parents before children"
    BUDGET = "runs until its time is up"
    INDEX = "needs all rows"
    FLUSH = "applies commands"


def kind_of(step: Step) -> Kind:
    system = step.system
    if system.form is Form.ONCE:
        return Kind.ONCE
    if system.receives:
        return Kind.INBOX
    if system.budget_ms:
        return Kind.BUDGET
    if any(each.mode is Mode.LOOKUP and isinstance(each.via, model.Parent) for each in system.accesses):
        return Kind.LEVELS
    listed = any(each.storage in (Storage.SPARSE, Storage.MAP) for each in step.required)
    return Kind.STORE if listed and step.watched is None else Kind.TABLES


def runs_alone(step: Step) -> str:
    """Why the step needs a stage to itself, or the empty string."""
    if (kind := kind_of(step)) is not Kind.TABLES:
        return f"{step.system.name} {kind.value}"
    if step.system.resources_written:
        return f"{step.system.name} writes the resource {step.system.resources_written[0].name}"
    return ""


def _places(access: model.Access) -> list[str]:
    """The names of what an access touches: the whole component, if it is stored as one struct, or else its fields."""
    component = access.component
    if component.packed or component.storage in (Storage.SPARSE, Storage.MAP):
        return [component.name]
    return [f"{component.name}.{field.name}" for field in access.fields]


class Fused:
    """What the steps already in a stage touch. Each entry names a step that touches it, for messages."""

    def __init__(self) -> None:
        self.written: dict[str, str] = {}
        self.looked_up: dict[str, str] = {}
        self.pending: dict[str, tuple[str, model.Combine]] = {}
        self.changed: dict[model.Component, str] = {}
        self.spawner = ""

    def add(self, step: Step) -> None:
        name = step.system.name
        if "spawn" in step.system.bare_commands:
            self.spawner = name
        for access in step.system.accesses:
            places = _places(access)
            if access.mode is Mode.LOOKUP:
                self.looked_up.update(dict.fromkeys(places, name))
            elif reaches_out(access):
                self.pending.update(dict.fromkeys(places, (name, access.combine)))
            elif changes_in_place(access):
                self.written.update(dict.fromkeys(places, name))
            if access.mode not in (Mode.READ, Mode.LOOKUP) and not all(each.transient for each in access.fields):
                self.changed[access.component] = name

    def obstacle(self, step: Step) -> str:
        """Why the step cannot join this stage, or the empty string."""
        name = step.system.name
        # A large stage gives out ids before it ends, and the order of creation must be that of the commands.
        if self.spawner and "spawn" in step.system.bare_commands:
            return f"{name} spawns after all of {self.spawner}"
        for access in step.system.accesses:
            for place in _places(access):
                if access.mode is Mode.LOOKUP and place in self.written:
                    return f"{name} looks up {place}, which {self.written[place]} writes"
                if changes_in_place(access) and place in self.looked_up:
                    return f"{name} writes {place}, which {self.looked_up[place]} looks up"
                if place in self.pending:
                    other, combine = self.pending[place]
                    if not (reaches_out(access) and access.mode is Mode.ACCUMULATE and access.combine is combine):
                        return f"{name} needs {place} after all of {other}"
        for component in step.watched or ():
            if component in self.changed:
                return f"{name} watches {component.name}, which {self.changed[component]} writes"
        return ""


def can_combine_at_once(steps: list[Step], step: Step, access: model.Access) -> bool:
    """Whether what `step` accumulates into other entities may land before its stage, of `steps`, has ended.

    It may if nothing there can see the fields, and no earlier step has sums for them, which must come first.
    """
    places = set(_places(access))
    for number, other in enumerate(steps):
        if not set(other.clears).isdisjoint(access.fields):
            return False
        for each in other.system.accesses:
            if not places.isdisjoint(_places(each)) and not (reaches_out(each) and number >= steps.index(step)):
                return False
    return True
