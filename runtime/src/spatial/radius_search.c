/* The search for the first items within a radius. Whether it walks the grid or the tree, it finds them in scan order,
 * and by item within a cell. */
#include "search.h"

/* Candidates gathered for one round of exact tests, and groups of four cells whose boxes are tested together. */
enum { MARKED = 32, GROUPS = 8 };

typedef struct gathering {
    const vy_space *space;
    const vy_search *search;
    space_shell shell;
    space_probe probe;
    uint32_t *items, room;
    uint32_t held, wanted;
    space_mark *marks;
} gathering;

/* A bit for each item in the shell. `items` has three spare places. */
LANES_INLINE uint32_t test_exactly(const gathering *found, uint32_t *items, uint32_t count) {
    const vy_space *space = found->space;
    const space_shell *shell = &found->shell;
    uint32_t bits = 0;
    items[count] = items[count + 1] = items[count + 2] = 0;
    for (uint32_t k = 0; k < count; k += 4) {
        f32x4 axes[4];
        for (uint32_t lane = 0; lane < 4; lane++) axes[lane] = lanes_load(space_position(space, items[k + lane]));
        lanes_transpose(axes);
        f32x4 z = (f32x4)((i32x4)axes[2] & space->axes[2]);
        f32x4 distances = squared_lengths(axes[0] - shell->center[0], axes[1] - shell->center[1], z - shell->center[2]);
        bits |= lanes_bits((distances >= shell->least) & (distances <= shell->most)) << k;
    }
    return bits;
}

/* Keeps the candidates that pass, up to the number wanted. Returns the entry after the last that it looked at. */
LANES_INLINE uint32_t keep_marked(gathering *found, uint32_t count) {
    const uint32_t *entry_items = found->space->entry_items;
    uint32_t candidates[MARKED + 3], entry = 0, *items = found->items;
    space_mark mark = 0;
    for (size_t k = 0; k < count; k++) {
        entry = next_marked(&mark, &found->marks[k]);
        items[k] = candidates[k] = entry_items[entry];
    }
    uint32_t all = (uint32_t)((UINT64_C(1) << count) - 1), bits = test_exactly(found, candidates, count) & all;
    bool filtered = is_filtered(found->space, found->search);
    if (bits != all || filtered) {
        uint32_t kept = 0;
        for (uint32_t k = 0; k < count; k++) {
            items[kept] = candidates[k];
            kept += bits >> k & (!filtered || item_passes_filter(found->space, found->search, candidates[k]));
        }
        count = kept;
    }
    found->items += count;
    found->room -= count;
    found->held = 0;
    found->wanted = space_min(found->room, MARKED);
    return entry + 1;
}

/* Returns the first entry of the cell, from `entry` on, whose chunk may hold something to find. Candidates that fail
 * may be the first of very many: a crowd inside the minimum distance, or of the wrong group. */
static uint32_t skip_rejected_chunks(const vy_space *space, const vy_search *search, space_shell shell, uint32_t cell,
                                     uint32_t entry) {
    uint32_t end = space->starts[cell + 1];
    if (!may_hold_any(space, search, &shell, cell)) return end;
    while (entry < end && !may_hold_any(space, search, &shell, box_of_entry(space, cell, entry)))
        entry = chunk_end(entry, end);
    return entry;
}

/* True when the search has all that it wants. */
LANES_INLINE bool gather_cell(gathering *found, uint32_t cell, space_scan *scan) {
    const vy_space *space = found->space;
    uint32_t entry = space->starts[cell], end = space->starts[cell + 1];
    do {
        found->held = scan(space, &found->probe, &entry, end, found->marks, found->held, found->wanted);
        if (found->held < found->wanted) return false;
        uint32_t room = found->room;
        entry = keep_marked(found, found->wanted);
        if (!found->room) return true;
        if (found->room == room) entry = skip_rejected_chunks(space, found->search, found->shell, cell, entry);
    } while (entry < end);
    return false;
}

/* Tests the boxes of a whole plane before it scans any, since a branch for each would often be mispredicted. */
LANES_INLINE bool gather_range(gathering *found, space_range range, space_scan *scan) {
    const vy_space *space = found->space;
    space_walk walk = walk_start(space, range);
    for (bool more = true; more;) {
        uint32_t firsts[GROUPS], groups = 0, near = 0;
        do {
            if (walk.cell >= walk.end && !(more = walk_on(space, &walk))) break;
            uint32_t far = lanes_bits(least_distances(space, walk.cell, found->shell.center) > found->shell.most);
            uint32_t count = space_min(walk.end - walk.cell, 4);
            near |= (~far & filter_boxes(space, found->search, walk.cell, count)) << 4 * groups;
            firsts[groups++] = walk.cell;
            walk.cell += count;
        } while (walk.rows_left && groups < GROUPS);
        for (; near; near &= near - 1) {
            uint32_t bit = (uint32_t)__builtin_ctz(near);
            if (gather_cell(found, firsts[bit / 4] + bit % 4, scan)) return true;
        }
    }
    return false;
}

/* Goes down the tree from left to right, which is scan order. */
LANES_INLINE bool gather_tree(gathering *found, space_scan *scan) {
    uint32_t top = found->space->top_level, level = top, node = 0, unvisited[SPACE_LEVELS];
    for (;;) {
        f32x4 leasts[2];
        uint32_t bits = open_node(found->space, found->search, &found->shell, level, node, leasts);
        for (; level == 1 && bits; bits &= bits - 1)
            if (gather_cell(found, node * SPACE_BRANCHES + (uint32_t)__builtin_ctz(bits), scan)) return true;
        for (; !bits; node /= SPACE_BRANCHES) {
            if (level == top) return false;
            bits = unvisited[++level];
        }
        unvisited[level--] = bits & (bits - 1);
        node = node * SPACE_BRANCHES + (uint32_t)__builtin_ctz(bits);
    }
}

LANES_INLINE uint32_t within(const vy_space *space, const vy_search *search, uint32_t *items, uint32_t limit,
                             space_scan *scan) {
    space_shell shell;
    if (!begin_search(space, search, limit, &shell)) return 0;
    space_mark marks[MARKED];
    gathering found = {space, search, shell, probe_of(space, shell.center, search->radius),
                       items, limit,  0,     space_min(limit, MARKED),
                       marks};
    space_range range = space->dense ? range_within(space, shell.center, search->radius) : space->grid;
    if (space->dense && !is_wide(range) ? gather_range(&found, range, scan) : gather_tree(&found, scan)) return limit;
    if (found.held) keep_marked(&found, found.held);
    return limit - found.room;
}

static uint32_t within_baseline(const vy_space *space, const vy_search *search, uint32_t *items, uint32_t limit) {
    return within(space, search, items, limit, scan_baseline);
}

#if VY_DISPATCH
VY_TARGET_AVX2
static uint32_t within_avx2(const vy_space *space, const vy_search *search, uint32_t *items, uint32_t limit) {
    return within(space, search, items, limit, scan_avx2);
}
#endif

uint32_t vy_space_in_grid_order(const vy_space *space, const vy_search *search, uint32_t *items, uint32_t limit) {
#if VY_DISPATCH
    if (space->options.isa >= VY_ISA_AVX2) return within_avx2(space, search, items, limit);
#endif
    return within_baseline(space, search, items, limit);
}

uint32_t vy_space_search(const vy_space *space, const vy_search *search, uint32_t *items, uint32_t limit) {
    count_searches(space->counters, 1);
    return search_uncounted(space, search, items, limit);
}
