/* A table holds entities of one archetype: a row for each entity, and a column for each scalar. Rows have no gaps.
 *
 * Retyping can give two tables the same key. Only one of them, the *primary*, takes new rows; the other is a
 * *duplicate*, and a flush merges the two if either is small. */
#ifndef VOLERY_STORAGE_TABLE_H
#define VOLERY_STORAGE_TABLE_H

#include "archetype.h"
#include "entity_index.h"

/* Whether each column of creation times holds one value. Rows that leave may make MIXED too cautious. */
enum { VY_TIMES_UNKNOWN, VY_TIMES_SAME, VY_TIMES_MIXED };

/* A cell of four bytes, of any type. */
typedef uint32_t vy_word __attribute__((may_alias, aligned(1)));

struct vy_table {
    vy_archetype archetype;
    uint32_t count, capacity, id;
    bool primary;
    bool grew;                 /* stands for every dirty bit, and costs less to set */
    uint8_t times;             /* a cache; whatever adds a row or writes a time makes it VY_TIMES_UNKNOWN */
    uint32_t pins;             /* queued commands that name it, and so keep it from being freed */
    uint64_t row_version;      /* changes when a row comes or goes */
    uint64_t emptied_on;       /* the frame in which it last became empty */
    uint64_t order;            /* grows along the order of iteration */
    uint32_t first_place;      /* while rows of several tables are numbered together: that of its first */
    uint32_t first_group;      /* in a flush: 1 + the first group of rows that leave it, or 0 (change/batch.c) */
    uint32_t first_unfilled;   /* in a flush: 1 + the first row that may still wait for its cells, or 0 */
    vy_table *next_primary;    /* in its bucket */
    vy_table *previous, *next; /* among the tables that have rows */
    vy_match duplicate;        /* its place in the list of duplicates, while it has rows and is not primary */
};

typedef struct vy_table_list {
    vy_match *first, *last;
    vy_match *recent; /* where the last one was put in or taken out, or null */
    uint64_t version; /* changes with the set of tables */
} vy_table_list;

/* Loops over the matches of a list. */
#define VY_EACH_MATCH(world, id, match) \
    for (const vy_match *(match) = (world)->tables.lists[id].first; (match); (match) = (match)->next)

/* The last of the lists. */
static inline uint32_t vy_duplicate_list(const vy_schema *schema) {
    return vy_component_list(schema, schema->component_count);
}

/* A table and the archetype that it is about to take, which has no `columns` if the table's key stays. */
typedef struct vy_retype {
    vy_table *table;
    vy_archetype archetype;
} vy_retype;

static inline vy_entity *vy_table_entities(const vy_table *table) {
    return table->archetype.columns[VY_ENTITY_COLUMN];
}

static inline bool vy_table_matches(const vy_table *table, const vy_query *query) {
    return vy_bit(table->archetype.matches, query->id);
}

static inline void vy_record_place(vy_world *world, vy_entity entity, const vy_table *table, uint32_t row) {
    world->directory.records[vy_index_of(entity)] = vy_record_make(entity >> 32, table->id, row);
}

/* table_set.c: the world's set of tables. */
/* The primary table of this key, made if need be. It may free empty tables. */
vy_status vy_table_for_key(vy_world *world, vy_key key, vy_table **table);
/* A new, empty table that is not primary. */
vy_status vy_table_create(vy_world *world, vy_key key, vy_table **table);
void vy_table_destroy(vy_world *world, vy_table *table);
void vy_table_retype(vy_world *world, vy_table *table, vy_archetype archetype);
/* Makes it the primary table of its key, unless a table with rows already is. */
void vy_primary_claim(vy_world *world, vy_table *table);
vy_table *vy_primary_find(const vy_world *world, vy_key key, uint64_t hash);
/* Merges small duplicates. */
void vy_tables_merge(vy_world *world);
/* Gives back the memory of tables that have stood empty, or mostly so, for a while. */
void vy_tables_trim(vy_world *world);
/* Sets the `first_place` of each table in a list, and returns how many rows they have. */
uint32_t vy_tables_number(const vy_world *world, uint32_t list);
/* Marks a component as changed in every table. */
void vy_touch_all(const vy_world *world, uint32_t component);

/* times.c. Whether each column of creation times holds one value, in a table that has rows. */
bool vy_table_scan_times(const vy_world *world, const vy_table *table);

/* table.c: the rows of one table. */
bool vy_table_resize(vy_world *world, vy_table *table, size_t capacity);
bool vy_table_grow(vy_world *world, vy_table *table, size_t wanted);
/* A table is on the list of iteration exactly while it has rows. */
void vy_table_link(vy_world *world, vy_table *table);
void vy_table_unlink(vy_world *world, vy_table *table);
/* Changes a table's places in the lists, as it takes another archetype. */
void vy_table_relink(vy_world *world, vy_table *table, const vy_archetype *next);
/* Changes `primary` to its opposite, and the list of duplicates with it. */
void vy_table_flip_primary(vy_world *world, vy_table *table);
/* Drops its last rows. */
void vy_table_truncate(vy_world *world, vy_table *table, uint32_t count);
/* The last row takes its place. */
void vy_table_remove_row(vy_world *world, vy_table *table, uint32_t row);
/* Returns the row in `to`, which must have room. Columns that `from` lacks are left for the caller to write. */
uint32_t vy_table_move_row(vy_world *world, vy_table *from, uint32_t row, vy_table *to);
/* The part of both that concerns columns whose cells are not words. `target` may be null. */
void vy_table_take_other_cells(const vy_table *table, size_t row, size_t last, void *const *target, size_t to);
/* Row `to[k]` gets what was in row `from[k]`; the two lists hold the same rows. Without memory it is false, and nothing
 * has moved. It is for use within a step only, since it ends iterations. */
bool vy_table_reorder(vy_world *world, vy_table *table, const uint32_t *to, const uint32_t *from, uint32_t count);
/* Marks a component as changed here, for the systems that watch it. */
void vy_table_touch(const vy_world *world, vy_table *table, uint32_t component);
/* Folds `grew` into the dirty bits. */
void vy_table_settle_dirty(const vy_world *world, vy_table *table);

static inline bool vy_table_reserve(vy_world *world, vy_table *table, size_t more) {
    return table->count + more <= table->capacity || vy_table_grow(world, table, table->count + more);
}

/* Counts new rows, in a table that is on the list of iteration. */
static inline void vy_table_grown(vy_world *world, vy_table *table, uint32_t count) {
    table->count += count;
    table->grew = true;
    table->times = VY_TIMES_UNKNOWN;
    table->row_version++;
    world->queries.structure++;
}

/* Returns the first of the new rows, which must have been reserved. */
static inline uint32_t vy_table_append(vy_world *world, vy_table *table, uint32_t count) {
    VY_ASSERT(count && table->count + count <= table->capacity);
    if (table->count == 0) vy_table_link(world, table);
    vy_table_grown(world, table, count);
    return table->count - count;
}

/* New entities have no parent. */
static inline void vy_rows_make_roots(const vy_world *world, vy_rows rows) {
    for (size_t row = rows.first; world->hierarchy.in_rows && row < rows.first + rows.count; row++) {
        ((vy_entity *)rows.table->archetype.columns[vy_parent_column(world)])[row] = 0;
        ((uint32_t *)rows.table->archetype.columns[vy_depth_column(world)])[row] = 0;
    }
}

/* The creation time of a component that the table has, or zero if it keeps none. */
static inline vy_tick vy_table_created(const vy_table *table, const vy_component *component, size_t row) {
    void *const *columns = table->archetype.columns + component->column_id;
    bool per_row = (component->traits & (VY_TRAIT_CREATION_TIME | VY_TRAIT_TIME_IN_KEY)) == VY_TRAIT_CREATION_TIME;
    return per_row ? ((const vy_tick *)columns[component->column_count])[row] : vy_created(columns[0]);
}

/* Writes one row of a component's per-entity fields. The row keeps its creation time if `created` is null, and all else
 * that is no part of the value unless it is `fresh`. */
static inline void vy_table_write(vy_table *table, const vy_component *component, const void *value,
                                  const vy_tick *created, bool fresh, size_t row) {
    void *const *cells = table->archetype.columns + component->column_id + 1;
    for (uint32_t k = 0, count = component->column_count; k < count; k++, cells++) {
        const vy_column *column = &component->columns[k];
        size_t size = column->size;
        if (__builtin_expect(vy_column_in_value(column), 1)) {
            vy_copy((char *)*cells + row * size, (const char *)value + column->offset, size);
        } else if (column->offset == VY_CREATED) {
            if (created) table->times = VY_TIMES_UNKNOWN;
            if (created) ((vy_tick *)*cells)[row] = *created;
        } else if (fresh) {
            memset((char *)*cells + row * size, 0, size);
        }
    }
}

/* The same for many rows. Their values lie `stride` bytes apart, and with 0 all get the same. */
void vy_table_fill(vy_rows rows, const vy_component *component, const void *value, size_t stride,
                   const vy_tick *created, bool fresh);

#endif
