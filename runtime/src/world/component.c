/* The public calls that read and change components. */
#include "../command/command.h"

static vy_status change_entity(vy_world *world, vy_entity entity, vy_change change) {
    if (world->running) return VY_ERROR_BUSY;
    if (!vy_addressable(world, entity)) return VY_ERROR_STALE;
    if (world->defer) return vy_defer(world, (vy_command){.kind = VY_COMMAND_CHANGE_ENTITY, .entity = entity}, &change);
    change.created = world->now;
    return vy_settle(world, vy_change_entity(world, entity, &change));
}

static bool is_of_entities(const vy_world *world, const vy_component *component) {
    return vy_knows(world, component) && component->storage != VY_STORAGE_SCENE;
}

/* Nothing but its own storage needs to know of a change to it. */
static bool is_quiet(const vy_world *world, const vy_component *component) {
    return !(component->traits & (VY_TRAIT_WATCHED | VY_TRAIT_STRINGS | VY_TRAIT_SHARED)) && !world->running &&
           !world->defer;
}

static uint32_t *quiet_sparse_place(const vy_world *world, vy_entity entity, const vy_component *component) {
    if (component->storage != VY_STORAGE_SPARSE || !is_quiet(world, component) || !vy_find(world, entity).table)
        return NULL;
    return vy_sparse_place(&world->stores[component->id], vy_index_of(entity));
}

static __attribute__((noinline)) vy_status add(vy_world *world, vy_entity entity, const vy_component *component,
                                               const void *value) {
    return change_entity(world, entity, (vy_change){.give = {&(vy_component_value){component, value}, 1}});
}

static __attribute__((noinline)) vy_status take(vy_world *world, vy_entity entity, const vy_component *component) {
    return change_entity(world, entity, (vy_change){.take = {&(vy_component_value){component, NULL}, 1}});
}

vy_status vy_component_add(vy_world *world, vy_entity entity, const vy_component *component, const void *value) {
    if (!is_of_entities(world, component)) return VY_ERROR_ARGUMENT;
    vy_store *store = &world->stores[component->id];
    uint32_t *place = quiet_sparse_place(world, entity, component);
    if (!place || *place || store->count == store->capacity) return add(world, entity, component, value);
    world->structure++;
    world->membership++;
    vy_sparse_put(store, place, entity, value ? value : component->type->defaults);
    return VY_OK;
}

vy_status vy_component_remove(vy_world *world, vy_entity entity, const vy_component *component) {
    if (!is_of_entities(world, component) || component->traits & VY_TRAIT_CORE) return VY_ERROR_ARGUMENT;
    uint32_t *place = quiet_sparse_place(world, entity, component);
    if (!place || !*place) return take(world, entity, component);
    world->structure++;
    world->membership++;
    vy_sparse_erase(&world->stores[component->id], place);
    return VY_OK;
}

vy_status vy_component_set(vy_world *world, vy_entity entity, const vy_component *component, const void *value) {
    if (!is_of_entities(world, component)) return VY_ERROR_ARGUMENT;
    if (!value) value = component->type->defaults;
    vy_rows rows = vy_find(world, entity);
    if (rows.table && !world->defer && !vy_has(world, rows.table->label.columns, entity, component))
        return VY_ERROR_ABSENT;
    if (!rows.table || !is_quiet(world, component)) {
        return change_entity(world, entity,
                             (vy_change){.give = {&(vy_component_value){component, value}, 1}, .how = VY_GIVE_VALUE});
    }
    if (component->storage == VY_STORAGE_TABLE) {
        vy_table_fill(rows, component, value, false);
    } else {
        vy_store_put(world, &world->stores[component->id], entity, value);
    }
    return VY_OK;
}

vy_status vy_assign(vy_world *world, vy_entity entity, vy_components components) {
    return change_entity(world, entity, (vy_change){.give = components});
}

bool vy_component_has(const vy_world *world, vy_entity entity, const vy_component *component) {
    const vy_table *table = vy_find(world, entity).table;
    return table && is_of_entities(world, component) && vy_has(world, table->label.columns, entity, component);
}

vy_status vy_component_get(const vy_world *world, vy_entity entity, const vy_component *component, void *value) {
    if (!is_of_entities(world, component)) return VY_ERROR_ARGUMENT;
    vy_rows rows = vy_find(world, entity);
    if (!rows.table) return VY_ERROR_STALE;
    void *const *columns = rows.table->label.columns;
    if (!vy_has(world, columns, entity, component)) return VY_ERROR_ABSENT;
    const vy_type *type = component->type;
    if (component->storage != VY_STORAGE_TABLE) {
        const void *stored = vy_store_find(&world->stores[component->id], vy_index_of(entity));
        vy_copy(value, stored ? stored : type->defaults, type->size);
        return VY_OK;
    }
    for (uint32_t k = 0; k < component->column_count; k++) {
        const vy_column *column = &component->columns[k];
        const char *cell = (const char *)columns[component->column_id + 1 + k] + (size_t)rows.first * column->size;
        if (column->offset != VY_UNSAVED) vy_copy((char *)value + column->offset, cell, column->size);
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
    const void *shared = world->stores[component->id].scene;
    if (!shared) {
        const vy_table *table = vy_find(world, entity).table;
        if (!table) return VY_ERROR_STALE;
        shared = table->label.columns[component->column_id];
    }
    if (shared) *tick = vy_created(shared);
    return shared ? VY_OK : VY_ERROR_ABSENT;
}

bool vy_place_get(const vy_world *world, vy_entity entity, const vy_place *place, void *value) {
    vy_rows rows = vy_find(world, entity);
    const char *field =
        rows.table ? vy_place_at(world, (vy_location){rows.table->label.columns, rows.first}, entity, place) : NULL;
    if (field) vy_copy(value, field, place->size);
    return field != NULL;
}

static vy_status copy_from_peer(vy_world *world, vy_entity entity, const vy_component *component, vy_entity peer) {
    vy_component_value item = {component, NULL};
    if (!vy_component_has(world, peer, component))
        return vy_change_entity(world, entity, &(vy_change){.take = {&item, 1}});
    vy_change change = {.give = {&item, 1}};
    if (component->traits & VY_TRAIT_CREATION_TIME) vy_component_created(world, peer, component, &change.created);
    item.value = world->peer_value;
    vy_component_get(world, peer, component, world->peer_value);
    /* Its hooks run, since they may pair with `on remove`; then the peer's value replaces what they made of it. */
    vy_status status = vy_change_entity(world, entity, &change);
    change.how = VY_GIVE_COPY;
    return status == VY_OK && component->traits & VY_TRAIT_WATCHED ? vy_change_entity(world, entity, &change) : status;
}

vy_status vy_catch_up(vy_world *world, vy_entity entity, vy_components components, vy_tick since, vy_entity peer) {
    if (world->running || world->defer) return VY_ERROR_BUSY;
    if (peer && !vy_alive(world, peer)) return VY_ERROR_STALE;
    vy_status status =
        vy_change_entity(world, entity, &(vy_change){.give = components, .created = since, .catching_up = true});
    const vy_schema *schema = world->directory.schema;
    for (uint32_t id = 0; peer && peer != entity && status == VY_OK && id < schema->component_count; id++) {
        const vy_component *component = schema->components[id];
        if (component->traits & VY_TRAIT_SYNC_ON_CATCH_UP) status = copy_from_peer(world, entity, component, peer);
    }
    return vy_settle(world, status);
}

vy_status vy_scene_set(vy_world *world, const vy_component *component, const void *value) {
    if (!vy_knows(world, component) || component->storage != VY_STORAGE_SCENE) return VY_ERROR_ARGUMENT;
    if (world->running) return VY_ERROR_BUSY;
    vy_change change = {.give = {&(vy_component_value){component, value}, 1}, .created = world->now};
    return vy_change_entities(world, NULL, 0, &change);
}

vy_status vy_scene_get(const vy_world *world, const vy_component *component, void *value) {
    if (!vy_knows(world, component) || component->storage != VY_STORAGE_SCENE) return VY_ERROR_ARGUMENT;
    memcpy(value, world->stores[component->id].scene + 1, component->type->size);
    return VY_OK;
}
