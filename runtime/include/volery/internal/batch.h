/* The searches of a system's `search` clause. Only generated code names what is here; it changes with VY_ABI. */
#ifndef VOLERY_BATCH_H
#define VOLERY_BATCH_H

#include "volery/space.h"

VY_BEGIN_C

/* Up to VY_BATCH_ROWS searches are begun together, and fetched VY_BATCH_LANES at a time. */
enum { VY_BATCH_ROWS = 128, VY_BATCH_LANES = 16, VY_BATCH_MOST_FOUND = 32 };

typedef struct vy_batch {
    float center[3][VY_BATCH_ROWS], radius[VY_BATCH_ROWS], min_distance_squared[VY_BATCH_ROWS];
    uint32_t filter[VY_BATCH_ROWS], group[VY_BATCH_ROWS], order[VY_BATCH_ROWS];
    uint32_t counts[VY_BATCH_ROWS]; /* of what each search found, once it is fetched */

    /* The runtime's own. */
    uint32_t lists[VY_BATCH_ROWS * (VY_BATCH_MOST_FOUND + 1) + 2 * VY_BATCH_MOST_FOUND];
    const vy_space *space;
    uint32_t count, limit;
} vy_batch;

static inline void vy_batch_put(vy_batch *batch, size_t row, vy_search search) {
    batch->center[0][row] = search.center.x;
    batch->center[1][row] = search.center.y;
    batch->center[2][row] = search.center.z;
    batch->radius[row] = search.radius;
    batch->min_distance_squared[row] = search.min_distance_squared;
    batch->filter[row] = (uint32_t)search.filter;
    batch->group[row] = search.group;
    batch->order[row] = (uint32_t)search.order;
}

static inline size_t vy_at_most(size_t count, size_t most) {
    return count < most ? count : most;
}

/* Begins the first `count` of the batch's searches, for up to `limit` items each. */
VY_API void vy_batch_begin(vy_batch *batch, const vy_space *space, size_t count, uint32_t limit);

/* Finishes the searches from `first` on, a multiple of VY_BATCH_LANES. For each of the `limit` places in turn, and for
 * each column, `found` gets an array of VY_BATCH_LANES values: one for each search, and zero where it found too few.
 * True when there were VY_BATCH_LANES searches, and none found too few. */
VY_API bool vy_batch_fetch(vy_batch *batch, size_t first, void *found);

VY_END_C
#endif
