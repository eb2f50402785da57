/* What both kinds of search share. */
#ifndef VOLERY_SPACE_SEARCH_H
#define VOLERY_SPACE_SEARCH_H

#include <pthread.h>

#include "space_scan.h"
#include "space_walk.h"

/* A thread claims a counter for good, so that counting needs no locked instruction and shares no cache line. */
LANES_INLINE void count_search(space_counters *counters) {
    enum { TRIES = 8 };
    uintptr_t self = (uintptr_t)pthread_self();
    uint32_t hash = (uint32_t)(self * UINT64_C(0x9E3779B97F4A7C15) >> 40);
    for (uint32_t k = 0; k < TRIES; k++) {
        uint32_t at = (hash + k) % SPACE_COUNTERS;
        uintptr_t owner = atomic_load_explicit(&counters->owners[at], memory_order_relaxed);
        if (owner == self || (!owner && atomic_compare_exchange_strong(&counters->owners[at], &owner, self))) {
            _Atomic uint64_t *searches = &counters->slots[at].searches;
            atomic_store_explicit(searches, atomic_load_explicit(searches, memory_order_relaxed) + 1,
                                  memory_order_relaxed);
            return;
        }
    }
    atomic_fetch_add_explicit(&counters->slots[SPACE_COUNTERS].searches, 1, memory_order_relaxed);
}

/* False when the search can find nothing. Without a group column, every item is in group 0. */
LANES_INLINE bool begin_search(const vy_space *space, const vy_search *search, uint32_t limit, space_shell *shell) {
    float x = search->center.x, y = search->center.y, z = space->options.dimensions == 3 ? search->center.z : 0;
    *shell = (space_shell){{x, y, z, 0}, search->min_distance_squared, search->radius * search->radius};
    if (search->filter != VY_GROUP_ANY && space->options.group_column < 0 &&
        (search->group == 0) != (search->filter == VY_GROUP_SAME))
        return false;
    return limit && space->cell_count && shell->least <= shell->most && !isunordered(x, y) && !isnan(z);
}

LANES_INLINE bool is_filtered(const vy_space *space, const vy_search *search) {
    return search->filter != VY_GROUP_ANY && space->options.group_column >= 0;
}

LANES_INLINE bool passes_filter(const vy_search *search, space_groups groups) {
    if (search->filter == VY_GROUP_SAME) return groups.low <= search->group && search->group <= groups.high;
    return groups.low != search->group || groups.high != search->group;
}

LANES_INLINE bool item_passes_filter(const vy_space *space, const vy_search *search, uint32_t item) {
    uint32_t group = space_group(space, item);
    return passes_filter(search, (space_groups){group, group});
}

/* No item in a box has a squared distance outside these. Either may be NaN, which rules out nothing. */
typedef struct box_distances {
    float least, most;
} box_distances;

LANES_INLINE box_distances measure_box(const space_box *box, f32x4 center) {
    const i32x4 axes = {-1, -1, -1, 0}; /* a slot's number would be a denormal, which is slow */
    f32x4 below = (f32x4)((i32x4)lanes_load(box) & axes) - center;
    f32x4 above = center - (f32x4)((i32x4)lanes_load((const char *)box + offsetof(space_box, high)) & axes);
    f32x4 near = lanes_max(lanes_max(below, above), lanes_all(0)), far = lanes_min(below, above);
    near *= near;
    far *= far;
    f32x4 xy = LANES_PICK(near, far, 0, 4, 1, 5), z = LANES_PICK(near, far, 2, 6, 3, 7);
    f32x4 sums = (xy + LANES_PICK(xy, xy, 2, 3, 2, 3)) + z;
    return (box_distances){sums[0], sums[1]};
}

LANES_INLINE bool meets_shell(box_distances box, const space_shell *shell) {
    return !(box.least > shell->most) && !(box.most < shell->least);
}

/* Where the run that holds `slot` ends, or `end` if that is sooner. */
LANES_INLINE uint32_t run_end(uint32_t slot, uint32_t end) {
    return space_least((slot | (SPACE_RUN - 1)) + 1, end);
}

#endif
