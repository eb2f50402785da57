/* The inside of a spatial index: a uniform grid, which is built from nothing each time.
 *
 * - An item is one entity's key and carried columns. Its payload (payload.c) is a copy of them, side by side. Payloads
 *   stay in item order: a search that stops at its limit favours a cell's oldest items, so the few payloads that it
 *   reads stay in the cache.
 * - An entry is the 8 bytes of an item that are sorted, by cell and then by item: its number, and its position
 *   quantized to 16 bits an axis. A variable named `entry` is an index in that order. Cells are in scan order: x varies
 *   fastest, then y, then z. A grid with few cells for its items is dense (counting_sort.c), and any other is sparse
 *   (radix_sort.c). Without bounds, the grid is what the items span in this build.
 * - Each occupied cell has a tight bounding box (bounding_box.c). Entries are cut into chunks of SPACE_CHUNK, and each
 *   chunk that continues a crowded cell has a box too. A tree of boxes stands over the cells (bvh.c), and a small grid
 *   also has its cells' boxes in bytes (box_grid.c).
 * - A search (radius_search.c, nearest_search.c) finds the boxes in reach, by walking the rows of a dense grid
 *   (grid_walk.h) or down the tree. It scans their entries for candidates (scan.h), and gives each the exact test,
 *   which compares the squared distance to the payload's float position. A batch (batch.c, batch_scan.c) does the same
 *   for many searches at once.
 *
 * What must stay true: only the exact test decides an answer, and no earlier test rejects an item that would pass it.
 * So quantized distances err on the short side, and a box is measured by the same float operations as an item, each of
 * which is monotonic. No result depends on the instruction set, or on how a build is cut into jobs. */
#ifndef VOLERY_SPATIAL_INDEX_H
#define VOLERY_SPATIAL_INDEX_H

#include <math.h>
#include <stdatomic.h>
#include <string.h>

#include "../core/alloc.h"
#include "build.h"
#include "simd.h"

enum {
    SPACE_CHUNK = 1024,   /* entries in a chunk */
    SPACE_MAX_JOBS = 256, /* in one step of a build */
    SPACE_COUNTERS = 64,
    SPACE_WHOLE = 1 << 24, /* every float beyond this is a whole number */
    SPACE_STEPS = 1 << 14, /* quantization steps in one cell; 16 bits of them wrap every four cells */
    SPACE_BOX_UNITS = 120, /* units of a byte box in one cell; a signed byte can say "more than a cell" */
    SPACE_BRANCHES = 8,
    SPACE_LEVELS = 11,
    SPACE_OVERRUN = 128, /* entries that may be read past the last */
};

/* A quantized position. The bits of `tag_mask` in the second word hold a tag, which is the item or its cell. A tag of
 * more than 16 bits costs z some of its precision. */
typedef struct space_entry {
    uint32_t xy, z_tag;
} space_entry;

typedef struct space_box {
    f32x4 low, high;
} space_box;

typedef struct space_groups {
    uint32_t low, high;
} space_groups;

/* Cells from `low` to `high` inclusive. The last lane is spare. */
typedef struct space_range {
    i32x4 low, high;
} space_range;

/* The boxes of one level of the tree. Level 0 is the occupied cells. */
typedef struct space_level {
    uint32_t first, count;
} space_level;

/* The bounding box of a cell's items, in SPACE_BOX_UNITS, measured inwards from the cell's two corners. An empty cell
 * has INT8_MAX in every byte. */
typedef struct space_byte_box {
    int8_t low[4], high[4];
} space_byte_box;

/* A byte box for every cell of a small dense grid. A border of empty cells lets a search read all 27 cells around its
 * own with no bounds check. */
typedef struct space_box_grid {
    space_byte_box *cells; /* null when this build has no box grid */
    uint32_t *starts;      /* the first entry of each occupied cell, and after it the next cell's */
    ptrdiff_t origin, row_size, plane_size;
    float scale, reach_scale; /* from lengths to steps; the second errs on the long side */
    float slack;              /* in steps: what rounding can add to a distance */
    uint64_t real_neighbors;  /* a bit for each of `neighbors` that is not padding */
    ptrdiff_t neighbors[36];  /* offsets in `cells`, in scan order; each row of 3 is padded to 4 */
} space_box_grid;

typedef struct space_counters {
    atomic_uintptr_t owners[SPACE_COUNTERS];
    struct {
        _Alignas(VY_CACHE_LINE) _Atomic uint64_t searches;
    } shards[SPACE_COUNTERS + 1]; /* the last is shared by threads that found no other */
} space_counters;

typedef struct space_buffer {
    void *memory;
    size_t size;
    bool mapped; /* in huge pages, and not from the allocator */
} space_buffer;

struct vy_space {
    vy_space_items items;
    vy_space_options options;
    vy_allocator allocator;
    space_counters *counters;
    i32x4 axes; /* all ones in the lanes of the key */
    size_t payload_size;
    uint32_t *offsets;     /* of each column in a payload */
    uint32_t word_columns; /* how many columns come before the first that is not of 4 bytes */
    size_t item_size;      /* of all the columns, without padding */

    space_range grid; /* holds every item */
    uint32_t sides[3];
    bool dense;
    uint32_t cell_count;  /* occupied ones */
    uint32_t entry_count; /* the items less those at NaN, which no search finds */
    uint32_t tag_mask;

    char *payloads;         /* by item, and then one of zeros, which stands for "nothing found" */
    uint16_t *quantized[3]; /* by entry */
    uint32_t *entry_items;  /* by entry, and then the number of the payload of zeros */
    uint32_t *starts;       /* the first entry of each occupied cell, in scan order, and then `entry_count` */
    uint32_t *before;       /* dense: for each cell of the grid, how many occupied ones come before it */

    /* A box for each occupied cell, then for the part of each chunk that continues a cell, and then the tree. */
    float *lows[3], *highs[3];
    space_groups *groups; /* if there is a group column */

    space_level levels[SPACE_LEVELS];
    uint32_t top_level;

    space_box_grid box_grid;

    /* Only during a build. */
    space_entry *unsorted; /* dense: by item, tagged with its cell; `quantized` takes its memory over */
    space_entry *sorted;   /* by entry, tagged with the item */

    space_buffer common, sorting;
    vy_space_column columns[];
};

/* Each sort fills `sorted`, `starts`, `cell_count` and `entry_count`; the dense one also fills `before`. `scratch` has
 * as many bytes as the matching function returns. */
size_t vy_space_dense_scratch(uint32_t count, uint32_t grid_cells, const vy_pool *pool);
void vy_space_sort_dense(vy_space *space, uint32_t count, void *scratch, vy_pool *pool);
size_t vy_space_sparse_scratch(uint32_t count, const vy_pool *pool);
void vy_space_sort_sparse(vy_space *space, uint32_t count, void *scratch, vy_pool *pool);

/* Fills `payloads`, and `unsorted` if the grid is dense. */
void vy_space_copy_payloads(vy_space *space, const vy_space_source *sources, uint32_t count, vy_pool *pool);
space_range vy_space_extent(vy_space *space, const vy_space_source *sources, uint32_t count, vy_pool *pool);

/* Fills `quantized`, `entry_items` and the boxes. */
void vy_space_bound(vy_space *space, vy_pool *pool);

void vy_space_build_tree(vy_space *space, vy_pool *pool);

/* Fills `box_grid` if the grid is dense and small. `memory` has vy_space_box_grid_size bytes. */
size_t vy_space_box_grid_size(const vy_space *space, uint32_t count, bool fixed_grid);
void vy_space_fill_box_grid(vy_space *space, uint32_t count, void *memory, vy_pool *pool);

static inline uint32_t space_min(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static inline void space_widen_groups(space_groups *groups, space_groups other) {
    if (other.low < groups->low) groups->low = other.low;
    if (other.high > groups->high) groups->high = other.high;
}

/* How many jobs to make of `count` things: enough to keep the threads even, but none too small to be worth it. */
static inline uint32_t space_jobs(uint32_t count, uint32_t jobs_per_thread, const vy_pool *pool) {
    uint32_t threads = space_min(vy_pool_threads(pool), SPACE_MAX_JOBS);
    return threads == 1 ? 1 : space_min(space_min(threads * jobs_per_thread, SPACE_MAX_JOBS), count / 2048 + 1);
}

/* Where a job's share of `count` things starts. */
static inline uint32_t space_share(uint32_t count, uint32_t job, uint32_t jobs) {
    return (uint32_t)((uint64_t)count * job / jobs);
}

/* The cell coordinate of a position on one axis, which must not be NaN. Beyond SPACE_WHOLE, where floats skip whole
 * numbers, each float gets a cell of its own, so that the result fits 32 bits. */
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

/* The radius, widened so that no position that passes the exact test is further away. Rounding shortens a distance by a
 * few parts in 2^24, squaring loses a tiny one altogether, and a square that overflows lets everything pass. */
LANES_INLINE float reach_of(float radius) {
    return radius * radius < INFINITY ? fabsf(radius) * (1 + 0x1p-20F) + 0x1p-60F : INFINITY;
}

static inline const float *space_position(const vy_space *space, uint32_t item) {
    return (const float *)(const void *)(space->payloads + space->payload_size * item);
}

/* The last lane is zero, and so is z in 2D. */
LANES_INLINE f32x4 space_point(const vy_space *space, uint32_t item) {
    return (f32x4)((i32x4)lanes_load(space_position(space, item)) & space->axes);
}

static inline uint32_t space_item(const vy_space *space, uint32_t entry) {
    return space->entry_items[entry];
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

/* Quantizes a position that has been divided by the cell size. Clamping, like wrapping to 16 bits, can only bring two
 * positions closer, so it loses no candidate. */
LANES_INLINE i32x4 space_steps(f32x4 scaled) {
    return lanes_floor(lanes_min(lanes_max(scaled * (float)SPACE_STEPS, lanes_all(-0x1p30F)), lanes_all(0x1p30F)));
}

LANES_INLINE space_entry space_entry_of(uint32_t x, uint32_t y, uint32_t z, uint32_t tag_mask, uint32_t tag) {
    return (space_entry){(x & 0xFFFF) | y << 16, (z << 16 & ~tag_mask) | tag};
}

/* How many steps share one quantized z, since the tag takes its low bits. The stored z is the middle of them. */
static inline uint32_t space_z_grain(const vy_space *space) {
    return (space->tag_mask >> 16) + 1;
}

/* In steps: the most that flooring both ends adds to a quantized distance. */
static inline float space_quantized_error(const vy_space *space) {
    return (float)(space_z_grain(space) >> 1) + 2;
}

#endif
