/* Running systems. A stage is cut into jobs for the threads, and a job into blocks. For each block, each system's
 * bindings are turned into pointers, and its kernel is called with them. */
#ifndef VOLERY_EXEC_RUN_H
#define VOLERY_EXEC_RUN_H

#include "../command/command.h"
#include "../core/machine.h"
#include "../core/pool.h"
#include "../os/thread.h"
#include "observer.h"
#include "volery/profile.h"

/* Few rows may still be heavy work, so they go in small jobs. */
enum { VY_JOB_ROWS = 2 * VY_BLOCK_ROWS, VY_SMALL_JOB_ROWS = VY_BLOCK_ROWS / 2 };
/* The threads get at most this many jobs at once, so that running a stage needs no more memory as the world grows. */
enum { VY_MAX_JOBS = 1024 };

/* What a tick of one clock tells its systems. */
typedef struct vy_timestep {
    vy_tick tick;
    double dt, time;
} vy_timestep;

/* A system of the running stage, with what its kernel is told. */
typedef struct vy_task {
    vy_block block;
    vy_kernel *kernel; /* null if it is not due */
    bool filters;      /* it runs on only some rows of a table */
    bool narrowed;     /* and those are among the rows in this stretch of the executor's `members` */
    size_t first_member, member_end;
} vy_task;

/* At most a block of one table's rows: `count` from `first`, or else those in `picked`. A stage's scratch columns start
 * at `first` either way. */
typedef struct vy_selection {
    vy_table *table;
    uint32_t first, count;
    const uint32_t *picked;
    const vy_list *events; /* for each picked row */
} vy_selection;

typedef struct vy_job {
    /* With no table, a stretch of the run's `entities`, or else the world as a whole. Unless they are picked, they may
     * be several blocks. */
    vy_selection rows;
    const vy_match *match; /* of a stage of several systems with the table; null to run the one task */
    const struct vy_call *calls, *calls_end; /* in place of rows: all that some small tables need */
    bool spawned;                            /* so its rows may hold provisional ids */
    vy_command_buffer *buffer;               /* of the thread that ran it, and the segments that it wrote there */
    size_t first_segment, segment_end;
} vy_job;

/* One stage, or one hook, while it runs. */
typedef struct vy_run {
    vy_world *world;
    const vy_system *systems;
    vy_task *tasks; /* for each of them */
    uint32_t task_count;
    uint32_t scratch;
    bool serial, defers, filters, watches; /* true of some system that is due */
    vy_job *jobs;                          /* that wait to be run; there is room for VY_MAX_JOBS */
    uint32_t job_count;
    size_t waiting_rows;
    const vy_entity *entities; /* in place of the tables' rows */
    size_t jobs_done;          /* before those that wait */
    size_t jobs_summed;        /* so many jobs, from the first, have put their sums in at once; atomic */
    struct vy_cost *cost;      /* while the calling thread times its jobs; otherwise null */
} vy_run;

/* What a stage's rows have cost lately. It decides only whether other threads are woken, and so changes no result. */
typedef struct vy_cost {
    uint64_t ns, rows;
    uint32_t runs;
} vy_cost;

/* The working memory of one thread. */
typedef struct vy_worker {
    _Alignas(VY_CACHE_LINE) vy_world *world;
    vy_command_buffer *commands;
    char *scratch;         /* the transient columns of a block */
    char *staging;         /* columns that had to be gathered */
    void **data;           /* what the kernel is given */
    uint32_t scratch_rows; /* of each transient column, for this block */
    bool sums_at_once;     /* all earlier jobs have put their sums in, so this one may too */
    uint64_t *system_ns;   /* null unless profiling */
    uint64_t busy_from, busy_until;
} vy_worker;

typedef struct vy_trace_event {
    const char *name;
    uint32_t thread;
    uint64_t from, until;
} vy_trace_event;

typedef struct vy_profile {
    vy_profile_mode mode;
    uint64_t started, flush_ns;
    uint64_t *index_ns;
    VY_ARRAY(vy_trace_event) trace;
} vy_profile;

/* executor.c: the threads, and all else that belongs to the program and not to the world's state. */
typedef struct vy_executor {
    vy_pool *pool;
    vy_worker *workers;  /* by thread */
    size_t scratch_size; /* of each */
    void **resources;
    bool *holds;                /* by condition: see conditions.h */
    bool in_callback;           /* the program's `before_tick` is running */
    const vy_system *receiving; /* the one that is running on the events that it has taken from its inbox */
    vy_profile profile;
    vy_observer *observer; /* or null */
    vy_tracer *tracer;     /* or null */
    vy_task *tasks;        /* by system */
    vy_job *jobs;
    vy_cost *costs;             /* by the first system of a stage */
    vy_entities listed;         /* of the Map store that a stage runs over */
    VY_ARRAY(uint64_t) members; /* see vy_narrow_tasks */
    VY_ARRAY(vy_span) spans;    /* of a parallel visit */
} vy_executor;

static inline void vy_trace_deed(vy_world *world, vy_deed deed, const vy_system *system) {
    if (world->executor->tracer) world->executor->tracer->done(world, deed, system);
}

static inline bool vy_tracer_bars(vy_world *world, const vy_system *system) {
    return world->executor->tracer && !world->executor->tracer->may_run(world, system);
}

/* Logs the one that is not bound. */
bool vy_has_resources(const vy_world *world, const vy_system *system);

/* bind.c */
size_t vy_staging_size(const vy_system *system);
/* Fills the worker's `data`, and returns whether any column that the kernel writes was staged. */
bool vy_bind(vy_worker *worker, const vy_system *system, const vy_selection *rows);
void vy_bind_and_run(vy_worker *worker, const vy_task *task, const vy_selection *rows);

/* sums.c: what rows add to other entities and to the scene. */
/* Where the kernel is to write its sums, or null if it may add them at once. */
void *vy_sums_room(vy_worker *worker, const vy_system *system, const vy_binding *binding, uint32_t count, void *spare);
/* Folds a block's column into one value for the scene. */
void vy_sums_reduce(vy_worker *worker, const vy_binding *binding, const char *values, uint32_t count);
/* Adds those that waited for the stage's end. */
void vy_sums_apply(const vy_run *run);

/* select.c. Narrows a selection to the rows that a task is for; `picked` and `events` have room for a block. */
vy_selection vy_select_rows(const vy_world *world, const vy_task *task, vy_selection rows, uint32_t *picked,
                            vy_list *events);
/* Lists the rows of each task that needs a component which few of the rows in these tables have. */
void vy_narrow_tasks(const vy_run *run, uint32_t list);
/* The first of them in the table from `row` on, or a number past the table's rows. */
uint32_t vy_next_member(const vy_world *world, const vy_task *task, const vy_table *table, uint32_t row);

static inline bool vy_system_filters(const vy_system *system) {
    return system->timer || system->slices || system->query.mixed;
}

/* job.c. What kernels defer stays in the command buffers until vy_run_collect. */
/* A task that is zero is made for the system. One that was made before is only brought up to this tick. */
void vy_task_make(vy_task *task, const vy_world *world, const vy_system *system, vy_timestep step);
void vy_run_add_job(vy_run *run, const vy_job *job);
/* Cuts rows into jobs, which have all run once vy_run_jobs returns. */
void vy_run_add(vy_run *run, vy_selection rows, const vy_match *match);
void vy_run_jobs(vy_run *run);
void vy_run_entities(vy_run *run, const vy_entity *entities, size_t count);
void vy_run_collect(vy_run *run);

static inline bool vy_task_wants(const vy_task *task, const vy_table *table) {
    const vy_system *system = task->block.system;
    return vy_table_matches(table, &system->query) &&
           (!system->watches || vy_bit(table->archetype.dirty, system->query.id));
}

/* levels.c */
/* Runs a `via parent` system on the roots, then on their children, and so on. */
void vy_run_levels(vy_run *run, const vy_stage *stage, bool rows_may_move);
/* Sorts the tables of such stages in this clock, which runs once a frame and so may not. */
void vy_levels_sort(vy_world *world, const vy_clock *clock);

/* stage.c */
void vy_run_systems(vy_world *world, const vy_clock *clock, const vy_stage *stage, vy_timestep step);
/* With no table, it runs once for the world. */
void vy_run_hook(vy_world *world, const vy_system *system, vy_rows rows);

/* The current tick and time of the first fixed phase. */
static inline vy_timestep vy_world_timestep(const vy_world *world) {
    return (vy_timestep){world->clock.now, 1.0 / world->clock.rate, (double)world->clock.now / world->clock.rate};
}

/* profile.c */
void vy_profile_stage(vy_world *world, const vy_stage *stage, uint64_t from);
void vy_profile_release(vy_world *world);

#endif
