/* Moves and removes the rows of a flush together. Each command only gives its entity a new record and leaves a hole,
 * so commands keep their order and each sees what those before it did. The cells follow later, a column at a time,
 * which lets their cache misses overlap and gives each thread columns of its own. */
#include "../core/cells.h"
#include "../exec/run.h"
#include "change.h"

/* Fewer cells than this are not worth waking threads for. Columns are dealt out to so many shares, by id. */
enum { PARALLEL_CELLS = 16384, SHARES = 8 };

static vy_departure *group_at(const vy_world *world, uint32_t number) {
    return &world->changes->groups.items[number - 1];
}

static __attribute__((noinline)) vy_departure *add_group(vy_world *world, vy_table *from, vy_table *to) {
    vy_changes *self = world->changes;
    if (self->group_count == self->groups.count && !VY_PUSH(VY_MEMORY(world), self->groups, (vy_departure){0}))
        return NULL;
    vy_departure *group = &self->groups.items[self->group_count++];
    *group = (vy_departure){from, to, from->first_group, 0, group->from_rows, group->to_rows, 0, 0};
    group->from_rows.count = group->to_rows.count = 0;
    from->first_group = (uint32_t)self->group_count;
    return group;
}

/* Notes that a row leaves, with all the memory that committing will need. Null if there is none. */
static inline vy_departure *depart(vy_world *world, vy_rows rows, vy_table *to) {
    vy_changes *self = world->changes;
    const vy_allocator *memory = VY_MEMORY(world);
    uint32_t number = rows.table->first_group;
    while (number && group_at(world, number)->to != to) number = group_at(world, number)->next;
    vy_departure *group = number ? group_at(world, number) : add_group(world, rows.table, to);
    if (!group || !VY_RESERVE(memory, self->fill_to, self->hole_count + 1) ||
        !VY_RESERVE(memory, self->fill_from, self->hole_count + 1) ||
        (to && !VY_RESERVE(memory, group->to_rows, group->to_rows.count + 1)) ||
        !VY_PUSH(memory, group->from_rows, rows.first)) {
        return NULL;
    }
    self->hole_count++;
    return group;
}

bool vy_batch_remove(vy_world *world, vy_rows rows) {
    return depart(world, rows, NULL) != NULL;
}

bool vy_batch_move(vy_world *world, vy_rows *rows, vy_entity entity, vy_table *to, bool copy_now) {
    /* A row that is copied now leaves only a hole, as one that is destroyed does. */
    vy_departure *group = vy_table_reserve(world, to, 1) ? depart(world, *rows, copy_now ? NULL : to) : NULL;
    if (!group) return false;
    uint32_t row = vy_table_append(world, to, 1);
    vy_table_entities(to)[row] = entity;
    vy_record_place(world, entity, to, row);
    for (uint32_t k = 1; copy_now && k < to->archetype.column_count; k++) {
        vy_table_column column = to->archetype.layout[k];
        const char *cells = rows->table->archetype.columns[column.id];
        if (cells)
            vy_copy((char *)to->archetype.columns[column.id] + (size_t)row * column.size,
                    cells + (size_t)rows->first * column.size, column.size);
    }
    if (!copy_now) {
        group->to_rows.items[group->to_rows.count++] = row;
        if (!to->first_unfilled) to->first_unfilled = row + 1;
    }
    *rows = (vy_rows){to, row, 1};
    return true;
}

typedef struct sharing {
    vy_world *world;
    uint32_t shares;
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
    const vy_departure *groups = self->world->changes->groups.items, *end = groups + self->world->changes->group_count;
    for (const vy_departure *group = groups; group < end; group++) {
        if (group->copied < group->to_rows.count) copy_cells(group, share, self->shares);
    }
    for (const vy_departure *group = groups; group < end; group++) {
        if (group->fill_count) fill_holes(self->world, group, share, self->shares);
    }
}

void vy_batch_copy(vy_world *world) {
    vy_departure *groups = world->changes->groups.items, *end = groups + world->changes->group_count;
    size_t cells = 0;
    for (const vy_departure *group = groups; group < end; group++)
        cells += (group->to_rows.count - group->copied + group->fill_count) * group->from->archetype.column_count;
    sharing self = {world, cells < PARALLEL_CELLS || world->options.threads == 1 ? 1 : SHARES};
    if (cells) vy_pool_run(world->executor->pool, self.shares, run_share, &self);
    for (vy_departure *group = groups; group < end; group++) {
        group->copied = group->to_rows.count;
        if (group->copied) group->to->first_unfilled = 0;
    }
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
    size_t fills = 0;
    for (uint32_t number = 1; number <= self->group_count; number++) {
        vy_departure *group = group_at(world, number);
        if (group->from->first_group != number || !self->hole_count) continue;
        group->first_fill = fills;
        fills += group->fill_count =
            pair_holes(world, group->from, self->fill_to.items + fills, self->fill_from.items + fills);
    }
    vy_batch_copy(world);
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
