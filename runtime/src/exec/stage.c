/* Runs one stage of systems, or one hook: finds the entities that it is for, runs them, marks what it wrote as changed,
 * and collects what it deferred. No row moves while it runs. */
#include "../storage/inbox.h"
#include "../storage/query.h"
#include "../storage/store.h"
#include "../storage/value.h"
#include "calls.h"
#include "conditions.h"
#include "rates.h"
#include "watch.h"

enum { BUDGET_ROWS = 64 };

/* Returns whether any system is due. */
static bool make_tasks(vy_run *run, vy_timestep step) {
    bool any = false;
    for (uint32_t k = 0; k < run->task_count; k++) {
        const vy_system *system = &run->systems[k];
        vy_task *task = &run->tasks[k];
        vy_task_make(task, run->world, system, step);
        if (system->every && step.tick % system->every) task->kernel = NULL;
        if (!task->kernel) continue;
        if (system->every || system->slices) vy_measure_dt(run->world, task, step);
        /* After that, so that the time for which it was off is no part of its next dt. */
        if (!vy_holds(run->world, system->condition) || vy_tracer_bars(run->world, system)) {
            task->kernel = NULL;
            continue;
        }
        run->serial |= system->serial;
        run->defers |= system->defers;
        run->filters |= task->filters;
        run->watches |= system->watches;
        any = true;
    }
    return any;
}

/* After the kernels, which may read the old totals, and before what they found is added. */
static void reset_reductions(const vy_run *run) {
    for (uint32_t task = 0; run->defers && task < run->task_count; task++) {
        const vy_system *system = run->tasks[task].block.system;
        for (const vy_binding *binding = system->bindings;
             binding && system->defers && run->tasks[task].kernel && binding < system->bindings + system->binding_count;
             binding++) {
            if (!binding->resets) continue;
            char *scene = (char *)(run->world->stores.by_id[binding->place.component].scene + 1);
            vy_combine_identity(binding->scalar, binding->combine, scene + binding->place.offset);
            vy_trace_deed(run->world, VY_DEED_BODY, system);
        }
    }
}

static void mark_written(const vy_world *world, const vy_task *task, vy_table *only) {
    const vy_system *system = task->block.system;
    if (task->kernel && (system->watches || system->touches.count)) vy_watch_end_turn(world, task, only);
}

/* Whether every due system needs a component that no entity has, which saves going through its tables. */
static bool is_for_nobody(const vy_run *run) {
    for (const vy_task *task = run->tasks; task < run->tasks + run->task_count; task++) {
        if (!task->kernel) continue;
        const vy_store *store = task->filters ? vy_smallest_store(run->world, &task->block.system->query, true) : NULL;
        if (!store || store->count || run->watches) return false;
    }
    return true;
}

static const vy_task *task_at(const vy_run *run, const vy_table *table, uint32_t match) {
    return &run->tasks[table->archetype.matched[match].list - run->systems->query.id];
}

/* Adds only those of a table's jobs in which a narrowed task has a row. */
static void add_narrowed(vy_run *run, const vy_match *match) {
    vy_table *table = match->table;
    for (uint32_t first = 0; first < table->count; first += VY_SMALL_JOB_ROWS) {
        uint32_t row = table->count;
        for (uint32_t k = match->first; k < match->first + match->count; k++) {
            const vy_task *task = task_at(run, table, k);
            uint32_t own = task->narrowed ? vy_next_member(run->world, task, table, first) : row;
            row = own < row ? own : row;
        }
        if (row == table->count) return;
        first = row - row % VY_SMALL_JOB_ROWS;
        uint32_t count = table->count - first < VY_SMALL_JOB_ROWS ? table->count - first : VY_SMALL_JOB_ROWS;
        vy_run_add(run, (vy_selection){.table = table, .first = first, .count = count}, match);
    }
}

static void add_table(vy_run *run, const vy_match *match) {
    vy_table *table = match->table;
    uint32_t rows = 0;
    bool narrowed = false;
    for (uint32_t k = match->first; k < match->first + match->count && rows < table->count; k++) {
        const vy_task *task = task_at(run, table, k);
        if (!task->kernel || !vy_task_wants(task, table)) continue;
        narrowed |= task->narrowed;
        if (!task->narrowed) rows = task->block.system->form == VY_FORM_TABLE ? 1 : table->count;
    }
    if (narrowed && !rows) add_narrowed(run, match);
    vy_run_add(run, (vy_selection){.table = table, .count = narrowed && rows ? table->count : rows}, match);
}

static void run_tables(vy_run *run, const vy_stage *stage) {
    vy_world *world = run->world;
    uint32_t id = vy_stage_list(world->directory.schema, stage);
    if (is_for_nobody(run)) return;
    if (run->filters) vy_narrow_tasks(run, id);
    const vy_call_list *list = vy_calls_of(world, stage);
    for (size_t k = 0; list && k < list->jobs.count; k++) {
        const vy_job *job = &list->jobs.items[k];
        job->match ? add_table(run, job->match) : vy_run_add_job(run, job);
    }
    if (!list) {
        vy_fail(world, VY_ERROR_MEMORY); /* the stage still runs, since later ones rely on it */
        VY_EACH_MATCH (world, id, match) add_table(run, match);
    }
    vy_run_jobs(run);
}

static void run_store(vy_run *run) {
    vy_world *world = run->world;
    const vy_store *smallest = vy_smallest_store(world, &run->systems->query, false);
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
    if (!vy_inbox_open(run->world, run->systems, &delivery)) vy_fail(run->world, VY_ERROR_MEMORY);
    uint32_t *places = delivery.places;
    size_t end = 0;
    run->world->executor->receiving = run->systems;
    for (const vy_match *match = run->world->tables.lists[run->systems->query.id].first; end < delivery.count;
         match = match->next) {
        vy_table *table = match->table;
        size_t first = end;
        for (; end < delivery.count && places[end] - table->first_place < table->count; end++)
            places[end] -= table->first_place;
        vy_run_add(run, (vy_selection){table, 0, (uint32_t)(end - first), places + first, delivery.events + first},
                   NULL);
    }
    vy_run_jobs(run);
    run->world->executor->receiving = NULL;
}

static void run_once(vy_run *run) {
    for (uint32_t k = 0; k < run->systems->binding_count; k++) {
        const vy_binding *binding = &run->systems->bindings[k];
        if (binding->source == VY_BIND_LISTING &&
            !vy_query_list(run->world, run->world->directory.schema->queries[binding->id])) {
            vy_fail(run->world, VY_ERROR_MEMORY);
            return;
        }
    }
    vy_run_add(run, (vy_selection){.count = 1}, NULL);
    vy_run_jobs(run);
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
    VY_EACH_MATCH (world, system->query.id, match) {
        vy_table *table = match->table;
        if (!vy_task_wants(run->tasks, table)) continue;
        while (budget->cursor < passed + table->count) {
            if (began && vy_now_ns() >= deadline) return;
            began = true;
            uint32_t first = (uint32_t)(budget->cursor - passed);
            uint32_t count = table->count - first < BUDGET_ROWS ? table->count - first : BUDGET_ROWS;
            vy_run_add(run, (vy_selection){.table = table, .first = first, .count = count}, NULL);
            vy_run_jobs(run);
            budget->cursor += count;
        }
        passed += table->count;
    }
    *budget = (vy_budget){.last_ticks = budget->ticks};
}

void vy_run_systems(vy_world *world, const vy_clock *clock, const vy_stage *stage, vy_timestep step) {
    const vy_schema *schema = world->directory.schema;
    vy_run run = {world,          schema->systems + stage->first, world->executor->tasks + stage->first, stage->count,
                  stage->scratch, .jobs = world->executor->jobs};
    if (!make_tasks(&run, step)) return;
    for (const vy_system *system = run.systems; system < run.systems + stage->count; system++) {
        if (system->marks &&
            !vy_store_reserve(world, &world->stores.by_id[system->marks->id], world->directory.record_count)) {
            vy_fail(world, VY_ERROR_MEMORY);
            return;
        }
    }
    vy_queries_refresh(world, stage->ranked);
    for (uint32_t k = 0; run.watches && k < stage->count; k++) {
        if (run.tasks[k].kernel && run.systems[k].watches)
            vy_watch_begin_turn(world, &run.systems[k], stage->kind == VY_STAGE_LEVELS);
    }

    world->commands->ids_at_once = run.serial || stage->kind == VY_STAGE_ONCE;
    switch (stage->kind) {
    case VY_STAGE_TABLES: run_tables(&run, stage); break;
    case VY_STAGE_ONCE: run_once(&run); break;
    case VY_STAGE_STORE: run_store(&run); break;
    case VY_STAGE_INBOX: run_inbox(&run); break;
    case VY_STAGE_BUDGET: run_budget(&run); break;
    case VY_STAGE_LEVELS:
        if (!is_for_nobody(&run)) vy_run_levels(&run, stage, clock->rate || !world->clock.has_fixed_phase);
        break;
    case VY_STAGE_INDEX:
    case VY_STAGE_FLUSH: break; /* these have no systems */
    }
    world->commands->ids_at_once = false;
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
    vy_trace_deed(world, VY_DEED_COMMAND, world->commands->giver);
    if (vy_tracer_bars(world, system)) return;
    vy_task task = {0};
    vy_run run = {world, system, &task, 1, .jobs = world->executor->jobs};
    make_tasks(&run, vy_world_timestep(world));
    world->commands->ids_at_once = run.serial || rows.count <= VY_SMALL_JOB_ROWS;
    vy_run_add(&run, (vy_selection){.table = rows.table, .first = rows.first, .count = rows.table ? rows.count : 1},
               NULL);
    vy_run_jobs(&run);
    world->commands->ids_at_once = false;
    mark_written(world, &task, rows.table);
    vy_run_collect(&run);
}
