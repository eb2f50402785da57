/* Commands as bytes, and their way into the world's queue. A queued command owns all that it refers to. */
#include "../storage/inbox.h"
#include "../storage/part.h"
#include "../storage/store.h"
#include "../storage/value.h"
#include "command.h"

vy_command *vy_command_append(const vy_world *world, vy_bytes *bytes, vy_command command, size_t payload) {
    command.size = sizeof command + vy_round_up(payload, 8);
    if (!VY_RESERVE(VY_MEMORY(world), *bytes, bytes->count + command.size)) return NULL;
    bytes->count += command.size;
    return memcpy(bytes->items + bytes->count - command.size, &command, sizeof command);
}

static uint32_t value_size(vy_component_value item) {
    return item.value ? (uint32_t)vy_round_up(item.component->type->size, 8) : 0;
}

vy_command *vy_command_append_change(const vy_world *world, vy_bytes *bytes, vy_command command,
                                     const vy_change *change) {
    size_t payload = ((size_t)change->give.count + change->take.count) * sizeof(vy_command_item);
    for (uint32_t k = 0; k < change->give.count; k++) payload += value_size(change->give.items[k]);
    command.how = change->how;
    command.gives = change->give.count;
    command.takes = change->take.count;
    vy_command *written = vy_command_append(world, bytes, command, payload);
    if (!written) return NULL;

    vy_command_item *item = (void *)(written + 1);
    for (uint32_t k = 0; k < change->give.count; k++) {
        vy_component_value given = change->give.items[k];
        *item = (vy_command_item){given.component->id, value_size(given)};
        if (given.value) vy_copy(item + 1, given.value, given.component->type->size);
        item = vy_item_after(item);
    }
    for (uint32_t k = 0; k < change->take.count; k++)
        *item++ = (vy_command_item){change->take.items[k].component->id, 0};
    return written;
}

/* The caller's strings need not outlive its call. */
static bool intern_given(vy_world *world, vy_command *command) {
    vy_command_item *item = (void *)(command + 1);
    for (uint32_t k = 0; k < command->gives; k++, item = vy_item_after(item)) {
        const vy_component *component = vy_component_by_id(world, item->component);
        if (item->size && component->traits & VY_TRAIT_STRINGS && !vy_value_intern(world, component->type, item + 1)) {
            return false;
        }
    }
    return true;
}

vy_status vy_defer(vy_world *world, vy_command command, const vy_change *change) {
    if (!vy_components_known(world, change->give) || !vy_components_known(world, change->take))
        return VY_ERROR_ARGUMENT;
    size_t before = world->commands->queue.count;
    vy_command *queued = vy_command_append_change(world, &world->commands->queue, command, change);
    if (queued && intern_given(world, queued)) return VY_OK;
    world->commands->queue.count = before;
    return VY_ERROR_MEMORY;
}

static void combine(vy_world *world, const vy_command *command) {
    const vy_binding *binding = command->of.binding;
    const vy_place *place = &binding->place;
    char *field = NULL;
    if (binding->source == VY_BIND_REDUCE) {
        field = (char *)(world->stores.by_id[place->component].scene + 1) + place->offset;
    } else {
        vy_rows rows = vy_find(world, command->entity);
        if (!rows.table) return;
        field = vy_place_at(world, (vy_location){rows.table->archetype.columns, rows.first}, command->entity, place);
        vy_table_touch(world, rows.table, place->component);
    }
    if (field) vy_combine_into(binding->scalar, binding->combine, field, command + 1, 1);
}

typedef struct text_cursor {
    char *value;
    const char *next_text;
} text_cursor;

static bool point_at_text(void *user, const vy_type *type, size_t offset) {
    text_cursor *self = user;
    if (type->kind != VY_KIND_STRING) return true;
    memcpy(self->value + offset, &self->next_text, sizeof self->next_text);
    self->next_text += vy_round_up(strlen(self->next_text) + 1, 8);
    return true;
}

/* Points a written value's strings at the copies that start at `texts`, and returns where those end. */
static const char *point_at_texts(const vy_type *type, void *value, const char *texts) {
    text_cursor self = {value, texts};
    vy_value_walk(type, value, 0, point_at_text, &self);
    return self.next_text;
}

static bool intern_written(vy_world *world, vy_command *command) {
    vy_command_item *item = (void *)(command + 1);
    for (uint32_t k = 0; k < command->gives + command->takes; k++) item = vy_item_after(item);
    const char *texts = (const char *)item;
    if (texts == (const char *)command + command->size) return true;
    item = (void *)(command + 1);
    for (uint32_t k = 0; k < command->gives; k++, item = vy_item_after(item)) {
        if (item->size) texts = point_at_texts(vy_component_by_id(world, item->component)->type, item + 1, texts);
    }
    return intern_given(world, command);
}

static bool post(vy_world *world, vy_command *command) {
    const vy_event *event = &world->directory.schema->events[command->of.event];
    char *value = (char *)(command + 1);
    if (event->has_strings) point_at_texts(event->type, value, value + vy_round_up(event->type->size, 8));
    return vy_event_post(world, command->of.event, command->entity, value);
}

static bool enqueue(vy_world *world, vy_command *command) {
    if (!intern_written(world, command) ||
        !VY_RESERVE(VY_MEMORY(world), world->commands->queue, world->commands->queue.count + command->size)) {
        if (command->kind == VY_COMMAND_SPAWN && !(command->entity & VY_PROVISIONAL))
            vy_id_release(world, command->entity);
        return false;
    }
    memcpy(world->commands->queue.items + world->commands->queue.count, command, command->size);
    world->commands->queue.count += command->size;
    if (command->kind == VY_COMMAND_CHANGE_TABLE) command->of.table->pins++;
    return true;
}

void vy_commands_collect(vy_world *world, vy_segment segment) {
    for (size_t at = segment.begin; at < segment.end;) {
        vy_command *command = (void *)(segment.buffer->bytes.items + at);
        at += command->size;
        if (command->kind == VY_COMMAND_COMBINE) {
            combine(world, command);
        } else if (!(command->kind == VY_COMMAND_EVENT ? post(world, command) : enqueue(world, command))) {
            vy_fail(world, VY_ERROR_MEMORY);
        }
    }
}

void vy_commands_reset(vy_world *world) {
    for (uint32_t k = 0; k < world->options.threads; k++) {
        vy_command_buffer *buffer = &world->commands->buffers[k];
        vy_fail(world, buffer->failure);
        buffer->failure = VY_OK;
        buffer->bytes.count = buffer->segments.count = 0;
    }
}

static bool init(vy_world *world) {
    size_t size = world->options.threads * sizeof(vy_command_buffer);
    vy_command_buffer *buffers = world->commands->buffers = vy_allocate_aligned(VY_MEMORY(world), size, VY_CACHE_LINE);
    for (uint32_t k = 0; buffers && k < world->options.threads; k++)
        buffers[k] = (vy_command_buffer){.world = world, .thread = k};
    return buffers != NULL;
}

static void release(vy_world *world) {
    for (uint32_t k = 0; world->commands->buffers && k < world->options.threads; k++) {
        const vy_command_buffer *buffer = &world->commands->buffers[k];
        vy_release(VY_MEMORY(world), buffer->bytes.items);
        vy_release(VY_MEMORY(world), buffer->segments.items);
        vy_release(VY_MEMORY(world), buffer->spawned.items);
    }
}

/* No command waits between calls, so there is nothing to save. */
const vy_part vy_commands_part = {
    VY_POINTED_PART(commands),
    VY_MEMBERS(VY_OWNED(vy_commands, buffers), VY_OWNED(vy_commands, segments), VY_OWNED(vy_commands, queue),
               VY_OTHER(vy_commands, ids_at_once)),
    .kept_on_load = true,
    .init = init,
    .release = release,
};
