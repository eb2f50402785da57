/* An archetype says what a table holds: which components, with which shared values. It also has the table's pointers to
 * its columns. It is one allocation, so a table can take another archetype without copying a row, which is *retyping*.
 *
 * Two archetypes are alike exactly when their keys have the same bytes. */
#ifndef VOLERY_STORAGE_ARCHETYPE_H
#define VOLERY_STORAGE_ARCHETYPE_H

#include "state.h"

/* For each component in order of id: a vy_shared, then, if it has shared fields, a value in which all else is zero,
 * and a *stand-in*. That is 0 unless a load lost the value's opaque fields; then it is a number for what they were. */
typedef struct vy_key {
    const char *bytes;
    size_t size;
} vy_key;

typedef struct vy_table_column {
    uint32_t id, size;
} vy_table_column;

/* A table's place in a list of tables. The world has a list for each query, each stage and each component that is
 * OneShot or watched from afar, of the tables with rows that concern it, in order of iteration. So a tick never meets a
 * table that it has no work for.
 */
typedef struct vy_match {
    vy_table *table;
    struct vy_match *previous, *next;
    uint32_t list;
    uint32_t first, count; /* of a stage: where the matches of its systems are, among the archetype's */
} vy_match;

static inline uint32_t vy_stage_list(const vy_schema *schema, const vy_stage *stage) {
    return schema->query_count + (uint32_t)(stage - schema->stages);
}

static inline uint32_t vy_component_list(const vy_schema *schema, uint32_t component) {
    return schema->query_count + schema->stage_count + component;
}

typedef struct vy_archetype {
    void **columns;          /* by column id, or null. A component's `column_id` leads to its entry in `key`. */
    uint64_t *matches;       /* a bit for each query */
    uint64_t *dirty;         /* a bit for each query: the table has changed since that system last ran */
    uint64_t *visited;       /* a bit for each query, within a stage: a system that `touches` found rows here */
    vy_table_column *layout; /* the columns that it has; the entities' comes first */
    uint32_t column_count;
    uint32_t word_end; /* in `layout`, the columns from 1 to here have cells of four bytes */
    vy_match *matched; /* by list */
    uint32_t match_count;
    bool hooks_deaths; /* a hook may run when one of its entities is destroyed */
    /* The archetype graph. By component id: the primary table that adding or removing it leads to, or null if that is
     * not known yet. They hold while the world's `primary_version` is `edges_version`. */
    vy_table **edges;
    uint64_t edges_version;
    vy_key key;
    uint64_t key_hash;
} vy_archetype;

static inline size_t vy_key_entry_size(const vy_component *component) {
    return sizeof(vy_shared) +
           (component->traits & VY_TRAIT_SHARED ? vy_constant_size(component) + sizeof(uint64_t) : 0);
}

/* These two are for a component with shared fields. */
static inline uint32_t vy_stand_in(const vy_component *component, const vy_shared *entry) {
    uint32_t number;
    memcpy(&number, (const char *)(entry + 1) + vy_constant_size(component), sizeof number);
    return number;
}

static inline void vy_stand_in_set(const vy_component *component, vy_shared *entry, uint32_t number) {
    memcpy((char *)(entry + 1) + vy_constant_size(component), &number, sizeof number);
}

static inline size_t vy_query_words(const vy_world *world) {
    return (world->directory.schema->query_count + 63) / 64;
}

static inline bool vy_keys_equal(vy_key a, vy_key b) {
    return a.size == b.size && (!a.size || !memcmp(a.bytes, b.bytes, a.size));
}

/* Its columns have no memory yet. This and vy_archetype_derive are false when memory runs out. */
bool vy_archetype_make(vy_world *world, vy_key key, vy_archetype *archetype);
/* Makes an archetype that shares the columns of `old`, and has memory for `capacity` rows of those that `old` lacks. */
bool vy_archetype_derive(vy_world *world, const vy_archetype *old, size_t capacity, vy_key key,
                         vy_archetype *archetype);
/* Frees it, and those of its columns that `kept`, which may be null, lacks. */
void vy_archetype_release(vy_world *world, vy_archetype *archetype, const vy_archetype *kept);

#endif
