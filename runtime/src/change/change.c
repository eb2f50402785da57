/* Adds, sets and removes components. One entity moves to another table; a whole table is retyped, and no row moves. */
#include "change.h"

#include "../core/hash.h"

static vy_status table_after(vy_world *world, const vy_edits *edits, vy_table *table, vy_table **to) {
    vy_key key;
    *to = table;
    if (!vy_edits_key(world, edits, table, &key)) return VY_ERROR_MEMORY;
    return vy_keys_equal(key, table->archetype.key) ? VY_OK : vy_table_for_key(world, key, to);
}

static bool is_with_entry(vy_key key, vy_key original, size_t at, vy_key entry) {
    size_t end = at + entry.size;
    return key.size == original.size && memcmp(key.bytes + at, entry.bytes, entry.size) == 0 &&
           memcmp(key.bytes, original.bytes, at) == 0 &&
           memcmp(key.bytes + end, original.bytes + end, key.size - end) == 0;
}

/* For a component that the table has. Many entities tend to go the same few ways, and making and hashing a whole key
 * costs more than moving a row. */
static vy_status table_after_replacing(vy_world *world, const vy_edits *edits, vy_table *table, vy_table **to) {
    const vy_shared *old = table->archetype.columns[edits->items->component->column_id];
    vy_key entry;
    *to = table;
    if (!vy_edits_key_entry(world, edits, old, &entry)) return VY_ERROR_MEMORY;
    if (memcmp(old, entry.bytes, entry.size) == 0) return VY_OK;
    uint64_t hash = vy_hash_bytes(table->archetype.key_hash, entry.bytes, entry.size);
    vy_shared_edge *edge = &world->changes->shared_edges[hash % VY_SHARED_EDGES];
    size_t at = (size_t)((const char *)old - table->archetype.key.bytes);
    if (edge->to && edge->primary_version == world->tables.primary_version &&
        is_with_entry(edge->to->archetype.key, table->archetype.key, at, entry)) {
        *to = edge->to;
        return VY_OK;
    }
    vy_status status = table_after(world, edits, table, to);
    if (status == VY_OK) *edge = (vy_shared_edge){world->tables.primary_version, *to};
    return status;
}

vy_status vy_edge_find(vy_world *world, vy_table *table, const vy_component *component, vy_give how, const void *value,
                       vy_table **to) {
    vy_archetype *archetype = &table->archetype;
    vy_edits edits = {&(vy_edit){component, value, false, false}, 1, how, world->clock.now, 0};
    bool replaces = value && archetype->columns[component->column_id];
    table->pins++; /* it may be empty, and making a table may free those */
    vy_status status = (replaces ? table_after_replacing : table_after)(world, &edits, table, to);
    table->pins--;
    if (status != VY_OK || *to == table || (value && vy_is_keyed(component))) return status;
    if (archetype->edges_version != world->tables.primary_version)
        memset((void *)archetype->edges, 0, world->directory.schema->component_count * sizeof *archetype->edges);
    archetype->edges_version = world->tables.primary_version;
    archetype->edges[component->id] = *to;
    return VY_OK;
}

static vy_status apply_to_entity(vy_world *world, vy_entity entity, const vy_edits *edits) {
    vy_rows rows = vy_find(world, entity);
    if (!rows.table) return VY_ERROR_STALE;
    vy_table *target = NULL;
    vy_status status = table_after(world, edits, rows.table, &target);
    if (status != VY_OK) return status;
    if (target != rows.table && !vy_table_reserve(world, target, 1)) return VY_ERROR_MEMORY;
    if (!vy_edits_reserve_stores(world, edits, vy_index_of(entity))) return VY_ERROR_MEMORY;

    vy_edits_note_had(world, edits, rows);
    vy_hooks_leaving(world, edits, rows);
    if (target != rows.table) rows = (vy_rows){target, vy_table_move_row(world, rows.table, rows.first, target), 1};
    vy_edits_write(world, edits, rows);
    vy_edits_write_scene(world, edits);
    vy_hooks_arrived(world, edits, rows);
    return VY_OK;
}

vy_status vy_change_entity(vy_world *world, vy_entity entity, const vy_change *change) {
    vy_edits edits;
    vy_status status = vy_edits_prepare(world, change, false, &edits);
    return status == VY_OK ? apply_to_entity(world, entity, &edits) : status;
}

vy_status vy_change_one(vy_world *world, vy_entity entity, const vy_component *component, vy_command_kind kind,
                        const void *value) {
    vy_components one = {&(vy_component_value){component, value}, 1};
    vy_change change = {.how = kind == VY_COMMAND_SET ? VY_GIVE_VALUE : VY_GIVE_AFRESH, .created = world->clock.now};
    *(kind == VY_COMMAND_REMOVE ? &change.take : &change.give) = one;
    return vy_change_entity(world, entity, &change);
}

vy_status vy_change_stored(vy_world *world, vy_entity entity, const vy_component *component, vy_command_kind kind,
                           const void *value) {
    vy_table *table = vy_find(world, entity).table;
    vy_store *store = &world->stores.by_id[component->id];
    if (!table) return VY_ERROR_STALE;
    if (kind != VY_COMMAND_ADD && !vy_store_has(store, vy_index_of(entity))) {
        if (kind == VY_COMMAND_SET) vy_report_dropped_set(world, component);
        return VY_OK;
    }
    if (kind == VY_COMMAND_ADD && !vy_store_reserve(world, store, vy_index_of(entity))) return VY_ERROR_MEMORY;
    kind == VY_COMMAND_REMOVE ? vy_stored_remove(world, entity, component) : vy_store_put(world, store, entity, value);
    if (component->traits & VY_TRAIT_WATCHED) vy_table_touch(world, table, component->id);
    return VY_OK;
}

vy_status vy_change_entities(vy_world *world, const vy_entity *entities, size_t count, const vy_change *change) {
    vy_edits edits;
    vy_status status = vy_edits_prepare(world, change, false, &edits);
    if (status == VY_OK) vy_edits_write_scene(world, &edits);
    for (size_t k = 0; k < count && status == VY_OK; k++) {
        if (vy_find(world, entities[k]).table) status = apply_to_entity(world, entities[k], &edits);
    }
    return status;
}

static bool prepare_retype(vy_world *world, vy_table *table, const vy_edits *edits) {
    vy_key key;
    vy_retype retype = {.table = table};
    if (!vy_edits_key(world, edits, table, &key) ||
        !VY_RESERVE(VY_MEMORY(world), world->tables.retypes, world->tables.retypes.count + 1)) {
        return false;
    }
    if (!vy_keys_equal(key, table->archetype.key) &&
        !vy_archetype_derive(world, &table->archetype, table->capacity, key, &retype.archetype)) {
        return false;
    }
    world->tables.retypes.items[world->tables.retypes.count++] = retype;
    return true;
}

static vy_status finish_retypes(vy_world *world, const vy_edits *edits, bool prepared) {
    if (prepared) vy_edits_write_scene(world, edits);
    for (size_t k = 0; k < world->tables.retypes.count; k++) {
        vy_retype *retype = &world->tables.retypes.items[k];
        vy_rows rows = {retype->table, 0, retype->table->count};
        if (!prepared) {
            vy_archetype_release(world, &retype->archetype, &rows.table->archetype);
            continue;
        }
        vy_edits_note_had(world, edits, rows);
        vy_hooks_leaving(world, edits, rows);
        if (retype->archetype.columns) vy_table_retype(world, rows.table, retype->archetype);
        vy_edits_write(world, edits, rows);
        vy_hooks_arrived(world, edits, rows);
    }
    world->tables.retypes.count = 0;
    return prepared ? VY_OK : VY_ERROR_MEMORY;
}

static bool list_more(vy_world *world, const vy_entity *entities, size_t count) {
    if (!VY_RESERVE(VY_MEMORY(world), world->changes->listed, world->changes->listed.count + count)) return false;
    memcpy(world->changes->listed.items + world->changes->listed.count, entities, count * sizeof *entities);
    world->changes->listed.count += count;
    return true;
}

vy_status vy_change_table(vy_world *world, vy_table *table, const vy_change *change) {
    vy_edits edits;
    vy_status status = vy_edits_prepare(world, change, false, &edits);
    if (status != VY_OK || !table->count) return status;
    if (vy_edits_in_tables(&edits)) return finish_retypes(world, &edits, prepare_retype(world, table, &edits));
    world->changes->listed.count = 0;
    if (!list_more(world, vy_table_entities(table), table->count)) return VY_ERROR_MEMORY;
    return vy_change_entities(world, world->changes->listed.items, world->changes->listed.count, change);
}

vy_status vy_change_query(vy_world *world, const vy_query *query, const vy_change *change) {
    vy_edits edits;
    vy_status status = vy_edits_prepare(world, change, false, &edits);
    if (status != VY_OK) return status;
    if (!query->mixed && vy_edits_in_tables(&edits)) {
        bool prepared = true;
        VY_EACH_MATCH (world, query->id, match) prepared = prepared && prepare_retype(world, match->table, &edits);
        return finish_retypes(world, &edits, prepared);
    }
    world->changes->listed.count = 0;
    for (vy_iter iter = vy_query_iter(world, query); vy_iter_next(&iter);) {
        if (!list_more(world, iter.span.entities, iter.span.count)) return VY_ERROR_MEMORY;
    }
    return vy_change_entities(world, world->changes->listed.items, world->changes->listed.count, change);
}
