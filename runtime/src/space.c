/* A spatial index: copies of the items, sorted by cell and searched in that order. */
#include "space_build.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "alloc.h"

typedef struct entry {
    float cell[3];
    uint32_t item;
} entry;

struct vy_space {
    vy_space_items items;
    vy_allocator allocator;
    vy_space_options options;
    VY_ARRAY(entry) entries;
    vy_bytes copies;
    _Atomic uint64_t *searches;
    _Atomic uint64_t search_count;
    vy_space_column columns[];
};

vy_space *vy_space_create(const vy_space_options *options, const vy_allocator *allocator) {
    vy_space *space = vy_allocate_zeroed(allocator, sizeof *space + options->column_count * sizeof(vy_space_column));
    if (!space) return NULL;
    if (allocator) space->allocator = *allocator;
    space->options = *options;
    space->items.columns = space->columns;
    space->searches = &space->search_count;
    for (uint32_t k = 0; k < options->column_count; k++) space->columns[k].stride = options->column_sizes[k];
    return space;
}

void vy_space_destroy(vy_space *space) {
    if (!space) return;
    vy_allocator allocator = space->allocator;
    vy_release(&allocator, space->entries.items);
    vy_release(&allocator, space->copies.items);
    vy_release(&allocator, space);
}

static float coordinate(const vy_space *space, uint32_t axis, uint32_t item) {
    return axis < space->options.dimensions ? *(const float *)vy_space_at(space, axis, item) : 0;
}

static float cell_of(const vy_space *space, float position) {
    float cell = floorf(position / space->options.cell);
    uint32_t bounds = space->options.bounds, half = bounds / 2;
    return fminf(fmaxf(cell, bounds ? -(float)half : -INFINITY), bounds ? (float)(bounds - half - 1) : INFINITY);
}

static int compare(const void *left, const void *right) {
    const entry *a = left, *b = right;
    for (int axis = 2; axis >= 0; axis--)
        if (a->cell[axis] != b->cell[axis]) return a->cell[axis] < b->cell[axis] ? -1 : 1;
    return (a->item > b->item) - (a->item < b->item);
}

vy_status vy_space_build(vy_space *space, const vy_space_source *sources, uint32_t source_count, vy_pool *pool) {
    (void)pool;
    size_t count = 0, bytes = 0;
    space->items.count = 0;
    for (uint32_t k = 0; k < source_count; k++) count += sources[k].count;
    if (!count) return VY_OK;
    for (uint32_t c = 0; c < space->options.column_count; c++)
        bytes += vy_round_up(count * space->columns[c].stride, 16);
    if (!VY_RESERVE(&space->allocator, space->entries, count) || !VY_RESERVE(&space->allocator, space->copies, bytes))
        return VY_ERROR_MEMORY;
    char *base = space->copies.items;
    for (uint32_t c = 0; c < space->options.column_count; c++) {
        size_t size = space->columns[c].stride;
        for (const vy_space_source *source = sources; source < sources + source_count; source++)
            for (uint32_t row = 0; row < source->count; row++)
                memcpy(base + size * (source->items ? source->items[row] : source->first_item + row),
                       (const char *)source->columns[c] + size * row, size);
        space->columns[c].base = base;
        base += vy_round_up(count * size, 16);
    }
    for (uint32_t item = 0; item < count; item++) {
        space->entries.items[item].item = item;
        for (uint32_t axis = 0; axis < 3; axis++)
            space->entries.items[item].cell[axis] = cell_of(space, coordinate(space, axis, item));
    }
    qsort(space->entries.items, count, sizeof(entry), compare);
    space->items.count = (uint32_t)count;
    return VY_OK;
}

uint64_t vy_space_searches(const vy_space *space) {
    return atomic_load(space->searches);
}

static float distance_squared(const vy_space *space, const vy_search *search, uint32_t item) {
    float x = coordinate(space, 0, item) - search->center.x, y = coordinate(space, 1, item) - search->center.y;
    float z = space->options.dimensions == 3 ? coordinate(space, 2, item) - search->center.z : 0;
    return (x * x + y * y) + z * z;
}

static bool accepts(const vy_space *space, const vy_search *search, uint32_t item) {
    float distance = distance_squared(space, search, item);
    if (!(distance >= search->min_distance_squared && distance <= search->radius * search->radius)) return false;
    if (search->filter == VY_GROUP_ANY) return true;
    uint32_t group = 0;
    int32_t column = space->options.group_column;
    if (column >= 0) memcpy(&group, vy_space_at(space, (uint32_t)column, item), space->columns[column].stride);
    return (group == search->group) == (search->filter == VY_GROUP_SAME);
}

uint32_t vy_space_within(const vy_space *space, const vy_search *search, uint32_t *items, uint32_t limit) {
    uint32_t found = 0;
    atomic_fetch_add_explicit(space->searches, 1, memory_order_relaxed);
    for (uint32_t at = 0; at < space->items.count && found < limit; at++)
        if (accepts(space, search, space->entries.items[at].item)) items[found++] = space->entries.items[at].item;
    return found;
}

uint32_t vy_space_nearest(const vy_space *space, const vy_search *search, uint32_t *items, uint32_t limit) {
    uint32_t found = 0;
    atomic_fetch_add_explicit(space->searches, 1, memory_order_relaxed);
    for (uint32_t item = 0; item < space->items.count; item++) {
        if (!accepts(space, search, item)) continue;
        float distance = distance_squared(space, search, item);
        uint32_t at = found;
        for (; at && distance_squared(space, search, items[at - 1]) > distance; at--)
            if (at < limit) items[at] = items[at - 1];
        if (at < limit) items[at] = item;
        found += found < limit;
    }
    return found;
}
