/* Writes the commands that generated code cannot write by itself: those with lists of components or with strings, and
 * those of deferred calls. A command that does not fit is dropped whole. */
#include "../storage/value.h"
#include "command.h"

bool vy_stream_grow(vy_command_buffer *buffer, vy_stream *stream, size_t more) {
    if (VY_RESERVE(VY_MEMORY(buffer->world), *stream, stream->count + more)) return true;
    /* A deferred call returns its own failure. */
    if (buffer->world->activity.running) buffer->failure = VY_ERROR_MEMORY;
    return false;
}

/* The strings of a value may lie on a body's stack, and only one thread may intern them. So their texts follow it. */
typedef struct texts {
    const char *value;
    char *to; /* null to measure them */
    size_t size;
} texts;

static bool copy_text(void *user, const vy_type *type, size_t offset) {
    texts *self = user;
    if (type->kind != VY_KIND_STRING) return true;
    const char *text = *(const char *const *)(const void *)(self->value + offset);
    size_t size = text ? strlen(text) + 1 : 1;
    if (self->to) memcpy(self->to + self->size, text ? text : "", size);
    self->size += vy_padded(size);
    return true;
}

/* Returns the bytes that they take. */
static size_t copy_texts(char *to, const vy_type *type, const void *value) {
    texts self = {value, to, 0};
    vy_value_walk(type, value, 0, copy_text, &self);
    return self.size;
}

static bool point_at_text(void *user, const vy_type *type, size_t offset) {
    texts *self = user;
    if (type->kind != VY_KIND_STRING) return true;
    const char *text = self->value + self->size;
    memcpy(self->to + offset, &text, sizeof text);
    self->size += vy_padded(strlen(text) + 1);
    return true;
}

const char *vy_point_at_texts(const vy_type *type, void *value, const char *from) {
    texts self = {from, value, 0};
    vy_value_walk(type, value, 0, point_at_text, &self);
    return from + self.size;
}

static size_t copy_texts_of(char *to, vy_component_value item) {
    return item.value && item.component->traits & VY_TRAIT_STRINGS ? copy_texts(to, item.component->type, item.value)
                                                                   : 0;
}

/* Null if it does not fit. */
static vy_command *begin(vy_command_buffer *buffer, vy_command_kind kind, vy_entity entity, uint32_t subject,
                         size_t payload) {
    size_t size = sizeof(vy_command) + payload;
    char *room = size <= UINT32_MAX ? vy_stream_claim(buffer, &buffer->streams[VY_STREAM_COMMANDS], size) : NULL;
    return room ? memcpy(room, &(vy_command){entity, (uint32_t)size, kind, subject}, sizeof(vy_command)) : NULL;
}

vy_status vy_buffer_bare(vy_command_buffer *buffer, vy_command_kind kind, vy_entity entity, vy_entity parent) {
    vy_command *command = begin(buffer, kind, entity, 0, sizeof parent);
    if (command) memcpy(command + 1, &parent, sizeof parent);
    return command ? VY_OK : VY_ERROR_MEMORY;
}

vy_status vy_buffer_edit(vy_command_buffer *buffer, vy_command_kind kind, vy_entity entity,
                         const vy_component *component, const void *value) {
    vy_component_value item = {component, kind == VY_COMMAND_REMOVE ? NULL : value ? value : component->type->defaults};
    size_t size = item.value ? component->type->size : 0;
    vy_command *command = begin(buffer, kind, entity, component->id, vy_padded(size) + copy_texts_of(NULL, item));
    if (!command) return VY_ERROR_MEMORY;
    if (size) vy_copy(command + 1, item.value, size);
    copy_texts_of((char *)(command + 1) + vy_padded(size), item);
    return VY_OK;
}

/* A body has just written the value a field at a time, and a wider load would have to wait for those stores. */
static void copy_fresh(char *to, const char *from, size_t size) {
    if (size % 4 || size > VY_CACHE_LINE) {
        memcpy(to, from, size);
        return;
    }
    for (size_t at = 0; at < size; at += 4) {
        memcpy(to + at, from + at, 4);
        __asm__("" : "+r"(at));
    }
}

/* Writes a command with `extra` bytes after its head, which are left for the caller. */
static inline __attribute__((always_inline)) vy_status put_lists(vy_command_buffer *buffer, vy_command_kind kind,
                                                                 size_t extra, vy_components give, vy_components take,
                                                                 vy_command **command) {
    size_t payload = extra + ((size_t)give.count + take.count) * sizeof(vy_command_item);
    uint32_t traits = 0;
    for (uint32_t k = 0; k < give.count; k++) {
        const vy_component *component = give.items[k].component;
        if (!vy_knows(buffer->world, component)) return VY_ERROR_ARGUMENT;
        payload += give.items[k].value ? vy_padded(component->type->size) : 0;
        traits |= component->traits;
    }
    if (!vy_components_known(buffer->world, take)) return VY_ERROR_ARGUMENT;
    for (uint32_t k = 0; traits & VY_TRAIT_STRINGS && k < give.count; k++)
        payload += copy_texts_of(NULL, give.items[k]);
    *command = begin(buffer, kind, 0, give.count, payload);
    if (!*command) return VY_ERROR_MEMORY;

    char *next = (char *)(*command + 1) + extra;
    for (uint32_t k = 0; k < give.count; k++) {
        vy_component_value given = give.items[k];
        size_t size = given.value ? given.component->type->size : 0;
        memcpy(next, &(vy_command_item){given.component->id, (uint32_t)vy_padded(size)}, sizeof(vy_command_item));
        copy_fresh(next + sizeof(vy_command_item), given.value, size);
        next += sizeof(vy_command_item) + vy_padded(size);
    }
    for (uint32_t k = 0; k < take.count; k++, next += sizeof(vy_command_item))
        memcpy(next, &(vy_command_item){take.items[k].component->id, 0}, sizeof(vy_command_item));
    for (uint32_t k = 0; traits & VY_TRAIT_STRINGS && k < give.count; k++) next += copy_texts_of(next, give.items[k]);
    return VY_OK;
}

vy_status vy_buffer_spawn(vy_command_buffer *buffer, vy_components components, vy_command **command) {
    return put_lists(buffer, VY_COMMAND_SPAWN, 0, components, VY_NO_COMPONENTS, command);
}

vy_status vy_buffer_change(vy_command_buffer *buffer, vy_command_kind kind, vy_entity entity, vy_command_change head,
                           const vy_change *change) {
    vy_command *command = NULL;
    vy_status status = put_lists(buffer, kind, sizeof head, change->give, change->take, &command);
    if (status != VY_OK) return status;
    head.how = change->how;
    head.takes = change->take.count;
    command->entity = entity;
    memcpy(command + 1, &head, sizeof head);
    return VY_OK;
}

static bool succeeds(const vy_block *block, vy_status status) {
    if (status != VY_OK) block->commands->failure = status;
    return status == VY_OK;
}

vy_entity vy_command_spawn(const vy_block *block, vy_components components) {
    vy_command_buffer *buffer = block->commands;
    vy_world *world = buffer->world;
    vy_entities *spawned = &buffer->spawned;
    vy_command *command = NULL;
    if (world->commands->ids_at_once) {
        bool fits =
            succeeds(block, vy_ids_reserve(world, 1)) && succeeds(block, vy_buffer_spawn(buffer, components, &command));
        return fits ? command->entity = vy_id_take(world) : 0;
    }
    if (!succeeds(block, VY_RESERVE(VY_MEMORY(world), *spawned, spawned->count + 1) ? VY_OK : VY_ERROR_MEMORY) ||
        !succeeds(block, put_lists(buffer, VY_COMMAND_SPAWN, 0, components, VY_NO_COMPONENTS, &command))) {
        return 0;
    }
    spawned->items[spawned->count] = 0;
    return command->entity = vy_provisional_id(buffer, spawned->count++);
}

void vy_command_assign(const vy_block *block, const vy_query *query, vy_components next, vy_components previous) {
    bool of_table = block->system->form == VY_FORM_TABLE;
    vy_command_change head = {.of.query = query};
    if (of_table) head.of.table = block->commands->table;
    succeeds(block, vy_buffer_change(block->commands, of_table ? VY_COMMAND_CHANGE_TABLE : VY_COMMAND_CHANGE_QUERY, 0,
                                     head, &(vy_change){.give = next, .take = previous}));
}

void vy_command_table(const vy_block *block, vy_command_kind kind, const vy_component *component, const void *value) {
    vy_components one = {&(vy_component_value){component, value}, 1};
    vy_change change = {.how = kind == VY_COMMAND_SET ? VY_GIVE_SHARED : VY_GIVE_AFRESH};
    *(kind == VY_COMMAND_REMOVE ? &change.take : &change.give) = one;
    succeeds(block, vy_buffer_change(block->commands, VY_COMMAND_CHANGE_TABLE, 0,
                                     (vy_command_change){.of.table = block->commands->table}, &change));
}

void vy_command_put_texts(const vy_block *block, vy_command_kind kind, vy_entity entity, const vy_component *component,
                          const void *value) {
    succeeds(block, vy_buffer_edit(block->commands, kind, entity, component, value));
}

static void put_event(const vy_block *block, uint32_t event, const vy_entity *ids, size_t ids_size, const void *value) {
    const vy_type *type = block->world->directory.schema->events[event].type;
    size_t size = ids_size + vy_padded(type->size);
    char *room = vy_stream_claim(block->commands, &block->streams[VY_STREAM_EVENTS + event],
                                 size + copy_texts(NULL, type, value));
    if (!room) return;
    memcpy(room, ids, ids_size);
    memcpy(room + ids_size, value, type->size);
    copy_texts(room + size, type, value);
}

void vy_event_put_texts(const vy_block *block, uint32_t event, vy_entity target, const void *value) {
    put_event(block, event, &target, sizeof target, value);
}

void vy_outgoing_put_texts(const vy_block *block, uint32_t event, vy_entity sender, vy_entity target,
                           const void *value) {
    const vy_entity ids[] = {sender, target};
    put_event(block, event, ids, sizeof ids, value);
}
