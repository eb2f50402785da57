/* Lists the runs of entries that a search must test, in scan order, and tests them. A dense grid gives one for each row
 * of cells in reach. The tree cuts a long one down, and stands in for the rows when they are many or the grid is
 * sparse. Sums are taken run by run, so the runs must not depend on LANES. */
#ifndef VOLERY_SPATIAL_RUNS_H
#define VOLERY_SPATIAL_RUNS_H

#include "lanes.h"

/* A list ends when it has taken this many entries from the tree. */
enum { TREE_ENTRIES = 1024 };

/* The entries whose squared distance from `center` is from `least` to `most`, and that pass the filter. If
 * `sized`, it must also be at most the square of `radius` plus the entry's own. */
typedef struct probe {
    float center[3];
    float least, most;
    float radius;
    float reach;   /* no such entry is further away along an axis */
    int32_t worst; /* of those at just `most`, none with a higher item is wanted */
    int32_t group;
    vy_group_filter filter;
    bool deep, sized;
} probe;

/* False when the search can find nothing. Without a group column, every item is in group 0. Unless
 * `general`, the search has no filter and the items no radii. */
WIDE_INLINE bool begin(const vy_space *space, const vy_search *search, bool deep, bool general, probe *made) {
    float radius = fabsf(search->radius), widest = general ? radius + space->cells.largest_radius : radius;
    float most = widest * widest;
    *made = (probe){.center = {search->center.x, search->center.y, deep ? search->center.z : 0},
                    .radius = radius,
                    .reach = vy_reach_of(widest, most),
                    .least = search->min_distance_squared <= 0 ? 0 : search->min_distance_squared,
                    .most = most,
                    .worst = INT32_MAX,
                    .group = (int32_t)search->group,
                    .filter = general ? search->filter : VY_GROUP_ANY,
                    .deep = deep,
                    .sized = general && space->radii};
    if (made->filter != VY_GROUP_ANY && space->options.group_column < 0) {
        if ((search->group == 0) != (search->filter == VY_GROUP_SAME)) return false;
        made->filter = VY_GROUP_ANY;
    }
    return space->entry_count && made->least <= most && !isunordered(made->center[0], made->center[1]) &&
           !isnan(made->center[2]);
}

/* The columns by entry. A copy in registers, since a store of results might alias the index's pointers. */
typedef struct columns {
    const float *x, *y, *z, *radii;
    const uint32_t *groups, *items;
} columns;

WIDE_INLINE columns columns_of(const vy_space *space) {
    return (columns){space->keys[0], space->keys[1], space->keys[2], space->radii, space->groups, space->entry_items};
}

/* The exact test of the entries from `entry` on that come before `end`. */
WIDE_INLINE mask test(columns from, const probe *wanted, size_t entry, uint32_t end, floats *distances) {
    floats x = (floats)load(from.x + entry) - wanted->center[0], y = (floats)load(from.y + entry) - wanted->center[1];
    *distances = x * x + y * y;
    if (wanted->deep) {
        floats z = (floats)load(from.z + entry) - wanted->center[2];
        *distances += z * z;
    }
    mask passed = first_lanes((int32_t)(end - entry));
    if (wanted->filter == VY_GROUP_SAME) {
        passed &= EQUAL(load(from.groups + entry), all(wanted->group));
    } else if (wanted->filter != VY_GROUP_ANY) {
        passed &= UNEQUAL(load(from.groups + entry), all(wanted->group));
    }
    if (wanted->sized) {
        floats reach = (floats)load(from.radii + entry) + wanted->radius;
        passed &= AT_MOST(*distances, reach * reach);
    }
    return between(passed, *distances, bits_of(wanted->least), bits_of(wanted->most));
}

/* Which of the boxes from `box` on may hold something to find. NaN rules out nothing. */
WIDE_INLINE mask test_boxes(const space_tree *tree, const probe *wanted, size_t box) {
    floats near = {0}, far = {0}, most = all_floats(wanted->most);
    for (int axis = 0; axis < 2 + wanted->deep; axis++) {
        floats below = (floats)load(tree->lows[axis] + box) - wanted->center[axis];
        floats above = wanted->center[axis] - (floats)load(tree->highs[axis] + box);
        floats gap = LARGER(LARGER(below, above), (floats){0}), span = LARGER(-below, -above);
        near += gap * gap;
        far += span * span;
    }
    mask passed = NOT_ABOVE(near, most) & NOT_ABOVE(all_floats(wanted->least), far);
    passed &= UNEQUAL(near, most) | BELOW(load(tree->low_items + box), all(wanted->worst));
    if (wanted->sized) {
        floats reach = (floats)load(tree->radii + box) + wanted->radius;
        passed &= NOT_ABOVE(near, reach * reach);
    }
    if (wanted->filter == VY_GROUP_ANY) return passed;
    ints low = load(tree->low_groups + box), high = load(tree->high_groups + box), group = all(wanted->group);
    if (wanted->filter == VY_GROUP_SAME) return passed & (mask) ~(BELOW(group, low) | BELOW(high, group));
    return passed & (UNEQUAL(low, group) | UNEQUAL(high, group));
}

/* Adds the leaves that may hold something, from entry `first` to `end`. False when the list is full. */
WIDE bool list_leaves(const space_tree *tree, const probe *wanted, uint32_t first, uint32_t end, vy_space_runs *runs,
                      uint32_t *taken) { /* NOLINT(misc-no-recursion): SPACE_LEVELS deep */
    uint32_t level = 0, shift = SPACE_LEAF_BITS, bits = 0;
    for (; ((end - 1) >> shift) - (first >> shift) >= 1 << SPACE_BRANCH_BITS; level++) shift += SPACE_BRANCH_BITS;
    uint32_t box = first >> shift, count = ((end - 1) >> shift) - box + 1;
    for (uint32_t k = 0; k < count; k += LANES)
        bits |= BITS(test_boxes(tree, wanted, tree->firsts[level] + box + k) & first_lanes((int32_t)(count - k))) << k;
    while (bits) {
        /* Leaves that are side by side make one run. */
        uint32_t lowest = bits & -bits, next = level ? lowest << 1 : bits + lowest;
        uint32_t from = (box + (uint32_t)__builtin_ctz(bits)) << shift;
        vy_space_run run = {from < first ? first : from,
                            space_min((box + (uint32_t)__builtin_ctz(next)) << shift, end)};
        bits &= level ? ~lowest : next;
        if (level) {
            if (!list_leaves(tree, wanted, run.first, run.end, runs, taken)) return false;
            continue;
        }
        runs->runs[runs->count++] = run;
        runs->resume = run.end;
        *taken += run.end - run.first;
        if (runs->count == VY_SPACE_RUNS || *taken >= TREE_ENTRIES) return false;
    }
    return true;
}

/* Lists again, from `resume` on, the runs that are there, or with none all entries. The tree cuts the long ones. */
WIDE __attribute__((noinline)) void cut_runs(const vy_space *space, probe wanted, vy_space_runs *runs) {
    vy_space_run rows[VY_SPACE_RUNS];
    uint32_t count = runs->count, resume = runs->resume, taken = 0;
    memcpy(rows, runs->runs, count * sizeof *rows);
    runs->count = 0;
    for (uint32_t k = 0; k < count; k++) {
        vy_space_run run = {rows[k].first < resume ? resume : rows[k].first, rows[k].end};
        if (run.first >= run.end) continue;
        if (run.end - run.first > VY_LONG_RUN) {
            if (!list_leaves(&space->tree, &wanted, run.first, run.end, runs, &taken)) return;
        } else {
            runs->runs[runs->count++] = run;
            runs->resume = run.end;
            if (runs->count == VY_SPACE_RUNS) return;
        }
    }
    runs->resume = 0;
}

WIDE_INLINE bool first_row(const vy_space *space, const probe *wanted, vy_row_walk *walk) {
    vy_vec3 center = {wanted->center[0], wanted->center[1], wanted->center[2]};
    return vy_first_row(walk, &space->cells, center, wanted->reach, wanted->deep);
}

/* Lists the runs from entry `runs->resume` on, and leaves there where to go on from, or 0 when these are the last. */
WIDE_INLINE void list_runs(const vy_space *space, const probe *wanted, vy_space_runs *runs) {
    size_t count = 0;
    bool cut = runs->resume;
    vy_row_walk walk;
    if (first_row(space, wanted, &walk)) {
        do {
            vy_space_run run = vy_run_of(&walk);
            runs->runs[count].first = run.first;
            __asm__("" : "+r"(run.end)); /* or gcc packs the two in a vector, which takes longer */
            runs->runs[count].end = run.end;
            cut |= run.end - run.first > VY_LONG_RUN;
            count += run.end != run.first;
        } while (vy_next_row(&walk, &space->cells));
    } else {
        runs->runs[count++] = (vy_space_run){0, space->entry_count};
        cut |= space->entry_count > VY_LONG_RUN;
    }
    runs->count = (uint32_t)count;
    if (cut) cut_runs(space, *wanted, runs);
}

#endif
