/* Commands are changes that wait for a flush. Each thread writes those of its bodies to a command buffer of its own.
 * The end of a stage moves them to the world's queue by system and then by row, so their order never depends on which
 * thread ran what. */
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
    bool catching_up; /* leaves out OneShot and Scene components */
} vy_change;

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

/* A stretch of a command buffer that one system wrote. */
typedef struct vy_segment {
    const vy_system *system;
    vy_command_buffer *buffer;
    size_t begin, end;
} vy_segment;

struct vy_command_buffer {
    _Alignas(VY_CACHE_LINE) vy_world *world;
    uint32_t thread;
    vy_table *table; /* under the running kernel */
    vy_bytes bytes;
    VY_ARRAY(vy_segment) segments;
    vy_entities spawned; /* in this epoch: each provisional id, until the real one replaces it */
    vy_status failure;
};

typedef struct vy_commands {
    vy_command_buffer *buffers;    /* by thread */
    VY_ARRAY(vy_segment) segments; /* of the running stage, by job */
    vy_bytes queue;
    bool ids_at_once; /* a hook runs on the calling thread alone, so what it spawns needs no provisional id */
} vy_commands;

/* queue.c. These two return null when memory runs out. */
vy_command *vy_command_append(const vy_world *world, vy_bytes *bytes, vy_command command, size_t payload);
vy_command *vy_command_append_change(const vy_world *world, vy_bytes *bytes, vy_command command,
                                     const vy_change *change);
/* Queues a change that was asked for between vy_defer_begin and vy_defer_end. */
vy_status vy_defer(vy_world *world, vy_command command, const vy_change *change);
/* Queues a segment's commands, posts its events, and adds up its sums. */
void vy_commands_collect(vy_world *world, vy_segment segment);
/* Empties the buffers, once all their segments are collected. */
void vy_commands_reset(vy_world *world);

/* buffer.c */
void vy_command_combine(const vy_block *block, const vy_binding *binding, vy_entity target, const void *value);

/* provisional.c */
/* Gives each queued spawn its real id, and puts those in place of the provisional ones that were stored. */
void vy_provisional_resolve(vy_world *world, vy_bytes commands);
vy_entity vy_resolve(const vy_world *world, vy_entity entity);
void vy_resolve_value(const vy_world *world, const vy_type *type, void *value);
void vy_provisional_forget(vy_world *world);

#endif
