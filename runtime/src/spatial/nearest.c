/* The nearest items. The cells round the centre are tried first, and then the tree. */
#include "search.h"

/* The ranks of the first so many places in the heap are remembered. Those of the others are worked out again. */
enum { REMEMBERED = 256 };

/* Candidates scanned for before the shell is tightened. */
enum { MARKED = 8 };

/* The best so far, as a heap in the caller's array with the worst on top. */
typedef struct ranking {
    const vy_space *space;
    const vy_search *search;
    space_scan *scan;
    space_shell shell; /* shrinks to the worst item once there are `limit` */
    space_probe probe;
    uint32_t *items, count, limit;
    uint64_t ranks[REMEMBERED];
} ranking;

/* Orders by distance and then by item: the bits of a float that is not negative sort as it does. */
static uint64_t rank_of(const ranking *best, uint32_t item) {
    float distance = space_distance(best->space, item, best->shell.center);
    uint32_t bits = 0;
    memcpy(&bits, &distance, sizeof bits);
    return (uint64_t)bits << 32 | item;
}

static inline float distance_of(uint64_t rank) {
    uint32_t bits = (uint32_t)(rank >> 32);
    float distance = 0;
    memcpy(&distance, &bits, sizeof bits);
    return distance;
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
    float distance = distance_of(rank);
    if (!(distance >= best->shell.least && distance <= best->shell.most)) return;
    if (is_filtered(best->space, best->search) && !item_passes_filter(best->space, best->search, item)) return;
    if (best->count < best->limit) {
        uint32_t at = best->count++;
        for (; at && rank_at(best, (at - 1) / 2) < rank; at = (at - 1) / 2) put(best, at, rank_at(best, (at - 1) / 2));
        put(best, at, rank);
    } else if (rank < best->ranks[0]) {
        sink(best, best->count, rank);
    }
    if (best->count == best->limit) best->shell.most = distance_of(best->ranks[0]);
}

/* Items ascend within a cell, so from `slot` on, none that only ties with the worst can beat it. */
static inline bool may_improve(const ranking *best, float least, uint32_t slot) {
    if (least > best->shell.most) return false;
    return least != best->shell.most || best->count < best->limit || space_item(best->space, slot) < best->items[0];
}

static void rank_slots(ranking *best, uint32_t slot, uint32_t end, float least) {
    while (slot < end && may_improve(best, least, slot)) {
        space_mark marks[MARKED + SCAN_WIDTH], mark = 0;
        uint32_t count = best->scan(best->space, &best->probe, &slot, end, marks, 0, MARKED);
        for (uint32_t k = 0; k < count; k++) offer(best, space_item(best->space, next_marked(&mark, &marks[k])));
        if (count) narrow_probe(&best->probe, best->space, sqrtf(best->shell.most));
    }
}

static void rank_cell(ranking *best, uint32_t cell) {
    const vy_space *space = best->space;
    float least = least_distances(space, cell, best->shell.center)[0];
    for (uint32_t slot = space->starts[cell], end = space->starts[cell + 1]; slot < end; slot = run_end(slot, end)) {
        if (!may_improve(best, least, slot)) return;
        uint32_t box = box_of_slot(space, cell, slot);
        if (may_hold_any(space, best->search, &best->shell, box)) {
            rank_slots(best, slot, run_end(slot, end),
                       box == cell ? least : least_distances(space, box, best->shell.center)[0]);
        } else if (box == cell) {
            return;
        }
    }
}

static bool holds(space_range outer, space_range inner) {
    return !lanes_bits((inner.low < outer.low) | (inner.high > outer.high));
}

/* Ranks the cells of `range` that are not in `done`, which lies inside it, if there is one. */
static void rank_range(ranking *best, space_range range, const space_range *done) {
    const vy_space *space = best->space;
    space_walk old = walk_start(space, done ? *done : range);
    bool more_old = done != NULL;
    for (space_walk walk = walk_start(space, range); walk_on(space, &walk);) {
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
    i32x4 lower = a.low < b.low;
    i32x4 higher = a.high > b.high;
    return (space_range){(a.low & lower) | (b.low & ~lower), (a.high & higher) | (b.high & ~higher)};
}

/* Walks ever wider ranges, until one holds all that could beat the worst item kept. False if they get too wide. */
static bool rank_rings(ranking *best) {
    const vy_space *space = best->space;
    f32x4 center = best->shell.center;
    space_range done = range_within(space, center, 0);
    if (is_wide(done)) return false;
    rank_range(best, done, NULL);
    for (float reach = space->options.cell / 2;;) {
        /* The margin in range_within covers the rounding of this root too. */
        float needed = sqrtf(best->shell.most);
        if (holds(done, range_within(space, center, needed))) return true;
        reach = reach > 0 && reach * 2 < needed ? reach * 2 : needed;
        space_range wider = joined(done, range_within(space, center, reach));
        if (holds(done, wider)) continue;
        if (is_wide(wider)) return false;
        rank_range(best, wider, &done);
        done = wider;
    }
}

/* Takes the nearest branch first. */
static void rank_node(ranking *best, uint32_t level, uint32_t node) { /* NOLINT(misc-no-recursion): SPACE_LEVELS deep */
    f32x4 halves[2];
    uint32_t bits = open_node(best->space, best->search, &best->shell, level, node, halves);
    float leasts[SPACE_BRANCHES];
    memcpy(leasts, halves, sizeof leasts);
    while (bits) {
        uint32_t nearest = (uint32_t)__builtin_ctz(bits);
        for (uint32_t rest = bits & (bits - 1); rest; rest &= rest - 1) {
            uint32_t other = (uint32_t)__builtin_ctz(rest);
            nearest = leasts[other] < leasts[nearest] ? other : nearest;
        }
        if (leasts[nearest] > best->shell.most) return;
        bits ^= 1U << nearest;
        if (level == 1) {
            rank_cell(best, node * SPACE_BRANCHES + nearest);
        } else {
            rank_node(best, level - 1, node * SPACE_BRANCHES + nearest);
        }
    }
}

/* True when no item is at a finite distance, so that all which can be found tie. */
static bool all_tie(const vy_space *space, f32x4 center) {
    return is_infinite(center) || least_distances(space, space->levels[space->top_level].first, center)[0] == INFINITY;
}

uint32_t vy_space_nearest_first(const vy_space *space, const vy_search *search, uint32_t *items, uint32_t limit) {
    ranking best;
    if (!begin_search(space, search, limit, &best.shell)) return 0;
    best.space = space;
    best.search = search;
    best.scan = scan_baseline;
#if VY_DISPATCH
    if (space->options.isa >= VY_ISA_AVX2) best.scan = scan_avx2;
#endif
    best.probe = probe_of(space, best.shell.center, search->radius);
    best.items = items;
    best.count = 0;
    best.limit = limit;

    if (all_tie(space, best.shell.center)) {
        if (best.shell.most < INFINITY) return 0;
        for (uint32_t item = 0; item < space->items.count && best.count < limit; item++) offer(&best, item);
    } else if (!space->dense || !rank_rings(&best)) {
        best.count = 0; /* the tree finds them again, and the shell stays as tight as they made it */
        rank_node(&best, space->top_level, 0);
    }

    for (uint32_t left = best.count; left > 1; left--) {
        uint32_t worst = items[0];
        sink(&best, left - 1, rank_at(&best, left - 1));
        items[left - 1] = worst;
    }
    return best.count;
}
