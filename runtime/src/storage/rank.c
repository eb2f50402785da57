/* A rank is a column of an internal Core component. The world lists its entities in order of creation, so ranking is
 * one walk and no sort, and happens only after the query's members may have changed. */
#include "../change/change.h"
#include "../exec/run.h"

/* Returns whether any rank changed. */
static bool write_ranks(vy_world *world, const vy_query *query) {
    uint32_t column_id = query->rank->column_id + 1;
    uint32_t rank = 0;
    bool changed = false;
    if (world->births.count / 2 > world->alive) vy_births_prune(world);
    for (size_t k = 0; k < world->births.count; k++) {
        vy_entity entity = world->births.items[k];
        vy_rows rows = vy_find(world, entity);
        if (!rows.table || !vy_table_matches(rows.table, query) ||
            (query->mixed && !vy_stores_match(world, query, entity)))
            continue;
        uint32_t *cell = (uint32_t *)rows.table->label.columns[column_id] + rows.first;
        changed |= *cell != rank;
        *cell = rank++;
    }
    return changed;
}

static bool counts_up(const vy_world *world, const vy_query *query) {
    uint32_t gaps = 0;
    for (vy_iter iter = vy_query_iter(world, query); vy_iter_next(&iter);) {
        const uint32_t *ranks = (const uint32_t *)iter.span.columns_[query->rank->column_id + 1] + iter.span.first_row_;
        for (uint32_t k = 0; k < iter.span.count; k++) gaps |= (ranks[k] - k) ^ ranks[0];
    }
    return !gaps;
}

void vy_query_refresh(vy_world *world, const vy_query *query) {
    vy_query_state *state = &world->queries[query->id];
    if (state->ranked_at == world->membership) return;
    uint32_t count = vy_query_count(world, query);
    bool changed = count != state->count;
    if (query->rank && query->rank->column_count && count) {
        changed |= write_ranks(world, query);
        state->counts_up = counts_up(world, query);
    }
    state->count = count;
    state->ranked_at = world->membership;
    if (changed && query->rank) vy_touch_all(world, query->rank->id);
}
