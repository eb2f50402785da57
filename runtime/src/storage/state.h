/* What a world holds. It is made of parts, each owned by one file, which lists the part's members once (see part.h).
 * The parts of higher layers are pointers here, so that this layer cannot reach into them.
 *
 * The order of iteration must follow from the history of operations alone, and snapshots keep it. It rests on the order
 * of the tables that have rows, which of them are primary, the order of rows, the order of each sparse set, the order
 * of siblings and the order of free ids. Empty tables, table ids, capacities and caches are never observable. */
#ifndef VOLERY_STORAGE_STATE_H
#define VOLERY_STORAGE_STATE_H

#include "../core/alloc.h"
#include "../core/assert.h"
#include "../core/bits.h"
#include "volery/internal/generated.h"

enum { VY_ENTITY_COLUMN = 0, VY_NO_INDEX = VY_MAX_ENTITIES };

typedef VY_ARRAY(vy_entity) vy_entities;
typedef VY_ARRAY(uint32_t) vy_numbers;
typedef struct vy_table vy_table;

/* Consecutive rows of one table. */
typedef struct vy_rows {
    vy_table *table;
    uint32_t first, count;
} vy_rows;

/* What a clock has missed while its condition did not hold. */
typedef struct vy_pause {
    vy_tick ticks, world_ticks; /* its own, and those of the first fixed phase */
    double time;                /* if it runs once a frame: the seconds of the frames that it did not miss */
} vy_pause;

/* state.c: time, and the seed. */
typedef struct vy_world_clock {
    uint64_t seed;
    uint32_t seed_bits; /* the hash of `seed` that systems get */
    uint32_t rate;      /* of the first fixed phase, or 60 */
    bool has_fixed_phase;
    bool began;       /* it has been stepped */
    bool initialized; /* so, and no `once on init` hook waits */
    bool *inits;      /* by hook: it is a `once on init` hook that has run */
    vy_tick tick;     /* those that the first fixed phase has finished or missed */
    vy_tick now;      /* for creation times and hooks: the same, less those missed by the clock that `dates` */
    vy_tick *ticks;   /* by vy_clock, with those that it missed */
    vy_pause *pauses; /* by vy_clock */
    uint32_t epoch;   /* dates provisional ids */
    uint64_t frames;
    double lag;  /* the part of a tick that has passed and not been run */
    double time; /* the seconds of all frames */
} vy_world_clock;

/* column.c: the memory of columns. */
typedef struct vy_column_memory {
    VY_ARRAY(void *) spares;
    size_t used_bytes, spare_bytes, reserved_bytes;
    struct vy_slab *slabs;
} vy_column_memory;

/* entity_index.c. The records themselves are in the directory, where generated code reads them. */
typedef struct vy_entity_index {
    uint32_t capacity, alive;
    vy_entities free;    /* the next ids, last first; it has room for `capacity` */
    bool keeps_order;    /* the schema has a rank or an index, and so needs `births` */
    vy_entities births;  /* in order of creation; may still hold the dead */
    vy_numbers birth_of; /* by entity index: its place in `births` */
} vy_entity_index;

/* hierarchy.c. Entity indices, or VY_NO_INDEX. The first child's `previous` is the last child. */
typedef struct vy_family {
    uint32_t parent, first_child, next, previous;
    uint32_t depth; /* 0 for a root; see vy_depths_refresh */
} vy_family;

typedef struct vy_hierarchy {
    VY_ARRAY(vy_family) families; /* by entity index, as far as any is in use */
    vy_numbers moved;             /* entities whose descendants may have the wrong depth */
    bool all_moved;               /* in place of a list that would be too long */
    bool in_rows;                 /* tables have copies of the parents and depths: see vy_parent_column */
    uint64_t version;             /* changes with any parent */
} vy_hierarchy;

/* table_set.c */
typedef struct vy_tables {
    VY_ARRAY(vy_table *) by_id; /* null for a free id, and for 0, the table of dead entities */
    size_t directory_capacity;
    VY_ARRAY(uint32_t) free_ids;
    vy_table *first, *last;       /* of those that have rows, in order of iteration */
    uint32_t filled;              /* how many have rows */
    VY_ARRAY(vy_table *) buckets; /* the primary tables, by the hash of their key */
    uint64_t primary_version;     /* changes when a table stops being primary, or its columns move */
    struct vy_table_list *lists;  /* see vy_match */
    uint64_t last_order;
    VY_ARRAY(struct vy_retype) retypes;
    vy_bytes moved; /* the cells of one column, while rows are reordered */
} vy_tables;

/* store.c */
typedef struct vy_stores {
    struct vy_store *by_id;
    VY_ARRAY(const vy_component *) by_entity; /* the Sparse, Map and Bitset components */
    VY_ARRAY(const vy_component *) core;
} vy_stores;

/* strings.c */
typedef struct vy_strings {
    struct vy_string **buckets; /* a hash set */
    size_t count, capacity;
    uint64_t made;                           /* how many there have ever been */
    struct vy_era *era;                      /* the present one, which leads to those that snapshots hold */
    VY_ARRAY(struct vy_string *) by_address; /* those that the last collection left */
} vy_strings;

/* query.c */
typedef struct vy_queries {
    struct vy_query_state *by_id;
    uint64_t structure; /* changes with any row, archetype or member of a store, and so ends iterations */
    VY_ARRAY(uint64_t) sort_keys;
    struct vy_listing *listings; /* by query; null until one is listed */
} vy_queries;

/* inbox.c */
typedef struct vy_inboxes {
    vy_bytes *by_id; /* each event is its target, then its value */
    char *value;     /* room for any event */
    VY_ARRAY(uint64_t) sort_keys;
    vy_numbers buckets, starts, places;
    vy_bytes sorted;
    VY_ARRAY(vy_list) lists;
} vy_inboxes;

/* outbox.c */
typedef struct vy_outboxes {
    struct vy_outbox *by_event;
    uint64_t sent;    /* ever; a rollback does not turn it back */
    vy_tick furthest; /* the latest tick from which the world was rolled back */
} vy_outboxes;

/* exec/view.c: what kernels need to use large values where they lie. */
typedef struct vy_views {
    uint64_t runs;              /* of a set of jobs, within which no Scene or shared value changes */
    bool on_threads;            /* the latest is not the calling thread's alone */
    struct vy_kept **by_system; /* a list of copies of its `in` */
} vy_views;

struct vy_world {
    vy_directory directory; /* these two come first, where generated code expects them */
    vy_activity activity;
    vy_world_options options; /* with the defaults filled in */
    size_t serial;            /* tells it from a world that had its address before */
    vy_world_clock clock;
    vy_column_memory columns;
    vy_entity_index entities;
    vy_hierarchy hierarchy;
    vy_tables tables;
    vy_stores stores;
    vy_strings strings;
    vy_queries queries;
    vy_inboxes inboxes;
    vy_outboxes outboxes;
    vy_views views;
    struct vy_commands *commands;
    struct vy_executor *executor;
    struct vy_rates *rates;
    struct vy_levels *levels;
    struct vy_calls *calls;
    struct vy_indexes *indexes;
    struct vy_changes *changes;
};

#define VY_MEMORY(world) (&(world)->options.allocator)

/* Points `member` at `count` zeroed items, and is false if memory has run out. */
#define VY_ALLOCATE(world, member, count) \
    (((member) = vy_allocate_zeroed(VY_MEMORY(world), (count) * sizeof *(member))) != NULL)

__attribute__((format(printf, 3, 4))) void vy_world_log(const vy_world *world, vy_log_level level, const char *format,
                                                        ...);

/* A warning that may come on every tick is logged the 1st time, the 10th, the 100th and so on. */
static inline bool vy_worth_logging(uint64_t times) {
    while (times >= 10 && times % 10 == 0) times /= 10;
    return times == 1;
}

/* Keeps the first failure of a step or a flush, which goes on regardless and returns it at the end. */
static inline void vy_fail(vy_world *world, vy_status status) {
    if (world->activity.failure == VY_OK) world->activity.failure = status;
}

/* The bytes that a Scene or shared value takes after its vy_shared. */
static inline size_t vy_constant_size(const vy_component *component) {
    return vy_round_up(component->type->size, sizeof(uint64_t)) + (component->traits & VY_TRAIT_ROOM ? VY_ROOM : 0);
}

/* Where a system goes `via parent`, every table has two more columns after the schema's: parents' ids, and depths. */
enum { VY_HIERARCHY_COLUMNS = 2 };

static inline uint32_t vy_parent_column(const vy_world *world) {
    return world->directory.schema->column_id_count;
}

static inline uint32_t vy_depth_column(const vy_world *world) {
    return world->directory.schema->column_id_count + 1;
}

static inline bool vy_ids_have(vy_ids ids, uint32_t id) {
    for (uint32_t k = 0; k < ids.count; k++) {
        if (ids.items[k] == id) return true;
    }
    return false;
}

static inline const vy_component *vy_component_by_id(const vy_world *world, uint32_t id) {
    return world->directory.schema->components[id];
}

/* Whether it belongs to this world's schema. */
static inline bool vy_knows(const vy_world *world, const vy_component *component) {
    return component && component->id < world->directory.schema->component_count &&
           vy_component_by_id(world, component->id) == component;
}

static inline bool vy_components_known(const vy_world *world, vy_components components) {
    for (uint32_t k = 0; k < components.count; k++) {
        if (!vy_knows(world, components.items[k].component)) return false;
    }
    return true;
}

#endif
