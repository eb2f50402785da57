/* Sorts the entries of a grid that has too many cells for a counting sort, by a radix sort of the cells' coordinates.
 * The sort is stable, so items ascend within a cell however many jobs there are. */
#include "index.h"

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };

/* An item and its cell's coordinates. */
typedef struct space_key {
    int32_t at[3];
    uint32_t item;
} space_key;

typedef struct sorting {
    vy_space *space;
    uint32_t count, parts;
    uint32_t axis, shift; /* of the digit being sorted by */
    space_key *keys, *spare;
    uint32_t *tallies;              /* DIGITS for each part */
    uint32_t cells[SPACE_MAX_JOBS]; /* how many start in each part; after the prefix sum, before it */
} sorting;

size_t vy_space_sparse_scratch(uint32_t count, const vy_pool *pool) {
    return 2 * sizeof(space_key) * count + sizeof(uint32_t) * DIGITS * space_jobs(count, 1, pool);
}

static uint32_t part_start(const sorting *work, uint32_t part) {
    return space_share(work->count, part, work->parts);
}

/* An item at NaN goes in a cell past the grid's last. */
static space_key nan_key(const vy_space *space) {
    return (space_key){{space->grid.low[0], space->grid.low[1], space->grid.high[2] + 1}, 0};
}

static void make_keys(void *user, uint32_t part, uint32_t worker) {
    (void)worker;
    sorting *work = user;
    const vy_space *space = work->space;
    bool flat = space->options.dimensions == 2;
    for (uint32_t item = part_start(work, part), end = part_start(work, part + 1); item < end; item++) {
        const float *position = space_position(space, item);
        space_key key = nan_key(space);
        if (!isnan(position[0]) && !isnan(position[1]) && (flat || !isnan(position[2]))) {
            key.at[0] = space_coordinate(space, position[0]);
            key.at[1] = space_coordinate(space, position[1]);
            key.at[2] = flat ? 0 : space_coordinate(space, position[2]);
        }
        key.item = item;
        work->keys[item] = key;
    }
}

static uint32_t digit_of(const sorting *work, const space_key *key) {
    return (uint32_t)(key->at[work->axis] - work->space->grid.low[work->axis]) >> work->shift & (DIGITS - 1);
}

static void tally_digits(void *user, uint32_t part, uint32_t worker) {
    (void)worker;
    const sorting *work = user;
    uint32_t tally[DIGITS] = {0};
    for (uint32_t k = part_start(work, part), end = part_start(work, part + 1); k < end; k++)
        tally[digit_of(work, &work->keys[k])]++;
    memcpy(work->tallies + part * DIGITS, tally, sizeof tally);
}

static void scatter_digits(void *user, uint32_t part, uint32_t worker) {
    (void)worker;
    const sorting *work = user;
    uint32_t *next = work->tallies + part * DIGITS;
    for (uint32_t k = part_start(work, part), end = part_start(work, part + 1); k < end; k++)
        work->spare[next[digit_of(work, &work->keys[k])]++] = work->keys[k];
}

static void sort_by_digit(sorting *work, vy_pool *pool) {
    vy_pool_run(pool, work->parts, tally_digits, work);
    uint32_t next = 0;
    for (uint32_t digit = 0; digit < DIGITS; digit++) {
        for (uint32_t part = 0; part < work->parts; part++) {
            uint32_t *tally = &work->tallies[part * DIGITS + digit], count = *tally;
            *tally = next;
            next += count;
        }
    }
    vy_pool_run(pool, work->parts, scatter_digits, work);
    space_key *sorted = work->spare;
    work->spare = work->keys;
    work->keys = sorted;
}

static bool starts_cell(const sorting *work, uint32_t entry) {
    return entry == 0 || memcmp(work->keys[entry].at, work->keys[entry - 1].at, sizeof work->keys->at) != 0;
}

static void fill_entries(void *user, uint32_t part, uint32_t worker) {
    (void)worker;
    sorting *work = user;
    const vy_space *space = work->space;
    uint32_t cells = 0;
    for (uint32_t entry = part_start(work, part), end = part_start(work, part + 1); entry < end; entry++) {
        uint32_t item = work->keys[entry].item;
        i32x4 steps = space_steps(space_point(space, item) / space->options.cell);
        space->sorted[entry] =
            space_entry_of((uint32_t)steps[0], (uint32_t)steps[1], (uint32_t)steps[2], space->tag_mask, item);
        cells += starts_cell(work, entry);
    }
    work->cells[part] = cells;
}

static void list_cells(void *user, uint32_t part, uint32_t worker) {
    (void)worker;
    const sorting *work = user;
    const vy_space *space = work->space;
    uint32_t cells = work->cells[part];
    for (uint32_t entry = part_start(work, part), end = part_start(work, part + 1); entry < end; entry++) {
        if (starts_cell(work, entry)) space->starts[cells++] = entry;
    }
}

void vy_space_sort_sparse(vy_space *space, uint32_t count, void *scratch, vy_pool *pool) {
    sorting work = {.space = space, .count = count, .parts = space_jobs(count, 1, pool), .keys = scratch};
    work.spare = work.keys + count;
    work.tallies = (void *)(work.spare + count);
    vy_pool_run(pool, work.parts, make_keys, &work);
    for (work.axis = 0; work.axis < 3; work.axis++) {
        uint64_t span = (uint64_t)(space->grid.high[work.axis] - space->grid.low[work.axis]) + (work.axis == 2);
        for (work.shift = 0; span >> work.shift; work.shift += DIGIT_BITS) sort_by_digit(&work, pool);
    }

    vy_pool_run(pool, work.parts, fill_entries, &work);
    uint32_t cells = 0;
    for (uint32_t part = 0; part < work.parts; part++) {
        uint32_t own = work.cells[part];
        work.cells[part] = cells;
        cells += own;
    }
    vy_pool_run(pool, work.parts, list_cells, &work);
    bool any_nan = work.keys[count - 1].at[2] == nan_key(space).at[2];
    space->cell_count = cells - any_nan;
    space->starts[cells] = count;
    space->entry_count = space->starts[space->cell_count];
}
