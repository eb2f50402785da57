"""The inspector's source for one snapshot, or for two side by side."""

from __future__ import annotations

import os
import threading
from itertools import islice

from ... import model
from ...check.frontend import analyze
from ...lang.diagnostics import Diagnostics
from ...plan.schedule import build_schedule
from ..snapshot.difference import Difference, every_difference
from ..snapshot.ids import parse_id
from ..snapshot.reader import Failure as Failure
from ..snapshot.reader import Snapshot, blaming, read_snapshot
from .stored_values import Json, Refusal
from .stored_world import StoredWorld, number, page

_READING = {
    "describe": StoredWorld.describe,
    "groups": StoredWorld.groups,
    "entities": StoredWorld.entities,
    "entity": StoredWorld.entity,
    "value": StoredWorld.value,
    "systems": StoredWorld.systems,
}
_COUNTED_AHEAD = 500  # differences past the page that is asked for


def _checked(path: str) -> model.Schema:
    diagnostics = Diagnostics()
    schema = analyze(path, diagnostics)
    if not schema or diagnostics.has_errors:
        raise Failure(diagnostics.render().rstrip())
    return schema


def _read(path: str, schema: model.Schema | None) -> Snapshot:
    with blaming(path):
        snapshot = read_snapshot(path)
    # A schema that was renamed still knows some of the components.
    if schema and schema.name != snapshot.schema.name:
        known = {name for each in schema.components for name in (each.name, each.was)}
        if known.isdisjoint(section.name for section in snapshot.schema.sections):
            raise Failure(
                f"{path}: error: this is a world of the schema `{snapshot.schema.name}`, not of `{schema.name}`; "
                "give its own schema, or none"
            )
    return snapshot


class Stored:
    def __init__(self, path: str, other_path: str | None = None, schema: model.Schema | str | None = None) -> None:
        """`schema` may be a path. Raises Failure or OSError."""
        checked = schema if schema is None or isinstance(schema, model.Schema) else _checked(os.fspath(schema))
        schedule = build_schedule(checked) if checked else None
        self._paths = [os.fspath(each) for each in (path, other_path) if each is not None]
        self._sides = [StoredWorld(_read(each, checked), schedule) for each in self._paths]
        names = [os.path.basename(each) for each in self._paths]
        self._titles = names if len(set(names)) == len(names) else self._paths
        self._found: list[Difference] = []
        self._unseen = every_difference(self._sides[0].snapshot, self._sides[-1].snapshot)
        self._exact = False
        self._lock = threading.Lock()

    def call(self, request: Json) -> Json:
        try:
            with self._lock, blaming(" or ".join(self._paths)):
                return self._answer(request)
        except (Failure, Refusal) as error:
            return {"error": str(error)}

    def close(self) -> None:
        """The files were closed once they had been read."""

    def _answer(self, request: Json) -> Json:
        name, side = str(request.get("call")), number(request, "side")
        if side >= len(self._sides):
            raise Refusal(f"there is no side {side}")
        if name in _READING:
            return _READING[name](self._sides[side], request)
        if name == "status":
            return self._status(side)
        if name == "difference":
            return self._difference(page(request))
        raise Refusal(f"a snapshot cannot answer `{name}`; editing, stepping and history need a running program")

    def _status(self, side: int) -> Json:
        snapshots = [each.snapshot for each in self._sides]
        sides = [
            {"title": title, "tick": snapshot.clock.tree()["tick"], "entities": len(snapshot.entities)}
            for title, snapshot in zip(self._titles, snapshots, strict=True)
        ]
        status = {
            **sides[side],
            "kind": "snapshot",
            "schema": snapshots[side].schema.name,
            "paused": True,
            "history": None,
        }
        return status | (
            {"kind": "pair", "title": " and ".join(self._titles), "sides": sides} if len(sides) > 1 else {}
        )

    def _item(self, found: Difference) -> Json:
        entity = 0 if found.subject == "scene" else parse_id(found.subject.removeprefix("entity "))
        return {
            "id": None if entity is None else str(int(entity)),
            "path": None if entity is None else found.path or None,
            "what": found.sentence(*self._titles),
            "left": found.first,
            "right": found.second,
        }

    def _difference(self, wanted: slice) -> Json:
        if len(self._sides) < 2:
            raise Refusal("there is nothing to compare; give `volery inspect` two snapshots")
        enough = wanted.stop + _COUNTED_AHEAD
        try:
            self._found.extend(islice(self._unseen, max(0, enough - len(self._found))))
        except Exception:
            # A generator that has raised would next seem to have found all.
            self._found, self._unseen = [], every_difference(self._sides[0].snapshot, self._sides[1].snapshot)
            raise
        self._exact = self._exact or len(self._found) < enough
        return {"total": len(self._found), "exact": self._exact, "items": list(map(self._item, self._found[wanted]))}
