/* Releases and regains the handles of a whole world: see handles.h. */
#include "handles.h"

#include "../exec/run.h"
#include "../storage/value.h"

static bool clear_leaf(void *value, const vy_type *type, size_t offset) {
    if (type->kind == VY_KIND_OPAQUE) memset((char *)value + offset, 0, type->size);
    return true;
}

static void clear_values(const vy_type *type, char *values, size_t count) {
    for (size_t k = 0; type->kind >= VY_KIND_OPAQUE && k < count; k++)
        vy_value_walk(type, values + k * type->size, 0, clear_leaf, values + k * type->size);
}

void vy_handles_clear(vy_world *world, const vy_component *component, vy_rows rows) {
    if (component->storage != VY_STORAGE_TABLE) {
        const vy_entity *entities = vy_table_entities(rows.table) + rows.first;
        for (uint32_t k = 0; k < rows.count; k++) {
            void *value = vy_store_find(&world->stores.by_id[component->id], vy_index_of(entities[k]));
            if (value) clear_values(component->type, value, 1);
        }
        return;
    }
    void *const *columns = rows.table->archetype.columns + component->column_id;
    for (uint32_t k = 0; columns[0] && k < component->column_count; k++) {
        const vy_column *column = &component->columns[k];
        if (vy_column_in_value(column))
            clear_values(column->type, (char *)columns[1 + k] + (size_t)rows.first * column->size, rows.count);
    }
}

/* Null unless it is an `on add` or `on remove` hook of a component that owns handles. */
static const vy_component *owner_of(const vy_world *world, const vy_hook *hook) {
    if (hook->trigger != VY_ON_ADD && hook->trigger != VY_ON_REMOVE) return NULL;
    const vy_component *component = vy_component_by_id(world, hook->component);
    return component->traits & VY_TRAIT_OWNS_HANDLES ? component : NULL;
}

const vy_system *vy_handles_unready_hook(const vy_world *world) {
    const vy_schema *schema = world->directory.schema;
    for (const vy_hook *hook = schema->hooks; hook && hook < schema->hooks + schema->hook_count; hook++) {
        const vy_system *system = &schema->systems[hook->system];
        if (owner_of(world, hook) && !vy_has_resources(world, system)) return system;
    }
    return NULL;
}

/* Runs a hook on all that have the component, or with null clears their handles. */
static void visit_holders(vy_world *world, const vy_component *component, const vy_system *hook) {
    const vy_store *store = &world->stores.by_id[component->id];
    if (component->storage == VY_STORAGE_SPARSE) {
        for (size_t k = 0; k < store->count; k++) {
            vy_rows row = vy_row_of(world, store->entities[k]);
            hook ? vy_run_hook(world, hook, row) : vy_handles_clear(world, component, row);
        }
        return;
    }
    for (vy_table *table = world->tables.first; table; table = table->next) {
        vy_rows rows = {table, 0, table->count};
        hook ? vy_run_hook(world, hook, rows) : vy_handles_clear(world, component, rows);
    }
}

static void run_hooks(vy_world *world, vy_trigger trigger) {
    const vy_schema *schema = world->directory.schema;
    for (const vy_hook *hook = schema->hooks; hook && hook < schema->hooks + schema->hook_count; hook++) {
        const vy_component *owner = hook->trigger == trigger ? owner_of(world, hook) : NULL;
        if (owner) visit_holders(world, owner, &schema->systems[hook->system]);
    }
}

void vy_handles_release_all(vy_world *world) {
    run_hooks(world, VY_ON_REMOVE);
}

void vy_handles_regain_all(vy_world *world) {
    const vy_schema *schema = world->directory.schema;
    for (uint32_t id = 0; id < schema->component_count; id++) {
        if (schema->components[id]->traits & VY_TRAIT_OWNS_HANDLES) visit_holders(world, schema->components[id], NULL);
    }
    run_hooks(world, VY_ON_ADD);
}
