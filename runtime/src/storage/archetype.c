/* Lays an archetype out from its key, and works out once which queries it matches. */
#include "archetype.h"

#include "../core/hash.h"
#include "column.h"

static bool holds_all(const vy_world *world, void *const *columns, vy_ids ids, bool wanted) {
    for (uint32_t k = 0; k < ids.count; k++) {
        const vy_component *component = vy_component_by_id(world, ids.items[k]);
        if (component->storage == VY_STORAGE_TABLE && (columns[component->column_id] != NULL) != wanted) return false;
    }
    return true;
}

static const vy_component *component_at(const vy_world *world, const char *entry) {
    return vy_component_by_id(world, ((const vy_shared *)(const void *)entry)->component);
}

/* Adds either the columns whose cells have four bytes, or the others. */
static void lay_out(const vy_world *world, vy_archetype *archetype, bool words) {
    vy_key key = archetype->key;
    for (size_t at = 0; at < key.size; at += vy_key_entry_size(component_at(world, key.bytes + at))) {
        const vy_component *component = component_at(world, key.bytes + at);
        archetype->columns[component->column_id] = (char *)key.bytes + at;
        for (uint32_t k = 0; k < component->column_count; k++) {
            vy_table_column column = {component->column_id + 1 + k, component->columns[k].size};
            if ((column.size == sizeof(uint32_t)) == words) archetype->layout[archetype->column_count++] = column;
        }
    }
}

static void add_match(vy_archetype *archetype, vy_match match) {
    if (archetype->matched) archetype->matched[archetype->match_count] = match;
    archetype->match_count++;
}

/* With no `matched`, it only counts them. */
static void list_matches(const vy_world *world, vy_archetype *archetype) {
    const vy_schema *schema = world->directory.schema;
    uint32_t first_system = schema->query_count - schema->system_count, next = 0;
    archetype->match_count = 0;
    for (uint32_t id = 0; id < schema->query_count; id++) {
        if (!vy_bit(archetype->matches, id)) continue;
        add_match(archetype, (vy_match){.list = id});
        next += id < first_system;
    }
    for (uint32_t k = 0; k < schema->stage_count; k++) {
        const vy_stage *stage = &schema->stages[k];
        vy_match match = {.list = vy_stage_list(schema, stage), .first = next};
        for (uint32_t n = 0; n < stage->count; n++)
            match.count += vy_bit(archetype->matches, first_system + stage->first + n);
        if (match.count && stage->kind == VY_STAGE_TABLES) add_match(archetype, match);
        next += match.count;
    }
    for (size_t at = 0; at < archetype->key.size;
         at += vy_key_entry_size(component_at(world, archetype->key.bytes + at))) {
        const vy_component *component = component_at(world, archetype->key.bytes + at);
        if (component->traits & (VY_TRAIT_ONE_SHOT | VY_TRAIT_WATCHED_AFAR))
            add_match(archetype, (vy_match){.list = vy_component_list(schema, component->id)});
    }
}

static bool find_matches(vy_world *world, vy_archetype *archetype) {
    const vy_schema *schema = world->directory.schema;
    for (uint32_t id = 0; id < schema->query_count; id++) {
        const vy_query *query = schema->queries[id];
        if (holds_all(world, archetype->columns, query->required, true) &&
            holds_all(world, archetype->columns, query->excluded, false))
            vy_bit_set(archetype->matches, id);
    }
    for (uint32_t k = 0; k < schema->hook_count; k++) {
        const vy_hook *hook = &schema->hooks[k];
        archetype->hooks_deaths |= (hook->trigger == VY_ON_REMOVE || hook->trigger == VY_ON_STOP) &&
                                   !schema->systems[hook->system].marks &&
                                   vy_bit(archetype->matches, schema->systems[hook->system].query.id);
    }
    list_matches(world, archetype);
    if (!VY_ALLOCATE(world, archetype->matched, archetype->match_count)) return false;
    list_matches(world, archetype);
    return true;
}

bool vy_archetype_make(vy_world *world, vy_key key, vy_archetype *archetype) {
    const vy_schema *schema = world->directory.schema;
    size_t column_count = 1 + VY_HIERARCHY_COLUMNS, column_ids = schema->column_id_count + VY_HIERARCHY_COLUMNS;
    for (size_t at = 0; at < key.size; at += vy_key_entry_size(component_at(world, key.bytes + at)))
        column_count += component_at(world, key.bytes + at)->column_count;
    size_t words = vy_query_words(world);
    size_t pointers = vy_round_up((column_ids + schema->component_count) * sizeof(void *), sizeof(uint64_t));
    char *memory = vy_allocate_zeroed(VY_MEMORY(world), pointers + 3 * words * sizeof(uint64_t) +
                                                            column_count * sizeof(vy_table_column) + key.size);
    if (!memory) return false;

    *archetype = (vy_archetype){.columns = (void *)memory, .matches = (void *)(memory + pointers)};
    archetype->edges = (void *)(archetype->columns + column_ids);
    archetype->dirty = archetype->matches + words;
    archetype->visited = archetype->dirty + words;
    archetype->layout = (void *)(archetype->visited + words);
    char *copy = (char *)(archetype->layout + column_count);
    if (key.size) memcpy(copy, key.bytes, key.size);
    archetype->key = (vy_key){copy, key.size};
    archetype->key_hash = vy_hash_bytes(0, key.bytes, key.size);

    archetype->layout[archetype->column_count++] = (vy_table_column){VY_ENTITY_COLUMN, sizeof(vy_entity)};
    lay_out(world, archetype, true);
    if (world->hierarchy.in_rows)
        archetype->layout[archetype->column_count++] = (vy_table_column){vy_depth_column(world), sizeof(uint32_t)};
    archetype->word_end = archetype->column_count;
    if (world->hierarchy.in_rows)
        archetype->layout[archetype->column_count++] = (vy_table_column){vy_parent_column(world), sizeof(vy_entity)};
    lay_out(world, archetype, false);
    if (find_matches(world, archetype)) return true;
    vy_archetype_release(world, archetype, NULL);
    return false;
}

bool vy_archetype_derive(vy_world *world, const vy_archetype *old, size_t capacity, vy_key key,
                         vy_archetype *archetype) {
    if (!vy_archetype_make(world, key, archetype)) return false;
    for (uint32_t k = 0; k < archetype->column_count; k++) {
        vy_table_column column = archetype->layout[k];
        void **cells = &archetype->columns[column.id];
        *cells = old->columns[column.id];
        if (!*cells && !vy_column_resize(world, cells, column.id, 0, capacity, column.size)) {
            vy_archetype_release(world, archetype, old);
            return false;
        }
    }
    return true;
}

void vy_archetype_release(vy_world *world, vy_archetype *archetype, const vy_archetype *kept) {
    for (uint32_t k = 0; k < archetype->column_count; k++) {
        uint32_t column_id = archetype->layout[k].id;
        if (!kept || !kept->columns[column_id]) vy_column_release(world, archetype->columns[column_id]);
    }
    vy_release(VY_MEMORY(world), archetype->matched);
    vy_release(VY_MEMORY(world), archetype->columns);
    *archetype = (vy_archetype){0};
}
