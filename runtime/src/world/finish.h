/* How each public call that changes a world ends. */
#ifndef VOLERY_WORLD_FINISH_H
#define VOLERY_WORLD_FINISH_H

#include "../change/change.h"

/* Ends a public call: applies what its hooks asked for, and returns the first failure. */
static inline vy_status vy_finish_call(vy_world *world, vy_status status) {
    if (world->commands->queue.count) {
        vy_flush(world, (vy_ids){0});
        vy_tables_merge(world);
    }
    if (status == VY_OK) status = world->activity.failure;
    world->activity.failure = VY_OK;
    return status;
}

#endif
