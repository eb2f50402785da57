/* Makes the table of outlines that space_close.c searches. */
#include "index.h"

/* The table may have this many cells, and one more for every 8 items. */
enum { FREE_CELLS = 1 << 14, FURTHEST_CELL = 1 << 12, FEWEST_SLOTS = 32 };

static size_t most_cells(uint32_t count) {
    return FREE_CELLS + count / 8;
}

static size_t bordered_cells(const vy_space *space) {
    return (size_t)(space->sides[0] + 2) * (space->sides[1] + 2) * (space->sides[2] == 1 ? 1 : space->sides[2] + 2);
}

size_t vy_space_outline_size(const vy_space *space, uint32_t count, bool fixed_grid) {
    size_t cells = fixed_grid ? bordered_cells(space) : most_cells(count);
    if (!VY_DISPATCH || space->options.isa < VY_ISA_AVX2 || cells > most_cells(count)) return 0;
    return (cells + 1) * (sizeof(space_outline) + sizeof(uint32_t));
}

/* Clamping to the cell moves an outsider no further from a point in the grid. */
static i32x4 marks_of(const vy_space *space, float *const corners[3], uint32_t cell, f32x4 edge) {
    f32x4 steps = (f32x4){corners[0][cell], corners[1][cell], corners[2][cell], 0} * space->outlines.scale - edge;
    steps = lanes_min(lanes_max(steps, lanes_all(0)), lanes_all(SPACE_STEPS - 1));
    return __builtin_convertvector(steps, i32x4) * SPACE_MARKS >> __builtin_ctz(SPACE_STEPS);
}

/* Where a row of the grid starts in the table, after its border. */
static ptrdiff_t place_of_row(const vy_space *space, uint32_t row) {
    const space_outlines *outlines = &space->outlines;
    return 1 + (row % space->sides[1] + 1) * outlines->row_size + (row / space->sides[1] + 1) * outlines->plane_size;
}

static void outline_row(const vy_space *space, uint32_t row) {
    const space_outlines *outlines = &space->outlines;
    i32x4 at = space->grid.low + (i32x4){0, (int32_t)(row % space->sides[1]), (int32_t)(row / space->sides[1]), 0};
    ptrdiff_t place = place_of_row(space, row);
    const uint32_t *before = space->before + (size_t)row * space->sides[0];
    if (before[0] == before[space->sides[0]]) return;
    for (uint32_t x = 0; x < space->sides[0]; x++, place++) {
        uint32_t cell = before[x];
        if (cell == before[x + 1]) continue;
        f32x4 edge = __builtin_convertvector(at + (i32x4){(int32_t)x, 0, 0, 0}, f32x4) * (float)SPACE_STEPS;
        i32x4 low = marks_of(space, space->lows, cell, edge);
        i32x4 high = SPACE_MARKS - 1 - marks_of(space, space->highs, cell, edge);
        outlines->cells[place] = (space_outline){{(int8_t)low[0], (int8_t)low[1], (int8_t)low[2], 0},
                                                 {(int8_t)high[0], (int8_t)high[1], (int8_t)high[2], 0}};
        outlines->starts[place] = space->starts[cell];
        outlines->starts[place + 1] = space->starts[cell + 1];
    }
}

typedef struct outlining {
    const vy_space *space;
    uint32_t rows, jobs;
} outlining;

static void outline_share(void *user, uint32_t job, uint32_t worker) {
    (void)worker;
    const outlining *work = user;
    const vy_space *space = work->space;
    uint32_t row = space_share(work->rows, job, work->jobs), end = space_share(work->rows, job + 1, work->jobs);
    size_t from = row ? (size_t)place_of_row(space, row) : 0;
    size_t to = end < work->rows ? (size_t)place_of_row(space, end) : bordered_cells(space) + 1;
    memset(space->outlines.cells + from, INT8_MAX, (to - from) * sizeof(space_outline));
    for (; row < end; row++) outline_row(space, row);
}

void vy_space_outline(vy_space *space, uint32_t count, void *memory, vy_pool *pool) {
    space_outlines *outlines = &space->outlines;
    float cell = space->options.cell;
    if (!space->dense || space->slot_count < FEWEST_SLOTS || !(cell > 0x1p-30F && cell < 0x1p30F)) return;
    f32x4 low = __builtin_convertvector(space->grid.low, f32x4),
          high = __builtin_convertvector(space->grid.high, f32x4);
    f32x4 furthest = lanes_max(-low, high) + 3;
    bool flat = space->sides[2] == 1;
    size_t row_size = space->sides[0] + 2, plane_size = row_size * (space->sides[1] + 2);
    size_t size = bordered_cells(space);
    if (size > most_cells(count) || lanes_bits(furthest > (float)FURTHEST_CELL)) return;

    outlines->cells = memory;
    outlines->starts = (void *)(outlines->cells + size + 1);
    outlines->row_size = (ptrdiff_t)row_size;
    outlines->plane_size = flat ? 0 : (ptrdiff_t)plane_size;
    i32x4 first = 1 - space->grid.low;
    outlines->origin = first[0] + first[1] * outlines->row_size + first[2] * outlines->plane_size;
    for (int k = 0; k < 36; k++)
        outlines->neighbors[k] = k % 4 - 1 + (k / 4 % 3 - 1) * outlines->row_size + (k / 12 - 1) * outlines->plane_size;
    outlines->real_neighbors = flat ? 0x777000 : 0x777777777;
    outlines->scale = SPACE_STEPS / cell;
    outlines->reach_scale = outlines->scale * (1 + 0x1p-17F);
    outlines->slack = (furthest[0] + furthest[1] + furthest[2]) * (SPACE_STEPS * 0x1p-21F) + space_rough_error(space);
    uint32_t rows = space->sides[1] * space->sides[2];
    outlining work = {space, rows, space_least(space_jobs((uint32_t)size, 1, pool), rows)};
    vy_pool_run(pool, work.jobs, outline_share, &work);
}
