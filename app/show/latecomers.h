/* Drones that join or leave a show that has begun. Both keep the groups' sizes true to their shares. */
#ifndef DRONESHOW_SHOW_LATECOMERS_H
#define DRONESHOW_SHOW_LATECOMERS_H

#include "systems/timeline.h"

/* Spawns drones, and brings them into step with the running sequence. On failure none is added. */
vy_status ds_join(vy_world *world, const show_Timeline *timeline, vy_components prefab, uint32_t count);

/* Destroys the newest, or the newest of each group. There must be so many. */
vy_status ds_leave(vy_world *world, const show_Timeline *timeline, uint32_t count);

#endif
