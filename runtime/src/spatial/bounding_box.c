/* Splits the sorted entries into columns, and gives each cell and chunk its bounding box. A box may be larger than its
 * items need, but never smaller. Jobs take whole chunks, so even one cell with every item is shared among threads. */
#include "index.h"

typedef struct bounding {
    vy_space *space;
    uint32_t chunk_count, jobs;
} bounding;

static space_box exact_box(const vy_space *space, uint32_t start, uint32_t end) {
    space_box box = {lanes_all(INFINITY), lanes_all(-INFINITY)};
    for (uint32_t entry = start; entry < end; entry++) {
        f32x4 point = space_point(space, space_item(space, entry));
        box = (space_box){lanes_min(point, box.low), lanes_max(point, box.high)};
    }
    return box;
}

LANES_INLINE void split(const space_entry *restrict entries, size_t count, uint32_t tag_mask, uint16_t *restrict x,
                        uint16_t *restrict y, uint16_t *restrict z, uint32_t *restrict items) {
    uint32_t middle = (tag_mask + 1) / 2 & tag_mask;
    for (size_t k = 0; k < count; k++) {
        x[k] = (uint16_t)entries[k].xy;
        y[k] = (uint16_t)(entries[k].xy >> 16);
        z[k] = (uint16_t)(((entries[k].z_tag & ~tag_mask) | middle) >> 16);
        items[k] = entries[k].z_tag & tag_mask;
    }
}

/* Entries compared at a time: two vectors of two, taken as lanes of 16 bits with no unpacking. */
enum { WIDTH = 4 };

/* Takes the minimum or maximum, as `pick` says, of the two entries in a vector. The result is in steps from their
 * cell's low corner. */
LANES_INLINE f32x4 steps_inside(i16x8 pair, uint32_t tag_mask, i16x8 (*pick)(i16x8, i16x8)) {
    u32x4 words = (u32x4)pick(pair, (i16x8)LANES_PICK((u32x4)pair, (u32x4)pair, 2, 3, 0, 1));
    u32x4 steps = {words[0], words[0] >> 16, (words[1] & ~tag_mask) >> 16, 0};
    return __builtin_convertvector((i32x4)steps & (SPACE_STEPS - 1), f32x4);
}

LANES_INLINE space_box quantized_box(const vy_space *space, uint32_t start, uint32_t end) {
    const space_entry *last = space->sorted + end - WIDTH;
    i16x8 first = (i16x8)lanes_load(last), second = (i16x8)lanes_load(last + 2);
    i16x8 least = halves_min(first, second), most = halves_max(first, second);
    for (const space_entry *entries = space->sorted + start; entries < last; entries += WIDTH) {
        first = (i16x8)lanes_load(entries);
        second = (i16x8)lanes_load(entries + 2);
        least = halves_min(least, halves_min(first, second));
        most = halves_max(most, halves_max(first, second));
    }
    return (space_box){steps_inside(least, space->tag_mask, halves_min),
                       steps_inside(most, space->tag_mask, halves_max)};
}

/* Quantized positions give a box without reading each payload. They cannot be used in an edge cell, which also holds
 * the items outside the bounds, nor so far out that a float cannot hold each step. A tiny box is made exact, so that a
 * search with a minimum distance can skip a crowd that sits on its centre. */
LANES_INLINE space_box box_around(const vy_space *space, uint32_t start, uint32_t end) {
    enum { PRECISE_CELLS = 256, TINY_STEPS = 32 };
    if (end - start < WIDTH) return exact_box(space, start, end);
    f32x4 scaled = space_point(space, space_item(space, start)) / space->options.cell;
    uint32_t inner = space->options.bounds ? space_min(space->options.bounds / 2, PRECISE_CELLS) : PRECISE_CELLS;
    if (lanes_bits(lanes_max(scaled, -scaled) < (float)inner - 1) != 15) return exact_box(space, start, end);

    space_box steps = quantized_box(space, start, end);
    if (!lanes_bits(steps.high - steps.low > (float)TINY_STEPS)) return exact_box(space, start, end);
    f32x4 below = {2, 2, 2, 0}, above = {2, 2, (float)space_z_grain(space) + 1, 0};
    f32x4 corner = __builtin_convertvector(lanes_floor(scaled), f32x4);
    return (space_box){(corner + (steps.low - below) / (float)SPACE_STEPS) * space->options.cell,
                       (corner + (steps.high + above) / (float)SPACE_STEPS) * space->options.cell};
}

static space_groups groups_of(const vy_space *space, uint32_t start, uint32_t end) {
    space_groups groups = {UINT32_MAX, 0};
    for (uint32_t entry = start; entry < end; entry++) {
        uint32_t group = space_group(space, space_item(space, entry));
        space_widen_groups(&groups, (space_groups){group, group});
    }
    return groups;
}

static uint32_t cell_of_entry(const vy_space *space, uint32_t entry) {
    uint32_t cell = 0;
    for (uint32_t count = space->cell_count; count > 1; count -= count / 2)
        cell += space->starts[cell + count / 2] <= entry ? count / 2 : 0;
    return cell;
}

/* Gives each cell the box of its part in the chunk where it starts. */
LANES_INLINE void bound_chunks(const bounding *work, uint32_t job) {
    vy_space *space = work->space;
    uint32_t chunk = space_share(work->chunk_count, job, work->jobs), cell = cell_of_entry(space, chunk * SPACE_CHUNK);
    for (uint32_t last = space_share(work->chunk_count, job + 1, work->jobs); chunk < last; chunk++) {
        uint32_t start = chunk * SPACE_CHUNK, chunk_end = space_min(start + SPACE_CHUNK, space->entry_count);
        split(space->sorted + start, chunk_end - start, space->tag_mask, space->quantized[0] + start,
              space->quantized[1] + start, space->quantized[2] + start, space->entry_items + start);
        for (uint32_t next = cell + 1; space->starts[next] < chunk_end; next++)
            __builtin_prefetch(space_position(space, space_item(space, space->starts[next])));
        while (start < chunk_end) {
            uint32_t end = space_min(space->starts[cell + 1], chunk_end);
            uint32_t owner = space->starts[cell] < start ? space->cell_count + chunk : cell;
            space_box box = box_around(space, start, end);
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
    bound_chunks(user, job);
}

#if VY_DISPATCH
VY_TARGET_AVX2 static void bound_avx2(void *user, uint32_t job, uint32_t worker) {
    (void)worker;
    bound_chunks(user, job);
}
#endif

/* Widens each cell that starts in the job's chunks by the later chunks that continue it. */
static void join_chunks(void *user, uint32_t job, uint32_t worker) {
    (void)worker;
    const bounding *work = user;
    vy_space *space = work->space;
    uint32_t chunk = space_share(work->chunk_count, job, work->jobs),
             last = space_share(work->chunk_count, job + 1, work->jobs);
    for (; chunk < last; chunk++) {
        uint32_t cell = cell_of_entry(space, (chunk + 1) * SPACE_CHUNK - 1);
        if (space->starts[cell] < chunk * SPACE_CHUNK) continue;
        for (uint32_t later = chunk + 1; later * SPACE_CHUNK < space->starts[cell + 1]; later++) {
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
    if (!space->entry_count) return;
    bounding work = {space, (space->entry_count + SPACE_CHUNK - 1) / SPACE_CHUNK,
                     space_jobs(space->entry_count, 8, pool)};
    vy_pool_job *bound = bound_baseline;
#if VY_DISPATCH
    if (space->options.isa >= VY_ISA_AVX2) bound = bound_avx2;
#endif
    vy_pool_run(pool, work.jobs, bound, &work);
    vy_pool_run(pool, work.jobs, join_chunks, &work);
    vy_space_build_tree(space, pool);
}
