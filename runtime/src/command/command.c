/* Commands as bytes, and their way into the world's queue. */
#include "command.h"

#include "../storage/value.h"

vy_command *vy_command_append(const vy_world *world, vy_bytes *log, vy_command command, size_t payload) {
    command.size = sizeof command + vy_round_up(payload, 8);
    if (!VY_RESERVE(VY_MEMORY(world), *log, log->count + command.size)) return NULL;
    log->count += command.size;
    return memcpy(log->items + log->count - command.size, &command, sizeof command);
}

static uint32_t value_size(vy_component_value item) {
    return item.value ? (uint32_t)vy_round_up(item.component->type->size, 8) : 0;
}

vy_command *vy_command_append_change(const vy_world *world, vy_bytes *log, vy_command command,
                                     const vy_change *change) {
    size_t payload = ((size_t)change->give.count + change->take.count) * sizeof(vy_command_item);
    for (uint32_t k = 0; k < change->give.count; k++) payload += value_size(change->give.items[k]);
    command.how = change->how;
    command.gives = change->give.count;
    command.takes = change->take.count;
    vy_command *logged = vy_command_append(world, log, command, payload);
    if (!logged) return NULL;

    vy_command_item *item = (void *)(logged + 1);
    for (uint32_t k = 0; k < change->give.count; k++) {
        vy_component_value given = change->give.items[k];
        *item = (vy_command_item){given.component->id, value_size(given)};
        if (given.value) vy_copy(item + 1, given.value, given.component->type->size);
        item = vy_item_after(item);
    }
    for (uint32_t k = 0; k < change->take.count; k++)
        *item++ = (vy_command_item){change->take.items[k].component->id, 0};
    return logged;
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
    size_t before = world->queue.count;
    vy_command *queued = vy_command_append_change(world, &world->queue, command, change);
    if (queued && intern_given(world, queued)) return VY_OK;
    world->queue.count = before;
    return VY_ERROR_MEMORY;
}

static void combine(vy_world *world, const vy_command *command) {
    const vy_binding *binding = command->of.binding;
    const vy_place *place = &binding->place;
    char *field = NULL;
    if (binding->source == VY_BIND_REDUCE) {
        field = (char *)(world->stores[place->component].scene + 1) + place->offset;
    } else {
        vy_rows rows = vy_find(world, command->entity);
        if (!rows.table) return;
        field = vy_place_at(world, (vy_location){rows.table->label.columns, rows.first}, command->entity, place);
        vy_table_touch(world, rows.table, place->component);
    }
    if (field) vy_combine_into(binding->scalar, binding->combine, field, command + 1, 1);
}

typedef struct reunion {
    char *value;
    const char *next_text;
} reunion;

static bool point_at_text(void *user, const vy_type *type, size_t offset) {
    reunion *self = user;
    if (type->kind != VY_KIND_STRING) return true;
    memcpy(self->value + offset, &self->next_text, sizeof self->next_text);
    self->next_text += vy_round_up(strlen(self->next_text) + 1, 8);
    return true;
}

/* Points a logged value's strings at the copies that start at `texts`, and returns where those end. */
static const char *reunite(const vy_type *type, void *value, const char *texts) {
    reunion self = {value, texts};
    vy_value_walk(type, value, 0, point_at_text, &self);
    return self.next_text;
}

static bool intern_logged(vy_world *world, vy_command *command) {
    vy_command_item *item = (void *)(command + 1);
    for (uint32_t k = 0; k < command->gives + command->takes; k++) item = vy_item_after(item);
    const char *texts = (const char *)item;
    if (texts == (const char *)command + command->size) return true;
    item = (void *)(command + 1);
    for (uint32_t k = 0; k < command->gives; k++, item = vy_item_after(item)) {
        if (item->size) texts = reunite(vy_component_by_id(world, item->component)->type, item + 1, texts);
    }
    return intern_given(world, command);
}

static bool post(vy_world *world, vy_command *command) {
    const vy_event *event = &world->directory.schema->events[command->of.event];
    char *value = (char *)(command + 1);
    if (event->has_strings) reunite(event->type, value, value + vy_round_up(event->type->size, 8));
    return vy_event_post(world, command->of.event, command->entity, value);
}

static bool enqueue(vy_world *world, vy_command *command) {
    if (!intern_logged(world, command) ||
        !VY_RESERVE(VY_MEMORY(world), world->queue, world->queue.count + command->size)) {
        if (command->kind == VY_COMMAND_SPAWN && !(command->entity & VY_PROVISIONAL))
            vy_id_release(world, command->entity);
        return false;
    }
    memcpy(world->queue.items + world->queue.count, command, command->size);
    world->queue.count += command->size;
    if (command->kind == VY_COMMAND_CHANGE_TABLE) command->of.table->pins++;
    return true;
}

void vy_commands_collect(vy_world *world, char *begin, const char *end) {
    while (begin < end) {
        vy_command *command = (void *)begin;
        begin += command->size;
        if (command->kind == VY_COMMAND_COMBINE) {
            combine(world, command);
        } else if (!(command->kind == VY_COMMAND_EVENT ? post(world, command) : enqueue(world, command))) {
            vy_note(world, VY_ERROR_MEMORY);
        }
    }
}
