/* Decides which hooks a change sets off. Hooks run in the schema's order, each over all of the change's rows. */
#include "../exec/run.h"
#include "../storage/hierarchy.h"
#include "handles.h"

static const vy_edit *edit_of(const vy_edits *edits, uint32_t component) {
    for (size_t k = 0; k < edits->count; k++) {
        if (edits->items[k].component->id == component) return &edits->items[k];
    }
    return NULL;
}

static bool edits_are_watched(const vy_edits *edits) {
    uint32_t traits = 0;
    for (size_t k = 0; k < edits->count; k++) traits |= edits->items[k].component->traits;
    return traits & VY_TRAIT_WATCHED;
}

static bool edits_end_match(const vy_edits *edits, const vy_query *query) {
    for (size_t k = 0; k < edits->count; k++) {
        const vy_edit *edit = &edits->items[k];
        if (vy_edit_gives(edits, edit) && vy_ids_have(query->excluded, edit->component->id)) return true;
        if (!edit->value && vy_ids_have(query->required, edit->component->id)) return true;
    }
    return false;
}

/* An entity whose `on init` hooks have run has an internal tag. The last VY_ON_STOP hook names the system that gives
 * that tag, and stands for taking it away. */
static void fire(vy_world *world, const vy_system *system, vy_rows rows) {
    if (!system->marks) {
        vy_run_hook(world, system, rows);
        return;
    }
    const vy_entity *entities = vy_table_entities(rows.table) + rows.first;
    for (uint32_t k = 0; k < rows.count; k++)
        vy_store_erase(world, &world->stores.by_id[system->marks->id], vy_index_of(entities[k]));
}

void vy_hooks_leaving(vy_world *world, const vy_edits *edits, vy_rows rows) {
    const vy_schema *schema = world->directory.schema;
    for (uint32_t k = 0, count = edits_are_watched(edits) ? schema->hook_count : 0; k < count; k++) {
        const vy_hook *hook = &schema->hooks[k];
        const vy_system *system = &schema->systems[hook->system];
        const vy_edit *edit = hook->trigger == VY_ON_REMOVE ? edit_of(edits, hook->component) : NULL;
        bool goes = edit && (!edit->value || (edit->had && vy_edit_renews_handles(edits, edit)));
        if (goes || (hook->trigger == VY_ON_STOP && edits_end_match(edits, &system->query))) {
            fire(world, system, rows);
        }
    }
}

void vy_hooks_arrived(vy_world *world, const vy_edits *edits, vy_rows rows) {
    const vy_schema *schema = world->directory.schema;
    if (edits->how == VY_GIVE_COPY || !edits_are_watched(edits)) return;
    for (const vy_edit *edit = edits->items; edit < edits->items + edits->count; edit++) {
        if (vy_edit_renews_handles(edits, edit)) vy_handles_clear(world, edit->component, rows);
    }
    for (uint32_t k = 0; k < schema->hook_count; k++) {
        const vy_hook *hook = &schema->hooks[k];
        const vy_edit *edit =
            hook->trigger == VY_ON_ADD || hook->trigger == VY_ON_SET ? edit_of(edits, hook->component) : NULL;
        if (edit && vy_edit_gives(edits, edit) &&
            (hook->trigger == VY_ON_SET || !edit->had || vy_edit_renews_handles(edits, edit))) {
            fire(world, &schema->systems[hook->system], rows);
        }
    }
}

/* The answer decides the order of rows, so it must not ask whether a system has started the entity: frames do that. */
bool vy_hooks_await_death(const vy_world *world, const vy_table *table, vy_entity entity) {
    const vy_schema *schema = world->directory.schema;
    for (const vy_hook *hook = schema->hooks; hook && hook < schema->hooks + schema->hook_count; hook++) {
        const vy_system *system = &schema->systems[hook->system];
        if ((hook->trigger == VY_ON_REMOVE || hook->trigger == VY_ON_STOP) && !system->marks &&
            vy_table_matches(table, &system->query) &&
            (hook->trigger == VY_ON_STOP || !system->query.mixed || vy_stores_match(world, &system->query, entity))) {
            return true;
        }
    }
    return false;
}

void vy_hooks_dying(vy_world *world, vy_rows rows) {
    const vy_schema *schema = world->directory.schema;
    for (uint32_t k = 0; k < schema->hook_count; k++) {
        const vy_hook *hook = &schema->hooks[k];
        if (hook->trigger == VY_ON_REMOVE || hook->trigger == VY_ON_STOP)
            fire(world, &schema->systems[hook->system], rows);
    }
}

static uint32_t first_leaf(const vy_world *world, uint32_t index) {
    while (vy_family_of(world, index)->first_child != VY_NO_INDEX) index = vy_family_of(world, index)->first_child;
    return index;
}

/* In the order of vy_entity_destroy. */
static void descendants_dying(vy_world *world, uint32_t root) {
    for (uint32_t index = first_leaf(world, root); index != root;) {
        vy_rows row = vy_row_of(world, vy_entity_at(world, index));
        if (row.table->archetype.hooks_deaths) vy_hooks_dying(world, row);
        const vy_family *family = vy_family_of(world, index);
        index = family->next == VY_NO_INDEX ? family->parent : first_leaf(world, family->next);
    }
}

static bool is_root(const vy_world *world, uint32_t index) {
    return vy_family_of(world, index)->parent == VY_NO_INDEX;
}

static void roots_dying(vy_world *world, vy_table *table) {
    for (uint32_t first = 0, end = 0; first < table->count; first = ++end) {
        while (end < table->count && is_root(world, vy_index_of(vy_table_entities(table)[end]))) end++;
        if (end > first) vy_hooks_dying(world, (vy_rows){table, first, end - first});
    }
}

void vy_hooks_all_dying(vy_world *world) {
    vy_table *table = world->tables.first;
    while (table && !table->archetype.hooks_deaths) table = table->next;
    for (uint32_t index = 0; table && index < world->hierarchy.families.count; index++) {
        if (is_root(world, index)) descendants_dying(world, index);
    }
    for (; table; table = table->next) {
        if (table->archetype.hooks_deaths) roots_dying(world, table);
    }
}

void vy_hooks_world(vy_world *world, vy_trigger trigger) {
    const vy_schema *schema = world->directory.schema;
    for (uint32_t k = 0; k < schema->hook_count; k++) {
        if (schema->hooks[k].trigger != trigger || world->clock.inits[k]) continue;
        world->clock.inits[k] = trigger == VY_ON_WORLD_INIT;
        vy_run_hook(world, &schema->systems[schema->hooks[k].system], (vy_rows){0});
    }
}
