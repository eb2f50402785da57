/* The search for the k nearest items. It tries the cells around the centre first, and then the tree. Ties go to the
 * lower item, so the answer does not depend on the order in which cells are visited. */
#include "search.h"

/* The scores of this many places of the heap are cached. Those of the others are worked out again. */
enum { CACHED_SCORES = 256 };

/* How many candidates a scan collects before the radius is tightened. */
enum { MARKED = 8 };

/* The best so far, as a heap in the caller's array with the worst on top. */
typedef struct best_items {
    const vy_space *space;
    const vy_search *search;
    space_scan *scan;
    space_shell shell; /* shrinks to the worst item once there are `limit` */
    space_probe probe;
    uint32_t *items, count, limit;
    uint64_t scores[CACHED_SCORES];
} best_items;

/* A lower score is better. It orders by distance and then by item: the bits of a float that is not negative sort as it
 * does. */
static uint64_t score_of(const best_items *best, uint32_t item) {
    float distance = space_distance(best->space, item, best->shell.center);
    uint32_t bits = 0;
    memcpy(&bits, &distance, sizeof bits);
    return (uint64_t)bits << 32 | item;
}

static inline float distance_of(uint64_t score) {
    uint32_t bits = (uint32_t)(score >> 32);
    float distance = 0;
    memcpy(&distance, &bits, sizeof bits);
    return distance;
}

static inline uint64_t score_at(const best_items *best, uint32_t at) {
    return at < CACHED_SCORES ? best->scores[at] : score_of(best, best->items[at]);
}

static inline void put(best_items *best, uint32_t at, uint64_t score) {
    best->items[at] = (uint32_t)score;
    if (at < CACHED_SCORES) best->scores[at] = score;
}

/* Replaces the top of a heap of `count`. */
static void sift_down(best_items *best, uint32_t count, uint64_t score) {
    uint32_t at = 0;
    for (uint32_t child = 1; child < count; at = child, child = 2 * at + 1) {
        uint64_t left = score_at(best, child), right = child + 1 < count ? score_at(best, child + 1) : 0;
        uint64_t worse = left > right ? left : right;
        if (worse < score) break;
        child += right > left;
        put(best, at, worse);
    }
    put(best, at, score);
}

static void offer(best_items *best, uint32_t item) {
    uint64_t score = score_of(best, item);
    float distance = distance_of(score);
    if (!(distance >= best->shell.least && distance <= best->shell.most)) return;
    if (is_filtered(best->space, best->search) && !item_passes_filter(best->space, best->search, item)) return;
    if (best->count < best->limit) {
        uint32_t at = best->count++;
        for (; at && score_at(best, (at - 1) / 2) < score; at = (at - 1) / 2)
            put(best, at, score_at(best, (at - 1) / 2));
        put(best, at, score);
    } else if (score < best->scores[0]) {
        sift_down(best, best->count, score);
    }
    if (best->count == best->limit) best->shell.most = distance_of(best->scores[0]);
}

/* Items ascend within a cell, so from `entry` on, none that only ties with the worst can beat it. */
static inline bool may_improve(const best_items *best, float least, uint32_t entry) {
    if (least > best->shell.most) return false;
    return least != best->shell.most || best->count < best->limit || space_item(best->space, entry) < best->items[0];
}

static void visit_entries(best_items *best, uint32_t entry, uint32_t end, float least) {
    while (entry < end && may_improve(best, least, entry)) {
        space_mark marks[MARKED + SCAN_WIDTH], mark = 0;
        uint32_t count = best->scan(best->space, &best->probe, &entry, end, marks, 0, MARKED);
        for (uint32_t k = 0; k < count; k++) offer(best, space_item(best->space, next_marked(&mark, &marks[k])));
        if (count) narrow_probe(&best->probe, best->space, sqrtf(best->shell.most));
    }
}

static void visit_cell(best_items *best, uint32_t cell) {
    const vy_space *space = best->space;
    float least = least_distances(space, cell, best->shell.center)[0];
    for (uint32_t entry = space->starts[cell], end = space->starts[cell + 1]; entry < end;
         entry = chunk_end(entry, end)) {
        if (!may_improve(best, least, entry)) return;
        uint32_t box = box_of_entry(space, cell, entry);
        if (may_hold_any(space, best->search, &best->shell, box)) {
            visit_entries(best, entry, chunk_end(entry, end),
                          box == cell ? least : least_distances(space, box, best->shell.center)[0]);
        } else if (box == cell) {
            return;
        }
    }
}

static bool holds(space_range outer, space_range inner) {
    return !lanes_bits((inner.low < outer.low) | (inner.high > outer.high));
}

/* Visits the cells of `range` that are not in `done`, which is null or lies inside it. */
static void visit_range(best_items *best, space_range range, const space_range *done) {
    const vy_space *space = best->space;
    space_walk old = walk_start(space, done ? *done : range);
    bool more_old = done != NULL;
    for (space_walk walk = walk_start(space, range); walk_on(space, &walk);) {
        for (uint32_t cell = walk.cell; cell < walk.end; cell++) {
            while (more_old && old.end <= cell) more_old = walk_on(space, &old);
            if (more_old && old.cell <= cell) {
                cell = old.end - 1;
            } else {
                visit_cell(best, cell);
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
static bool visit_rings(best_items *best) {
    const vy_space *space = best->space;
    f32x4 center = best->shell.center;
    space_range done = range_within(space, center, 0);
    if (is_wide(done)) return false;
    visit_range(best, done, NULL);
    for (float reach = space->options.cell / 2;;) {
        /* The margin in range_within covers the rounding of this root too. */
        float needed = sqrtf(best->shell.most);
        if (holds(done, range_within(space, center, needed))) return true;
        reach = reach > 0 && reach * 2 < needed ? reach * 2 : needed;
        space_range wider = joined(done, range_within(space, center, reach));
        if (holds(done, wider)) continue;
        if (is_wide(wider)) return false;
        visit_range(best, wider, &done);
        done = wider;
    }
}

/* Takes the nearest branch first. */
static void visit_node(best_items *best, uint32_t level,
                       uint32_t node) { /* NOLINT(misc-no-recursion): SPACE_LEVELS deep */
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
            visit_cell(best, node * SPACE_BRANCHES + nearest);
        } else {
            visit_node(best, level - 1, node * SPACE_BRANCHES + nearest);
        }
    }
}

/* True when no item is at a finite distance, so that all which can be found tie. */
static bool all_tie(const vy_space *space, f32x4 center) {
    return is_infinite(center) || least_distances(space, space->levels[space->top_level].first, center)[0] == INFINITY;
}

uint32_t vy_space_nearest_first(const vy_space *space, const vy_search *search, uint32_t *items, uint32_t limit) {
    best_items best;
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
    } else if (!space->dense || !visit_rings(&best)) {
        best.count = 0; /* the tree finds them again, and the shell stays as tight as they made it */
        visit_node(&best, space->top_level, 0);
    }

    for (uint32_t left = best.count; left > 1; left--) {
        uint32_t worst = items[0];
        sift_down(&best, left - 1, score_at(&best, left - 1));
        items[left - 1] = worst;
    }
    return best.count;
}
