/* Each stage remembers what it calls on which table, for as long as its tables stay the same. */
#ifndef VOLERY_EXEC_CALLS_H
#define VOLERY_EXEC_CALLS_H

#include "run.h"

/* One system on one table. */
typedef struct vy_call {
    const vy_task *task;
    vy_table *table;
    void *const *data; /* what its kernel is given for the table's first block, if that needs no other work; or null */
} vy_call;

typedef struct vy_call_list {
    uint64_t version;      /* 1 + that of the stage's list of tables */
    VY_ARRAY(vy_job) jobs; /* the calls of some small tables, or the `match` of one that must be cut */
    VY_ARRAY(vy_call) calls;
    VY_ARRAY(void *) data;
} vy_call_list;

typedef struct vy_calls {
    vy_call_list *by_stage;
} vy_calls;

/* Null when memory runs out. */
const vy_call_list *vy_calls_of(vy_world *world, const vy_stage *stage);

#endif
