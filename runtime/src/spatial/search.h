/* What all searches share, whatever the instruction set. */
#ifndef VOLERY_SPATIAL_SEARCH_H
#define VOLERY_SPATIAL_SEARCH_H

#include "../os/thread.h"
#include "index.h"
#include "volery/internal/batch.h"
#include "volery/internal/sum.h"

/* The searches of one instruction set. */
typedef struct space_searches {
    uint32_t (*one)(const vy_space *space, const vy_search *search, uint32_t *items, uint32_t limit);
    void (*batch)(vy_batch *batch);
    void (*runs)(const vy_space *space, const vy_search *search, vy_space_runs *runs);
} space_searches;

extern const space_searches vy_space_baseline, vy_space_avx2, vy_space_avx512;

/* A thread claims a counter for good, so that counting needs no locked instruction and shares no cache line. */
LANES_INLINE void count_searches(space_shared *shared, bool short_range, uint32_t count) {
    enum { TRIES = 8 };
    uintptr_t self = vy_this_thread();
    uint32_t hash = (uint32_t)(self * UINT64_C(0x9E3779B97F4A7C15) >> 40);
    for (uint32_t k = 0; k < TRIES; k++) {
        uint32_t at = (hash + k) % SPACE_COUNTERS;
        uintptr_t owner = atomic_load_explicit(&shared->owners[at], memory_order_relaxed);
        if (owner == self || (!owner && atomic_compare_exchange_strong(&shared->owners[at], &owner, self))) {
            _Atomic uint64_t *searches = &shared->shards[at].searches[short_range];
            atomic_store_explicit(searches, atomic_load_explicit(searches, memory_order_relaxed) + count,
                                  memory_order_relaxed);
            return;
        }
    }
    atomic_fetch_add_explicit(&shared->shards[SPACE_COUNTERS].searches[short_range], count, memory_order_relaxed);
}

LANES_INLINE void need_detail(const vy_space *space, space_detail detail) {
    if (atomic_load_explicit(&space->shared->detail, memory_order_acquire) < detail)
        vy_space_add_detail(space, detail, NULL);
}

/* Each search of a batch has a list of items, in order, and then the number of the payload of zeros up to the limit.
 * `counts` has its length. In a rough index they are only candidates, and there may be one more, in reserve for one
 * that fails the exact test; when there are fewer than the limit, there are no others. */
enum { BATCH_GROUP = 8, LIST_SIZE = VY_BATCH_MOST_FOUND + 1 };

LANES_INLINE uint32_t *list_of(vy_batch *batch, size_t row) {
    return batch->lists + row * LIST_SIZE;
}

LANES_INLINE vy_search search_at(const vy_batch *batch, size_t row) {
    return (vy_search){{batch->center[0][row], batch->center[1][row], batch->center[2][row]},
                       batch->radius[row],
                       batch->min_distance_squared[row],
                       (vy_group_filter)batch->filter[row],
                       batch->group[row],
                       (vy_search_order)batch->order[row]};
}

/* The exact test of a candidate. */
LANES_INLINE bool batch_matches(const vy_batch *batch, size_t row, uint32_t item) {
    vy_search search = search_at(batch, row);
    const float *at = space_position(batch->space, item);
    return vy_in_reach(&search, at[0] - search.center.x, at[1] - search.center.y,
                       batch->space->axes[2] ? at[2] - search.center.z : 0);
}

#if VY_DISPATCH
/* Fills the lists of the short-range searches in a rough index. Sets a bit of `alone` for each other search. */
void vy_space_list_short_range(vy_batch *batch, uint8_t alone[VY_BATCH_ROWS / BATCH_GROUP]);

/* Gives one search an exact list, which is not padded. False if it is not short-range, or gave up. */
bool vy_space_search_rough(vy_batch *batch, size_t row);
#endif

#endif
