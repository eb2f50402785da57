"""Queries and indexes."""

from __future__ import annotations

from .. import model
from ..lang import syntax
from ..lang.clauses import CLAUSES, KEYWORDS_WITHIN
from ..model import FieldRef, Storage
from ..model.types import INTEGER_RANGES, builtin_name, spell
from .clauses import Matcher, read_every, well_formed_clauses
from .conditions import read_condition
from .ordering import ORDER_CLAUSES
from .phases import find_slot
from .scope import Scope

MAX_BOUNDS = 256
_CELL_RANGE = (1e-30, 1e30)  # a float holds both the size and its inverse
_GROUP_TYPES = ("bool", "i8", "i16", "i32", "u8", "u16", "u32")
_VALUE_TYPES = (*INTEGER_RANGES, "bool", "entity", "string")
_SPATIAL_CLAUSES = ("cell", "bounds", "group", "radius")


def check_queries(scope: Scope) -> None:
    for query in scope.all(model.Query):
        matcher = Matcher(scope)
        for clause in well_formed_clauses(scope, scope.nodes[query]):
            matcher.filter(clause)
        matcher.store(query)
    for index in scope.all(model.Index):
        _IndexChecker(scope, index).check()


class _IndexChecker(Matcher):
    def __init__(self, scope: Scope, index: model.Index) -> None:
        super().__init__(scope)
        self.index = index
        self.has_bad_key = False  # so its kind, and what else it needs, is unknown

    def check(self) -> None:
        scope, index = self.scope, self.index
        node = scope.nodes[index]
        index.slot = find_slot(scope, node)
        for clause in well_formed_clauses(scope, node):
            self.clause(clause)
        if index.by_value:
            index.carries_entity = True
            self.refuse_spatial_clauses(node)
        for keyword in KEYWORDS_WITHIN["index"]:
            example = not index.by_value and not self.has_bad_key and CLAUSES[keyword].required_example
            if example and not node.damaged and all(clause.keyword.text != keyword for clause in node.clauses):
                message = f"the index `{index.name}` has no `{keyword}`"
                scope.error("E041", index.span, message, f"add one, as in `{keyword} {example};`")
        if index.radius and index.radius not in index.carried:
            index.carried.append(index.radius)
        index.carried = [each for each in index.carried if each not in (index.key, index.group)]
        if index.every_ticks > 1:
            self.refuse_one_shots(index, self.required)
        self.store(index)

    def refuse_spatial_clauses(self, node: syntax.Declaration) -> None:
        for word in (clause.keyword for clause in node.clauses if clause.keyword.text in _SPATIAL_CLAUSES):
            message = f"`{self.index.name}` finds by value, so it takes no `{word.text}`"
            names_field = word.text in ("group", "radius")
            hint = "`carry` the field instead" if names_field else "remove it, or make the key a vec2 or vec3"
            self.scope.error("E041", word.span, message, hint)

    def clause(self, clause: syntax.Clause) -> None:
        scope, index, keyword = self.scope, self.index, clause.keyword.text
        if keyword in KEYWORDS_WITHIN["query"]:
            self.filter(clause)
        elif keyword == "key":
            index.key = self.key(clause.items[0].path)
        elif keyword == "group":
            index.group = self.group(clause.items[0].path)
        elif keyword == "radius":
            index.radius = self.radius(clause.items[0].path)
        elif keyword == "carry":
            for item in clause.items:
                self.carry(item.path)
        elif clause.condition:
            index.condition = read_condition(scope, clause.condition)
        elif keyword == "every":
            index.every_ticks = read_every(scope, clause, index.slot)
        elif keyword == "bounds" and clause.number:
            index.bounds = scope.whole_number(clause.number, "`bounds`", 1, MAX_BOUNDS) or 0
        elif keyword == "cell" and clause.number:
            if _CELL_RANGE[0] <= clause.number.number <= _CELL_RANGE[1]:
                index.cell = float(clause.number.number)
            else:
                hint = "give a size from 1e-30 to 1e30, near the usual radius of a search"
                scope.error("E015", clause.number.span, f"`cell` cannot be {clause.number.text}", hint)
        else:
            assert keyword in ORDER_CLAUSES, f"the checker has no case for `{keyword}`"

    def can_hold(self, component: model.Component, field: model.Field | None, path: syntax.Path) -> bool:
        if component.storage is Storage.SCENE:
            message = f"an index holds entities, and none has the Scene component `{component.name}`"
            self.scope.error("E041", path.span, message, "let the system that searches `read` it")
        elif field and field.transient:
            message = f"an index cannot hold the transient field `{component.name}.{field.name}`"
            self.scope.error("E041", path.span, message, "mark the field `state`")
        else:
            self.require(component, path.span)
            return True
        return False

    def held_field(self, path: syntax.Path) -> FieldRef | None:
        found = self.scope.field_ref(path)
        return found if found and self.can_hold(found.component, found.field, path) else None

    def key(self, path: syntax.Path) -> FieldRef | None:
        key = self.held_field(path)
        if not key:
            return None
        name = builtin_name(key.field.type)
        if name in _VALUE_TYPES or isinstance(key.field.type, model.Enumeration):
            self.index.by_value = True
        elif key.field.shared or name not in ("vec2", "vec3"):
            kind = "shared" if name in ("vec2", "vec3") else f"of type `{spell(key.field.type)}`"
            hint = "use a per-entity vec2 or vec3, or a string, an integer, an enum or an entity"
            self.has_bad_key = True
            self.scope.error("E041", path.span, f"the key `{path.text}` is {kind}", hint)
        return key

    def group(self, path: syntax.Path) -> FieldRef | None:
        group = self.held_field(path)
        if group:
            type_ = group.field.type
            if builtin_name(type_) not in _GROUP_TYPES and not isinstance(type_, model.Enumeration):
                hint = "use a bool, an enum or an integer of up to 32 bits"
                self.scope.error("E041", path.span, f"the group `{path.text}` is of type `{spell(type_)}`", hint)
        return group

    def radius(self, path: syntax.Path) -> FieldRef | None:
        radius = self.held_field(path)
        if radius and builtin_name(radius.field.type) != "f32":
            message = f"the radius `{path.text}` is of type `{spell(radius.field.type)}`"
            self.scope.error("E041", path.span, message, "use an f32, which may be `shared`")
        return radius

    def carry(self, path: syntax.Path) -> None:
        if path.text == "entity":
            self.is_new("carry", "entity", path.span, "entity")
            self.index.carries_entity = True
            return
        component = self.scope.find(path.name, model.Component)
        if not component or not self.can_hold(component, None, path):
            return
        if path.member:
            named = self.scope.field(component, path.member)
            fields = [named] if named else []
        else:
            fields = [field for field in component.fields if not field.transient] or component.fields
        for field in fields:
            name = f"{component.name}.{field.name}"
            if self.can_hold(component, field, path) and self.is_new("carry", field, path.span, name):
                self.index.carried.append(FieldRef(component, field))
