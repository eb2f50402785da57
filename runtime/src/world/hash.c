/* The hash of a world. Each fact is hashed with the entity and the name that it belongs to, and the hashes are added
 * up. So the result depends on no order and on no storage. */
#include "../change/change.h"
#include "../storage/inbox.h"
#include "../storage/value.h"

static uint64_t hash_name(const char *name) {
    return vy_hash_bytes(0, name, strlen(name));
}

static uint64_t hash_component(const vy_world *world, const vy_component *component, void *value) {
    uint64_t name = hash_name(component->type->name);
    const vy_shared *scene = world->stores.by_id[component->id].scene;
    if (scene) return vy_value_hash(vy_hash_word(name, scene->created), component->type, scene + 1);
    uint64_t sum = 0;
    for (const vy_table *table = world->tables.first; table; table = table->next) {
        const void *shared =
            component->storage == VY_STORAGE_TABLE ? table->archetype.columns[component->column_id] : NULL;
        if (component->storage == VY_STORAGE_TABLE && !shared) continue;
        for (uint32_t row = 0; row < table->count; row++) {
            vy_entity entity = vy_table_entities(table)[row];
            if (vy_component_get(world, entity, component, value) != VY_OK) continue;
            uint64_t start = vy_hash_word(name, shared ? vy_table_created(table, component, row) : 0);
            sum += vy_value_hash(vy_hash_word(start, entity), component->type, value);
        }
    }
    return sum;
}

static uint64_t hash_inbox(const vy_world *world, const vy_system *system) {
    const vy_bytes *inbox = &world->inboxes.by_id[system->inbox];
    uint64_t hash = hash_name(system->name);
    for (size_t at = 0; at < inbox->count; at += vy_event_size(system->receives)) {
        const vy_entity *target = (const void *)(inbox->items + at);
        hash = vy_value_hash(vy_hash_word(hash, *target), system->receives, target + 1);
    }
    return inbox->count ? hash : 0;
}

uint64_t vy_world_hash(vy_world *world) {
    const vy_schema *schema = world->directory.schema;
    uint64_t sum = vy_hash_word(0, world->clock.tick);
    for (const vy_table *table = world->tables.first; table; table = table->next) {
        for (uint32_t row = 0; row < table->count; row++) {
            vy_entity entity = vy_table_entities(table)[row];
            sum += vy_hash_word(vy_hash_word(1, entity), vy_parent(world, entity));
        }
    }
    for (uint32_t id = 0; id < schema->component_count; id++) {
        const vy_component *component = schema->components[id];
        if (!(component->traits & VY_TRAIT_INTERNAL)) sum += hash_component(world, component, world->changes->value);
    }
    for (uint32_t k = 0; k < schema->system_count; k++) {
        if (schema->systems[k].receives) sum += hash_inbox(world, &schema->systems[k]);
    }
    return vy_hash_word(0, sum);
}
