"""Where two snapshots first differ: in their entities, and in each other part of a world."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from .reader import Entity, Snapshot, Table, in_order
from .values import Tree, Value, spell

_MISSING = "missing"
_LONGEST = 100


class Difference(NamedTuple):
    subject: str
    path: str
    first: str
    second: str


def _brief(tree: Tree) -> str:
    text = spell(tree.tree() if isinstance(tree, Value) else tree)
    return text if len(text) <= _LONGEST else text[:_LONGEST] + "…"


def _children(a: Tree, b: Tree) -> Iterator[tuple[str, Tree, Tree]]:
    if isinstance(a, dict):
        yield from ((f".{key}", a.get(key, _MISSING), b.get(key, _MISSING)) for key in a | b)
    else:
        for k in range(max(len(a), len(b))):
            yield f"[{k}]", a[k] if k < len(a) else _MISSING, b[k] if k < len(b) else _MISSING


def _first(subject: str, a: Tree, b: Tree, path: str = "") -> Difference | None:
    if a == b:
        return None
    if isinstance(a, Value) and isinstance(b, Value):
        return _first(subject, a.tree(), b.tree(), path)
    if type(a) is not type(b) or not isinstance(a, dict | list | bytes):
        return Difference(subject, path.lstrip("."), _brief(a), _brief(b))
    return next(filter(None, (_first(subject, x, y, path + step) for step, x, y in _children(a, b))), None)


def _in_entities(a: Snapshot, b: Snapshot, internal: bool) -> Difference | None:
    @cache
    def alike(x: Table, y: Table) -> bool:
        return (x.shared, x.row_type) == (y.shared, y.row_type)

    def own(entity: Entity) -> object:
        return entity.row, entity.stored, entity.parent, entity.children

    for entity in in_order(a.entities.keys() | b.entities.keys()):
        x, y = a.entities.get(entity), b.entities.get(entity)
        if not x or not y:
            return Difference(f"entity {entity}", "", "alive" if x else _MISSING, "alive" if y else _MISSING)
        if own(x) == own(y) and alike(x.table, y.table):
            continue
        if found := _first(f"entity {entity}", x.tree(internal), y.tree(internal)):
            return found
    return None


def _order(snapshot: Snapshot) -> Tree:
    tables = [{"entities": table.entities} for table in snapshot.tables]
    return {"ids": snapshot.ids, "births": snapshot.births, "tables": tables, "stores": snapshot.store_orders}


def _bookkeeping(snapshot: Snapshot) -> Tree:
    return {"tables": [table.state for table in snapshot.tables], "sights": snapshot.sights, "turns": snapshot.turns}


_STATE: dict[str, Callable[[Snapshot], Tree]] = {
    "schema": lambda snapshot: {"name": snapshot.schema.name},
    "scene": lambda snapshot: snapshot.scene,
    "events": lambda snapshot: snapshot.inboxes,
    "hooks": lambda snapshot: snapshot.hooks,
    "clock": lambda snapshot: snapshot.clock,
}

# These are mostly the consequence of another difference, so they are looked at only when there is none.
_HIDDEN_STATE: dict[str, Callable[[Snapshot], Tree]] = {
    "order": _order,
    "index": lambda snapshot: snapshot.indexes,
}


def _in_inits(a: Snapshot, b: Snapshot) -> Difference | None:
    if a.inits is None or b.inits is None:
        return None
    first, second = (dict.fromkeys(sorted(inits.tree()), "run") for inits in (a.inits, b.inits))
    return _first("once on init", first, second)


def differences(a: Snapshot, b: Snapshot) -> list[Difference]:
    found = [_in_entities(a, b, internal=False), *(_first(name, of(a), of(b)) for name, of in _STATE.items())]
    if not any(found):
        found = [_first(name, of(a), of(b)) for name, of in _HIDDEN_STATE.items()]
        if a.version == b.version:  # each version keeps its books in its own way
            found = [_in_entities(a, b, internal=True), *found, _first("bookkeeping", _bookkeeping(a), _bookkeeping(b))]
        found.append(_in_inits(a, b))
    return list(filter(None, found))
