/* Makes and destroys entities. An entity that dies leaves its table, every store and the hierarchy together. */
#include "../storage/hierarchy.h"
#include "change.h"

static const uint32_t UNPLANNABLE = VY_TRAIT_SHARED | VY_TRAIT_TIME_IN_KEY | VY_TRAIT_STRINGS;

static vy_spawn_plan *plan_for(const vy_world *world, vy_components components) {
    uintptr_t hash = 0;
    for (uint32_t k = 0; k < components.count; k++) hash = hash * 5 + (uintptr_t)components.items[k].component / 8;
    return &world->changes->plans[(hash ^ hash / VY_PLANS) % VY_PLANS];
}

const vy_spawn_plan *vy_spawn_plan_find(const vy_world *world, vy_components components) {
    const vy_spawn_plan *plan = plan_for(world, components);
    if (plan->primary_version != world->tables.primary_version || plan->given != components.count) return NULL;
    for (uint32_t k = 0; k < components.count; k++) {
        if (plan->components[k] != components.items[k].component) return NULL;
    }
    return plan;
}

static void remember_plan(vy_world *world, const vy_edits *edits, vy_components components, vy_table *table) {
    if (edits->count > VY_PLAN_COMPONENTS || components.count > edits->count) return;
    vy_spawn_plan plan = {world->tables.primary_version, table, components.count, components.count, false, {0}};
    for (uint32_t k = 0; k < components.count; k++) plan.components[k] = components.items[k].component;
    for (size_t k = 0; k < edits->count; k++) {
        const vy_component *component = edits->items[k].component;
        if (component->storage != VY_STORAGE_TABLE || component->traits & UNPLANNABLE ||
            world->stores.by_id[component->id].hooked)
            return;
        plan.holds_ids |= (component->traits & VY_TRAIT_ENTITIES) != 0;
        uint32_t at = 0;
        while (at < plan.given && plan.components[at] != component) at++;
        if (at < plan.given) continue;
        if (plan.count == VY_PLAN_COMPONENTS) return;
        plan.components[plan.count++] = component;
    }
    *plan_for(world, components) = plan;
}

static inline void place_entity(vy_world *world, vy_entity entity, vy_table *table, uint32_t row) {
    vy_table_entities(table)[row] = entity;
    vy_record_place(world, entity, table, row);
    vy_rows_make_roots(world, (vy_rows){table, row, 1});
    world->entities.alive++;
}

static vy_status reserve(vy_world *world, vy_table *table, uint32_t count, vy_entity reserved) {
    vy_status status = reserved ? VY_OK : vy_ids_reserve(world, count);
    return status == VY_OK && !vy_table_reserve(world, table, count) ? VY_ERROR_MEMORY : status;
}

/* A store reserves for one entity at a time. So the values go in before their entities are born, while a failure can
 * still take them out again unseen. */
static bool fill_stores(vy_world *world, const vy_edits *edits, uint32_t count, vy_entity reserved) {
    uint32_t filled = 0;
    for (; filled < count; filled++) {
        vy_entity entity = reserved ? reserved : vy_id_coming(world, filled);
        if (!vy_edits_reserve_stores(world, edits, vy_index_of(entity))) break;
        vy_edits_write_stores(world, edits, entity, true);
    }
    if (filled == count) return true;
    while (filled) vy_edits_write_stores(world, edits, vy_id_coming(world, --filled), false);
    return false;
}

/* `count` is 1 when an id is reserved. */
static __attribute__((noinline)) vy_status create_rows(vy_world *world, vy_components components, uint32_t count,
                                                       vy_entity reserved, vy_entity *entities) {
    vy_edits prepared, *edits = &prepared;
    vy_status status =
        vy_edits_prepare(world, &(vy_change){.give = components, .created = world->clock.now}, true, edits);
    if (status != VY_OK || !count) return status;
    for (size_t k = 0; k < edits->count; k++) {
        if (world->stores.by_id[edits->items[k].component->id].hooked) vy_batch_commit(world);
    }
    vy_key key;
    vy_table *table = NULL;
    if (!vy_edits_key(world, edits, NULL, &key)) return VY_ERROR_MEMORY;
    status = vy_table_for_key(world, key, &table);
    if (status == VY_OK) status = reserve(world, table, count, reserved);
    if (status != VY_OK) return status;
    if (!vy_edits_in_tables(edits) && !fill_stores(world, edits, count, reserved)) return VY_ERROR_MEMORY;
    remember_plan(world, edits, components, table);

    vy_rows rows = {table, vy_table_append(world, table, count), count};
    for (uint32_t k = 0; k < count; k++) {
        vy_entity entity = reserved ? reserved : vy_id_take(world);
        place_entity(world, entity, table, rows.first + k);
        if (entities) entities[k] = entity;
    }
    vy_edits_write(world, edits, rows);
    vy_edits_write_scene(world, edits);
    vy_hooks_arrived(world, edits, rows);
    if (!reserved && world->commands->queue.count) vy_newborn_note(world, rows);
    return VY_OK;
}

vy_status vy_entities_create(vy_world *world, vy_components components, uint32_t count, vy_entity *entities) {
    return create_rows(world, components, count, 0, entities);
}

vy_status vy_entity_create(vy_world *world, vy_components components, vy_entity reserved, vy_entity *entity) {
    const vy_spawn_plan *plan = vy_spawn_plan_find(world, components);
    if (!plan) return create_rows(world, components, 1, reserved, entity);
    vy_table *table = plan->table;
    vy_status status = reserve(world, table, 1, reserved);
    if (status != VY_OK) return status;
    uint32_t row = vy_table_append(world, table, 1);
    vy_entity made = reserved ? reserved : vy_id_take(world);
    place_entity(world, made, table, row);
    for (uint32_t k = 0; k < plan->count; k++) {
        const void *value = k < components.count ? components.items[k].value : NULL;
        vy_table_write(table, plan->components[k], value ? value : plan->components[k]->type->defaults,
                       &world->clock.now, true, row);
    }
    if (entity) *entity = made;
    return VY_OK;
}

bool vy_entities_place(vy_world *world, const vy_spawn_plan *plan, vy_components components, size_t stride,
                       const vy_entity *entities, uint32_t count) {
    if (!vy_table_reserve(world, plan->table, count)) return false;
    vy_rows rows = {plan->table, vy_table_append(world, plan->table, count), count};
    for (uint32_t k = 0; k < count; k++) place_entity(world, entities[k], rows.table, rows.first + k);
    for (uint32_t k = 0; k < plan->count; k++) {
        const void *values = k < components.count ? components.items[k].value : NULL;
        vy_table_fill(rows, plan->components[k], values ? values : plan->components[k]->type->defaults,
                      values ? stride : 0, &world->clock.now, true);
    }
    return true;
}

static inline void destroy_leaf(vy_world *world, vy_entity entity, vy_rows rows, bool batched) {
    if (rows.table->archetype.hooks_deaths && vy_hooks_await_death(world, rows.table, entity)) {
        vy_batch_commit(world);
        rows = vy_row_of(world, entity);
        vy_hooks_dying(world, rows);
        batched = false;
    }
    uint32_t index = vy_index_of(entity);
    for (size_t k = 0; k < world->stores.by_entity.count; k++) {
        vy_store *store = &world->stores.by_id[world->stores.by_entity.items[k]->id];
        if (vy_store_has(store, index)) vy_store_erase(world, store, index);
    }
    if (vy_family_of(world, index)->parent != VY_NO_INDEX) vy_family_leave(world, index);
    if (batched && !vy_batch_remove(world, rows)) {
        /* A single row can always go, memory or not. */
        vy_batch_commit(world);
        rows = vy_row_of(world, entity);
        batched = false;
    }
    if (!batched) vy_table_remove_row(world, rows.table, rows.first);
    vy_id_release(world, entity);
    world->entities.alive--;
}

static __attribute__((noinline)) void destroy_tree(vy_world *world, uint32_t root, bool batched) {
    for (uint32_t index = root, done = VY_NO_INDEX; done != root;) {
        const vy_family *family = vy_family_of(world, index);
        if (family->first_child != VY_NO_INDEX) {
            index = family->first_child;
            continue;
        }
        vy_entity leaf = vy_entity_at(world, done = index);
        index = family->parent;
        destroy_leaf(world, leaf, vy_row_of(world, leaf), batched);
    }
}

void vy_entity_destroy(vy_world *world, vy_entity entity, bool batched) {
    vy_rows rows = vy_find(world, entity);
    if (!rows.table) return;
    if (vy_family_of(world, vy_index_of(entity))->first_child == VY_NO_INDEX) {
        destroy_leaf(world, entity, rows, batched);
    } else {
        destroy_tree(world, vy_index_of(entity), batched);
    }
}
