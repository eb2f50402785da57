/* `when changed`: which tables a system must see again. Writing to a table marks it dirty at once. All else that a
 * system can watch is summed up in its *sight*, which is compared with that of its last turn. So nothing depends on who
 * else has looked in between. */
#include "watch.h"

#include "../core/hash.h"
#include "../storage/query.h"
#include "../storage/store.h"
#include "rates.h"

static uint64_t sight_of(const vy_world *world, const vy_system *system) {
    const vy_query_state *queries = world->queries.by_id;
    uint64_t sight = 0;
    for (uint32_t k = 0; k < system->watched_ranks.count; k++)
        sight = vy_hash_word(sight, queries[system->watched_ranks.items[k]].order);
    for (uint32_t k = 0; k < system->watched_counts.count; k++)
        sight = vy_hash_word(sight, queries[system->watched_counts.items[k]].count);
    /* An entity that dies or loses the component leaves no dirty table behind. */
    for (uint32_t k = 0; k < system->watched_afar.count; k++) {
        uint32_t holders = 0, list = vy_component_list(world->directory.schema, system->watched_afar.items[k]);
        VY_EACH_MATCH (world, list, match) holders += match->table->count;
        sight = vy_hash_word(sight, holders);
    }
    return sight;
}

/* Whether any table of a list is dirty for the system. Those that it does not match count as seen from now on. */
static bool take_changes(const vy_world *world, const vy_system *system, uint32_t list) {
    bool changed = false;
    VY_EACH_MATCH (world, list, match) {
        vy_table *table = match->table;
        vy_table_settle_dirty(world, table);
        changed |= vy_bit(table->archetype.dirty, system->query.id);
        if (!vy_table_matches(table, &system->query)) vy_bit_clear(table->archetype.dirty, system->query.id);
    }
    return changed;
}

bool vy_watch_renew(const vy_world *world, const vy_system *system) {
    uint64_t *last = &world->rates->sights[system - world->directory.schema->systems], sight = sight_of(world, system);
    bool differs = sight != *last;
    *last = sight;
    return differs;
}

void vy_watch_begin_turn(const vy_world *world, const vy_system *system, bool by_levels) {
    uint32_t query = system->query.id;
    /* A change to a parent counts for its descendants, whatever tables they are in. */
    bool all = take_changes(world, system, query) && by_levels;
    for (uint32_t k = 0; k < system->watched_afar.count; k++)
        all |= take_changes(world, system, vy_component_list(world->directory.schema, system->watched_afar.items[k]));
    if (!vy_watch_renew(world, system) && !all) return;
    VY_EACH_MATCH (world, query, match) vy_bit_set(match->table->archetype.dirty, query);
}

static bool is_dirty(const vy_table *table, const vy_system *system) {
    return table->grew || vy_bit(table->archetype.dirty, system->query.id);
}

static bool has_changes(const vy_world *world, const vy_system *system, uint32_t list) {
    VY_EACH_MATCH (world, list, match) {
        if (is_dirty(match->table, system)) return true;
    }
    return false;
}

bool vy_watch_is_due(const vy_world *world, const vy_system *system, const vy_table *table) {
    const vy_schema *schema = world->directory.schema;
    uint32_t id = (uint32_t)(system - schema->systems);
    bool due = is_dirty(table, system) || sight_of(world, system) != world->rates->sights[id];
    for (const vy_stage *stage = schema->stages; stage < schema->stages + schema->stage_count; stage++)
        due |= stage->kind == VY_STAGE_LEVELS && stage->first == id && has_changes(world, system, system->query.id);
    for (uint32_t k = 0; k < system->watched_afar.count; k++)
        due |= has_changes(world, system, vy_component_list(schema, system->watched_afar.items[k]));
    for (uint32_t k = 0; k < system->watched_ranks.count; k++)
        due |= !vy_query_is_fresh(world, schema->queries[system->watched_ranks.items[k]]);
    for (uint32_t k = 0; k < system->watched_counts.count; k++) {
        uint32_t query = system->watched_counts.items[k];
        due |= vy_query_count(world, schema->queries[query]) != world->queries.by_id[query].count;
    }
    return due;
}

static void mark_table(const vy_world *world, const vy_task *task, vy_table *table) {
    const vy_system *system = task->block.system;
    if (!vy_task_wants(task, table)) return;
    bool picks_rows = task->filters || system->receives || system->budget_ms > 0;
    bool wrote = !picks_rows || vy_bit(table->archetype.visited, system->query.id);
    for (uint32_t k = 0; wrote && k < system->touches.count; k++)
        vy_table_touch(world, table, system->touches.items[k]);
    vy_bit_clear(table->archetype.visited, system->query.id);
    vy_bit_clear(table->archetype.dirty, system->query.id);
}

void vy_watch_end_turn(const vy_world *world, const vy_task *task, vy_table *only) {
    const vy_system *system = task->block.system;
    for (uint32_t k = 0; k < system->touches.count; k++) {
        if (world->stores.by_id[system->touches.items[k]].scene) vy_touch_all(world, system->touches.items[k]);
    }
    if (only) mark_table(world, task, only);
    if (only || system->form == VY_FORM_ONCE) return;
    VY_EACH_MATCH (world, system->query.id, match) mark_table(world, task, match->table);
}
