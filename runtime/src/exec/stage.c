/* Runs one stage of systems, or one hook: finds the entities that it is for, runs them, marks what it wrote as changed,
 * and collects what it deferred. No row moves while it runs. */
#include "../storage/hierarchy.h"
#include "../storage/inbox.h"
#include "../storage/query.h"
#include "../storage/store.h"
#include "../storage/value.h"
#include "rates.h"

enum { BUDGET_ROWS = 64 };

static void add_task(vy_run *run, const vy_system *system, vy_timestep step) {
    vy_task *task = &run->tasks[run->task_count++];
    *task = vy_task_make(run->world, system, step);
    vy_measure_dt(run->world, task, step);
    run->serial |= system->serial;
    run->defers |= system->defers;
}

/* After the kernels, which may read the old totals, and before what they found is added. */
static void reset_reductions(const vy_run *run) {
    for (uint32_t task = 0; run->defers && task < run->task_count; task++) {
        const vy_system *system = run->tasks[task].block.system;
        for (const vy_binding *binding = system->bindings;
             system->defers && binding < system->bindings + system->binding_count; binding++) {
            if (!binding->resets) continue;
            char *scene = (char *)(run->world->stores.by_id[binding->place.component].scene + 1);
            vy_combine_identity(binding->scalar, binding->combine, scene + binding->place.offset);
        }
    }
}

/* Marks what a system wrote as changed, in one table or in all, for every system but itself. */
static void mark_written(const vy_world *world, const vy_task *task, vy_table *only) {
    const vy_system *system = task->block.system;
    if (!system->watches && !system->touches.count) return;
    for (uint32_t k = 0; k < system->touches.count; k++) {
        if (world->stores.by_id[system->touches.items[k]].scene) vy_touch_all(world, system->touches.items[k]);
    }
    bool picks_rows = task->filters || system->receives || system->budget_ms > 0;
    for (vy_table *table = only ? only : world->tables.first; table; table = only ? NULL : table->next) {
        if (system->form == VY_FORM_ONCE || !vy_task_wants(task, table)) continue;
        bool wrote = !picks_rows || vy_bit(table->archetype.visited, system->query.id);
        for (uint32_t k = 0; wrote && k < system->touches.count; k++)
            vy_table_touch(world, table, system->touches.items[k]);
        vy_bit_clear(table->archetype.visited, system->query.id);
        vy_bit_clear(table->archetype.dirty, system->query.id);
    }
}

/* A change to a parent counts for its descendants, whatever tables they are in. */
static void mark_descendants(const vy_world *world, const vy_task *task) {
    bool changed = false;
    for (vy_table *table = world->tables.first; table; table = table->next) {
        vy_table_settle_dirty(world, table);
        changed |= vy_task_wants(task, table);
    }
    for (vy_table *table = world->tables.first; changed && table; table = table->next)
        vy_bit_set(table->archetype.dirty, task->block.system->query.id);
}

static void run_store(vy_run *run) {
    vy_world *world = run->world;
    const vy_store *smallest = NULL;
    vy_ids required = run->tasks[0].block.system->query.required;
    for (uint32_t k = 0; k < required.count; k++) {
        const vy_store *store = &world->stores.by_id[required.items[k]];
        bool lists = store->storage == VY_STORAGE_SPARSE || store->storage == VY_STORAGE_MAP;
        if (lists && (!smallest || store->count < smallest->count)) smallest = store;
    }
    if (!smallest || !smallest->count) return;
    if (smallest->storage == VY_STORAGE_SPARSE) {
        vy_run_entities(run, smallest->entities, smallest->count);
    } else if (vy_store_list(world, smallest, &world->executor->listed)) {
        vy_run_entities(run, world->executor->listed.items, world->executor->listed.count);
    } else {
        vy_fail(world, VY_ERROR_MEMORY);
    }
}

static void run_inbox(vy_run *run) {
    vy_delivery delivery;
    if (!vy_inbox_open(run->world, run->tasks[0].block.system, &delivery)) vy_fail(run->world, VY_ERROR_MEMORY);
    run->events = delivery.events;
    if (delivery.count) vy_run_entities(run, delivery.targets, delivery.count);
}

static void run_descendants(vy_run *run) {
    const vy_hierarchy *hierarchy = &run->world->hierarchy;
    if (!vy_levels_refresh(run->world)) {
        vy_fail(run->world, VY_ERROR_MEMORY);
        return;
    }
    run->roots_only = false;
    for (size_t level = 0, first = 0; level < hierarchy->level_ends.count;
         first = hierarchy->level_ends.items[level++]) {
        vy_run_entities(run, hierarchy->levels.items + first, hierarchy->level_ends.items[level] - first);
    }
}

/* Carries on from where the last tick stopped, for at most one pass. Its dt is the length of the last whole pass. */
static void run_budget(vy_run *run) {
    vy_world *world = run->world;
    const vy_system *system = run->tasks[0].block.system;
    vy_budget *budget = &world->rates->budgets[system - world->directory.schema->systems];
    uint64_t deadline = vy_now_ns() + (uint64_t)(system->budget_ms * 1e6);
    run->tasks[0].block.dt *= (float)(budget->last_ticks ? budget->last_ticks : 1);
    budget->ticks++;
    size_t passed = 0;
    bool began = false;
    for (vy_table *table = world->tables.first; table; table = table->next) {
        if (!vy_task_wants(run->tasks, table)) continue;
        while (budget->cursor < passed + table->count) {
            if (began && vy_now_ns() >= deadline) return;
            began = true;
            uint32_t first = (uint32_t)(budget->cursor - passed);
            uint32_t count = table->count - first < BUDGET_ROWS ? table->count - first : BUDGET_ROWS;
            vy_run_add(run, (vy_rows){table, first, count});
            vy_run_jobs(run);
            budget->cursor += count;
        }
        passed += table->count;
    }
    *budget = (vy_budget){.last_ticks = budget->ticks};
}

void vy_run_systems(vy_world *world, const vy_stage *stage, vy_timestep step) {
    const vy_schema *schema = world->directory.schema;
    vy_run run = {.world = world,
                  .tasks = world->executor->tasks,
                  .jobs = world->executor->jobs,
                  .scratch = stage->scratch,
                  .roots_only = stage->kind == VY_STAGE_LEVELS};
    for (const vy_system *system = schema->systems + stage->first;
         system < schema->systems + stage->first + stage->count; system++) {
        if (system->marks &&
            !vy_store_reserve(world, &world->stores.by_id[system->marks->id], world->directory.record_count)) {
            vy_fail(world, VY_ERROR_MEMORY);
            return;
        }
        if (!system->every || step.tick % system->every == 0) add_task(&run, system, step);
    }
    if (!run.task_count) return;
    for (uint32_t k = 0; k < stage->ranked.count; k++) vy_query_refresh(world, schema->queries[stage->ranked.items[k]]);

    if (stage->kind == VY_STAGE_LEVELS && run.tasks[0].block.system->watches) mark_descendants(world, run.tasks);
    if (stage->kind == VY_STAGE_TABLES || stage->kind == VY_STAGE_LEVELS) vy_run_tables(&run);
    if (stage->kind == VY_STAGE_ONCE) vy_run_once(&run);
    if (stage->kind == VY_STAGE_STORE) run_store(&run);
    if (stage->kind == VY_STAGE_INBOX) run_inbox(&run);
    if (stage->kind == VY_STAGE_BUDGET) run_budget(&run);
    if (stage->kind == VY_STAGE_LEVELS) run_descendants(&run);
    reset_reductions(&run);
    for (uint32_t k = 0; k < run.task_count; k++) mark_written(world, &run.tasks[k], NULL);
    vy_run_collect(&run);
}

void vy_run_hook(vy_world *world, const vy_system *system, vy_rows rows) {
    if (rows.table && !vy_table_matches(rows.table, &system->query)) return;
    if (!vy_has_resources(world, system)) {
        vy_fail(world, VY_ERROR_ARGUMENT);
        return;
    }
    vy_task task;
    vy_run run = {.world = world, .tasks = &task, .jobs = world->executor->jobs};
    add_task(&run, system, vy_world_timestep(world));
    world->commands->ids_at_once = rows.count <= VY_SMALL_JOB_ROWS;
    vy_run_add(&run, rows.table ? rows : (vy_rows){NULL, 0, 1});
    vy_run_jobs(&run);
    world->commands->ids_at_once = false;
    mark_written(world, &task, rows.table);
    vy_run_collect(&run);
}
