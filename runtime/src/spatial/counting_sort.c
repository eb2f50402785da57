/* Sorts the entries of a dense grid, by a parallel counting sort. The items are cut into parts, each with its own tally
 * for every cell. The cells are cut into bands, which turn the tallies into places in the sorted order. The sort is
 * stable, so items ascend within a cell however many parts there are. */
#include "index.h"

typedef struct band {
    uint32_t entries; /* first the count in the band; after the prefix sum, those before it */
    uint64_t squares; /* the sum of each cell's count times itself */
} band;

typedef struct sorting {
    vy_space *space;
    uint32_t count, grid_cells, parts, band_count;
    size_t tally_size;
    uint32_t *tallies;
    band bands[SPACE_MAX_JOBS];
} sorting;

/* The length of one part's tallies. It includes the cell for items at NaN, and a gap against false sharing. */
static size_t tally_size(uint32_t grid_cells) {
    return (size_t)grid_cells + 1 + VY_CACHE_LINE / sizeof(uint32_t);
}

/* The most tallies in all. Without a limit, many threads on a big grid would spend more on tallies than on items. */
static size_t tally_budget(uint32_t count) {
    return (size_t)count * 16 + (1 << 12);
}

size_t vy_space_dense_scratch(uint32_t count, uint32_t grid_cells, const vy_pool *pool) {
    size_t tallies = space_jobs(count, 1, pool) * tally_size(grid_cells);
    if (tallies > tally_budget(count)) tallies = tally_budget(count);
    return (tallies + 1) * sizeof(uint32_t);
}

static void tally_part(void *user, uint32_t part, uint32_t worker) {
    (void)worker;
    sorting *work = user;
    const space_entry *entries = work->space->unsorted;
    uint32_t tag_mask = work->space->tag_mask;
    uint32_t *tally = work->tallies + part * work->tally_size, end = space_share(work->count, part + 1, work->parts);
    memset(tally, 0, (work->grid_cells + 1) * sizeof *tally);
#pragma GCC unroll 4
    for (size_t item = space_share(work->count, part, work->parts); item < end; item++)
        tally[entries[item].z_tag & tag_mask]++;
}

static void total_band(void *user, uint32_t job, uint32_t worker) {
    (void)worker;
    sorting *work = user;
    size_t start = space_share(work->grid_cells, job, work->band_count);
    size_t end = space_share(work->grid_cells, job + 1, work->band_count);
    uint32_t total = 0;
    for (uint32_t part = 0; part < work->parts; part++) {
        const uint32_t *tally = work->tallies + part * work->tally_size;
        for (size_t place = start; place < end; place++) total += tally[place];
    }
    work->bands[job].entries = total;
}

/* Turns each tally into the entry of that part's first item in the cell, and leaves in the band where it ends. */
LANES_INLINE void assign(sorting *work, uint32_t job, size_t parts) {
    size_t end = space_share(work->grid_cells, job + 1, work->band_count), size = work->tally_size;
    uint32_t next = work->bands[job].entries, *tallies = work->tallies;
    uint64_t squares = 0;
    for (size_t place = space_share(work->grid_cells, job, work->band_count); place < end; place++) {
        uint32_t first = next;
        for (size_t part = 0; part < parts; part++) {
            uint32_t count = tallies[part * size + place];
            tallies[part * size + place] = next;
            next += count;
        }
        squares += (uint64_t)(next - first) * (next - first);
    }
    work->bands[job] = (band){next, squares};
}

static void assign_band(void *user, uint32_t job, uint32_t worker) {
    (void)worker;
    sorting *work = user;
    if (work->parts == 1) {
        assign(work, job, 1);
    } else {
        assign(work, job, work->parts);
    }
}

static void scatter_items(void *user, uint32_t part, uint32_t worker) {
    (void)worker;
    const sorting *work = user;
    const space_entry *unsorted = work->space->unsorted;
    uint32_t *next = work->tallies + part * work->tally_size, end = space_share(work->count, part + 1, work->parts);
    uint32_t *items = work->space->entry_items, tag_mask = work->space->tag_mask;
#pragma GCC unroll 4
    for (size_t item = space_share(work->count, part, work->parts); item < end; item++)
        items[next[unsorted[item].z_tag & tag_mask]++] = (uint32_t)item;
}

static void scatter_entries(void *user, uint32_t part, uint32_t worker) {
    (void)worker;
    const sorting *work = user;
    const space_entry *unsorted = work->space->unsorted;
    space_entry *sorted = work->space->sorted;
    uint32_t *next = work->tallies + part * work->tally_size, end = space_share(work->count, part + 1, work->parts);
    uint32_t tag_mask = work->space->tag_mask;
#pragma GCC unroll 4
    for (size_t item = space_share(work->count, part, work->parts); item < end; item++) {
        uint64_t bits = 0, change = 0;
        uint32_t place = unsorted[item].z_tag & tag_mask;
        memcpy(&bits, &unsorted[item], sizeof bits); /* so that it takes one store */
        memcpy(&change, &(space_entry){0, place ^ (uint32_t)item}, sizeof change);
        bits ^= change;
        space_entry *to = &sorted[next[place]++];
        memcpy(to, &bits, sizeof bits);
        __builtin_prefetch(to + VY_CACHE_LINE / sizeof *to, 1);
    }
}

void vy_space_sort_dense(vy_space *space, uint32_t count, vy_pool *pool) {
    sorting work = {.space = space, .count = count, .grid_cells = space->sides[0] * space->sides[1] * space->sides[2]};
    work.tally_size = tally_size(work.grid_cells);
    work.parts = space_min(space_jobs(count, 1, pool), (uint32_t)(tally_budget(count) / work.tally_size));
    work.band_count = space_min(space_jobs(work.grid_cells, 1, pool), space_jobs(count, 1, pool));
    work.tallies = (uint32_t *)space->scratch + 1;

    vy_pool_run(pool, work.parts, tally_part, &work);
    if (work.band_count > 1) vy_pool_run(pool, work.band_count, total_band, &work);
    for (uint32_t k = 0, before = 0; k < work.band_count; k++) {
        uint32_t own = work.bands[k].entries;
        work.bands[k].entries = before;
        before += own;
    }
    vy_pool_run(pool, work.band_count, assign_band, &work);
    space->entry_count = work.bands[work.band_count - 1].entries;
    for (uint32_t part = 0, next = space->entry_count; part < work.parts; part++) {
        uint32_t *nan_tally = &work.tallies[part * work.tally_size + work.grid_cells], own = *nan_tally;
        *nan_tally = next;
        next += own;
    }
    vy_pool_run(pool, work.parts, space->rough ? scatter_entries : scatter_items, &work);

    /* The last part has stopped at the end of each cell, which is the start of the next. */
    uint32_t *starts = work.tallies + (work.parts - 1) * work.tally_size - 1;
    starts[0] = 0;
    space->cells.starts = starts;
    uint64_t squares = 0;
    for (uint32_t k = 0; k < work.band_count; k++) squares += work.bands[k].squares;
    space->crowd = (float)(squares - space->entry_count) / (float)count;
}
