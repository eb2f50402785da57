/* Everything that a world holds.
 *
 * Iteration order must follow from the history of operations alone, and snapshots keep it. It rests on the order of the
 * tables that have rows, which of them are `home`, the order of rows, the order of each sparse set, the order of
 * siblings and the chain of free records. Empty tables, table ids, capacities and caches are never observable. */
#ifndef VOLERY_STATE_H
#define VOLERY_STATE_H

#include <string.h>

#include "../core/alloc.h"
#include "../core/pool.h"
#include "../spatial/build.h"
#include "volery/internal/generated.h"
#include "volery/profile.h"

enum { VY_ENTITY_COLUMN = 0, VY_NO_INDEX = VY_MAX_ENTITIES };

/* Few rows may still be heavy work, so they go in small jobs. */
enum { VY_JOB_ROWS = 2 * VY_BLOCK_ROWS, VY_SMALL_JOB_ROWS = VY_BLOCK_ROWS / 2 };

/* A hook must not fail, so it takes its rows in batches whose jobs the world always has room for. */
enum { VY_HOOK_JOBS = 64, VY_HOOK_ROWS = VY_HOOK_JOBS * VY_JOB_ROWS };

typedef VY_ARRAY(vy_entity) vy_entities;

typedef struct vy_table_column {
    uint32_t id, size;
} vy_table_column;

/* What a table is, apart from its rows. One allocation, so that relabelling swaps it whole. */
typedef struct vy_label {
    void **columns;
    uint64_t *matches; /* a bit for each query */
    uint64_t *dirty;   /* a bit for each query: changed since that system's last turn */
    uint64_t *visited; /* a bit for each query, within a stage: a system that `touches` found rows here */
    vy_table_column *layout;
    uint32_t column_count;
    char *key; /* by component id: a vy_shared, then, if it has shared fields, a value in which all else is zero */
    size_t key_size;
    uint64_t key_hash;
} vy_label;

typedef struct vy_table {
    vy_label label;
    uint32_t count, capacity, id;
    bool home;     /* the one table of its key that takes new rows */
    bool grew;     /* stands for every dirty bit */
    uint32_t pins; /* queued commands that name it */
    uint64_t row_version;
    uint64_t emptied_on; /* a frame */
    struct vy_table *next_home;
    struct vy_table *previous, *next; /* among the tables that have rows */
} vy_table;

/* The values of up to 64 neighbouring entities, in order and with no gaps. */
typedef struct vy_map_page {
    uint64_t present;
    uint64_t capacity;
    char values[];
} vy_map_page;

/* A component that tables do not hold. */
typedef struct vy_store {
    vy_storage storage;
    uint32_t size;          /* of a value */
    size_t count;           /* Sparse and Map */
    VY_ARRAY(void *) pages; /* Sparse: 1 + each entity's place, or 0. Map: vy_map_page. */
    vy_entity *entities;    /* Sparse: this and `values` are columns of `capacity` rows */
    char *values;
    size_t capacity;
    VY_ARRAY(uint64_t) bits; /* Bitset */
    vy_shared *scene;
} vy_store;

/* Entity indices, or VY_NO_INDEX. The first child's `previous` is the last child. */
typedef struct vy_family {
    uint32_t parent, first_child, next, previous;
} vy_family;

typedef struct vy_hierarchy {
    VY_ARRAY(vy_family) families; /* by entity index, as far as any is in use */
    vy_entities levels;           /* all that have a parent, by depth */
    VY_ARRAY(size_t) level_ends;
    bool levels_stale;
} vy_hierarchy;

typedef struct vy_query_state {
    uint32_t count;
    bool counts_up;     /* in each table, neighbouring rows have neighbouring ranks */
    uint64_t ranked_at; /* the world's `membership` when it was last counted; 0 for never */
} vy_query_state;

/* One component's part in a change. */
typedef struct vy_edit {
    const vy_component *component;
    const void *value; /* null to remove it */
    bool had;
} vy_edit;

typedef struct vy_rows {
    vy_table *table;
    uint32_t first, count;
} vy_rows;

/* A table and the label that it is about to take; no label when its key stays. */
typedef struct vy_relabel {
    vy_table *table;
    vy_label label;
} vy_relabel;

/* What one job left in its worker's log. */
typedef struct vy_job_output {
    uint32_t worker;
    size_t first_segment, segment_count;
} vy_job_output;

/* A stretch of a worker's log that one system wrote. */
typedef struct vy_segment {
    const vy_system *system;
    size_t begin, end;
} vy_segment;

struct vy_worker {
    _Alignas(VY_CACHE_LINE) vy_world *world;
    uint32_t index;
    vy_table *table; /* under the running kernel */
    vy_bytes log;
    VY_ARRAY(vy_segment) segments;

    vy_entities spawned; /* in this epoch: each provisional id, until the real one replaces it */
    vy_status failure;
    char *scratch, *staging;
    void **data;
    vy_location *targets;
    struct vy_route *route;
    uint64_t *system_ns;
    uint64_t busy_from, busy_until;
};

/* A system's turn in the running stage. */
typedef struct vy_turn {
    vy_block block;
    vy_kernel *kernel;
    bool filters;
} vy_turn;

typedef struct vy_sweep {
    size_t cursor;
    uint32_t ticks, last_ticks;
} vy_sweep;

enum { VY_PLAN_COMPONENTS = 16, VY_PLANS = 64 };

/* Remembers where spawning these components leads, when that does not depend on their values. */
typedef struct vy_spawn_plan {
    uint64_t homes_version;
    vy_table *table;
    uint32_t given, count; /* the Core components that were not given come last */
    const vy_component *components[VY_PLAN_COMPONENTS];
} vy_spawn_plan;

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

typedef struct vy_strings {
    const char **buckets;
    size_t count, capacity;
} vy_strings;

struct vy_world {
    vy_directory directory;
    vy_world_options options; /* with the defaults filled in */
    uint32_t seed;

    bool ids_at_once; /* a hook runs on the calling thread alone, so what it spawns needs no provisional id */
    bool running;     /* systems, hooks or a parallel visit */
    uint32_t defer;   /* depth */
    bool began;       /* the world's init hooks have run */
    vy_status failure;
    uint64_t structure;  /* changes with any row, label or store membership */
    uint64_t membership; /* the same, but relabelling marks only the queries that it affects */

    uint32_t record_capacity, first_free, alive;
    bool keeps_order;
    vy_entities births; /* in order of creation; may still hold the dead */

    VY_ARRAY(vy_table *) tables; /* by id */
    size_t columns_capacity;
    VY_ARRAY(uint32_t) free_table_ids;
    vy_table *first_table, *last_table;
    uint32_t filled_tables, homes, orphans;
    VY_ARRAY(vy_table *) home_buckets;
    uint64_t homes_version;
    VY_ARRAY(void *) spare_columns;
    size_t column_bytes, spare_bytes, reserved_bytes;
    struct vy_slab *slabs;
    vy_spawn_plan plans[VY_PLANS];

    vy_store *stores; /* by component id */
    VY_ARRAY(const vy_component *) stored, core;
    vy_hierarchy hierarchy;
    vy_strings strings;
    vy_query_state *queries;
    void **resources;
    vy_space **spaces;
    vy_bytes *inboxes;  /* each event is its target, then its value */
    vy_sweep *sweeps;   /* by system */
    double **turn_ends; /* by system, where frames set a lower rate: `time` after each slice's last turn, or 0 */

    vy_tick *ticks; /* by clock */
    uint32_t rate;  /* of the first fixed phase, or 60 */
    bool has_fixed_phase;
    vy_tick tick, now; /* at the last frame's end; and within a frame */
    uint64_t frames;
    double lag;  /* in ticks */
    double time; /* of frame phases */

    vy_bytes queue, applying;
    uint32_t epoch;

    vy_pool *pool;
    uint64_t dispatches; /* counts the pool's goes */
    vy_worker *workers;
    size_t scratch_size; /* of each */
    vy_profile profile;

    /* Working memory, kept so that a steady tick allocates nothing. */
    VY_ARRAY(vy_edit) edits;
    vy_bytes key, edit_values, sorted_events, index_copies;
    char *value, *peer_value; /* each has room for any component or event */
    VY_ARRAY(vy_component_value) decoded;
    VY_ARRAY(vy_rows) jobs;
    VY_ARRAY(vy_span) spans;
    VY_ARRAY(vy_job_output) outputs;
    vy_turn *turns;
    VY_ARRAY(vy_relabel) relabels;
    VY_ARRAY(vy_space_source) sources;
    VY_ARRAY(const void *) source_columns;
    vy_entities list, captured;
    VY_ARRAY(uint64_t) sort_keys;
    VY_ARRAY(vy_list) mail;
};

#define VY_MEMORY(world) (&(world)->options.allocator)

__attribute__((format(printf, 3, 4))) void vy_world_log(const vy_world *world, vy_log_level level, const char *format,
                                                        ...);

/* Keeps the first failure of a step or a flush. */
static inline void vy_note(vy_world *world, vy_status status) {
    if (world->failure == VY_OK) world->failure = status;
}

static inline bool vy_bit(const uint64_t *bits, size_t index) {
    return bits[index / 64] >> index % 64 & 1;
}

static inline void vy_bit_set(uint64_t *bits, size_t index) {
    bits[index / 64] |= UINT64_C(1) << index % 64;
}

/* Writes only the first time, so that threads can go on sharing the line. */
static inline void vy_bit_set_atomic(uint64_t *bits, size_t index) {
    uint64_t *word = &bits[index / 64];
    uint64_t bit = UINT64_C(1) << index % 64;
    if (!(__atomic_load_n(word, __ATOMIC_RELAXED) & bit)) __atomic_fetch_or(word, bit, __ATOMIC_RELAXED);
}

static inline void vy_bit_clear(uint64_t *bits, size_t index) {
    bits[index / 64] &= ~(UINT64_C(1) << index % 64);
}

static inline bool vy_ids_have(vy_ids ids, uint32_t id) {
    for (uint32_t k = 0; k < ids.count; k++) {
        if (ids.items[k] == id) return true;
    }
    return false;
}

/* memcpy, without a call for the usual sizes. */
static inline void vy_copy(void *to, const void *from, size_t size) {
    if (size == 4) {
        memcpy(to, from, 4);
    } else if (size == 8) {
        memcpy(to, from, 8);
    } else if (size == 12) {
        memcpy(to, from, 12);
    } else {
        memcpy(to, from, size);
    }
}

static inline const vy_component *vy_component_by_id(const vy_world *world, uint32_t id) {
    return world->directory.schema->components[id];
}

static inline bool vy_knows(const vy_world *world, const vy_component *component) {
    return component && component->id < world->directory.schema->component_count &&
           vy_component_by_id(world, component->id) == component;
}

#endif
