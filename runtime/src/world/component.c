/* The public calls that change components. Where no hook waits for a component, they skip the general machinery. */
#include "../change/move.h"
#include "finish.h"

static __attribute__((noinline)) vy_status edit(vy_world *world, vy_entity entity, const vy_component *component,
                                                vy_command_kind kind, const void *value) {
    if (world->activity.running) return VY_ERROR_BUSY;
    if (!vy_addressable(world, entity)) return VY_ERROR_STALE;
    if (world->activity.defer_depth) return vy_buffer_edit(vy_deferred(world), kind, entity, component, value);
    bool brings = kind == VY_COMMAND_ADD && component->brings;
    if (world->stores.by_id[component->id].hooked || component->traits & VY_TRAIT_STRINGS ||
        (brings && vy_brings_more(world, vy_row_of(world, entity).table, entity, component))) {
        return vy_finish_call(world, vy_change_one(world, entity, component, kind, value));
    }
    if (component->storage != VY_STORAGE_TABLE) return vy_change_stored(world, entity, component, kind, value);

    vy_rows rows = vy_row_of(world, entity);
    bool had = rows.table->archetype.columns[component->column_id] != NULL;
    vy_table *to = rows.table;
    bool by_value = value && vy_is_keyed(component);
    vy_table *known = had == (kind == VY_COMMAND_REMOVE) && !by_value ? vy_edge_known(world, to, component) : NULL;
    if (known) {
        to = known;
    } else if (had == (kind == VY_COMMAND_REMOVE) || by_value) {
        vy_status status =
            vy_edge_find(world, to, component, kind == VY_COMMAND_SET ? VY_GIVE_VALUE : VY_GIVE_AFRESH, value, &to);
        if (status != VY_OK) return status;
    }
    if (to != rows.table && !vy_table_reserve(world, to, 1)) return VY_ERROR_MEMORY;
    if (to != rows.table) rows.first = vy_table_move_row(world, rows.table, rows.first, to);
    if (known && !brings) vy_move_remember(world, rows.table, to, component);
    if (!value) return VY_OK;
    vy_table_write(to, component, value, kind == VY_COMMAND_ADD ? &world->clock.now : NULL, !had, rows.first);
    vy_table_touch(world, to, component->id);
    return VY_OK;
}

/* Adds a Sparse component that the entity lacks, or with no value removes one that it has, where all that takes is at
 * hand. Nothing has changed if it is false. */
static inline __attribute__((always_inline)) bool toggle_sparse(vy_world *world, vy_entity entity,
                                                                const vy_component *component, const void *value) {
    vy_store *store = &world->stores.by_id[component->id];
    if (component->storage != VY_STORAGE_SPARSE || !vy_find(world, entity).table || !vy_is_idle(world) ||
        store->hooked || component->brings ||
        component->traits & (VY_TRAIT_STRINGS | VY_TRAIT_WATCHED | VY_TRAIT_TRANSIENTS_APART))
        return false;
    uint32_t *place = vy_sparse_place(store, vy_index_of(entity));
    if (!place || !value == !*place || (value && store->count == store->capacity)) return false;
    value ? vy_sparse_put(store, place, entity, value) : vy_sparse_erase(store, place);
    world->queries.structure++;
    store->version++;
    return true;
}

static __attribute__((noinline)) vy_status add(vy_world *world, vy_entity entity, const vy_component *component,
                                               const void *value) {
    if (!vy_is_of_entities(world, component)) return VY_ERROR_ARGUMENT;
    return toggle_sparse(world, entity, component, value) ? VY_OK
                                                          : edit(world, entity, component, VY_COMMAND_ADD, value);
}

static __attribute__((noinline)) vy_status take(vy_world *world, vy_entity entity, const vy_component *component) {
    if (!vy_is_of_entities(world, component) || component->traits & VY_TRAIT_CORE) return VY_ERROR_ARGUMENT;
    return toggle_sparse(world, entity, component, NULL) ? VY_OK
                                                         : edit(world, entity, component, VY_COMMAND_REMOVE, NULL);
}

static __attribute__((noinline)) vy_status add_to_row(vy_world *world, vy_entity entity, const vy_component *component,
                                                      const void *value) {
    return value && vy_move_by_plan(world, entity, component, value) ? VY_OK : add(world, entity, component, value);
}

static __attribute__((noinline)) vy_status take_from_row(vy_world *world, vy_entity entity,
                                                         const vy_component *component) {
    return vy_move_by_plan(world, entity, component, NULL) ? VY_OK : take(world, entity, component);
}

/* Each kind of storage has a function of its own, so that neither pays for the registers that the other needs. */
vy_status vy_component_add(vy_world *world, vy_entity entity, const vy_component *component, const void *value) {
    if (!component) return VY_ERROR_ARGUMENT;
    if (!value) value = component->type->defaults;
    return (component->storage == VY_STORAGE_TABLE ? add_to_row : add)(world, entity, component, value);
}

vy_status vy_component_remove(vy_world *world, vy_entity entity, const vy_component *component) {
    if (!component) return VY_ERROR_ARGUMENT;
    return (component->storage == VY_STORAGE_TABLE ? take_from_row : take)(world, entity, component);
}

vy_status vy_component_set(vy_world *world, vy_entity entity, const vy_component *component, const void *value) {
    if (!vy_is_of_entities(world, component)) return VY_ERROR_ARGUMENT;
    const vy_table *table = vy_find(world, entity).table;
    if (table && !world->activity.defer_depth && !vy_has(world, table->archetype.columns, entity, component))
        return VY_ERROR_ABSENT;
    return edit(world, entity, component, VY_COMMAND_SET, value ? value : component->type->defaults);
}

vy_status vy_assign(vy_world *world, vy_entity entity, vy_components components) {
    vy_change change = {.give = components, .created = world->clock.now};
    if (world->activity.running) return VY_ERROR_BUSY;
    if (!vy_addressable(world, entity)) return VY_ERROR_STALE;
    if (world->activity.defer_depth)
        return vy_buffer_change(vy_deferred(world), VY_COMMAND_CHANGE_ENTITY, entity, (vy_command_change){0}, &change);
    return vy_finish_call(world, vy_change_entity(world, entity, &change));
}

static vy_status copy_from_peer(vy_world *world, vy_entity entity, const vy_component *component, vy_entity peer) {
    vy_component_value item = {component, NULL};
    if (!vy_component_has(world, peer, component))
        return vy_change_entity(world, entity, &(vy_change){.take = {&item, 1}});
    vy_change change = {.give = {&item, 1}};
    if (component->traits & VY_TRAIT_CREATION_TIME) vy_component_created(world, peer, component, &change.created);
    if (component->traits & VY_TRAIT_SHARED)
        change.stand_in = vy_stand_in(component, vy_row_of(world, peer).table->archetype.columns[component->column_id]);
    item.value = world->changes->value;
    vy_component_get(world, peer, component, world->changes->value);
    /* Its hooks run, since they may pair with `on remove`; then the peer's value replaces what they made of it. */
    vy_status status = vy_change_entity(world, entity, &change);
    if (component->traits & VY_TRAIT_OWNS_HANDLES) return status; /* or two entities would own the peer's */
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
