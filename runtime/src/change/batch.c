/* Moves and removes the rows of a flush together. Each command only gives its entity a new record and leaves a hole,
 * so commands keep their order and each sees what those before it did. The cells follow later, a column at a time,
 * which lets their cache misses overlap and gives each thread columns of its own. */
#include "../core/cells.h"
#include "../exec/run.h"
#include "change.h"

/* Fewer cells than this are not worth waking threads for. Columns are dealt out to so many shares, by id. */
enum { PARALLEL_CELLS = 16384, SHARES = 8 };
/* Rows that leave a table for more others than this are copied one at a time, which keeps a group quick to find. */
enum { MOST_GROUPS = 32 };

static vy_departure *group_at(const vy_world *world, size_t number) {
    return &world->changes->groups.items[number - 1];
}

static __attribute__((noinline)) vy_departure *add_group(vy_world *world, vy_table *from, vy_table *to) {
    vy_changes *self = world->changes;
    if (self->group_count == self->groups.count && !VY_PUSH(VY_MEMORY(world), self->groups, (vy_departure){0}))
        return NULL;
    vy_departure *group = &self->groups.items[self->group_count++];
    *group = (vy_departure){from, to, from->first_group, 0, 0, group->from_rows, group->to_rows, 0, 0};
    group->from_rows.count = group->to_rows.count = 0;
    from->first_group = (uint32_t)self->group_count;
    return group;
}

static inline vy_departure *group_for(vy_world *world, vy_table *from, vy_table *to) {
    vy_departure *holes = NULL;
    uint32_t count = 0;
    for (uint32_t number = from->first_group; number; number = group_at(world, number)->next, count++) {
        vy_departure *group = group_at(world, number);
        if (group->to == to) return group;
        if (!group->to) holes = group;
    }
    return count < MOST_GROUPS ? add_group(world, from, to) : holes ? holes : add_group(world, from, NULL);
}

/* Notes that a row leaves, with all the memory that committing will need. Null if there is none. */
static inline vy_departure *depart(vy_world *world, vy_rows rows, vy_table *to) {
    vy_changes *self = world->changes;
    const vy_allocator *memory = VY_MEMORY(world);
    vy_departure *group = group_for(world, rows.table, to);
    if (!group || !VY_RESERVE(memory, self->fill_to, self->hole_count + 1) ||
        !VY_RESERVE(memory, self->fill_from, self->hole_count + 1) ||
        (group->to && !VY_RESERVE(memory, group->to_rows, group->to_rows.count + 1)) ||
        !VY_PUSH(memory, group->from_rows, rows.first)) {
        return NULL;
    }
    self->hole_count++;
    return group;
}

bool vy_batch_remove(vy_world *world, vy_rows rows) {
    return depart(world, rows, NULL) != NULL;
}

bool vy_batch_move(vy_world *world, vy_rows *rows, vy_entity entity, vy_table *to) {
    vy_departure *group = vy_table_reserve(world, to, 1) ? depart(world, *rows, to) : NULL;
    if (!group) return false;
    uint32_t row = vy_table_append(world, to, 1);
    vy_table_entities(to)[row] = entity;
    vy_record_place(world, entity, to, row);
    for (uint32_t k = 1; !group->to && k < to->archetype.column_count; k++) {
        vy_table_column column = to->archetype.layout[k];
        const char *cells = rows->table->archetype.columns[column.id];
        if (cells)
            vy_copy((char *)to->archetype.columns[column.id] + (size_t)row * column.size,
                    cells + (size_t)rows->first * column.size, column.size);
    }
    if (group->to) {
        if (group->copied == group->to_rows.count) {
            group->next_waiting = world->changes->first_waiting;
            world->changes->first_waiting = (size_t)(group - world->changes->groups.items) + 1;
        }
        group->to_rows.items[group->to_rows.count++] = row;
        if (!to->first_unfilled) to->first_unfilled = row + 1;
    }
    *rows = (vy_rows){to, row, 1};
    return true;
}

typedef struct sharing {
    vy_world *world;
    uint32_t shares;
    bool fills;
} sharing;

static void copy_cells(const vy_departure *group, uint32_t share, uint32_t shares) {
    const vy_archetype *to = &group->to->archetype;
    for (const vy_table_column *column = to->layout + 1; column < to->layout + to->column_count; column++) {
        const void *source = group->from->archetype.columns[column->id];
        if (!source || (column->id & (shares - 1)) != share) continue;
        vy_cells_move(to->columns[column->id], group->to_rows.items + group->copied, source,
                      group->from_rows.items + group->copied, group->to_rows.count - group->copied, column->size);
    }
}

static void fill_holes(vy_world *world, const vy_departure *group, uint32_t share, uint32_t shares) {
    const vy_archetype *archetype = &group->from->archetype;
    const uint32_t *to = world->changes->fill_to.items + group->first_fill,
                   *from = world->changes->fill_from.items + group->first_fill;
    for (const vy_table_column *column = archetype->layout; column < archetype->layout + archetype->column_count;
         column++) {
        void *cells = archetype->columns[column->id];
        if ((column->id & (shares - 1)) == share)
            vy_cells_move(cells, to, cells, from, group->fill_count, column->size);
    }
    const vy_entity *entities = vy_table_entities(group->from);
    for (size_t k = 0; share == VY_ENTITY_COLUMN && k < group->fill_count; k++)
        vy_record_place(world, entities[from[k]], group->from, to[k]);
}

/* A column's cells must leave their holes before those are filled, so one share does both. */
static void run_share(void *user, uint32_t share, uint32_t thread) {
    (void)thread;
    const sharing *self = user;
    vy_world *world = self->world;
    for (size_t number = world->changes->first_waiting; number; number = group_at(world, number)->next_waiting)
        copy_cells(group_at(world, number), share, self->shares);
    for (uint32_t number = 1; self->fills && number <= world->changes->group_count; number++) {
        if (group_at(world, number)->fill_count) fill_holes(world, group_at(world, number), share, self->shares);
    }
}

static void move_cells(vy_world *world, size_t fill_cells) {
    vy_changes *changes = world->changes;
    size_t cells = fill_cells;
    for (size_t number = changes->first_waiting; number; number = group_at(world, number)->next_waiting) {
        const vy_departure *group = group_at(world, number);
        cells += (group->to_rows.count - group->copied) * group->from->archetype.column_count;
    }
    sharing self = {world, cells < PARALLEL_CELLS || world->options.threads == 1 ? 1 : SHARES, fill_cells != 0};
    if (cells) vy_pool_run(world->executor->pool, self.shares, run_share, &self);
    while (changes->first_waiting) {
        vy_departure *group = group_at(world, changes->first_waiting);
        group->copied = group->to_rows.count;
        group->to->first_unfilled = 0;
        changes->first_waiting = group->next_waiting;
    }
}

void vy_batch_copy(vy_world *world) {
    move_cells(world, 0);
}

static size_t count_holes(const vy_world *world, const vy_table *table) {
    size_t holes = 0;
    for (uint32_t number = table->first_group; number; number = group_at(world, number)->next)
        holes += group_at(world, number)->from_rows.count;
    return holes;
}

/* Pairs each hole that the shorter table would still have with one of the rows past its end. Returns how many. */
static size_t pair_holes(const vy_world *world, const vy_table *table, uint32_t *restrict to, uint32_t *restrict from) {
    uint32_t holes = (uint32_t)count_holes(world, table), end = table->count - holes;
    size_t count = 0;
    for (uint32_t k = 0; k < holes; k++) from[k] = end + k;
    for (uint32_t number = table->first_group; number; number = group_at(world, number)->next) {
        const vy_numbers *rows = &group_at(world, number)->from_rows;
        for (size_t k = 0; k < rows->count; k++) {
            uint32_t row = rows->items[k];
            if (row < end) {
                to[count++] = row;
            } else {
                from[row - end] = VY_NO_INDEX;
            }
        }
    }
    for (uint32_t k = 0, kept = 0; k < holes; k++) {
        uint32_t row = from[kept] = from[k];
        kept += row != VY_NO_INDEX;
    }
    return count;
}

void vy_batch_commit(vy_world *world) {
    vy_changes *self = world->changes;
    if (!self->group_count) return;
    size_t fills = 0, cells = 0;
    for (uint32_t number = 1; number <= self->group_count; number++) {
        vy_departure *group = group_at(world, number);
        if (group->from->first_group != number || !self->hole_count) continue;
        group->first_fill = fills;
        fills += group->fill_count =
            pair_holes(world, group->from, self->fill_to.items + fills, self->fill_from.items + fills);
        cells += group->fill_count * group->from->archetype.column_count;
    }
    move_cells(world, cells);
    for (uint32_t number = 1; number <= self->group_count; number++) {
        vy_table *table = group_at(world, number)->from;
        size_t holes = count_holes(world, table);
        if (holes) vy_table_truncate(world, table, table->count - (uint32_t)holes);
        table->first_group = 0;
    }
    self->group_count = self->hole_count = 0;
}

void vy_batch_release(vy_world *world) {
    for (size_t k = 0; k < world->changes->groups.count; k++) {
        vy_release(VY_MEMORY(world), world->changes->groups.items[k].from_rows.items);
        vy_release(VY_MEMORY(world), world->changes->groups.items[k].to_rows.items);
    }
}
