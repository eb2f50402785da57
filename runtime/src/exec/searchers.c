/* Keeps the rows that search an index in the order of its cells, so that each search finds in the cache what the one
 * before it read. Whether and how rows move follows from the schema, the tick and the keys alone. */
#include "../core/sort.h"
#include "../storage/query.h"
#include "../storage/table.h"
#include "index.h"

/* Things move slowly for their cells, so one sort serves many builds. A smaller table stays in the cache anyway. */
enum { BUILDS_A_SORT = 32, FEWEST_ROWS = 8192 };

/* A system with a timer takes too few rows at once to gain. */
static bool searches(const vy_system *system, uint32_t index) {
    if (system->timer || system->form != VY_FORM_ROWS) return false;
    for (uint32_t k = 0; k < system->binding_count; k++) {
        if (system->bindings[k].source == VY_BIND_INDEX && system->bindings[k].id == index) return true;
    }
    return false;
}

/* A table that a system runs level by level is kept in order of depth. */
static bool may_sort(const vy_schema *schema, const vy_table *table) {
    for (const vy_stage *stage = schema->stages; stage < schema->stages + schema->stage_count; stage++) {
        if (stage->kind == VY_STAGE_LEVELS && vy_table_matches(table, &schema->systems[stage->first].query))
            return false;
    }
    return table->count >= FEWEST_ROWS;
}

/* False when memory runs out. The table need not be in the index, but it must hold the key. */
static bool sort_table(vy_world *world, uint32_t index, vy_table *table) {
    const vy_index *searched = &world->directory.schema->indexes[index];
    vy_space_column axes[3];
    for (uint32_t axis = 0; axis < searched->dimensions; axis++) {
        const vy_place *place = &searched->columns[axis].place;
        const char *column = place->column_id ? table->archetype.columns[place->column_id] : NULL;
        if (!column || !place->stride) return true;
        axes[axis] = (vy_space_column){column + place->offset, place->stride, NULL};
    }
    size_t count = table->count;
    if (!VY_RESERVE(VY_MEMORY(world), world->indexes->sort_keys, 2 * count)) return false;
    uint64_t *keys = world->indexes->sort_keys.items;
    uint32_t highest = vy_space_sort_keys(world->indexes->spaces[index], axes, table->count, keys), moved = 0;
    const uint64_t *sorted = vy_sort_keys(keys, count, highest);
    uint32_t *to = (void *)(sorted == keys ? keys + count : keys), *from = to + count;
    for (uint32_t row = 0; row < count; row++) {
        uint32_t old = (uint32_t)sorted[row];
        memcpy(to + moved, &row, sizeof row);
        memcpy(from + moved, &old, sizeof old);
        moved += old != row;
    }
    return !moved || vy_table_reorder(world, table, to, from, moved);
}

void vy_index_sort_searchers(vy_world *world, uint32_t index, vy_tick tick) {
    const vy_schema *schema = world->directory.schema;
    uint32_t every = schema->indexes[index].every;
    if (tick / (every ? every : 1) % BUILDS_A_SORT || !vy_space_count(world->indexes->spaces[index])) return;
    for (const vy_system *system = schema->systems; system < schema->systems + schema->system_count; system++) {
        if (!searches(system, index)) continue;
        VY_EACH_MATCH (world, system->query.id, match) {
            bool done = false;
            for (const vy_system *earlier = schema->systems; earlier < system && !done; earlier++)
                done = searches(earlier, index) && vy_table_matches(match->table, &earlier->query);
            if (!done && may_sort(schema, match->table) && !sort_table(world, index, match->table))
                vy_fail(world, VY_ERROR_MEMORY);
        }
    }
}
