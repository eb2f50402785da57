"""schedule.c: the constant tables that tell the runtime what to run, and on what."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from .. import model
from ..model import Form, Mode, names
from ..model.types import builtin_name, holds
from ..plan.fusion import Kind, can_combine_at_once
from ..plan.ids import Id
from ..plan.layout import Layout, leaves, whole
from ..plan.schedule import Clock, Stage
from ..plan.steps import Internal, Step, defers, outside_tables, watched_lookups
from .ctext import c_string, comment, indented, listed
from .data import component_table
from .kernel import Kernel
from .places import ENTITY_PLACE, Binding, place_of, spell_part
from .world import index_columns, radius_column

_FORMS = {Form.ENTITY: "ROWS", Form.BLOCK: "ROWS", Form.TABLE: "TABLE", Form.ONCE: "ONCE"}


class ScheduleView(NamedTuple):
    arrays: list[tuple[str, str, list[list[str]]]]  # the name, type and entries of each
    queries: list[tuple[str, list[str]]]
    schema: list[str]


def _ids(name: str, ids: Iterable[Id]) -> list[str]:
    items = [str(each) for each in dict.fromkeys(ids)]
    return listed(f"{name} = VY_IDS(", items, "),", margin=12) if items else []


def _block(opening: str, lines: list[str]) -> list[str]:
    return [opening, *indented(lines), "},"]


def _array(member: str, c_type: str, count_member: str, count: int, lines: list[str]) -> list[str]:
    """C has no empty arrays."""
    return [f".{count_member} = {count},", *_block(f".{member} = ({c_type}[]){{", lines)] if count else []


def _bindings(bindings: list[Binding]) -> list[str]:
    """The number in each comment is what a kernel's `block->data[]` refers to."""
    lines = []
    for number, binding in enumerate(bindings):
        lines.append(f"/* {number}: {binding.subject or binding.name} */")
        items = [f".source = VY_BIND_{binding.source}", *binding.place.designated()]
        items += [".writes = true"] * (binding.writes and binding.type is not None and binding.source != "ROOM")
        lines += listed("{", [*items, *binding.extras], "},", margin=12)
    return lines


def _sums_at_once(layout: Layout, step: Step) -> bool:
    """A watcher in the stage would take a mark that came early for one that it had seen."""
    steps = layout.schedule.stage_of[step].steps
    sums = [access for access in step.system.accesses if access.via and access.mode is Mode.ACCUMULATE]
    return all(each.component not in layout.watchers and can_combine_at_once(steps, step, each) for each in sums)


class _Tables:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.schedule = layout.schedule
        guarded: list[Clock | model.Index | Step] = [
            *self.schedule.clocks,
            *layout.schema.indexes,
            *self.schedule.steps,
        ]
        distinct = dict.fromkeys(each.condition for each in guarded if each.condition)
        self.conditions = {condition: number for number, condition in enumerate(distinct)}

    def condition(self, condition: model.Condition) -> list[str]:
        subject = condition.subject
        place = place_of(self.layout, subject.component, subject.field, whole(subject.field))
        return [
            f"/* while {condition.text} */",
            *listed("", place.designated(), ",", margin=8),
            f".equal = {str(condition.equal).lower()},",
            f".value = UINT64_C({condition.value % (1 << 64)}),",
        ]

    def guard(self, condition: model.Condition | None) -> list[str]:
        return [f".condition = &conditions[{self.conditions[condition]}], /* {condition.text} */"] if condition else []

    def clock(self, clock: Clock, first: int) -> list[str]:
        plain = f".rate = {clock.rate or 0}, .first_stage = {first}, .stage_count = {len(clock.stages)}"
        if not clock.condition:
            return [f"{{{plain}}},"]
        lines = [f"{plain},", *self.guard(clock.condition), f".name = {c_string(f'while({clock.phases[0].name})')},"]
        return _block("{", lines + [".dates = true,"] * any(phase.dates for phase in clock.phases))

    def reference(self, component: model.Component) -> str:
        if isinstance(component, Internal):
            return f"&internal[{self.layout.internal_ids[component]}]"
        return f"&{names.c_name(component)}_component"

    def query(self, matcher: model.Query | Step) -> list[str]:
        ids = self.layout.component_ids
        lines = [f".id = {self.layout.query_ids[matcher]},"]
        lines += _ids(".required", (ids[each] for each in matcher.required if not each.core))
        lines += _ids(".excluded", (ids[each] for each in matcher.excluded))
        lines += [".mixed = true,"] * bool(outside_tables([*matcher.required, *matcher.excluded]))
        if isinstance(matcher, model.Query) and (holder := self.schedule.rank_holders.get(matcher)):
            lines.append(f".rank = {self.reference(holder)},")
        return lines

    def index(self, index: model.Index) -> list[str]:
        assert index.key and index.slot
        columns = [
            Binding(
                "FIELD",
                place_of(self.layout, held.component, held.field, part),
                subject=spell_part(held.component, part),
            )
            for held, part in index_columns(index)
        ]
        columns += [Binding("ENTITIES", ENTITY_PLACE, name="entities")] * index.carries_entity
        dimensions = len(leaves(index.key.field))
        if index.by_value:
            kind = [".kind = vy_value_kind,", *[".text_key = true,"] * (builtin_name(index.key.field.type) == "string")]
        else:
            kind = [
                ".kind = vy_spatial_kind,",
                f".dimensions = {dimensions},",
                f".bounds = {index.bounds},",
                f".cell = (float){float(index.cell)!r},",
                f".group_column = {dimensions if index.group else -1},",
                *[f".radius_column = {radius_column(index)},"] * bool(index.radius),
            ]
        return [
            f".name = {c_string(index.name)},",
            f".phase = {c_string(index.slot.phase.name)},",
            *_block(".query = {", self.query(index)),
            *kind,
            *[f".every = {index.every_ticks},"] * (index.every_ticks > 1),
            *self.guard(index.condition),
            *_array("columns", "const vy_binding", "column_count", len(columns), _bindings(columns)),
        ]

    def system(self, kernel: Kernel) -> list[str]:
        step, system, layout, bindings = kernel.step, kernel.system, self.layout, kernel.bindings
        own_kernel = "{vy_mark_kernel}" if step.marks else "{vy_clear_kernel}"
        lines = [f".name = {c_string(system.name)},", f".phase = {c_string(step.phase)},"]
        lines += [*_block(".query = {", self.query(step)), f".form = VY_FORM_{_FORMS[system.form]},"]
        lines.append(f".kernels = {f'VY_KERNELS_OF({kernel.name})' if step.has_body else own_kernel},")
        lines += [f".is_exact = {kernel.name}_is_exact_,"] * step.has_body
        lines += _array("bindings", "const vy_binding", "binding_count", len(bindings), _bindings(bindings))
        values: dict[str, object] = {
            "direct_count": sum(binding.direct for binding in bindings),
            "every": system.every_ticks > 1 and system.every_ticks,
            "slices": system.slices > 1 and system.slices,
            "budget_ms": system.budget_ms,
            "serial": bool(system.resources_written) and "true",
            "defers": defers(system) and "true",
            "add_sums": kernel.sums and kernel.adder,
            "sums_at_once": kernel.sums and _sums_at_once(layout, step) and "true",
            "watches": step.watched is not None and "true",
            "receives": system.receives and f"&{names.c_name(system.receives)}_type",
            "inbox": layout.inbox_ids.get(step),
            "marks": step.marks and self.reference(step.marks),
        }
        lines += [f".{name} = {value}," for name, value in values.items() if value]
        lines += self.guard(step.condition)
        if timer := system.timer:
            place = place_of(layout, timer.component, timer.field, whole(timer.field))
            lines.append(f"/* {timer.component.name}.{timer.field.name} */")
            lines += listed(".timer = &(const vy_binding){", place.designated(), "},", margin=8)
        counted = [
            each for each in system.changed if isinstance(each, model.Query) and each not in system.changed_ranks
        ]
        lines += _ids(".watched_ranks", (layout.query_ids[each] for each in system.changed_ranks))
        lines += _ids(".watched_counts", (layout.query_ids[each] for each in counted))
        lines += _ids(".watched_afar", (layout.component_ids[each.component] for each in watched_lookups(system)))
        lines += _ids(".sends", (layout.declaration_ids[each] for each in system.sends))
        written = (
            access.component
            for access in system.accesses
            if access.mode not in (Mode.READ, Mode.LOOKUP) and not access.via
            if not all(field.transient for field in access.fields) and not system.handle_owner
        )
        return lines + _ids(".touches", (layout.component_ids[each] for each in written if each in layout.watchers))

    def stage(self, stage: Stage, scratch: int) -> list[str]:
        layout = self.layout
        own = [step.system.name for step in [each for each in stage.steps if each.has_body] or stage.steps]
        name = " + ".join(own if len(own) <= 3 else [*own[:2], f"{len(own) - 2} more"]) or stage.kind.name.lower()
        lines = [
            f".name = {c_string(stage.index.name if stage.index else name)},",
            f".kind = VY_STAGE_{stage.kind.name},",
        ]
        if stage.index:
            lines.append(f".first = {layout.declaration_ids[stage.index]},")
        elif stage.steps:
            lines += [f".first = {layout.system_ids[stage.steps[0]]},", f".count = {len(stage.steps)},"]
        lines += [f".scratch = {scratch},"] * bool(scratch)
        systems = [step.system for step in stage.steps]
        named = (each for system in systems for each in (*system.ranks, *system.counts, *system.changed))
        lines += _ids(".ranked", (layout.query_ids[each] for each in named if isinstance(each, model.Query)))
        lines += _ids(".expired", (layout.component_ids[each] for each in stage.expired))
        note = f"Here {stage.reason}." if stage.kind is Kind.FLUSH else f"Ends because {stage.reason}."
        return [*comment(note), *_block("{", lines)]

    def components(self) -> list[str]:
        layout = self.layout
        count = len(layout.components)
        watchers = [
            line
            for component, steps in layout.watchers.items()
            for line in _ids(f"[{layout.component_ids[component]}]", (layout.query_ids[step] for step in steps))
        ]
        references = [f"{self.reference(each)}," for each in layout.components]
        lines = _array("components", "const vy_component *const", "component_count", count, references)
        return lines and [*lines, *_block(f".watchers = (const vy_ids[{count}]){{", watchers or ["{NULL, 0},"])]

    def schema(self) -> list[str]:
        layout, schedule, schema = self.layout, self.schedule, self.layout.schema
        queries = [f"&{names.c_name(each)}," for each in schema.queries]
        queries += [f"&indexes[{layout.declaration_ids[each]}].query," for each in schema.indexes]
        queries += [f"&systems[{each}].query," for each in layout.system_ids.values()]
        stages = [
            line for pair in zip(schedule.stages, layout.scratch_sizes, strict=True) for line in self.stage(*pair)
        ]
        clocks, first = [], 0
        for clock in schedule.clocks:
            clocks += self.clock(clock, first)
            first += len(clock.stages)
        hooks = [
            f"{{VY_ON_{hook.trigger}, {layout.component_ids[hook.component] if hook.component else 0}, "
            f"{layout.system_ids[hook.step]}}},"
            for hook in schedule.hooks
        ]
        receivers: dict[model.Event | None, list[Id]] = {}
        for step in layout.inbox_ids:
            receivers.setdefault(step.system.receives, []).append(layout.system_ids[step])
        events = []
        for event in schema.events:
            lines = [f".type = &{names.c_name(event)}_type,", *_ids(".receivers", receivers.get(event, ()))]
            lines += [".outgoing = true,"] * event.outgoing
            events += _block("{", lines + [".has_strings = true,"] * holds(event, "string"))
        resources = [f"{c_string(each.name)}," for each in schema.resources]
        return [
            *self.components(),
            f".column_id_count = {len(layout.id_spaces['COLUMN'].ids)},",
            *_array("queries", "const vy_query *const", "query_count", len(queries), queries),
            *[f".system_count = {len(schedule.steps)},", ".systems = systems,"] * bool(schedule.steps),
            *[f".index_count = {len(schema.indexes)},", ".indexes = indexes,"] * bool(schema.indexes),
            *[".indexer = vy_schema_indexer,"] * bool(schema.indexes),
            *_array("stages", "const vy_stage", "stage_count", len(schedule.stages), stages),
            *_array("clocks", "const vy_clock", "clock_count", len(schedule.clocks), clocks),
            *[f".condition_count = {len(self.conditions)},", ".conditions = conditions,"] * bool(self.conditions),
            *_array("hooks", "const vy_hook", "hook_count", len(hooks), hooks),
            *_array("events", "const vy_event", "event_count", len(schema.events), events),
            *_array("resources", "const char *const", "resource_count", len(resources), resources),
            f".inbox_count = {len(layout.inbox_ids)},",
        ]


def schedule_view(layout: Layout, kernels: dict[Step, Kernel]) -> ScheduleView:
    tables = _Tables(layout)
    arrays = [
        ("internal", "vy_component", [component_table(layout, each) for each in layout.schedule.internal]),
        ("conditions", "vy_condition", [tables.condition(each) for each in tables.conditions]),
        ("indexes", "vy_index", [tables.index(each) for each in layout.schema.indexes]),
        ("systems", "vy_system", [tables.system(kernel) for kernel in kernels.values()]),
    ]
    queries = [(names.c_name(each), tables.query(each)) for each in layout.schema.queries]
    return ScheduleView([array for array in arrays if array[2]], queries, tables.schema())
