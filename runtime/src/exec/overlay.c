/* Finds a row's large array for a kernel, and says whether the kernel may borrow the bytes beside it. */
#include "../storage/column.h"
#include "../storage/store.h"
#include "../storage/table.h"
#include "run.h"
#include "volery/internal/in_place.h"

/* A stage that takes rows in their stored order gives each aligned group of this many to one thread. */
enum { GROUP_ROWS = 512 };
_Static_assert(VY_SMALL_JOB_ROWS % GROUP_ROWS == 0 && VY_JOB_ROWS % GROUP_ROWS == 0, "a job holds whole groups");

/* An array of rows, with `margin` spare bytes at each end. */
typedef struct cells {
    const char *start;
    size_t stride, count, capacity, margin;
} cells;

static cells cells_round(const vy_world *world, const vy_place *place, vy_entity entity) {
    if (place->column_id) {
        const vy_table *table =
            world->tables.by_id.items[vy_record_table(world->directory.records[vy_index_of(entity)])];
        return (cells){table->archetype.columns[place->column_id], place->stride, table->count, table->capacity,
                       vy_column_margin((size_t)table->capacity * place->stride)};
    }
    const vy_store *store = &world->stores.by_id[place->component];
    if (store->storage == VY_STORAGE_SPARSE) {
        return (cells){store->values, store->size, store->count, store->capacity,
                       vy_column_margin(store->capacity * store->size)};
    }
    const vy_map_page *page = vy_map_page_of(store, vy_index_of(entity));
    return (cells){page->values, store->size, page->capacity, page->capacity, 0};
}

vy_cell vy_cell_find(const vy_block *block, const vy_overlay *overlay, vy_entity entity) {
    const vy_world *world = block->world;
    char *at = vy_place_at(world, vy_locate(world->directory, entity), entity, &overlay->place);
    if (!at) return (vy_cell){NULL, false};
    cells all = cells_round(world, &overlay->place, entity);
    size_t offset = (size_t)(at - all.start);
    size_t below = offset + all.margin, above = all.capacity * all.stride + all.margin - offset;
    if (world->views.on_threads) {
        size_t rows = overlay->in_order ? GROUP_ROWS : 1;
        size_t first = offset / (rows * all.stride) * rows;
        if (first) below = offset - first * all.stride;
        if (first + rows < all.count) above = (first + rows) * all.stride - offset;
    }
    return (vy_cell){at, overlay->before <= below && overlay->place.size + overlay->after <= above};
}
