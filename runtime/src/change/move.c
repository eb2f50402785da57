/* Makes the plans that move.h follows. */
#include "move.h"

static bool is_all_words(const vy_component *component) {
    for (uint32_t k = 0; k < component->column_count; k++) {
        if (!vy_column_in_value(&component->columns[k]) || component->columns[k].size != sizeof(vy_word)) return false;
    }
    return true;
}

void vy_move_remember(vy_world *world, vy_table *from, vy_table *to, const vy_component *component) {
    const vy_archetype *old = &from->archetype, *next = &to->archetype;
    if (!from->primary || old->word_end > VY_MOVE_KEPT || component->column_count > VY_MOVE_CHANGED) return;
    vy_move_plan *plan = vy_move_plan_for(world, from->id, component);
    plan->version = world->tables.primary_version;
    plan->component = component;
    plan->from_record = vy_record_make(0, from->id, 0);
    plan->to_record = vy_record_make(0, to->id, 0);
    plan->from = from;
    plan->to = to;
    plan->entities.from = vy_table_entities(from);
    plan->entities.to = vy_table_entities(to);
    plan->adds = next->columns[component->column_id] != NULL;
    plan->writes_value = plan->adds && !is_all_words(component);
    plan->has_more = plan->writes_value || old->word_end < old->column_count;

    vy_moved_column *column = plan->columns;
    for (uint32_t k = 1; k < old->word_end; k++) {
        uint32_t id = old->layout[k].id;
        if (next->columns[id]) *column++ = (vy_moved_column){{old->columns[id]}, next->columns[id]};
    }
    plan->kept = (uint32_t)(column - plan->columns);
    column = plan->columns + VY_MOVE_KEPT;
    for (uint32_t k = 1; k < old->word_end; k++) {
        if (!next->columns[old->layout[k].id]) *column++ = (vy_moved_column){{old->columns[old->layout[k].id]}, NULL};
    }
    for (uint32_t k = 0; plan->adds && !plan->writes_value && k < component->column_count; k++)
        *column++ =
            (vy_moved_column){{.offset = component->columns[k].offset}, next->columns[component->column_id + 1 + k]};
    plan->changed = (uint32_t)(column - plan->columns) - VY_MOVE_KEPT;
}

void vy_move_finish(const vy_world *world, const vy_move_plan *plan, size_t row, const void *value) {
    vy_table_take_other_cells(plan->from, row, plan->from->count, plan->to->archetype.columns, plan->to->count - 1);
    if (plan->writes_value)
        vy_table_write(plan->to, plan->component, value, &world->clock.now, true, plan->to->count - 1);
}
