/* Puts boxes round the sorted slots. Jobs take whole runs, so even one cell with every item is shared out. */
#include "space_index.h"

typedef struct bounding {
    vy_space *space;
    uint32_t run_count, jobs;
} bounding;

typedef struct extent {
    f32x4 low[4], high[4]; /* by axis, and a spare for transposing */
} extent;

LANES_INLINE void extend(extent *bounds, f32x4 x, f32x4 y, f32x4 z) {
    const f32x4 axes[3] = {x, y, z};
    for (int axis = 0; axis < 3; axis++) {
        bounds->low[axis] = lanes_min(axes[axis], bounds->low[axis]);
        bounds->high[axis] = lanes_max(axes[axis], bounds->high[axis]);
    }
}

/* Lanes outside the slots become NaN, which extends nothing. */
LANES_INLINE void extend_partly(extent *bounds, const space_block *blocks, uint32_t block, uint32_t start,
                                uint32_t end) {
    i32x4 slots = (int32_t)block * 4 + (i32x4){0, 1, 2, 3},
          outside = (slots < (int32_t)start) | (slots >= (int32_t)end);
    extend(bounds, (f32x4)((i32x4)blocks[block].x | outside), (f32x4)((i32x4)blocks[block].y | outside),
           (f32x4)((i32x4)blocks[block].z | outside));
}

static void bound_positions(const space_block *blocks, uint32_t start, uint32_t end, space_box *box) {
    extent bounds;
    for (int axis = 0; axis < 4; axis++) {
        bounds.low[axis] = lanes_all(INFINITY);
        bounds.high[axis] = lanes_all(-INFINITY);
    }
    uint32_t first = start / 4, last = (end - 1) / 4;
    extend_partly(&bounds, blocks, first, start, end);
    for (size_t k = first + 1; k < last; k++) extend(&bounds, blocks[k].x, blocks[k].y, blocks[k].z);
    extend_partly(&bounds, blocks, last, start, end);
    lanes_transpose(bounds.low);
    lanes_transpose(bounds.high);
    f32x4 low = lanes_min(lanes_min(bounds.low[0], bounds.low[1]), lanes_min(bounds.low[2], bounds.low[3]));
    f32x4 high = lanes_max(lanes_max(bounds.high[0], bounds.high[1]), lanes_max(bounds.high[2], bounds.high[3]));
    memcpy(box->low, &low, sizeof box->low);
    memcpy(box->high, &high, sizeof box->high);
}

static void widen_groups(space_groups *groups, space_groups other) {
    if (other.low < groups->low) groups->low = other.low;
    if (other.high > groups->high) groups->high = other.high;
}

static space_groups bound_groups(const vy_space *space, uint32_t start, uint32_t end) {
    space_groups groups = {UINT32_MAX, 0};
    for (uint32_t slot = start; slot < end; slot++) {
        uint32_t group = space_group(space, space->blocks[slot / 4].item[slot % 4]);
        widen_groups(&groups, (space_groups){group, group});
    }
    return groups;
}

static uint32_t cell_of_slot(const vy_space *space, uint32_t slot) {
    uint32_t low = 0, high = space->cell_count - 1;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (space->cells[middle].end > slot) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

/* Gives each cell the box of its part in the run where it starts. */
static void bound_runs(void *user, uint32_t job, uint32_t worker) {
    (void)worker;
    const bounding *work = user;
    vy_space *space = work->space;
    uint32_t run = space_share(work->run_count, job, work->jobs), cell = cell_of_slot(space, run * SPACE_RUN);
    for (uint32_t last = space_share(work->run_count, job + 1, work->jobs); run < last; run++) {
        uint32_t start = run * SPACE_RUN, run_end = space_least(start + SPACE_RUN, space->slot_count);
        space->runs[run].start = space->runs[run].end = start;
        while (start < run_end) {
            uint32_t end = space_least(space->cells[cell].end, run_end);
            bool continued = space->cells[cell].start < start;
            if (continued) space->runs[run].end = end;
            bound_positions(space->blocks, start, end, continued ? &space->runs[run] : &space->cells[cell]);
            if (space->options.group_column >= 0)
                space->groups[continued ? space->cell_count + run : cell] = bound_groups(space, start, end);
            cell += end == space->cells[cell].end;
            start = end;
        }
    }
}

/* Widens each cell that starts in the job's runs by the later runs that continue it. */
static void join_runs(void *user, uint32_t job, uint32_t worker) {
    (void)worker;
    const bounding *work = user;
    vy_space *space = work->space;
    uint32_t run = space_share(work->run_count, job, work->jobs),
             last = space_share(work->run_count, job + 1, work->jobs);
    for (; run < last; run++) {
        uint32_t cell = cell_of_slot(space, space_least((run + 1) * SPACE_RUN, space->slot_count) - 1);
        space_box *box = &space->cells[cell];
        if (box->start < run * SPACE_RUN) continue;
        for (uint32_t later = run + 1; later * SPACE_RUN < box->end; later++) {
            const space_box *other = &space->runs[later];
            for (int axis = 0; axis < 3; axis++) {
                if (other->low[axis] < box->low[axis]) box->low[axis] = other->low[axis];
                if (other->high[axis] > box->high[axis]) box->high[axis] = other->high[axis];
            }
            if (space->options.group_column >= 0)
                widen_groups(&space->groups[cell], space->groups[space->cell_count + later]);
        }
    }
}

void vy_space_bound(vy_space *space, vy_pool *pool) {
    if (!space->slot_count) return;
    bounding work = {space, (space->slot_count + SPACE_RUN - 1) / SPACE_RUN, space_jobs(space->slot_count, 8, pool)};
    vy_pool_run(pool, work.jobs, bound_runs, &work);
    vy_pool_run(pool, work.jobs, join_runs, &work);
}
