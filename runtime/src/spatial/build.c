/* Creates a spatial index, and runs the steps of a build in order; index.h explains the method. A build reserves all
 * its memory before the first step, so no step can fail, and a build that fails leaves the index empty. */
#include "../core/pages.h"
#include "index.h"

/* A dense grid has at most FREE_CELLS cells and two more for each item, and lies within DENSE_REACH cells of the
 * origin, beyond which space_steps clamps. */
enum { FREE_CELLS = 1 << 15, DENSE_REACH = (1 << 30) / SPACE_STEPS };

/* An item's number shares a word of its entry with z, and must leave z some bits. */
enum { MAX_ITEMS = 1 << 28 };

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
    vy_space *space = vy_allocate_aligned(allocator, head + sizeof(space_counters), VY_CACHE_LINE);
    if (!space) return NULL;
    memset(space, 0, head + sizeof(space_counters));
    if (allocator) space->allocator = *allocator;
    space->options = *options;
    space->axes = (i32x4){0, 1, 2, 3} < (int32_t)options->dimensions;
    space->items.columns = space->columns;
    space->offsets = (void *)(space->columns + options->column_count);
    space->counters = (void *)((char *)space + head);
    lay_out_payload(space, options->column_sizes);
    return space;
}

static void release(const vy_space *space, space_buffer buffer) {
    if (buffer.mapped) {
        vy_pages_unmap(buffer.memory, buffer.size);
    } else {
        vy_release(&space->allocator, buffer.memory);
    }
}

void vy_space_destroy(vy_space *space) {
    if (!space) return;
    release(space, space->common);
    release(space, space->sorting);
    vy_allocator allocator = space->allocator;
    vy_release(&allocator, space);
}

uint64_t vy_space_searches(const vy_space *space) {
    uint64_t total = 0;
    for (uint32_t k = 0; k <= SPACE_COUNTERS; k++)
        total += atomic_load_explicit(&space->counters->shards[k].searches, memory_order_relaxed);
    return total;
}

/* Contents are not kept. Growth after the first leaves room for more. */
static bool reserve(vy_space *space, space_buffer *buffer, uint64_t size) {
    if (size <= buffer->size) return true;
    if (buffer->size) size += size / 4;
    release(space, *buffer);
    *buffer = (space_buffer){NULL, 0, false};
    if (size >= SIZE_MAX / 4) return false;
    bool mapped = size >= VY_HUGE_PAGE && !space->allocator.allocate && vy_pages_offered();
    void *memory = mapped ? vy_pages_map(size) : vy_allocate_aligned(&space->allocator, size, VY_CACHE_LINE);
    if (memory) *buffer = (space_buffer){memory, size, mapped};
    return memory != NULL;
}

static uint64_t claim(uint64_t *used, uint64_t count, size_t size) {
    uint64_t start = *used;
    *used += (count * size + VY_CACHE_LINE - 1) / VY_CACHE_LINE * VY_CACHE_LINE;
    return start;
}

static bool reserve_common(vy_space *space, uint32_t count, uint32_t most_cells) {
    size_t tree = most_cells / (SPACE_BRANCHES - 1) + SPACE_LEVELS + SPACE_BRANCHES;
    size_t boxes =
        vy_round_up(most_cells + count / SPACE_CHUNK + tree, VY_CACHE_LINE) + 16; /* skewed across the cache */
    size_t entries = vy_round_up(count + SPACE_OVERRUN, VY_CACHE_LINE);
    uint64_t used = 0, payloads = claim(&used, count + 4, space->payload_size); /* the last is read as a vector */
    uint64_t quantized = claim(&used, entries, 3 * sizeof(uint16_t)),
             entry_items = claim(&used, entries, sizeof(uint32_t));
    uint64_t sorted = claim(&used, entries, sizeof(space_entry));
    uint64_t starts = claim(&used, boxes, sizeof(uint32_t)), corners = claim(&used, boxes, 6 * sizeof(float));
    uint64_t groups = claim(&used, space->options.group_column < 0 ? 0 : boxes, sizeof(space_groups));
    if (!reserve(space, &space->common, used)) return false;
    char *memory = space->common.memory;
    space->payloads = memory + payloads;
    memset(space->payloads + count * space->payload_size, 0, 4 * space->payload_size);
    space->unsorted = (void *)(memory + quantized);
    space->sorted = (void *)(memory + sorted);
    space->entry_items = (void *)(memory + entry_items);
    space->starts = (void *)(memory + starts);
    space->groups = (void *)(memory + groups);
    for (size_t axis = 0; axis < 3; axis++) {
        space->quantized[axis] = (uint16_t *)(void *)(memory + quantized) + axis * entries;
        space->lows[axis] = (float *)(void *)(memory + corners) + 2 * axis * boxes;
        space->highs[axis] = space->lows[axis] + boxes;
    }
    for (uint32_t k = 0; k < space->options.column_count; k++)
        space->columns[k] = (vy_space_column){space->payloads + space->offsets[k], space->payload_size};
    return true;
}

/* Returns how many cells the grid has, or 0 if that is too many for a dense one. */
static uint32_t set_grid(vy_space *space, space_range grid, uint32_t most) {
    uint64_t cells = 1;
    space->grid = grid;
    for (int axis = 0; axis < 3; axis++) {
        if (grid.low[axis] <= -DENSE_REACH || grid.high[axis] >= DENSE_REACH) return 0;
        space->sides[axis] = (uint32_t)(grid.high[axis] - grid.low[axis] + 1);
        cells *= space->sides[axis];
        if (cells > most) return 0;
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

static uint32_t most_dense(uint32_t count) {
    return FREE_CELLS + 2 * count;
}

/* The two parts of the `sorting` buffer, in bytes. */
typedef struct room {
    size_t scratch, box_grid;
    bool fixed_grid;
} room;

/* Reserves for the most cells that `count` items could occupy, so that items which spread out cause no allocation. */
static bool make_room(vy_space *space, uint32_t count, vy_pool *pool, room *made) {
    uint32_t fixed_cells = set_grid(space, widest_grid(space), most_dense(count));
    uint32_t most_cells = fixed_cells ? fixed_cells : most_dense(count);
    size_t scratch = vy_space_dense_scratch(count, most_cells, pool);
    if (!fixed_cells && scratch < vy_space_sparse_scratch(count, pool)) scratch = vy_space_sparse_scratch(count, pool);
    *made = (room){vy_round_up(scratch, VY_CACHE_LINE), vy_space_box_grid_size(space, count, fixed_cells != 0),
                   fixed_cells != 0};
    return reserve_common(space, count, space_min(count, most_cells)) &&
           reserve(space, &space->sorting, made->scratch + made->box_grid);
}

bool vy_space_prepare(vy_space *space, uint32_t count, vy_pool *pool) {
    room made;
    if (space->items.count || !count) return true;
    if (!make_room(space, count, pool, &made)) return false;
    memset(space->common.memory, 0, space->common.size);
    memset(space->sorting.memory, 0, space->sorting.size);
    return true;
}

vy_status vy_space_build(vy_space *space, const vy_space_source *sources, uint32_t source_count, vy_pool *pool) {
    space->items.count = space->entry_count = space->cell_count = 0;
    space->box_grid.cells = NULL;
    uint64_t total = 0;
    for (uint32_t k = 0; k < source_count; k++) total += sources[k].count;
    if (!total) return VY_OK;
    if (total > MAX_ITEMS) return VY_ERROR_LIMIT;

    uint32_t count = (uint32_t)total;
    room made;
    if (!make_room(space, count, pool, &made)) return VY_ERROR_MEMORY;
    space->dense = made.fixed_grid || set_grid(space, vy_space_extent(space, sources, count, pool), most_dense(count));

    uint32_t places = space->dense ? space->sides[0] * space->sides[1] * space->sides[2] : 0;
    space->tag_mask = UINT32_MAX >> __builtin_clz((count - 1) | places | 0xFFFF);
    vy_space_copy_payloads(space, sources, count, pool);
    if (space->dense) {
        vy_space_sort_dense(space, count, space->sorting.memory, pool);
    } else {
        vy_space_sort_sparse(space, count, space->sorting.memory, pool);
    }
    vy_space_bound(space, pool);
    space->entry_items[space->entry_count] = count;
    if (made.box_grid) vy_space_fill_box_grid(space, count, (char *)space->sorting.memory + made.scratch, pool);
    space->items.count = count;
    return VY_OK;
}
