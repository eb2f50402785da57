/* The world's set of tables: making, finding, retyping, merging and freeing them. A hash table leads from each key to
 * its primary table. An empty table is kept for a while, since rows often come back. */
#include "../core/hash.h"
#include "column.h"
#include "part.h"
#include "table.h"

enum {
    EMPTY_TABLES_KEPT = 256,
    MERGE_ROWS = 4096,
    TRIM_FRAMES = 128,
    TRIM_FROM_ROWS = 4096,
};

static vy_table **bucket_of(const vy_world *world, uint64_t hash) {
    return &world->tables.buckets.items[hash & (world->tables.buckets.count - 1)];
}

vy_table *vy_primary_find(const vy_world *world, vy_key key, uint64_t hash) {
    vy_table *table = world->tables.buckets.count ? *bucket_of(world, hash) : NULL;
    while (table && (table->archetype.key_hash != hash || !vy_keys_equal(table->archetype.key, key)))
        table = table->next_primary;
    return table;
}

static void insert(vy_world *world, vy_table *table) {
    vy_table **bucket = bucket_of(world, table->archetype.key_hash);
    table->next_primary = *bucket;
    *bucket = table;
}

static bool reserve_buckets(vy_world *world) {
    if (world->tables.by_id.count < world->tables.buckets.count) return true;
    size_t count = world->tables.buckets.count ? world->tables.buckets.count * 2 : 16;
    if (!VY_RESERVE(VY_MEMORY(world), world->tables.buckets, count)) return false;
    world->tables.buckets.count = count;
    for (size_t k = 0; k < count; k++) world->tables.buckets.items[k] = NULL;
    for (size_t id = 0; id < world->tables.by_id.count; id++) {
        vy_table *table = world->tables.by_id.items[id];
        if (table && table->primary) insert(world, table);
    }
    return true;
}

static void leave_primary(vy_world *world, vy_table *table) {
    if (!table->primary) return;
    vy_table **link = bucket_of(world, table->archetype.key_hash);
    while (*link != table) link = &(*link)->next_primary;
    *link = table->next_primary;
    vy_table_flip_primary(world, table);
    world->tables.primary_version++;
}

void vy_primary_claim(vy_world *world, vy_table *table) {
    vy_table *primary = vy_primary_find(world, table->archetype.key, table->archetype.key_hash);
    if (primary && primary->count) return;
    if (primary) leave_primary(world, primary);
    vy_table_flip_primary(world, table);
    insert(world, table);
}

static size_t table_count(const vy_world *world) {
    return world->tables.by_id.count - 1 - world->tables.free_ids.count;
}

static void destroy_empty_tables(vy_world *world, uint64_t idle_frames) {
    for (size_t id = 1; id < world->tables.by_id.count; id++) {
        vy_table *table = world->tables.by_id.items[id];
        if (table && !table->count && !table->pins && world->clock.frames - table->emptied_on >= idle_frames) {
            vy_table_destroy(world, table);
        }
    }
}

static vy_status reserve_id(vy_world *world) {
    if (world->tables.free_ids.count) return VY_OK;
    size_t count = world->tables.by_id.count;
    if (count >= (size_t)1 << VY_TABLE_BITS) return VY_ERROR_LIMIT;
    bool fits = VY_RESERVE(VY_MEMORY(world), world->tables.by_id, count + 1) &&
                VY_RESERVE(VY_MEMORY(world), world->tables.free_ids, count + 1) && reserve_buckets(world) &&
                (count < world->tables.directory_capacity ||
                 vy_grow(VY_MEMORY(world), &world->directory.columns, count, &world->tables.directory_capacity,
                         count + 1, sizeof(void **)));
    if (!fits) return VY_ERROR_MEMORY;
    world->tables.by_id.items[world->tables.by_id.count++] = NULL;
    world->directory.columns[count] = NULL;
    world->tables.free_ids.items[world->tables.free_ids.count++] = (uint32_t)count;
    return VY_OK;
}

vy_status vy_table_create(vy_world *world, vy_key key, vy_table **table) {
    vy_status status = reserve_id(world);
    if (status != VY_OK) return status;
    vy_table *made = vy_allocate_zeroed(VY_MEMORY(world), sizeof *made);
    if (!made || !vy_archetype_make(world, key, &made->archetype)) {
        vy_release(VY_MEMORY(world), made);
        return VY_ERROR_MEMORY;
    }
    made->id = world->tables.free_ids.items[--world->tables.free_ids.count];
    made->emptied_on = world->clock.frames;
    world->tables.by_id.items[made->id] = made;
    world->directory.columns[made->id] = made->archetype.columns;
    *table = made;
    return VY_OK;
}

vy_status vy_table_for_key(vy_world *world, vy_key key, vy_table **table) {
    *table = vy_primary_find(world, key, vy_hash_bytes(0, key.bytes, key.size));
    if (*table) return VY_OK;
    size_t empty = table_count(world) - world->tables.filled;
    if (empty > EMPTY_TABLES_KEPT + world->tables.by_id.count / 2) destroy_empty_tables(world, 0);
    vy_status status = vy_table_create(world, key, table);
    if (status == VY_OK) vy_primary_claim(world, *table);
    return status;
}

void vy_table_destroy(vy_world *world, vy_table *table) {
    if (table->count) vy_table_truncate(world, table, 0);
    leave_primary(world, table);
    vy_archetype_release(world, &table->archetype, NULL);
    world->tables.by_id.items[table->id] = NULL;
    world->directory.columns[table->id] = NULL;
    world->tables.free_ids.items[world->tables.free_ids.count++] = table->id;
    vy_release(VY_MEMORY(world), table);
}

void vy_table_retype(vy_world *world, vy_table *table, vy_archetype archetype) {
    leave_primary(world, table);
    for (size_t word = 0; word < vy_query_words(world); word++) {
        uint64_t flipped = archetype.matches[word] ^ table->archetype.matches[word];
        archetype.dirty[word] = table->archetype.dirty[word] | flipped;
    }
    if (table->count) vy_table_relink(world, table, &archetype);
    vy_archetype_release(world, &table->archetype, &archetype);
    table->archetype = archetype;
    world->directory.columns[table->id] = archetype.columns;
    world->queries.structure++;
    vy_primary_claim(world, table);
}

static bool absorb(vy_world *world, vy_table *into, vy_table *from) {
    if (!vy_table_reserve(world, into, from->count)) return false;
    uint32_t first = vy_table_append(world, into, from->count);
    for (uint32_t k = 0; k < into->archetype.column_count; k++) {
        vy_table_column column = into->archetype.layout[k];
        memcpy((char *)into->archetype.columns[column.id] + (size_t)first * column.size,
               from->archetype.columns[column.id], (size_t)from->count * column.size);
    }
    for (uint32_t row = first; row < into->count; row++)
        vy_record_place(world, vy_table_entities(into)[row], into, row);
    vy_table_destroy(world, from);
    return true;
}

static void merge_duplicate(vy_world *world, vy_table *duplicate) {
    vy_table *primary = vy_primary_find(world, duplicate->archetype.key, duplicate->archetype.key_hash);
    if (primary && primary->count && duplicate->count <= MERGE_ROWS) {
        if (absorb(world, primary, duplicate)) return;
        vy_fail(world, VY_ERROR_MEMORY);
    } else if (primary && primary->count && primary->count <= MERGE_ROWS) {
        if (!absorb(world, duplicate, primary)) vy_fail(world, VY_ERROR_MEMORY);
    }
    vy_primary_claim(world, duplicate);
}

void vy_tables_merge(vy_world *world) {
    const vy_match *match = world->tables.lists[vy_duplicate_list(world->directory.schema)].first;
    for (const vy_match *next; match; match = next) {
        next = match->next;
        merge_duplicate(world, match->table);
    }
}

void vy_tables_trim(vy_world *world) {
    if (world->clock.frames % TRIM_FRAMES) return;
    destroy_empty_tables(world, TRIM_FRAMES);
    for (vy_table *table = world->tables.first; table; table = table->next) {
        if (table->capacity < TRIM_FROM_ROWS || table->count > table->capacity / 8) continue;
        /* Lowered first: if memory runs out, each column is at least this large. */
        table->capacity = (uint32_t)vy_next_capacity(table->count, table->count);
        world->queries.structure++;
        (void)vy_table_resize(world, table, table->capacity);
    }
}

uint32_t vy_tables_number(const vy_world *world, uint32_t list) {
    uint32_t rows = 0;
    VY_EACH_MATCH (world, list, match) {
        match->table->first_place = rows;
        rows += match->table->count;
    }
    return rows;
}

void vy_touch_all(const vy_world *world, uint32_t component) {
    vy_ids watchers = world->directory.schema->watchers[component];
    for (uint32_t k = 0; k < watchers.count; k++) {
        VY_EACH_MATCH (world, watchers.items[k], match) vy_bit_set(match->table->archetype.dirty, watchers.items[k]);
    }
}

/* One allocation: the pointers, and then the row that they all lead to. */
static bool make_zeroes(vy_world *world) {
    const vy_schema *schema = world->directory.schema;
    size_t largest = 0, pointers = vy_round_up(schema->column_id_count * sizeof(void *), _Alignof(max_align_t));
    for (uint32_t id = 0; id < schema->component_count; id++) {
        const vy_component *component = schema->components[id];
        if (component->storage == VY_STORAGE_TABLE) largest = vy_max_size(largest, vy_key_entry_size(component));
        for (uint32_t k = 0; k < component->column_count; k++)
            largest = vy_max_size(largest, component->columns[k].size);
    }
    void **zeroes = world->directory.zeroes = vy_allocate_zeroed(VY_MEMORY(world), pointers + largest);
    for (uint32_t id = 0; zeroes && id < schema->column_id_count; id++) zeroes[id] = (char *)zeroes + pointers;
    return zeroes != NULL;
}

static bool init(vy_world *world) {
    world->tables.primary_version = world->tables.directory_capacity = 1;
    const vy_schema *schema = world->directory.schema;
    return make_zeroes(world) && VY_ALLOCATE(world, world->tables.lists, vy_duplicate_list(schema) + 1) &&
           VY_PUSH(VY_MEMORY(world), world->tables.by_id, NULL) && VY_ALLOCATE(world, world->directory.columns, 1) &&
           VY_ALLOCATE(world, world->directory.columns[0], schema->column_id_count + 1);
}

static void release(vy_world *world) {
    for (size_t id = 1; id < world->tables.by_id.count; id++) {
        if (world->tables.by_id.items[id]) vy_table_destroy(world, world->tables.by_id.items[id]);
    }
    if (world->directory.columns) vy_release(VY_MEMORY(world), world->directory.columns[0]);
    vy_release(VY_MEMORY(world), world->directory.columns);
    vy_release(VY_MEMORY(world), world->directory.zeroes);
}

/* What a rollback snapshot says of a table, before its key and its columns. */
typedef struct table_note {
    size_t key_size;
    uint32_t id, count;
    bool primary, grew;
} table_note;

static bool prepare_table(vy_world *world, vy_retype *plan, uint32_t count, vy_key key) {
    if (!plan->table && vy_table_create(world, key, &plan->table) != VY_OK) return false;
    vy_table *table = plan->table;
    if (count > table->capacity && !vy_table_grow(world, table, count)) return false;
    return vy_keys_equal(table->archetype.key, key) ||
           vy_archetype_derive(world, &table->archetype, table->capacity, key, &plan->archetype);
}

static void revive_table(vy_world *world, vy_retype *plan, const table_note *note) {
    vy_table *table = plan->table;
    if (plan->archetype.columns) vy_table_retype(world, table, plan->archetype);
    plan->archetype = (vy_archetype){0};
    if (!note->primary) leave_primary(world, table);
    if (note->primary && !table->primary) vy_primary_claim(world, table);
    vy_table_append(world, table, note->count);
    table->grew = note->grew;
}

static void pass_table(vy_pass *pass, vy_retype *plan) {
    vy_world *world = pass->world;
    const vy_table *table = plan->table;
    table_note now = {0};
    if (table) now = (table_note){table->archetype.key.size, table->id, table->count, table->primary, table->grew};
    const table_note *note = vy_pass_note(pass, &now, sizeof now);
    vy_key key = {vy_pass_note(pass, table ? table->archetype.key.bytes : "", note->key_size), note->key_size};
    if (pass->purpose == VY_PREPARE) pass->failed |= !prepare_table(world, plan, note->count, key);
    if (pass->purpose == VY_RESTORE) revive_table(world, plan, note);
    table = plan->table;
    if (pass->failed || !table) return;

    const vy_archetype *archetype = plan->archetype.columns ? &plan->archetype : &table->archetype;
    vy_pass_memory(pass, archetype->dirty, vy_query_words(world) * sizeof *archetype->dirty);
    for (uint32_t k = 0; k < archetype->column_count; k++)
        vy_pass_memory(pass, archetype->columns[archetype->layout[k].id],
                       (size_t)note->count * archetype->layout[k].size);
    for (uint32_t row = 0; pass->purpose == VY_RESTORE && table->id != note->id && row < note->count; row++)
        vy_record_place(world, vy_table_entities(table)[row], table, row);
}

/* A saved table goes back into the one that has its id now, so that the records need no change. */
static void pass_tables(vy_pass *pass) {
    vy_world *world = pass->world;
    size_t count = vy_pass_count(pass, world->tables.filled);
    if (vy_pass_reads_world(pass)) {
        for (vy_table *table = world->tables.first; table; table = table->next) vy_pass_count(pass, table->id);
        for (vy_table *table = world->tables.first; table; table = table->next)
            pass_table(pass, &(vy_retype){.table = table});
        return;
    }
    if (pass->purpose == VY_RESTORE) {
        while (world->tables.first) vy_table_truncate(world, world->tables.first, 0);
    }
    if (pass->purpose == VY_PREPARE) pass->failed |= !VY_RESERVE(VY_MEMORY(world), world->tables.retypes, count);
    for (size_t k = 0; k < count && !pass->failed; k++) {
        size_t id = vy_pass_count(pass, 0);
        vy_retype plan = {.table = id < world->tables.by_id.count ? world->tables.by_id.items[id] : NULL};
        if (pass->purpose == VY_PREPARE) world->tables.retypes.items[world->tables.retypes.count++] = plan;
    }
    for (size_t k = 0; k < count && !pass->failed; k++) pass_table(pass, &world->tables.retypes.items[k]);
}

static void end_rollback(vy_world *world) {
    for (size_t k = 0; k < world->tables.retypes.count; k++) {
        vy_retype *plan = &world->tables.retypes.items[k];
        if (plan->archetype.columns) vy_archetype_release(world, &plan->archetype, &plan->table->archetype);
    }
    world->tables.retypes.count = 0;
}

const vy_part vy_tables_part = {
    VY_PART(tables),
    VY_MEMBERS(VY_OWNED(vy_tables, by_id), VY_OTHER(vy_tables, directory_capacity), VY_OWNED(vy_tables, free_ids),
               VY_OTHER(vy_tables, first), VY_OTHER(vy_tables, last), VY_OTHER(vy_tables, filled),
               VY_OWNED(vy_tables, buckets), VY_OTHER(vy_tables, primary_version), VY_OWNED(vy_tables, lists),
               VY_OTHER(vy_tables, last_order), VY_OWNED(vy_tables, retypes), VY_OWNED(vy_tables, moved)),
    .init = init,
    .release = release,
    .rollback = pass_tables,
    .end_rollback = end_rollback,
};
