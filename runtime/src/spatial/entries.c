/* Copies the payloads into columns by entry, and builds the tree of bounding boxes over the keys. Each box holds all
 * below it, and the leaves from left to right are in scan order. */
#include "../os/thread.h"
#include "index.h"

/* A job takes whole chunks, which stay in the L1 cache from one column to the next. Each fills one node of the tree. */
enum { CHUNK = SPACE_LEAF * SPACE_BRANCHES };

typedef struct filling {
    const vy_space *space;
    space_detail from, to;
    uint32_t chunks, jobs;
} filling;

LANES_INLINE void copy_values(const vy_space *space, uint32_t column, size_t first, size_t end, size_t size) {
    const vy_space_column own = space->columns[column];
    const uint32_t *items = space->entry_items;
#pragma GCC unroll 4
    for (size_t k = first; k < end; k++) memcpy((char *)own.sorted + k * size, own.base + items[k] * own.stride, size);
}

static void copy_column(const vy_space *space, uint32_t column, size_t first, size_t end) {
    switch (space->options.column_sizes[column]) {
    case 1: copy_values(space, column, first, end, 1); break;
    case 4: copy_values(space, column, first, end, 4); break;
    case 8: copy_values(space, column, first, end, 8); break;
    default: copy_values(space, column, first, end, space->options.column_sizes[column]);
    }
}

/* The group column follows the key in a schema's index, so its line is in the cache. */
static void copy_keys(const vy_space *space, size_t first, size_t end) {
    const char *payloads = space->payloads;
    const uint32_t *items = space->entry_items;
    float *x = (float *)space->keys[0], *y = (float *)space->keys[1], *z = (float *)space->keys[2];
    for (size_t k = first, stride = space->payload_size; k < end; k += 4) {
        f32x4 square[4];
        for (size_t lane = 0; lane < 4; lane++) square[lane] = lanes_load(payloads + items[k + lane] * stride);
        lanes_transpose(square);
        lanes_store(x + k, square[0]);
        lanes_store(y + k, square[1]);
        if (z) lanes_store(z + k, square[2]);
    }
    if (space->options.group_column < 0) return;
    const vy_space_column own = space->columns[space->options.group_column];
    uint32_t size = space->options.column_sizes[space->options.group_column], *groups = space->groups;
    for (size_t k = first; k < end; k++) {
        const void *value = own.base + items[k] * own.stride;
        groups[k] = size == 1   ? *(const uint8_t *)value
                    : size == 2 ? *(const uint16_t *)value
                                : *(const uint32_t *)value;
    }
}

static void copy_radii(const vy_space *space, size_t first, size_t end) {
    const vy_space_column own = space->columns[space->options.radius_column];
    for (size_t k = first; k < end; k++)
        space->radii[k] = vy_item_radius(*(const float *)(const void *)(own.base + space->entry_items[k] * own.stride));
}

LANES_INLINE f32x4 lanes_min_int(f32x4 a, f32x4 b) {
    return lanes_select((i32x4)a < (i32x4)b, a, b);
}

LANES_INLINE f32x4 lanes_max_int(f32x4 a, f32x4 b) {
    return lanes_select((i32x4)a > (i32x4)b, a, b);
}

/* Stores the least or the greatest, as `pick` says, of each `width` values from `first` to `end`. */
LANES_INLINE void fold(void *to, const void *from, size_t first, size_t end, size_t width,
                       f32x4 (*pick)(f32x4, f32x4)) {
    for (const float *values = (const float *)from + first; first < end; first += width, values += width) {
        f32x4 best = lanes_load(values);
        if (first + width <= end) {
            for (size_t k = 4; k < width; k += 4) best = pick(best, lanes_load(values + k));
            best = pick(best, LANES_PICK(best, best, 2, 3, 0, 1));
            best = pick(best, LANES_PICK(best, best, 1, 0, 3, 2));
        } else {
            for (size_t k = 1; first + k < end; k++) best = pick(best, lanes_load(values + k));
        }
        memcpy((float *)to + first / width, &best, sizeof(float));
    }
}

/* Makes the boxes of a level that stand over `from`, which is the level below or the entries. */
LANES_INLINE void bound(const vy_space *space, uint32_t level, const space_tree *from, size_t first, size_t end) {
    const space_tree *tree = &space->tree;
    size_t to = tree->firsts[level], below = level ? tree->firsts[level - 1] : 0,
           width = level ? SPACE_BRANCHES : SPACE_LEAF;
    for (uint32_t axis = 0; axis < space->options.dimensions; axis++) {
        fold(tree->lows[axis] + to, from->lows[axis] + below, first, end, width, lanes_min);
        fold(tree->highs[axis] + to, from->highs[axis] + below, first, end, width, lanes_max);
    }
    fold(tree->low_items + to, from->low_items + below, first, end, width, lanes_min_int);
    if (space->radii) fold(tree->radii + to, from->radii + below, first, end, width, lanes_max);
    if (space->options.group_column < 0) return;
    fold(tree->low_groups + to, from->low_groups + below, first, end, width, lanes_min_int);
    fold(tree->high_groups + to, from->high_groups + below, first, end, width, lanes_max_int);
}

LANES_INLINE void fill_chunks(const filling *work, uint32_t job) {
    const vy_space *space = work->space;
    space_tree entries = {.radii = space->radii,
                          .low_groups = (int32_t *)space->groups,
                          .high_groups = (int32_t *)space->groups,
                          .low_items = (int32_t *)space->entry_items};
    for (int axis = 0; axis < 3; axis++) entries.lows[axis] = entries.highs[axis] = (float *)space->keys[axis];
    uint32_t last = space_share(work->chunks, job + 1, work->jobs);
    for (uint32_t chunk = space_share(work->chunks, job, work->jobs); chunk < last; chunk++) {
        uint32_t first = chunk * CHUNK, end = space_min(first + CHUNK, space->entry_count);
        uint32_t padded = chunk + 1 < work->chunks ? end : end + SPACE_OVERRUN / 2; /* with zeros */
        if (work->from < SPACE_KEYS) {
            copy_keys(space, first, padded);
            if (space->radii) copy_radii(space, first, padded);
            bound(space, 0, &entries, first, end);
        }
        for (uint32_t k = space->options.dimensions; work->to == SPACE_COLUMNS && k < space->options.column_count; k++)
            copy_column(space, k, first, padded);
    }
}

static void fill_baseline(void *user, uint32_t job, uint32_t worker) {
    (void)worker;
    fill_chunks(user, job);
}

#if VY_DISPATCH
VY_TARGET_AVX2 static void fill_avx2(void *user, uint32_t job, uint32_t worker) {
    (void)worker;
    fill_chunks(user, job);
}
#endif

static void fill(vy_space *space, space_detail from, space_detail to, vy_pool *pool) {
    filling work = {space, from, to, space_boxes_at(space, 1), space_jobs(space->entry_count, 4, pool)};
    vy_pool_job *job = fill_baseline;
#if VY_DISPATCH
    if (space->options.isa >= VY_ISA_AVX2) job = fill_avx2;
#endif
    if (pool) {
        vy_pool_run(pool, work.jobs, job, &work);
    } else {
        job(&work, 0, 0);
    }
    if (from >= SPACE_KEYS) return;
    space_tree *tree = &space->tree;
    for (tree->top = 0; space_boxes_at(space, tree->top) > 1; tree->top++) {
        tree->firsts[tree->top + 1] = tree->firsts[tree->top] + space_boxes_at(space, tree->top);
        bound(space, tree->top + 1, tree, 0, space_boxes_at(space, tree->top));
    }
}

void vy_space_add_detail(const vy_space *space, space_detail detail, vy_pool *pool) {
    space_shared *shared = space->shared;
    while (atomic_exchange(&shared->adding, true)) vy_yield();
    space_detail had = atomic_load(&shared->detail);
    if (had < detail) {
        if (space->entry_count) fill((vy_space *)space, had, detail, pool); /* no search reads what it writes */
        atomic_store(&shared->detail, detail);
    }
    atomic_store(&shared->adding, false);
}
