#include "command.h"

#include "value.h"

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
        item += 1 + item->size / sizeof *item;
    }
    for (uint32_t k = 0; k < change->take.count; k++)
        *item++ = (vy_command_item){change->take.items[k].component->id, 0};
    return logged;
}

/* The caller's strings need not outlive its call. */
static bool intern_given(vy_world *world, vy_command *command) {
    vy_command_item *item = (void *)(command + 1);
    for (uint32_t k = 0; k < command->gives; k++, item += 1 + item->size / sizeof *item) {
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

static bool record(const vy_block *block, vy_command command, vy_change change) {
    vy_worker *worker = block->worker;
    if (!vy_components_known(block->world, change.give) || !vy_components_known(block->world, change.take)) {
        worker->failure = VY_ERROR_ARGUMENT;
        return false;
    }
    if (vy_command_append_change(block->world, &worker->log, command, &change)) return true;
    worker->failure = VY_ERROR_MEMORY;
    return false;
}

static void record_value(const vy_block *block, vy_command command, const void *value, size_t size) {
    vy_command *logged = vy_command_append(block->world, &block->worker->log, command, size);
    if (logged) {
        vy_copy(logged + 1, value, size);
    } else {
        block->worker->failure = VY_ERROR_MEMORY;
    }
}

vy_entity vy_record_spawn(const vy_block *block, vy_components components) {
    vy_worker *worker = block->worker;
    vy_entity entity = VY_PROVISIONAL | (uint64_t)block->world->epoch << VY_EPOCH_SHIFT |
                       (uint64_t)worker->index << VY_WORKER_SHIFT | worker->spawned.count;
    if (!VY_PUSH(VY_MEMORY(block->world), worker->spawned, entity)) {
        worker->failure = VY_ERROR_MEMORY;
        return 0;
    }
    return record(block, (vy_command){.kind = VY_COMMAND_SPAWN, .entity = entity}, (vy_change){.give = components})
               ? entity
               : 0;
}

void vy_record_destroy(const vy_block *block, vy_entity entity) {
    record(block, (vy_command){.kind = VY_COMMAND_DESTROY, .entity = entity}, (vy_change){0});
}

void vy_record_reparent(const vy_block *block, vy_entity child, vy_entity parent) {
    record(block, (vy_command){.kind = VY_COMMAND_REPARENT, .entity = child, .of.parent = parent}, (vy_change){0});
}

static void record_change(const vy_block *block, vy_entity entity, vy_change change) {
    if (block->system->form == VY_FORM_TABLE) {
        if (change.how == VY_GIVE_VALUE) change.how = VY_GIVE_SHARED;
        record(block, (vy_command){.kind = VY_COMMAND_CHANGE_TABLE, .of.table = block->worker->table}, change);
    } else {
        record(block, (vy_command){.kind = VY_COMMAND_CHANGE_ENTITY, .entity = entity}, change);
    }
}

void vy_record_add(const vy_block *block, vy_entity entity, const vy_component *component, const void *value) {
    record_change(block, entity, (vy_change){.give = {&(vy_component_value){component, value}, 1}});
}

void vy_record_set(const vy_block *block, vy_entity entity, const vy_component *component, const void *value) {
    record_change(block, entity,
                  (vy_change){.give = {&(vy_component_value){component, value}, 1}, .how = VY_GIVE_VALUE});
}

void vy_record_remove(const vy_block *block, vy_entity entity, const vy_component *component) {
    record_change(block, entity, (vy_change){.take = {&(vy_component_value){component, NULL}, 1}});
}

void vy_record_assign(const vy_block *block, const vy_query *query, vy_components next, vy_components previous) {
    record(block, (vy_command){.kind = VY_COMMAND_CHANGE_QUERY, .of.query = query},
           (vy_change){.give = next, .take = previous});
}

void vy_record_event(const vy_block *block, uint32_t event, vy_entity target, const void *value) {
    const vy_type *type = block->world->directory.schema->events[event].type;
    record_value(block, (vy_command){.kind = VY_COMMAND_EVENT, .entity = target, .of.event = event},
                 value ? value : type->defaults, type->size);
}

void vy_record_combine(const vy_block *block, const vy_binding *binding, vy_entity target, const void *value) {
    record_value(block, (vy_command){.kind = VY_COMMAND_COMBINE, .entity = target, .of.binding = binding}, value,
                 binding->place.size);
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
        field = vy_place_at(world, (vy_location){rows.table->label.slots, rows.first}, command->entity, place);
        vy_table_touch(world, rows.table, place->component);
    }
    if (field) vy_combine_into(binding->scalar, binding->combine, field, command + 1, 1);
}

static bool enqueue(vy_world *world, const vy_command *command) {
    if (!VY_RESERVE(VY_MEMORY(world), world->queue, world->queue.count + command->size)) return false;
    memcpy(world->queue.items + world->queue.count, command, command->size);
    world->queue.count += command->size;
    if (command->kind == VY_COMMAND_CHANGE_TABLE) command->of.table->pins++;
    return true;
}

void vy_commands_collect(vy_world *world, const char *begin, const char *end) {
    while (begin < end) {
        const vy_command *command = (const void *)begin;
        begin += command->size;
        if (command->kind == VY_COMMAND_COMBINE) {
            combine(world, command);
        } else if (command->kind == VY_COMMAND_EVENT) {
            if (!vy_event_post(world, command->of.event, command->entity, command + 1)) vy_note(world, VY_ERROR_MEMORY);
        } else if (!enqueue(world, command)) {
            vy_note(world, VY_ERROR_MEMORY);
        }
    }
}
