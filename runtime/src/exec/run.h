/* Running systems: a stage is cut into jobs, a job into blocks, and a block is bound to a kernel's columns. */
#ifndef VOLERY_RUN_H
#define VOLERY_RUN_H

#include "../storage/state.h"

/* At most a block of one table's rows: `count` from `first`, or else those in `picked`. A stage's scratch columns start
 * at `first` either way. */
typedef struct vy_selection {
    vy_table *table;
    uint32_t first, count;
    const uint32_t *picked;
    const vy_list *mail; /* for each picked row */
} vy_selection;

/* What a tick of one clock tells its systems. */
typedef struct vy_moment {
    vy_tick tick;
    double dt, time;
} vy_moment;

/* One go of the pool over some systems. */
typedef struct vy_run {
    vy_world *world;
    vy_turn *turns;
    uint32_t turn_count;
    uint32_t scratch;
    bool serial, defers, roots_only;
    const vy_entity *entities; /* in place of the tables' rows */
    const vy_list *mail;
    size_t entity_count;
    size_t first_output; /* those of earlier goes wait with this one's, until they are collected */
} vy_run;

/* A turn that wants a table. Where its kernel can work on the columns as they lie, `data` is what it is given. */
typedef struct vy_leg {
    const vy_turn *turn;
    void **data;
} vy_leg;

/* One worker's way through the blocks of one table, for one go of the pool. */
typedef struct vy_route {
    const vy_table *table;
    uint64_t dispatch;
    uint32_t first; /* the row that `data` points at */
    uint32_t leg_count, data_count;
    vy_leg *legs;
    void **data;
    size_t *strides; /* for each of `data`: bytes a row, or 0 for what does not move */
} vy_route;

static inline uint32_t vy_slice_of(const vy_system *system, vy_tick tick) {
    return system->slices ? tick / (system->every ? system->every : 1) % system->slices : 0;
}

/* bind.c */
size_t vy_staging_size(const vy_system *system);
void vy_bind_and_run(vy_worker *worker, const vy_turn *turn, vy_selection selection);
/* Where a binding is for a table's first row. False for one that has to be staged. */
bool vy_bind_in_place(vy_worker *worker, const vy_binding *binding, vy_table *table, void **data, size_t *stride);

/* route.c */
size_t vy_route_size(const vy_schema *schema);
vy_route *vy_route_init(const vy_schema *schema, void *memory);
/* Makes the worker's route that of these rows' table. */
void vy_route_plan(const vy_run *run, vy_worker *worker, vy_rows rows);
void vy_route_move(vy_route *route, uint32_t first);

/* select.c. Narrows a selection to the rows that a turn is for; `picked` and `mail` have room for a block. */
vy_selection vy_select_rows(const vy_world *world, const vy_turn *turn, vy_selection rows, bool roots_only,
                            uint32_t *picked, vy_list *mail);

/* job.c. Each of these leaves what the kernels recorded in the workers' logs, for vy_run_collect. */
vy_turn vy_turn_make(const vy_world *world, const vy_system *system, vy_moment moment);
bool vy_turn_wants(const vy_turn *turn, const vy_table *table);
/* Runs the rows in world->jobs. */
void vy_run_jobs(vy_run *run);
void vy_run_tables(vy_run *run);
void vy_run_entities(vy_run *run, const vy_entity *entities, size_t count);
void vy_run_once(vy_run *run);
void vy_run_collect(vy_run *run);
bool vy_jobs_add(vy_world *world, vy_rows rows);

/* stage.c */
void vy_stage_run(vy_world *world, const vy_stage *stage, vy_moment moment);
/* Logs the one that is not bound. */
bool vy_has_resources(const vy_world *world, const vy_system *system);
void vy_run_hook(vy_world *world, const vy_system *system, vy_rows rows);

/* rank.c. Brings a query's count, and its ranks if it has them, up to date. */
void vy_query_refresh(vy_world *world, const vy_query *query);

/* index.c */
vy_space *vy_index_create(const vy_world *world, const vy_index *index);
void vy_index_build(vy_world *world, uint32_t index);

/* clock.c. The present, by the first fixed phase. */
vy_moment vy_world_moment(const vy_world *world);

/* profile.c */
void vy_profile_stage(vy_world *world, const vy_stage *stage, uint64_t from);
void vy_profile_release(vy_world *world);

#endif
