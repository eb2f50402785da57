/* Fresh pages cost more to touch than a column costs to fill. So large columns that are dropped are kept for the next
 * that are added, up to the size of those in use, and the C library's grow by realloc, which remaps and does not copy.
 */
#include "column.h"

#include <stdlib.h>

enum { PAGE = 4096, SKEW = 5 * VY_CACHE_LINE, SKEW_FROM = 4 * PAGE, SPARE_FROM = 16 * PAGE };

typedef struct header {
    char *block;
    size_t bytes;
} header;

static header *header_of(void *column) {
    return (header *)column - 1;
}

static size_t period_for(size_t bytes) {
    return bytes < SKEW_FROM ? VY_CACHE_LINE : PAGE;
}

static size_t block_size(size_t bytes) {
    return sizeof(header) + period_for(bytes) + bytes;
}

static size_t start_in(const char *block, uint32_t slot, size_t bytes) {
    uintptr_t earliest = (uintptr_t)block + sizeof(header);
    return sizeof(header) + ((uintptr_t)slot * SKEW - earliest) % period_for(bytes);
}

static void *settle(vy_world *world, char *block, uint32_t slot, size_t bytes) {
    void *column = block + start_in(block, slot, bytes);
    *header_of(column) = (header){block, bytes};
    world->column_bytes += bytes;
    return column;
}

static void *take_spare(vy_world *world, uint32_t slot, size_t bytes) {
    for (size_t k = world->spare_columns.count; k-- > 0;) {
        header spare = *header_of(world->spare_columns.items[k]);
        if (spare.bytes < bytes || spare.bytes - bytes >= bytes / 2) continue;
        world->spare_columns.items[k] = world->spare_columns.items[--world->spare_columns.count];
        world->spare_bytes -= spare.bytes;
        return settle(world, spare.block, slot, spare.bytes);
    }
    return NULL;
}

static bool remap(vy_world *world, void **column, uint32_t slot, size_t used, size_t bytes) {
    header old = *header_of(*column);
    size_t old_start = (size_t)((char *)*column - old.block);
    char *block = realloc(old.block, block_size(bytes));
    if (!block) return false;
    size_t start = start_in(block, slot, bytes);
    if (start != old_start) memmove(block + start, block + old_start, used);
    world->column_bytes -= old.bytes;
    *column = settle(world, block, slot, bytes);
    return true;
}

bool vy_column_resize(vy_world *world, void **column, uint32_t slot, size_t used, size_t bytes) {
    void *resized = bytes >= SPARE_FROM ? take_spare(world, slot, bytes) : NULL;
    if (!resized && *column && !VY_MEMORY(world)->allocate && bytes >= header_of(*column)->bytes) {
        return remap(world, column, slot, used, bytes);
    }
    if (!resized) {
        char *block = vy_allocate(VY_MEMORY(world), block_size(bytes));
        if (!block) return false;
        resized = settle(world, block, slot, bytes);
    }
    if (*column) {
        memcpy(resized, *column, used);
        world->column_bytes -= header_of(*column)->bytes;
        vy_release(VY_MEMORY(world), header_of(*column)->block);
    }
    *column = resized;
    return true;
}

static void drop_last_spare(vy_world *world) {
    header spare = *header_of(world->spare_columns.items[--world->spare_columns.count]);
    world->spare_bytes -= spare.bytes;
    vy_release(VY_MEMORY(world), spare.block);
}

void vy_column_release(vy_world *world, void *column) {
    if (!column) return;
    header released = *header_of(column);
    world->column_bytes -= released.bytes;
    if (released.bytes >= SPARE_FROM && VY_PUSH(VY_MEMORY(world), world->spare_columns, column)) {
        world->spare_bytes += released.bytes;
    } else {
        vy_release(VY_MEMORY(world), released.block);
    }
    while (world->spare_bytes > world->column_bytes) drop_last_spare(world);
}

void vy_columns_release_spares(vy_world *world) {
    while (world->spare_columns.count) drop_last_spare(world);
}

void vy_column_fill(void *rows, const void *value, size_t size, size_t count) {
    if (!value) {
        memset(rows, 0, size * count);
    } else if (size == sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, value, sizeof word);
        for (size_t k = 0; k < count; k++) memcpy((char *)rows + k * sizeof word, &word, sizeof word);
    } else {
        for (size_t k = 0; k < count; k++) vy_copy((char *)rows + k * size, value, size);
    }
}
