/* Reads one component out of an image, for plots. It steps through the bytes as the `rollback` functions of
 * storage/entity_index.c, store.c and table_set.c lay them out. */
#include "../storage/store.h"
#include "../storage/table.h"
#include "image.h"

typedef struct cursor {
    const vy_image *image;
    vy_pass pass;
} cursor;

static size_t skip(cursor *self, size_t size) {
    return vy_pass_claim(&self->pass, size);
}

static size_t next_count(cursor *self) {
    size_t count = 0;
    vy_image_read(self->image, skip(self, sizeof count), &count, sizeof count);
    return count;
}

static uint64_t word_at(const vy_image *image, size_t at) {
    uint64_t word = 0;
    vy_image_read(image, at, &word, sizeof word);
    return word;
}

/* These three step over a store, and return where the entity's value is, or 0. */
static size_t in_sparse(cursor *self, size_t size, uint32_t index) {
    size_t rows = next_count(self);
    skip(self, rows * sizeof(vy_entity));
    size_t values = skip(self, rows * size);
    uint32_t place = 0;
    for (size_t page = 0, pages = next_count(self); page < pages; page++) {
        size_t at = next_count(self) ? skip(self, VY_SPARSE_PAGE * sizeof place) : 0;
        if (at && page == index / VY_SPARSE_PAGE)
            vy_image_read(self->image, at + index % VY_SPARSE_PAGE * sizeof place, &place, sizeof place);
    }
    return place ? values + (place - 1) * size : 0;
}

static size_t in_map(cursor *self, size_t size, uint32_t index) {
    size_t found = 0;
    uint64_t bit = UINT64_C(1) << index % VY_MAP_PAGE;
    for (size_t page = 0, pages = next_count(self); page < pages; page++) {
        uint64_t present = word_at(self->image, skip(self, sizeof present));
        size_t at = present ? skip(self, (size_t)__builtin_popcountll(present) * size) : 0;
        if (page == index / VY_MAP_PAGE && present & bit)
            found = at + (size_t)__builtin_popcountll(present & (bit - 1)) * size;
    }
    return found;
}

static size_t in_bitset(cursor *self, uint32_t index) {
    size_t words = next_count(self), at = skip(self, words * sizeof(uint64_t));
    return index / 64 < words && word_at(self->image, at + index / 64 * sizeof(uint64_t)) >> index % 64 & 1 ? at : 0;
}

static bool read_stored(const vy_image *image, const vy_world *world, uint32_t index, const vy_component *component,
                        char *value) {
    cursor self = {image, {.at = image->stores_at}};
    size_t at = 0;
    for (const vy_store *store = world->stores.by_id; store <= &world->stores.by_id[component->id]; store++) {
        switch (store->storage) {
        case VY_STORAGE_TABLE: continue;
        case VY_STORAGE_SPARSE: at = in_sparse(&self, store->size, index); break;
        case VY_STORAGE_MAP: at = in_map(&self, store->size, index); break;
        case VY_STORAGE_BITSET: at = in_bitset(&self, index); break;
        case VY_STORAGE_SCENE: at = skip(&self, sizeof(vy_shared) + store->size) + sizeof(vy_shared); break;
        }
        skip(&self, sizeof store->count);
    }
    if (at && component->storage != VY_STORAGE_BITSET) vy_image_read(image, at, value, component->type->size);
    return at != 0;
}

static void read_row(const vy_image *image, const vy_world *world, const vy_image_table *table,
                     const vy_archetype *archetype, uint32_t row, const vy_component *component, char *value) {
    if (component->traits & VY_TRAIT_SHARED)
        memcpy(value, vy_shared_value(archetype->columns[component->column_id]), component->type->size);
    cursor self = {image, {.at = table->key_at + table->key_size}};
    skip(&self, vy_query_words(world) * sizeof *archetype->dirty);
    for (uint32_t k = 0; k < archetype->column_count; k++) {
        size_t size = archetype->layout[k].size, at = skip(&self, table->count * size);
        uint32_t own = archetype->layout[k].id - component->column_id - 1;
        if (own < component->column_count && vy_column_in_value(&component->columns[own]))
            vy_image_read(image, at + row * size, value + component->columns[own].offset, size);
    }
}

static bool read_in_table(const vy_image *image, vy_world *world, uint64_t record, const vy_component *component,
                          char *value, bool *failed) {
    const vy_image_table *table = image->tables;
    while (table->id != vy_record_table(record)) table++;
    char *key = vy_allocate(VY_MEMORY(world), table->key_size + 1);
    if (key) vy_image_read(image, table->key_at, key, table->key_size);
    vy_archetype archetype;
    bool made = key && vy_archetype_make(world, (vy_key){key, table->key_size}, &archetype);
    vy_release(VY_MEMORY(world), key);
    *failed |= !made;
    if (!made) return false;
    bool has = archetype.columns[component->column_id] != NULL;
    if (has) read_row(image, world, table, &archetype, vy_record_row(record), component, value);
    vy_archetype_release(world, &archetype, NULL);
    return has;
}

char *vy_image_value(const vy_image *image, vy_world *world, vy_entity entity, const vy_component *component,
                     char *value, bool *failed) {
    cursor self = {image, {.at = image->entities_at}};
    size_t count = next_count(&self), records = skip(&self, count * sizeof(uint64_t)), index = vy_index_of(entity);
    uint64_t record = index < count ? word_at(image, records + index * sizeof record) : 0;
    if (entity && (record >> VY_GENERATION_SHIFT != entity >> 32 || !vy_record_table(record))) return NULL;
    memset(value, 0, component->type->size);
    bool has = component->storage == VY_STORAGE_TABLE
                   ? read_in_table(image, world, record, component, value, failed)
                   : read_stored(image, world, vy_index_of(entity), component, value);
    return has ? value : NULL;
}

bool vy_image_hook(const vy_image *image, const vy_allocator *allocator, uint32_t hook, vy_bytes *saved) {
    cursor self = {image, {.at = image->hooks_at}};
    for (uint32_t k = 0; k < hook; k++) skip(&self, next_count(&self));
    size_t size = next_count(&self);
    saved->count = 0;
    if (!VY_RESERVE(allocator, *saved, size + 1)) return false;
    vy_image_read(image, skip(&self, size), saved->items, size);
    saved->count = size;
    return true;
}
