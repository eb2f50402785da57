/* What a running body writes to its thread's command buffer. A command that does not fit is dropped whole, and the step
 * returns the error. */
#include "../storage/value.h"
#include "command.h"

typedef struct texts {
    const vy_block *block;
    const char *value;
} texts;

static bool append_text(void *user, const vy_type *type, size_t offset) {
    if (type->kind != VY_KIND_STRING) return true;
    const texts *self = user;
    const char *text = *(const char *const *)(const void *)(self->value + offset);
    size_t length = text ? strlen(text) : 0;
    size_t size = vy_round_up(length + 1, 8);
    vy_bytes *bytes = &self->block->commands->bytes;
    if (!VY_RESERVE(VY_MEMORY(self->block->world), *bytes, bytes->count + size)) return false;
    memcpy(bytes->items + bytes->count, text ? text : "", length + 1);
    bytes->count += size;
    return true;
}

/* A body's strings may lie on its stack, and only one thread may intern. So their texts follow the command, which is
 * at `start` in the buffer. Returns the command, or null after taking it out again. */
static vy_command *append_texts(const vy_block *block, size_t start, const vy_type *type, const void *value) {
    vy_bytes *bytes = &block->commands->bytes;
    if (!vy_value_walk(type, value, 0, append_text, &(texts){block, value})) {
        bytes->count = start;
        return NULL;
    }
    vy_command *command = (void *)(bytes->items + start);
    command->size = bytes->count - start;
    return command;
}

static vy_command *append(const vy_block *block, vy_command command, vy_change change) {
    vy_command_buffer *buffer = block->commands;
    if (!vy_components_known(block->world, change.give) || !vy_components_known(block->world, change.take)) {
        buffer->failure = VY_ERROR_ARGUMENT;
        return NULL;
    }
    size_t start = buffer->bytes.count;
    vy_command *written = vy_command_append_change(block->world, &buffer->bytes, command, &change);
    for (uint32_t k = 0; written && k < change.give.count; k++) {
        vy_component_value given = change.give.items[k];
        if (given.value && given.component->traits & VY_TRAIT_STRINGS)
            written = append_texts(block, start, given.component->type, given.value);
    }
    if (!written) buffer->failure = VY_ERROR_MEMORY;
    return written;
}

static bool append_value(const vy_block *block, vy_command command, const void *value, size_t size) {
    vy_command *written = vy_command_append(block->world, &block->commands->bytes, command, size);
    if (written) {
        vy_copy(written + 1, value, size);
    } else {
        block->commands->failure = VY_ERROR_MEMORY;
    }
    return written != NULL;
}

/* Replacing provisional ids takes a walk of the world, which a hook on a single entity cannot afford. */
static vy_entity spawn_with_real_id(const vy_block *block, vy_components components) {
    vy_command_buffer *buffer = block->commands;
    vy_world *world = buffer->world;
    bool has_segment = VY_RESERVE(VY_MEMORY(world), buffer->segments, buffer->segments.count + 1) &&
                       VY_RESERVE(VY_MEMORY(world), world->commands->segments,
                                  world->commands->segments.count + buffer->segments.count + 1);
    vy_status status = has_segment ? vy_ids_reserve(world, 1) : VY_ERROR_MEMORY;
    if (status != VY_OK) {
        buffer->failure = status;
        return 0;
    }
    vy_command *written = append(block, (vy_command){.kind = VY_COMMAND_SPAWN}, (vy_change){.give = components});
    return written ? written->entity = vy_id_take(world) : 0;
}

vy_entity vy_command_spawn(const vy_block *block, vy_components components) {
    if (block->world->commands->ids_at_once) return spawn_with_real_id(block, components);
    vy_command_buffer *buffer = block->commands;
    vy_entity entity = VY_PROVISIONAL | (uint64_t)block->world->clock.epoch << VY_EPOCH_SHIFT |
                       (uint64_t)buffer->thread << VY_WORKER_SHIFT | buffer->spawned.count;
    if (!VY_PUSH(VY_MEMORY(block->world), buffer->spawned, entity)) {
        buffer->failure = VY_ERROR_MEMORY;
        return 0;
    }
    return append(block, (vy_command){.kind = VY_COMMAND_SPAWN, .entity = entity}, (vy_change){.give = components})
               ? entity
               : 0;
}

void vy_command_destroy(const vy_block *block, vy_entity entity) {
    append(block, (vy_command){.kind = VY_COMMAND_DESTROY, .entity = entity}, (vy_change){0});
}

void vy_command_reparent(const vy_block *block, vy_entity child, vy_entity parent) {
    append(block, (vy_command){.kind = VY_COMMAND_REPARENT, .entity = child, .of.parent = parent}, (vy_change){0});
}

static void append_change(const vy_block *block, vy_entity entity, vy_change change) {
    if (block->system->form == VY_FORM_TABLE) {
        if (change.how == VY_GIVE_VALUE) change.how = VY_GIVE_SHARED;
        append(block, (vy_command){.kind = VY_COMMAND_CHANGE_TABLE, .of.table = block->commands->table}, change);
    } else {
        append(block, (vy_command){.kind = VY_COMMAND_CHANGE_ENTITY, .entity = entity}, change);
    }
}

void vy_command_add(const vy_block *block, vy_entity entity, const vy_component *component, const void *value) {
    append_change(block, entity, (vy_change){.give = {&(vy_component_value){component, value}, 1}});
}

void vy_command_set(const vy_block *block, vy_entity entity, const vy_component *component, const void *value) {
    append_change(block, entity,
                  (vy_change){.give = {&(vy_component_value){component, value}, 1}, .how = VY_GIVE_VALUE});
}

void vy_command_remove(const vy_block *block, vy_entity entity, const vy_component *component) {
    append_change(block, entity, (vy_change){.take = {&(vy_component_value){component, NULL}, 1}});
}

void vy_command_assign(const vy_block *block, const vy_query *query, vy_components next, vy_components previous) {
    append(block, (vy_command){.kind = VY_COMMAND_CHANGE_QUERY, .of.query = query},
           (vy_change){.give = next, .take = previous});
}

void vy_command_send(const vy_block *block, uint32_t event, vy_entity target, const void *value) {
    const vy_event *sent = &block->world->directory.schema->events[event];
    if (!value) value = sent->type->defaults;
    size_t start = block->commands->bytes.count;
    vy_command command = {.kind = VY_COMMAND_EVENT, .entity = target, .of.event = event};
    if (append_value(block, command, value, sent->type->size) && sent->has_strings &&
        !append_texts(block, start, sent->type, value)) {
        block->commands->failure = VY_ERROR_MEMORY;
    }
}

void vy_command_combine(const vy_block *block, const vy_binding *binding, vy_entity target, const void *value) {
    append_value(block, (vy_command){.kind = VY_COMMAND_COMBINE, .entity = target, .of.binding = binding}, value,
                 binding->place.size);
}
