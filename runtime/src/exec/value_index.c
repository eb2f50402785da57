/* The kind of index whose key is a string, an integer, an enum or an entity: a hash table from each value to the run of
 * items that hold it.
 *
 * A build compares the entities with the copies, since C may write to a column without telling the world. It hashes
 * again only if a key or the set of entities differs. Strings are hashed and compared by their text, so nothing follows
 * from an address. All is in one block, which a rollback copies. */
#include "volery/find.h"

#include "../core/hash.h"
#include "index.h"

/* How many items ahead a build fetches the bucket. */
enum { AHEAD = 16 };

/* The items of one value, as places in `numbers` and `entities`. */
typedef struct run {
    uint32_t first, count;
} run;

struct vy_value_index {
    vy_space_items head;
    const vy_index *declared; /* its first column is the key, and its last the entity */
    vy_allocator allocator;
    vy_bytes block;      /* empty, or the count, the columns and then these four arrays */
    vy_entity *entities; /* run after run */
    run *runs;           /* by item: the run of which it is the oldest, if any */
    uint32_t *numbers;   /* run after run */
    uint32_t *buckets;   /* 0, or 1 + the oldest item of a value, and above the mask those bits of its hash */
    vy_space_column columns[];
};

static vy_value_index *index_of(const vy_space *space) {
    return (vy_value_index *)space;
}

/* A power of two, of which at most half are used. */
static uint32_t bucket_count(uint32_t items) {
    return 1U << (32 - __builtin_clz(2 * items - 1));
}

static uint64_t column_size(const vy_value_index *index, uint32_t column, uint32_t items) {
    return ((uint64_t)index->columns[column].stride * items + 7) / 8 * 8;
}

static uint64_t block_size(const vy_value_index *index, uint32_t items) {
    if (!items) return 0;
    uint64_t size = sizeof(uint64_t) + (uint64_t)items * (sizeof(vy_entity) + sizeof(run) + sizeof(uint32_t));
    for (uint32_t k = 0; k < index->declared->column_count; k++) size += column_size(index, k, items);
    return size + (uint64_t)bucket_count(items) * sizeof(uint32_t);
}

/* The block must have room. */
static void lay_out(vy_value_index *index, uint32_t items) {
    index->head.count = items;
    index->block.count = (size_t)block_size(index, items);
    if (!items) return;
    char *at = index->block.items + sizeof(uint64_t);
    for (uint32_t k = 0; k < index->declared->column_count; k++) {
        index->columns[k].base = at;
        at += column_size(index, k, items);
    }
    index->entities = (void *)at;
    index->runs = (void *)(index->entities + items);
    index->numbers = (void *)(index->runs + items);
    index->buckets = index->numbers + items;
}

static const void *cell(const vy_value_index *index, uint32_t column, uint32_t item) {
    return index->columns[column].base + index->columns[column].stride * item;
}

/* A snapshot turns a null string into an empty one, so the two are one key. */
static const char *text_at(const void *key) {
    const char *text = NULL;
    memcpy((void *)&text, key, sizeof text);
    return text ? text : "";
}

/* With a constant size, the comparison needs no call. */
static bool same_bytes(const void *a, const void *b, size_t size) {
    if (size == sizeof(uint64_t)) return memcmp(a, b, sizeof(uint64_t)) == 0;
    return (size == sizeof(uint32_t) ? memcmp(a, b, sizeof(uint32_t)) : memcmp(a, b, size)) == 0;
}

static uint32_t hash_of(const vy_value_index *index, const void *key) {
    if (!index->declared->text_key) return (uint32_t)vy_hash_word(0, vy_unsigned_at(key, index->columns[0].stride));
    return (uint32_t)vy_hash_bytes(0, text_at(key), strlen(text_at(key)));
}

static bool has_key(const vy_value_index *index, uint32_t item, const void *key) {
    const void *held = cell(index, 0, item);
    return same_bytes(key, held, index->columns[0].stride) ||
           (index->declared->text_key && strcmp(text_at(key), text_at(held)) == 0);
}

/* The key's bucket, or the empty one that it would take. The bits of the hash spare most looks at other keys. */
static uint32_t *bucket_for(const vy_value_index *index, const void *key, uint32_t hash, uint32_t mask) {
    for (uint32_t at = hash & mask;; at = (at + 1) & mask) {
        uint32_t bucket = index->buckets[at];
        if (!bucket || ((bucket ^ hash) <= mask && has_key(index, (bucket & mask) - 1, key)))
            return &index->buckets[at];
    }
}

vy_found vy_value_index_find_(const vy_value_index *index, const void *key) {
    static const vy_entity nobody = 0;
    if (!index || !index->head.count) return (vy_found){.entities = &nobody};
    uint32_t mask = bucket_count(index->head.count) - 1, bucket = *bucket_for(index, key, hash_of(index, key), mask);
    if (!bucket) return (vy_found){.entities = &nobody};
    run found = index->runs[(bucket & mask) - 1];
    return (vy_found){found.count, index->entities + found.first, index->numbers + found.first};
}

static void group_by_key(vy_value_index *index) {
    uint32_t count = index->head.count, mask = bucket_count(count) - 1;
    uint32_t last = index->declared->column_count - 1, placed = 0;
    uint32_t *hashes = index->numbers;
    for (uint32_t item = 0; item < count; item++) hashes[item] = hash_of(index, cell(index, 0, item));
    memset(index->buckets, 0, bucket_count(count) * sizeof *index->buckets);
    /* For now, `first` is the oldest item with the same key, and only that one has a count. */
    for (uint32_t item = 0; item < count; item++) {
        if (item + AHEAD < count) __builtin_prefetch(&index->buckets[hashes[item + AHEAD] & mask]);
        uint32_t *bucket = bucket_for(index, cell(index, 0, item), hashes[item], mask);
        if (!*bucket) *bucket = (hashes[item] & ~mask) | (item + 1);
        uint32_t oldest = (*bucket & mask) - 1;
        index->runs[item] = (run){oldest, 0};
        index->runs[oldest].count++;
    }
    for (uint32_t item = 0; item < count; item++) {
        run own = index->runs[item], *joined = &index->runs[own.first];
        if (own.count) *joined = (run){placed, 0};
        placed += own.count;
        uint32_t at = joined->first + joined->count++;
        index->numbers[at] = item;
        memcpy(&index->entities[at], cell(index, last, item), sizeof(vy_entity));
    }
}

/* Returns whether it changed any. */
static bool update_cells(const vy_value_index *index, uint32_t column, const vy_space_source *source) {
    size_t size = index->columns[column].stride;
    char *held = (char *)index->columns[column].base;
    const char *fresh = source->columns[column];
    if (!source->items) {
        held += size * source->first_item;
        bool differs = memcmp(held, fresh, size * source->count) != 0;
        if (differs) memcpy(held, fresh, size * source->count);
        return differs;
    }
    bool changed = false;
    for (uint32_t row = 0; row < source->count; row++, fresh += size) {
        if (same_bytes(held + size * source->items[row], fresh, size)) continue;
        vy_copy(held + size * source->items[row], fresh, size);
        changed = true;
    }
    return changed;
}

/* Leaves the index empty. */
static bool make_room(vy_value_index *index, uint64_t size) {
    lay_out(index, 0);
    return vy_is_addressable(size) && VY_RESERVE(&index->allocator, index->block, size);
}

static vy_status fill(vy_space *space, const vy_space_source *sources, uint32_t source_count, vy_pool *pool) {
    (void)pool;
    vy_value_index *index = index_of(space);
    uint64_t count = 0;
    for (uint32_t k = 0; k < source_count; k++) count += sources[k].count;
    bool regroup = count != index->head.count;
    if (regroup && !make_room(index, block_size(index, (uint32_t)count))) return VY_ERROR_MEMORY;
    if (!count) return VY_OK;
    if (regroup) {
        lay_out(index, (uint32_t)count);
        memset(index->block.items, 0, index->block.count);
        memcpy(index->block.items, &count, sizeof count);
    }
    for (uint32_t column = 0, last = index->declared->column_count - 1; column <= last; column++) {
        bool changed = false;
        for (uint32_t k = 0; k < source_count; k++) changed |= update_cells(index, column, &sources[k]);
        regroup |= changed && (column == 0 || column == last);
    }
    if (regroup) group_by_key(index);
    return VY_OK;
}

static vy_space_contents contents_of(const vy_space *space) {
    return (vy_space_contents){index_of(space)->block.items, index_of(space)->block.count};
}

static bool has_room(const vy_space *space, vy_space_contents contents, const vy_pool *pool) {
    (void)pool;
    return contents.size <= index_of(space)->block.capacity;
}

static vy_status restore(vy_space *space, vy_space_contents contents, vy_pool *pool) {
    (void)pool;
    vy_value_index *index = index_of(space);
    if (!make_room(index, contents.size)) return VY_ERROR_MEMORY;
    if (!contents.size) return VY_OK;
    uint64_t count = 0;
    memcpy(&count, memcpy(index->block.items, contents.bytes, contents.size), sizeof count);
    lay_out(index, (uint32_t)count);
    return VY_OK;
}

static bool prepare(vy_space *space, uint32_t count, vy_pool *pool) {
    (void)pool;
    vy_value_index *index = index_of(space);
    return index->head.count || make_room(index, block_size(index, count));
}

static vy_space *create(const vy_world *world, const vy_index *declared) {
    vy_value_index *index =
        vy_allocate_zeroed(VY_MEMORY(world), sizeof *index + declared->column_count * sizeof *index->columns);
    if (!index) return NULL;
    index->head.columns = index->columns;
    index->declared = declared;
    index->allocator = *VY_MEMORY(world);
    for (uint32_t k = 0; k < declared->column_count; k++) index->columns[k].stride = declared->columns[k].place.size;
    return (vy_space *)index;
}

static void destroy(vy_space *space) {
    if (!space) return;
    vy_allocator allocator = index_of(space)->allocator;
    vy_release(&allocator, index_of(space)->block.items);
    vy_release(&allocator, space);
}

const vy_index_kind *vy_value_kind(void) {
    static const vy_index_kind kind = {
        .create = create,
        .destroy = destroy,
        .fill = fill,
        .contents = contents_of,
        .has_room = has_room,
        .restore = restore,
        .prepare = prepare,
    };
    return &kind;
}
