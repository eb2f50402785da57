/* What the world remembers of each query, beyond which archetypes match it. */
#ifndef VOLERY_STORAGE_QUERY_H
#define VOLERY_STORAGE_QUERY_H

#include "state.h"

typedef struct vy_query_state {
    uint32_t count;
    bool counts_up;     /* in each table, neighbouring rows have neighbouring ranks */
    uint64_t ranked_at; /* the world's `membership` when it was last counted; 0 for never */
} vy_query_state;

static inline bool vy_knows_query(const vy_world *world, const vy_query *query) {
    const vy_schema *schema = world->directory.schema;
    return query && query->id < schema->query_count && schema->queries[query->id] == query;
}

/* Brings a query's count, and its ranks if it has them, up to date. */
void vy_query_refresh(vy_world *world, const vy_query *query);

#endif
