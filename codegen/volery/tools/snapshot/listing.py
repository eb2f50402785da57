"""A snapshot as lines of text."""

from __future__ import annotations

from collections.abc import Iterator

from .entities import in_order
from .ids import EntityId
from .reader import Snapshot
from .values import spell


def entity_lines(snapshot: Snapshot, entity: EntityId) -> Iterator[str]:
    yield f"entity {entity}"
    for name, value in snapshot.entities[entity].tree(internal=False).items():
        yield f"  {name} {spell(value)}"


def world_lines(snapshot: Snapshot) -> Iterator[str]:
    yield f"schema {snapshot.schema.name}"
    yield f"clock {spell(snapshot.clock.tree())}"
    yield f"entities {len(snapshot.entities)}, tables {len(snapshot.tables)}"
    for name, value in snapshot.scene.items():
        yield f"scene {name} {spell(value.tree())}"
    for name, items in snapshot.indexes.items():
        yield f"index {name}, items {items.length()}"
    for name, events in snapshot.inboxes.items():
        for event in events.tree():
            yield f"event {name} to {event.pop('$id')} {spell(event)}"
    for name, saved in snapshot.hooks.items():
        yield f"hook {name} {spell(saved)}"
    for entity in in_order(snapshot.entities):
        yield ""
        yield from entity_lines(snapshot, entity)
