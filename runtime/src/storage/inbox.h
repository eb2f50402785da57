/* Events that wait. Each system that receives a type of event has an inbox of its own, so it sees each event once,
 * whatever its rate. */
#ifndef VOLERY_STORAGE_INBOX_H
#define VOLERY_STORAGE_INBOX_H

#include "state.h"

/* The live targets of an inbox, by index, each with its events in order. They last until the next inbox is opened. */
typedef struct vy_delivery {
    const vy_entity *targets;
    const vy_list *events;
    size_t count;
} vy_delivery;

static inline size_t vy_event_size(const vy_type *type) {
    return sizeof(vy_entity) + vy_round_up(type->size, 8);
}

/* Adds the event to the inbox of each receiver, or, when memory runs out, of none. */
bool vy_event_post(vy_world *world, uint32_t event, vy_entity target, const void *value);
/* Takes the events out of a system's inbox. Those for an entity that the next flush will make stay. */
bool vy_inbox_open(vy_world *world, const vy_system *system, vy_delivery *delivery);

#endif
