#include "store.h"

#include "column.h"

static bool reserve_pages(vy_world *world, vy_store *store, size_t page) {
    if (!VY_RESERVE(VY_MEMORY(world), store->pages, page + 1)) return false;
    while (store->pages.count <= page) store->pages.items[store->pages.count++] = NULL;
    return true;
}

bool vy_sparse_reserve(vy_world *world, vy_store *store, size_t count) {
    if (count <= store->capacity) return true;
    size_t capacity = vy_next_capacity(store->capacity, count);
    void *entities = store->entities, *values = store->values;
    bool fits = vy_column_resize(world, &entities, 0, store->count * sizeof(vy_entity), capacity * sizeof(vy_entity)) &&
                vy_column_resize(world, &values, 1, store->count * store->size, capacity * store->size);
    store->entities = entities;
    store->values = values;
    if (fits) store->capacity = capacity;
    return fits;
}

static bool reserve_sparse(vy_world *world, vy_store *store, uint32_t index) {
    if (!reserve_pages(world, store, index / VY_SPARSE_PAGE)) return false;
    void **page = &store->pages.items[index / VY_SPARSE_PAGE];
    if (!*page) *page = vy_allocate_zeroed(VY_MEMORY(world), VY_SPARSE_PAGE * sizeof(uint32_t));
    return *page && vy_sparse_reserve(world, store, store->count + 1);
}

static bool reserve_map(vy_world *world, vy_store *store, uint32_t index) {
    if (!reserve_pages(world, store, index / VY_MAP_PAGE)) return false;
    vy_map_page *page = vy_map_page_of(store, index);
    size_t used = page ? (size_t)__builtin_popcountll(page->present) : 0;
    if (page && (used < page->capacity || used == VY_MAP_PAGE)) return true;
    size_t capacity = used ? 2 * used : 1;
    vy_map_page *grown = vy_allocate(VY_MEMORY(world), sizeof *grown + capacity * store->size);
    if (!grown) return false;
    grown->present = page ? page->present : 0;
    grown->capacity = capacity;
    if (page) memcpy(grown->values, page->values, used * store->size);
    vy_release(VY_MEMORY(world), page);
    store->pages.items[index / VY_MAP_PAGE] = grown;
    return true;
}

bool vy_store_reserve(vy_world *world, vy_store *store, uint32_t index) {
    if (store->storage == VY_STORAGE_SPARSE) return reserve_sparse(world, store, index);
    if (store->storage == VY_STORAGE_MAP) return reserve_map(world, store, index);
    if (!VY_RESERVE(VY_MEMORY(world), store->bits, index / 64 + 1)) return false;
    while (store->bits.count <= index / 64) store->bits.items[store->bits.count++] = 0;
    return true;
}

static char *map_end(const vy_store *store, vy_map_page *page) {
    return page->values + (size_t)__builtin_popcountll(page->present) * store->size;
}

void vy_store_put(vy_world *world, vy_store *store, vy_entity entity, const void *value) {
    uint32_t index = vy_index_of(entity);
    bool had = vy_store_has(store, index);
    if (store->storage == VY_STORAGE_SPARSE) {
        uint32_t *page = store->pages.items[index / VY_SPARSE_PAGE];
        vy_sparse_put(store, &page[index % VY_SPARSE_PAGE], entity, value);
    } else if (store->storage == VY_STORAGE_MAP) {
        vy_map_page *page = store->pages.items[index / VY_MAP_PAGE];
        char *place = vy_map_value(store, page, index);
        if (!had) memmove(place + store->size, place, (size_t)(map_end(store, page) - place));
        memcpy(place, value, store->size);
        vy_bit_set(&page->present, index % VY_MAP_PAGE);
        store->count += !had;
    } else {
        vy_bit_set(store->bits.items, index);
    }
    world->structure += !had;
    world->membership += !had;
}

void vy_store_erase(vy_world *world, vy_store *store, uint32_t index) {
    if (!vy_store_has(store, index)) return;
    if (store->storage == VY_STORAGE_SPARSE) {
        uint32_t *page = store->pages.items[index / VY_SPARSE_PAGE];
        vy_sparse_erase(store, &page[index % VY_SPARSE_PAGE]);
    } else if (store->storage == VY_STORAGE_MAP) {
        vy_map_page *page = store->pages.items[index / VY_MAP_PAGE];
        char *place = vy_map_value(store, page, index);
        memmove(place, place + store->size, (size_t)(map_end(store, page) - place) - store->size);
        vy_bit_clear(&page->present, index % VY_MAP_PAGE);
        store->count--;
        if (!page->present) {
            vy_release(VY_MEMORY(world), page);
            store->pages.items[index / VY_MAP_PAGE] = NULL;
        }
    } else {
        vy_bit_clear(store->bits.items, index);
    }
    world->structure++;
    world->membership++;
}

bool vy_store_list(vy_world *world, const vy_store *store, vy_entities *entities) {
    entities->count = 0;
    if (store->storage == VY_STORAGE_SPARSE) {
        if (!VY_RESERVE(VY_MEMORY(world), *entities, store->count)) return false;
        if (store->count) memcpy(entities->items, store->entities, store->count * sizeof(vy_entity));
        entities->count = store->count;
        return true;
    }
    bool is_map = store->storage == VY_STORAGE_MAP;
    for (size_t word = 0; word < (is_map ? store->pages.count : store->bits.count); word++) {
        const vy_map_page *page = is_map ? store->pages.items[word] : NULL;
        uint64_t bits = is_map ? (page ? page->present : 0) : store->bits.items[word];
        for (; bits; bits &= bits - 1) {
            vy_entity entity = vy_entity_at(world, (uint32_t)(word * 64) + (uint32_t)__builtin_ctzll(bits));
            if (!VY_PUSH(VY_MEMORY(world), *entities, entity)) return false;
        }
    }
    return true;
}

void vy_store_release(vy_world *world, vy_store *store) {
    for (size_t k = 0; k < store->pages.count; k++) vy_release(VY_MEMORY(world), store->pages.items[k]);
    vy_release(VY_MEMORY(world), store->pages.items);
    vy_column_release(world, store->entities);
    vy_column_release(world, store->values);
    vy_release(VY_MEMORY(world), store->bits.items);
    vy_release(VY_MEMORY(world), store->scene);
}

static bool stores_hold(const vy_world *world, vy_ids ids, uint32_t index, bool wanted) {
    for (uint32_t k = 0; k < ids.count; k++) {
        const vy_store *store = &world->stores[ids.items[k]];
        if (store->storage != VY_STORAGE_TABLE && vy_store_has(store, index) != wanted) return false;
    }
    return true;
}

bool vy_stores_match(const vy_world *world, const vy_query *query, vy_entity entity) {
    return stores_hold(world, query->required, vy_index_of(entity), true) &&
           stores_hold(world, query->excluded, vy_index_of(entity), false);
}
