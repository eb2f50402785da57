/* Adding or removing a Table component of one entity, from ordinary C. The first such move along an edge of the
 * archetype graph leaves a plan, which has the addresses of both tables' columns, and later ones only follow it. */
#ifndef VOLERY_CHANGE_MOVE_H
#define VOLERY_CHANGE_MOVE_H

#include "change.h"

static inline vy_move_plan *vy_move_plan_for(const vy_world *world, uint32_t table, const vy_component *component) {
    return &world->changes->moves[(table * 5 + (uintptr_t)component / 32) % VY_MOVE_PLANS];
}

/* Call it after a move that ran no hook, and whose way did not depend on the value. */
void vy_move_remember(vy_world *world, vy_table *from, vy_table *to, const vy_component *component);
/* The part of a move that a plan does not list. `from` is already a row shorter, and `to` a row longer. */
void vy_move_finish(const vy_world *world, const vy_move_plan *plan, size_t row, const void *value);

/* Adds what the entity lacks, or with no value removes what it has. Nothing has changed if it is false. */
static inline __attribute__((always_inline)) bool vy_move_by_plan(vy_world *world, vy_entity entity,
                                                                  const vy_component *component, const void *value) {
    if (vy_index_of(entity) >= world->directory.record_count) return false;
    uint64_t *records = world->directory.records, record = records[vy_index_of(entity)];
    const vy_move_plan *plan = vy_move_plan_for(world, vy_record_table(record), component);
    __asm__("" : "+r"(plan)); /* or gcc works its address out again and again */
    /* With the generation and the table taken out, a record is its row. */
    uint64_t row = record ^ entity >> 32 << VY_GENERATION_SHIFT ^ plan->from_record;
    if (row >> VY_ROW_BITS || entity >> 32 > VY_LAST_GENERATION || plan->component != component ||
        plan->version != world->tables.primary_version || plan->adds != (value != NULL) || !vy_is_idle(world))
        return false;
    vy_table *from = plan->from, *to = plan->to;
    size_t last = from->count - 1, moved = to->count;
    if (!last || !moved || moved == to->capacity) return false;
    VY_ASSERT(plan->entities.from == vy_table_entities(from) && plan->entities.to == vy_table_entities(to));

    from->count = (uint32_t)last;
    from->row_version++;
    vy_table_grown(world, to, 1);
    vy_entity filler = plan->entities.from[row] = plan->entities.from[last];
    plan->entities.to[moved] = entity;
    records[vy_index_of(filler)] -= last - row;
    records[vy_index_of(entity)] = entity >> 32 << VY_GENERATION_SHIFT | plan->to_record | moved;
    /* Unrolled in full, each of these loops has a test for each column and nothing else to count. */
    size_t kept = plan->kept, changed = plan->changed;
    VY_UNROLL for (size_t k = 0; k < VY_MOVE_KEPT; k++) {
        if (k == kept) break;
        vy_word *cells = plan->columns[k].from;
        plan->columns[k].to[moved] = cells[row];
        cells[row] = cells[last];
    }
    VY_UNROLL for (size_t k = 0; k < VY_MOVE_CHANGED; k++) {
        if (k == changed) break;
        vy_moved_column column = plan->columns[VY_MOVE_KEPT + k];
        if (value) {
            column.to[moved] = *(const vy_word *)((const char *)value + column.offset);
        } else {
            column.from[row] = column.from[last];
        }
    }
    if (plan->has_more) vy_move_finish(world, plan, row, value);
    return true;
}

#endif
