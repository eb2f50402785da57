#include "../command/command.h"
#include "../storage/value.h"
#include "run.h"

enum { BUDGET_ROWS = 64 };

/* Frames differ in length, so the time since a turn is not a multiple of the last one. */
static void measure_dt(const vy_world *world, vy_turn *turn, vy_moment moment) {
    const vy_system *system = turn->block.system;
    double *ends = world->turn_ends[system - world->directory.schema->systems];
    if (!ends) return;
    double *last = &ends[vy_slice_of(system, moment.tick)];
    double end = moment.time + moment.dt;
    if (*last <= end) turn->block.dt = (float)(end - *last);
    *last = end;
}

static void add_turn(vy_run *run, const vy_system *system, vy_moment moment) {
    vy_turn *turn = &run->turns[run->turn_count++];
    *turn = vy_turn_make(run->world, system, moment);
    measure_dt(run->world, turn, moment);
    run->serial |= system->serial;
    run->defers |= system->defers;
}

/* After the kernels, which may read the old totals, and before what they found is added. */
static void reset_reductions(const vy_run *run) {
    for (uint32_t turn = 0; run->defers && turn < run->turn_count; turn++) {
        const vy_system *system = run->turns[turn].block.system;
        for (const vy_binding *binding = system->bindings;
             system->defers && binding < system->bindings + system->binding_count; binding++) {
            if (!binding->resets) continue;
            char *scene = (char *)(run->world->stores[binding->place.component].scene + 1);
            vy_combine_identity(binding->scalar, binding->combine, scene + binding->place.offset);
        }
    }
}

/* Tells other systems what this one wrote, in one table or in all; what it wrote itself is no news to it. */
static void spread_news(const vy_world *world, const vy_turn *turn, vy_table *only) {
    const vy_system *system = turn->block.system;
    if (!system->watches && !system->touches.count) return;
    for (uint32_t k = 0; k < system->touches.count; k++) {
        if (world->stores[system->touches.items[k]].scene) vy_touch_all(world, system->touches.items[k]);
    }
    bool picks_rows = turn->filters || system->receives || system->budget_ms > 0;
    for (vy_table *table = only ? only : world->first_table; table; table = only ? NULL : table->next) {
        if (system->form == VY_FORM_ONCE || !vy_turn_wants(turn, table)) continue;
        bool wrote = !picks_rows || vy_bit(table->label.visited, system->query.id);
        for (uint32_t k = 0; wrote && k < system->touches.count; k++)
            vy_table_touch(world, table, system->touches.items[k]);
        vy_bit_clear(table->label.visited, system->query.id);
        vy_bit_clear(table->label.dirty, system->query.id);
    }
}

/* A change to a parent is news to its descendants, whatever tables they are in. */
static void share_news(const vy_world *world, const vy_turn *turn) {
    bool changed = false;
    for (vy_table *table = world->first_table; table; table = table->next) {
        vy_table_settle_dirty(world, table);
        changed |= vy_turn_wants(turn, table);
    }
    for (vy_table *table = world->first_table; changed && table; table = table->next)
        vy_bit_set(table->label.dirty, turn->block.system->query.id);
}

static void run_store(vy_run *run) {
    vy_world *world = run->world;
    const vy_store *smallest = NULL;
    vy_ids required = run->turns[0].block.system->query.required;
    for (uint32_t k = 0; k < required.count; k++) {
        const vy_store *store = &world->stores[required.items[k]];
        bool lists = store->storage == VY_STORAGE_SPARSE || store->storage == VY_STORAGE_MAP;
        if (lists && (!smallest || store->count < smallest->count)) smallest = store;
    }
    if (!smallest || !smallest->count) return;
    if (smallest->storage == VY_STORAGE_SPARSE) {
        vy_run_entities(run, smallest->entities, smallest->count);
    } else if (vy_store_list(world, smallest, &world->list)) {
        vy_run_entities(run, world->list.items, world->list.count);
    } else {
        vy_note(world, VY_ERROR_MEMORY);
    }
}

static void run_inbox(vy_run *run) {
    vy_world *world = run->world;
    if (!vy_inbox_open(world, run->turns[0].block.system)) vy_note(world, VY_ERROR_MEMORY);
    run->mail = world->mail.items;
    if (world->list.count) vy_run_entities(run, world->list.items, world->list.count);
}

static void run_descendants(vy_run *run) {
    const vy_hierarchy *hierarchy = &run->world->hierarchy;
    if (!vy_levels_refresh(run->world)) {
        vy_note(run->world, VY_ERROR_MEMORY);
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
    const vy_system *system = run->turns[0].block.system;
    vy_sweep *sweep = &world->sweeps[system - world->directory.schema->systems];
    uint64_t deadline = vy_now_ns() + (uint64_t)(system->budget_ms * 1e6);
    run->turns[0].block.dt *= (float)(sweep->last_ticks ? sweep->last_ticks : 1);
    sweep->ticks++;
    size_t passed = 0;
    bool began = false;
    for (vy_table *table = world->first_table; table; table = table->next) {
        if (!vy_turn_wants(run->turns, table)) continue;
        while (sweep->cursor < passed + table->count) {
            if (began && vy_now_ns() >= deadline) return;
            began = true;
            uint32_t first = (uint32_t)(sweep->cursor - passed);
            uint32_t count = table->count - first < BUDGET_ROWS ? table->count - first : BUDGET_ROWS;
            if (!vy_jobs_add(world, (vy_rows){table, first, count})) return;
            vy_run_jobs(run);
            sweep->cursor += count;
        }
        passed += table->count;
    }
    *sweep = (vy_sweep){.last_ticks = sweep->ticks};
}

static void run_systems(vy_world *world, const vy_stage *stage, vy_moment moment) {
    const vy_schema *schema = world->directory.schema;
    vy_run run = {
        .world = world, .turns = world->turns, .scratch = stage->scratch, .roots_only = stage->kind == VY_STAGE_LEVELS};
    for (const vy_system *system = schema->systems + stage->first;
         system < schema->systems + stage->first + stage->count; system++) {
        if (system->marks &&
            !vy_store_reserve(world, &world->stores[system->marks->id], world->directory.record_count)) {
            vy_note(world, VY_ERROR_MEMORY);
            return;
        }
        if (!system->every || moment.tick % system->every == 0) add_turn(&run, system, moment);
    }
    if (!run.turn_count) return;
    for (uint32_t k = 0; k < stage->ranked.count; k++) vy_query_refresh(world, schema->queries[stage->ranked.items[k]]);

    if (stage->kind == VY_STAGE_LEVELS && run.turns[0].block.system->watches) share_news(world, run.turns);
    if (stage->kind == VY_STAGE_TABLES || stage->kind == VY_STAGE_LEVELS) vy_run_tables(&run);
    if (stage->kind == VY_STAGE_ONCE) vy_run_once(&run);
    if (stage->kind == VY_STAGE_STORE) run_store(&run);
    if (stage->kind == VY_STAGE_INBOX) run_inbox(&run);
    if (stage->kind == VY_STAGE_BUDGET) run_budget(&run);
    if (stage->kind == VY_STAGE_LEVELS) run_descendants(&run);
    reset_reductions(&run);
    for (uint32_t k = 0; k < run.turn_count; k++) spread_news(world, &run.turns[k], NULL);
    vy_run_collect(&run);
}

void vy_stage_run(vy_world *world, const vy_stage *stage, vy_moment moment) {
    uint64_t from = world->profile.mode ? vy_now_ns() : 0;
    if (stage->kind == VY_STAGE_FLUSH) {
        vy_flush(world, stage->expired);
    } else if (stage->kind == VY_STAGE_INDEX) {
        uint32_t every = world->directory.schema->indexes[stage->first].every;
        if (!every || moment.tick % every == 0) vy_index_build(world, stage->first);
    } else {
        run_systems(world, stage, moment);
    }
    if (world->profile.mode) vy_profile_stage(world, stage, from);
}

bool vy_has_resources(const vy_world *world, const vy_system *system) {
    for (uint32_t k = 0; k < system->binding_count; k++) {
        const vy_binding *binding = &system->bindings[k];
        if (binding->source != VY_BIND_RESOURCE || world->resources[binding->id]) continue;
        vy_world_log(world, VY_LOG_ERROR, "%s was skipped: the resource %s is not bound", system->name,
                     world->directory.schema->resources[binding->id]);
        return false;
    }
    return true;
}

void vy_run_hook(vy_world *world, const vy_system *system, vy_rows rows) {
    if (rows.table && !vy_table_matches(rows.table, &system->query)) return;
    if (!vy_has_resources(world, system)) {
        vy_note(world, VY_ERROR_ARGUMENT);
        return;
    }
    vy_turn turn;
    vy_run run = {.world = world, .turns = &turn};
    add_turn(&run, system, vy_world_moment(world));
    world->ids_at_once = rows.count <= VY_SMALL_JOB_ROWS;
    if (!rows.table) vy_run_once(&run);
    for (uint32_t done = 0; done < rows.count; done += VY_HOOK_ROWS) {
        uint32_t count = rows.count - done < VY_HOOK_ROWS ? rows.count - done : VY_HOOK_ROWS;
        if (done) vy_run_collect(&run);
        if (vy_jobs_add(world, (vy_rows){rows.table, rows.first + done, count})) vy_run_jobs(&run);
    }
    world->ids_at_once = false;
    spread_news(world, &turn, rows.table);
    vy_run_collect(&run);
}
