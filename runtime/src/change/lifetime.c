/* Makes and destroys entities. An entity that dies leaves its table, every store and the hierarchy together. */
#include "../storage/hierarchy.h"
#include "change.h"

static const uint32_t UNPLANNABLE = VY_TRAIT_SHARED | VY_TRAIT_TIME_IN_KEY | VY_TRAIT_STRINGS | VY_TRAIT_WATCHED;

static vy_spawn_plan *plan_for(vy_world *world, vy_components components) {
    uintptr_t hash = 0;
    for (uint32_t k = 0; k < components.count; k++) hash = hash * 5 + (uintptr_t)components.items[k].component / 8;
    return &world->changes->plans[(hash ^ hash / VY_PLANS) % VY_PLANS];
}

static bool plan_fits(const vy_world *world, const vy_spawn_plan *plan, vy_components components) {
    if (plan->primary_version != world->tables.primary_version || plan->given != components.count) return false;
    for (uint32_t k = 0; k < components.count; k++) {
        if (plan->components[k] != components.items[k].component) return false;
    }
    return true;
}

static void remember_plan(vy_world *world, const vy_edits *edits, vy_components components, vy_table *table) {
    if (edits->count > VY_PLAN_COMPONENTS || components.count > edits->count) return;
    vy_spawn_plan plan = {world->tables.primary_version, table, components.count, components.count, {0}};
    for (uint32_t k = 0; k < components.count; k++) plan.components[k] = components.items[k].component;
    for (size_t k = 0; k < edits->count; k++) {
        const vy_component *component = edits->items[k].component;
        if (component->storage != VY_STORAGE_TABLE || component->traits & UNPLANNABLE) return;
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
    if (world->entities.keeps_order) world->entities.births.items[world->entities.births.count++] = entity;
    world->entities.alive++;
}

static vy_status reserve(vy_world *world, vy_table *table, uint32_t count) {
    vy_status status = vy_ids_reserve(world, count);
    return status == VY_OK && !vy_table_reserve(world, table, count) ? VY_ERROR_MEMORY : status;
}

/* The id that vy_id_take will give after this one, or the first that it will give if `entity` is null. */
static vy_entity id_after(const vy_world *world, vy_entity entity) {
    uint32_t used = world->directory.record_count;
    uint32_t index = vy_index_of(entity);
    uint32_t next = !entity        ? world->entities.first_free
                    : index < used ? vy_record_row(world->directory.records[index])
                                   : index + 1;
    if (next == VY_NO_INDEX) next = used;
    return next < used ? vy_entity_at(world, next) : UINT64_C(1) << 32 | next;
}

/* A store reserves for one entity at a time. So the values go in before their entities are born, while a failure can
 * still take them out again unseen. */
static bool fill_stores(vy_world *world, const vy_edits *edits, uint32_t count, vy_entity reserved) {
    uint32_t filled = 0;
    for (vy_entity entity = 0; filled < count; filled++) {
        entity = reserved ? reserved : id_after(world, entity);
        if (!vy_edits_reserve_stores(world, edits, vy_index_of(entity))) break;
        vy_edits_write_stores(world, edits, entity, true);
    }
    if (filled == count) return true;
    for (vy_entity entity = 0; filled; filled--) {
        entity = id_after(world, entity);
        vy_edits_write_stores(world, edits, entity, false);
    }
    return false;
}

/* `count` is 1 when an id is reserved. */
static __attribute__((noinline)) vy_status create_rows(vy_world *world, vy_components components, uint32_t count,
                                                       vy_entity reserved, vy_entity *entities) {
    vy_edits prepared, *edits = &prepared;
    vy_status status =
        vy_edits_prepare(world, &(vy_change){.give = components, .created = world->clock.now}, true, edits);
    if (status != VY_OK || !count) return status;
    vy_key key;
    vy_table *table = NULL;
    if (!vy_edits_key(world, edits, NULL, &key)) return VY_ERROR_MEMORY;
    status = vy_table_for_key(world, key, &table);
    if (status == VY_OK) status = reserve(world, table, count);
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
    return VY_OK;
}

vy_status vy_entities_create(vy_world *world, vy_components components, uint32_t count, vy_entity *entities) {
    return create_rows(world, components, count, 0, entities);
}

vy_status vy_entity_create(vy_world *world, vy_components components, vy_entity reserved, vy_entity *entity) {
    const vy_spawn_plan *plan = plan_for(world, components);
    if (!plan_fits(world, plan, components)) return create_rows(world, components, 1, reserved, entity);
    vy_table *table = plan->table;
    vy_status status = reserve(world, table, 1);
    if (status != VY_OK) return status;
    uint32_t row = vy_table_append(world, table, 1);
    vy_entity made = reserved ? reserved : vy_id_take(world);
    place_entity(world, made, table, row);
    for (uint32_t k = 0; k < plan->count; k++) {
        const void *value = k < components.count ? components.items[k].value : NULL;
        vy_table_write(table, plan->components[k], value ? value : plan->components[k]->type->defaults,
                       world->clock.now, row);
    }
    if (entity) *entity = made;
    return VY_OK;
}

static void destroy_leaf(vy_world *world, vy_entity entity, vy_rows rows) {
    if (world->directory.schema->hook_count) vy_hooks_dying(world, rows);
    uint32_t index = vy_index_of(entity);
    for (size_t k = 0; k < world->stores.by_entity.count; k++) {
        vy_store *store = &world->stores.by_id[world->stores.by_entity.items[k]->id];
        if (vy_store_has(store, index)) vy_store_erase(world, store, index);
    }
    if (vy_family_of(world, index)->parent != VY_NO_INDEX) vy_family_detach(world, index);
    vy_table_remove_row(world, rows.table, rows.first);
    vy_id_release(world, entity);
    world->entities.alive--;
}

static void destroy_descendants(vy_world *world, uint32_t root) {
    for (uint32_t index = root; vy_family_of(world, root)->first_child != VY_NO_INDEX;) {
        const vy_family *family = vy_family_of(world, index);
        if (family->first_child != VY_NO_INDEX) {
            index = family->first_child;
            continue;
        }
        vy_entity leaf = vy_entity_at(world, index);
        index = family->parent;
        destroy_leaf(world, leaf, vy_find(world, leaf));
    }
}

void vy_entity_destroy(vy_world *world, vy_entity entity) {
    if (!vy_find(world, entity).table) return;
    destroy_descendants(world, vy_index_of(entity));
    destroy_leaf(world, entity, vy_find(world, entity));
}
