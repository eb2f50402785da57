/* Which cells a search reaches, and a walk through the occupied ones in scan order. */
#ifndef VOLERY_SPACE_WALK_H
#define VOLERY_SPACE_WALK_H

#include "space_index.h"

/* Holds every position whose rounded squared distance is at most radius * radius. `center` is not NaN. */
LANES_INLINE space_range range_within(const vy_space *space, f32x4 center, float radius) {
    float reach = reach_of(radius);
    if (reach == INFINITY) return space->grid;
    f32x4 low = center - reach, high = center + reach;
    space_range range = space->grid;
    if (space->dense) {
        f32x4 first = __builtin_convertvector(range.low, f32x4), last = __builtin_convertvector(range.high, f32x4);
        range.low = lanes_floor(lanes_min(lanes_max(low / space->options.cell, first), last));
        range.high = lanes_floor(lanes_min(lanes_max(high / space->options.cell, first), last));
        return range;
    }
    for (int axis = 0; axis < 3; axis++) {
        int32_t first = range.low[axis], last = range.high[axis];
        int32_t from = space_coordinate(space, low[axis]), to = space_coordinate(space, high[axis]);
        range.low[axis] = from < first ? first : from > last ? last : from;
        range.high[axis] = to < first ? first : to > last ? last : to;
    }
    return range;
}

typedef struct space_walk {
    space_range range;
    const uint32_t *row, *plane; /* dense: the next row in `before`, and the first of its plane */
    uint32_t width, height, rows_left, planes_left;
    uint32_t cell, end; /* the occupied cells of the row that it stands on */
} space_walk;

LANES_INLINE space_walk walk_start(const vy_space *space, space_range range) {
    space_walk walk = {.range = range};
    if (!space->dense) return walk;
    i32x4 first = range.low - space->grid.low, size = range.high - range.low + 1;
    walk.row = walk.plane =
        space->before + ((uint32_t)first[2] * space->sides[1] + (uint32_t)first[1]) * space->sides[0] + first[0];
    walk.width = (uint32_t)size[0];
    walk.rows_left = walk.height = (uint32_t)size[1];
    walk.planes_left = (uint32_t)size[2];
    return walk;
}

LANES_INLINE bool walk_dense(const vy_space *space, space_walk *walk) {
    if (!walk->rows_left) {
        if (walk->planes_left == 1) return false;
        walk->planes_left--;
        walk->rows_left = walk->height;
        walk->row = walk->plane += space->sides[0] * space->sides[1];
    }
    walk->cell = walk->row[0];
    walk->end = walk->row[walk->width];
    walk->rows_left--;
    walk->row += space->sides[0];
    return true;
}

static inline bool key_precedes(const space_key *key, int32_t x, int32_t y, int32_t z) {
    int64_t row = (int64_t)key->at[2] * (INT64_C(1) << 32) + key->at[1], wanted = (int64_t)z * (INT64_C(1) << 32) + y;
    return (row < wanted) | ((row == wanted) & (key->at[0] < x));
}

/* The first occupied cell from `low` on that is not before (x, y, z). Growing steps make a near one cheap to find. */
static inline uint32_t seek_cell(const vy_space *space, uint32_t low, int32_t x, int32_t y, int32_t z) {
    uint32_t count = space->cell_count - low;
    for (uint32_t step = low ? 1 : count; step < count; step *= 4) {
        if (!key_precedes(&space->keys[low + step - 1], x, y, z)) {
            count = step - 1;
            break;
        }
        low += step;
        count -= step;
    }
    for (; count; count /= 2) low += (count - count / 2) & (0U - key_precedes(&space->keys[low + count / 2], x, y, z));
    return low;
}

/* Leaps over empty rows and planes, so the time does not depend on how many the range has. */
static inline bool walk_sparse(const vy_space *space, space_walk *walk) {
    i32x4 low = walk->range.low, high = walk->range.high;
    uint32_t cell = walk->end ? walk->end : seek_cell(space, 0, low[0], low[1], low[2]);
    while (cell < space->cell_count && space->keys[cell].at[2] <= high[2]) {
        int32_t x = space->keys[cell].at[0], y = space->keys[cell].at[1], z = space->keys[cell].at[2];
        if (y < low[1] || y > high[1]) {
            cell = seek_cell(space, cell, low[0], low[1], z + (y > high[1]));
        } else if (x < low[0] || x > high[0]) {
            cell = seek_cell(space, cell, low[0], y + (x > high[0]), z);
        } else {
            walk->cell = cell;
            walk->end = seek_cell(space, cell + 1, high[0] + 1, y, z);
            return true;
        }
    }
    return false;
}

/* Moves to the next row, which may have no occupied cell. False when there is none. */
LANES_INLINE bool walk_on(const vy_space *space, space_walk *walk, bool dense) {
    return dense ? walk_dense(space, walk) : walk_sparse(space, walk);
}

#endif
