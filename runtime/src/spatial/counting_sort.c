/* Sorts the entries of a dense grid, by a parallel counting sort. The items are cut into parts, each with its own tally
 * for every cell. The cells are cut into bands, which turn the tallies into places in the sorted order. The sort is
 * stable, so items ascend within a cell however many parts there are. */
#include "index.h"

typedef struct band {
    uint32_t entries, cells; /* first the counts in the band; after the prefix sum, those before it */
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
    return (size_t)count * 8 + (1 << 19);
}

size_t vy_space_dense_scratch(uint32_t count, uint32_t grid_cells, const vy_pool *pool) {
    size_t tallies = space_jobs(count, 1, pool) * tally_size(grid_cells);
    if (tallies > tally_budget(count)) tallies = tally_budget(count);
    return (tally_size(grid_cells) + tallies) * sizeof(uint32_t);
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

/* Leaves each cell's total in `before`. */
static void total_band(void *user, uint32_t job, uint32_t worker) {
    (void)worker;
    sorting *work = user;
    size_t start = space_share(work->grid_cells, job, work->band_count);
    size_t end = space_share(work->grid_cells, job + 1, work->band_count);
    uint32_t *totals = work->space->before;
    memcpy(totals + start, work->tallies + start, (end - start) * sizeof *totals);
    for (uint32_t part = 1; part < work->parts; part++) {
        const uint32_t *tally = work->tallies + part * work->tally_size;
        for (size_t place = start; place < end; place++) totals[place] += tally[place];
    }
    band sum = {0, 0};
    for (size_t place = start; place < end; place++) {
        sum.entries += totals[place];
        sum.cells += totals[place] != 0;
    }
    work->bands[job] = sum;
}

/* Turns each tally into the entry of that part's first item in the cell. */
static void assign_band(void *user, uint32_t job, uint32_t worker) {
    (void)worker;
    sorting *work = user;
    uint32_t *before = work->space->before, end = space_share(work->grid_cells, job + 1, work->band_count);
    band next = work->bands[job];
    for (uint32_t place = space_share(work->grid_cells, job, work->band_count); place < end; place++) {
        uint32_t total = before[place];
        before[place] = next.cells;
        if (!total) continue;
        work->space->starts[next.cells++] = next.entries;
        for (uint32_t part = 0; part < work->parts; part++) {
            uint32_t *tally = &work->tallies[part * work->tally_size + place], count = *tally;
            *tally = next.entries;
            next.entries += count;
        }
    }
}

static void scatter_part(void *user, uint32_t part, uint32_t worker) {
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

void vy_space_sort_dense(vy_space *space, uint32_t count, void *scratch, vy_pool *pool) {
    sorting work = {.space = space, .count = count, .grid_cells = space->sides[0] * space->sides[1] * space->sides[2]};
    work.tally_size = tally_size(work.grid_cells);
    work.parts = space_min(space_jobs(count, 1, pool), (uint32_t)(tally_budget(count) / work.tally_size));
    work.band_count = space_jobs(work.grid_cells, 1, pool);
    space->before = scratch;
    work.tallies = space->before + work.tally_size;

    vy_pool_run(pool, work.parts, tally_part, &work);
    vy_pool_run(pool, work.band_count, total_band, &work);
    band total = {0, 0};
    for (uint32_t k = 0; k < work.band_count; k++) {
        band own = work.bands[k];
        work.bands[k] = total;
        total = (band){total.entries + own.entries, total.cells + own.cells};
    }
    space->starts[total.cells] = space->entry_count = total.entries;
    space->before[work.grid_cells] = space->cell_count = total.cells;
    for (uint32_t part = 0; part < work.parts; part++) {
        uint32_t *nan_tally = &work.tallies[part * work.tally_size + work.grid_cells], own = *nan_tally;
        *nan_tally = total.entries;
        total.entries += own;
    }
    vy_pool_run(pool, work.band_count, assign_band, &work);
    vy_pool_run(pool, work.parts, scatter_part, &work);
}
