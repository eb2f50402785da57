/* Commands: changes that wait for a flush. Workers log them; the end of a stage moves them to the world's queue in
 * system and row order. */
#ifndef VOLERY_COMMAND_H
#define VOLERY_COMMAND_H

#include "../change/change.h"

typedef enum vy_command_kind {
    VY_COMMAND_SPAWN,
    VY_COMMAND_DESTROY,
    VY_COMMAND_REPARENT,
    VY_COMMAND_CHANGE_ENTITY,
    VY_COMMAND_CHANGE_TABLE,
    VY_COMMAND_CHANGE_QUERY,
    /* These two take effect at the end of the stage. */
    VY_COMMAND_EVENT,
    VY_COMMAND_COMBINE,
} vy_command_kind;

/* A spawn or a change is followed by its items: those given, then those taken. From a body, the texts of their
 * strings come last, each padded to eight bytes. */
typedef struct vy_command {
    size_t size; /* with all that follows */
    vy_command_kind kind;
    vy_give how;
    uint32_t gives, takes;
    vy_entity entity;
    union {
        vy_entity parent;
        vy_table *table;
        const vy_query *query;
        const vy_binding *binding;
        uint32_t event;
    } of;
} vy_command;

/* Its value follows, if it has one. */
typedef struct vy_command_item {
    uint32_t component;
    uint32_t size;
} vy_command_item;

static inline vy_command_item *vy_item_after(vy_command_item *item) {
    return item + 1 + item->size / sizeof *item;
}

/* A provisional id holds, from the top: this flag, the epoch, the worker and that worker's count of spawns. */
#define VY_PROVISIONAL (UINT64_C(1) << 63)
enum { VY_EPOCH_SHIFT = 40, VY_EPOCH_MASK = (1 << 23) - 1, VY_WORKER_SHIFT = 32 };

/* command.c. These return null when memory runs out. */
vy_command *vy_command_append(const vy_world *world, vy_bytes *log, vy_command command, size_t payload);
vy_command *vy_command_append_change(const vy_world *world, vy_bytes *log, vy_command command, const vy_change *change);
/* Queues a change that was asked for between vy_defer_begin and vy_defer_end. */
vy_status vy_defer(vy_world *world, vy_command command, const vy_change *change);
/* Takes up a stretch of a worker's log. */
void vy_commands_collect(vy_world *world, char *begin, const char *end);

/* log.c */
void vy_command_combine(const vy_block *block, const vy_binding *binding, vy_entity target, const void *value);

/* provisional.c */
/* Gives each queued spawn its real id, and puts those in place of the provisional ones that were stored. */
void vy_provisional_resolve(vy_world *world, vy_bytes commands);
/* A provisional id that the next flush will replace, not one that was kept past its own. */
bool vy_is_promised(const vy_world *world, vy_entity entity);
vy_entity vy_resolve(const vy_world *world, vy_entity entity);
void vy_resolve_value(const vy_world *world, const vy_type *type, void *value);
void vy_provisional_forget(vy_world *world);

/* flush.c */
void vy_flush(vy_world *world, vy_ids expired);

/* Ends a public call: applies what its hooks asked for, and returns the first failure. */
static inline vy_status vy_settle(vy_world *world, vy_status status) {
    if (world->queue.count) vy_flush(world, (vy_ids){0});
    if (status == VY_OK) status = world->failure;
    world->failure = VY_OK;
    return status;
}

/* Alive, or, while changes are deferred, waiting to be spawned. */
static inline bool vy_addressable(const vy_world *world, vy_entity entity) {
    return vy_find(world, entity).table ||
           (world->defer && entity && vy_index_of(entity) < world->directory.record_count &&
            vy_entity_at(world, vy_index_of(entity)) == entity);
}

/* events.c */
bool vy_event_post(vy_world *world, uint32_t event, vy_entity target, const void *value);
/* Empties a system's inbox into world->list and world->mail: each live target, by index, and its events in order. */
bool vy_inbox_open(vy_world *world, const vy_system *system);

static inline size_t vy_event_size(const vy_type *type) {
    return sizeof(vy_entity) + vy_round_up(type->size, 8);
}

#endif
