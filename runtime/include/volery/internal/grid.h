/* The rows of cells that a search meets in an index's dense grid. Only the runtime and VY_SUM_FOUND name what is here;
 * it changes with VY_ABI. */
#ifndef VOLERY_GRID_H
#define VOLERY_GRID_H

#include "volery/space.h"

VY_BEGIN_C

/* A search that meets more rows than VY_SPACE_RUNS, or a longer run than VY_LONG_RUN, turns to the index's tree. */
enum { VY_SPACE_RUNS = 96, VY_LONG_RUN = 160 };

typedef float vy_f32x4 __attribute__((vector_size(16)));
typedef int32_t vy_i32x4 __attribute__((vector_size(16)));

/* `scale` turns lengths into cells, with a lane for each axis. `below` and `above` move the origin to the grid's
 * corner, and add what rounding may have cost. */
typedef struct vy_grid {
    vy_f32x4 scale, below, above, last;
    bool deep;
    float largest_radius; /* of any item */
    size_t row_size, plane_size;
    const uint32_t *starts; /* the first entry of each cell, and then the count; null if only the tree is to be used */
} vy_grid;

/* Entries that are side by side in the grid's order. */
typedef struct vy_space_run {
    uint32_t first, end;
} vy_space_run;

/* Goes through rows in the grid's order. */
typedef struct vy_row_walk {
    const uint32_t *row, *plane;
    uint32_t width, height, rows_left, planes_left;
} vy_row_walk;

/* The radius, widened so that no position that passes the exact test is further away. Rounding shortens a distance by a
 * few parts in 2^24, squaring loses a tiny one altogether, and a square that overflows lets everything pass. */
VY_INLINE float vy_reach_of(float radius, float squared) {
    return squared < __builtin_inff() ? __builtin_fabsf(radius) * 1.000002F + 1e-18F : __builtin_inff();
}

/* An item's radius as it counts: one that is negative or NaN is 0. */
VY_INLINE float vy_item_radius(float radius) {
    return radius > 0 ? radius : 0;
}

/* Both give `b` where either is NaN. */
#ifdef __SSE2__
#define vy_min_lanes __builtin_ia32_minps
#define vy_max_lanes __builtin_ia32_maxps
#else
VY_INLINE vy_f32x4 vy_min_lanes(vy_f32x4 a, vy_f32x4 b) {
    return (vy_f32x4)(((a < b) & (vy_i32x4)a) | (~(a < b) & (vy_i32x4)b));
}

VY_INLINE vy_f32x4 vy_max_lanes(vy_f32x4 a, vy_f32x4 b) {
    return (vy_f32x4)(((a > b) & (vy_i32x4)a) | (~(a > b) & (vy_i32x4)b));
}
#endif

/* Starts on the cells that hold every position within `reach` along each axis. Where infinities cancel, the order of
 * the clamps gives the whole grid. False when the grid is not to be used, or the rows are too many. */
VY_INLINE bool vy_first_row(vy_row_walk *walk, const vy_grid *grid, vy_vec3 center, float reach, bool deep) {
    if (!grid->starts) return false;
    const vy_f32x4 zero = {0, 0, 0, 0}, position = {center.x, center.y, center.z, 0};
    const vy_f32x4 at = position * grid->scale, cells = reach * grid->scale;
    const vy_i32x4 low =
        __builtin_convertvector(vy_min_lanes(vy_max_lanes(at - (cells + grid->below), zero), grid->last), vy_i32x4);
    const vy_i32x4 high =
        __builtin_convertvector(vy_max_lanes(vy_min_lanes(at + (cells + grid->above), grid->last), zero), vy_i32x4);
    walk->plane = grid->starts + (uint32_t)low[1] * grid->row_size + (uint32_t)low[0];
    walk->row = walk->plane += deep ? (uint32_t)low[2] * grid->plane_size : 0;
    walk->width = (uint32_t)(high[0] - low[0] + 1);
    walk->rows_left = walk->height = (uint32_t)(high[1] - low[1] + 1);
    walk->planes_left = deep ? (uint32_t)(high[2] - low[2] + 1) : 1;
    return walk->height * walk->planes_left <= VY_SPACE_RUNS;
}

VY_INLINE bool vy_next_row(vy_row_walk *walk, const vy_grid *grid) {
    if (--walk->rows_left) {
        walk->row += grid->row_size;
        return true;
    }
    if (!--walk->planes_left) return false;
    walk->row = walk->plane += grid->plane_size;
    walk->rows_left = walk->height;
    return true;
}

VY_INLINE vy_space_run vy_run_of(const vy_row_walk *walk) {
    vy_space_run run = {walk->row[0], walk->row[walk->width]};
    return run;
}

VY_END_C
#endif
