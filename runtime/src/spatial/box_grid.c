/* Finishes a rough index, which batch_scan.c searches. It splits the sorted entries into columns, and gives each cell a
 * bounding box of 8 bytes, so that one vector tests a row of cells. Boxes are rounded outwards. */
#include "index.h"

/* The grid may have FREE_CELLS cells and one more for every 8 items, but no more than two for each. */
enum { FREE_CELLS = 1 << 14, FURTHEST_CELL = 1 << 12 };

size_t vy_space_box_grid_cells(const vy_space *space, uint32_t count) {
    return VY_DISPATCH && space->options.isa >= VY_ISA_AVX2 ? space_min(FREE_CELLS + count / 8, 2 * count) : 0;
}

/* With one to spare, for the padding of the last row of neighbours. */
static size_t bordered_cells(const vy_space *space) {
    size_t planes = space->sides[2] == 1 ? 1 : space->sides[2] + 2;
    return (size_t)(space->sides[0] + 2) * (space->sides[1] + 2) * planes + 1;
}

static f32x4 furthest_cells(const vy_space *space) {
    return lanes_max(__builtin_convertvector(-space->grid.low, f32x4),
                     __builtin_convertvector(space->grid.high, f32x4));
}

bool vy_space_fits_box_grid(const vy_space *space, uint32_t count) {
    return space->dense && bordered_cells(space) <= vy_space_box_grid_cells(space, count) &&
           space->options.cell > 0x1p-30F && space->options.cell < 0x1p30F &&
           !lanes_bits(furthest_cells(space) > (float)FURTHEST_CELL);
}

#if VY_DISPATCH
typedef int16_t i16x16 __attribute__((vector_size(32)));

typedef struct filling {
    const vy_space *space;
    uint32_t jobs;
} filling;

AVX2_INLINE void split(const space_entry *restrict entries, size_t count, uint32_t tag_mask, uint16_t *restrict x,
                       uint16_t *restrict y, uint16_t *restrict z, uint32_t *restrict items) {
    uint32_t middle = (tag_mask + 1) / 2 & tag_mask; /* of the steps that share one z */
    for (size_t k = 0; k < count; k++) {
        x[k] = (uint16_t)entries[k].xy;
        y[k] = (uint16_t)(entries[k].xy >> 16);
        z[k] = (uint16_t)(((entries[k].z_tag & ~tag_mask) | middle) >> 16);
        items[k] = entries[k].z_tag & tag_mask;
    }
}

VY_TARGET_AVX2 static void split_share(void *user, uint32_t job, uint32_t worker) {
    (void)worker;
    const filling *work = user;
    const vy_space *space = work->space;
    uint32_t start = space_share(space->entry_count, job, work->jobs);
    split(space->sorted + start, space_share(space->entry_count, job + 1, work->jobs) - start, space->tag_mask,
          space->quantized[0] + start, space->quantized[1] + start, space->quantized[2] + start,
          space->entry_items + start);
}

/* The least of the lanes, in box units. */
AVX2_INLINE int8_t least_units(__m256i steps) {
    __m128i least = _mm_minpos_epu16(_mm_min_epu16(_mm256_castsi256_si128(steps), _mm256_extracti128_si256(steps, 1)));
    return (int8_t)((_mm_cvtsi128_si32(least) & (SPACE_STEPS - 1)) * SPACE_BOX_UNITS / SPACE_STEPS);
}

/* Every entry of a cell has the same bits above its steps in that cell, so whole coordinates can be compared. */
AVX2_INLINE space_byte_box box_of(const vy_space *space, uint32_t start, uint32_t end, i32x4 at) {
    const i16x16 lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    space_byte_box box = {{0}, {0}};
    for (uint32_t axis = 0; axis < space->options.dimensions; axis++) {
        /* An edge cell also holds the items outside the bounds. */
        if (space->options.bounds && (at[axis] == 0 || (uint32_t)at[axis] == space->sides[axis] - 1)) continue;
        const uint16_t *steps = space->quantized[axis];
        uint32_t last = end - space_min(end - start, 16);
        __m256i past = (__m256i)(lanes >= (int16_t)(end - last));
        __m256i low =
            _mm256_blendv_epi8((__m256i)load_lanes(steps + last), _mm256_set1_epi16((short)steps[last]), past);
        __m256i high = low;
        for (uint32_t entry = start; entry < last; entry += 16) {
            low = _mm256_min_epu16(low, (__m256i)load_lanes(steps + entry));
            high = _mm256_max_epu16(high, (__m256i)load_lanes(steps + entry));
        }
        box.low[axis] = least_units(low);
        box.high[axis] = least_units(~high);
    }
    return box;
}

/* Takes the rows that start in the job's share of the entries. */
VY_TARGET_AVX2 static void bound_share(void *user, uint32_t job, uint32_t worker) {
    (void)worker;
    const filling *work = user;
    const vy_space *space = work->space;
    const space_box_grid *box_grid = &space->box_grid;
    uint32_t from = space_share(space->entry_count, job, work->jobs);
    uint32_t to = space_share(space->entry_count, job + 1, work->jobs);
    const uint32_t width = space->sides[0], *starts = space->cells.starts;
    for (int32_t z = 0; z < (int32_t)space->sides[2]; z++) {
        for (int32_t y = 0; y < (int32_t)space->sides[1]; y++, starts += width) {
            if (starts[0] < from || starts[0] >= to || starts[0] == starts[width]) continue;
            ptrdiff_t place = 1 + (y + 1) * box_grid->row_size + (z + 1) * box_grid->plane_size;
            memcpy(box_grid->starts + place, starts, (width + 1) * sizeof *starts);
            for (int32_t x = 0; x < (int32_t)width; x++) {
                if (starts[x] == starts[x + 1]) continue;
                box_grid->cells[place + x] = box_of(space, starts[x], starts[x + 1], (i32x4){x, y, z, 0});
            }
        }
    }
}
#endif

void vy_space_fill_box_grid(vy_space *space, vy_pool *pool) {
    space_box_grid *box_grid = &space->box_grid;
    bool flat = space->sides[2] == 1;
    box_grid->row_size = space->sides[0] + 2;
    box_grid->plane_size = flat ? 0 : box_grid->row_size * (space->sides[1] + 2);
    i32x4 first = 1 - space->grid.low;
    box_grid->origin = first[0] + first[1] * box_grid->row_size + first[2] * box_grid->plane_size;
    for (int k = 0; k < 36; k++)
        box_grid->neighbors[k] = k % 4 - 1 + (k / 4 % 3 - 1) * box_grid->row_size + (k / 12 - 1) * box_grid->plane_size;
    box_grid->real_neighbors = flat ? 0x777000 : 0x777777777;
    box_grid->scale = SPACE_STEPS / space->options.cell;
    box_grid->reach_scale = box_grid->scale * (1 + 0x1p-17F);
    f32x4 furthest = furthest_cells(space) + (float)(SPACE_OUTSKIRTS + 3);
    uint32_t flooring = (space->tag_mask >> 17) + 3; /* half of the steps that share one z, and both ends' floors */
    box_grid->slack = (furthest[0] + furthest[1] + furthest[2]) * (SPACE_STEPS * 0x1p-21F) + (float)flooring;
    memset(box_grid->cells, INT8_MAX, bordered_cells(space) * sizeof *box_grid->cells);
#if VY_DISPATCH
    filling work = {space, space_jobs(space->entry_count, 4, pool)};
    vy_pool_run(pool, work.jobs, split_share, &work);
    vy_pool_run(pool, work.jobs, bound_share, &work);
#else
    (void)pool;
#endif
}
