/* Reading many entities. A single read is two cache misses, the second waiting on the first. Here each step is taken
 * for a whole batch before the next, so the misses overlap. */
#include "record.h"

enum { BATCH = 128, AHEAD = 2 * BATCH };

static inline __attribute__((always_inline)) void copy_cells(char *to, size_t stride, const char *const *cells,
                                                             size_t count, size_t size) {
    for (size_t k = 0; k < count; k++) memcpy(to + k * stride, cells[k], size);
}

static void gather_column(const vy_location *locations, size_t count, uint32_t column_id, size_t size, char *to,
                          size_t stride) {
    const char *cells[BATCH];
    for (size_t k = 0; k < count; k++) {
        cells[k] = (const char *)locations[k].columns[column_id] + locations[k].row * size;
        __builtin_prefetch(cells[k]);
    }
    switch (size) {
    case 4: copy_cells(to, stride, cells, count, 4); break;
    case 8: copy_cells(to, stride, cells, count, 8); break;
    case 12: copy_cells(to, stride, cells, count, 12); break;
    case 16: copy_cells(to, stride, cells, count, 16); break;
    default: copy_cells(to, stride, cells, count, size);
    }
}

/* Returns how many it read: it stops at the first entity that has no columns to read. */
static size_t gather_batch(const vy_world *world, const vy_entity *entities, size_t count,
                           const vy_component *component, char *values) {
    vy_location locations[BATCH];
    size_t found = 0;
    for (; found < count && found < BATCH; found++) {
        uint32_t later = vy_index_of(entities[found + AHEAD < count ? found + AHEAD : found]);
        if (later < world->directory.record_count) __builtin_prefetch(&world->directory.records[later]);
        locations[found] = vy_locate(world->directory, entities[found]);
        if (!locations[found].columns[component->column_id]) break;
    }
    for (uint32_t k = 0; k < component->column_count; k++) {
        const vy_column *column = &component->columns[k];
        if (column->offset == VY_UNSAVED) continue;
        gather_column(locations, found, component->column_id + 1 + k, column->size, values + column->offset,
                      component->type->size);
    }
    return found;
}

vy_status vy_component_get_many(const vy_world *world, const vy_entity *entities, size_t count,
                                const vy_component *component, void *values) {
    if (!vy_knows(world, component) || component->storage == VY_STORAGE_SCENE) return VY_ERROR_ARGUMENT;
    bool in_columns = component->storage == VY_STORAGE_TABLE && !(component->traits & VY_TRAIT_SHARED);
    vy_status first = VY_OK;
    for (size_t done = 0; done < count;) {
        char *next = (char *)values + done * component->type->size;
        size_t read = in_columns ? gather_batch(world, entities + done, count - done, component, next) : 0;
        vy_status status = read ? VY_OK : vy_component_get(world, entities[done], component, next);
        if (first == VY_OK) first = status;
        done += read ? read : 1;
    }
    return first;
}
