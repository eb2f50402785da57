/* The entry points of single searches and of sums, and the searches for any processor. */
#define LANES 4
#define SEARCHES vy_space_baseline
#include "searches.h"

uint32_t vy_space_search(const vy_space *space, const vy_search *search, uint32_t *items, uint32_t limit) {
    count_searches(space->shared, false, 1);
    if (!limit) return 0;
    need_detail(space, SPACE_KEYS);
    return space->searches->one(space, search, items, limit);
}

const vy_grid *vy_space_begin_sum(const vy_space *space) {
    space_shared *shared = space->shared;
    count_searches(shared, false, 1);
    if (!atomic_load_explicit(&shared->summed, memory_order_relaxed)) atomic_store(&shared->summed, true);
    need_detail(space, SPACE_COLUMNS);
    return &space->cells;
}

void vy_space_list_runs(const vy_space *space, const vy_search *search, vy_space_runs *runs) {
    space->searches->runs(space, search, runs);
}
