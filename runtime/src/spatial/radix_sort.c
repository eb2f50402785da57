/* Sorts the entries of a grid that has too many cells for a counting sort, by a radix sort of the cells' coordinates.
 * The sort is stable, so items ascend within a cell however many jobs there are. */
#include "index.h"

enum { MOST_DIGIT_BITS = 11 };

/* An item and its cell's coordinates. */
typedef struct space_key {
    int32_t at[3];
    uint32_t item;
} space_key;

typedef struct sorting {
    vy_space *space;
    uint32_t count, parts;
    uint32_t axis, shift, digits; /* of the digit being sorted by, and how many values it has */
    space_key *keys, *spare;
    uint32_t *tallies;                /* `digits` for each part */
    uint32_t sharing[SPACE_MAX_JOBS]; /* in each part, how many entries are in the cell of the one before */
} sorting;

/* A few items get narrow digits, so that tallies cost no more than they do. */
static uint32_t digit_bits(uint32_t count) {
    return space_min(32 - (uint32_t)__builtin_clz(count | 15), MOST_DIGIT_BITS);
}

size_t vy_space_sparse_scratch(uint32_t count, const vy_pool *pool) {
    return 2 * sizeof(space_key) * count + (sizeof(uint32_t) << digit_bits(count)) * space_jobs(count, 1, pool);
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
    return (uint32_t)(key->at[work->axis] - work->space->grid.low[work->axis]) >> work->shift & (work->digits - 1);
}

static void tally_digits(void *user, uint32_t part, uint32_t worker) {
    (void)worker;
    const sorting *work = user;
    uint32_t *tally = memset(work->tallies + part * work->digits, 0, work->digits * sizeof *tally);
    for (uint32_t k = part_start(work, part), end = part_start(work, part + 1); k < end; k++)
        tally[digit_of(work, &work->keys[k])]++;
}

static void scatter_digits(void *user, uint32_t part, uint32_t worker) {
    (void)worker;
    const sorting *work = user;
    uint32_t *next = work->tallies + part * work->digits;
    for (uint32_t k = part_start(work, part), end = part_start(work, part + 1); k < end; k++)
        work->spare[next[digit_of(work, &work->keys[k])]++] = work->keys[k];
}

static void sort_by_digit(sorting *work, vy_pool *pool) {
    vy_pool_run(pool, work->parts, tally_digits, work);
    uint32_t next = 0;
    for (uint32_t digit = 0; digit < work->digits; digit++) {
        for (uint32_t part = 0; part < work->parts; part++) {
            uint32_t *tally = &work->tallies[part * work->digits + digit], count = *tally;
            *tally = next;
            next += count;
        }
    }
    vy_pool_run(pool, work->parts, scatter_digits, work);
    space_key *sorted = work->spare;
    work->spare = work->keys;
    work->keys = sorted;
}

static void list_items(void *user, uint32_t part, uint32_t worker) {
    (void)worker;
    sorting *work = user;
    const space_key *keys = work->keys;
    uint32_t sharing = 0;
    for (uint32_t entry = part_start(work, part), end = part_start(work, part + 1); entry < end; entry++) {
        work->space->entry_items[entry] = keys[entry].item;
        sharing += entry && memcmp(keys[entry].at, keys[entry - 1].at, sizeof keys->at) == 0;
    }
    work->sharing[part] = sharing;
}

uint32_t vy_space_sort_keys(const vy_space *space, const vy_space_column *axes, uint32_t count, uint64_t *keys) {
    uint32_t cells = 1, dimensions = space->options.dimensions;
    for (uint32_t row = 0; row < count; row++) keys[row] = row;
    for (uint32_t axis = 0; axis < dimensions; axis++) {
        int32_t low = space->grid.low[axis], high = space->grid.high[axis];
        uint32_t span = (uint32_t)(high - low), shift = 0;
        while (span >> shift >> 30 / dimensions) shift++;
        for (uint32_t row = 0; row < count; row++) {
            float position = 0;
            memcpy(&position, axes[axis].base + row * axes[axis].stride, sizeof position);
            int32_t at = isnan(position) ? low : space_coordinate(space, position);
            keys[row] += (uint64_t)((at < low ? 0 : space_min((uint32_t)(at - low), span)) >> shift) * cells << 32;
        }
        cells *= (span >> shift) + 1;
    }
    return cells - 1;
}

void vy_space_sort_sparse(vy_space *space, uint32_t count, vy_pool *pool) {
    sorting work = {.space = space, .count = count, .parts = space_jobs(count, 1, pool), .keys = space->scratch};
    work.digits = 1U << digit_bits(count);
    work.spare = work.keys + count;
    work.tallies = (void *)(work.spare + count);
    vy_pool_run(pool, work.parts, make_keys, &work);
    for (work.axis = 0; work.axis < 3; work.axis++) {
        uint64_t span = (uint64_t)(space->grid.high[work.axis] - space->grid.low[work.axis]) + (work.axis == 2);
        for (work.shift = 0; span >> work.shift; work.shift += digit_bits(count)) sort_by_digit(&work, pool);
    }
    vy_pool_run(pool, work.parts, list_items, &work);
    uint32_t sharing = 0;
    for (uint32_t part = 0; part < work.parts; part++) sharing += work.sharing[part];
    space->crowd = (float)sharing / (float)(count - sharing);
    space->entry_count = count;
    while (space->entry_count && work.keys[space->entry_count - 1].at[2] == nan_key(space).at[2]) space->entry_count--;
}
