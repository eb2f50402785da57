/* Reads the components of entities, by id. Nothing here changes the world, so any number of threads may do it at once.
 */
#include "../core/cells.h"
#include "store.h"
#include "table.h"

bool vy_component_has(const vy_world *world, vy_entity entity, const vy_component *component) {
    const vy_table *table = vy_find(world, entity).table;
    return table && vy_is_of_entities(world, component) && vy_has(world, table->archetype.columns, entity, component);
}

vy_status vy_component_get(const vy_world *world, vy_entity entity, const vy_component *component, void *value) {
    if (!vy_is_of_entities(world, component)) return VY_ERROR_ARGUMENT;
    vy_rows rows = vy_find(world, entity);
    if (!rows.table) return VY_ERROR_STALE;
    void *const *columns = rows.table->archetype.columns;
    if (!vy_has(world, columns, entity, component)) return VY_ERROR_ABSENT;
    const vy_type *type = component->type;
    if (component->storage != VY_STORAGE_TABLE) {
        const void *stored = vy_store_find(&world->stores.by_id[component->id], vy_index_of(entity));
        vy_copy(value, stored ? stored : type->defaults, type->size);
        return VY_OK;
    }
    for (uint32_t k = 0; k < component->column_count; k++) {
        const vy_column *column = &component->columns[k];
        const char *cell = (const char *)columns[component->column_id + 1 + k] + (size_t)rows.first * column->size;
        if (vy_column_in_value(column)) vy_copy((char *)value + column->offset, cell, column->size);
    }
    for (uint32_t k = 0; component->traits & VY_TRAIT_SHARED && k < type->count; k++) {
        const vy_field *field = &type->fields[k];
        const char *shared = vy_shared_value(columns[component->column_id]);
        if (field->flags & VY_FIELD_SHARED)
            vy_copy((char *)value + field->offset, shared + field->offset, field->type->size);
    }
    return VY_OK;
}

vy_status vy_component_created(const vy_world *world, vy_entity entity, const vy_component *component, vy_tick *tick) {
    if (!vy_knows(world, component) || !(component->traits & VY_TRAIT_CREATION_TIME)) return VY_ERROR_ARGUMENT;
    if (component->storage == VY_STORAGE_SCENE) {
        *tick = world->stores.by_id[component->id].scene->created;
        return VY_OK;
    }
    vy_rows rows = vy_find(world, entity);
    if (!rows.table) return VY_ERROR_STALE;
    if (!rows.table->archetype.columns[component->column_id]) return VY_ERROR_ABSENT;
    *tick = vy_table_created(rows.table, component, rows.first);
    return VY_OK;
}

void *vy_place_find(const vy_world *world, vy_entity entity, const vy_place *place) {
    vy_rows rows = vy_find(world, entity);
    return rows.table ? vy_place_at(world, (vy_location){rows.table->archetype.columns, rows.first}, entity, place)
                      : NULL;
}

bool vy_place_get(const vy_world *world, vy_entity entity, const vy_place *place, void *value) {
    const void *field = vy_place_find(world, entity, place);
    if (field) vy_copy(value, field, place->size);
    return field != NULL;
}

vy_status vy_scene_get(const vy_world *world, const vy_component *component, void *value) {
    if (!vy_knows(world, component) || component->storage != VY_STORAGE_SCENE) return VY_ERROR_ARGUMENT;
    memcpy(value, world->stores.by_id[component->id].scene + 1, component->type->size);
    return VY_OK;
}

/* A single read is two cache misses, the second waiting on the first. For many entities, each step is taken for a whole
 * batch before the next, so that the misses overlap. */
enum { BATCH = 128, AHEAD = 2 * BATCH };

static void gather_column(const vy_location *locations, size_t count, uint32_t column_id, size_t size, char *to,
                          size_t stride) {
    const char *cells[BATCH];
    for (size_t k = 0; k < count; k++) {
        cells[k] = (const char *)locations[k].columns[column_id] + locations[k].row * size;
        __builtin_prefetch(cells[k]);
    }
    vy_cells_fetch((vy_cells){to, stride, size}, cells, count);
}

/* Returns how many it read: it stops at the first entity that has no columns to read. */
static size_t gather_batch(const vy_world *world, const vy_entity *entities, size_t count,
                           const vy_component *component, char *values) {
    vy_location locations[BATCH];
    size_t found = 0;
    for (; found < count && found < BATCH; found++) {
        uint32_t later = vy_index_of(entities[found + AHEAD < count ? found + AHEAD : found]);
        if (later < world->directory.record_count) __builtin_prefetch(&world->directory.records[later]);
        locations[found] = vy_locate(world->directory, entities[found]);
        if (!locations[found].columns[component->column_id]) break;
    }
    for (uint32_t k = 0; k < component->column_count; k++) {
        const vy_column *column = &component->columns[k];
        if (!vy_column_in_value(column)) continue;
        gather_column(locations, found, component->column_id + 1 + k, column->size, values + column->offset,
                      component->type->size);
    }
    return found;
}

vy_status vy_component_get_many(const vy_world *world, const vy_entity *entities, size_t count,
                                const vy_component *component, void *values) {
    if (!vy_knows(world, component) || component->storage == VY_STORAGE_SCENE) return VY_ERROR_ARGUMENT;
    bool in_columns = component->storage == VY_STORAGE_TABLE && !(component->traits & VY_TRAIT_SHARED);
    vy_status first = VY_OK;
    for (size_t done = 0; done < count;) {
        char *next = (char *)values + done * component->type->size;
        size_t read = in_columns ? gather_batch(world, entities + done, count - done, component, next) : 0;
        vy_status status = read ? VY_OK : vy_component_get(world, entities[done], component, next);
        if (first == VY_OK) first = status;
        done += read ? read : 1;
    }
    return first;
}
