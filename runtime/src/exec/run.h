/* Running systems. A stage is cut into jobs for the threads, and a job into blocks. For each block, each system's
 * bindings are turned into pointers, and its kernel is called with them. */
#ifndef VOLERY_EXEC_RUN_H
#define VOLERY_EXEC_RUN_H

#include "../command/command.h"
#include "../core/machine.h"
#include "../core/pool.h"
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

/* A system that is due in the running stage, with what its kernel is told. */
typedef struct vy_task {
    vy_block block;
    vy_kernel *kernel;
    bool filters; /* it runs on only some rows of a table */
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
    vy_rows rows;              /* with no table, a stretch of the run's `entities`, or else the world as a whole */
    vy_command_buffer *buffer; /* of the thread that ran it, and the segments that it wrote there */
    size_t first_segment, segment_end;
} vy_job;

/* One stage, or one hook, while it runs. */
typedef struct vy_run {
    vy_world *world;
    vy_task *tasks;
    uint32_t task_count;
    uint32_t scratch;
    bool serial, defers, roots_only;
    vy_job *jobs; /* that wait to be run; there is room for VY_MAX_JOBS */
    uint32_t job_count;
    size_t waiting_rows;
    const vy_entity *entities; /* in place of the tables' rows */
    const vy_list *events;     /* for each of them */
} vy_run;

/* One call of a kernel: a task that matches a table. Where its kernel can work on the columns as they lie, `data` is
 * what it is given. */
typedef struct vy_call {
    const vy_task *task;
    void **data;
} vy_call;

/* The calls that one thread makes for each block of one table. */
typedef struct vy_calls {
    const vy_table *table;
    uint64_t dispatch; /* the executor's count when the list was made */
    uint32_t first;    /* the row that `data` points at */
    uint32_t call_count, data_count;
    vy_call *calls;
    void **data;
    size_t *strides; /* for each of `data`: bytes a row, or 0 for what does not move */
} vy_calls;

/* The working memory of one thread. */
typedef struct vy_worker {
    _Alignas(VY_CACHE_LINE) vy_world *world;
    vy_command_buffer *commands;
    char *scratch;        /* the transient columns of a block */
    char *staging;        /* columns that had to be gathered */
    void **data;          /* what the kernel is given */
    vy_location *targets; /* of the `via` that is being bound */
    vy_calls *calls;
    uint64_t *system_ns; /* null unless profiling */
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
    uint64_t dispatches; /* how often jobs have been handed to the threads */
    void **resources;
    vy_profile profile;
    vy_task *tasks;
    vy_job *jobs;
    vy_entities listed;      /* of the Map store that a stage runs over */
    VY_ARRAY(vy_span) spans; /* of a parallel visit */
} vy_executor;

/* Logs the one that is not bound. */
bool vy_has_resources(const vy_world *world, const vy_system *system);

/* bind.c */
size_t vy_staging_size(const vy_system *system);
/* Fills the worker's `data`, and returns whether any column that the kernel writes was staged. */
bool vy_bind(vy_worker *worker, const vy_system *system, const vy_selection *rows);
void vy_bind_and_run(vy_worker *worker, const vy_task *task, vy_selection selection);
/* Where a binding is for a table's first row. False for one that has to be staged. */
bool vy_bind_in_place(vy_worker *worker, const vy_binding *binding, vy_table *table, void **data, size_t *stride);

/* calls.c */
size_t vy_calls_size(const vy_schema *schema);
vy_calls *vy_calls_init(const vy_schema *schema, void *memory);
/* Fills the worker's list of calls for the table that these rows are in. */
void vy_calls_plan(const vy_run *run, vy_worker *worker, vy_rows rows);
void vy_calls_move(vy_calls *list, uint32_t first);

/* select.c. Narrows a selection to the rows that a task is for; `picked` and `events` have room for a block. */
vy_selection vy_select_rows(const vy_world *world, const vy_task *task, vy_selection rows, bool roots_only,
                            uint32_t *picked, vy_list *events);

/* job.c. What kernels defer stays in the command buffers until vy_run_collect. */
vy_task vy_task_make(const vy_world *world, const vy_system *system, vy_timestep step);
/* Cuts rows into jobs, which have all run once vy_run_jobs returns. */
void vy_run_add(vy_run *run, vy_rows rows);
void vy_run_jobs(vy_run *run);
void vy_run_tables(vy_run *run);
void vy_run_entities(vy_run *run, const vy_entity *entities, size_t count);
void vy_run_once(vy_run *run);
void vy_run_collect(vy_run *run);

static inline bool vy_task_wants(const vy_task *task, const vy_table *table) {
    const vy_system *system = task->block.system;
    return vy_table_matches(table, &system->query) &&
           (!system->watches || vy_bit(table->archetype.dirty, system->query.id));
}

/* stage.c */
void vy_run_systems(vy_world *world, const vy_stage *stage, vy_timestep step);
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
