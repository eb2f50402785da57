/* What the world remembers for `every`, `sliced` and `when changed`. Frames differ in length, so a system that skips
 * some must be told how long it has really been. */
#include "rates.h"

#include "../storage/part.h"

void vy_measure_dt(const vy_world *world, vy_task *task, vy_timestep step) {
    const vy_system *system = task->block.system;
    double *ends = world->rates->last_runs[system - world->directory.schema->systems];
    if (!ends) return;
    double *last = &ends[vy_slice_of(system, step.tick)];
    double end = step.time + step.dt;
    if (*last <= end) task->block.dt = (float)(end - *last);
    *last = end;
}

static bool init(vy_world *world) {
    const vy_schema *schema = world->directory.schema;
    if (!VY_ALLOCATE(world, world->rates->budgets, schema->system_count) ||
        !VY_ALLOCATE(world, world->rates->sights, schema->system_count) ||
        !VY_ALLOCATE(world, world->rates->last_runs, schema->system_count))
        return false;
    for (uint32_t k = 0; k < schema->clock_count; k++) {
        const vy_clock *clock = &schema->clocks[k];
        for (uint32_t n = 0; !clock->rate && n < clock->stage_count; n++) {
            const vy_stage *stage = &schema->stages[clock->first_stage + n];
            for (uint32_t id = stage->first; id < stage->first + stage->count; id++) {
                const vy_system *system = &schema->systems[id];
                if (system->every <= 1 && system->slices <= 1) continue;
                if (!VY_ALLOCATE(world, world->rates->last_runs[id], vy_max_size(system->slices, 1))) return false;
            }
        }
    }
    return true;
}

static void release(vy_world *world) {
    for (uint32_t id = 0; world->rates->last_runs && id < world->directory.schema->system_count; id++)
        vy_release(VY_MEMORY(world), world->rates->last_runs[id]);
}

static void roll_back(vy_pass *pass) {
    const vy_world *world = pass->world;
    uint32_t count = world->directory.schema->system_count;
    vy_pass_memory(pass, world->rates->budgets, count * sizeof(vy_budget));
    vy_pass_memory(pass, world->rates->sights, count * sizeof(uint64_t));
    for (uint32_t id = 0; id < count; id++)
        vy_pass_memory(pass, world->rates->last_runs[id], vy_last_run_count(world, id) * sizeof(double));
}

const vy_part vy_rates_part = {
    VY_POINTED_PART(rates),
    VY_MEMBERS(VY_OWNED(vy_rates, budgets), VY_OWNED(vy_rates, last_runs), VY_OWNED(vy_rates, sights)),
    .init = init,
    .release = release,
    .rollback = roll_back,
};
