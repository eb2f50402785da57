"""The inspector's reading calls, answered from one snapshot."""

from __future__ import annotations

from itertools import islice

from ...plan.schedule import Schedule
from ..snapshot.description import is_internal
from ..snapshot.ids import FORMS, EntityId, parse_id
from ..snapshot.reader import Snapshot
from ..snapshot.values import Value
from .stored_description import describe_stored
from .stored_selection import Selector
from .stored_systems import Matcher
from .stored_values import Json, Refusal, follow, is_declared, shown, shown_fields

_LONGEST_PAGE = 200
_LONGEST_LABEL = 200


def number(request: Json, key: str, default: int = 0) -> int:
    given = request.get(key)
    if given is not None and (type(given) is not int or not 0 <= given < 1 << 53):
        raise Refusal(f"`{key}` must be a whole number, 0 or more")
    return default if given is None else given


def page(request: Json) -> slice:
    offset = number(request, "offset")
    return slice(offset, offset + min(number(request, "limit", _LONGEST_PAGE), _LONGEST_PAGE))


def _text(request: Json, key: str) -> str:
    given = request.get(key)
    if not isinstance(given, str):
        raise Refusal(f"`{key}` must be a string")
    return given


def _label(components: dict[str, dict[str, Value]]) -> str:
    values = [value for fields in components.values() for name, value in fields.items() if is_declared(name)]
    texts = (shown(value) for kind in ("string", "enum") for value in values if value.type.kind == kind)
    return next((text for text in texts if text and isinstance(text, str)), "")[:_LONGEST_LABEL]


class StoredWorld:
    def __init__(self, snapshot: Snapshot, schedule: Schedule | None) -> None:
        self.snapshot, self._schedule = snapshot, schedule
        self._entities = snapshot.entities
        self._selector = Selector(snapshot)
        self._matcher = Matcher(snapshot, self._selector, schedule) if schedule else None

    def _id(self, request: Json, key: str = "id") -> EntityId:
        """0 is the scene."""
        if (entity := parse_id(_text(request, key))) is None:
            raise Refusal(f"`{key}` must be {FORMS}")
        return self._selector.resolved(entity) if entity else entity

    def _components(self, entity: int) -> dict[str, dict[str, Value]]:
        if entity in self._entities:
            found = self._entities[entity].components()
        else:
            found = {} if entity else {name: value.fields() for name, value in self.snapshot.scene.items()}
        return {name: found[name] for name in sorted(found) if not is_internal(name)}

    def describe(self, request: Json) -> Json:
        return describe_stored(self.snapshot.schema, self._schedule)

    def groups(self, request: Json) -> Json:
        queries = []
        if matcher := self._matcher:
            queries = [
                {"name": name, "count": matcher.matching(each).bit_count()} for name, each in matcher.queries.items()
            ]
        tables = [
            {
                "id": place,
                "components": [name for name in table.shared if not is_internal(name)],
                "count": len(table.rows),
            }
            for place, table in enumerate(self.snapshot.tables)
            if table.rows
        ]
        return {"queries": queries, "tables": tables}

    def _matching(self, kind: str, name: str) -> int:
        if not self._matcher:
            raise Refusal(f"a snapshot does not say what a {kind} matches; give `volery inspect` a --schema")
        query = self._matcher.queries.get(name) if kind == "query" else self._matcher.systems.get(name)
        if not query:
            raise Refusal(f"the schema has no {kind} named {name}")
        return self._matcher.matching(query)

    def _item(self, entity: int) -> Json:
        components, children = self._components(entity), len(self._entities.children.get(entity, ()))
        return {"id": str(entity), "label": _label(components), "components": list(components), "children": children}

    def entities(self, request: Json) -> Json:
        """In order of iteration, or of siblings."""
        request = {key: given for key, given in request.items() if given is not None and given != ""}
        wanted, selector, among = page(request), self._selector, None
        mask = selector.search(_text(request, "search")) if "search" in request else selector.everyone
        for kind in request.keys() & {"query", "system"}:
            mask &= self._matching(kind, _text(request, kind))
        if "table" in request:
            chosen = [str(place) == str(request["table"]) for place in range(len(self.snapshot.tables))]
            if not any(chosen):
                raise Refusal("the snapshot has no such table")
            mask &= selector.tables(chosen)
        if "parent" in request:
            parent = self._id(request, "parent")
            among = self._entities.children.get(parent, ()) if parent else None
            mask &= selector.roots if among is None else selector.these(among)
        listed = islice(selector.listed(mask, among), wanted.start, wanted.stop)
        return {"total": mask.bit_count(), "exact": True, "items": [self._item(entity) for entity in listed]}

    def entity(self, request: Json) -> Json:
        entity = self._id(request)
        components = [
            {"name": name, "value": shown_fields(fields)}
            | ({"created": shown(fields["$created"])} if "$created" in fields else {})
            for name, fields in self._components(entity).items()
        ]
        return {
            "id": str(int(entity)),
            "alive": not entity or entity in self._entities,
            "parent": str(self._entities.parents.get(entity, 0)),
            "children": len(self._entities.children.get(entity, ())),
            "components": components,
        }

    def value(self, request: Json) -> Json:
        entity = self._id(request)
        if entity and entity not in self._entities:
            raise Refusal(f"the entity {entity} is not alive")
        return {"value": follow(self._components(entity), _text(request, "path"), number(request, "offset"))}

    def systems(self, request: Json) -> Json:
        entity = None if request.get("id") is None else self._id(request)
        if not (matcher := self._matcher):
            return {"systems": []}
        systems = [
            {
                "name": name,
                "phase": system.slot.phase.name if system.slot else None,
                "count": matcher.matching(system).bit_count(),
                "ms": None,
                **({} if entity is None else matcher.verdict(system, entity)),
            }
            for name, system in matcher.systems.items()
        ]
        return {"systems": systems}
