"""Where two snapshots differ: in their entities, and in each other part of a world."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import chain, compress, count, islice
from operator import ne
from typing import NamedTuple

from .changed import changed_entities
from .entities import in_order
from .reader import Snapshot
from .rows import Rows
from .types import Type, list_of
from .values import Tree, Value, spell

_MISSING = "missing"
_LONGEST = 100


class Difference(NamedTuple):
    subject: str
    path: str
    first: str
    second: str

    def sentence(self, first_file: str, second_file: str) -> str:
        what = f"{self.subject}: {self.path}" if self.path else self.subject
        return f"{what} is {self.first} in {first_file} and {self.second} in {second_file}"


def _brief(tree: Tree) -> str:
    text = spell(tree.tree() if isinstance(tree, Value) else tree)
    return text if len(text) <= _LONGEST else text[:_LONGEST] + "…"


def _children(a: Tree, b: Tree) -> Iterator[tuple[str, Tree, Tree]]:
    if isinstance(a, dict):
        yield from ((f".{key}", a.get(key, _MISSING), b.get(key, _MISSING)) for key in a | b)
    else:
        for k in range(max(len(a), len(b))):
            yield f"[{k}]", a[k] if k < len(a) else _MISSING, b[k] if k < len(b) else _MISSING


def _items(x: Rows, y: Rows) -> Iterator[tuple[str, Tree, Tree]]:
    """Less those with the same bytes."""
    unequal = compress(count(), map(ne, x, y)) if x.type == y.type else range(min(len(x), len(y)))
    for k in chain(unequal, range(min(len(x), len(y)), max(len(x), len(y)))):
        first, second = (Value(rows.type, rows[k]) if k < len(rows) else _MISSING for rows in (x, y))
        yield f"[{k}]", first, second


def _all(subject: str, a: Tree, b: Tree, path: str = "") -> Iterator[Difference]:
    if a == b:
        return
    if not (isinstance(a, Value) and isinstance(b, Value)):
        if type(a) is not type(b) or not isinstance(a, dict | list | bytes):
            yield Difference(subject, path.lstrip("."), _brief(a), _brief(b))
            return
        parts = _children(a, b)
    elif a.type.kind == b.type.kind == "struct":
        parts = _children(a.fields(), b.fields())
    elif {a.type.kind, b.type.kind} <= {"array", "list"}:
        parts = _items(a.items(), b.items())
    else:
        parts = iter([("", a.tree(), b.tree())])
    for step, x, y in parts:
        yield from _all(subject, x, y, path + step)


def _in_entities(a: Snapshot, b: Snapshot, internal: bool) -> Iterator[Difference]:
    for entity in in_order(changed_entities(a.entities, b.entities, internal)):
        x, y = a.entities.get(entity), b.entities.get(entity)
        if x and y:
            yield from _all(f"entity {entity}", x.tree(internal), y.tree(internal))
        else:
            yield Difference(f"entity {entity}", "", "alive" if x else _MISSING, "alive" if y else _MISSING)


def _ids(rows: Rows) -> Value:
    return Value(list_of(Type("entity")), len(rows).to_bytes(4, "little") + rows.packed("$id"))


def _order(snapshot: Snapshot) -> Tree:
    tables = [{"entities": _ids(table.rows)} for table in snapshot.tables]
    stores = {name: _ids(store.rows) for name, store in snapshot.entities.stores.items()}
    return {"ids": snapshot.ids, "births": snapshot.births, "tables": tables, "stores": stores}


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


def _in_inits(a: Snapshot, b: Snapshot) -> Iterator[Difference]:
    if a.inits is not None and b.inits is not None:
        first, second = (dict.fromkeys(sorted(inits.tree()), "run") for inits in (a.inits, b.inits))
        yield from _all("once on init", first, second)


def _started(parts: list[Iterator[Difference]]) -> list[tuple[Difference, Iterator[Difference]]]:
    """For each part that differs, its first difference and the rest."""
    return [(first, rest) for rest in parts for first in islice(rest, 1)]


def _parts(a: Snapshot, b: Snapshot) -> list[tuple[Difference, Iterator[Difference]]]:
    parts = [_in_entities(a, b, internal=False), *(_all(name, of(a), of(b)) for name, of in _STATE.items())]
    if found := _started(parts):
        return found
    parts = [_all(name, of(a), of(b)) for name, of in _HIDDEN_STATE.items()]
    if a.version == b.version:  # each version keeps its books in its own way
        parts = [_in_entities(a, b, internal=True), *parts, _all("bookkeeping", _bookkeeping(a), _bookkeeping(b))]
    return _started([*parts, _in_inits(a, b)])


def differences(a: Snapshot, b: Snapshot) -> list[Difference]:
    """The first in each part of the world."""
    return [first for first, _ in _parts(a, b)]


def every_difference(a: Snapshot, b: Snapshot) -> Iterator[Difference]:
    """Starts with `differences`, so that a million entities cannot bury the scene or the clock."""
    parts = _parts(a, b)
    yield from (first for first, _ in parts)
    for _, rest in parts:
        yield from rest
