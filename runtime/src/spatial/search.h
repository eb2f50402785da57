/* What the radius search and the nearest search share: the exact test, the tests of bounding boxes, and the group
 * filter. A box's test uses the exact test's float operations in the same order, so it never rejects an item that would
 * pass. */
#ifndef VOLERY_SPATIAL_SEARCH_H
#define VOLERY_SPATIAL_SEARCH_H

#include <pthread.h>

#include "grid_walk.h"
#include "scan.h"

/* A spherical shell: the positions whose squared distance from `center` is from `least` to `most`. The last lane of
 * `center` is zero. */
typedef struct space_shell {
    f32x4 center;
    float least, most;
} space_shell;

uint32_t vy_space_in_grid_order(const vy_space *space, const vy_search *search, uint32_t *items, uint32_t limit);
uint32_t vy_space_nearest_first(const vy_space *space, const vy_search *search, uint32_t *items, uint32_t limit);

static inline uint32_t search_uncounted(const vy_space *space, const vy_search *search, uint32_t *items,
                                        uint32_t limit) {
    return (search->order == VY_NEAREST_FIRST ? vy_space_nearest_first : vy_space_in_grid_order)(space, search, items,
                                                                                                 limit);
}

LANES_INLINE uintptr_t this_thread(void) {
#if defined __x86_64__ && defined __linux__
    uintptr_t self = 0;
    __asm__("mov %%fs:0, %0" : "=r"(self)); /* what pthread_self returns, without the call */
    return self;
#else
    return (uintptr_t)pthread_self();
#endif
}

/* A thread claims a counter for good, so that counting needs no locked instruction and shares no cache line. */
LANES_INLINE void count_searches(space_counters *counters, uint32_t count) {
    enum { TRIES = 8 };
    uintptr_t self = this_thread();
    uint32_t hash = (uint32_t)(self * UINT64_C(0x9E3779B97F4A7C15) >> 40);
    for (uint32_t k = 0; k < TRIES; k++) {
        uint32_t at = (hash + k) % SPACE_COUNTERS;
        uintptr_t owner = atomic_load_explicit(&counters->owners[at], memory_order_relaxed);
        if (owner == self || (!owner && atomic_compare_exchange_strong(&counters->owners[at], &owner, self))) {
            _Atomic uint64_t *searches = &counters->shards[at].searches;
            atomic_store_explicit(searches, atomic_load_explicit(searches, memory_order_relaxed) + count,
                                  memory_order_relaxed);
            return;
        }
    }
    atomic_fetch_add_explicit(&counters->shards[SPACE_COUNTERS].searches, count, memory_order_relaxed);
}

LANES_INLINE bool is_infinite(f32x4 point) {
    return lanes_bits(lanes_max(point, -point) == INFINITY) != 0;
}

LANES_INLINE space_shell shell_of(const vy_space *space, const vy_search *search) {
    f32x4 center = {search->center.x, search->center.y, space->options.dimensions == 3 ? search->center.z : 0, 0};
    return (space_shell){center, search->min_distance_squared, search->radius * search->radius};
}

/* False when the search can find nothing. Without a group column, every item is in group 0. */
LANES_INLINE bool begin_search(const vy_space *space, const vy_search *search, uint32_t limit, space_shell *shell) {
    *shell = shell_of(space, search);
    if (search->filter != VY_GROUP_ANY && space->options.group_column < 0 &&
        (search->group == 0) != (search->filter == VY_GROUP_SAME))
        return false;
    if (is_infinite(shell->center) && shell->most < INFINITY) return false;
    return limit && space->cell_count && shell->least <= shell->most && lanes_bits(shell->center <= INFINITY) == 15;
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

/* Every squared distance is summed in this order, so that all of them round alike. */
LANES_INLINE f32x4 squared_lengths(f32x4 x, f32x4 y, f32x4 z) {
    return (x * x + y * y) + z * z;
}

LANES_INLINE float space_distance(const vy_space *space, uint32_t item, f32x4 center) {
    f32x4 offset = space_point(space, item) - center, squares = offset * offset;
    return (squares[0] + squares[1]) + squares[2];
}

/* No item in the four boxes from `box` on has a smaller squared distance. NaN rules out nothing. */
LANES_INLINE f32x4 least_distances(const vy_space *space, uint32_t box, f32x4 center) {
    f32x4 gaps[3];
    for (int axis = 0; axis < 3; axis++) {
        f32x4 own = lanes_all(center[axis]);
        gaps[axis] =
            lanes_min(lanes_max(lanes_load(space->lows[axis] + box), own), lanes_load(space->highs[axis] + box)) - own;
    }
    return squared_lengths(gaps[0], gaps[1], gaps[2]);
}

/* A bit for each of `count` boxes from `box` on, at most four, that the filter lets through. */
LANES_INLINE uint32_t filter_boxes(const vy_space *space, const vy_search *search, uint32_t box, uint32_t count) {
    uint32_t bits = (1U << count) - 1;
    if (!is_filtered(space, search)) return bits;
    f32x4 first = lanes_load(space->groups + box), second = lanes_load(space->groups + box + 2);
    u32x4 low = (u32x4)LANES_PICK(first, second, 0, 2, 4, 6), high = (u32x4)LANES_PICK(first, second, 1, 3, 5, 7);
    uint32_t group = search->group;
    return bits & lanes_bits(search->filter == VY_GROUP_SAME ? (low <= group) & (high >= group)
                                                             : (low != group) | (high != group));
}

/* A bit for each branch of a node of the tree that may hold something to find. Stores their least distances. */
static inline uint32_t open_node(const vy_space *space, const vy_search *search, const space_shell *shell,
                                 uint32_t level, uint32_t node, f32x4 leasts[2]) {
    space_level below = space->levels[level - 1];
    uint32_t bits = 0;
    for (uint32_t half = 0, at = node * SPACE_BRANCHES; half < 2; half++, at += 4) {
        leasts[half] = least_distances(space, below.first + at, shell->center);
        uint32_t count = at < below.count ? space_min(below.count - at, 4) : 0;
        bits |= (filter_boxes(space, search, below.first + at, count) & ~lanes_bits(leasts[half] > shell->most))
                << 4 * half;
    }
    return bits;
}

/* False when every item in the box is too far or too near. */
static inline bool meets_shell(const vy_space *space, uint32_t box, const space_shell *shell) {
    f32x4 spans[3];
    for (int axis = 0; axis < 3; axis++) {
        f32x4 own = lanes_all(shell->center[axis]);
        spans[axis] = lanes_max(own - space->lows[axis][box], space->highs[axis][box] - own);
    }
    return !(least_distances(space, box, shell->center)[0] > shell->most) &&
           !(squared_lengths(spans[0], spans[1], spans[2])[0] < shell->least);
}

/* The tightest box round an entry of a cell and those after it in its chunk. */
static inline uint32_t box_of_entry(const vy_space *space, uint32_t cell, uint32_t entry) {
    return entry / SPACE_CHUNK == space->starts[cell] / SPACE_CHUNK ? cell : space->cell_count + entry / SPACE_CHUNK;
}

static inline bool may_hold_any(const vy_space *space, const vy_search *search, const space_shell *shell,
                                uint32_t box) {
    return meets_shell(space, box, shell) && (!is_filtered(space, search) || passes_filter(search, space->groups[box]));
}

/* Where the chunk that holds `entry` ends, or `end` if that is sooner. */
LANES_INLINE uint32_t chunk_end(uint32_t entry, uint32_t end) {
    return space_min((entry | (SPACE_CHUNK - 1)) + 1, end);
}

#endif
