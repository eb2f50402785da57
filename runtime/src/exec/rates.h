/* Systems that do not run on every entity in every tick, and what the world must remember for them. */
#ifndef VOLERY_EXEC_RATES_H
#define VOLERY_EXEC_RATES_H

#include "run.h"

/* How far a system that is `sliced` by time has got in its pass over the entities. */
typedef struct vy_budget {
    size_t cursor;
    uint32_t ticks, last_ticks; /* of this pass so far, and of the last whole one */
} vy_budget;

typedef struct vy_rates {
    vy_budget *budgets; /* by system */
    /* By system, and null unless it has a lower rate in a phase that runs once a frame: for each slice, the time at
     * which it last ran, or 0. */
    double **last_runs;
    uint64_t *sights; /* by system: see watch.c */
} vy_rates;

static inline uint32_t vy_slice_of(const vy_system *system, vy_tick tick) {
    return system->slices ? tick / (system->every ? system->every : 1) % system->slices : 0;
}

static inline uint32_t vy_last_run_count(const vy_world *world, uint32_t system) {
    uint32_t slices = world->directory.schema->systems[system].slices;
    return !world->rates->last_runs[system] ? 0 : slices ? slices : 1;
}

/* Gives the task the time since its last run, where that is not a multiple of a fixed tick. */
void vy_measure_dt(const vy_world *world, vy_task *task, vy_timestep step);

#endif
