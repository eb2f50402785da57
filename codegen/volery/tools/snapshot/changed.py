"""Finds the entities whose bytes differ between two snapshots, so that only those need be decoded."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import chain, compress, repeat, zip_longest
from operator import gt, ne

from .description import is_internal
from .entities import Entities
from .rows import Rows


def _alike(entities: Entities, internal: bool) -> defaultdict[Hashable, list[Rows]]:
    """Groups in which rows with the same bytes mean the same."""
    groups: defaultdict[Hashable, list[Rows]] = defaultdict(list)
    for table in entities.tables:
        groups[tuple(table.shared.items()), table.rows.type].append(table.rows)
    for name, store in entities.stores.items():
        if internal or not is_internal(name):
            groups[name, store.rows.type].append(store.rows)
    return groups


def _in_rows(first: list[Rows], second: list[Rows]) -> Iterator[Iterable[int]]:
    if not first or not second:
        yield from (rows.ids for rows in first or second)
        return
    # Most entities are in the same row on both sides. The others are matched by their bytes, which start with the id.
    moved: set[bytes] = set()
    for x, y in zip_longest(first, second):
        if x is None or y is None:
            moved.symmetric_difference_update(y if x is None else x)
        elif not x.same_bytes(y):
            other_id = bytes(map(ne, x.ids, y.ids))
            yield compress(x.ids, map(gt, map(ne, x, y), other_id))
            for rows in (x, y) if x.ids != y.ids else ():
                moved.symmetric_difference_update(compress(rows, chain(other_id, repeat(1))))
    yield (int.from_bytes(row[:8], "little") for row in moved)


def changed_entities(a: Entities, b: Entities, internal: bool) -> set[int]:
    """All that differ, and perhaps some that are only spelled differently."""
    first, second = _alike(a, internal), _alike(b, internal)
    changed: set[int] = set()
    for group in first.keys() | second.keys():
        changed.update(chain.from_iterable(_in_rows(first[group], second[group])))
    if a.children != b.children:
        changed.update(each for each in a.children | b.children if a.children.get(each) != b.children.get(each))
        changed.update(child for child, _ in a.parents.items() ^ b.parents.items())
    return changed
