/* Puts boxes round the sorted items. Jobs take whole runs, so even one cell with every item is shared out. */
#include "space_index.h"

typedef struct bounding {
    vy_space *space;
    uint32_t run_count, jobs;
} bounding;

static space_box exact_box(const vy_space *space, uint32_t start, uint32_t end) {
    space_box box = {lanes_all(INFINITY), lanes_all(-INFINITY)};
    for (uint32_t slot = start; slot < end; slot++) {
        f32x4 point = space_point(space, space_item(space, slot));
        box = (space_box){lanes_min(point, box.low), lanes_max(point, box.high)};
    }
    return box;
}

enum { WIDTH = 4, HALVES = WIDTH * sizeof(space_entry) / sizeof(int16_t) };

typedef struct extremes {
    int16_t least[HALVES], most[HALVES];
} extremes;

LANES_INLINE void widen(extremes *so_far, const space_entry *entries) {
    int16_t next[HALVES];
    memcpy(next, entries, sizeof next);
#pragma GCC unroll 1
    for (size_t k = 0; k < HALVES; k++) {
        so_far->least[k] = (int16_t)(next[k] < so_far->least[k] ? next[k] : so_far->least[k]);
        so_far->most[k] = (int16_t)(next[k] > so_far->most[k] ? next[k] : so_far->most[k]);
    }
}

/* The coordinates of WIDTH entries as steps from the edge of their cell, with `pick` made of them all. */
LANES_INLINE f32x4 steps_inside(const int16_t *halves, uint32_t z_mask, f32x4 (*pick)(f32x4, f32x4)) {
    space_entry entries[WIDTH];
    f32x4 steps[WIDTH];
    memcpy(entries, halves, sizeof entries);
    for (size_t k = 0; k < WIDTH; k++) {
        i32x4 own = (i32x4)(u32x4){entries[k].xy, entries[k].xy >> 16, (entries[k].z_tag & z_mask) >> 16, 0};
        steps[k] = __builtin_convertvector(own & (SPACE_STEPS - 1), f32x4);
    }
    return pick(pick(steps[0], steps[1]), pick(steps[2], steps[3]));
}

/* Rough positions give a box without a visit to each record, but not in an edge cell, which holds outsiders, nor so far
 * out that a float cannot hold each step. A tiny box is made exact, as that is what rules out a heap at one point. */
LANES_INLINE space_box box_round(const vy_space *space, uint32_t start, uint32_t end) {
    enum { PRECISE_CELLS = 256, TINY_STEPS = 32 };
    if (end - start < WIDTH) return exact_box(space, start, end);
    f32x4 scaled = space_point(space, space_item(space, start)) / space->options.cell;
    uint32_t inner = space->options.bounds ? space_least(space->options.bounds / 2, PRECISE_CELLS) : PRECISE_CELLS;
    if (lanes_bits(lanes_max(scaled, -scaled) < (float)inner - 1) != 15) return exact_box(space, start, end);

    extremes found;
    memcpy(found.least, space->sorted + end - WIDTH, sizeof found.least);
    memcpy(found.most, found.least, sizeof found.most);
    for (size_t slot = start; slot + WIDTH < end; slot += WIDTH) widen(&found, space->sorted + slot);
    f32x4 low = steps_inside(found.least, ~space->tag_mask, lanes_min);
    f32x4 high = steps_inside(found.most, ~space->tag_mask, lanes_max);
    if (!lanes_bits(high - low > (float)TINY_STEPS)) return exact_box(space, start, end);
    f32x4 below = {2, 2, 2, 0}, above = {2, 2, (float)space_z_grain(space) + 1, 0};
    f32x4 corner = __builtin_convertvector(lanes_floor(scaled), f32x4);
    return (space_box){(corner + (low - below) / (float)SPACE_STEPS) * space->options.cell,
                       (corner + (high + above) / (float)SPACE_STEPS) * space->options.cell};
}

static space_groups groups_of(const vy_space *space, uint32_t start, uint32_t end) {
    space_groups groups = {UINT32_MAX, 0};
    for (uint32_t slot = start; slot < end; slot++) {
        uint32_t group = space_group(space, space_item(space, slot));
        space_widen_groups(&groups, (space_groups){group, group});
    }
    return groups;
}

static uint32_t cell_of_slot(const vy_space *space, uint32_t slot) {
    uint32_t cell = 0;
    for (uint32_t count = space->cell_count; count > 1; count -= count / 2)
        cell += space->starts[cell + count / 2] <= slot ? count / 2 : 0;
    return cell;
}

/* Gives each cell the box of its part in the run where it starts. */
LANES_INLINE void bound_runs(const bounding *work, uint32_t job) {
    vy_space *space = work->space;
    uint32_t run = space_share(work->run_count, job, work->jobs), cell = cell_of_slot(space, run * SPACE_RUN);
    for (uint32_t last = space_share(work->run_count, job + 1, work->jobs); run < last; run++) {
        uint32_t start = run * SPACE_RUN, run_end = space_least(start + SPACE_RUN, space->slot_count);
        while (start < run_end) {
            uint32_t end = space_least(space->starts[cell + 1], run_end);
            uint32_t owner = space->starts[cell] < start ? space->cell_count + run : cell;
            space_box box = box_round(space, start, end);
            for (int axis = 0; axis < 3; axis++) {
                space->lows[axis][owner] = box.low[axis];
                space->highs[axis][owner] = box.high[axis];
            }
            if (space->options.group_column >= 0) space->groups[owner] = groups_of(space, start, end);
            cell += end == space->starts[cell + 1];
            start = end;
        }
    }
}

static void bound_baseline(void *user, uint32_t job, uint32_t worker) {
    (void)worker;
    bound_runs(user, job);
}

#if VY_DISPATCH
VY_TARGET_AVX2 static void bound_avx2(void *user, uint32_t job, uint32_t worker) {
    (void)worker;
    bound_runs(user, job);
}
#endif

/* Widens each cell that starts in the job's runs by the later runs that continue it. */
static void join_runs(void *user, uint32_t job, uint32_t worker) {
    (void)worker;
    const bounding *work = user;
    vy_space *space = work->space;
    uint32_t run = space_share(work->run_count, job, work->jobs),
             last = space_share(work->run_count, job + 1, work->jobs);
    for (; run < last; run++) {
        uint32_t cell = cell_of_slot(space, (run + 1) * SPACE_RUN - 1);
        if (space->starts[cell] < run * SPACE_RUN) continue;
        for (uint32_t later = run + 1; later * SPACE_RUN < space->starts[cell + 1]; later++) {
            uint32_t box = space->cell_count + later;
            for (int axis = 0; axis < 3; axis++) {
                float *lows = space->lows[axis], *highs = space->highs[axis];
                lows[cell] = lows[box] < lows[cell] ? lows[box] : lows[cell];
                highs[cell] = highs[box] > highs[cell] ? highs[box] : highs[cell];
            }
            if (space->options.group_column >= 0) space_widen_groups(&space->groups[cell], space->groups[box]);
        }
    }
}

void vy_space_bound(vy_space *space, vy_pool *pool) {
    if (!space->slot_count) return;
    bounding work = {space, (space->slot_count + SPACE_RUN - 1) / SPACE_RUN, space_jobs(space->slot_count, 8, pool)};
    vy_job *bound = bound_baseline;
#if VY_DISPATCH
    if (space->options.isa >= VY_ISA_AVX2) bound = bound_avx2;
#endif
    vy_pool_run(pool, work.jobs, bound, &work);
    vy_pool_run(pool, work.jobs, join_runs, &work);
    vy_space_grow_tree(space);
}
