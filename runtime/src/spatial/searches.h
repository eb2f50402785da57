/* The searches of one instruction set. The file that includes this defines LANES, and SEARCHES as their name. */
#include "nearest_search.h"
#include "sample_search.h"

WIDE __attribute__((noinline)) uint32_t nearest(const vy_space *space, probe wanted, uint32_t *items, uint32_t limit) {
    return nearest_many(space, wanted, items, limit);
}

WIDE __attribute__((noinline)) uint32_t sample(const vy_space *space, const vy_search *search, uint32_t *items,
                                               uint32_t limit) {
    probe wanted;
    return begin(space, search, space->cells.deep, true, &wanted) ? fair_sample(space, &wanted, items, limit) : 0;
}

WIDE_INLINE uint32_t find(const vy_space *space, const probe *wanted, bool by_distance, found_list found) {
    if (!by_distance) return in_grid_order(space, wanted, found);
    return found.limit == 1 ? nearest_one(space, wanted, found.items)
                            : nearest(space, *wanted, found.items, (uint32_t)found.limit);
}

/* Each kind of single search is a function of its own, which keeps all that it needs in registers. */
#define SINGLE(name, deep, general, by_distance)                                                                  \
    WIDE __attribute__((noinline)) uint32_t name(const vy_space *space, const vy_search *search, uint32_t *items, \
                                                 uint32_t limit) {                                                \
        probe wanted;                                                                                             \
        if (!begin(space, search, deep, general, &wanted)) return 0;                                              \
        return find(space, &wanted, by_distance, (found_list){items, 0, limit, limit});                           \
    }
SINGLE(all_flat, false, false, false)
SINGLE(all_deep, true, false, false)
SINGLE(general_flat, false, true, false)
SINGLE(general_deep, true, true, false)
SINGLE(nearest_flat, false, true, true)
SINGLE(nearest_deep, true, true, true)

WIDE uint32_t find_one(const vy_space *space, const vy_search *search, uint32_t *items, uint32_t limit) {
    bool deep = space->axes[2];
    if (search->order == VY_NEAREST_FIRST) return (deep ? nearest_deep : nearest_flat)(space, search, items, limit);
    if (search->order == VY_FAIR_SAMPLE) return sample(space, search, items, limit);
    if (search->filter != VY_GROUP_ANY || space->radii)
        return (deep ? general_deep : general_flat)(space, search, items, limit);
    return (deep ? all_deep : all_flat)(space, search, items, limit);
}

/* A list may spill into the next, which is written after it. */
WIDE_INLINE void find_rows(vy_batch *batch, bool deep) {
    const vy_space *space = batch->space;
    const uint32_t limit = batch->limit;
    for (size_t row = 0, rows = batch->count; row < rows; row++) {
        vy_search search = search_at(batch, row);
        probe wanted;
        uint32_t *list = list_of(batch, row), count = 0;
        if (search.order == VY_FAIR_SAMPLE) {
            const vy_search copy = search; /* only the copy escapes, so the other orders keep theirs in registers */
            count = sample(space, &copy, list, limit);
        } else if (begin(space, &search, deep, true, &wanted)) {
            found_list found = {list, 0, limit, limit + 2 * LANES};
            count = find(space, &wanted, search.order == VY_NEAREST_FIRST, found);
        }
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
    if (begin(space, search, space->cells.deep, true, &wanted)) {
        list_runs(space, &wanted, runs);
    } else {
        runs->count = runs->resume = 0;
    }
}

const space_searches SEARCHES = {find_one, find_batch, find_runs};
