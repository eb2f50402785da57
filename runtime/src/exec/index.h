/* A schema's indexes, each filled from the entities that match it. One of either kind is held as a vy_space, and starts
 * with a vy_space_items. */
#ifndef VOLERY_EXEC_INDEX_H
#define VOLERY_EXEC_INDEX_H

#include "../spatial/build.h"
#include "../storage/part.h"
#include "../storage/state.h"

typedef struct vy_indexes {
    vy_space **spaces;  /* by index */
    vy_space **rebuilt; /* by index, during a rollback: what is to replace it, or null */
    VY_ARRAY(vy_space_source) sources;
    VY_ARRAY(const void *) source_columns;
    vy_bytes copies; /* of columns that tables do not hold as they are needed */
    VY_ARRAY(uint64_t) sort_keys;
} vy_indexes;

/* All that a world does with its indexes. Only a schema that has one names this, so other programs link none of it. */
struct vy_indexer {
    bool (*init)(vy_world *world);
    void (*release)(vy_world *world);
    void (*roll_back)(vy_pass *pass);
    void (*end_rollback)(vy_world *world);
    void (*build)(vy_world *world, uint32_t index);
};

/* What differs between spatial indexes and those by value. Only an index of a kind names it, so a program links only
 * the kinds that it has. spatial/build.h describes the functions. */
struct vy_index_kind {
    vy_space *(*create)(const vy_world *world, const vy_index *index);
    void (*destroy)(vy_space *space);
    vy_status (*fill)(vy_space *space, const vy_space_source *sources, uint32_t count, vy_pool *pool);
    vy_space_contents (*contents)(const vy_space *space);
    bool (*has_room)(const vy_space *space, vy_space_contents contents, const vy_pool *pool);
    vy_status (*restore)(vy_space *space, vy_space_contents contents, vy_pool *pool);
    bool (*prepare)(vy_space *space, uint32_t count, vy_pool *pool);
    uint64_t (*searches)(const vy_space *space);                           /* may be null */
    void (*sort_searchers)(vy_world *world, uint32_t index, vy_tick tick); /* may be null */
};

static inline const vy_index_kind *vy_kind_of_index(const vy_world *world, uint32_t index) {
    return world->directory.schema->indexes[index].kind();
}

/* Null if the schema has no index. */
static inline const vy_indexer *vy_indexer_of(const vy_world *world) {
    return world->directory.schema->indexer ? world->directory.schema->indexer() : NULL;
}

/* searchers.c. After a build in a fixed phase. It may reorder rows. */
void vy_index_sort_searchers(vy_world *world, uint32_t index, vy_tick tick);

#endif
