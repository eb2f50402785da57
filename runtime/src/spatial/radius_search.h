/* The search for the first items within a radius, in scan order. */
#include "runs.h"

/* `items` has `room` places, which may be more than the limit. */
typedef struct found_list {
    uint32_t *items;
    size_t count, limit, room;
} found_list;

/* `vectors` are tested at a time. If that covers most runs, the loop has no branch to mispredict. False at the limit.
 */
WIDE_INLINE bool take_run(columns from, const probe *wanted, vy_space_run run, found_list *found, size_t vectors) {
    size_t entry = run.first;
    do {
        bool roomy = found->count + vectors * LANES <= found->room;
        uint32_t spill[2 * LANES], *to = roomy ? found->items + found->count : spill;
        size_t count = 0;
        VY_UNROLL for (size_t k = 0; k < vectors; k++, entry += LANES) {
            floats distances;
            mask passed = test(from, wanted, entry, run.end, &distances);
            keep(to + count, load(from.items + entry), passed);
            count += count_of(passed);
        }
        if (__builtin_expect(!roomy, 0)) {
            for (size_t k = 0; k < count && found->count + k < found->limit; k++)
                found->items[found->count + k] = spill[k];
        }
        found->count += count;
        if (found->count >= found->limit) return false;
    } while (entry < run.end);
    return true;
}

/* Goes on from an entry, through the tree. */
WIDE __attribute__((noinline)) uint32_t within_listed(const vy_space *space, probe wanted, found_list found,
                                                      uint32_t resume) {
    const columns from = columns_of(space);
    vy_space_runs runs;
    runs.resume = resume;
    do {
        list_runs(space, &wanted, &runs);
        for (const vy_space_run *run = runs.runs, *last = run + runs.count; run < last; run++)
            if (!take_run(from, &wanted, *run, &found, 1)) return (uint32_t)found.limit;
    } while (runs.resume);
    return (uint32_t)found.count;
}

/* Short rows are tested as they come, with no list. */
WIDE_INLINE uint32_t within(const vy_space *space, const probe *wanted, found_list found, size_t vectors) {
    const columns from = columns_of(space);
    vy_row_walk walk;
    if (!first_row(space, wanted, &walk)) return within_listed(space, *wanted, found, 0);
    do {
        vy_space_run run = vy_run_of(&walk);
        if (run.end - run.first > VY_LONG_RUN) return within_listed(space, *wanted, found, run.first);
        if (!take_run(from, wanted, run, &found, vectors)) return (uint32_t)found.limit;
    } while (vy_next_row(&walk, &space->cells));
    return (uint32_t)found.count;
}

WIDE_INLINE uint32_t in_grid_order(const vy_space *space, const probe *wanted, found_list found) {
    return space->crowd * 4 > LANES ? within(space, wanted, found, 2) : within(space, wanted, found, 1);
}
