/* Fresh pages cost more to touch than a column costs to fill. So large columns that are dropped are kept for the next
 * that are added, up to the size of those in use, and unless the world has an allocator of its own they come in slabs.
 */
#include "column.h"

#include "slab.h"

enum { PAGE = 4096, SKEW = 5 * VY_CACHE_LINE, SKEW_FROM = 4 * PAGE, SPARE_FROM = 16 * PAGE, SLAB_FROM = 32 * PAGE };

typedef struct header {
    char *block;
    size_t bytes;
    bool in_slab;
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

static void *settle(vy_world *world, header of, uint32_t slot) {
    void *column = of.block + start_in(of.block, slot, of.bytes);
    *header_of(column) = of;
    world->column_bytes += of.bytes;
    return column;
}

static void *take_spare(vy_world *world, uint32_t slot, size_t bytes) {
    for (size_t k = world->spare_columns.count; k-- > 0;) {
        header spare = *header_of(world->spare_columns.items[k]);
        if (spare.bytes < bytes || spare.bytes - bytes >= bytes / 2) continue;
        world->spare_columns.items[k] = world->spare_columns.items[--world->spare_columns.count];
        world->spare_bytes -= spare.bytes;
        return settle(world, spare, slot);
    }
    return NULL;
}

static header allocate(vy_world *world, size_t bytes) {
    char *piece =
        bytes >= SLAB_FROM && !VY_MEMORY(world)->allocate ? vy_slab_take(&world->slabs, block_size(bytes)) : NULL;
    return (header){piece ? piece : vy_allocate(VY_MEMORY(world), block_size(bytes)), bytes, piece != NULL};
}

static void release(vy_world *world, header of) {
    if (of.in_slab) {
        vy_slab_give_back(&world->slabs, of.block);
    } else {
        vy_release(VY_MEMORY(world), of.block);
    }
}

bool vy_column_resize(vy_world *world, void **column, uint32_t slot, size_t used, size_t bytes) {
    void *resized = bytes >= SPARE_FROM ? take_spare(world, slot, bytes) : NULL;
    if (!resized) {
        header fresh = allocate(world, bytes);
        if (!fresh.block) return false;
        resized = settle(world, fresh, slot);
    }
    if (*column) {
        memcpy(resized, *column, used);
        world->column_bytes -= header_of(*column)->bytes;
        release(world, *header_of(*column));
    }
    *column = resized;
    return true;
}

static void drop_last_spare(vy_world *world) {
    header spare = *header_of(world->spare_columns.items[--world->spare_columns.count]);
    world->spare_bytes -= spare.bytes;
    release(world, spare);
}

void vy_column_release(vy_world *world, void *column) {
    if (!column) return;
    header released = *header_of(column);
    world->column_bytes -= released.bytes;
    if (released.bytes >= SPARE_FROM && VY_PUSH(VY_MEMORY(world), world->spare_columns, column)) {
        world->spare_bytes += released.bytes;
    } else {
        release(world, released);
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
