/* The constant tables in which generated code describes a schema's systems. Only generated code names what is here; it
 * changes with VY_ABI. */
#ifndef VOLERY_SCHEDULE_H
#define VOLERY_SCHEDULE_H

#include "volery/query.h"

VY_BEGIN_C

/* Sums across entities are made block by block, so this is part of the results. */
enum { VY_BLOCK_ROWS = 1024 };

typedef struct vy_system vy_system;
typedef struct vy_command_buffer vy_command_buffer;
typedef struct vy_stream vy_stream;
typedef struct vy_indexer vy_indexer;
typedef struct vy_index_kind vy_index_kind;

typedef struct vy_ids {
    const uint32_t *items;
    uint32_t count;
} vy_ids;

struct vy_query {
    uint32_t id; /* among all queries, indexes and systems */
    vy_ids required, excluded;
    bool mixed;               /* names a component that tables do not hold, so rows are checked one by one */
    const vy_component *rank; /* the internal component that holds its ranks, or null */
};

/* The header of a component's shared values, which follow it. A table has one for each of its components, at
 * columns[column_id], and so does each Scene component. */
typedef struct vy_shared {
    uint32_t component;
    vy_tick created; /* zero where each row has its own */
} vy_shared;

/* Where an entity's field is: at columns[column_id] + row * stride + offset, or, when `column_id` is 0, at `offset` in
 * its value in the component's store. */
typedef struct vy_place {
    uint32_t component, column_id, stride, offset, size;
} vy_place;

typedef enum vy_combine { VY_COMBINE_SUM, VY_COMBINE_MIN, VY_COMBINE_MAX } vy_combine;

typedef enum vy_source {
    VY_BIND_FIELD,    /* a column of `place`; zero where an optional component is absent */
    VY_BIND_SCRATCH,  /* a transient column of this stage, at `place.offset` bytes a row */
    VY_BIND_ENTITIES, /* a column of ids */
    VY_BIND_PARENTS,  /* a column of ids */
    VY_BIND_PRESENT,  /* a column of bytes: whether the entity has `place.component` */
    VY_BIND_INBOX,    /* a column of vy_list */
    VY_BIND_ROOM,     /* a column that the kernel fills for itself, with what it looks up */
    VY_BIND_SUMS,     /* room for each row's sums for other entities; null if the kernel is to add them at once */
    VY_BIND_REDUCE,   /* a column to combine into `place` of the scene */
    VY_BIND_SHARED,   /* the table's vy_shared at `place.column_id`, or null */
    VY_BIND_SCENE,    /* the vy_shared of `place.component` */
    VY_BIND_RESOURCE, /* resource `id` */
    VY_BIND_INDEX,    /* the vy_space of index `id` */
    VY_BIND_COUNT,    /* the size of query `id`, a uint32_t */
    VY_BIND_LISTING,  /* the entities of query `id`, in order of creation */
} vy_source;

/* One pointer that a kernel is given. The runtime gathers rows that are not consecutive into columns, and scatters them
 * again, so a kernel is the same dense loop whatever the storage. */
typedef struct vy_binding {
    vy_source source;
    vy_place place;
    uint32_t id;
    bool writes;
    bool accumulates; /* into its own row; `result` is then its offset in the system's `out` */
    bool resets;      /* `reduce`: the scene's field starts from the identity */
    vy_combine combine;
    vy_kind scalar;
    uint32_t result;
} vy_binding;

typedef struct vy_block {
    uint32_t count;
    void *const *data; /* one for each binding */
    vy_tick tick;      /* of the system's own phase */
    vy_tick now;       /* of the first fixed phase, in which creation times count */
    double rate;       /* of `now` */
    double time;
    float dt;
    uint32_t seed;
    const vy_system *system;
    const vy_world *world;
    struct vy_table *table;      /* of its rows; may be null */
    vy_command_buffer *commands; /* of the running thread */
    vy_stream *streams;          /* of that buffer */
} vy_block;

typedef void vy_kernel(const vy_block *block);

/* Adds rows' sums to those of their targets that fall to one share, of a count that is a power of two. */
typedef void vy_sums_adder(const vy_world *world, const void *sums, size_t count, uint32_t share, uint32_t shares);

/* `while`: compares a Scene field with a value, of which only as many low bytes count as the field has. */
typedef struct vy_condition {
    vy_place place;
    bool equal;
    uint64_t value;
} vy_condition;

typedef enum vy_form { VY_FORM_ROWS, VY_FORM_TABLE, VY_FORM_ONCE } vy_form;

struct vy_system {
    const char *name, *phase;
    vy_query query;
    vy_form form;
    vy_kernel *kernels[3];  /* baseline, AVX2, AVX-512; the last two may be null */
    bool (*is_exact)(void); /* tries the arithmetic of the body's file; null without a body */
    const vy_binding *bindings;
    uint32_t binding_count;
    uint32_t direct_count;   /* how many leading bindings are plain columns of every matching table */
    const vy_binding *timer; /* or null */
    uint32_t every, slices;  /* 0 for none */
    double budget_ms;
    const vy_condition *condition;        /* or null */
    bool serial;                          /* writes a resource */
    bool defers;                          /* gives commands, sends events, or combines into other rows */
    bool watches;                         /* runs only on tables that changed */
    vy_ids watched_ranks, watched_counts; /* queries */
    vy_ids watched_afar;                  /* Table components that it watches on any entity, since it looks them up */
    vy_ids touches;                       /* the watched components that it writes */
    vy_ids sends;                         /* events */
    vy_sums_adder *add_sums;              /* for `accumulate via`, or null */
    bool sums_at_once; /* nothing in its stage can see those fields, so they need not wait for the stage's end */
    const vy_type *receives;
    uint32_t inbox;
    const vy_component *marks; /* the internal tag that it gives to each entity that it visits */
};

typedef struct vy_index {
    const char *name, *phase;
    vy_query query;
    const vy_index_kind *(*kind)(void);
    bool text_key;
    uint32_t dimensions, bounds, every;
    const vy_condition *condition; /* or null */
    float cell;
    int32_t group_column;
    uint32_t radius_column; /* 0 for none */
    const vy_binding *columns;
    uint32_t column_count;
} vy_index;

typedef enum vy_stage_kind {
    VY_STAGE_TABLES, /* its systems run back to back on each block of each table */
    VY_STAGE_ONCE,
    VY_STAGE_STORE,  /* one system, over the smallest Sparse or Map store that it needs */
    VY_STAGE_INBOX,  /* one system, over the entities with events waiting */
    VY_STAGE_LEVELS, /* one system, over the hierarchy from the roots down */
    VY_STAGE_BUDGET, /* one system, until its time is up */
    VY_STAGE_INDEX,  /* builds index `first` */
    VY_STAGE_FLUSH,  /* removes the OneShot components in `expired`, then applies commands */
} vy_stage_kind;

typedef struct vy_stage {
    const char *name;
    vy_stage_kind kind;
    uint32_t first, count; /* in the schema's systems */
    uint32_t scratch;      /* bytes a row of transient fields that live in this stage alone */
    vy_ids ranked;         /* the queries whose ranks or size it needs */
    vy_ids expired;
} vy_stage;

/* Neighbouring phases of one rate and one condition. */
typedef struct vy_clock {
    uint32_t rate; /* 0 for once a frame */
    uint32_t first_stage, stage_count;
    const vy_condition *condition; /* or null, and then the rest is zero */
    const char *name;              /* in snapshots */
    bool dates;                    /* creation times stand still with it */
} vy_clock;

typedef enum vy_trigger {
    VY_ON_ADD,
    VY_ON_SET,
    VY_ON_REMOVE,
    VY_ON_STOP, /* an entity stops matching; the hook requires the tag `component` */
    VY_ON_WORLD_INIT,
    VY_ON_WORLD_DESTROY,
} vy_trigger;

typedef struct vy_hook {
    vy_trigger trigger;
    uint32_t component;
    uint32_t system;
} vy_hook;

typedef struct vy_event {
    const vy_type *type;
    vy_ids receivers; /* systems */
    bool has_strings, outgoing;
} vy_event;

struct vy_schema {
    uint32_t abi;
    const char *name;
    const vy_component *const *components;
    const vy_ids *watchers; /* for each component, the queries of the systems that watch it */
    const vy_query *const *queries;
    const vy_system *systems; /* in running order, then the hooks */
    const vy_index *indexes;
    const vy_indexer *(*indexer)(void); /* vy_schema_indexer if there are any */
    const vy_stage *stages;
    const vy_clock *clocks;
    const vy_condition *conditions;
    uint32_t condition_count;
    const vy_hook *hooks;
    const vy_event *events;
    const char *const *resources;
    uint32_t component_count, query_count, system_count, index_count, stage_count, clock_count, hook_count, event_count,
        resource_count, inbox_count, column_id_count;
};

VY_API const vy_indexer *vy_schema_indexer(void);
VY_API const vy_index_kind *vy_spatial_kind(void);
VY_API const vy_index_kind *vy_value_kind(void);

/* Zeroes every column that it is given: the kernel that starts a transient field's tick. */
VY_API void vy_clear_kernel(const vy_block *block);
/* Gives each entity of its first binding the tag that its system `marks`. */
VY_API void vy_mark_kernel(const vy_block *block);

VY_END_C
#endif
