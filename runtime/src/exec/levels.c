/* Runs a system over a hierarchy, a level at a time. Its tables are kept sorted by depth, so that a level is a run of
 * rows that a kernel can use where they lie. Sorting moves only the rows that are out of place, and nothing else in the
 * runtime needs to keep that order.
 *
 * A phase that runs once a frame may not sort, or the order of rows would follow the frame rate. Each fixed tick sorts
 * for it, and if the program has changed the hierarchy since, it goes by a list of entities. So does a system that
 * needs a component in a store which few of its tables' rows have. */
#include "levels.h"

#include "../core/sort.h"
#include "../storage/hierarchy.h"
#include "../storage/part.h"
#include "run.h"

static const uint32_t *depths_of(const vy_world *world, const vy_table *table) {
    return table->archetype.columns[vy_depth_column(world)];
}

/* Where the rows that have `depth` end, from `row` on. Most runs are long, so it tests many at a time. */
static uint32_t skip_depth(const uint32_t *depths, uint32_t row, uint32_t end, uint32_t depth) {
    for (; end - row >= 16 && depths[row] == depth; row += 16) {
        uint32_t differences = 0;
        for (size_t k = 0; k < 16; k++) differences |= depths[row + k] ^ depth;
        if (differences) break;
    }
    while (row < end && depths[row] == depth) row++;
    return row;
}

/* Adds the levels that the table has once it is sorted, and lists the rows that are out of place in `from`. */
static bool find_levels(vy_world *world, vy_table *table) {
    vy_levels *self = world->levels;
    const uint32_t *depths = depths_of(world, table);
    uint32_t count = table->count, misplaced = 0;
    self->from.count = self->starts.count = 0;
    for (uint32_t row = 0, end = 0; row < count; row = end) {
        if (!VY_RESERVE(VY_MEMORY(world), self->starts, (size_t)depths[row] + 1)) return false;
        while (self->starts.count <= depths[row]) self->starts.items[self->starts.count++] = 0;
        end = skip_depth(depths, row, count, depths[row]);
        self->starts.items[depths[row]] += end - row;
    }
    if (!VY_RESERVE(VY_MEMORY(world), self->from, count)) return false;
    for (uint32_t depth = 0, row = 0; depth < self->starts.count; depth++) {
        vy_level level = {{table, row, self->starts.items[depth]}, depth};
        if (level.rows.count && !VY_PUSH(VY_MEMORY(world), self->unsorted, level)) return false;
        self->starts.items[depth] = misplaced;
        uint32_t end = row + level.rows.count;
        while ((row = skip_depth(depths, row, end, depth)) < end) self->from.items[misplaced++] = row++;
    }
    self->from.count = misplaced;
    return true;
}

/* Each level has as many misplaced rows as it lacks, so those change places among themselves. */
static bool sort_table(vy_world *world, vy_table *table) {
    vy_levels *self = world->levels;
    const uint32_t *from = self->from.items;
    if (!VY_RESERVE(VY_MEMORY(world), self->to, self->from.count)) return false;
    for (size_t k = 0; k < self->from.count; k++)
        self->to.items[k] = from[self->starts.items[depths_of(world, table)[from[k]]]++];
    return vy_table_reorder(world, table, self->to.items, from, (uint32_t)self->from.count);
}

/* Puts the levels of all tables in order of depth. */
static bool merge_levels(vy_world *world, vy_level_plan *plan) {
    vy_levels *self = world->levels;
    size_t count = self->unsorted.count;
    if (!VY_RESERVE(VY_MEMORY(world), self->sort_keys, 2 * count + 1) ||
        !VY_RESERVE(VY_MEMORY(world), plan->levels, count))
        return false;
    for (size_t k = 0; k < count; k++) self->sort_keys.items[k] = (uint64_t)self->unsorted.items[k].depth << 32 | k;
    const uint64_t *keys = vy_sort_keys(self->sort_keys.items, count, (uint32_t)world->hierarchy.families.count);
    for (size_t k = 0; k < count; k++)
        plan->levels.items[plan->levels.count++] = self->unsorted.items[(uint32_t)keys[k]];
    return true;
}

static bool list_entities(vy_world *world, const vy_query *query, vy_level_plan *plan) {
    vy_levels *self = world->levels;
    size_t count = vy_query_count(world, query), at = 0;
    if (!VY_RESERVE(VY_MEMORY(world), self->sort_keys, 2 * count + 1) ||
        !VY_RESERVE(VY_MEMORY(world), plan->listed, count))
        return false;
    for (vy_iter iter = vy_query_iter(world, query); vy_iter_next(&iter);) {
        for (uint32_t row = 0; row < iter.span.count; row++) {
            uint32_t index = vy_index_of(iter.span.entities[row]);
            self->sort_keys.items[at++] = (uint64_t)vy_family_of(world, index)->depth << 32 | index;
        }
    }
    const uint64_t *keys = vy_sort_keys(self->sort_keys.items, count, (uint32_t)world->hierarchy.families.count);
    for (uint32_t k = 0; k < count; k++) {
        vy_level level = {{NULL, k, 0}, (uint32_t)(keys[k] >> 32)};
        if ((!k || level.depth != keys[k - 1] >> 32) && !VY_PUSH(VY_MEMORY(world), plan->levels, level)) return false;
        plan->levels.items[plan->levels.count - 1].rows.count++;
        plan->listed.items[k] = vy_entity_at(world, (uint32_t)keys[k]);
    }
    return true;
}

/* Null when memory runs out. */
static const vy_level_plan *plan_levels(vy_world *world, const vy_stage *stage, bool rows_may_move) {
    const vy_schema *schema = world->directory.schema;
    const vy_query *query = &schema->systems[stage->first].query;
    vy_level_plan *plan = &world->levels->plans[stage - schema->stages];
    if (plan->hierarchy_version == world->hierarchy.version && (plan->in_place || plan->few || !rows_may_move) &&
        vy_stamps_equal(plan->stamp, vy_stamp_query(world, query)))
        return plan;

    vy_depths_refresh(world);
    plan->levels.count = world->levels->unsorted.count = 0;
    plan->few = vy_query_iter(world, query).store_ != NULL;
    plan->in_place = !plan->few;
    bool fits = true;
    for (const vy_match *match = world->tables.lists[query->id].first; match && fits && plan->in_place;
         match = match->next) {
        fits = find_levels(world, match->table);
        if (!fits || !world->levels->from.count) continue;
        plan->in_place = rows_may_move;
        fits = !rows_may_move || sort_table(world, match->table);
    }
    fits = fits && (plan->in_place ? merge_levels(world, plan) : list_entities(world, query, plan));
    plan->stamp = fits ? vy_stamp_query(world, query) : (vy_query_stamp){0};
    plan->hierarchy_version = world->hierarchy.version;
    if (!fits) vy_fail(world, VY_ERROR_MEMORY);
    return fits ? plan : NULL;
}

void vy_run_levels(vy_run *run, const vy_stage *stage, bool rows_may_move) {
    const vy_level_plan *plan = plan_levels(run->world, stage, rows_may_move);
    if (!plan) return;
    run->entities = plan->listed.items;
    for (size_t k = 0; k < plan->levels.count; k++) {
        vy_level level = plan->levels.items[k];
        if (!level.rows.table || vy_task_wants(run->tasks, level.rows.table))
            vy_run_add(run,
                       (vy_selection){.table = level.rows.table, .first = level.rows.first, .count = level.rows.count},
                       NULL);
        if (k + 1 == plan->levels.count || plan->levels.items[k + 1].depth != level.depth) vy_run_jobs(run);
    }
}

void vy_levels_sort(vy_world *world, const vy_clock *clock) {
    const vy_stage *stages = world->directory.schema->stages + clock->first_stage;
    for (const vy_stage *stage = stages; stage < stages + clock->stage_count; stage++) {
        if (stage->kind == VY_STAGE_LEVELS) plan_levels(world, stage, true);
    }
}

static bool init(vy_world *world) {
    return VY_ALLOCATE(world, world->levels->plans, world->directory.schema->stage_count);
}

static void release(vy_world *world) {
    for (uint32_t k = 0; world->levels->plans && k < world->directory.schema->stage_count; k++) {
        vy_release(VY_MEMORY(world), world->levels->plans[k].levels.items);
        vy_release(VY_MEMORY(world), world->levels->plans[k].listed.items);
    }
}

const vy_part vy_levels_part = {
    VY_POINTED_PART(levels),
    VY_MEMBERS(VY_OWNED(vy_levels, plans), VY_OWNED(vy_levels, starts), VY_OWNED(vy_levels, to),
               VY_OWNED(vy_levels, from), VY_OWNED(vy_levels, unsorted), VY_OWNED(vy_levels, sort_keys)),
    .init = init,
    .release = release,
};
