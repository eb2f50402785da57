"""Checks systems and hooks: the header, then each clause, and then what the clauses require of each other."""

from __future__ import annotations

from .. import model
from ..lang import syntax
from ..lang.clauses import BARE_COMMANDS, KEYWORDS_WITHIN
from ..model import Form, Mode, Storage, Trigger
from ..model.types import builtin_name
from .accesses import AccessChecker
from .clauses import Matcher, read_every, well_formed_clauses
from .conditions import read_condition
from .forms import permitted_clauses
from .ordering import ORDER_CLAUSES
from .phases import find_slot
from .scope import Scope

MAX_SLICES = 1 << 16
MAX_FOUND = 32  # VY_BATCH_MOST_FOUND
MAX_FOUND_BYTES = 2048  # a batch of these is on the stack
_BUDGET_RANGE_MS = (0.001, 60_000)
_MODES = {mode.value: mode for mode in Mode}


def check_systems(scope: Scope) -> None:
    systems = scope.all(model.System)
    for system in systems:
        node = scope.nodes[system]
        system.form = Form(node.form.text) if node.form else Form.ENTITY
        system.trigger = Trigger(node.trigger.text) if node.trigger else None
    # Hooks come last, since some match as another system does.
    for system in sorted(systems, key=lambda each: each.trigger is not None):
        _SystemChecker(scope, system).check()


class _SystemChecker(Matcher):
    def __init__(self, scope: Scope, system: model.System) -> None:
        super().__init__(scope)
        self.system = system
        self.node = scope.nodes[system]
        self.accesses = AccessChecker(scope, system, self)
        self.commanded: dict[model.Component, model.Span] = {}
        self.watched: dict[model.Component, model.Span] = {}

    def check(self) -> None:
        scope, system = self.scope, self.system
        if system.trigger:
            self.hook_header()
        else:
            system.slot = find_slot(scope, self.node)
        for clause in permitted_clauses(scope, system, well_formed_clauses(scope, self.node)):
            self.clause(clause)
        self.accesses.finish()
        optional = {access.component: access.span for access in system.accesses if access.optional}
        for component, span in self.watched.items():
            if component not in optional:
                self.require(component, span)
        if isinstance(system.subject, model.System) and system.form is Form.ENTITY:
            self.match_as(system.subject)
        self.check_optional(optional)
        if system.form in (Form.BLOCK, Form.TABLE):
            self.need_tables({**self.commanded, **optional, **self.excluded, **self.required})
        if system.every_ticks > 1 or system.slices > 1 or system.budget_ms:
            self.refuse_one_shots(system, {**{each.component: each.span for each in system.accesses}, **self.required})
        self.store(system)

    def hook_header(self) -> None:
        scope, system, node = self.scope, self.system, self.node
        assert node.trigger and node.subject
        trigger, span = f"`on {node.trigger.text}`", node.subject.span
        follows_system = system.trigger in (Trigger.INIT, Trigger.DESTROY)
        if node.place:
            scope.error("E055", node.place.span, "a hook takes no slot", f"remove `in {node.place.text}`")
        if node.form and system.form is not Form.ENTITY and not (system.form is Form.ONCE and follows_system):
            form = "`once`" if system.form is Form.ONCE else f"`per {node.form.text}`"
            scope.error("E055", node.form.span, f"{form} does not combine with {trigger}", f"remove {form}")
        if follows_system:
            subject = scope.find(node.subject, model.System)
            if subject and subject.trigger:
                scope.error(
                    "E055", span, f"{trigger} cannot follow the hook `{subject.name}`", "name a system in a slot"
                )
            elif subject and subject.form is not Form.ENTITY and system.form is Form.ENTITY:
                message = f"{trigger} needs a per-entity system, which `{subject.name}` is not"
                scope.error("E055", span, message, f"write `once on {node.trigger.text}` to run once for the world")
            else:
                system.subject = subject
        elif component := scope.find(node.subject, model.Component):
            if component.storage is Storage.SCENE:
                message = f"{trigger} cannot follow the Scene component `{component.name}`"
                scope.error("E055", span, message, "read it in a `once` system in a slot")
            system.subject = component
            self.require(component, span)

    def clause(self, clause: syntax.Clause) -> None:
        system, keyword = self.system, clause.keyword.text
        if keyword in _MODES:
            for item in clause.items:
                self.access(_MODES[keyword], item)
        elif keyword in KEYWORDS_WITHIN["query"]:
            self.filter(clause)
        elif keyword in ("add", "set", "remove"):
            self.command(clause)
        elif keyword in BARE_COMMANDS:
            system.bare_commands.add(keyword)
        elif keyword == "assign":
            for query, span in self.names(clause, model.Query):
                system.assigns.append(query)
                if system.form is Form.TABLE:
                    self.include(query, span)
        elif keyword == "send":
            system.sends += [event for event, _ in self.names(clause, model.Event)]
        elif keyword == "receive":
            system.receives = self.scope.find(clause.items[0].path.name, model.Event)
        elif keyword == "search":
            self.search(clause)
        elif clause.changed:
            for item in clause.items:
                self.changed(item)
        elif keyword == "when":
            self.timer(clause.items[0].path)
        elif clause.condition:
            system.condition = read_condition(self.scope, clause.condition)
        elif keyword == "every":
            system.every_ticks = read_every(self.scope, clause, system.slot)
        elif keyword == "sliced":
            self.sliced(clause)
        else:
            assert keyword in ORDER_CLAUSES, f"the checker has no case for `{keyword}`"

    def access(self, mode: Mode, item: syntax.Item) -> None:
        scope, system, span = self.scope, self.system, item.path.span
        if item.function:
            query = scope.find(item.path.name, model.Query)
            if query and self.is_new("read", (item.function.text, query), span, f"{item.function.text}({query.name})"):
                if item.function.text == "rank":
                    system.ranks.append(query)
                    self.include(query, span)
                elif query not in system.counts:
                    system.counts.append(query)
            return
        named = scope.names.get(item.path.name.text)
        if mode is Mode.READ and isinstance(named, model.Query) and type(named) is model.Query:
            self.list_query(named, item)
            return
        if mode is Mode.READ and item.path.name.text == "hierarchy" and not named:
            self.read_hierarchy(item)
            return
        shared_kinds = (model.Resource, model.Index) if mode in (Mode.READ, Mode.WRITE) else ()
        target = scope.find_any(item.path.name, (model.Component, *shared_kinds))
        if isinstance(target, model.Component):
            self.accesses.add(mode, target, item)
        elif not target or not self.is_new(mode.value, target, span, target.name):
            return
        elif item.path.member or item.optional:
            message = f"`{target.name}` is not a component, so it takes no field or `?`"
            scope.error("E051", span, message, f"write `{target.name}` alone")
        elif isinstance(target, model.Resource):
            (system.resources_read if mode is Mode.READ else system.resources_written).append(target)
        elif mode is Mode.WRITE:
            scope.error("E051", span, f"a system cannot write the index `{target.name}`", "use `read` to search it")
        elif system.trigger:
            scope.error("E050", span, "a hook cannot read an index", "search it from a system in a slot")
        elif isinstance(target, model.Index):
            system.indexes.append(target)

    def is_read_whole(self, item: syntax.Item) -> bool:
        name = item.path.name.text
        if item.path.member or item.optional:
            message = f"`{name}` is not a component, so it takes no field or `?`"
            self.scope.error("E051", item.path.span, message, f"write `{name}` alone")
            return False
        return self.is_new("read", name, item.path.span, name)

    def list_query(self, query: model.Query, item: syntax.Item) -> None:
        system = self.system
        if system.form is not Form.ONCE or system.trigger:
            message = f"only a `once` system in a slot can read the query `{query.name}`"
            hint = "move the work to one, or find the entities with an index"
            self.scope.error("E050", item.path.span, message, hint)
        elif self.is_read_whole(item):
            system.listed.append(query)
            if query not in system.counts:
                system.counts.append(query)

    def read_hierarchy(self, item: syntax.Item) -> None:
        scope, span = self.scope, item.path.span
        if self.system.form is Form.BLOCK:
            scope.error("E050", span, "a `per block` system cannot read the hierarchy", "remove `per block`")
        elif any(clause.changed for clause in self.node.clauses):
            message = "`when changed` does not combine with `read hierarchy`, since a new child would not wake it"
            scope.error("E054", span, message, "remove one, or split the system in two")
        elif self.is_read_whole(item):
            self.system.reads_hierarchy = True

    def search(self, clause: syntax.Clause) -> None:
        assert clause.number
        scope, path = self.scope, clause.items[0].path
        limit = scope.whole_number(clause.number, "the count of a `search`", 1, MAX_FOUND)
        index = scope.find(path.name, model.Index)
        if not index or not self.is_new("read", index, path.span, index.name) or not limit:
            return
        if index.by_value:
            message = f"`{index.name}` finds by value, and a `search` needs a spatial index"
            scope.error("E041", path.span, message, f"write `read {index.name};`, and call its `_find` in the body")
            return
        held = sum(scope.sizes[each.field] for each in (index.key, index.group, *index.carried) if each)
        size = limit * (held + 8 * index.carries_entity)
        if size > MAX_FOUND_BYTES:
            message = f"{limit} items of `{index.name}` take {size:,} bytes, and a `search` has {MAX_FOUND_BYTES:,}"
            scope.error("E015", clause.number.span, message, "find fewer, carry less, or `read` the index")
        self.system.indexes.append(index)
        self.system.search = model.Search(index, limit)

    def command(self, clause: syntax.Clause) -> None:
        verb = clause.keyword.text
        declared = {"add": self.system.adds, "set": self.system.sets, "remove": self.system.removes}[verb]
        for component, span in self.names(clause, model.Component):
            name = component.name
            if component.storage is Storage.SCENE:
                hint = f"use `write {name};` in a `once` system"
                self.scope.error("E052", span, f"cannot {verb} the Scene component `{name}`", hint)
            elif component.core and verb != "set":
                hint = f"use `set {name};`" if verb == "add" else "remove its `Core`, or `destroy` the entity"
                self.scope.error("E052", span, f"cannot {verb} `{name}`, which is Core and so on every entity", hint)
            else:
                declared.append(component)
                self.commanded.setdefault(component, span)

    def changed(self, item: syntax.Item) -> None:
        scope, span = self.scope, item.path.span
        if item.function:
            query = scope.find(item.path.name, model.Query)
            if query and query not in self.system.changed:
                self.system.changed.append(query)
            if query and item.function.text == "rank" and query not in self.system.changed_ranks:
                self.system.changed_ranks.append(query)
            return
        component = scope.find(item.path.name, model.Component)
        if not component or not self.is_new("when changed", component, span, component.name):
            return
        if component.storage not in (Storage.TABLE, Storage.SCENE):
            message = f"`when changed` needs Table storage, but `{component.name}` is {component.storage.value}"
            scope.error("E031", span, message, f"use a hook: `on set {component.name}`")
        elif component.fields and all(field.transient for field in component.fields):
            message = f"`{component.name}` has only transient fields, which change every tick"
            scope.error("E054", span, message, "remove it from `when changed`")
        else:
            self.system.changed.append(component)
            self.watched[component] = span

    def timer(self, path: syntax.Path) -> None:
        timer = self.scope.field_ref(path)
        if not timer:
            return
        field = timer.field
        per_entity = not field.shared and timer.component.storage is not Storage.SCENE
        if builtin_name(field.type) != "tick" or field.transient or not per_entity:
            hint = "a timer is a per-entity `tick` that is not transient, such as `state due: tick;`"
            self.scope.error("E054", path.span, f"`{path.text}` cannot be a timer", hint)
            return
        self.system.timer = timer
        self.accesses.imply_read(timer.component, [field], path.span)

    def sliced(self, clause: syntax.Clause) -> None:
        assert clause.number
        low, high = _BUDGET_RANGE_MS
        if not clause.unit:
            self.system.slices = self.scope.whole_number(clause.number, "a count of slices", 1, MAX_SLICES) or 1
        elif low <= clause.number.number <= high:
            self.system.budget_ms = float(clause.number.number)
        else:
            message = f"a time budget cannot be {clause.number.text} ms"
            self.scope.error("E015", clause.number.span, message, f"give from {low} to {high:,} ms")

    def match_as(self, subject: model.System) -> None:
        """`on init` and `on destroy` match exactly what their subject does."""
        for verb, named, matched in (
            ("require", self.required, subject.required),
            ("exclude", self.excluded, subject.excluded),
        ):
            for component, span in named.items():
                if component not in matched and not component.core and subject not in self.scope.damaged:
                    message = f"this hook matches as `{subject.name}` does, so it cannot {verb} `{component.name}`"
                    hint = f"make any access optional, as in `read {component.name}?;`, or change `{subject.name}`"
                    self.scope.error("E055", span, message, hint)
        self.include(subject, self.system.span)

    def check_optional(self, optional: dict[model.Component, model.Span]) -> None:
        for component, span in optional.items():
            if component in self.required:
                message = f"`{component.name}` is optional here, but `{self.system.name}` also requires it"
                self.scope.error("E051", span, message, "remove the `?`, or make every use optional")
            elif component in self.excluded:
                message = f"`{component.name}` is optional here, but `{self.system.name}` also excludes it"
                self.scope.error("E051", span, message, "remove this access or the `without`")

    def need_tables(self, named: dict[model.Component, model.Span]) -> None:
        form = f"`per {self.system.form.value}`"
        for component, span in named.items():
            if component.storage is not Storage.TABLE:
                message = f"a {form} system needs Table storage, but `{component.name}` is {component.storage.value}"
                self.scope.error("E031", span, message, f"remove {form}, or the component's `Storage`")
