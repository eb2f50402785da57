/* The nearest items. Ever wider ranges of cells are walked until one holds all that could beat the worst item kept. */
#include "space_search.h"

/* The ranks of the first so many places in the heap are remembered. Those of the others are worked out again. */
enum { REMEMBERED = 256 };

/* Items scanned for before the shell is tightened. */
enum { HELD = 8 };

/* The best so far, as a heap in the caller's array with the worst on top. */
typedef struct ranking {
    const vy_space *space;
    const vy_search *search;
    space_scan *scan;
    space_shell shell; /* shrinks to the worst item once there are `limit` */
    uint32_t *items, count, limit;
    uint64_t ranks[REMEMBERED];
} ranking;

/* Orders by distance and then by item: the bits of a float that is not negative sort as it does. */
static uint64_t rank_of(const ranking *best, uint32_t item) {
    const float *position = space_position(best->space, item);
    f32x4 center = best->shell.center;
    float x = position[0] - center[0], y = position[1] - center[1];
    float z = best->space->options.dimensions == 3 ? position[2] - center[2] : 0, distance = (x * x + y * y) + z * z;
    uint32_t bits = 0;
    memcpy(&bits, &distance, sizeof bits);
    return (uint64_t)bits << 32 | item;
}

static inline uint64_t rank_at(const ranking *best, uint32_t at) {
    return at < REMEMBERED ? best->ranks[at] : rank_of(best, best->items[at]);
}

static inline void put(ranking *best, uint32_t at, uint64_t rank) {
    best->items[at] = (uint32_t)rank;
    if (at < REMEMBERED) best->ranks[at] = rank;
}

/* Replaces the top of a heap of `count`. */
static void sink(ranking *best, uint32_t count, uint64_t rank) {
    uint32_t at = 0;
    for (uint32_t child = 1; child < count; at = child, child = 2 * at + 1) {
        uint64_t left = rank_at(best, child), right = child + 1 < count ? rank_at(best, child + 1) : 0;
        uint64_t worse = left > right ? left : right;
        if (worse < rank) break;
        child += right > left;
        put(best, at, worse);
    }
    put(best, at, rank);
}

static void offer(ranking *best, uint32_t item) {
    uint64_t rank = rank_of(best, item);
    if (best->count < best->limit) {
        uint32_t at = best->count++;
        for (; at && rank_at(best, (at - 1) / 2) < rank; at = (at - 1) / 2) put(best, at, rank_at(best, (at - 1) / 2));
        put(best, at, rank);
    } else if (rank < best->ranks[0]) {
        sink(best, best->count, rank);
    }
    if (best->count < best->limit) return;
    uint32_t worst = (uint32_t)(best->ranks[0] >> 32);
    memcpy(&best->shell.most, &worst, sizeof worst);
}

/* Items ascend within a cell, so from `slot` on, none that only ties with the worst can beat it. */
static bool may_improve(const ranking *best, box_distances box, uint32_t slot) {
    if (!meets_shell(box, &best->shell)) return false;
    return best->count < best->limit || box.least != best->shell.most ||
           best->space->blocks[slot / 4].item[slot % 4] < best->items[0];
}

static void rank_cell(ranking *best, uint32_t cell) {
    const vy_space *space = best->space;
    const space_box *box = &space->cells[cell];
    box_distances whole = measure_box(box, best->shell.center), part = whole;
    bool filtered = is_filtered(space, best->search);
    if (filtered && !passes_filter(best->search, space->groups[cell])) return;
    for (uint32_t slot = box->start; slot < box->end && may_improve(best, whole, slot);) {
        uint32_t end = run_end(slot, box->end);
        if (slot > box->start) part = measure_box(&space->runs[slot / SPACE_RUN], best->shell.center);
        while (slot < end && may_improve(best, part, slot)) {
            uint32_t held[HELD + SCAN_SURPLUS],
                count = best->scan(space->blocks, &best->shell, &slot, end, held, 0, HELD);
            for (uint32_t k = 0; k < count; k++)
                if (!filtered || item_passes_filter(space, best->search, held[k])) offer(best, held[k]);
        }
        slot = end;
    }
}

static bool holds(space_range outer, space_range inner) {
    return !lanes_bits((inner.low < outer.low) | (inner.high > outer.high));
}

/* Ranks the cells of `range` that are not in `done`, which lies inside it, if there is one. */
static void rank_range(ranking *best, space_range range, const space_range *done) {
    const vy_space *space = best->space;
    space_walk old = walk_start(done ? *done : range);
    bool more_old = done != NULL;
    for (space_walk walk = walk_start(range); walk_on(space, &walk);) {
        for (uint32_t cell = walk.cell; cell < walk.end; cell++) {
            while (more_old && old.end <= cell) more_old = walk_on(space, &old);
            if (more_old && old.cell <= cell) {
                cell = old.end - 1;
            } else {
                rank_cell(best, cell);
            }
        }
    }
}

static space_range joined(space_range a, space_range b) {
    i32x4 lower = a.low<b.low, higher = a.high> b.high;
    return (space_range){(a.low & lower) | (b.low & ~lower), (a.high & higher) | (b.high & ~higher)};
}

uint32_t vy_space_nearest(const vy_space *space, const vy_search *search, uint32_t *items, uint32_t limit) {
    count_search(space->counters);
    ranking best;
    if (!begin_search(space, search, limit, &best.shell)) return 0;
    best.space = space;
    best.search = search;
    best.scan = scan_baseline;
#if VY_DISPATCH
    if (space->options.isa >= VY_ISA_AVX2) best.scan = scan_avx2;
#endif
    best.items = items;
    best.count = 0;
    best.limit = limit;

    f32x4 center = best.shell.center;
    space_range done = range_within(space, center, 0);
    rank_range(&best, done, NULL);
    float reach = space->options.cell / 2;
    for (;;) {
        /* The margin in range_within covers the rounding of this root too. */
        float needed = sqrtf(best.shell.most);
        if (holds(done, range_within(space, center, needed))) break;
        reach = reach > 0 && reach * 2 < needed ? reach * 2 : needed;
        space_range wider = joined(done, range_within(space, center, reach));
        if (holds(done, wider)) continue;
        rank_range(&best, wider, &done);
        done = wider;
    }

    for (uint32_t left = best.count; left > 1; left--) {
        uint32_t worst = items[0];
        sink(&best, left - 1, rank_at(&best, left - 1));
        items[left - 1] = worst;
    }
    return best.count;
}
