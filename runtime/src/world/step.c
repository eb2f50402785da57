/* Frames and ticks. A frame runs the ticks of the first fixed phase that are due, and the other phases keep up with it.
 * Fixed phases that are neighbours take their ticks in the order in which those end, so their results do not depend on
 * how the ticks fell into frames. */
#include "step.h"

#include <float.h>

#include "../core/timestep.h"
#include "../exec/conditions.h"
#include "../exec/index.h"
#include "../exec/run.h"
#include "../storage/query.h"
#include "finish.h"

static void run_stage(vy_world *world, const vy_clock *clock, const vy_stage *stage, vy_timestep step) {
    uint64_t from = world->executor->profile.mode ? vy_now_ns() : 0;
    if (stage->kind == VY_STAGE_FLUSH) {
        vy_flush(world, stage->expired);
        /* Merging changes the order of rows, which must not follow the frame rate. */
        if (clock->rate || !world->clock.has_fixed_phase) vy_tables_merge(world);
    } else if (stage->kind == VY_STAGE_INDEX) {
        const vy_index *index = &world->directory.schema->indexes[stage->first];
        if ((!index->every || step.tick % index->every == 0) && vy_holds(world, index->condition)) {
            vy_indexer_of(world)->build(world, stage->first);
            const vy_index_kind *kind = vy_kind_of_index(world, stage->first);
            if (clock->rate && kind->sort_searchers) kind->sort_searchers(world, stage->first, step.tick);
        }
    } else {
        vy_run_systems(world, clock, stage, step);
    }
    if (world->executor->profile.mode) vy_profile_stage(world, stage, from);
}

/* One tick of one clock: its stages, in order, unless its condition has stopped it. */
static void run_clock(vy_world *world, uint32_t index, double dt) {
    const vy_schema *schema = world->directory.schema;
    const vy_clock *clock = &schema->clocks[index];
    vy_pause *pause = &world->clock.pauses[index];
    if (vy_holds(world, clock->condition)) {
        vy_tick tick = world->clock.ticks[index] - pause->ticks;
        double time = clock->rate ? (double)tick / clock->rate : clock->condition ? pause->time : world->clock.time;
        for (uint32_t k = 0; k < clock->stage_count; k++)
            run_stage(world, clock, &schema->stages[clock->first_stage + k], (vy_timestep){tick, dt, time});
        if (clock->condition && !clock->rate) pause->time += dt;
    } else {
        pause->ticks++;
    }
    /* Also after a tick that it missed, since the program may have changed parents before it. */
    for (uint32_t k = 0; clock->rate && k < schema->clock_count; k++) {
        if (!schema->clocks[k].rate) vy_levels_sort(world, &schema->clocks[k]);
    }
    world->clock.ticks[index]++;
}

static void call_before_tick(vy_world *world) {
    if (!world->options.before_tick) return;
    /* Or the callback's first call would return the frame's failure as its own. */
    vy_status failure = world->activity.failure;
    world->activity.failure = VY_OK;
    world->executor->in_callback = true;
    world->options.before_tick(world->options.tick_user, world, world->clock.tick);
    while (world->activity.defer_depth) vy_fail(world, vy_defer_end(world));
    world->executor->in_callback = false;
    if (failure != VY_OK) world->activity.failure = failure;
}

/* Ends the world's tick for the clocks from `first` to `end`. */
static void end_tick(vy_world *world, uint32_t first, uint32_t end) {
    for (uint32_t k = first; k < end; k++)
        world->clock.pauses[k].world_ticks += !vy_holds(world, world->directory.schema->clocks[k].condition);
    vy_clock_set_tick(world, world->clock.tick + 1);
}

/* Runs those ticks of the fixed clocks from `first` to `end` that end within the world's tick. */
static void run_tick(vy_world *world, uint32_t first, uint32_t end) {
    const vy_clock *clocks = world->directory.schema->clocks;
    uint64_t until = (uint64_t)world->clock.tick + 1;
    vy_conditions_read(world);
    for (;;) {
        uint32_t next = end;
        for (uint32_t k = first; k < end; k++) {
            uint64_t ends = (uint64_t)world->clock.ticks[k] + 1;
            if (ends * world->clock.rate > until * clocks[k].rate) continue;
            if (next == end || ends * clocks[next].rate < ((uint64_t)world->clock.ticks[next] + 1) * clocks[k].rate)
                next = k;
        }
        if (next == end) break;
        run_clock(world, next, 1.0 / clocks[next].rate);
    }
    end_tick(world, first, end);
}

static vy_status check_ready(const vy_world *world, double ticks) {
    const vy_schema *schema = world->directory.schema;
    if (world->activity.running || world->activity.defer_depth || world->executor->in_callback) return VY_ERROR_BUSY;
    for (uint32_t k = 0; k < schema->resource_count; k++) {
        if (world->executor->resources[k]) continue;
        vy_world_log(world, VY_LOG_ERROR, "the resource %s is not bound", schema->resources[k]);
        return VY_ERROR_ARGUMENT;
    }
    double until = world->clock.tick + ticks;
    for (uint32_t k = 0; k < schema->clock_count; k++) {
        if (until * schema->clocks[k].rate / world->clock.rate >= UINT32_MAX) return VY_ERROR_LIMIT;
    }
    return until < UINT32_MAX ? VY_OK : VY_ERROR_LIMIT;
}

void vy_run_lap(vy_world *world, const vy_lap *lap) {
    switch (lap->kind) {
    case VY_LAP_INIT:
        world->clock.began = world->clock.initialized = true;
        vy_hooks_world(world, VY_ON_WORLD_INIT);
        vy_flush(world, (vy_ids){0});
        break;
    case VY_LAP_TICK: run_tick(world, lap->first, lap->end); break;
    case VY_LAP_FRAME:
        vy_conditions_read(world);
        for (uint32_t k = lap->first; k < lap->end; k++) run_clock(world, k, lap->seconds);
        if (lap->leads) end_tick(world, lap->first, lap->end);
        break;
    }
}

static void run_observed(vy_world *world, vy_lap lap) {
    if (lap.leads) call_before_tick(world);
    const vy_observer *observer = world->executor->observer;
    lap.tick = world->clock.tick;
    if (observer) observer->begin_lap(world, &lap);
    vy_run_lap(world, &lap);
    if (observer) observer->end_lap(world, &lap);
}

/* Runs `ticks` ticks of the fixed phases, and if `is_frame` each other phase once, all in the order declared. */
static vy_status run_phases(vy_world *world, vy_tick ticks, bool is_frame, double seconds) {
    const vy_schema *schema = world->directory.schema;
    const bool has_fixed_phase = world->clock.has_fixed_phase;
    if (!world->clock.initialized) run_observed(world, (vy_lap){.kind = VY_LAP_INIT});
    if (!has_fixed_phase)
        run_observed(world, (vy_lap){VY_LAP_FRAME, 0, schema->clock_count, .seconds = seconds, .leads = true});
    vy_tick from = world->clock.tick;
    bool leads = true; /* no fixed phase came before */
    for (uint32_t first = 0, end = 0; has_fixed_phase && first < schema->clock_count; first = end) {
        bool fixed = schema->clocks[first].rate != 0;
        while (end < schema->clock_count && (schema->clocks[end].rate != 0) == fixed) end++;
        if (fixed) {
            vy_clock_set_tick(world, from);
            for (vy_tick k = 0; k < ticks; k++) run_observed(world, (vy_lap){VY_LAP_TICK, first, end, .leads = leads});
            leads = false;
        } else if (is_frame) {
            run_observed(world, (vy_lap){VY_LAP_FRAME, first, end, .seconds = seconds});
        }
    }
    world->clock.time += seconds;
    world->clock.frames += is_frame;
    vy_tables_trim(world);
    return vy_finish_call(world, VY_OK);
}

/* How many of the ticks may run. Where there is no fixed phase, each frame is one. */
static vy_tick begin_call(vy_world *world, vy_tick ticks, bool may_wait) {
    const vy_observer *observer = world->executor->observer;
    if (!observer) return ticks;
    return world->clock.has_fixed_phase ? observer->begin_call(world, ticks, may_wait)
                                        : observer->begin_call(world, 1, true);
}

vy_status vy_world_advance(vy_world *world, double seconds) {
    if (!(seconds >= 0 && seconds <= DBL_MAX)) return VY_ERROR_ARGUMENT;
    double due = world->clock.has_fixed_phase ? world->clock.lag + seconds * world->clock.rate : 1, lag = 0;
    vy_status status = check_ready(world, due + 1);
    if (status != VY_OK) return status;
    vy_tick wanted = vy_timestep_take(due, &lag), ticks = begin_call(world, wanted, false);
    /* A pause banks no time, and what is drawn between two ticks stands still. */
    if (ticks || !(world->executor->observer && world->executor->observer->holds)) world->clock.lag = lag;
    return run_phases(world, ticks, true, seconds);
}

vy_status vy_world_step(vy_world *world) {
    vy_status status = check_ready(world, 1);
    return status == VY_OK ? run_phases(world, begin_call(world, 1, true), true, 1.0 / world->clock.rate) : status;
}

vy_status vy_world_run_tick(vy_world *world) {
    vy_status status = world->clock.has_fixed_phase ? check_ready(world, 1) : VY_ERROR_ARGUMENT;
    return status == VY_OK ? run_phases(world, begin_call(world, 1, true), false, 0) : status;
}

vy_status vy_world_run_frame(vy_world *world, double seconds) {
    vy_status status = seconds >= 0 && seconds <= DBL_MAX ? check_ready(world, 1) : VY_ERROR_ARGUMENT;
    return status == VY_OK ? run_phases(world, begin_call(world, 0, false), true, seconds) : status;
}

vy_tick vy_world_tick(const vy_world *world) {
    return world->clock.tick;
}

double vy_world_lag(const vy_world *world) {
    return vy_timestep_lag_seconds(world->clock.lag, world->clock.rate);
}

vy_status vy_system_probe(vy_world *world, const vy_schema *schema, uint32_t system, vy_entity entity, void *out) {
    if (schema != world->directory.schema) return VY_ERROR_ARGUMENT;
    if (world->activity.running) return VY_ERROR_BUSY;
    const vy_system *probed = &schema->systems[system];
    vy_rows rows = vy_find(world, entity);
    if (!rows.table) return VY_ERROR_STALE;
    if (!vy_table_matches(rows.table, &probed->query) || !vy_stores_match(world, &probed->query, entity))
        return VY_ERROR_ABSENT;
    if (!vy_has_resources(world, probed)) return VY_ERROR_ARGUMENT;
    for (const vy_stage *stage = schema->stages; stage < schema->stages + schema->stage_count; stage++) {
        if (system - stage->first < stage->count) vy_queries_refresh(world, stage->ranked);
    }

    vy_worker *worker = &world->executor->workers[0];
    memset(worker->scratch, 0, world->executor->scratch_size);
    worker->scratch_rows = VY_BLOCK_ROWS;
    vy_bind(worker, probed, &(vy_selection){rows.table, rows.first, 1, &rows.first, NULL});
    for (uint32_t k = 0; k < probed->binding_count; k++) {
        if (probed->bindings[k].accumulates) memset(worker->data[k], 0, probed->bindings[k].place.size);
    }
    vy_task task = {0};
    vy_task_make(&task, world, probed, vy_world_timestep(world));
    task.block.count = 1;
    task.block.data = worker->data;
    task.kernel(&task.block);
    for (uint32_t k = 0; k < probed->binding_count; k++) {
        const vy_binding *binding = &probed->bindings[k];
        if (binding->accumulates) memcpy((char *)out + binding->result, worker->data[k], binding->place.size);
    }
    return VY_OK;
}
