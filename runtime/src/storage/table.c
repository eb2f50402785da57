/* The rows of one table. Whatever moves a row also updates its entity's record. */
#include "table.h"

#include "../core/cells.h"
#include "column.h"

/* `before` is null for the head of the list. */
static void insert_match(vy_table_list *list, vy_match *match, vy_match *before) {
    match->previous = before;
    match->next = before ? before->next : list->first;
    *(before ? &before->next : &list->first) = match;
    *(match->next ? &match->next->previous : &list->last) = match;
    list->recent = match;
}

static void remove_match(vy_table_list *list, const vy_match *match) {
    *(match->previous ? &match->previous->next : &list->first) = match->next;
    *(match->next ? &match->next->previous : &list->last) = match->previous;
    list->recent = match->previous;
}

/* Tables mostly come in order, so the search goes on from the last one. */
static void insert_in_order(vy_table_list *list, vy_match *match, vy_table *table) {
    vy_match *before = list->recent && list->recent->table->order < table->order ? list->recent : NULL;
    for (vy_match *after = before ? before->next : list->first; after && after->table->order < table->order;
         after = after->next)
        before = after;
    match->table = table;
    insert_match(list, match, before);
}

static vy_table_list *duplicates(const vy_world *world) {
    return &world->tables.lists[vy_duplicate_list(world->directory.schema)];
}

void vy_table_flip_primary(vy_world *world, vy_table *table) {
    table->primary = !table->primary;
    if (table->count && table->primary) remove_match(duplicates(world), &table->duplicate);
    if (table->count && !table->primary) insert_in_order(duplicates(world), &table->duplicate, table);
}

void vy_table_link(vy_world *world, vy_table *table) {
    table->previous = world->tables.last;
    table->next = NULL;
    table->order = ++world->tables.last_order;
    *(world->tables.last ? &world->tables.last->next : &world->tables.first) = table;
    world->tables.last = table;
    world->tables.filled++;
    if (!table->primary) insert_in_order(duplicates(world), &table->duplicate, table);
    for (uint32_t k = 0; k < table->archetype.match_count; k++) {
        vy_match *match = &table->archetype.matched[k];
        vy_table_list *list = &world->tables.lists[match->list];
        match->table = table;
        insert_match(list, match, list->last);
        list->version++;
    }
}

void vy_table_unlink(vy_world *world, vy_table *table) {
    *(table->previous ? &table->previous->next : &world->tables.first) = table->next;
    *(table->next ? &table->next->previous : &world->tables.last) = table->previous;
    table->emptied_on = world->clock.frames;
    world->tables.filled--;
    if (!table->primary) remove_match(duplicates(world), &table->duplicate);
    for (uint32_t k = 0; k < table->archetype.match_count; k++) {
        vy_table_list *list = &world->tables.lists[table->archetype.matched[k].list];
        remove_match(list, &table->archetype.matched[k]);
        list->version++;
    }
}

void vy_table_relink(vy_world *world, vy_table *table, const vy_archetype *next) {
    const vy_archetype *old = &table->archetype;
    uint32_t query_count = world->directory.schema->query_count;
    for (const vy_match *match = old->matched; match < old->matched + old->match_count; match++) {
        remove_match(&world->tables.lists[match->list], match);
        /* A query that matches both keeps its version, and so its ranks. */
        world->tables.lists[match->list].version += match->list >= query_count || !vy_bit(next->matches, match->list);
    }
    for (vy_match *match = next->matched; match < next->matched + next->match_count; match++) {
        vy_table_list *list = &world->tables.lists[match->list];
        insert_in_order(list, match, table);
        list->version += match->list >= query_count || !vy_bit(old->matches, match->list);
    }
}

/* A failure leaves some columns larger than the capacity says, which is harmless. */
bool vy_table_resize(vy_world *world, vy_table *table, size_t capacity) {
    /* Plans for moves, and what stages remember of their tables, include the addresses of columns. */
    world->tables.primary_version++;
    for (const vy_match *match = table->archetype.matched;
         match < table->archetype.matched + table->archetype.match_count; match++)
        world->tables.lists[match->list].version += match->list >= world->directory.schema->query_count;
    for (uint32_t k = 0; k < table->archetype.column_count; k++) {
        vy_table_column column = table->archetype.layout[k];
        if (!vy_column_resize(world, &table->archetype.columns[column.id], column.id, table->count, capacity,
                              column.size)) {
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

void vy_table_truncate(vy_world *world, vy_table *table, uint32_t count) {
    VY_ASSERT(count < table->count);
    table->count = count;
    if (!count) vy_table_unlink(world, table);
    table->row_version++;
    world->queries.structure++;
}

void vy_table_take_other_cells(const vy_table *table, size_t row, size_t last, void *const *target, size_t to) {
    const vy_archetype *archetype = &table->archetype;
    for (uint32_t k = archetype->word_end; k < archetype->column_count; k++) {
        size_t id = archetype->layout[k].id, size = archetype->layout[k].size;
        char *cells = archetype->columns[id], *other = target ? target[id] : NULL;
        if (other) vy_copy(other + to * size, cells + row * size, size);
        if (row != last) vy_copy(cells + row * size, cells + last * size, size);
    }
}

/* Fills a row's place with the last row. With a `target`, each cell that it has a column for goes there first. */
static inline void take_row(vy_world *world, vy_table *table, size_t row, void *const *target, size_t to) {
    void *const *columns = table->archetype.columns;
    size_t last = table->count - 1;
    vy_entity *entities = columns[VY_ENTITY_COLUMN];
    vy_record_place(world, entities[row] = entities[last], table, (uint32_t)row);
    const vy_table_column *layout = table->archetype.layout;
    for (size_t k = table->archetype.word_end; --k;) {
        vy_word *cells = columns[layout[k].id], *other = target ? target[layout[k].id] : NULL;
        if (other) other[to] = cells[row];
        cells[row] = cells[last];
    }
    if (table->archetype.word_end < table->archetype.column_count)
        vy_table_take_other_cells(table, row, last, target, to);
    vy_table_truncate(world, table, (uint32_t)last);
}

void vy_table_remove_row(vy_world *world, vy_table *table, uint32_t row) {
    VY_ASSERT(row < table->count);
    take_row(world, table, row, NULL, 0);
}

uint32_t vy_table_move_row(vy_world *world, vy_table *from, uint32_t row, vy_table *to) {
    VY_ASSERT(from != to && to->primary && row < from->count);
    uint32_t moved = vy_table_append(world, to, 1);
    vy_entity entity = vy_table_entities(to)[moved] = vy_table_entities(from)[row];
    take_row(world, from, row, to->archetype.columns, moved);
    vy_record_place(world, entity, to, moved);
    return moved;
}

bool vy_table_reorder(vy_world *world, vy_table *table, const uint32_t *to, const uint32_t *from, uint32_t count) {
    const vy_archetype *archetype = &table->archetype;
    size_t largest = 0;
    for (uint32_t k = 0; k < archetype->column_count; k++) largest = vy_max_size(largest, archetype->layout[k].size);
    if (!VY_RESERVE(VY_MEMORY(world), world->tables.moved, largest * count)) return false;
    for (const vy_table_column *column = archetype->layout; column < archetype->layout + archetype->column_count;
         column++) {
        vy_cells cells = {archetype->columns[column->id], column->size, column->size};
        vy_cells_gather(world->tables.moved.items, cells, from, count);
        vy_cells_scatter(cells, to, world->tables.moved.items, count);
    }
    for (uint32_t k = 0; k < count; k++) vy_record_place(world, vy_table_entities(table)[to[k]], table, to[k]);
    table->row_version += count != 0;
    world->queries.structure++;
    return true;
}

void vy_table_fill(vy_rows rows, const vy_component *component, const void *value, size_t stride,
                   const vy_tick *created, bool fresh) {
    if (created || fresh) rows.table->times = VY_TIMES_UNKNOWN;
    for (uint32_t k = 0; k < component->column_count; k++) {
        const vy_column *column = &component->columns[k];
        const void *source = vy_column_in_value(column) ? (const char *)value + column->offset : NULL;
        if (column->offset == VY_CREATED) source = created;
        if (!source && !fresh) continue;
        char *cells =
            (char *)rows.table->archetype.columns[component->column_id + 1 + k] + (size_t)rows.first * column->size;
        if (stride && vy_column_in_value(column)) {
            vy_cells_pack(cells, (vy_cells){(char *)source, stride, column->size}, rows.count);
        } else {
            vy_column_fill(cells, source, column->size, rows.count);
        }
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
