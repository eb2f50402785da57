/* The public calls that change components. Where nothing watches a component, they skip the general machinery. */
#include "finish.h"

static vy_status change_entity(vy_world *world, vy_entity entity, vy_change change) {
    if (world->activity.running) return VY_ERROR_BUSY;
    if (!vy_addressable(world, entity)) return VY_ERROR_STALE;
    if (world->activity.defer_depth)
        return vy_defer(world, (vy_command){.kind = VY_COMMAND_CHANGE_ENTITY, .entity = entity}, &change);
    change.created = world->clock.now;
    return vy_finish_call(world, vy_change_entity(world, entity, &change));
}

/* Whether nothing but the component's own storage needs to know of a change to it. */
static bool is_quiet(const vy_world *world, const vy_component *component) {
    return !(component->traits & (VY_TRAIT_WATCHED | VY_TRAIT_STRINGS | VY_TRAIT_SHARED)) && !world->activity.running &&
           !world->activity.defer_depth;
}

static uint32_t *quiet_sparse_place(const vy_world *world, vy_entity entity, const vy_component *component) {
    if (component->storage != VY_STORAGE_SPARSE || !is_quiet(world, component) || !vy_find(world, entity).table)
        return NULL;
    return vy_sparse_place(&world->stores.by_id[component->id], vy_index_of(entity));
}

static __attribute__((noinline)) vy_status add(vy_world *world, vy_entity entity, const vy_component *component,
                                               const void *value) {
    return change_entity(world, entity, (vy_change){.give = {&(vy_component_value){component, value}, 1}});
}

static __attribute__((noinline)) vy_status take(vy_world *world, vy_entity entity, const vy_component *component) {
    return change_entity(world, entity, (vy_change){.take = {&(vy_component_value){component, NULL}, 1}});
}

vy_status vy_component_add(vy_world *world, vy_entity entity, const vy_component *component, const void *value) {
    if (!vy_is_of_entities(world, component)) return VY_ERROR_ARGUMENT;
    vy_store *store = &world->stores.by_id[component->id];
    uint32_t *place = quiet_sparse_place(world, entity, component);
    if (!place || *place || store->count == store->capacity) return add(world, entity, component, value);
    world->queries.structure++;
    world->queries.membership++;
    vy_sparse_put(store, place, entity, value ? value : component->type->defaults);
    return VY_OK;
}

vy_status vy_component_remove(vy_world *world, vy_entity entity, const vy_component *component) {
    if (!vy_is_of_entities(world, component) || component->traits & VY_TRAIT_CORE) return VY_ERROR_ARGUMENT;
    uint32_t *place = quiet_sparse_place(world, entity, component);
    if (!place || !*place) return take(world, entity, component);
    world->queries.structure++;
    world->queries.membership++;
    vy_sparse_erase(&world->stores.by_id[component->id], place);
    return VY_OK;
}

vy_status vy_component_set(vy_world *world, vy_entity entity, const vy_component *component, const void *value) {
    if (!vy_is_of_entities(world, component)) return VY_ERROR_ARGUMENT;
    if (!value) value = component->type->defaults;
    vy_rows rows = vy_find(world, entity);
    if (rows.table && !world->activity.defer_depth && !vy_has(world, rows.table->archetype.columns, entity, component))
        return VY_ERROR_ABSENT;
    if (!rows.table || !is_quiet(world, component)) {
        return change_entity(world, entity,
                             (vy_change){.give = {&(vy_component_value){component, value}, 1}, .how = VY_GIVE_VALUE});
    }
    if (component->storage == VY_STORAGE_TABLE) {
        vy_table_fill(rows, component, value, NULL, false);
    } else {
        vy_store_put(world, &world->stores.by_id[component->id], entity, value);
    }
    return VY_OK;
}

vy_status vy_assign(vy_world *world, vy_entity entity, vy_components components) {
    return change_entity(world, entity, (vy_change){.give = components});
}

static vy_status copy_from_peer(vy_world *world, vy_entity entity, const vy_component *component, vy_entity peer) {
    vy_component_value item = {component, NULL};
    if (!vy_component_has(world, peer, component))
        return vy_change_entity(world, entity, &(vy_change){.take = {&item, 1}});
    vy_change change = {.give = {&item, 1}};
    if (component->traits & VY_TRAIT_CREATION_TIME) vy_component_created(world, peer, component, &change.created);
    item.value = world->changes->value;
    vy_component_get(world, peer, component, world->changes->value);
    /* Its hooks run, since they may pair with `on remove`; then the peer's value replaces what they made of it. */
    vy_status status = vy_change_entity(world, entity, &change);
    change.how = VY_GIVE_COPY;
    return status == VY_OK && component->traits & VY_TRAIT_WATCHED ? vy_change_entity(world, entity, &change) : status;
}

vy_status vy_catch_up(vy_world *world, vy_entity entity, vy_components components, vy_tick since, vy_entity peer) {
    if (world->activity.running || world->activity.defer_depth) return VY_ERROR_BUSY;
    if (peer && !vy_alive(world, peer)) return VY_ERROR_STALE;
    vy_status status =
        vy_change_entity(world, entity, &(vy_change){.give = components, .created = since, .catching_up = true});
    const vy_schema *schema = world->directory.schema;
    for (uint32_t id = 0; peer && peer != entity && status == VY_OK && id < schema->component_count; id++) {
        const vy_component *component = schema->components[id];
        if (component->traits & VY_TRAIT_SYNC_ON_CATCH_UP) status = copy_from_peer(world, entity, component, peer);
    }
    return vy_finish_call(world, status);
}

vy_status vy_scene_set(vy_world *world, const vy_component *component, const void *value) {
    if (!vy_knows(world, component) || component->storage != VY_STORAGE_SCENE) return VY_ERROR_ARGUMENT;
    if (world->activity.running) return VY_ERROR_BUSY;
    vy_change change = {.give = {&(vy_component_value){component, value}, 1}, .created = world->clock.now};
    return vy_change_entities(world, NULL, 0, &change);
}
