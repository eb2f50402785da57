/* The first items within a radius, in scan order. */
#include "space_search.h"

enum { HELD = 64 };

/* Scans gather items in `held`, which has room for their surplus, and `hand_over` passes them on. */
typedef struct gathering {
    const vy_space *space;
    const vy_search *search;
    bool filtered;
    uint32_t *items, count, limit;
    uint32_t *held, held_count, wanted;
} gathering;

/* True when the search has all that it wants. */
LANES_INLINE bool hand_over(gathering *found) {
    const vy_space *space = found->space;
    if (found->filtered) {
        for (uint32_t k = 0; k < found->held_count && found->count < found->limit; k++)
            if (item_passes_filter(space, found->search, found->held[k])) found->items[found->count++] = found->held[k];
    } else {
        uint32_t count = space_least(found->held_count, found->limit - found->count);
        for (uint32_t k = 0; k < count; k++) {
            uint32_t item = found->held[k];
            found->items[found->count++] = item;
            __builtin_prefetch(space_position(space, item)); /* the caller is about to read it */
        }
    }
    found->held_count = 0;
    found->wanted = space_least(found->limit - found->count, HELD);
    return !found->wanted;
}

LANES_INLINE bool gather_cell(gathering *found, const space_shell *shell, uint32_t cell, space_scan *scan) {
    const vy_space *space = found->space;
    const space_box *box = &space->cells[cell];
    if (!meets_shell(measure_box(box, shell->center), shell)) return false;
    if (found->filtered && !passes_filter(found->search, space->groups[cell])) return false;
    for (uint32_t slot = box->start, end = run_end(slot, box->end);;) {
        found->held_count = scan(space->blocks, shell, &slot, end, found->held, found->held_count, found->wanted);
        if (found->held_count >= found->wanted && hand_over(found)) return true;
        while (slot >= end) {
            if (end == box->end) return false;
            const space_box *run = &space->runs[end / SPACE_RUN];
            end = run->end;
            slot = meets_shell(measure_box(run, shell->center), shell) ? run->start : end;
        }
    }
}

LANES_INLINE uint32_t within(const vy_space *space, const vy_search *search, uint32_t *items, uint32_t limit,
                             space_scan *scan) {
    count_search(space->counters);
    space_shell shell;
    if (!begin_search(space, search, limit, &shell)) return 0;
    uint32_t held[HELD + SCAN_SURPLUS];
    gathering found = {space, search, is_filtered(space, search), items, 0, limit, held, 0, space_least(limit, HELD)};
    for (space_walk walk = walk_start(range_within(space, shell.center, search->radius)); walk_on(space, &walk);)
        for (uint32_t cell = walk.cell; cell < walk.end; cell++)
            if (gather_cell(&found, &shell, cell, scan)) return limit;
    hand_over(&found);
    return found.count;
}

__attribute__((noinline)) static uint32_t within_baseline(const vy_space *space, const vy_search *search,
                                                          uint32_t *items, uint32_t limit) {
    return within(space, search, items, limit, scan_baseline);
}

#if VY_DISPATCH
VY_TARGET_AVX2
static uint32_t within_avx2(const vy_space *space, const vy_search *search, uint32_t *items, uint32_t limit) {
    return within(space, search, items, limit, scan_avx2);
}
#endif

uint32_t vy_space_within(const vy_space *space, const vy_search *search, uint32_t *items, uint32_t limit) {
#if VY_DISPATCH
    if (space->options.isa >= VY_ISA_AVX2) return within_avx2(space, search, items, limit);
#endif
    return within_baseline(space, search, items, limit);
}
