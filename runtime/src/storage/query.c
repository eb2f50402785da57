/* Iterates, counts and ranks a query's entities.
 *
 * An entity's rank is its place in the query by order of creation, and is a column of an internal Core component. The
 * world lists its entities in that order, so ranking is one walk and no sort, and happens only after the query's
 * members may have changed. */
#include "query.h"

#include "part.h"
#include "store.h"
#include "table.h"

vy_iter vy_query_iter(const vy_world *world, const vy_query *query) {
    return (vy_iter){.status = vy_knows_query(world, query) ? VY_OK : VY_ERROR_ARGUMENT,
                     .world_ = world,
                     .query_ = query,
                     .table_ = world->tables.first,
                     .version_ = world->queries.structure};
}

static uint32_t skip_while(const vy_iter *iter, const vy_table *table, uint32_t row, bool matching) {
    if (!iter->query_->mixed) return matching ? table->count : row;
    const vy_entity *entities = vy_table_entities(table);
    while (row < table->count && vy_stores_match(iter->world_, iter->query_, entities[row]) == matching) row++;
    return row;
}

bool vy_iter_next(vy_iter *iter) {
    if (iter->status == VY_OK && iter->version_ != iter->world_->queries.structure) iter->status = VY_ERROR_CHANGED;
    uint32_t row = iter->span.first_row_ + iter->span.count;
    uint32_t offset = iter->span.offset + iter->span.count;
    for (const vy_table *table = iter->status == VY_OK ? iter->table_ : NULL; table; table = table->next, row = 0) {
        if (!vy_table_matches(table, iter->query_)) continue;
        row = skip_while(iter, table, row, false);
        if (row == table->count) continue;
        uint32_t count = skip_while(iter, table, row, true) - row;
        iter->span = (vy_span){vy_table_entities(table) + row, count, offset, row, table->archetype.columns};
        iter->table_ = table;
        return true;
    }
    iter->span = (vy_span){.offset = offset};
    iter->table_ = NULL;
    return false;
}

uint32_t vy_query_count(const vy_world *world, const vy_query *query) {
    vy_iter iter = vy_query_iter(world, query);
    while (vy_iter_next(&iter)) continue;
    return iter.span.offset;
}

uint32_t vy_query_in_order(const vy_world *world, const vy_query *query, uint32_t first, vy_entity *entities,
                           uint32_t capacity) {
    uint32_t rank = 0;
    uint32_t stored = 0;
    for (size_t k = 0, count = vy_knows_query(world, query) ? world->entities.births.count : 0;
         k < count && stored < capacity; k++) {
        vy_entity entity = world->entities.births.items[k];
        const vy_table *table = vy_find(world, entity).table;
        if (!table || !vy_table_matches(table, query) || (query->mixed && !vy_stores_match(world, query, entity)))
            continue;
        if (rank++ >= first) entities[stored++] = entity;
    }
    return stored;
}

/* Returns whether any rank changed. */
static bool write_ranks(vy_world *world, const vy_query *query) {
    uint32_t column_id = query->rank->column_id + 1;
    uint32_t rank = 0;
    bool changed = false;
    if (world->entities.births.count / 2 > world->entities.alive) vy_births_prune(world);
    for (size_t k = 0; k < world->entities.births.count; k++) {
        vy_entity entity = world->entities.births.items[k];
        vy_rows rows = vy_find(world, entity);
        if (!rows.table || !vy_table_matches(rows.table, query) ||
            (query->mixed && !vy_stores_match(world, query, entity)))
            continue;
        uint32_t *cell = (uint32_t *)rows.table->archetype.columns[column_id] + rows.first;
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
    vy_query_state *state = &world->queries.by_id[query->id];
    if (state->ranked_at == world->queries.membership) return;
    uint32_t count = vy_query_count(world, query);
    bool changed = count != state->count;
    if (query->rank && query->rank->column_count && count) {
        changed |= write_ranks(world, query);
        state->counts_up = counts_up(world, query);
    }
    state->count = count;
    state->ranked_at = world->queries.membership;
    if (changed && query->rank) vy_touch_all(world, query->rank->id);
}

static bool init(vy_world *world) {
    world->queries.membership = 1;
    return VY_ALLOCATE(world, world->queries.by_id, world->directory.schema->query_count);
}

/* Ranks that were up to date stay so, and the next step has nothing to count again. */
static void pass_queries(vy_pass *pass) {
    vy_world *world = pass->world;
    uint32_t count = world->directory.schema->query_count;
    const uint64_t *membership = vy_pass_note(pass, &world->queries.membership, sizeof world->queries.membership);
    vy_pass_memory(pass, world->queries.by_id, count * sizeof *world->queries.by_id);
    if (pass->purpose != VY_RESTORE) return;
    world->queries.structure++;
    world->queries.membership++;
    for (uint32_t id = 0; id < count; id++)
        world->queries.by_id[id].ranked_at =
            world->queries.by_id[id].ranked_at == *membership ? world->queries.membership : 0;
}

const vy_part vy_queries_part = {
    VY_PART(queries),
    VY_MEMBERS(VY_OWNED(vy_queries, by_id), VY_OTHER(vy_queries, structure), VY_OTHER(vy_queries, membership)),
    .init = init,
    .rollback = pass_queries,
};
