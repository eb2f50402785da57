/* The rows of one table. Whatever moves a row also updates its entity's record. */
#include "table.h"

#include "column.h"

void vy_table_link(vy_world *world, vy_table *table) {
    table->previous = world->tables.last;
    table->next = NULL;
    *(world->tables.last ? &world->tables.last->next : &world->tables.first) = table;
    world->tables.last = table;
    world->tables.filled++;
}

void vy_table_unlink(vy_world *world, vy_table *table) {
    *(table->previous ? &table->previous->next : &world->tables.first) = table->next;
    *(table->next ? &table->next->previous : &world->tables.last) = table->previous;
    table->emptied_on = world->clock.frames;
    world->tables.filled--;
}

/* A failure leaves some columns larger than the capacity says, which is harmless. */
bool vy_table_resize(vy_world *world, vy_table *table, size_t capacity) {
    for (uint32_t k = 0; k < table->archetype.column_count; k++) {
        vy_table_column column = table->archetype.layout[k];
        if (!vy_column_resize(world, &table->archetype.columns[column.id], column.id,
                              (size_t)table->count * column.size, capacity * column.size)) {
            return false;
        }
    }
    table->capacity = (uint32_t)capacity;
    return true;
}

bool vy_table_grow(vy_world *world, vy_table *table, size_t wanted) {
    world->queries.structure++;
    return vy_table_resize(world, table, vy_next_capacity(table->capacity, wanted));
}

void vy_table_remove_row(vy_world *world, vy_table *table, uint32_t row) {
    VY_ASSERT(row < table->count);
    size_t last = --table->count;
    if (row != last) {
        const vy_archetype archetype = table->archetype;
        for (uint32_t k = 0; k < archetype.column_count; k++) {
            char *column = archetype.columns[archetype.layout[k].id];
            size_t size = archetype.layout[k].size;
            vy_copy(column + row * size, column + last * size, size);
        }
        vy_record_place(world, vy_table_entities(table)[row], table, row);
    }
    if (last == 0) vy_table_unlink(world, table);
    table->row_version++;
    world->queries.structure++;
    world->queries.membership++;
}

uint32_t vy_table_move_row(vy_world *world, vy_table *from, uint32_t row, vy_table *to) {
    VY_ASSERT(from != to && to->primary);
    uint32_t moved = vy_table_append(world, to, 1);
    for (uint32_t k = 0; k < to->archetype.column_count; k++) {
        size_t size = to->archetype.layout[k].size;
        uint32_t column_id = to->archetype.layout[k].id;
        const char *source = from->archetype.columns[column_id];
        if (source) vy_copy((char *)to->archetype.columns[column_id] + moved * size, source + row * size, size);
    }
    vy_table_remove_row(world, from, row);
    vy_record_place(world, vy_table_entities(to)[moved], to, moved);
    return moved;
}

void vy_table_fill(vy_rows rows, const vy_component *component, const void *value, const vy_tick *created, bool fresh) {
    for (uint32_t k = 0; k < component->column_count; k++) {
        const vy_column *column = &component->columns[k];
        const void *source = vy_column_in_value(column) ? (const char *)value + column->offset : NULL;
        if (column->offset == VY_CREATED) source = created;
        if (!source && !fresh) continue;
        char *cells =
            (char *)rows.table->archetype.columns[component->column_id + 1 + k] + (size_t)rows.first * column->size;
        vy_column_fill(cells, source, column->size, rows.count);
    }
}

void vy_table_touch(const vy_world *world, vy_table *table, uint32_t component) {
    vy_ids watchers = world->directory.schema->watchers[component];
    for (uint32_t k = 0; k < watchers.count; k++) vy_bit_set(table->archetype.dirty, watchers.items[k]);
}

void vy_table_settle_dirty(const vy_world *world, vy_table *table) {
    if (table->grew) memset(table->archetype.dirty, 0xff, vy_query_words(world) * sizeof(uint64_t));
    table->grew = false;
}
