/* Lays out the sorted rough positions by axis, and puts boxes round them. Jobs take whole runs, so even one cell with
 * every item is shared out. */
#include "space_index.h"

typedef struct bounding {
    vy_space *space;
    uint32_t run_count, jobs;
} bounding;

LANES_INLINE void spread_run(vy_space *space, uint32_t start, uint32_t end) {
    const space_entry *restrict sorted = space->sorted;
    int16_t *restrict x = space->rough[0], *restrict y = space->rough[1], *restrict z = space->rough[2];
    uint16_t grain = (uint16_t)space_z_grain(space), coarse = (uint16_t)-grain, middle = grain / 2;
    for (size_t slot = start; slot < end; slot++) {
        x[slot] = (int16_t)sorted[slot].xy;
        y[slot] = (int16_t)(sorted[slot].xy >> 16);
        z[slot] = (int16_t)(((uint16_t)(sorted[slot].z_tag >> 16) & coarse) | middle);
    }
}

static space_box exact_box(const vy_space *space, uint32_t start, uint32_t end) {
    space_box box = {lanes_all(INFINITY), lanes_all(-INFINITY)};
    for (uint32_t slot = start; slot < end; slot++) {
        f32x4 point = space_point(space, space_item(space, slot));
        box = (space_box){lanes_min(point, box.low), lanes_max(point, box.high)};
    }
    return box;
}

enum { WIDTH = 16 };

/* The least and the greatest of WIDTH or more coordinates from one cell, as steps from its edge. */
LANES_INLINE void span_steps(const int16_t *rough, uint32_t count, float *low, float *high) {
    int16_t least = INT16_MAX, most = INT16_MIN;
    for (size_t k = 0, whole = count / WIDTH * WIDTH; k < whole; k++) {
        least = rough[k] < least ? rough[k] : least;
        most = rough[k] > most ? rough[k] : most;
    }
    rough += count - WIDTH;
#pragma GCC unroll 1
    for (size_t k = 0; k < WIDTH; k++) {
        least = rough[k] < least ? rough[k] : least;
        most = rough[k] > most ? rough[k] : most;
    }
    *low = (float)(least & (SPACE_STEPS - 1));
    *high = (float)(most & (SPACE_STEPS - 1));
}

/* Rough positions give a box without a visit to each record, but not in an edge cell, which holds outsiders, nor so far
 * out that a float cannot hold each step. A tiny box is made exact, as that is what rules out a heap at one point. */
LANES_INLINE space_box box_round(const vy_space *space, uint32_t start, uint32_t end) {
    enum { PRECISE_CELLS = 256, TINY_STEPS = 32 };
    if (end - start < WIDTH) return exact_box(space, start, end);
    f32x4 scaled = space_point(space, space_item(space, start)) / space->options.cell;
    uint32_t inner = space->options.bounds ? space_least(space->options.bounds / 2, PRECISE_CELLS) : PRECISE_CELLS;
    if (lanes_bits(lanes_max(scaled, -scaled) < (float)inner - 1) != 15) return exact_box(space, start, end);

    float lows[4] = {0}, highs[4] = {0};
    for (int axis = 0; axis < 3; axis++) span_steps(space->rough[axis] + start, end - start, &lows[axis], &highs[axis]);
    f32x4 low = {lows[0], lows[1], lows[2], 0}, high = {highs[0], highs[1], highs[2], 0};
    f32x4 margin = {2, 2, (float)(space_z_grain(space) / 2 + 2), 0};
    if (!lanes_bits(high - low > margin + (float)TINY_STEPS)) return exact_box(space, start, end);
    f32x4 corner = __builtin_convertvector(lanes_floor(scaled), f32x4);
    return (space_box){(corner + (low - margin) / (float)SPACE_STEPS) * space->options.cell,
                       (corner + (high + margin) / (float)SPACE_STEPS) * space->options.cell};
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
        spread_run(space, start, run_end);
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
