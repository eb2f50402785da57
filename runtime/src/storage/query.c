/* Iterates, counts and ranks a query's entities.
 *
 * An entity's rank is its place in the query by order of creation, and is a column of an internal Core component. Ranks
 * are worked out only after the query's own entities may have changed. A query that holds much of the world walks the
 * world's order of creation, and a smaller one sorts its entities. */
#include "query.h"

#include "../core/hash.h"
#include "../core/sort.h"
#include "part.h"
#include "store.h"
#include "table.h"

/* Walking a list of everything pays only for a query that holds more than one in so many. */
enum { SPARSE = 8 };

static bool has_more_rows(const vy_world *world, const vy_query *query, size_t than) {
    size_t rows = 0;
    VY_EACH_MATCH (world, query->id, match) {
        rows += match->table->count;
        if (rows > than) return true;
    }
    return false;
}

vy_iter vy_query_iter(const vy_world *world, const vy_query *query) {
    vy_iter iter = {
        .status = VY_ERROR_ARGUMENT, .world_ = world, .query_ = query, .version_ = world->queries.structure};
    if (!vy_knows_query(world, query)) return iter;
    iter.status = VY_OK;
    iter.match_ = world->tables.lists[query->id].first;
    const vy_store *store = query->mixed ? vy_smallest_store(world, query, true) : NULL;
    if (store && has_more_rows(world, query, store->count * SPARSE)) iter.store_ = store;
    return iter;
}

/* Its row if the entity matches, and otherwise no table. */
static vy_rows find_match(const vy_world *world, const vy_query *query, vy_entity entity) {
    vy_rows rows = vy_find(world, entity);
    bool matches =
        rows.table && vy_table_matches(rows.table, query) && (!query->mixed || vy_stores_match(world, query, entity));
    return matches ? rows : (vy_rows){0};
}

static vy_rows next_in_store(vy_iter *iter) {
    for (vy_entity entity; (entity = vy_store_next(iter->world_, iter->store_, &iter->cursor_));) {
        vy_rows rows = find_match(iter->world_, iter->query_, entity);
        if (rows.table) return rows;
    }
    return (vy_rows){0};
}

static uint32_t skip_while(const vy_iter *iter, const vy_table *table, uint32_t row, bool matching) {
    if (!iter->query_->mixed) return matching ? table->count : row;
    const vy_entity *entities = vy_table_entities(table);
    while (row < table->count && vy_stores_match(iter->world_, iter->query_, entities[row]) == matching) row++;
    return row;
}

static vy_rows next_in_tables(vy_iter *iter) {
    uint32_t row = iter->span.first_row_ + iter->span.count;
    for (const vy_match *match; (match = iter->match_); iter->match_ = match->next, row = 0) {
        row = skip_while(iter, match->table, row, false);
        if (row < match->table->count)
            return (vy_rows){match->table, row, skip_while(iter, match->table, row, true) - row};
    }
    return (vy_rows){0};
}

bool vy_iter_next(vy_iter *iter) {
    if (iter->status == VY_OK && iter->version_ != iter->world_->queries.structure) iter->status = VY_ERROR_CHANGED;
    vy_rows rows = iter->status != VY_OK ? (vy_rows){0} : iter->store_ ? next_in_store(iter) : next_in_tables(iter);
    iter->span = (vy_span){.offset = iter->span.offset + iter->span.count};
    if (!rows.table) return false;
    iter->span = (vy_span){vy_table_entities(rows.table) + rows.first, rows.count, iter->span.offset, rows.first,
                           rows.table->archetype.columns};
    return true;
}

uint32_t vy_query_count(const vy_world *world, const vy_query *query) {
    vy_iter iter = vy_query_iter(world, query);
    while (vy_iter_next(&iter)) continue;
    return iter.span.offset;
}

/* The query's `count` entities in order of creation, each as its place in `births` and then its index. `keys` has room
 * for twice as many. */
static const uint64_t *sort_by_birth(const vy_world *world, const vy_query *query, uint64_t *keys, uint32_t count) {
    for (vy_iter iter = vy_query_iter(world, query); vy_iter_next(&iter);) {
        for (uint32_t k = 0; k < iter.span.count; k++) {
            uint32_t index = vy_index_of(iter.span.entities[k]);
            keys[iter.span.offset + k] = (uint64_t)world->entities.birth_of.items[index] << 32 | index;
        }
    }
    return vy_sort_keys(keys, count, (uint32_t)world->entities.births.count);
}

uint32_t vy_query_in_order(const vy_world *world, const vy_query *query, uint32_t first, vy_entity *entities,
                           uint32_t capacity) {
    const vy_entities *births = &world->entities.births;
    uint32_t count = births->count ? vy_query_count(world, query) : 0, stored = 0;
    if (first >= count) return 0;
    /* Readers share the world, so this cannot use its scratch memory. */
    uint64_t *keys =
        (size_t)count * SPARSE < births->count ? vy_allocate(VY_MEMORY(world), 2 * sizeof *keys * count) : NULL;
    const uint64_t *sorted = keys ? sort_by_birth(world, query, keys, count) : NULL;
    for (size_t k = 0, rank = 0; rank < count && stored < capacity; k++) {
        vy_entity entity = births->items[sorted ? sorted[k] >> 32 : k];
        if (find_match(world, query, entity).table && rank++ >= first) entities[stored++] = entity;
    }
    vy_release(VY_MEMORY(world), keys);
    return stored;
}

/* Returns whether any rank changed. */
static bool write_ranks(vy_world *world, const vy_query *query, uint32_t count) {
    const vy_entities *births = &world->entities.births;
    if (births->count / 2 > world->entities.alive) vy_births_prune(world);
    bool sorts = (size_t)count * SPARSE < births->count &&
                 VY_RESERVE(VY_MEMORY(world), world->queries.sort_keys, 2 * (size_t)count);
    const uint64_t *sorted = sorts ? sort_by_birth(world, query, world->queries.sort_keys.items, count) : NULL;
    bool watched = vy_query_is_watched(world->directory.schema, query);
    uint32_t changed = 0;
    uint64_t order = 0;
    for (uint32_t k = 0, rank = 0; rank < count; k++) {
        vy_entity entity = births->items[sorted ? sorted[k] >> 32 : k];
        vy_rows rows = find_match(world, query, entity);
        if (!rows.table) continue;
        if (watched) order += vy_hash_word(rank * UINT64_C(0x9e3779b97f4a7c15), entity);
        uint32_t *cell = (uint32_t *)rows.table->archetype.columns[query->rank->column_id + 1] + rows.first;
        changed |= *cell ^ rank;
        *cell = rank++;
    }
    world->queries.by_id[query->id].order = order;
    return changed;
}

static uint64_t store_versions(const vy_world *world, vy_ids ids) {
    uint64_t sum = 0;
    for (uint32_t k = 0; k < ids.count; k++) sum += world->stores.by_id[ids.items[k]].version;
    return sum;
}

/* Versions only grow, so for one set of tables their sum changes when any does. */
vy_query_stamp vy_stamp_query(const vy_world *world, const vy_query *query) {
    vy_query_stamp stamp = {world->tables.lists[query->id].version + 1, 0};
    if (query->mixed) stamp.rows = store_versions(world, query->required) + store_versions(world, query->excluded);
    VY_EACH_MATCH (world, query->id, match) stamp.rows += match->table->row_version;
    return stamp;
}

static bool counts_up(const vy_world *world, const vy_query *query) {
    uint32_t gaps = 0;
    for (vy_iter iter = vy_query_iter(world, query); vy_iter_next(&iter);) {
        const uint32_t *ranks = (const uint32_t *)iter.span.columns_[query->rank->column_id + 1] + iter.span.first_row_;
        for (uint32_t k = 0; k < iter.span.count; k++) gaps |= (ranks[k] - k) ^ ranks[0];
    }
    return !gaps;
}

bool vy_query_refresh(vy_world *world, const vy_query *query) {
    vy_query_state *state = &world->queries.by_id[query->id];
    vy_query_stamp stamp = vy_stamp_query(world, query);
    if (vy_stamps_equal(stamp, state->counted)) return false;
    uint32_t count = vy_query_count(world, query);
    bool changed = count != state->count;
    state->order = 0;
    if (query->rank && query->rank->column_count && count) {
        changed |= write_ranks(world, query, count);
        state->counts_up = counts_up(world, query);
    }
    state->count = count;
    state->counted = stamp;
    return changed;
}

static bool init(vy_world *world) {
    return VY_ALLOCATE(world, world->queries.by_id, world->directory.schema->query_count);
}

static void release(vy_world *world) {
    for (uint32_t id = 0; world->queries.listings && id < world->directory.schema->query_count; id++)
        vy_release(VY_MEMORY(world), world->queries.listings[id].entities.items);
}

/* Ranks that were up to date stay so, and the next step has nothing to count again. */
static void pass_queries(vy_pass *pass) {
    vy_world *world = pass->world;
    const vy_schema *schema = world->directory.schema;
    uint32_t count = schema->query_count - schema->system_count; /* systems' own queries are never counted */
    for (uint32_t id = 0; id < count; id++) {
        vy_query_state *state = &world->queries.by_id[id];
        bool fresh = vy_pass_count(pass, pass->purpose == VY_TAKE && vy_query_is_fresh(world, schema->queries[id]));
        vy_pass_memory(pass, state, sizeof *state);
        if (pass->purpose == VY_RESTORE)
            state->counted = fresh ? vy_stamp_query(world, schema->queries[id]) : (vy_query_stamp){0};
        if (pass->purpose == VY_RESTORE && world->queries.listings)
            world->queries.listings[id].listed = (vy_query_stamp){0};
    }
    if (pass->purpose == VY_RESTORE) world->queries.structure++;
}

const vy_part vy_queries_part = {
    VY_PART(queries),
    VY_MEMBERS(VY_OWNED(vy_queries, by_id), VY_OTHER(vy_queries, structure), VY_OWNED(vy_queries, sort_keys),
               VY_OWNED(vy_queries, listings)),
    .init = init,
    .release = release,
    .rollback = pass_queries,
};
