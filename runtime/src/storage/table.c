#include "table.h"

#include "column.h"
#include "value.h"

enum {
    EMPTY_TABLES_KEPT = 256,
    MERGE_ROWS = 4096,
    TRIM_FRAMES = 128,
    TRIM_FROM_ROWS = 4096,
};

static size_t table_count(const vy_world *world) {
    return world->tables.count - 1 - world->free_table_ids.count;
}

static void destroy_empty_tables(vy_world *world, uint64_t idle_frames) {
    for (size_t id = 1; id < world->tables.count; id++) {
        vy_table *table = world->tables.items[id];
        if (table && !table->count && !table->pins && world->frames - table->emptied_on >= idle_frames) {
            vy_table_destroy(world, table);
        }
    }
}

static vy_status reserve_id(vy_world *world) {
    if (world->free_table_ids.count) return VY_OK;
    size_t count = world->tables.count;
    if (count >= (size_t)1 << VY_TABLE_BITS) return VY_ERROR_LIMIT;
    bool fits = VY_RESERVE(VY_MEMORY(world), world->tables, count + 1) &&
                VY_RESERVE(VY_MEMORY(world), world->free_table_ids, count + 1) && vy_homes_reserve(world) &&
                vy_stages_reserve(world, world->record_capacity, count + 1) &&
                (count < world->columns_capacity || vy_grow(VY_MEMORY(world), &world->directory.columns, count,
                                                            &world->columns_capacity, count + 1, sizeof(void **)));
    if (!fits) return VY_ERROR_MEMORY;
    world->tables.items[world->tables.count++] = NULL;
    world->directory.columns[count] = NULL;
    world->free_table_ids.items[world->free_table_ids.count++] = (uint32_t)count;
    return VY_OK;
}

vy_status vy_table_create(vy_world *world, const char *key, size_t key_size, vy_table **table) {
    vy_status status = reserve_id(world);
    if (status != VY_OK) return status;
    vy_table *made = vy_allocate_zeroed(VY_MEMORY(world), sizeof *made);
    if (!made || !vy_label_make(world, key, key_size, &made->label)) {
        vy_release(VY_MEMORY(world), made);
        return VY_ERROR_MEMORY;
    }
    made->id = world->free_table_ids.items[--world->free_table_ids.count];
    made->emptied_on = world->frames;
    world->tables.items[made->id] = made;
    world->directory.columns[made->id] = made->label.columns;
    *table = made;
    return VY_OK;
}

vy_status vy_table_for_key(vy_world *world, const char *key, size_t key_size, vy_table **table) {
    *table = vy_home_find(world, key, key_size, vy_hash_bytes(0, key, key_size));
    if (*table) return VY_OK;
    size_t empty = table_count(world) - world->filled_tables;
    if (empty > EMPTY_TABLES_KEPT + world->tables.count / 2) destroy_empty_tables(world, 0);
    vy_status status = vy_table_create(world, key, key_size, table);
    if (status == VY_OK) vy_home_claim(world, *table);
    return status;
}

void vy_table_link(vy_world *world, vy_table *table) {
    table->previous = world->last_table;
    table->next = NULL;
    *(world->last_table ? &world->last_table->next : &world->first_table) = table;
    world->last_table = table;
    world->filled_tables++;
}

static void unlink_table(vy_world *world, vy_table *table) {
    *(table->previous ? &table->previous->next : &world->first_table) = table->next;
    *(table->next ? &table->next->previous : &world->last_table) = table->previous;
    table->emptied_on = world->frames;
    world->filled_tables--;
}

void vy_table_destroy(vy_world *world, vy_table *table) {
    if (table->count) unlink_table(world, table);
    vy_home_leave(world, table);
    vy_label_release(world, &table->label, NULL);
    world->tables.items[table->id] = NULL;
    world->directory.columns[table->id] = NULL;
    world->free_table_ids.items[world->free_table_ids.count++] = table->id;
    vy_release(VY_MEMORY(world), table);
}

void vy_table_relabel(vy_world *world, vy_table *table, vy_label label) {
    vy_home_leave(world, table);
    for (size_t word = 0; word < vy_query_words(world); word++) {
        uint64_t flipped = label.matches[word] ^ table->label.matches[word];
        label.dirty[word] = table->label.dirty[word] | flipped;
        for (; flipped; flipped &= flipped - 1)
            world->queries[word * 64 + (size_t)__builtin_ctzll(flipped)].ranked_at = 0;
    }
    vy_label_release(world, &table->label, &label);
    table->label = label;
    world->directory.columns[table->id] = label.columns;
    world->structure++;
    vy_home_claim(world, table);
}

/* A failure leaves some columns larger than the capacity says, which is harmless. */
static bool resize_columns(vy_world *world, vy_table *table, size_t capacity) {
    for (uint32_t k = 0; k < table->label.column_count; k++) {
        vy_table_column column = table->label.layout[k];
        if (!vy_column_resize(world, &table->label.columns[column.id], column.id, (size_t)table->count * column.size,
                              capacity * column.size)) {
            return false;
        }
    }
    table->capacity = (uint32_t)capacity;
    return true;
}

bool vy_table_grow(vy_world *world, vy_table *table, size_t wanted) {
    world->structure++;
    return resize_columns(world, table, vy_next_capacity(table->capacity, wanted));
}

void vy_table_remove_row(vy_world *world, vy_table *table, uint32_t row) {
    size_t last = --table->count;
    if (row != last) {
        const vy_label label = table->label;
        for (uint32_t k = 0; k < label.column_count; k++) {
            char *column = label.columns[label.layout[k].id];
            size_t size = label.layout[k].size;
            vy_copy(column + row * size, column + last * size, size);
        }
        vy_record_place(world, vy_table_entities(table)[row], table, row);
    }
    if (last == 0) unlink_table(world, table);
    table->row_version++;
    world->structure++;
    world->membership++;
}

uint32_t vy_table_move_row(vy_world *world, vy_table *from, uint32_t row, vy_table *to) {
    uint32_t moved = vy_table_append(world, to, 1);
    for (uint32_t k = 0; k < to->label.column_count; k++) {
        size_t size = to->label.layout[k].size;
        uint32_t column_id = to->label.layout[k].id;
        const char *source = from->label.columns[column_id];
        if (source) vy_copy((char *)to->label.columns[column_id] + moved * size, source + row * size, size);
    }
    vy_table_remove_row(world, from, row);
    vy_record_place(world, vy_table_entities(to)[moved], to, moved);
    return moved;
}

void vy_table_fill(vy_rows rows, const vy_component *component, const void *value, bool fresh) {
    for (uint32_t k = 0; k < component->column_count; k++) {
        const vy_column *column = &component->columns[k];
        if (column->offset == VY_UNSAVED && !fresh) continue;
        char *cells =
            (char *)rows.table->label.columns[component->column_id + 1 + k] + (size_t)rows.first * column->size;
        vy_column_fill(cells, column->offset == VY_UNSAVED ? NULL : (const char *)value + column->offset, column->size,
                       rows.count);
    }
}

void vy_table_touch(const vy_world *world, vy_table *table, uint32_t component) {
    vy_ids watchers = world->directory.schema->watchers[component];
    for (uint32_t k = 0; k < watchers.count; k++) vy_bit_set(table->label.dirty, watchers.items[k]);
}

void vy_table_settle_dirty(const vy_world *world, vy_table *table) {
    if (table->grew) memset(table->label.dirty, 0xff, vy_query_words(world) * sizeof(uint64_t));
    table->grew = false;
}

static bool absorb(vy_world *world, vy_table *into, vy_table *from) {
    if (!vy_table_reserve(world, into, from->count)) return false;
    uint32_t first = vy_table_append(world, into, from->count);
    for (uint32_t k = 0; k < into->label.column_count; k++) {
        vy_table_column column = into->label.layout[k];
        memcpy((char *)into->label.columns[column.id] + (size_t)first * column.size, from->label.columns[column.id],
               (size_t)from->count * column.size);
    }
    for (uint32_t row = first; row < into->count; row++)
        vy_record_place(world, vy_table_entities(into)[row], into, row);
    vy_table_destroy(world, from);
    return true;
}

/* Returns the table after the orphan. */
static vy_table *adopt(vy_world *world, vy_table *orphan) {
    vy_table *next = orphan->next;
    vy_table *home = vy_home_find(world, orphan->label.key, orphan->label.key_size, orphan->label.key_hash);
    if (home && home->count && orphan->count <= MERGE_ROWS) {
        if (absorb(world, home, orphan)) return next;
        vy_note(world, VY_ERROR_MEMORY);
    } else if (home && home->count && home->count <= MERGE_ROWS) {
        if (!absorb(world, orphan, home)) vy_note(world, VY_ERROR_MEMORY);
    }
    vy_home_claim(world, orphan);
    return orphan->next;
}

void vy_tables_merge(vy_world *world) {
    if (!world->orphans) return;
    world->orphans = 0;
    for (vy_table *table = world->first_table; table;) table = table->home ? table->next : adopt(world, table);
}

void vy_tables_trim(vy_world *world) {
    if (world->frames % TRIM_FRAMES) return;
    destroy_empty_tables(world, TRIM_FRAMES);
    for (vy_table *table = world->first_table; table; table = table->next) {
        if (table->capacity < TRIM_FROM_ROWS || table->count > table->capacity / 8) continue;
        /* Lowered first: if memory runs out, each column is at least this large. */
        table->capacity = (uint32_t)vy_next_capacity(table->count, table->count);
        world->structure++;
        (void)resize_columns(world, table, table->capacity);
    }
}
