/* Divides drones among groups, each of which wants a number of them, so that each gets those that are handiest to its
 * places. It fits in one tick, since it matches only a sample: the other drones go with the nearest of that. */
#ifndef DRONESHOW_MATCH_DEAL_H
#define DRONESHOW_MATCH_DEAL_H

#include <volery/world.h>

#include "core/pool.h"
#include "match/split.h"

enum { DS_MAX_GROUPS = 16 };

typedef struct ds_deal {
    const ds_point *drones; /* a sample is best if neighbours in this list are neighbours in space */
    uint32_t count;
    uint32_t wanted[DS_MAX_GROUPS]; /* these add up to `count` */
    /* Gives place `seat` of the `wanted[group]`, or false if the group has no places. */
    bool (*place)(const struct ds_deal *deal, uint32_t group, uint32_t seat, vy_vec3 *place);
    const void *user;
} ds_deal;

/* `result` has room for twice the count. The ids of its first half then index the drones, a group after another. If no
 * group has places, the first group gets the drones with the lowest ids, and so on. */
void ds_deal_out(const ds_deal *deal, ds_point *result, vy_pool *pool, vy_isa isa);

#endif
