/* Queues the spawns of a vy_entity_list. The ids that they will get can be told in advance, so each reference is filled
 * in as its command is written, and the ids are taken only when all the commands have fitted. */
#include "../storage/value.h"
#include "command.h"

typedef struct spawning {
    vy_command_buffer *buffer;
    uint32_t count;
    bool provisional;
    char *value; /* that is being filled in */
} spawning;

static vy_entity id_at(const spawning *self, uint32_t index) {
    return self->provisional ? vy_provisional_id(self->buffer, self->buffer->spawned.count + index)
                             : vy_id_coming(self->buffer->world, index);
}

/* False for a reference past the end of the list. */
static bool fill_reference(void *user, const vy_type *type, size_t offset) {
    const spawning *self = user;
    if (type->kind != VY_KIND_ENTITY) return true;
    vy_entity *entity = (void *)(self->value + offset);
    uint64_t index = vy_listed_index(*entity);
    if (index < self->count) *entity = id_at(self, (uint32_t)index);
    return index < self->count || index > UINT32_MAX;
}

static vy_status put_entity(spawning *self, const vy_listed_entity *listed, uint32_t index, vy_entity parent) {
    if (listed->parent && vy_listed_index(listed->parent) >= index) return VY_ERROR_ARGUMENT;
    vy_command *command = NULL;
    vy_status status = vy_buffer_spawn(self->buffer, listed->components, &command);
    if (status != VY_OK) return status;
    command->entity = id_at(self, index);
    vy_command_item *item = (void *)(command + 1);
    for (uint32_t left = command->subject; left; left--, item += 1 + item->size / sizeof *item) {
        const vy_component *component = vy_component_by_id(self->buffer->world, item->component);
        self->value = (char *)(item + 1);
        if (item->size && component->traits & VY_TRAIT_ENTITIES &&
            !vy_value_walk(component->type, self->value, 0, fill_reference, self)) {
            return VY_ERROR_ARGUMENT;
        }
    }
    if (listed->parent) parent = id_at(self, (uint32_t)vy_listed_index(listed->parent));
    return parent ? vy_buffer_bare(self->buffer, VY_COMMAND_REPARENT, command->entity, parent) : VY_OK;
}

vy_status vy_buffer_spawn_list(vy_command_buffer *buffer, vy_entity_list list, vy_entity parent, bool provisional,
                               vy_entity *entities) {
    vy_world *world = buffer->world;
    spawning self = {.buffer = buffer, .count = list.count, .provisional = provisional};
    vy_status status = provisional ? VY_OK : vy_ids_reserve(world, list.count);
    if (provisional && !VY_RESERVE(VY_MEMORY(world), buffer->spawned, buffer->spawned.count + list.count))
        status = VY_ERROR_MEMORY;
    size_t start = buffer->streams[VY_STREAM_COMMANDS].count;
    for (uint32_t k = 0; k < list.count && status == VY_OK; k++) status = put_entity(&self, &list.items[k], k, parent);
    if (status != VY_OK) buffer->streams[VY_STREAM_COMMANDS].count = start;

    for (uint32_t k = 0; k < list.count; k++) {
        if (entities) entities[k] = status == VY_OK ? id_at(&self, 0) : 0;
        if (status != VY_OK) continue;
        if (provisional) {
            buffer->spawned.items[buffer->spawned.count++] = 0;
        } else {
            vy_id_take(world);
        }
    }
    return status;
}

void vy_command_spawn_list(const vy_block *block, vy_entity_list list, vy_entity parent, vy_entity *entities) {
    vy_command_buffer *buffer = block->commands;
    vy_status status = vy_buffer_spawn_list(buffer, list, parent, !buffer->world->commands->ids_at_once, entities);
    if (status != VY_OK) buffer->failure = status;
}
