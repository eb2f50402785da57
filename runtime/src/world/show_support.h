/* What droneshow needs of a world, beyond the public calls. */
#ifndef VOLERY_WORLD_SHOW_SUPPORT_H
#define VOLERY_WORLD_SHOW_SUPPORT_H

#include "../core/pool.h"
#include "volery/query.h"

/* The world's threads. They are free between steps, and in a system that writes a resource. */
vy_pool *vy_world_pool(const vy_world *world);

/* Adds to what vy_query_prepare has set aside: the memory of new tables that grow, a row at a time, to these sizes.
 * They have the columns of the query's first table and of `components`. It only saves time, so it cannot fail. */
void vy_query_prepare_tables(vy_world *world, const vy_query *query, vy_components components, const uint32_t *sizes,
                             uint32_t count);

#endif
