/* The entities of a query as an array, for a `once` system that reads it. The array is made from the ranks, and is kept
 * until the query's entities may have changed. */
#include "query.h"

bool vy_query_list(vy_world *world, const vy_query *query) {
    vy_queries *queries = &world->queries;
    if (!queries->listings && !VY_ALLOCATE(world, queries->listings, world->directory.schema->query_count))
        return false;
    vy_listing *listing = &queries->listings[query->id];
    const vy_query_state *state = &queries->by_id[query->id];
    if (vy_stamps_equal(listing->listed, state->counted)) return true;
    if (!VY_RESERVE(VY_MEMORY(world), listing->entities, state->count)) return false;
    for (vy_iter iter = vy_query_iter(world, query); vy_iter_next(&iter);) {
        const uint32_t *ranks = (const uint32_t *)iter.span.columns_[query->rank->column_id + 1] + iter.span.first_row_;
        for (uint32_t k = 0; k < iter.span.count; k++) listing->entities.items[ranks[k]] = iter.span.entities[k];
    }
    listing->listed = state->counted;
    return true;
}
