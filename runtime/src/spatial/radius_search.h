/* The search for the first items within a radius, in scan order. */
#include "runs.h"

/* `vectors` are tested at a time. If that covers most runs, the loop over each has no branch to mispredict. `items` has
 * `room` places, which may be more than the limit. */
WIDE_INLINE uint32_t within(const vy_space *space, const probe *wanted, uint32_t *items, uint32_t limit, uint32_t room,
                            size_t vectors) {
    const columns from = columns_of(space);
    vy_space_runs runs;
    size_t count = 0;
    runs.resume = 0;
    do {
        list_runs(space, wanted, &runs);
        for (const vy_space_run *run = runs.runs, *last = run + runs.count; run < last; run++) {
            size_t entry = run->first;
            uint32_t end = run->end;
            do {
                for (size_t k = 0; k < vectors; k++, entry += LANES) {
                    floats distances;
                    mask passed = test(from, wanted, entry, end, &distances);
                    if (__builtin_expect(count + LANES <= room, 1)) {
                        keep(items + count, load(from.items + entry), passed);
                        count += count_of(passed);
                        continue;
                    }
                    for (uint32_t bits = BITS(passed); bits && count < limit; bits &= bits - 1)
                        items[count++] = from.items[entry + (size_t)__builtin_ctz(bits)];
                }
                if (count >= limit) return limit;
            } while (entry < end);
        }
    } while (runs.resume);
    return (uint32_t)count;
}

WIDE_INLINE uint32_t in_grid_order(const vy_space *space, const probe *wanted, uint32_t *items, uint32_t limit,
                                   uint32_t room) {
    if (space->crowd * 4 > LANES) return within(space, wanted, items, limit, room, 2);
    return within(space, wanted, items, limit, room, 1);
}
