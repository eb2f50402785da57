/* The public calls that clone an entity and that spawn a list of entities. */
#include "volery/prefab.h"

#include "finish.h"

static bool is_cloned(const vy_world *world, vy_entity original, const vy_component *component) {
    return !(component->traits & VY_TRAIT_INTERNAL) && component->storage != VY_STORAGE_SCENE &&
           vy_component_has(world, original, component);
}

vy_status vy_clone(vy_world *world, vy_entity original, vy_components changes, vy_entity *entity) {
    if (entity) *entity = 0;
    if (world->activity.running) return VY_ERROR_BUSY;
    if (!vy_alive(world, original)) return VY_ERROR_STALE;
    const vy_schema *schema = world->directory.schema;
    /* One more than can be used, so that the block is never empty. */
    size_t capacity = (size_t)schema->component_count + 1, size = capacity * sizeof(vy_component_value);
    for (uint32_t id = 0; id < schema->component_count; id++) {
        if (is_cloned(world, original, schema->components[id])) size += vy_padded(schema->components[id]->type->size);
    }
    vy_component_value *items = vy_allocate_zeroed(VY_MEMORY(world), size);
    if (!items) return VY_ERROR_MEMORY;

    vy_components copied = {items, 0};
    char *value = (char *)(items + capacity);
    for (uint32_t id = 0; id < schema->component_count; id++) {
        const vy_component *component = schema->components[id];
        if (!is_cloned(world, original, component)) continue;
        vy_component_get(world, original, component, value);
        items[copied.count++] = (vy_component_value){component, value};
        value += vy_padded(component->type->size);
    }
    vy_status status = vy_spawn(world, vy_override(copied, changes, items, (uint32_t)capacity), entity);
    vy_release(VY_MEMORY(world), items);
    return status;
}

/* It goes through the queue, where every id is known before the first entity is made. */
vy_status vy_spawn_list(vy_world *world, vy_entity_list list, vy_entity parent, vy_entity *entities) {
    if (world->activity.running) return VY_ERROR_BUSY;
    if (parent && !vy_addressable(world, parent)) return VY_ERROR_STALE;
    vy_defer_begin(world);
    vy_status queued = vy_buffer_spawn_list(vy_deferred(world), list, parent, false, entities);
    vy_status applied = vy_defer_end(world);
    return queued == VY_OK ? applied : queued;
}
