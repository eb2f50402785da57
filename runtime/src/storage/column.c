/* Fresh pages cost more to touch than a column costs to fill. So large columns that are dropped are kept for the next
 * that are added, up to the size of those in use, and unless the world has an allocator of its own they lie in huge
 * pages: several to a slab, or the largest each in a mapping that grows without a copy. */
#include "column.h"

#include "../core/slab.h"
#include "../os/pages.h"
#include "part.h"

enum { PAGE = 4096, SKEW = 5 * VY_CACHE_LINE, SKEW_FROM = 4 * PAGE, SPARE_FROM = 16 * PAGE, SLAB_FROM = 32 * PAGE };

typedef enum origin { FROM_ALLOCATOR, FROM_SLAB, FROM_PAGES } origin;

typedef struct header {
    char *block;
    size_t bytes;
    origin origin;
} header;

static header *header_of(void *column) {
    return (header *)column - 1;
}

static size_t period_for(size_t bytes) {
    return bytes < SKEW_FROM ? VY_CACHE_LINE : PAGE;
}

size_t vy_column_margin(size_t bytes) {
    return bytes < SKEW_FROM ? 0 : VY_ROOM;
}

static size_t block_size(size_t bytes) {
    return sizeof(header) + period_for(bytes) + bytes + 2 * vy_column_margin(bytes);
}

static size_t start_in(const char *block, uint32_t column_id, size_t bytes) {
    size_t earliest = sizeof(header) + vy_column_margin(bytes);
    return earliest + ((uintptr_t)column_id * SKEW - (uintptr_t)block - earliest) % period_for(bytes);
}

static void *place(vy_world *world, header of, uint32_t column_id) {
    void *column = of.block + start_in(of.block, column_id, of.bytes);
    *header_of(column) = of;
    world->columns.used_bytes += of.bytes;
    return column;
}

static void *take_spare(vy_world *world, uint32_t column_id, size_t bytes) {
    for (size_t k = world->columns.spares.count; k-- > 0;) {
        header spare = *header_of(world->columns.spares.items[k]);
        if (spare.bytes < bytes || spare.bytes - bytes >= bytes / 2) continue;
        world->columns.spares.items[k] = world->columns.spares.items[--world->columns.spares.count];
        world->columns.spare_bytes -= spare.bytes;
        return place(world, spare, column_id);
    }
    return NULL;
}

static origin origin_for(const vy_world *world, size_t bytes) {
    if (bytes < SLAB_FROM || VY_MEMORY(world)->allocate || !vy_pages_offered()) return FROM_ALLOCATOR;
    return block_size(bytes) < VY_HUGE_PAGE ? FROM_SLAB : FROM_PAGES;
}

static header allocate(vy_world *world, size_t bytes) {
    origin from = origin_for(world, bytes);
    size_t size = block_size(bytes);
    if (from == FROM_SLAB) return (header){vy_slab_take(&world->columns.slabs, size), bytes, from};
    return (header){from == FROM_PAGES ? vy_pages_map(size) : vy_allocate(VY_MEMORY(world), size), bytes, from};
}

static void release(vy_world *world, header of) {
    switch (of.origin) {
    case FROM_ALLOCATOR: vy_release(VY_MEMORY(world), of.block); break;
    case FROM_SLAB: vy_slab_give_back(&world->columns.slabs, of.block); break;
    case FROM_PAGES: vy_pages_unmap(of.block, block_size(of.bytes)); break;
    }
}

static bool remap(vy_world *world, void **column, size_t bytes) {
    header old = *header_of(*column);
    char *block = vy_pages_grow(old.block, block_size(old.bytes), block_size(bytes));
    if (!block) return false;
    /* Both blocks start on a page, so the column keeps its place in the block. */
    size_t start = (size_t)((char *)*column - old.block);
    *column = block + start;
    *header_of(*column) = (header){block, bytes, FROM_PAGES};
    world->columns.used_bytes += bytes - old.bytes;
    return true;
}

bool vy_column_resize(vy_world *world, void **column, uint32_t column_id, size_t count, size_t capacity, size_t size) {
    if (!vy_is_addressable((uint64_t)capacity * size)) return false;
    size_t used = count * size, bytes = capacity * size;
    void *resized = bytes >= SPARE_FROM ? take_spare(world, column_id, bytes) : NULL;
    if (!resized && *column && header_of(*column)->origin == FROM_PAGES && bytes >= header_of(*column)->bytes)
        return remap(world, column, bytes);
    if (!resized) {
        header fresh = allocate(world, bytes);
        if (!fresh.block) return false;
        resized = place(world, fresh, column_id);
    }
    if (*column) {
        memcpy(resized, *column, used);
        world->columns.used_bytes -= header_of(*column)->bytes;
        release(world, *header_of(*column));
    }
    *column = resized;
    return true;
}

static void drop_last_spare(vy_world *world) {
    header spare = *header_of(world->columns.spares.items[--world->columns.spares.count]);
    world->columns.spare_bytes -= spare.bytes;
    release(world, spare);
}

void vy_column_release(vy_world *world, void *column) {
    if (!column) return;
    header released = *header_of(column);
    world->columns.used_bytes -= released.bytes;
    if (released.bytes >= SPARE_FROM && VY_PUSH(VY_MEMORY(world), world->columns.spares, column)) {
        world->columns.spare_bytes += released.bytes;
    } else {
        release(world, released);
    }
    while (world->columns.spare_bytes > world->columns.used_bytes + world->columns.reserved_bytes)
        drop_last_spare(world);
}

void vy_columns_release_spares(vy_world *world) {
    while (world->columns.spares.count) drop_last_spare(world);
    world->columns.reserved_bytes = 0;
}

bool vy_column_reserve(vy_world *world, size_t count, size_t capacity, size_t size) {
    if (!vy_is_addressable((uint64_t)capacity * size)) return false;
    size_t used = count * size, bytes = capacity * size;
    if (bytes < SPARE_FROM) return true;
    header fresh = allocate(world, bytes);
    if (!fresh.block) return false;
    char *column = place(world, fresh, 0);
    for (size_t at = 0; at < used; at += PAGE) column[at] = 0;
    world->columns.reserved_bytes += bytes;
    vy_column_release(world, column);
    return true;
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

const vy_part vy_columns_part = {
    VY_PART(columns),
    VY_MEMBERS(VY_OWNED(vy_column_memory, spares), VY_OTHER(vy_column_memory, used_bytes),
               VY_OTHER(vy_column_memory, spare_bytes), VY_OTHER(vy_column_memory, reserved_bytes),
               VY_OTHER(vy_column_memory, slabs)),
    .release = vy_columns_release_spares,
};
