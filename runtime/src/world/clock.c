/* Frames and ticks. The first fixed phase sets the pace. Fixed phases that are neighbours take their ticks in the order
 * in which those end, so their results do not depend on how the ticks fell into frames. */
#include <float.h>

#include "../command/command.h"
#include "../core/timestep.h"
#include "../exec/run.h"

vy_moment vy_world_moment(const vy_world *world) {
    return (vy_moment){world->now, 1.0 / world->rate, (double)world->now / world->rate};
}

static void run_clock(vy_world *world, uint32_t index, vy_moment moment) {
    const vy_schema *schema = world->directory.schema;
    const vy_clock *clock = &schema->clocks[index];
    for (uint32_t k = 0; k < clock->stage_count; k++)
        vy_stage_run(world, &schema->stages[clock->first_stage + k], moment);
    world->ticks[index]++;
}

static void run_fixed(vy_world *world, uint32_t first, uint32_t end, vy_tick until) {
    const vy_clock *clocks = world->directory.schema->clocks;
    for (;;) {
        uint32_t next = end;
        for (uint32_t k = first; k < end; k++) {
            uint64_t ends = (uint64_t)world->ticks[k] + 1;
            if (ends * world->rate > (uint64_t)until * clocks[k].rate) continue;
            if (next == end || ends * clocks[next].rate < ((uint64_t)world->ticks[next] + 1) * clocks[k].rate) next = k;
        }
        if (next == end) break;
        vy_tick tick = world->ticks[next];
        uint32_t rate = clocks[next].rate;
        /* The first fixed phase's tick in which this one ends, so that `now` never goes back. */
        world->now = (vy_tick)((((uint64_t)tick + 1) * world->rate - 1) / rate);
        run_clock(world, next, (vy_moment){tick, 1.0 / rate, (double)tick / rate});
    }
    world->now = until;
}

static vy_status check_ready(const vy_world *world, double ticks) {
    const vy_schema *schema = world->directory.schema;
    if (world->running || world->defer) return VY_ERROR_BUSY;
    for (uint32_t k = 0; k < schema->resource_count; k++) {
        if (world->resources[k]) continue;
        vy_world_log(world, VY_LOG_ERROR, "the resource %s is not bound", schema->resources[k]);
        return VY_ERROR_ARGUMENT;
    }
    double until = world->tick + ticks;
    for (uint32_t k = 0; k < schema->clock_count; k++) {
        if (until * schema->clocks[k].rate / world->rate >= UINT32_MAX) return VY_ERROR_LIMIT;
    }
    return until < UINT32_MAX ? VY_OK : VY_ERROR_LIMIT;
}

static vy_status run_frame(vy_world *world, vy_tick ticks, double seconds) {
    const vy_schema *schema = world->directory.schema;
    if (!world->began) {
        world->began = true;
        vy_hooks_world(world, VY_ON_WORLD_INIT);
        vy_flush(world, (vy_ids){0});
    }
    vy_tick until = world->tick + ticks;
    for (uint32_t first = 0, end = 0; first < schema->clock_count; first = end) {
        while (end < schema->clock_count && schema->clocks[end].rate) end++;
        if (end > first) {
            run_fixed(world, first, end, until);
        } else {
            run_clock(world, end++, (vy_moment){world->ticks[first], seconds, world->time});
        }
    }
    world->tick = world->now = until;
    world->time += seconds;
    world->frames++;
    vy_tables_trim(world);
    return vy_settle(world, VY_OK);
}

vy_status vy_world_advance(vy_world *world, double seconds) {
    if (!(seconds >= 0 && seconds <= DBL_MAX)) return VY_ERROR_ARGUMENT;
    double due = world->has_fixed_phase ? world->lag + seconds * world->rate : 1;
    vy_status status = check_ready(world, due + 1);
    if (status != VY_OK) return status;
    vy_tick ticks = vy_timestep_take(due, &world->lag);
    return run_frame(world, ticks, seconds);
}

vy_status vy_world_step(vy_world *world) {
    vy_status status = check_ready(world, 1);
    return status == VY_OK ? run_frame(world, 1, 1.0 / world->rate) : status;
}

vy_tick vy_world_tick(const vy_world *world) {
    return world->tick;
}

double vy_world_lag(const vy_world *world) {
    return vy_timestep_lag_seconds(world->lag, world->rate);
}
