/* The inside of a spatial index. space.c explains the method. */
#ifndef VOLERY_SPACE_INDEX_H
#define VOLERY_SPACE_INDEX_H

#include <math.h>
#include <stdatomic.h>
#include <string.h>

#include "alloc.h"
#include "space_build.h"
#include "space_lanes.h"

enum {
    SPACE_RUN = 1024,     /* slots in a run */
    SPACE_MAX_JOBS = 256, /* in one step of a build */
    SPACE_COUNTERS = 64,
    SPACE_WHOLE = 1 << 24, /* every float beyond this is a whole number */
};

/* Four consecutive slots, in one cache line. A 2D index has zero for z. */
typedef struct space_block {
    f32x4 x, y, z;
    u32x4 item;
} space_block;

/* Slots `start` to `end`, and the box round their positions. */
typedef struct space_box {
    float low[3];
    uint32_t start;
    float high[3];
    uint32_t end;
} space_box;

typedef struct space_groups {
    uint32_t low, high;
} space_groups;

/* A cell's coordinates, and while sorting, an item in it. */
typedef struct space_key {
    int32_t at[3];
    uint32_t item;
} space_key;

/* Cells from `low` to `high` inclusive. The last lane is spare. */
typedef struct space_range {
    i32x4 low, high;
} space_range;

typedef struct space_counters {
    atomic_uintptr_t owners[SPACE_COUNTERS];
    struct {
        _Alignas(VY_CACHE_LINE) _Atomic uint64_t searches;
    } slots[SPACE_COUNTERS + 1]; /* the last is shared by threads that found no other */
} space_counters;

typedef struct space_buffer {
    void *memory;
    size_t size;
} space_buffer;

struct vy_space {
    vy_space_items items;
    vy_space_options options;
    vy_allocator allocator;
    space_counters *counters;
    size_t record_size;
    uint32_t *offsets; /* of each column in a record */

    space_range grid; /* holds every item */
    uint32_t sides[3];
    bool dense;
    uint32_t cell_count; /* occupied ones */
    uint32_t slot_count; /* the items less those at NaN, which no search finds */

    char *records;        /* by item */
    space_block *blocks;  /* by slot */
    space_box *cells;     /* the occupied ones, in scan order */
    space_box *runs;      /* the part of each run that continues a cell; empty if none does */
    space_groups *groups; /* by cell and then by run, if there is a group column */
    uint32_t *before;     /* dense: for each cell of the grid, how many occupied ones come before it */
    space_key *keys;      /* sparse: by cell */
    uint32_t *places;     /* dense: each item's cell in the grid, while building */

    space_buffer common, sorting;
    vy_space_column columns[];
};

/* Each sort fills `blocks`, the slots of `cells`, the counts, and `before` or `keys`. `scratch` is as big as it asks.
 */
size_t vy_space_dense_scratch(uint32_t count, uint32_t grid_cells, const vy_pool *pool);
void vy_space_sort_dense(vy_space *space, uint32_t count, void *scratch, vy_pool *pool);
size_t vy_space_sparse_scratch(uint32_t count, const vy_pool *pool);
void vy_space_sort_sparse(vy_space *space, uint32_t count, void *scratch, vy_pool *pool);

/* Fills `records`, and `places` if the grid is dense. */
void vy_space_copy(vy_space *space, const vy_space_source *sources, uint32_t count, vy_pool *pool);
space_range vy_space_extent(vy_space *space, const vy_space_source *sources, uint32_t count, vy_pool *pool);

/* Fills the boxes of `cells`, `runs` and `groups`. */
void vy_space_bound(vy_space *space, vy_pool *pool);

static inline uint32_t space_least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

/* How many jobs to make of `count` things: enough to keep the threads even, but none too small to be worth it. */
static inline uint32_t space_jobs(uint32_t count, uint32_t jobs_per_thread, const vy_pool *pool) {
    uint32_t threads = space_least(vy_pool_threads(pool), SPACE_MAX_JOBS);
    return threads == 1 ? 1 : space_least(space_least(threads * jobs_per_thread, SPACE_MAX_JOBS), count / 2048 + 1);
}

/* Where a job's share of `count` things starts. */
static inline uint32_t space_share(uint32_t count, uint32_t job, uint32_t jobs) {
    return (uint32_t)((uint64_t)count * job / jobs);
}

/* Exact for any position but NaN: far out, where floats skip whole numbers, it counts the floats instead. */
static inline int32_t space_coordinate(const vy_space *space, float position) {
    float scaled = position / space->options.cell, size = fabsf(scaled), whole = SPACE_WHOLE;
    int32_t at = 0;
    if (size < whole) {
        at = (int32_t)scaled;
        at -= (float)at > scaled;
    } else {
        int32_t size_bits = 0, whole_bits = 0;
        memcpy(&size_bits, &size, sizeof size);
        memcpy(&whole_bits, &whole, sizeof whole);
        at = (size_bits - whole_bits + SPACE_WHOLE) * (scaled < 0 ? -1 : 1);
    }
    if (!space->options.bounds) return at;
    int32_t low = -(int32_t)(space->options.bounds / 2), high = low + (int32_t)(space->options.bounds - 1);
    return at < low ? low : at > high ? high : at;
}

static inline const float *space_position(const vy_space *space, uint32_t item) {
    return (const float *)(const void *)(space->records + space->record_size * item);
}

static inline uint32_t space_group(const vy_space *space, uint32_t item) {
    int32_t column = space->options.group_column;
    if (column < 0) return 0;
    const void *value = vy_space_at(space, (uint32_t)column, item);
    switch (space->options.column_sizes[column]) {
    case 1: return *(const uint8_t *)value;
    case 2: return *(const uint16_t *)value;
    default: return *(const uint32_t *)value;
    }
}

static inline void space_fill_slot(space_block *blocks, uint32_t slot, uint32_t item, const float *position,
                                   bool flat) {
    char *lane = (char *)&blocks[slot / 4] + slot % 4 * sizeof(float);
    float x = position[0], y = position[1], z = flat ? 0 : position[2];
    memcpy(lane + offsetof(space_block, x), &x, sizeof x);
    memcpy(lane + offsetof(space_block, y), &y, sizeof y);
    memcpy(lane + offsetof(space_block, z), &z, sizeof z);
    memcpy(lane + offsetof(space_block, item), &item, sizeof item);
}

#endif
