/* The public calls that spawn, destroy, reparent and send. Each refuses while systems run, queues a command while
 * changes are deferred, and otherwise acts at once. */
#include "../storage/hierarchy.h"
#include "../storage/inbox.h"
#include "../storage/outbox.h"
#include "finish.h"

static vy_status spawn_later(vy_world *world, vy_components components, uint32_t count, vy_entity *entities) {
    vy_stream *stream = &vy_deferred(world)->streams[VY_STREAM_COMMANDS];
    size_t first = stream->count;
    vy_command *command = NULL;
    vy_status status = vy_ids_reserve(world, count);
    for (uint32_t k = 0; k < count && status == VY_OK; k++)
        status = vy_buffer_spawn(vy_deferred(world), components, &command);
    if (status != VY_OK) stream->count = first;
    for (size_t at = first, k = 0; at < stream->count; at += command->size, k++) {
        command = (void *)(stream->items + at);
        command->entity = vy_id_take(world);
        if (entities) entities[k] = command->entity;
    }
    return status;
}

vy_status vy_spawn(vy_world *world, vy_components components, vy_entity *entity) {
    if (entity) *entity = 0;
    if (world->activity.running) return VY_ERROR_BUSY;
    if (world->activity.defer_depth) return spawn_later(world, components, 1, entity);
    return vy_finish_call(world, vy_entity_create(world, components, 0, entity));
}

vy_status vy_spawn_many(vy_world *world, vy_components components, uint32_t count, vy_entity *entities) {
    if (world->activity.running) return VY_ERROR_BUSY;
    if (count > VY_MAX_ENTITIES - world->entities.alive) return VY_ERROR_LIMIT;
    if (world->activity.defer_depth) return spawn_later(world, components, count, entities);
    return vy_finish_call(world, vy_entities_create(world, components, count, entities));
}

vy_status vy_destroy(vy_world *world, vy_entity entity) {
    if (world->activity.running) return VY_ERROR_BUSY;
    if (!vy_addressable(world, entity)) return VY_ERROR_STALE;
    if (world->activity.defer_depth) return vy_buffer_bare(vy_deferred(world), VY_COMMAND_DESTROY, entity, 0);
    vy_entity_destroy(world, entity, false);
    return vy_finish_call(world, VY_OK);
}

vy_status vy_set_parent(vy_world *world, vy_entity child, vy_entity parent) {
    if (world->activity.running) return VY_ERROR_BUSY;
    if (!world->activity.defer_depth) return vy_reparent(world, child, parent);
    if (!vy_addressable(world, child)) return VY_ERROR_STALE;
    bool orphan = parent && !vy_addressable(world, parent);
    if (orphan && vy_alive(world, child)) return VY_ERROR_STALE;
    /* An orphan whose spawn still waits gets the command all the same, which will destroy it. */
    vy_status status = vy_buffer_bare(vy_deferred(world), VY_COMMAND_REPARENT, child, parent);
    return status == VY_OK && orphan ? VY_ERROR_STALE : status;
}

vy_status vy_event_send(vy_world *world, const vy_schema *schema, uint32_t event, vy_entity target, const void *value) {
    if (schema != world->directory.schema) return VY_ERROR_ARGUMENT;
    if (world->activity.running) return VY_ERROR_BUSY;
    bool outgoing = schema->events[event].outgoing;
    if ((target || !outgoing) && !vy_addressable(world, target)) return VY_ERROR_STALE;
    if (!value) value = schema->events[event].type->defaults;
    bool fits = outgoing ? vy_outbox_post(world, event, 0, target, value) : vy_event_post(world, event, target, value);
    return fits ? VY_OK : VY_ERROR_MEMORY;
}

vy_status vy_defer_begin(vy_world *world) {
    if (world->activity.running) return VY_ERROR_BUSY;
    world->activity.defer_depth++;
    return VY_OK;
}

vy_status vy_defer_end(vy_world *world) {
    if (world->activity.running) return VY_ERROR_BUSY;
    if (!world->activity.defer_depth) return VY_ERROR_ARGUMENT;
    if (--world->activity.defer_depth) return VY_OK;
    vy_commands_end_deferral(world);
    return vy_finish_call(world, VY_OK);
}
