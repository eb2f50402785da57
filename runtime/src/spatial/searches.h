/* The searches of one instruction set. The file that includes this defines LANES, and SEARCHES as their name. */
#include "nearest_search.h"

WIDE __attribute__((noinline)) uint32_t nearest(const vy_space *space, const vy_search *search, uint32_t *items,
                                                uint32_t limit) {
    probe wanted;
    if (space->axes[2]) return begin(space, search, true, &wanted) ? nearest_many(space, wanted, items, limit) : 0;
    return begin(space, search, false, &wanted) ? nearest_many(space, wanted, items, limit) : 0;
}

WIDE_INLINE uint32_t find(const vy_space *space, const vy_search *search, bool deep, uint32_t *items, uint32_t limit,
                          uint32_t room) {
    if (search->order == VY_NEAREST_FIRST && limit > 1) {
        const vy_search copy = *search; /* so that a batch's can stay in registers */
        return nearest(space, &copy, items, limit);
    }
    probe wanted;
    if (!begin(space, search, deep, &wanted)) return 0;
    if (search->order == VY_NEAREST_FIRST) return nearest_one(space, &wanted, items);
    return in_grid_order(space, &wanted, items, limit, room);
}

WIDE uint32_t find_one(const vy_space *space, const vy_search *search, uint32_t *items, uint32_t limit) {
    if (space->axes[2]) return find(space, search, true, items, limit, limit);
    return find(space, search, false, items, limit, limit);
}

/* A list may spill into the next, which is written after it. */
WIDE_INLINE void find_rows(vy_batch *batch, bool deep) {
    const vy_space *space = batch->space;
    const uint32_t limit = batch->limit;
    for (size_t row = 0; row < batch->count; row++) {
        vy_search search = search_at(batch, row);
        uint32_t *list = list_of(batch, row), count = find(space, &search, deep, list, limit, limit + 2 * LANES);
        for (uint32_t k = 0; k < limit; k += LANES) store(list + count + k, all((int32_t)space->items.count));
        batch->counts[row] = count;
    }
}

WIDE void find_batch(vy_batch *batch) {
    if (batch->space->axes[2]) {
        find_rows(batch, true);
    } else {
        find_rows(batch, false);
    }
}

WIDE void find_runs(const vy_space *space, const vy_search *search, vy_space_runs *runs) {
    probe wanted;
    if (space->axes[2] && begin(space, search, true, &wanted)) {
        list_runs(space, &wanted, runs);
    } else if (!space->axes[2] && begin(space, search, false, &wanted)) {
        list_runs(space, &wanted, runs);
    } else {
        runs->count = runs->resume = 0;
    }
}

const space_searches SEARCHES = {find_one, find_batch, find_runs};
