/* Puts the threads' segments in order: commands join the world's queue, and events their receivers' inboxes. */
#include <inttypes.h>

#include "../storage/inbox.h"
#include "../storage/outbox.h"
#include "../storage/part.h"
#include "command.h"

static vy_command *command_at(const vy_segment *segment, size_t at) {
    return (vy_command *)(void *)(segment->buffer->streams[VY_STREAM_COMMANDS].items + at);
}

/* A segment for which there is no room is dropped, and gives back the ids that its spawns have. */
static void push_or_drop(vy_segments *list, vy_segment segment) {
    vy_world *world = segment.buffer->world;
    if (VY_PUSH(VY_MEMORY(world), *list, segment)) return;
    segment.buffer->failure = VY_ERROR_MEMORY;
    for (size_t at = segment.begin; segment.stream == VY_STREAM_COMMANDS && at < segment.end;
         at += command_at(&segment, at)->size) {
        const vy_command *command = command_at(&segment, at);
        vy_entity spawned = command->kind == VY_COMMAND_SPAWN ? vy_resolve(world, command->entity) : 0;
        if (spawned) vy_id_release(world, spawned);
    }
}

static void seal(vy_command_buffer *buffer, const vy_system *system, uint32_t id, vy_segments *list) {
    vy_stream *stream = &buffer->streams[id];
    if (stream->count == stream->sealed) return;
    vy_segment segment = {system,         buffer,       id, buffer->sealed_spawns, buffer->sealed_spawns,
                          stream->sealed, stream->count};
    if (id == VY_STREAM_COMMANDS) segment.spawn_end = buffer->sealed_spawns = (uint32_t)buffer->spawned.count;
    stream->sealed = stream->count;
    push_or_drop(list, segment);
}

void vy_buffer_seal(vy_command_buffer *buffer, const vy_system *system) {
    seal(buffer, system, VY_STREAM_COMMANDS, &buffer->segments);
    seal(buffer, system, VY_STREAM_SUMS, &buffer->segments);
    for (uint32_t k = 0; k < system->sends.count; k++)
        seal(buffer, system, VY_STREAM_EVENTS + system->sends.items[k], &buffer->segments);
}

void vy_segment_keep(vy_world *world, vy_segment segment) {
    push_or_drop(&world->commands->stage, segment);
}

void vy_commands_end_deferral(vy_world *world) {
    seal(vy_deferred(world), NULL, VY_STREAM_COMMANDS, &world->commands->queue);
    vy_commands_reset(world);
}

static void post(vy_world *world, const vy_segment *segment) {
    uint32_t id = segment->stream - VY_STREAM_EVENTS;
    const vy_event *event = &world->directory.schema->events[id];
    size_t size = vy_event_size(event->type);
    char *bytes = segment->buffer->streams[segment->stream].items;
    bool fits = true;
    /* Texts and senders lie between the events, so those that have any go one at a time. */
    bool singly = event->has_strings || event->outgoing;
    for (size_t at = segment->begin; at < segment->end && (singly || world->commands->has_provisional);) {
        const vy_entity *sender = (void *)(bytes + at);
        if (event->outgoing) at += sizeof *sender;
        vy_entity *target = (void *)(bytes + at);
        *target = vy_resolve(world, *target);
        vy_resolve_values(world, event->type, target + 1, 1);
        at += size;
        if (event->has_strings) at = (size_t)(vy_point_at_texts(event->type, target + 1, bytes + at) - bytes);
        if (event->outgoing) {
            fits &= vy_outbox_post(world, id, *sender, *target, target + 1);
        } else if (singly) {
            fits &= vy_event_post(world, id, *target, target + 1);
        }
    }
    if (!singly) fits = vy_events_post(world, id, bytes + segment->begin, segment->end - segment->begin);
    if (!fits) vy_fail(world, VY_ERROR_MEMORY);
}

void vy_commands_collect(vy_world *world, const vy_system *system) {
    vy_commands *commands = world->commands;
    for (size_t k = 0; k < commands->stage.count; k++) {
        const vy_segment *segment = &commands->stage.items[k];
        if (segment->system != system || segment->stream == VY_STREAM_SUMS) continue;
        if (segment->stream != VY_STREAM_COMMANDS) {
            post(world, segment);
            continue;
        }
        size_t before = commands->queue.count;
        push_or_drop(&commands->queue, *segment);
        if (system->form != VY_FORM_TABLE || commands->queue.count == before) continue;
        for (size_t at = segment->begin; at < segment->end; at += command_at(segment, at)->size)
            ((vy_command_change *)(void *)(command_at(segment, at) + 1))->of.table->pins++;
    }
}

static uint32_t stream_count(const vy_world *world) {
    return VY_STREAM_EVENTS + world->directory.schema->event_count;
}

void vy_commands_reset(vy_world *world) {
    world->commands->stage.count = 0;
    for (uint32_t k = 0; k < world->options.threads; k++) {
        vy_command_buffer *buffer = &world->commands->buffers[k];
        vy_fail(world, buffer->failure);
        buffer->failure = VY_OK;
        /* Commands stay where they are until the flush, unless all were dropped. */
        uint32_t first = world->commands->queue.count ? VY_STREAM_SUMS : VY_STREAM_COMMANDS;
        for (vy_stream *stream = buffer->streams + first; stream < buffer->streams + stream_count(world); stream++) {
            if (stream->count) stream->count = stream->sealed = 0;
        }
    }
}

void vy_commands_begin_round(vy_world *world) {
    vy_commands *commands = world->commands;
    vy_segments taken = commands->queue;
    commands->queue = commands->applying;
    commands->queue.count = 0;
    commands->applying = taken;
    for (vy_command_buffer *buffer = commands->buffers; buffer < commands->buffers + world->options.threads; buffer++) {
        vy_stream written = buffer->streams[VY_STREAM_COMMANDS];
        buffer->streams[VY_STREAM_COMMANDS] = (vy_stream){buffer->applying.items, 0, buffer->applying.capacity, 0};
        buffer->applying = written;
    }
}

void vy_report_dropped_set(vy_world *world, const vy_component *component) {
    uint64_t count = ++world->commands->dropped_sets[component->id];
    if (!vy_worth_logging(count)) return;
    const vy_system *giver = world->commands->giver;
    vy_world_log(world, VY_LOG_WARNING,
                 "%s set %s on an entity that lacks it, and the command was dropped (%" PRIu64
                 " so far); use add, or test for the component first",
                 giver ? giver->name : "a deferred call", component->type->name, count);
}

static bool init(vy_world *world) {
    vy_commands *commands = world->commands;
    size_t size = world->options.threads * sizeof(vy_command_buffer);
    commands->buffers = vy_allocate_aligned(VY_MEMORY(world), size, VY_CACHE_LINE);
    if (!commands->buffers) return false;
    memset(commands->buffers, 0, size);
    for (uint32_t k = 0; k < world->options.threads; k++) {
        vy_stream *streams =
            vy_allocate_aligned(VY_MEMORY(world), stream_count(world) * sizeof *streams, VY_CACHE_LINE);
        if (!streams) return false;
        memset(streams, 0, stream_count(world) * sizeof *streams);
        commands->buffers[k] = (vy_command_buffer){.world = world, .thread = k, .streams = streams};
    }
    if (!VY_ALLOCATE(world, commands->dropped_sets, world->directory.schema->component_count)) return false;
    /* So that ending a deferral cannot fail. */
    return VY_RESERVE(VY_MEMORY(world), commands->queue, 1) && VY_RESERVE(VY_MEMORY(world), commands->applying, 1);
}

static void release(vy_world *world) {
    for (uint32_t k = 0; world->commands->buffers && k < world->options.threads; k++) {
        const vy_command_buffer *buffer = &world->commands->buffers[k];
        for (uint32_t id = 0; buffer->streams && id < stream_count(world); id++)
            vy_release(VY_MEMORY(world), buffer->streams[id].items);
        vy_release(VY_MEMORY(world), buffer->streams);
        vy_release(VY_MEMORY(world), buffer->applying.items);
        vy_release(VY_MEMORY(world), buffer->segments.items);
        vy_release(VY_MEMORY(world), buffer->spawned.items);
    }
}

/* No command waits between calls, so there is nothing to save. */
const vy_part vy_commands_part = {
    VY_POINTED_PART(commands),
    VY_MEMBERS(VY_OWNED(vy_commands, buffers), VY_OWNED(vy_commands, stage), VY_OWNED(vy_commands, queue),
               VY_OWNED(vy_commands, applying), VY_OTHER(vy_commands, giver), VY_OWNED(vy_commands, dropped_sets),
               VY_OTHER(vy_commands, ids_at_once), VY_OTHER(vy_commands, has_provisional)),
    .kept_on_load = true,
    .init = init,
    .release = release,
};
