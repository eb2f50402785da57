"""What a system reads, writes, accumulates, reduces and looks up."""

from __future__ import annotations

from .. import model
from ..lang import syntax
from ..model import Access, Combine, FieldRef, Form, Mode, Parent, Storage
from ..model.types import FLOATS, INTEGER_RANGES, VECTOR_LENGTHS, builtin_name, spell
from .clauses import Matcher
from .scope import Scope

_SUMMABLE = {*INTEGER_RANGES, *FLOATS, *VECTOR_LENGTHS, "color"} - {"tick"}
_Fault = tuple[str, str]  # a message and its hint


class AccessChecker:
    def __init__(self, scope: Scope, system: model.System, matcher: Matcher) -> None:
        self.scope = scope
        self.system = system
        self.matcher = matcher
        self._implied: list[Access] = []
        self._routes: dict[str, FieldRef | Parent] = {}

    def add(self, mode: Mode, component: model.Component, item: syntax.Item) -> None:
        via = self._route(item.via) if item.via else None
        if item.via and not via:
            return
        combine = Combine(item.combine.text) if item.combine else Combine.SUM
        access = Access(mode, component, [], item.path.span, bool(item.optional), via, combine)
        if fault := self._component_fault(access):
            self.scope.error("E051", access.span, *fault)
            return
        if not self._select_fields(access, item.path):
            return
        named: list[model.Field | model.Component] = [*access.fields] or [component]
        if not all(self.matcher.is_new(mode.value, (each, via), access.span, item.path.text) for each in named):
            return
        self.system.accesses.append(access)
        if mode is not Mode.LOOKUP and not via and not access.optional:
            self.matcher.require(component, access.span)
        if mode is Mode.WRITE and not item.path.member and (shared := [f for f in component.fields if f.shared]):
            self._implied.append(Access(Mode.READ, component, shared, access.span, access.optional))

    def imply_read(self, component: model.Component, fields: list[model.Field], span: model.Span) -> None:
        self.matcher.require(component, span)
        self._implied.append(Access(Mode.READ, component, fields, span))

    def finish(self) -> None:
        accesses = self.system.accesses
        read = {field for access in accesses if access.mode is Mode.READ for field in access.fields}
        for access in self._implied:
            access.fields = [field for field in access.fields if field not in read]
            if access.fields:
                read.update(access.fields)
                accesses.append(access)
        uses: dict[model.Field, list[Access]] = {}
        for access in accesses:
            for field in access.fields:
                for earlier in uses.setdefault(field, []):
                    name = f"{access.component.name}.{field.name}"
                    if fault := _clash(earlier, access, name) or _clash(access, earlier, name):
                        self.scope.error("E053", access.span, *fault)
                uses[field].append(access)

    def _route(self, path: syntax.Path) -> FieldRef | Parent | None:
        route = Parent() if path.text == "parent" else self.scope.field_ref(path)
        if isinstance(route, FieldRef):
            field = route.field
            if field.transient or builtin_name(field.type) != "entity":
                kind = "transient" if field.transient else f"of type `{spell(field.type)}`"
                hint = "name a field of type `entity` that is not transient, or `parent`"
                self.scope.error("E053", path.span, f"`via` cannot follow `{path.text}`, which is {kind}", hint)
                return None
            self.imply_read(route.component, [field], path.span)
        name = (path.member or path.name).text
        if route and self._routes.setdefault(name, route) != route:
            hint = "rename one of the fields: the body reaches each entity by that name"
            self.scope.error("E053", path.span, f"`{self.system.name}` has two `via` routes named `{name}`", hint)
            return None
        return route

    def _component_fault(self, access: Access) -> _Fault | None:
        system, mode, name = self.system, access.mode, access.component.name
        if access.component.storage is not Storage.SCENE:
            if mode is Mode.REDUCE:
                return f"`reduce` needs a Scene component, which `{name}` is not", "give it `Target(Scene)`"
            if system.form is Form.ONCE and mode is not Mode.LOOKUP:
                hint = "use `lookup` to read an entity, and `set` to change one"
                return f"a `once` system matches no entity, so it cannot {mode.value} `{name}`", hint
            if system.form is Form.TABLE and mode is Mode.WRITE:
                return f"a `per table` system has no rows, so it cannot write `{name}`", f"use `set {name};`"
        elif access.optional:
            return f"the Scene component `{name}` is always present", "remove the `?`"
        elif mode is Mode.LOOKUP or access.via:
            hint = f"use `read {name};`" if mode is Mode.LOOKUP else "remove the `via`"
            return f"no entity has the Scene component `{name}`", hint
        elif mode is Mode.WRITE and system.form is not Form.ONCE:
            return f"only a `once` system can write the Scene component `{name}`", "use `reduce` or `accumulate`"
        elif mode is Mode.ACCUMULATE and (system.trigger or system.form is Form.BLOCK):
            form = "a hook" if system.trigger else "a `per block` system"
            return f"{form} cannot accumulate into the Scene component `{name}`", "use a per-entity system in a slot"
        return None

    def _select_fields(self, access: Access, path: syntax.Path) -> bool:
        """A whole component stands for those of its fields that are within reach."""
        component = access.component
        if path.member:
            field = self.scope.field(component, path.member)
            if not field:
                return False
            access.fields = [field]
        else:
            access.fields = [field for field in component.fields if not self._out_of_reach(access, field)]
            if access.via:
                access.fields = [field for field in access.fields if not field.transient] or access.fields
            if not access.fields and not (access.mode is Mode.READ and component.has_creation_time):
                access.fields = component.fields[:1]
        if not component.fields and access.mode not in (Mode.READ, Mode.LOOKUP):
            if component not in self.scope.damaged:
                message = f"`{component.name}` has no field to {access.mode.value}"
                self.scope.error("E051", access.span, message, f"use `with {component.name};` to match a tag")
            return False
        for field in access.fields:
            if fault := self._out_of_reach(access, field) or _not_summable(access, field):
                self.scope.error("E051", access.span, *fault)
                return False
        return True

    def _out_of_reach(self, access: Access, field: model.Field) -> _Fault | None:
        component, mode = access.component, access.mode
        name = f"{component.name}.{field.name}"
        if field.shared and mode is Mode.WRITE:
            return f"cannot write the shared field `{name}`", f"use `set {component.name};`, or remove `shared`"
        if field.transient and self.system.trigger:
            return f"a hook cannot touch the transient field `{name}`", "mark the field `state`"
        by_columns = access.via and component.storage is Storage.TABLE
        if field.transient and (mode is Mode.LOOKUP or access.via) and not by_columns:
            hint = "mark the field `state`, or reach it with `via` in a component that has Table storage"
            return f"cannot reach the transient field `{name}` of another entity", hint
        per_entity = not field.shared and component.storage is not Storage.SCENE
        if per_entity and self.system.form is Form.TABLE and mode is Mode.READ:
            hint = f"mark it `shared`, or match with `with {component.name};`"
            return f"a `per table` system cannot read the per-entity field `{name}`", hint
        return None


def _not_summable(access: Access, field: model.Field) -> _Fault | None:
    if access.mode not in (Mode.ACCUMULATE, Mode.REDUCE):
        return None
    name = f"{access.component.name}.{field.name}"
    if field.shared:
        return f"cannot accumulate the shared field `{name}`", "name only per-entity fields, or remove `shared`"
    if builtin_name(field.type) not in _SUMMABLE:
        hint = "name only integers, floats, vectors and colours"
        return f"cannot {access.mode.value} `{name}`, which is of type `{spell(field.type)}`", hint
    return None


def _clash(first: Access, second: Access, name: str) -> _Fault | None:
    """Why one system cannot make both accesses to a field."""
    if second.mode is Mode.ACCUMULATE:
        if first.mode in (Mode.WRITE, Mode.REDUCE):
            return f"one system cannot both {first.mode.value} and accumulate `{name}`", "keep one of the two"
        if first.mode is Mode.ACCUMULATE and first.combine is not second.combine:
            return f"one system cannot accumulate `{name}` in two ways", "give both the same `by`"
    changes_own_row = second.mode in (Mode.WRITE, Mode.ACCUMULATE) and not second.via
    if first.mode is Mode.LOOKUP and changes_own_row and not isinstance(first.via, Parent):
        hint = "the result would depend on the order of rows: put it in another field, or split the system"
        return f"a system cannot look up `{name}`, which it also {second.mode.value}s", hint
    return None
