/* Which cells of a dense grid a search reaches, and a walk through the occupied ones. The walk goes in scan order, one
 * row of cells at a time; the occupied cells of a row have consecutive numbers. */
#ifndef VOLERY_SPATIAL_GRID_WALK_H
#define VOLERY_SPATIAL_GRID_WALK_H

#include "index.h"

/* Holds every position whose rounded squared distance is at most radius * radius. `center` is not NaN. */
LANES_INLINE space_range range_within(const vy_space *space, f32x4 center, float radius) {
    float reach = reach_of(radius);
    if (reach == INFINITY) return space->grid;
    f32x4 first = __builtin_convertvector(space->grid.low, f32x4);
    f32x4 last = __builtin_convertvector(space->grid.high, f32x4);
    return (space_range){lanes_floor(lanes_min(lanes_max((center - reach) / space->options.cell, first), last)),
                         lanes_floor(lanes_min(lanes_max((center + reach) / space->options.cell, first), last))};
}

/* The tree finds the cells that matter in a wide range sooner than a walk through them all. */
LANES_INLINE bool is_wide(space_range range) {
    enum { MOST_WALKED = 128 };
    i32x4 size = range.high - range.low + 1;
    return size[0] * size[1] * size[2] > MOST_WALKED;
}

typedef struct space_walk {
    const uint32_t *row, *plane; /* the next row in `before`, and the first of its plane */
    uint32_t width, height, rows_left, planes_left;
    uint32_t cell, end; /* the occupied cells of the row that it stands on */
} space_walk;

LANES_INLINE space_walk walk_start(const vy_space *space, space_range range) {
    u32x4 first = (u32x4)(range.low - space->grid.low), size = (u32x4)(range.high - range.low + 1);
    const uint32_t *row = space->before + ((size_t)first[2] * space->sides[1] + first[1]) * space->sides[0] + first[0];
    return (space_walk){row, row, size[0], size[1], size[1], size[2], 0, 0};
}

/* Moves to the next row, which may have no occupied cell. False when there is none. */
LANES_INLINE bool walk_on(const vy_space *space, space_walk *walk) {
    if (!walk->rows_left) {
        if (walk->planes_left == 1) return false;
        walk->planes_left--;
        walk->rows_left = walk->height;
        walk->row = walk->plane += (size_t)space->sides[0] * space->sides[1];
    }
    walk->cell = walk->row[0];
    walk->end = walk->row[walk->width];
    walk->rows_left--;
    walk->row += space->sides[0];
    return true;
}

#endif
