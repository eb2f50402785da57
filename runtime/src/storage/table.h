/* Tables: the entities that have the same Table components with the same shared values. */
#ifndef VOLERY_TABLE_H
#define VOLERY_TABLE_H

#include "record.h"

static inline size_t vy_key_entry_size(const vy_component *component) {
    return sizeof(vy_shared) + (component->traits & VY_TRAIT_SHARED ? vy_round_up(component->type->size, 8) : 0);
}

static inline vy_entity *vy_table_entities(const vy_table *table) {
    return table->label.columns[VY_ENTITY_COLUMN];
}

static inline bool vy_table_matches(const vy_table *table, const vy_query *query) {
    return vy_bit(table->label.matches, query->id);
}

static inline size_t vy_query_words(const vy_world *world) {
    return (world->directory.schema->query_count + 63) / 64;
}

/* label.c */
bool vy_label_make(vy_world *world, const char *key, size_t key_size, vy_label *label);
/* The label that `table` would have under `key`, with memory for the columns that it would gain. */
bool vy_label_prepare(vy_world *world, const vy_table *table, const char *key, size_t key_size, vy_label *label);
/* Frees a label, and those of its columns that `kept`, which may be null, lacks. */
void vy_label_release(vy_world *world, vy_label *label, const vy_label *kept);

/* home.c */
vy_table *vy_home_find(const vy_world *world, const char *key, size_t key_size, uint64_t hash);
bool vy_homes_reserve(vy_world *world);
/* Makes the table the home of its key, unless a table with rows already is. */
void vy_home_claim(vy_world *world, vy_table *table);
void vy_home_leave(vy_world *world, vy_table *table);

/* table.c */
/* The table that takes new rows with this key. It may free empty tables. */
vy_status vy_table_for_key(vy_world *world, const char *key, size_t key_size, vy_table **table);
/* A new, empty table that is nobody's home. */
vy_status vy_table_create(vy_world *world, const char *key, size_t key_size, vy_table **table);
void vy_table_destroy(vy_world *world, vy_table *table);
void vy_table_relabel(vy_world *world, vy_table *table, vy_label label);
bool vy_table_grow(vy_world *world, vy_table *table, size_t wanted);
void vy_table_link(vy_world *world, vy_table *table);
void vy_table_remove_row(vy_world *world, vy_table *table, uint32_t row);
/* Returns the row in `to`, which must have room. Columns that `from` lacks are left for the caller to write. */
uint32_t vy_table_move_row(vy_world *world, vy_table *from, uint32_t row, vy_table *to);
/* Tells the systems that watch this component. */
void vy_table_touch(const vy_world *world, vy_table *table, uint32_t component);
/* Folds `grew` into the dirty bits. */
void vy_table_settle_dirty(const vy_world *world, vy_table *table);
/* Merges small tables that relabelling gave the same key. */
void vy_tables_merge(vy_world *world);
/* Gives back the memory of tables that have stood empty, or mostly so, for a while. */
void vy_tables_trim(vy_world *world);

static inline bool vy_table_reserve(vy_world *world, vy_table *table, size_t more) {
    return table->count + more <= table->capacity || vy_table_grow(world, table, table->count + more);
}

/* Returns the first of the new rows, which must have been reserved. */
static inline uint32_t vy_table_append(vy_world *world, vy_table *table, uint32_t count) {
    if (table->count == 0) vy_table_link(world, table);
    table->count += count;
    table->grew = true;
    table->row_version++;
    world->structure++;
    world->membership++;
    return table->count - count;
}

/* Writes one row of a component's per-entity fields. What is no part of the value starts at zero. */
static inline void vy_table_write(const vy_table *table, const vy_component *component, const void *value, size_t row) {
    void *const *columns = table->label.columns + component->column_id + 1;
    for (uint32_t k = 0, count = component->column_count; k < count; k++) {
        const vy_column *column = &component->columns[k];
        char *cell = (char *)columns[k] + row * column->size;
        if (column->offset == VY_UNSAVED) {
            memset(cell, 0, column->size);
        } else {
            vy_copy(cell, (const char *)value + column->offset, column->size);
        }
    }
}

/* The same for many rows, which keep what is no part of the value unless they are `fresh`. */
void vy_table_fill(vy_rows rows, const vy_component *component, const void *value, bool fresh);

#endif
