/* Creates a spatial index, and runs the steps of a build in order; index.h explains the method. A build reserves all
 * its memory before the first step, so no step can fail, and a build that fails leaves the index empty. */
#include "../os/pages.h"
#include "search.h"

/* A dense grid has at most FREE_CELLS cells and CELLS_AN_ITEM more for each item, and lies within DENSE_REACH cells of
 * the origin, beyond which quantizing clamps. */
enum { FREE_CELLS = 1 << 10, CELLS_AN_ITEM = 8, DENSE_REACH = (1 << 30) / SPACE_STEPS };

/* An item's number shares a word of its entry with z, and must leave z some bits. */
enum { MAX_ITEMS = 1 << 28 };

/* A rough index pays from this `crowd` on, and with this many short-range searches for each other one. */
enum { ROUGH_CROWD = 24, ROUGH_MAJORITY = 8 };

/* Past this many cells, one item's radius would make every search walk more of the grid than the tree costs. */
enum { GIANT_CELLS_2D = 3, GIANT_CELLS_3D = 2 };

static void lay_out_payload(vy_space *space, const uint32_t *wanted_sizes) {
    uint32_t count = space->options.column_count, *sizes = space->offsets + count;
    size_t size = 0, widest = sizeof(float);
    for (uint32_t k = 0; k < count; k++) {
        sizes[k] = wanted_sizes[k];
        size_t alignment = (size_t)1 << __builtin_ctz(sizes[k] | sizeof(uint64_t));
        if (alignment > widest) widest = alignment;
        space->offsets[k] = (uint32_t)vy_round_up(size, alignment);
        size = space->offsets[k] + sizes[k];
        space->item_size += sizes[k];
    }
    while (space->word_columns < count && sizes[space->word_columns] == 4) space->word_columns++;
    space->options.column_sizes = sizes;
    space->payload_size = vy_round_up(size, widest);
}

vy_space *vy_space_create(const vy_space_options *options, const vy_allocator *allocator) {
    size_t column_size = sizeof(vy_space_column) + 2 * sizeof(uint32_t);
    size_t head = vy_round_up(sizeof(vy_space) + options->column_count * column_size, VY_CACHE_LINE);
    vy_space *space = vy_allocate_aligned(allocator, head + sizeof(space_shared), VY_CACHE_LINE);
    if (!space) return NULL;
    memset(space, 0, head + sizeof(space_shared));
    if (allocator) space->allocator = *allocator;
    space->options = *options;
    space->searches = &vy_space_baseline;
#if VY_DISPATCH
    if (options->isa >= VY_ISA_AVX2) space->searches = options->isa == VY_ISA_AVX2 ? &vy_space_avx2 : &vy_space_avx512;
#endif
    space->axes = (i32x4){0, 1, 2, 3} < (int32_t)options->dimensions;
    space->cells = (vy_grid){.scale = lanes_all(1 / options->cell), .deep = options->dimensions == 3};
    space->items.columns = space->columns;
    space->offsets = (void *)(space->columns + options->column_count);
    space->shared = (void *)((char *)space + head);
    lay_out_payload(space, options->column_sizes);
    return space;
}

static void release(vy_space *space) {
    if (space->mapped) {
        vy_pages_unmap(space->memory, space->memory_size);
    } else {
        vy_release(&space->allocator, space->memory);
    }
}

void vy_space_destroy(vy_space *space) {
    if (!space) return;
    release(space);
    vy_allocator allocator = space->allocator;
    vy_release(&allocator, space);
}

static uint64_t searches_of_kind(const vy_space *space, bool short_range) {
    uint64_t total = 0;
    for (uint32_t k = 0; k <= SPACE_COUNTERS; k++)
        total += atomic_load_explicit(&space->shared->shards[k].searches[short_range], memory_order_relaxed);
    return total;
}

uint64_t vy_space_searches(const vy_space *space) {
    return searches_of_kind(space, false) + searches_of_kind(space, true);
}

/* Contents are not kept. Growth after the first leaves room for more. */
static bool reserve(vy_space *space, uint64_t size) {
    if (size <= space->memory_size) return true;
    if (space->memory_size) size += size / 4;
    release(space);
    bool mapped = size >= VY_HUGE_PAGE && !space->allocator.allocate && vy_pages_offered();
    space->memory = NULL;
    if (size < SIZE_MAX / 4)
        space->memory = mapped ? vy_pages_map(size) : vy_allocate_aligned(&space->allocator, size, VY_CACHE_LINE);
    space->memory_size = space->memory ? size : 0;
    space->mapped = space->memory && mapped;
    return space->memory != NULL;
}

static uint32_t most_dense(uint32_t count) {
    return space_min(FREE_CELLS + CELLS_AN_ITEM * count, MAX_ITEMS);
}

/* Returns how many cells the grid has, or 0 if that is too many for a dense one. */
static uint32_t dense_cells(space_range grid, uint32_t count) {
    uint64_t cells = 1;
    for (int axis = 0; axis < 3; axis++) {
        if (grid.low[axis] <= -DENSE_REACH || grid.high[axis] >= DENSE_REACH) return 0;
        cells *= (uint32_t)(grid.high[axis] - grid.low[axis] + 1);
        if (cells > most_dense(count)) return 0;
    }
    return (uint32_t)cells;
}

static space_range widest_grid(const vy_space *space) {
    space_range grid = {{0}, {0}};
    for (uint32_t axis = 0; axis < space->options.dimensions; axis++) {
        grid.low[axis] = space_coordinate(space, -INFINITY);
        grid.high[axis] = space_coordinate(space, INFINITY);
    }
    return grid;
}

static void measure_cells(vy_space *space) {
    for (int axis = 0; axis < 3; axis++) {
        float low = (float)space->grid.low[axis], high = (float)space->grid.high[axis];
        float margin = (fmaxf(-low, high) + 2) * 0x1p-20F;
        space->sides[axis] = (uint32_t)(space->grid.high[axis] - space->grid.low[axis] + 1);
        space->cells.below[axis] = margin + low;
        space->cells.above[axis] = margin - low;
        space->cells.last[axis] = high - low;
    }
    space->cells.row_size = space->sides[0];
    space->cells.plane_size = space->cells.row_size * space->sides[1];
}

/* Hands out the parts of an index's memory. With no `memory`, it only measures them. */
typedef struct carving {
    char *memory;
    uint64_t used;
} carving;

static void *carve(carving *from, uint64_t count, size_t size) {
    void *start = from->memory ? from->memory + from->used : NULL;
    from->used += (count * size / VY_CACHE_LINE + 1) * VY_CACHE_LINE;
    return start;
}

/* Points `to` into `memory`, and returns the size. There is room for the most cells that `count` items could occupy,
 * so that items which spread out cause no allocation. What seldom is used comes last. */
static uint64_t lay_out(const vy_space *space, uint32_t count, const vy_pool *pool, vy_space *to, char *memory) {
    carving from = {memory, 0};
    size_t entries = vy_round_up(count + SPACE_OVERRUN, VY_CACHE_LINE), cells = vy_space_box_grid_cells(space, count);
    size_t boxes = (entries >> SPACE_LEAF_BITS) * 9 / 8 + SPACE_LEVELS + (1 << SPACE_BRANCH_BITS);
    bool grouped = space->options.group_column >= 0;
    to->payloads = carve(&from, count + 4, space->payload_size); /* the last is read as a vector */
    to->entry_items = carve(&from, entries, sizeof(uint32_t));
    to->unsorted = carve(&from, entries, sizeof(space_entry));
    to->sorted = carve(&from, cells ? entries : 0, sizeof(space_entry));
    to->box_grid.cells = carve(&from, cells, sizeof(space_byte_box));
    to->box_grid.starts = carve(&from, cells, sizeof(uint32_t));
    to->items.groups = to->groups = carve(&from, grouped * entries, sizeof(uint32_t));
    to->tree.low_groups = carve(&from, grouped * boxes, sizeof(int32_t));
    to->tree.high_groups = carve(&from, grouped * boxes, sizeof(int32_t));
    if (space->options.radius_column) {
        to->radii = carve(&from, entries, sizeof(float));
        to->tree.radii = carve(&from, boxes, sizeof(float));
    }
    to->tree.low_items = carve(&from, boxes, sizeof(int32_t));
    for (uint32_t axis = 0; axis < space->options.dimensions; axis++) {
        to->tree.lows[axis] = carve(&from, boxes, sizeof(float));
        to->tree.highs[axis] = carve(&from, boxes, sizeof(float));
    }
    for (uint32_t k = 0; k < space->options.column_count; k++) {
        char *sorted = carve(&from, entries, space->options.column_sizes[k]);
        if (memory) to->columns[k] = (vy_space_column){to->payloads + space->offsets[k], space->payload_size, sorted};
        if (k < space->options.dimensions) to->keys[k] = (void *)sorted;
    }
    for (size_t axis = 0; memory && axis < 3; axis++) to->quantized[axis] = (uint16_t *)to->unsorted + axis * entries;
    uint32_t fixed_cells = dense_cells(widest_grid(space), count);
    size_t scratch = vy_space_dense_scratch(count, fixed_cells ? fixed_cells : most_dense(count), pool);
    to->scratch = carve(&from, vy_max_size(scratch, fixed_cells ? 0 : vy_space_sparse_scratch(count, pool)), 1);
    return from.used;
}

static uint64_t size_for(const vy_space *space, uint32_t count, const vy_pool *pool) {
    vy_space unused;
    return lay_out(space, count, pool, &unused, NULL);
}

bool vy_space_prepare(vy_space *space, uint32_t count, vy_pool *pool) {
    if (space->items.count || !count) return true;
    uint64_t size = size_for(space, space_min(count, MAX_ITEMS), pool);
    if (!reserve(space, size)) return false;
    memset(space->memory, 0, size);
    return true;
}

/* Expects the searches that the last build served. */
static space_detail expected_detail(vy_space *space, uint32_t count) {
    uint64_t others = searches_of_kind(space, false), short_range = searches_of_kind(space, true);
    bool idle = others == space->searched[false] && short_range == space->searched[true];
    bool rough = short_range - space->searched[true] > ROUGH_MAJORITY * (others - space->searched[false]);
    space->searched[false] = others;
    space->searched[true] = short_range;
    if (atomic_exchange(&space->shared->summed, false)) return SPACE_COLUMNS;
    rough = idle ? space->rough : rough && space->crowd >= ROUGH_CROWD;
    return rough && !space->radii && vy_space_fits_box_grid(space, count) ? SPACE_ROUGH : SPACE_KEYS;
}

static void measure_radii(vy_space *space) {
    space->cells.largest_radius = space->tree.radii[space->tree.firsts[space->tree.top]];
    float giant = (space->cells.deep ? GIANT_CELLS_3D : GIANT_CELLS_2D) * space->options.cell;
    if (space->cells.largest_radius > giant) space->cells.starts = NULL;
}

/* Copies the items from the sources, or with none from `contents`. */
static vy_status build(vy_space *space, uint64_t total, const vy_space_source *sources, vy_space_contents contents,
                       vy_pool *pool) {
    space->items.count = space->entry_count = 0;
    space->cells.starts = NULL;
    if (!total) return VY_OK;
    if (total > MAX_ITEMS) return VY_ERROR_LIMIT;
    uint32_t count = (uint32_t)total;
    if (!reserve(space, size_for(space, count, pool))) return VY_ERROR_MEMORY;
    lay_out(space, count, pool, space, space->memory);
    if (!sources) memcpy(space->payloads, contents.bytes, contents.size);
    memset(space->payloads + count * space->payload_size, 0, 4 * space->payload_size);

    space->grid = widest_grid(space);
    if (!dense_cells(space->grid, count)) space->grid = vy_space_extent(space, sources, count, pool);
    uint32_t cells = dense_cells(space->grid, count);
    space->dense = cells != 0;
    if (space->dense) measure_cells(space);
    space_detail detail = expected_detail(space, count);
    space->rough = detail == SPACE_ROUGH;
    space->tag_mask = UINT32_MAX >> __builtin_clz((count - 1) | cells | 0xFFFF);

    vy_space_copy_payloads(space, sources, count, pool);
    (space->dense ? vy_space_sort_dense : vy_space_sort_sparse)(space, count, pool);
    if (space->rough) vy_space_fill_box_grid(space, pool);
    for (uint32_t k = 0; k < SPACE_OVERRUN; k++) space->entry_items[space->entry_count + k] = count;
    atomic_store(&space->shared->detail, SPACE_ROUGH);
    vy_space_add_detail(space, detail, pool);
    if (space->radii && space->entry_count) measure_radii(space);
    space->items.count = count;
    return VY_OK;
}

vy_status vy_space_build(vy_space *space, const vy_space_source *sources, uint32_t source_count, vy_pool *pool) {
    uint64_t total = 0;
    for (uint32_t k = 0; k < source_count; k++) total += sources[k].count;
    return build(space, total, sources, (vy_space_contents){"", 0}, pool);
}

vy_space_contents vy_space_contents_of(const vy_space *space) {
    return (vy_space_contents){space->payloads, space->items.count * space->payload_size};
}

bool vy_space_has_room(const vy_space *space, vy_space_contents contents, const vy_pool *pool) {
    uint32_t count = (uint32_t)(contents.size / space->payload_size);
    return !count || size_for(space, count, pool) <= space->memory_size;
}

vy_status vy_space_restore(vy_space *space, vy_space_contents contents, vy_pool *pool) {
    return build(space, contents.size / space->payload_size, NULL, contents, pool);
}
