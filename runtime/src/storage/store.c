/* Sparse is a sparse set: pages of places lead into dense arrays. Map keeps the values of 64 neighbouring indices in a
 * page that is only as large as they need. Bitset has a bit for each index. */
#include "store.h"

#include "column.h"
#include "part.h"

static bool reserve_pages(vy_world *world, vy_store *store, size_t page) {
    if (!VY_RESERVE(VY_MEMORY(world), store->pages, page + 1)) return false;
    while (store->pages.count <= page) store->pages.items[store->pages.count++] = NULL;
    return true;
}

bool vy_sparse_reserve(vy_world *world, vy_store *store, size_t count) {
    if (count <= store->capacity) return true;
    size_t capacity = vy_next_capacity(store->capacity, count);
    void *entities = store->entities, *values = store->values;
    bool fits = vy_column_resize(world, &entities, 0, store->count, capacity, sizeof(vy_entity)) &&
                vy_column_resize(world, &values, 1, store->count, capacity, store->size);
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
        store->count += !had;
    }
    world->queries.structure += !had;
    store->version += !had;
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
        store->count--;
    }
    world->queries.structure++;
    store->version++;
}

const vy_store *vy_smallest_store(const vy_world *world, const vy_query *query, bool bitsets) {
    const vy_store *smallest = NULL;
    for (uint32_t k = 0; k < query->required.count; k++) {
        const vy_store *store = &world->stores.by_id[query->required.items[k]];
        bool counts = store->storage == VY_STORAGE_SPARSE || store->storage == VY_STORAGE_MAP ||
                      (bitsets && store->storage == VY_STORAGE_BITSET);
        if (counts && (!smallest || store->count < smallest->count)) smallest = store;
    }
    return smallest;
}

vy_entity vy_store_next(const vy_world *world, const vy_store *store, size_t *cursor) {
    if (store->storage == VY_STORAGE_SPARSE) return *cursor < store->count ? store->entities[(*cursor)++] : 0;
    bool is_map = store->storage == VY_STORAGE_MAP;
    size_t end = !store->count ? 0 : is_map ? store->pages.count : store->bits.count;
    uint64_t wanted = ~UINT64_C(0) << *cursor % 64;
    for (size_t word = *cursor / 64; word < end; word++, wanted = ~UINT64_C(0)) {
        const vy_map_page *page = is_map ? store->pages.items[word] : NULL;
        uint64_t bits = (is_map ? (page ? page->present : 0) : store->bits.items[word]) & wanted;
        if (!bits) continue;
        *cursor = word * 64 + (size_t)__builtin_ctzll(bits) + 1;
        return vy_entity_at(world, (uint32_t)*cursor - 1);
    }
    return 0;
}

bool vy_store_list(const vy_world *world, const vy_store *store, vy_entities *entities) {
    size_t cursor = entities->count = 0;
    for (vy_entity entity; entities->count < store->count && (entity = vy_store_next(world, store, &cursor));) {
        if (!VY_PUSH(VY_MEMORY(world), *entities, entity)) return false;
    }
    return true;
}

static bool stores_hold(const vy_world *world, vy_ids ids, uint32_t index, bool wanted) {
    for (uint32_t k = 0; k < ids.count; k++) {
        const vy_store *store = &world->stores.by_id[ids.items[k]];
        if (store->storage != VY_STORAGE_TABLE && vy_store_has(store, index) != wanted) return false;
    }
    return true;
}

bool vy_stores_match(const vy_world *world, const vy_query *query, vy_entity entity) {
    return stores_hold(world, query->required, vy_index_of(entity), true) &&
           stores_hold(world, query->excluded, vy_index_of(entity), false);
}

bool vy_stores_reserve_marks(vy_world *world, size_t records) {
    for (size_t k = 0; k < world->stores.by_entity.count; k++) {
        const vy_component *marks = world->stores.by_entity.items[k];
        if (marks->traits & VY_TRAIT_INTERNAL &&
            !VY_RESERVE(VY_MEMORY(world), world->stores.by_id[marks->id].bits, records / 64 + 1)) {
            return false;
        }
    }
    return true;
}

static bool init_store(vy_world *world, const vy_component *component) {
    vy_store *store = &world->stores.by_id[component->id];
    *store = (vy_store){.storage = component->storage, .size = component->type->size};
    if (component->traits & VY_TRAIT_CORE) return VY_PUSH(VY_MEMORY(world), world->stores.core, component);
    if (component->storage == VY_STORAGE_TABLE) return true;
    if (component->storage != VY_STORAGE_SCENE) return VY_PUSH(VY_MEMORY(world), world->stores.by_entity, component);
    store->scene = vy_allocate_zeroed(VY_MEMORY(world), sizeof(vy_shared) + vy_constant_size(component));
    if (!store->scene) return false;
    store->scene->component = component->id;
    memcpy(store->scene + 1, component->type->defaults, store->size);
    return true;
}

static void note_hook(vy_world *world, const vy_hook *hook) {
    vy_store *stores = world->stores.by_id;
    const vy_query *query = &world->directory.schema->systems[hook->system].query;
    if (hook->trigger == VY_ON_ADD || hook->trigger == VY_ON_SET || hook->trigger == VY_ON_REMOVE)
        stores[hook->component].hooked = true;
    if (hook->trigger != VY_ON_STOP) return;
    for (uint32_t k = 0; k < query->required.count; k++) stores[query->required.items[k]].hooked = true;
    for (uint32_t k = 0; k < query->excluded.count; k++) stores[query->excluded.items[k]].hooked = true;
}

static bool init(vy_world *world) {
    const vy_schema *schema = world->directory.schema;
    bool fits = VY_ALLOCATE(world, world->stores.by_id, schema->component_count);
    for (uint32_t id = 0; fits && id < schema->component_count; id++) fits = init_store(world, schema->components[id]);
    for (uint32_t k = 0; fits && k < schema->hook_count; k++) note_hook(world, &schema->hooks[k]);
    return fits && vy_stores_reserve_marks(world, 0);
}

static void release_store(vy_world *world, vy_store *store) {
    for (size_t k = 0; k < store->pages.count; k++) vy_release(VY_MEMORY(world), store->pages.items[k]);
    vy_release(VY_MEMORY(world), store->pages.items);
    vy_column_release(world, store->entities);
    vy_column_release(world, store->values);
    vy_release(VY_MEMORY(world), store->bits.items);
    vy_release(VY_MEMORY(world), store->scene);
}

static void release(vy_world *world) {
    for (uint32_t id = 0; world->stores.by_id && id < world->directory.schema->component_count; id++)
        release_store(world, &world->stores.by_id[id]);
}

/* Makes the array of pages as long as the snapshot's, and returns that length. */
static size_t pass_page_count(vy_pass *pass, vy_store *store) {
    size_t count = vy_pass_count(pass, store->pages.count);
    if (pass->purpose != VY_PREPARE) return count;
    pass->failed |= !VY_RESERVE(VY_MEMORY(pass->world), store->pages, count);
    while (!pass->failed && store->pages.count < count) store->pages.items[store->pages.count++] = NULL;
    return pass->failed ? 0 : count;
}

static void pass_sparse(vy_pass *pass, vy_store *store) {
    const size_t page_size = VY_SPARSE_PAGE * sizeof(uint32_t);
    size_t rows = vy_pass_count(pass, store->count);
    if (pass->purpose == VY_PREPARE) pass->failed |= !vy_sparse_reserve(pass->world, store, rows);
    vy_pass_memory(pass, store->entities, rows * sizeof(vy_entity));
    vy_pass_memory(pass, store->values, rows * store->size);
    size_t count = pass_page_count(pass, store);
    for (size_t k = 0; k < store->pages.count && !pass->failed; k++) {
        void **page = &store->pages.items[k];
        if (k < count && vy_pass_count(pass, *page != NULL)) {
            if (!*page) *page = vy_allocate_zeroed(VY_MEMORY(pass->world), page_size);
            pass->failed |= !*page;
            if (*page) vy_pass_memory(pass, *page, page_size);
        } else if (pass->purpose == VY_RESTORE && *page) {
            memset(*page, 0, page_size);
        }
    }
}

static size_t values_in(uint64_t present) {
    return (size_t)__builtin_popcountll(present);
}

/* Null if memory runs out. */
static vy_map_page *make_room(vy_world *world, vy_store *store, size_t number, size_t wanted) {
    vy_map_page *page = store->pages.items[number];
    if (page && page->capacity >= wanted) return page;
    vy_map_page *grown = vy_allocate(VY_MEMORY(world), sizeof *grown + wanted * store->size);
    if (!grown) return NULL;
    grown->present = page ? page->present : 0;
    grown->capacity = wanted;
    if (page) memcpy(grown->values, page->values, values_in(page->present) * store->size);
    vy_release(VY_MEMORY(world), page);
    return store->pages.items[number] = grown;
}

static void pass_map(vy_pass *pass, vy_store *store) {
    size_t count = pass_page_count(pass, store);
    for (size_t k = 0; k < store->pages.count && !pass->failed; k++) {
        vy_map_page *page = store->pages.items[k];
        uint64_t present = page ? page->present : 0;
        present = k < count ? *(const uint64_t *)vy_pass_note(pass, &present, sizeof present) : 0;
        if (present) {
            page = make_room(pass->world, store, k, values_in(present));
            pass->failed |= !page;
            if (page) vy_pass_memory(pass, page->values, values_in(present) * store->size);
            if (page && pass->purpose == VY_RESTORE) page->present = present;
        } else if (pass->purpose == VY_RESTORE) {
            vy_release(VY_MEMORY(pass->world), page);
            store->pages.items[k] = NULL;
        }
    }
}

static void pass_store(vy_pass *pass, vy_store *store) {
    switch (store->storage) {
    case VY_STORAGE_TABLE: return;
    case VY_STORAGE_SPARSE: pass_sparse(pass, store); break;
    case VY_STORAGE_MAP: pass_map(pass, store); break;
    case VY_STORAGE_BITSET: vy_pass_array(pass, &store->bits, sizeof(uint64_t)); break;
    case VY_STORAGE_SCENE: vy_pass_memory(pass, store->scene, sizeof *store->scene + store->size); break;
    }
    if (pass->purpose == VY_RESTORE) store->version++;
    vy_pass_memory(pass, &store->count, sizeof store->count);
}

static void roll_back(vy_pass *pass) {
    for (uint32_t id = 0; id < pass->world->directory.schema->component_count && !pass->failed; id++)
        pass_store(pass, &pass->world->stores.by_id[id]);
}

const vy_part vy_stores_part = {
    VY_PART(stores),
    VY_MEMBERS(VY_OWNED(vy_stores, by_id), VY_OWNED(vy_stores, by_entity), VY_OWNED(vy_stores, core)),
    .init = init,
    .release = release,
    .rollback = roll_back,
};
