/* Events that wait. Each system that receives a type of event has an inbox of its own, so it sees each event once,
 * whatever its rate. */
#ifndef VOLERY_STORAGE_INBOX_H
#define VOLERY_STORAGE_INBOX_H

#include "state.h"

/* The entities that have events, in order of iteration, each with its events in order. An entity's place counts the
 * rows of the system's tables, each from its `first_place`. All this lasts until the next inbox is opened. */
typedef struct vy_delivery {
    uint32_t *places;
    const vy_list *events;
    size_t count;
} vy_delivery;

static inline size_t vy_event_size(const vy_type *type) {
    return sizeof(vy_entity) + vy_round_up(type->size, 8);
}

/* Adds the event to the inbox of each receiver, or, when memory runs out, of none. */
bool vy_event_post(vy_world *world, uint32_t event, vy_entity target, const void *value);
/* The same for `size` bytes of events that are laid out as in an inbox, and whose strings are interned. */
bool vy_events_post(vy_world *world, uint32_t event, const void *events, size_t size);
/* Takes the events out of a system's inbox. Those for an entity that the next flush will make stay. */
bool vy_inbox_open(vy_world *world, const vy_system *system, vy_delivery *delivery);

#endif
