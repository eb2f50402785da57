/* How a body's commands and events are written down. Only generated code names what is here; it changes with VY_ABI.
 *
 * All that a body knows when it is compiled is a constant here, so a command costs it a few stores. */
#ifndef VOLERY_INTERNAL_COMMANDS_H
#define VOLERY_INTERNAL_COMMANDS_H

#include <string.h>

#include "volery/internal/schedule.h"

VY_BEGIN_C

/* A thread's command buffer has these streams, and then one for each type of event. */
enum { VY_STREAM_COMMANDS, VY_STREAM_SUMS, VY_STREAM_EVENTS };

struct vy_stream {
    char *items;
    size_t count, capacity;
    size_t sealed; /* all before this belongs to a segment */
};

typedef enum vy_command_kind {
    VY_COMMAND_DESTROY,
    VY_COMMAND_REPARENT, /* the parent follows */
    VY_COMMAND_ADD,      /* the value follows */
    VY_COMMAND_SET,      /* likewise */
    VY_COMMAND_REMOVE,
    /* These have lists of components: see the runtime's command.h. */
    VY_COMMAND_SPAWN,
    VY_COMMAND_CHANGE_ENTITY,
    VY_COMMAND_CHANGE_TABLE,
    VY_COMMAND_CHANGE_QUERY,
} vy_command_kind;

typedef struct vy_command {
    vy_entity entity;
    uint32_t size; /* with all that follows */
    uint32_t kind : 4;
    uint32_t subject : 28; /* the id of the component; or, where there are lists, how many components are given */
} vy_command;

/* All in a stream is a multiple of eight bytes long. */
static inline size_t vy_padded(size_t size) {
    return (size + 7) & ~(size_t)7;
}

/* False when memory has run out, and then the step returns that error. */
VY_API bool vy_stream_grow(vy_command_buffer *buffer, vy_stream *stream, size_t more);

/* Room for `size` more bytes, or null. */
static inline char *vy_stream_claim(vy_command_buffer *buffer, vy_stream *stream, size_t size) {
    if (__builtin_expect(stream->count + size > stream->capacity, 0) && !vy_stream_grow(buffer, stream, size))
        return NULL;
    stream->count += size;
    return stream->items + stream->count - size;
}

static inline void vy_command_put(const vy_block *block, vy_command_kind kind, vy_entity entity, uint32_t component,
                                  const void *value, size_t size) {
    vy_command command = {entity, (uint32_t)(sizeof command + vy_padded(size)), (uint32_t)kind & 15,
                          component & 0xfffffff};
    char *room = vy_stream_claim(block->commands, &block->streams[VY_STREAM_COMMANDS], command.size);
    if (!room) return;
    memcpy(room, &command, sizeof command);
    if (size) memcpy(room + sizeof command, value, size);
}

/* An event is its target and then its value, as in an inbox. */
static inline void vy_event_put(const vy_block *block, uint32_t event, vy_entity target, const void *value,
                                size_t size) {
    char *room =
        vy_stream_claim(block->commands, &block->streams[VY_STREAM_EVENTS + event], sizeof target + vy_padded(size));
    if (!room) return;
    memcpy(room, &target, sizeof target);
    memcpy(room + sizeof target, value, size);
}

/* An Outgoing event has its sender before all that. */
static inline void vy_outgoing_put(const vy_block *block, uint32_t event, vy_entity sender, vy_entity target,
                                   const void *value, size_t size) {
    const vy_entity ids[] = {sender, target};
    char *room =
        vy_stream_claim(block->commands, &block->streams[VY_STREAM_EVENTS + event], sizeof ids + vy_padded(size));
    if (!room) return;
    memcpy(room, ids, sizeof ids);
    memcpy(room + sizeof ids, value, size);
}

static inline void vy_command_destroy(const vy_block *block, vy_entity entity) {
    vy_command_put(block, VY_COMMAND_DESTROY, entity, 0, NULL, 0);
}

static inline void vy_command_reparent(const vy_block *block, vy_entity child, vy_entity parent) {
    vy_command_put(block, VY_COMMAND_REPARENT, child, 0, &parent, sizeof parent);
}

/* The commands that a body has given for one row, and that are not written yet. Each function of `out` is a kind, from
 * 1. When all is inlined, these are constants on each path through the body. */
typedef struct vy_held {
    uint32_t row;
    uint32_t order, shift; /* four bits for each, the first lowest; and where the next go */
} vy_held;

static inline void vy_hold(vy_held *held, uint32_t kind) {
    held->order |= kind << held->shift;
    held->shift += 4;
}

/* Lists the rows from `first` to `end` that hold any. `orders` has the complement of each one's `order`. */
VY_API uint32_t vy_pick_held(const vy_block *block, const uint32_t *orders, uint32_t first, uint32_t end,
                             uint32_t *picked);

VY_API vy_entity vy_command_spawn(const vy_block *block, vy_components components);
VY_API void vy_command_spawn_list(const vy_block *block, vy_entity_list list, vy_entity parent, vy_entity *entities);
VY_API void vy_command_assign(const vy_block *block, const vy_query *query, vy_components next, vy_components previous);
/* An add, a set or a remove from a `per table` system. */
VY_API void vy_command_table(const vy_block *block, vy_command_kind kind, const vy_component *component,
                             const void *value);
/* For values that hold strings, whose texts must be copied too. */
VY_API void vy_command_put_texts(const vy_block *block, vy_command_kind kind, vy_entity entity,
                                 const vy_component *component, const void *value);
VY_API void vy_event_put_texts(const vy_block *block, uint32_t event, vy_entity target, const void *value);
VY_API void vy_outgoing_put_texts(const vy_block *block, uint32_t event, vy_entity sender, vy_entity target,
                                  const void *value);

VY_END_C
#endif
