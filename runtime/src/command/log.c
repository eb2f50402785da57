/* What running bodies leave in their worker's log. */
#include "../storage/value.h"
#include "command.h"

typedef struct texts {
    const vy_block *block;
    const char *value;
} texts;

static bool log_text(void *user, const vy_type *type, size_t offset) {
    if (type->kind != VY_KIND_STRING) return true;
    const texts *self = user;
    const char *text = *(const char *const *)(const void *)(self->value + offset);
    size_t length = text ? strlen(text) : 0;
    size_t size = vy_round_up(length + 1, 8);
    vy_bytes *log = &self->block->worker->log;
    if (!VY_RESERVE(VY_MEMORY(self->block->world), *log, log->count + size)) return false;
    memcpy(log->items + log->count, text ? text : "", length + 1);
    log->count += size;
    return true;
}

/* A body's strings may lie on its stack, and only one thread may intern. So their texts follow the command, which is
 * at `start` in the log. Returns the command, or null after taking it out again. */
static vy_command *log_texts(const vy_block *block, size_t start, const vy_type *type, const void *value) {
    vy_bytes *log = &block->worker->log;
    if (!vy_value_walk(type, value, 0, log_text, &(texts){block, value})) {
        log->count = start;
        return NULL;
    }
    vy_command *command = (void *)(log->items + start);
    command->size = log->count - start;
    return command;
}

static vy_command *record(const vy_block *block, vy_command command, vy_change change) {
    vy_worker *worker = block->worker;
    if (!vy_components_known(block->world, change.give) || !vy_components_known(block->world, change.take)) {
        worker->failure = VY_ERROR_ARGUMENT;
        return NULL;
    }
    size_t start = worker->log.count;
    vy_command *logged = vy_command_append_change(block->world, &worker->log, command, &change);
    for (uint32_t k = 0; logged && k < change.give.count; k++) {
        vy_component_value given = change.give.items[k];
        if (given.value && given.component->traits & VY_TRAIT_STRINGS)
            logged = log_texts(block, start, given.component->type, given.value);
    }
    if (!logged) worker->failure = VY_ERROR_MEMORY;
    return logged;
}

static bool record_value(const vy_block *block, vy_command command, const void *value, size_t size) {
    vy_command *logged = vy_command_append(block->world, &block->worker->log, command, size);
    if (logged) {
        vy_copy(logged + 1, value, size);
    } else {
        block->worker->failure = VY_ERROR_MEMORY;
    }
    return logged != NULL;
}

/* Replacing provisional ids takes a walk of the world, which a hook on a single entity cannot afford. */
static vy_entity spawn_with_real_id(const vy_block *block, vy_components components) {
    vy_worker *worker = block->worker;
    vy_world *world = worker->world;
    bool stays_logged = VY_RESERVE(VY_MEMORY(world), worker->segments, worker->segments.count + 1);
    vy_status status = stays_logged ? vy_ids_reserve(world, 1) : VY_ERROR_MEMORY;
    if (status != VY_OK) {
        worker->failure = status;
        return 0;
    }
    vy_command *logged = record(block, (vy_command){.kind = VY_COMMAND_SPAWN}, (vy_change){.give = components});
    return logged ? logged->entity = vy_id_take(world) : 0;
}

vy_entity vy_command_spawn(const vy_block *block, vy_components components) {
    if (block->world->ids_at_once) return spawn_with_real_id(block, components);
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

void vy_command_destroy(const vy_block *block, vy_entity entity) {
    record(block, (vy_command){.kind = VY_COMMAND_DESTROY, .entity = entity}, (vy_change){0});
}

void vy_command_reparent(const vy_block *block, vy_entity child, vy_entity parent) {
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

void vy_command_add(const vy_block *block, vy_entity entity, const vy_component *component, const void *value) {
    record_change(block, entity, (vy_change){.give = {&(vy_component_value){component, value}, 1}});
}

void vy_command_set(const vy_block *block, vy_entity entity, const vy_component *component, const void *value) {
    record_change(block, entity,
                  (vy_change){.give = {&(vy_component_value){component, value}, 1}, .how = VY_GIVE_VALUE});
}

void vy_command_remove(const vy_block *block, vy_entity entity, const vy_component *component) {
    record_change(block, entity, (vy_change){.take = {&(vy_component_value){component, NULL}, 1}});
}

void vy_command_assign(const vy_block *block, const vy_query *query, vy_components next, vy_components previous) {
    record(block, (vy_command){.kind = VY_COMMAND_CHANGE_QUERY, .of.query = query},
           (vy_change){.give = next, .take = previous});
}

void vy_command_send(const vy_block *block, uint32_t event, vy_entity target, const void *value) {
    const vy_event *sent = &block->world->directory.schema->events[event];
    if (!value) value = sent->type->defaults;
    size_t start = block->worker->log.count;
    vy_command command = {.kind = VY_COMMAND_EVENT, .entity = target, .of.event = event};
    if (record_value(block, command, value, sent->type->size) && sent->has_strings &&
        !log_texts(block, start, sent->type, value)) {
        block->worker->failure = VY_ERROR_MEMORY;
    }
}

void vy_command_combine(const vy_block *block, const vy_binding *binding, vy_entity target, const void *value) {
    record_value(block, (vy_command){.kind = VY_COMMAND_COMBINE, .entity = target, .of.binding = binding}, value,
                 binding->place.size);
}
