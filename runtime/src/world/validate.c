/* Each check works its answer out afresh from the data, and trusts no cache or count. A check may rely on those before
 * it, so that a broken world gives a message and not a crash. */
#include "validate.h"

#include "../change/change.h"
#include "../exec/levels.h"
#include "../storage/hierarchy.h"
#include "../storage/inbox.h"
#include "../storage/query.h"
#include "../storage/store.h"
#include "../storage/value.h"

#define MUST(condition, invariant) \
    if (!(condition)) return (invariant)

typedef const char *check(const vy_world *world);

static const char *check_idle(const vy_world *world) {
    MUST(!world->activity.running && world->activity.failure == VY_OK, "no call is left half done");
    MUST(!world->commands->queue.count && !world->changes->group_count, "a flush leaves no command and no hole");
    for (uint32_t k = 0; k < world->options.threads; k++)
        MUST(world->activity.defer_depth || !world->commands->buffers[k].streams[VY_STREAM_COMMANDS].count,
             "no command waits unless changes are deferred");
    return NULL;
}

static bool holds(const vy_world *world, const vy_archetype *archetype, vy_ids ids, bool wanted) {
    for (uint32_t k = 0; k < ids.count; k++) {
        const vy_component *component = vy_component_by_id(world, ids.items[k]);
        if (component->storage == VY_STORAGE_TABLE && (archetype->columns[component->column_id] != NULL) != wanted)
            return false;
    }
    return true;
}

static const char *check_archetype(const vy_world *world, const vy_table *table) {
    const vy_schema *schema = world->directory.schema;
    const vy_archetype *archetype = &table->archetype;
    MUST(archetype->key_hash == vy_hash_bytes(0, archetype->key.bytes, archetype->key.size), "a key has its hash");
    MUST(table->times != VY_TIMES_SAME || !table->count || vy_table_scan_times(world, table),
         "a table is right that its rows have one creation time");
    size_t at = 0;
    for (uint32_t id = 0; id < schema->component_count; id++) {
        const vy_component *component = schema->components[id];
        if (component->storage != VY_STORAGE_TABLE) continue;
        const vy_shared *entry = archetype->columns[component->column_id];
        MUST(entry || !(component->traits & VY_TRAIT_CORE), "every table has the Core components");
        MUST(!entry || ((const char *)entry == archetype->key.bytes + at && entry->component == id),
             "a key lists its table's components in order");
        at += entry ? vy_key_entry_size(component) : 0;
        for (uint32_t k = 0; k < component->column_count && table->capacity; k++) {
            uintptr_t column = (uintptr_t)archetype->columns[component->column_id + 1 + k];
            MUST(!column == !entry && column % VY_CACHE_LINE == 0,
                 "a table has aligned columns for just its components");
        }
    }
    MUST(at == archetype->key.size, "a key lists its table's components in order");
    for (uint32_t id = 0; id < schema->query_count; id++) {
        const vy_query *query = schema->queries[id];
        bool matches =
            holds(world, archetype, query->required, true) && holds(world, archetype, query->excluded, false);
        MUST(matches == vy_table_matches(table, query), "an archetype knows which queries it matches");
    }
    return NULL;
}

static const char *check_tables(const vy_world *world) {
    const vy_tables *tables = &world->tables;
    size_t filled = 0, absent = 0;
    for (size_t id = 1; id < tables->by_id.count; id++) {
        const vy_table *table = tables->by_id.items[id];
        absent += !table;
        if (!table) continue;
        MUST(table->id == id && world->directory.columns[id] == table->archetype.columns,
             "the directory leads to each table's columns");
        MUST(table->count <= table->capacity, "a table has room for its rows");
        MUST(!table->pins && !table->first_group && !table->first_unfilled,
             "no table is pinned or in a batch between flushes");
        const char *broken = check_archetype(world, table);
        if (broken) return broken;
        MUST(table->primary == (vy_primary_find(world, table->archetype.key, table->archetype.key_hash) == table),
             "a key leads to its primary table");
        filled += table->count != 0;
    }
    MUST(absent == tables->free_ids.count, "a table id is in use or free");
    const vy_table *previous = NULL;
    size_t listed = 0;
    for (const vy_table *table = tables->first; table && listed <= filled;
         previous = table, table = table->next, listed++)
        MUST(table->count && table->previous == previous, "the list of tables holds those that have rows");
    MUST(listed == filled && tables->filled == filled && tables->last == previous,
         "the list of tables holds those that have rows");
    return NULL;
}

static const char *check_lists(const vy_world *world) {
    const vy_schema *schema = world->directory.schema;
    size_t matches = 0, listed = 0;
    const vy_match *duplicate = world->tables.lists[vy_duplicate_list(schema)].first;
    for (const vy_table *table = world->tables.first; table; table = table->next) {
        MUST(!table->previous || table->previous->order < table->order, "tables are numbered in order of iteration");
        matches += table->archetype.match_count;
        if (table->primary) continue;
        MUST(duplicate == &table->duplicate, "the duplicate tables are listed, in order");
        duplicate = duplicate->next;
    }
    MUST(!duplicate, "the duplicate tables are listed, in order");
    for (uint32_t id = 0; id < vy_duplicate_list(schema); id++) {
        const vy_match *previous = NULL;
        VY_EACH_MATCH (world, id, match) {
            MUST(match->list == id && match->previous == previous && match->table->count && ++listed <= matches &&
                     (!previous || previous->table->order < match->table->order) &&
                     (id >= schema->query_count || vy_bit(match->table->archetype.matches, id)),
                 "each list has the tables that match it, in order");
            previous = match;
        }
        MUST(world->tables.lists[id].last == previous, "each list has the tables that match it, in order");
    }
    MUST(listed == matches, "each list has the tables that match it, in order");
    return NULL;
}

static const char *check_edges(const vy_world *world) {
    const vy_schema *schema = world->directory.schema;
    for (const vy_table *table = world->tables.first; table; table = table->next) {
        for (uint32_t id = 0; id < schema->component_count; id++) {
            const vy_table *to = vy_edge_known(world, table, schema->components[id]);
            for (uint32_t other = 0; to && other < schema->component_count; other++) {
                const vy_component *component = schema->components[other];
                if (component->storage != VY_STORAGE_TABLE) continue;
                const void *before = table->archetype.columns[component->column_id],
                           *after = to->archetype.columns[component->column_id];
                MUST(to->primary && (!before != !after) == (other == id) &&
                         (!before || !after || !memcmp(before, after, vy_key_entry_size(component))),
                     "an edge leads to the primary table that differs by its component");
            }
        }
    }
    return NULL;
}

static const char *check_records(const vy_world *world) {
    const vy_directory *directory = &world->directory;
    size_t rows = 0, placed = 0, unplaced = 0, free_ids = 0;
    for (const vy_table *table = world->tables.first; table; table = table->next) {
        for (uint32_t row = 0; row < table->count; row++, rows++) {
            vy_entity entity = vy_table_entities(table)[row];
            MUST(vy_index_of(entity) < directory->record_count &&
                     directory->records[vy_index_of(entity)] == vy_record_make(entity >> 32, table->id, row),
                 "a row's entity has a record that leads back to it");
        }
    }
    for (uint32_t index = 0; index < directory->record_count; index++) {
        placed += vy_record_table(directory->records[index]) != 0;
        unplaced += directory->records[index] && !vy_record_table(directory->records[index]);
    }
    MUST(placed == rows && world->entities.alive == rows, "there is a row for each entity that is alive");
    for (; free_ids < world->entities.free.count; free_ids++) {
        vy_entity entity = world->entities.free.items[free_ids];
        MUST(vy_index_of(entity) < directory->record_count &&
                 directory->records[vy_index_of(entity)] == vy_record_make(entity >> 32, 0, 0),
             "a free id is dead, and has its next generation");
    }
    MUST(world->activity.defer_depth || free_ids == unplaced, "an index is alive, free or retired");
    return NULL;
}

static bool index_is_alive(const vy_world *world, size_t index) {
    return index < world->directory.record_count && vy_record_table(world->directory.records[index]);
}

static const char *check_store(const vy_world *world, const vy_store *store) {
    size_t span = store->storage == VY_STORAGE_SPARSE ? store->pages.count * VY_SPARSE_PAGE
                  : store->storage == VY_STORAGE_MAP  ? store->pages.count * VY_MAP_PAGE
                                                      : store->bits.count * 64;
    size_t count = 0;
    for (uint32_t index = 0; index < span; index++) {
        if (!vy_store_has(store, index)) continue;
        count++;
        MUST(index_is_alive(world, index), "a store holds only the living");
        if (store->storage != VY_STORAGE_SPARSE) continue;
        uint32_t place = *vy_sparse_place(store, index) - 1;
        MUST(place < store->count && store->entities[place] == vy_entity_at(world, index),
             "a sparse set's places lead to its entities");
    }
    MUST(count == store->count, "a store knows how many it holds");
    return NULL;
}

static const char *check_stores(const vy_world *world) {
    const char *broken = NULL;
    for (size_t k = 0; !broken && k < world->stores.by_entity.count; k++)
        broken = check_store(world, &world->stores.by_id[world->stores.by_entity.items[k]->id]);
    return broken;
}

/* Counts the descendants of a root, whose links are known to agree with each other. */
static size_t count_descendants(const vy_world *world, uint32_t root) {
    size_t count = 0;
    for (uint32_t index = vy_family_next(world, root, root); index != VY_NO_INDEX;
         index = vy_family_next(world, root, index))
        count++;
    return count;
}

static const char *check_hierarchy(const vy_world *world) {
    size_t size = world->hierarchy.families.count, children = 0, listed = 0, reached = 0;
    for (uint32_t index = 0; index < size; index++) {
        const vy_family *family = vy_family_of(world, index);
        children += family->parent != VY_NO_INDEX;
        MUST(index_is_alive(world, index) || (family->parent == VY_NO_INDEX && family->first_child == VY_NO_INDEX),
             "only the living have parents or children");
        uint32_t last = VY_NO_INDEX;
        for (uint32_t child = family->first_child; child != VY_NO_INDEX;
             last = child, child = vy_family_of(world, child)->next) {
            const vy_family *own = vy_family_of(world, child);
            MUST(own->parent == index && ++listed <= size && (last == VY_NO_INDEX || own->previous == last),
                 "a parent lists each of its children once");
        }
        MUST(vy_family_of(world, family->first_child)->previous == last, "a first child leads to the last");
    }
    MUST(listed == children, "a parent lists each of its children once");
    for (uint32_t index = 0; index < size; index++)
        reached += vy_family_of(world, index)->parent == VY_NO_INDEX ? count_descendants(world, index) : 0;
    MUST(reached == children, "no entity is its own ancestor");
    for (const vy_table *table = world->tables.first; table && world->hierarchy.in_rows; table = table->next) {
        const vy_entity *entities = vy_table_entities(table),
                        *parents = table->archetype.columns[vy_parent_column(world)];
        const uint32_t *depths = table->archetype.columns[vy_depth_column(world)];
        for (uint32_t row = 0; row < table->count; row++) {
            MUST(parents[row] == vy_parent(world, entities[row]) &&
                     depths[row] == vy_family_of(world, vy_index_of(entities[row]))->depth,
                 "a row has its entity's parent and depth");
        }
    }
    for (uint32_t index = 0; index < size && !world->hierarchy.moved.count && !world->hierarchy.all_moved; index++) {
        const vy_family *family = vy_family_of(world, index);
        MUST(family->depth == (family->parent == VY_NO_INDEX ? 0 : vy_family_of(world, family->parent)->depth + 1),
             "a depth is right unless an ancestor is noted as moved");
    }
    return NULL;
}

static const char *check_ranks(const vy_world *world, const vy_query *query) {
    uint32_t rank = 0;
    for (size_t k = 0; k < world->entities.births.count; k++) {
        vy_entity entity = world->entities.births.items[k];
        vy_rows rows = vy_find(world, entity);
        if (!rows.table || !vy_table_matches(rows.table, query) || !vy_stores_match(world, query, entity)) continue;
        const uint32_t *ranks = rows.table->archetype.columns[query->rank->column_id + 1];
        MUST(ranks[rows.first] == rank++, "ranks that count as up to date are so");
    }
    return NULL;
}

static const char *check_queries(const vy_world *world) {
    const vy_schema *schema = world->directory.schema;
    size_t born = 0;
    for (size_t k = 0; k < world->entities.births.count; k++) {
        vy_entity entity = world->entities.births.items[k];
        born += vy_alive(world, entity) && world->entities.birth_of.items[vy_index_of(entity)] == k;
    }
    MUST(!world->entities.keeps_order || born == world->entities.alive, "the order of creation lists all the living");
    for (uint32_t id = 0; id < schema->query_count; id++) {
        const vy_query *query = schema->queries[id];
        if (!vy_query_is_fresh(world, query)) continue;
        MUST(world->queries.by_id[id].count == vy_query_count(world, query), "a count that is up to date is right");
        const char *broken = query->rank && query->rank->column_count ? check_ranks(world, query) : NULL;
        if (broken) return broken;
    }
    return NULL;
}

static const char *check_level_plan(const vy_world *world, const vy_query *query, const vy_level_plan *plan) {
    size_t rows = 0, planned = 0;
    VY_EACH_MATCH (world, query->id, match) rows += match->table->count;
    for (size_t k = 0; k < plan->levels.count; k++) {
        vy_level level = plan->levels.items[k];
        const vy_entity *entities = level.rows.table ? vy_table_entities(level.rows.table) : plan->listed.items;
        MUST(!k || plan->levels.items[k - 1].depth <= level.depth, "levels are in order of depth");
        for (uint32_t row = level.rows.first; row < level.rows.first + level.rows.count; row++, planned++)
            MUST(vy_alive(world, entities[row]) &&
                     vy_family_of(world, vy_index_of(entities[row]))->depth == level.depth,
                 "a level holds entities of its depth");
    }
    MUST(planned == (plan->in_place ? rows : vy_query_count(world, query)),
         "the levels hold every row of their system");
    return NULL;
}

static const char *check_levels(const vy_world *world) {
    const vy_schema *schema = world->directory.schema;
    const char *broken = NULL;
    for (uint32_t k = 0; !broken && k < schema->stage_count; k++) {
        if (schema->stages[k].kind != VY_STAGE_LEVELS) continue;
        const vy_query *query = &schema->systems[schema->stages[k].first].query;
        const vy_level_plan *plan = &world->levels->plans[k];
        if (plan->hierarchy_version == world->hierarchy.version &&
            vy_stamps_equal(plan->stamp, vy_stamp_query(world, query)))
            broken = check_level_plan(world, query, plan);
    }
    return broken;
}

static const char *check_inboxes(const vy_world *world) {
    const vy_schema *schema = world->directory.schema;
    for (const vy_system *system = schema->systems; system && system < schema->systems + schema->system_count;
         system++) {
        MUST(!system->receives || world->inboxes.by_id[system->inbox].count % vy_event_size(system->receives) == 0,
             "an inbox holds whole events");
    }
    return NULL;
}

const char *vy_world_validate(const vy_world *world) {
    static check *const checks[] = {check_idle,   check_tables,    check_lists,   check_edges,  check_records,
                                    check_stores, check_hierarchy, check_queries, check_levels, check_inboxes};
    const char *broken = NULL;
    for (size_t k = 0; !broken && k < sizeof checks / sizeof *checks; k++) broken = checks[k](world);
    return broken;
}
