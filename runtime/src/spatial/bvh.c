/* The bounding volume hierarchy: a box around each SPACE_BRANCHES cells in scan order, then around those boxes, and so
 * on up to a single one. Each box holds all below it, and the leaves from left to right are in scan order. */
#include "index.h"

static void join_corners(float *lows, float *highs, space_level below, uint32_t first) {
    size_t k = 0;
    for (; k + SPACE_BRANCHES <= below.count; k += SPACE_BRANCHES, first++) {
        const float *low = lows + below.first + k, *high = highs + below.first + k;
        f32x4 least = lanes_min(lanes_load(low), lanes_load(low + 4));
        f32x4 most = lanes_max(lanes_load(high), lanes_load(high + 4));
        least = lanes_min(least, LANES_PICK(least, least, 2, 3, 0, 1));
        most = lanes_max(most, LANES_PICK(most, most, 2, 3, 0, 1));
        lows[first] = least[0] < least[1] ? least[0] : least[1];
        highs[first] = most[0] > most[1] ? most[0] : most[1];
    }
    if (k == below.count) return;
    lows[first] = INFINITY;
    highs[first] = -INFINITY;
    for (; k < below.count; k++) {
        lows[first] = fminf(lows[first], lows[below.first + k]);
        highs[first] = fmaxf(highs[first], highs[below.first + k]);
    }
}

static void join_groups(space_groups *groups, space_level below, uint32_t first) {
    for (uint32_t k = 0; k < below.count; first++) {
        space_groups all = {UINT32_MAX, 0};
        for (uint32_t end = space_min(k + SPACE_BRANCHES, below.count); k < end; k++)
            space_widen_groups(&all, groups[below.first + k]);
        groups[first] = all;
    }
}

typedef struct growing {
    vy_space *space;
    space_level below, above;
    uint32_t jobs;
} growing;

static void join_share(void *user, uint32_t job, uint32_t worker) {
    (void)worker;
    const growing *work = user;
    vy_space *space = work->space;
    uint32_t node = space_share(work->above.count, job, work->jobs), start = node * SPACE_BRANCHES;
    uint32_t end = space_min(space_share(work->above.count, job + 1, work->jobs) * SPACE_BRANCHES, work->below.count);
    space_level share = {work->below.first + start, end - start};
    for (int axis = 0; axis < 3; axis++)
        join_corners(space->lows[axis], space->highs[axis], share, work->above.first + node);
    if (space->options.group_column >= 0) join_groups(space->groups, share, work->above.first + node);
}

void vy_space_build_tree(vy_space *space, vy_pool *pool) {
    space_level *level = space->levels;
    *level = (space_level){0, space->cell_count};
    uint32_t first = space->cell_count + space->entry_count / SPACE_CHUNK + 1;
    do {
        level[1] = (space_level){first, (level->count + SPACE_BRANCHES - 1) / SPACE_BRANCHES};
        growing work = {space, level[0], level[1], space_jobs(level->count, 1, pool)};
        vy_pool_run(pool, work.jobs, join_share, &work);
        first += (++level)->count;
    } while (level->count > 1);
    space->top_level = (uint32_t)(level - space->levels);
}
