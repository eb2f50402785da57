/* For droneshow, whose matching is no loop over entities. */
#ifndef VOLERY_WORLD_THREADS_H
#define VOLERY_WORLD_THREADS_H

#include "../core/pool.h"
#include "volery/world.h"

/* The world's threads. They are free between steps, and in a system that writes a resource. */
vy_pool *vy_world_pool(const vy_world *world);

#endif
