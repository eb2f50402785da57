#include "change.h"

static bool key_stays(const vy_world *world, const vy_table *table) {
    return world->key.count == table->label.key_size && !memcmp(world->key.items, table->label.key, world->key.count);
}

static vy_status apply_to_entity(vy_world *world, vy_entity entity, const vy_change *change) {
    vy_rows rows = vy_find(world, entity);
    if (!rows.table) return VY_ERROR_STALE;
    if (!vy_edits_key(world, rows.table, change)) return VY_ERROR_MEMORY;
    vy_table *target = rows.table;
    if (!key_stays(world, rows.table)) {
        vy_status status = vy_table_for_key(world, world->key.items, world->key.count, &target);
        if (status != VY_OK) return status;
        if (!vy_table_reserve(world, target, 1)) return VY_ERROR_MEMORY;
    }
    if (!vy_edits_reserve_stores(world, vy_index_of(entity))) return VY_ERROR_MEMORY;

    vy_edits_note_had(world, rows);
    vy_hooks_leaving(world, rows, change);
    if (target != rows.table) rows = (vy_rows){target, vy_table_move_row(world, rows.table, rows.first, target), 1};
    vy_edits_write(world, rows, change);
    vy_edits_write_scene(world, change);
    vy_hooks_arrived(world, rows, change);
    return VY_OK;
}

vy_status vy_change_entity(vy_world *world, vy_entity entity, const vy_change *change) {
    vy_status status = vy_edits_prepare(world, change, false);
    return status == VY_OK ? apply_to_entity(world, entity, change) : status;
}

vy_status vy_change_entities(vy_world *world, const vy_entity *entities, size_t count, const vy_change *change) {
    vy_status status = vy_edits_prepare(world, change, false);
    if (status == VY_OK) vy_edits_write_scene(world, change);
    for (size_t k = 0; k < count && status == VY_OK; k++) {
        if (vy_find(world, entities[k]).table) status = apply_to_entity(world, entities[k], change);
    }
    return status;
}

static bool prepare_relabel(vy_world *world, vy_table *table, const vy_change *change) {
    vy_relabel relabel = {.table = table};
    if (!vy_edits_key(world, table, change) ||
        !VY_RESERVE(VY_MEMORY(world), world->relabels, world->relabels.count + 1)) {
        return false;
    }
    if (!key_stays(world, table) &&
        !vy_label_prepare(world, table, world->key.items, world->key.count, &relabel.label)) {
        return false;
    }
    world->relabels.items[world->relabels.count++] = relabel;
    return true;
}

static vy_status finish_relabels(vy_world *world, const vy_change *change, bool prepared) {
    if (prepared) vy_edits_write_scene(world, change);
    for (size_t k = 0; k < world->relabels.count; k++) {
        vy_relabel *relabel = &world->relabels.items[k];
        vy_rows rows = {relabel->table, 0, relabel->table->count};
        if (!prepared) {
            vy_label_release(world, &relabel->label, &rows.table->label);
            continue;
        }
        vy_edits_note_had(world, rows);
        vy_hooks_leaving(world, rows, change);
        if (relabel->label.columns) vy_table_relabel(world, rows.table, relabel->label);
        vy_edits_write(world, rows, change);
        vy_hooks_arrived(world, rows, change);
    }
    world->relabels.count = 0;
    return prepared ? VY_OK : VY_ERROR_MEMORY;
}

static bool list_more(vy_world *world, const vy_entity *entities, size_t count) {
    if (!VY_RESERVE(VY_MEMORY(world), world->list, world->list.count + count)) return false;
    memcpy(world->list.items + world->list.count, entities, count * sizeof *entities);
    world->list.count += count;
    return true;
}

vy_status vy_change_table(vy_world *world, vy_table *table, const vy_change *change) {
    vy_status status = vy_edits_prepare(world, change, false);
    if (status != VY_OK || !table->count) return status;
    if (vy_edits_in_tables(world)) return finish_relabels(world, change, prepare_relabel(world, table, change));
    world->list.count = 0;
    if (!list_more(world, vy_table_entities(table), table->count)) return VY_ERROR_MEMORY;
    return vy_change_entities(world, world->list.items, world->list.count, change);
}

vy_status vy_change_query(vy_world *world, const vy_query *query, const vy_change *change) {
    vy_status status = vy_edits_prepare(world, change, false);
    if (status != VY_OK) return status;
    if (!query->mixed && vy_edits_in_tables(world)) {
        bool prepared = true;
        for (vy_table *table = world->first_table; table && prepared; table = table->next) {
            if (vy_table_matches(table, query)) prepared = prepare_relabel(world, table, change);
        }
        return finish_relabels(world, change, prepared);
    }
    world->list.count = 0;
    for (vy_iter iter = vy_query_iter(world, query); vy_iter_next(&iter);) {
        if (!list_more(world, iter.span.entities, iter.span.count)) return VY_ERROR_MEMORY;
    }
    return vy_change_entities(world, world->list.items, world->list.count, change);
}
