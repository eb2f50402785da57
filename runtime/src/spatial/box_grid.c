/* Builds the box grid that batch_scan.c searches: each cell's bounding box in 8 bytes, so that one vector tests a row
 * of cells. Boxes are rounded outwards. The grid is optional, and searches give the same answers without it. */
#include "index.h"

/* The table may have this many cells, and one more for every 8 items. */
enum { FREE_CELLS = 1 << 14, FURTHEST_CELL = 1 << 12, FEWEST_ENTRIES = 32 };

static size_t most_cells(uint32_t count) {
    return FREE_CELLS + count / 8;
}

static size_t bordered_cells(const vy_space *space) {
    return (size_t)(space->sides[0] + 2) * (space->sides[1] + 2) * (space->sides[2] == 1 ? 1 : space->sides[2] + 2);
}

size_t vy_space_box_grid_size(const vy_space *space, uint32_t count, bool fixed_grid) {
    size_t cells = fixed_grid ? bordered_cells(space) : most_cells(count);
    if (!VY_DISPATCH || space->options.isa < VY_ISA_AVX2 || cells > most_cells(count)) return 0;
    return (cells + 1) * (sizeof(space_byte_box) + sizeof(uint32_t));
}

/* A corner of a cell's box in SPACE_BOX_UNITS from `edge`. An edge cell may hold items outside the bounds; clamping
 * them to the cell moves them no further from any point in the grid. */
static i32x4 units_of(const vy_space *space, float *const corners[3], uint32_t cell, f32x4 edge) {
    f32x4 steps = (f32x4){corners[0][cell], corners[1][cell], corners[2][cell], 0} * space->box_grid.scale - edge;
    steps = lanes_min(lanes_max(steps, lanes_all(0)), lanes_all(SPACE_STEPS - 1));
    return __builtin_convertvector(steps, i32x4) * SPACE_BOX_UNITS >> __builtin_ctz(SPACE_STEPS);
}

/* Where a row of the grid starts in the table, after its border. */
static ptrdiff_t place_of_row(const vy_space *space, uint32_t row) {
    const space_box_grid *box_grid = &space->box_grid;
    return 1 + (row % space->sides[1] + 1) * box_grid->row_size + (row / space->sides[1] + 1) * box_grid->plane_size;
}

static void fill_row(const vy_space *space, uint32_t row) {
    const space_box_grid *box_grid = &space->box_grid;
    i32x4 at = space->grid.low + (i32x4){0, (int32_t)(row % space->sides[1]), (int32_t)(row / space->sides[1]), 0};
    ptrdiff_t place = place_of_row(space, row);
    const uint32_t *before = space->before + (size_t)row * space->sides[0];
    if (before[0] == before[space->sides[0]]) return;
    for (uint32_t x = 0; x < space->sides[0]; x++, place++) {
        uint32_t cell = before[x];
        if (cell == before[x + 1]) continue;
        f32x4 edge = __builtin_convertvector(at + (i32x4){(int32_t)x, 0, 0, 0}, f32x4) * (float)SPACE_STEPS;
        i32x4 low = units_of(space, space->lows, cell, edge);
        i32x4 high = SPACE_BOX_UNITS - 1 - units_of(space, space->highs, cell, edge);
        box_grid->cells[place] = (space_byte_box){{(int8_t)low[0], (int8_t)low[1], (int8_t)low[2], 0},
                                                  {(int8_t)high[0], (int8_t)high[1], (int8_t)high[2], 0}};
        box_grid->starts[place] = space->starts[cell];
        box_grid->starts[place + 1] = space->starts[cell + 1];
    }
}

typedef struct filling {
    const vy_space *space;
    uint32_t rows, jobs;
} filling;

static void fill_share(void *user, uint32_t job, uint32_t worker) {
    (void)worker;
    const filling *work = user;
    const vy_space *space = work->space;
    uint32_t row = space_share(work->rows, job, work->jobs), end = space_share(work->rows, job + 1, work->jobs);
    size_t from = row ? (size_t)place_of_row(space, row) : 0;
    size_t to = end < work->rows ? (size_t)place_of_row(space, end) : bordered_cells(space) + 1;
    memset(space->box_grid.cells + from, INT8_MAX, (to - from) * sizeof(space_byte_box));
    for (; row < end; row++) fill_row(space, row);
}

void vy_space_fill_box_grid(vy_space *space, uint32_t count, void *memory, vy_pool *pool) {
    space_box_grid *box_grid = &space->box_grid;
    float cell = space->options.cell;
    if (!space->dense || space->entry_count < FEWEST_ENTRIES || !(cell > 0x1p-30F && cell < 0x1p30F)) return;
    f32x4 low = __builtin_convertvector(space->grid.low, f32x4),
          high = __builtin_convertvector(space->grid.high, f32x4);
    f32x4 furthest = lanes_max(-low, high) + 3;
    bool flat = space->sides[2] == 1;
    size_t row_size = space->sides[0] + 2, plane_size = row_size * (space->sides[1] + 2);
    size_t size = bordered_cells(space);
    if (size > most_cells(count) || lanes_bits(furthest > (float)FURTHEST_CELL)) return;

    box_grid->cells = memory;
    box_grid->starts = (void *)(box_grid->cells + size + 1);
    box_grid->row_size = (ptrdiff_t)row_size;
    box_grid->plane_size = flat ? 0 : (ptrdiff_t)plane_size;
    i32x4 first = 1 - space->grid.low;
    box_grid->origin = first[0] + first[1] * box_grid->row_size + first[2] * box_grid->plane_size;
    for (int k = 0; k < 36; k++)
        box_grid->neighbors[k] = k % 4 - 1 + (k / 4 % 3 - 1) * box_grid->row_size + (k / 12 - 1) * box_grid->plane_size;
    box_grid->real_neighbors = flat ? 0x777000 : 0x777777777;
    box_grid->scale = SPACE_STEPS / cell;
    box_grid->reach_scale = box_grid->scale * (1 + 0x1p-17F);
    box_grid->slack =
        (furthest[0] + furthest[1] + furthest[2]) * (SPACE_STEPS * 0x1p-21F) + space_quantized_error(space);
    uint32_t rows = space->sides[1] * space->sides[2];
    filling work = {space, rows, space_min(space_jobs((uint32_t)size, 1, pool), rows)};
    vy_pool_run(pool, work.jobs, fill_share, &work);
}
