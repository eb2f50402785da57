/* What the world remembers of each query, beyond which archetypes match it. */
#ifndef VOLERY_STORAGE_QUERY_H
#define VOLERY_STORAGE_QUERY_H

#include "state.h"

/* While this stays the same, so do the entities that match a query, and their rows. All zero matches no other. */
typedef struct vy_query_stamp {
    uint64_t tables, rows;
} vy_query_stamp;

vy_query_stamp vy_stamp_query(const vy_world *world, const vy_query *query);

static inline bool vy_stamps_equal(vy_query_stamp a, vy_query_stamp b) {
    return a.tables == b.tables && a.rows == b.rows;
}

typedef struct vy_query_state {
    uint32_t count;
    uint64_t order;         /* a hash of who has which rank, if that is watched */
    bool counts_up;         /* in each table, neighbouring rows have neighbouring ranks */
    vy_query_stamp counted; /* when it was last counted and ranked */
} vy_query_state;

static inline bool vy_query_is_fresh(const vy_world *world, const vy_query *query) {
    return vy_stamps_equal(world->queries.by_id[query->id].counted, vy_stamp_query(world, query));
}

static inline bool vy_knows_query(const vy_world *world, const vy_query *query) {
    const vy_schema *schema = world->directory.schema;
    return query && query->id < schema->query_count && schema->queries[query->id] == query;
}

/* Whether `when changed` names its ranks or its size. */
static inline bool vy_query_is_watched(const vy_schema *schema, const vy_query *query) {
    return query->rank && schema->watchers[query->rank->id].count;
}

/* Brings a query's count, and its ranks if it has them, up to date, and returns whether any of them changed. */
bool vy_query_refresh(vy_world *world, const vy_query *query);

typedef struct vy_listing {
    vy_entities entities; /* as many as the query's count */
    vy_query_stamp listed;
} vy_listing;

/* listing.c. Brings the listing of a ranked query, which has been refreshed, up to date. False when memory runs out. */
bool vy_query_list(vy_world *world, const vy_query *query);

static inline void vy_queries_refresh(vy_world *world, vy_ids ids) {
    for (uint32_t k = 0; k < ids.count; k++) vy_query_refresh(world, world->directory.schema->queries[ids.items[k]]);
}

#endif
