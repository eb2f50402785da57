/* Outgoing events that wait for the program to drain them. They are the world's output and not its state: no hash or
 * file has them, and a rollback only takes back those that were sent after its snapshot. */
#ifndef VOLERY_STORAGE_OUTBOX_H
#define VOLERY_STORAGE_OUTBOX_H

#include "state.h"

/* The event's value follows. */
typedef struct vy_letter {
    uint64_t serial;
    vy_envelope envelope;
} vy_letter;

typedef struct vy_outbox {
    vy_bytes letters; /* in order of sending */
    size_t first;     /* the bytes before this have been drained or dropped */
    uint64_t dropped;
} vy_outbox;

static inline size_t vy_letter_size(const vy_type *type) {
    return sizeof(vy_letter) + vy_round_up(type->size, 8);
}

/* Adds the event to its outbox and to the inbox of each receiver, or, when memory runs out, to none. */
bool vy_outbox_post(vy_world *world, uint32_t event, vy_entity sender, vy_entity target, const void *value);
/* Drops the events of the ticks that a world, just loaded, has yet to run. */
void vy_outboxes_after_load(vy_world *world);

#endif
