/* Provisional ids. Ids that depended on which thread ran first would differ from run to run. So a body's spawn returns
 * a provisional id, and the flush gives out the real ones in the queue's order. */
#include "../storage/inbox.h"
#include "../storage/store.h"
#include "../storage/value.h"
#include "command.h"

static vy_entity *entry_of(const vy_world *world, vy_entity entity) {
    uint32_t worker = entity >> VY_WORKER_SHIFT & (VY_MAX_THREADS - 1);
    if ((entity >> VY_EPOCH_SHIFT & VY_EPOCH_MASK) != world->clock.epoch || worker >= world->options.threads)
        return NULL;
    const vy_entities *spawned = &world->commands->buffers[worker].spawned;
    return vy_index_of(entity) < spawned->count ? &spawned->items[vy_index_of(entity)] : NULL;
}

vy_entity vy_resolve(const vy_world *world, vy_entity entity) {
    if (!(entity & VY_PROVISIONAL)) return entity;
    const vy_entity *entry = entry_of(world, entity);
    return entry ? *entry : entity;
}

typedef struct resolving {
    const vy_world *world;
    char *value;
} resolving;

static bool resolve_leaf(void *user, const vy_type *type, size_t offset) {
    const resolving *self = user;
    vy_entity *entity = (void *)(self->value + offset);
    if (type->kind == VY_KIND_ENTITY) *entity = vy_resolve(self->world, *entity);
    return true;
}

void vy_resolve_value(const vy_world *world, const vy_type *type, void *value) {
    vy_value_walk(type, value, 0, resolve_leaf, &(resolving){world, value});
}

static void resolve_values(const vy_world *world, const vy_type *type, char *values, size_t count) {
    if (type->kind == VY_KIND_ENTITY) {
        vy_entity *entities = (void *)values;
        for (size_t k = 0; k < count; k++) {
            if (entities[k] & VY_PROVISIONAL) entities[k] = vy_resolve(world, entities[k]);
        }
    } else if (type->kind == VY_KIND_STRUCT || type->kind == VY_KIND_ARRAY || type->kind == VY_KIND_OPTIONAL) {
        for (size_t k = 0; k < count; k++) vy_resolve_value(world, type, values + k * type->size);
    }
}

static void resolve_component(const vy_world *world, const vy_component *component) {
    const vy_store *store = &world->stores.by_id[component->id];
    if (component->storage == VY_STORAGE_SCENE) vy_resolve_value(world, component->type, store->scene + 1);
    if (component->storage == VY_STORAGE_SPARSE) resolve_values(world, component->type, store->values, store->count);
    for (size_t k = 0; component->storage == VY_STORAGE_MAP && k < store->pages.count; k++) {
        vy_map_page *page = store->pages.items[k];
        if (page) resolve_values(world, component->type, page->values, (size_t)__builtin_popcountll(page->present));
    }
    for (vy_table *table = world->tables.first; component->storage == VY_STORAGE_TABLE && table; table = table->next) {
        for (uint32_t k = 0; table->archetype.columns[component->column_id] && k < component->column_count; k++) {
            resolve_values(world, component->columns[k].type, table->archetype.columns[component->column_id + 1 + k],
                           table->count);
        }
    }
}

static void resolve_stored(const vy_world *world) {
    const vy_schema *schema = world->directory.schema;
    for (uint32_t id = 0; id < schema->component_count; id++) {
        if (schema->components[id]->traits & VY_TRAIT_ENTITIES) resolve_component(world, schema->components[id]);
    }
    for (uint32_t k = 0; schema->inbox_count && k < schema->system_count; k++) {
        const vy_type *type = schema->systems[k].receives;
        const vy_bytes *inbox = &world->inboxes.by_id[schema->systems[k].inbox];
        for (size_t at = 0; type && at < inbox->count; at += vy_event_size(type)) {
            vy_entity *target = (void *)(inbox->items + at);
            *target = vy_resolve(world, *target);
            vy_resolve_value(world, type, target + 1);
        }
    }
}

void vy_provisional_resolve(vy_world *world, vy_bytes commands) {
    bool any = false;
    for (size_t at = 0; at < commands.count;) {
        vy_command *command = (void *)(commands.items + at);
        at += command->size;
        if (command->kind != VY_COMMAND_SPAWN || !(command->entity & VY_PROVISIONAL)) continue;
        vy_status status = vy_ids_reserve(world, 1);
        vy_fail(world, status);
        vy_entity *entry = entry_of(world, command->entity);
        *entry = command->entity = status == VY_OK ? vy_id_take(world) : 0;
        any = true;
    }
    if (any) resolve_stored(world);
}

void vy_provisional_forget(vy_world *world) {
    for (uint32_t k = 0; k < world->options.threads; k++) world->commands->buffers[k].spawned.count = 0;
    world->clock.epoch = (world->clock.epoch + 1) & VY_EPOCH_MASK;
}
