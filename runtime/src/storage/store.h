/* Stores hold the components that tables do not: Sparse, Map and Bitset ones, by entity index, and Scene ones. A store
 * knows no generations, so whoever destroys an entity must erase it from each. */
#ifndef VOLERY_STORAGE_STORE_H
#define VOLERY_STORAGE_STORE_H

#include "entity_index.h"

enum { VY_SPARSE_PAGE = 4096, VY_MAP_PAGE = 64 };

/* The values of up to 64 neighbouring entities, in order and with no gaps. */
typedef struct vy_map_page {
    uint64_t present;
    uint64_t capacity;
    char values[];
} vy_map_page;

typedef struct vy_store {
    vy_storage storage;
    uint32_t size;          /* of a value */
    bool hooked;            /* of any storage: a hook may run when an entity gains, sets or loses it */
    uint64_t version;       /* changes when an entity comes or goes */
    size_t count;           /* of entities */
    VY_ARRAY(void *) pages; /* Sparse: 1 + each entity's place, or 0. Map: vy_map_page. */
    vy_entity *entities;    /* Sparse: this and `values` are columns of `capacity` rows */
    char *values;
    size_t capacity;
    VY_ARRAY(uint64_t) bits; /* Bitset */
    vy_shared *scene;        /* Scene: the value follows */
} vy_store;

static inline uint32_t *vy_sparse_place(const vy_store *store, uint32_t index) {
    uint32_t *page = index / VY_SPARSE_PAGE < store->pages.count ? store->pages.items[index / VY_SPARSE_PAGE] : NULL;
    return page ? &page[index % VY_SPARSE_PAGE] : NULL;
}

static inline void *vy_sparse_find(const vy_store *store, uint32_t index) {
    const uint32_t *place = vy_sparse_place(store, index);
    return place && *place ? store->values + (size_t)(*place - 1) * store->size : NULL;
}

bool vy_sparse_reserve(vy_world *world, vy_store *store, size_t count);

static inline void vy_sparse_put(vy_store *store, uint32_t *place, vy_entity entity, const void *value) {
    if (!*place) {
        VY_ASSERT(store->count < store->capacity);
        store->entities[store->count] = entity;
        *place = (uint32_t)++store->count;
    }
    vy_copy(store->values + (size_t)(*place - 1) * store->size, value, store->size);
}

static inline void vy_sparse_erase(vy_store *store, uint32_t *place) {
    size_t hole = *place - 1;
    size_t last = --store->count;
    if (hole != last) {
        vy_entity moved = store->entities[last];
        store->entities[hole] = moved;
        vy_copy(store->values + hole * store->size, store->values + last * store->size, store->size);
        uint32_t *page = store->pages.items[vy_index_of(moved) / VY_SPARSE_PAGE];
        page[vy_index_of(moved) % VY_SPARSE_PAGE] = *place;
    }
    *place = 0;
}

static inline vy_map_page *vy_map_page_of(const vy_store *store, uint32_t index) {
    return index / VY_MAP_PAGE < store->pages.count ? store->pages.items[index / VY_MAP_PAGE] : NULL;
}

static inline char *vy_map_value(const vy_store *store, vy_map_page *page, uint32_t index) {
    uint64_t before = page->present & ((UINT64_C(1) << index % VY_MAP_PAGE) - 1);
    return page->values + (size_t)__builtin_popcountll(before) * store->size;
}

/* Atomic, because one thread may mark the entities whose `on init` hook has run while another tests its own. */
static inline bool vy_bitset_has(const uint64_t *bits, size_t words, uint32_t index) {
    return index / 64 < words && __atomic_load_n(&bits[index / 64], __ATOMIC_RELAXED) >> index % 64 & 1;
}

static inline bool vy_store_has(const vy_store *store, uint32_t index) {
    if (store->storage == VY_STORAGE_SPARSE) return vy_sparse_find(store, index) != NULL;
    if (store->storage == VY_STORAGE_MAP) {
        const vy_map_page *page = vy_map_page_of(store, index);
        return page && page->present >> index % VY_MAP_PAGE & 1;
    }
    return vy_bitset_has(store->bits.items, store->bits.count, index);
}

/* Its value, or null. A Bitset has no values. */
static inline void *vy_store_find(const vy_store *store, uint32_t index) {
    if (store->storage == VY_STORAGE_SPARSE) return vy_sparse_find(store, index);
    if (store->storage != VY_STORAGE_MAP || !vy_store_has(store, index)) return NULL;
    return vy_map_value(store, vy_map_page_of(store, index), index);
}

/* After this, the entity can be put without failure. */
bool vy_store_reserve(vy_world *world, vy_store *store, uint32_t index);
void vy_store_put(vy_world *world, vy_store *store, vy_entity entity, const void *value);
void vy_store_erase(vy_world *world, vy_store *store, uint32_t index);
/* The smallest Sparse or Map store that the query requires, or with `bitsets` the smallest of any kind; or null. */
const vy_store *vy_smallest_store(const vy_world *world, const vy_query *query, bool bitsets);
/* The entity at `*cursor`, which starts at 0, or the next after it; null at the end. The order is that of the list. */
vy_entity vy_store_next(const vy_world *world, const vy_store *store, size_t *cursor);
/* Its entities: in the set's own order for Sparse, and by index for the others. */
bool vy_store_list(const vy_world *world, const vy_store *store, vy_entities *entities);
/* Makes room in the tags that mark entities whose `on init` hook has run, so that no system is skipped later for want
 * of memory. */
bool vy_stores_reserve_marks(vy_world *world, size_t records);

/* Whether entities of this world can have it. */
static inline bool vy_is_of_entities(const vy_world *world, const vy_component *component) {
    return vy_knows(world, component) && component->storage != VY_STORAGE_SCENE;
}

/* Of a live entity in a table that has these columns. */
static inline bool vy_has(const vy_world *world, void *const *columns, vy_entity entity,
                          const vy_component *component) {
    if (component->storage == VY_STORAGE_TABLE) return columns[component->column_id] != NULL;
    return vy_store_has(&world->stores.by_id[component->id], vy_index_of(entity));
}

/* The address of a live entity's field, or null. */
static inline char *vy_place_at(const vy_world *world, vy_location location, vy_entity entity, const vy_place *place) {
    if (place->column_id) {
        char *base = location.columns[place->column_id];
        return base ? base + location.row * place->stride + place->offset : NULL;
    }
    char *value = vy_store_find(&world->stores.by_id[place->component], vy_index_of(entity));
    return value ? value + place->offset : NULL;
}

/* Whether an entity meets those of a query's terms that its table cannot answer. */
bool vy_stores_match(const vy_world *world, const vy_query *query, vy_entity entity);

#endif
