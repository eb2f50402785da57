/* Commands are changes that wait for a flush. Each thread writes those of its bodies, with their events and their sums
 * for other entities, to a command buffer of its own. Commands are never copied from there: the world's queue lists
 * segments of the buffers, by system and then by row, so their order never depends on which thread ran what. */
#ifndef VOLERY_COMMAND_COMMAND_H
#define VOLERY_COMMAND_COMMAND_H

#include "../storage/table.h"

typedef enum vy_give {
    VY_GIVE_AFRESH, /* adds or resets it, created now */
    VY_GIVE_VALUE,  /* sets it, if it is there */
    VY_GIVE_SHARED, /* sets its shared fields, if it is there */
    VY_GIVE_COPY,   /* as afresh, but runs no `on add` or `on set` hook */
} vy_give;

/* What an entity is to gain and lose. */
typedef struct vy_change {
    vy_components give;
    vy_components take; /* but never what is given, Core or Scene */
    vy_give how;
    vy_tick created;
    uint32_t stand_in; /* for a value that is copied from a key: see vy_key */
    bool catching_up;  /* leaves out OneShot and Scene components */
} vy_change;

/* A spawn is followed by an item for each component. A change is followed by this, then by the items that it gives, and
 * then by those that it takes. In any command, the texts of the values' strings come last. */
typedef struct vy_command_change {
    union {
        vy_table *table;
        const vy_query *query;
    } of;
    vy_give how;
    uint32_t takes;
    size_t capture; /* of a table's command, in a flush: 1 + its place among the captures, or 0 */
} vy_command_change;

/* Its value follows, if it has one. */
typedef struct vy_command_item {
    uint32_t component;
    uint32_t size;
} vy_command_item;

/* A stretch of one stream that one system wrote for one block. */
typedef struct vy_segment {
    const vy_system *system; /* null for deferred calls */
    vy_command_buffer *buffer;
    uint32_t stream;
    uint32_t first_spawn, spawn_end; /* in the buffer's `spawned` */
    size_t begin, end;
} vy_segment;

typedef VY_ARRAY(vy_segment) vy_segments;

struct vy_command_buffer {
    _Alignas(VY_CACHE_LINE) vy_world *world;
    uint32_t thread;
    vy_status failure;
    vy_stream *streams;
    vy_stream applying; /* the commands of this round of a flush, set apart so that hooks can give more */
    vy_table *table;    /* under the running kernel */
    vy_segments segments;
    vy_entities spawned; /* since the last flush: the real id for each provisional one, or null */
    uint32_t sealed_spawns;
};

typedef struct vy_commands {
    vy_command_buffer *buffers; /* by thread */
    vy_segments stage;          /* of the running stage, by job */
    vy_segments queue;          /* of commands, in the order of applying */
    vy_segments applying;
    const vy_system *giver; /* of the command that is being applied; null for a deferred call */
    uint64_t *dropped_sets; /* by component */
    bool ids_at_once;       /* one system runs on the calling thread alone, so its spawns need no provisional ids */
    bool has_provisional;   /* a command in the queue may hold one */
} vy_commands;

static inline vy_command *vy_command_after(vy_command *command) {
    return (vy_command *)(void *)((char *)command + command->size);
}

/* A command of the round that is being applied. */
static inline vy_command *vy_applying_at(const vy_segment *segment, size_t at) {
    return (vy_command *)(void *)(segment->buffer->applying.items + at);
}

/* buffer.c. A command that fails is not written. */
/* An add, a set or a remove. A null value means the defaults. */
vy_status vy_buffer_edit(vy_command_buffer *buffer, vy_command_kind kind, vy_entity entity,
                         const vy_component *component, const void *value);
/* A destroy or a reparent. */
vy_status vy_buffer_bare(vy_command_buffer *buffer, vy_command_kind kind, vy_entity entity, vy_entity parent);
vy_status vy_buffer_spawn(vy_command_buffer *buffer, vy_components components, vy_command **command);
/* It fills in the `how` and `takes` of `head`. */
vy_status vy_buffer_change(vy_command_buffer *buffer, vy_command_kind kind, vy_entity entity, vy_command_change head,
                           const vy_change *change);
/* Points a written value's strings at their texts, which start at `from`, and returns where those end. */
const char *vy_point_at_texts(const vy_type *type, void *value, const char *from);

/* entity_list.c. All of the list is queued, or none, and then `entities` gets nulls. */
vy_status vy_buffer_spawn_list(vy_command_buffer *buffer, vy_entity_list list, vy_entity parent, bool provisional,
                               vy_entity *entities);

/* Where calls write between vy_defer_begin and vy_defer_end. */
static inline vy_command_buffer *vy_deferred(const vy_world *world) {
    return &world->commands->buffers[0];
}

/* queue.c */
/* Makes segments of what a system has just written. */
void vy_buffer_seal(vy_command_buffer *buffer, const vy_system *system);
/* Adds one to the stage's list. */
void vy_segment_keep(vy_world *world, vy_segment segment);
/* Queues the commands and posts the events of one system of the stage. */
void vy_commands_collect(vy_world *world, const vy_system *system);
/* Ends a stage, once all is collected. */
void vy_commands_reset(vy_world *world);
/* Queues what was deferred. */
void vy_commands_end_deferral(vy_world *world);
/* Moves the queue to `applying`. */
void vy_commands_begin_round(vy_world *world);
/* Counts a set for a living entity that lacks the component, and logs the 1st, the 10th, the 100th and so on. */
__attribute__((cold)) void vy_report_dropped_set(vy_world *world, const vy_component *component);

/* provisional.c */
/* A provisional id holds, from the top: this flag, the epoch, the thread, and that thread's count of spawns. */
#define VY_PROVISIONAL (UINT64_C(1) << 63)
enum { VY_EPOCH_SHIFT = 40, VY_EPOCH_MASK = (1 << 23) - 1, VY_THREAD_SHIFT = 32 };

static inline vy_entity vy_provisional_id(const vy_command_buffer *buffer, size_t spawn) {
    return VY_PROVISIONAL | (uint64_t)buffer->world->clock.epoch << VY_EPOCH_SHIFT |
           (uint64_t)buffer->thread << VY_THREAD_SHIFT | spawn;
}

/* Gives each of a segment's spawns its real id. */
void vy_segment_take_ids(vy_world *world, const vy_segment *segment);

/* Any id but a provisional one of this epoch stays as it is. */
static inline vy_entity vy_resolve(const vy_world *world, vy_entity entity) {
    if (!(entity & VY_PROVISIONAL)) return entity;
    uint32_t thread = entity >> VY_THREAD_SHIFT & (VY_MAX_THREADS - 1);
    if ((entity >> VY_EPOCH_SHIFT & VY_EPOCH_MASK) != world->clock.epoch || thread >= world->options.threads)
        return entity;
    const vy_entities *spawned = &world->commands->buffers[thread].spawned;
    return vy_index_of(entity) < spawned->count ? spawned->items[vy_index_of(entity)] : entity;
}

void vy_resolve_values(const vy_world *world, const vy_type *type, void *values, size_t count);
/* Resolves the ids in a column that a system wrote, or in the stored values that hold the field. */
void vy_resolve_rows(const vy_world *world, const vy_place *place, vy_rows rows);
/* Begins the next epoch. */
void vy_provisional_forget(vy_world *world);

#endif
