/* Pairs drones with as many places, so that the sum of the squared paths is near the least there is. Straight flights
 * with that sum do not cross, and no one of them is far longer than it need be.
 *
 * The work can be done in pieces. The result follows from the points alone: not from the pieces, the threads or the
 * instruction set. */
#ifndef DRONESHOW_MATCH_MATCHING_H
#define DRONESHOW_MATCH_MATCHING_H

#include <volery/world.h>

#include "core/pool.h"
#include "match/split.h"

/* The points of memory that it needs for each drone. */
enum { DS_MATCHING_POINTS = 6 };

typedef struct ds_matching {
    uint32_t count;
    /* Set the positions of both, within ds_tame's range, before any work. The work moves them. */
    ds_point *drones, *places;

    /* The rest is private. */
    ds_point *from, *to, *middles, *spare;
    double first_cost;
    struct ds_step {
        uint32_t kind, block, pass, depth;
    } step;
    uint32_t task;
    uint64_t work_done;
} ds_matching;

/* `count` is 1 at least. */
ds_matching ds_matching_begin(ds_point *memory, uint32_t count);

/* All the work for a count of drones, in units of about a nanosecond on one core. */
uint64_t ds_matching_work(uint32_t count);

/* Goes on until `parts` out of `whole` of the work are done. */
void ds_matching_advance(ds_matching *self, uint32_t parts, uint32_t whole, vy_pool *pool, vy_isa isa);

/* Once all is done: the place of each drone. Drone k keeps place k unless a better pairing was found. */
static inline const uint32_t *ds_matching_result(const ds_matching *self) {
    return (const uint32_t *)self->spare;
}

#endif
