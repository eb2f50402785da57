/* The inside of a spatial index: a uniform grid, which is built from nothing each time.
 *
 * - An item is one entity's key and carried columns. Its payload (payload.c) is a copy of them, side by side. Payloads
 *   stay in item order: a search that stops at its limit favours a cell's oldest items, so the few payloads that it
 *   reads stay in the cache.
 * - An entry is an item's place when they are sorted, by cell and then by item. Cells are in scan order: x varies
 *   fastest, then y, then z, so the cells of a row make one run of entries. A grid with few cells for its items is
 *   dense (counting_sort.c), and any other is sparse (radix_sort.c). It covers the bounds, or else what the items span.
 * - Keys, groups and radii are copied into columns by entry, and a tree of bounding boxes stands over those
 * (entries.c).
 * - A search walks the runs of entries in its reach (internal/grid.h, runs.h), and tests them a vector at a time
 *   (radius_search.h, nearest_search.h, sample_search.h). All that is compiled once for each instruction set. Its reach
 *   includes the largest radius of any item, and a box of the tree knows the largest below it.
 * - Rays have a file of their own (ray.c), which uses the same grid and tree.
 * - A crowded index that mostly serves short-range batches is built rough: in place of those columns it has positions
 *   of 16 bits an axis (box_grid.c), which cost half as much to sort and to scan (batch_scan.c). The first search that
 *   needs the columns adds them.
 *
 * What must stay true: only the exact test of the squared distance decides an answer, and no earlier test rejects an
 * item that would pass it. So quantized distances err on the short side, and a box is measured by the same float
 * operations as an item, each of which is monotonic. No result depends on the instruction set, on how a build is cut
 * into jobs, or on whether it was rough. */
#ifndef VOLERY_SPATIAL_INDEX_H
#define VOLERY_SPATIAL_INDEX_H

#include <math.h>
#include <stdatomic.h>
#include <string.h>

#include "../core/alloc.h"
#include "build.h"
#include "simd.h"

enum {
    SPACE_MAX_JOBS = 256,  /* in one step of a build */
    SPACE_JOB_SIZE = 8192, /* less is not worth waking a thread for */
    SPACE_COUNTERS = 64,
    SPACE_WHOLE = 1 << 24, /* every float beyond this is a whole number */
    SPACE_STEPS = 1 << 14, /* quantization steps in one cell; 16 bits of them wrap every four cells */
    SPACE_BOX_UNITS = 120, /* units of a byte box in one cell; a signed byte can say "more than a cell" */
    SPACE_OUTSKIRTS = 64,  /* cells round a rough index in which a centre may lie */
    SPACE_LEAF_BITS = 5,   /* a leaf of the tree has 32 entries */
    SPACE_BRANCH_BITS = 4, /* and a node 16 boxes below it */
    SPACE_LEAF = 1 << SPACE_LEAF_BITS,
    SPACE_BRANCHES = 1 << SPACE_BRANCH_BITS,
    SPACE_LEVELS = 7,
    SPACE_OVERRUN = 128, /* entries that may be read past the last */
};

/* What an index has by entry, besides the item. Each includes those before it. */
typedef enum space_detail { SPACE_ROUGH, SPACE_KEYS, SPACE_COLUMNS } space_detail;

/* A quantized position. The bits of `tag_mask` in the second word hold a tag, which is the item or its cell. A tag of
 * more than 16 bits costs z some of its precision. */
typedef struct space_entry {
    uint32_t xy, z_tag;
} space_entry;

/* Cells from `low` to `high` inclusive. The last lane is spare. */
typedef struct space_range {
    i32x4 low, high;
} space_range;

/* The boxes of the tree, a level after another. Box k of a level stands over the k-th stretch of entries. */
typedef struct space_tree {
    float *lows[3], *highs[3];
    float *radii;                                  /* the largest, if items have them */
    int32_t *low_groups, *high_groups, *low_items; /* groups are compared as signed, like everything in a vector */
    uint32_t firsts[SPACE_LEVELS], top;            /* each level's first box, and the level that has only one */
} space_tree;

/* The bounding box of a cell's items, in SPACE_BOX_UNITS, measured inwards from the cell's two corners. An empty cell
 * has INT8_MAX in every byte. */
typedef struct space_byte_box {
    int8_t low[4], high[4];
} space_byte_box;

/* A byte box for every cell of a rough index. A border of empty cells lets a search read all 27 cells around its own
 * with no bounds check. */
typedef struct space_box_grid {
    space_byte_box *cells;
    uint32_t *starts; /* the first entry of each cell inside the border, and after it the next cell's */
    ptrdiff_t origin, row_size, plane_size;
    float scale, reach_scale; /* from lengths to steps; the second errs on the long side */
    float slack;              /* in steps: what rounding can add to a distance */
    uint64_t real_neighbors;  /* a bit for each of `neighbors` that is not padding */
    ptrdiff_t neighbors[36];  /* offsets in `cells`, in scan order; each row of 3 is padded to 4 */
} space_box_grid;

/* What searches may change. */
typedef struct space_shared {
    _Atomic(space_detail) detail;
    atomic_bool adding; /* a thread is adding detail */
    atomic_bool summed; /* since the last build, something needed SPACE_COLUMNS */
    atomic_uintptr_t owners[SPACE_COUNTERS];
    struct {
        _Alignas(VY_CACHE_LINE) _Atomic uint64_t searches[2]; /* any others; short-range ones in batches */
    } shards[SPACE_COUNTERS + 1];                             /* the last is shared by threads that found no other */
} space_shared;

struct vy_space {
    vy_space_items items;
    const struct space_searches *searches;
    space_shared *shared;
    vy_space_options options;
    i32x4 axes; /* all ones in the lanes of the key */

    space_range grid; /* holds every item */
    vy_grid cells;
    uint32_t sides[3];
    bool dense, rough;
    float crowd;           /* how many others share an item's cell, on average */
    uint32_t entry_count;  /* the items less those at NaN, which no search finds */
    uint32_t *entry_items; /* by entry, and then the number of the payload of zeros */
    const float *keys[3];  /* by entry */
    uint32_t *groups;      /* by entry, if there is a group column */
    float *radii;          /* by entry, as they count; null without a radius column */
    space_tree tree;

    char *payloads; /* by item, and then one of zeros, which stands for "nothing found" */
    size_t payload_size;
    size_t item_size;      /* of all the columns, without padding */
    uint32_t *offsets;     /* of each column in a payload */
    uint32_t word_columns; /* how many columns come before the first that is not of 4 bytes */

    uint32_t tag_mask;
    uint16_t *quantized[3]; /* rough: by entry */
    space_box_grid box_grid;

    /* Only during a build. */
    space_entry *unsorted; /* dense: by item, tagged with its cell; `quantized` takes its memory over */
    space_entry *sorted;   /* rough: by entry, tagged with the item */
    void *scratch;         /* for a sort; `cells.starts` stays in it */

    uint64_t searched[2]; /* the counts at the last build */
    vy_allocator allocator;
    void *memory;
    size_t memory_size;
    bool mapped; /* in huge pages, and not from the allocator */
    vy_space_column columns[];
};

/* Each sort fills `entry_count`, `crowd`, and `entry_items` or, for a rough index, `sorted`. The dense one also fills
 * `cells.starts`. `scratch` has as many bytes as the matching function returns. */
size_t vy_space_dense_scratch(uint32_t count, uint32_t grid_cells, const vy_pool *pool);
void vy_space_sort_dense(vy_space *space, uint32_t count, vy_pool *pool);
size_t vy_space_sparse_scratch(uint32_t count, const vy_pool *pool);
void vy_space_sort_sparse(vy_space *space, uint32_t count, vy_pool *pool);

/* Fills `payloads`, and `unsorted` if the grid is dense. With no sources, both read the payloads that are there. */
void vy_space_copy_payloads(vy_space *space, const vy_space_source *sources, uint32_t count, vy_pool *pool);
space_range vy_space_extent(vy_space *space, const vy_space_source *sources, uint32_t count, vy_pool *pool);

/* Brings the index up to a detail. Searches call it with no pool, from any number of threads. */
void vy_space_add_detail(const vy_space *space, space_detail detail, vy_pool *pool);

/* The most cells of a box grid, and whether this build's grid can have one. */
size_t vy_space_box_grid_cells(const vy_space *space, uint32_t count);
bool vy_space_fits_box_grid(const vy_space *space, uint32_t count);

/* Fills `box_grid`, `quantized` and `entry_items` from `sorted`. */
void vy_space_fill_box_grid(vy_space *space, vy_pool *pool);

static inline uint32_t space_min(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

/* How many jobs to make of `count` things: enough to keep the threads even, but none too small to be worth it. */
static inline uint32_t space_jobs(uint32_t count, uint32_t jobs_per_thread, const vy_pool *pool) {
    uint32_t threads = pool ? space_min(vy_pool_threads(pool), SPACE_MAX_JOBS) : 1;
    if (threads == 1) return 1;
    return space_min(space_min(threads * jobs_per_thread, SPACE_MAX_JOBS), count / SPACE_JOB_SIZE + 1);
}

/* Where a job's share of `count` things starts. */
static inline uint32_t space_share(uint32_t count, uint32_t job, uint32_t jobs) {
    return (uint32_t)((uint64_t)count * job / jobs);
}

static inline uint32_t space_boxes_at(const vy_space *space, uint32_t level) {
    return ((space->entry_count - 1) >> (SPACE_LEAF_BITS + level * SPACE_BRANCH_BITS)) + 1;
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

static inline const float *space_position(const vy_space *space, uint32_t item) {
    return (const float *)(const void *)(space->payloads + space->payload_size * item);
}

#endif
