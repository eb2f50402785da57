/* The public calls that visit or change all of a query's entities. */
#include "../storage/query.h"
#include "../exec/index.h"
#include "../exec/run.h"
#include "../storage/column.h"
#include "finish.h"
#include "show_support.h"

typedef struct visiting {
    const vy_span *spans;
    void (*visit)(void *user, vy_span span);
    void *user;
} visiting;

static void visit_span(void *user, uint32_t job, uint32_t worker) {
    (void)worker;
    const visiting *self = user;
    self->visit(self->user, self->spans[job]);
}

vy_status vy_query_parallel(vy_world *world, const vy_query *query, void (*visit)(void *user, vy_span span),
                            void *user) {
    if (world->activity.running) return VY_ERROR_BUSY;
    world->executor->spans.count = 0;
    vy_iter iter = vy_query_iter(world, query);
    while (vy_iter_next(&iter)) {
        vy_span all = iter.span;
        for (uint32_t done = 0; done < all.count; done += VY_SPAN_ROWS) {
            uint32_t count = all.count - done < VY_SPAN_ROWS ? all.count - done : VY_SPAN_ROWS;
            vy_span part = {all.entities + done, count, all.offset + done, all.first_row_ + done, all.columns_};
            if (!VY_PUSH(VY_MEMORY(world), world->executor->spans, part)) return VY_ERROR_MEMORY;
        }
    }
    world->activity.running = true;
    vy_pool_run(world->executor->pool, (uint32_t)world->executor->spans.count, visit_span,
                &(visiting){world->executor->spans.items, visit, user});
    world->activity.running = false;
    return iter.status;
}

vy_status vy_query_assign(vy_world *world, const vy_query *query, vy_components next, vy_components previous) {
    if (!vy_knows_query(world, query)) return VY_ERROR_ARGUMENT;
    if (world->activity.running) return VY_ERROR_BUSY;
    vy_change change = {.give = next, .take = previous, .created = world->clock.now};
    if (world->activity.defer_depth)
        return vy_buffer_change(vy_deferred(world), VY_COMMAND_CHANGE_QUERY, 0, (vy_command_change){.of.query = query},
                                &change);
    /* The tables that the last such call retyped merge now, when running out of memory can still refuse the call. */
    vy_tables_merge(world);
    return vy_finish_call(world, world->activity.failure == VY_OK ? vy_change_query(world, query, &change)
                                                                  : world->activity.failure);
}

vy_status vy_query_add(vy_world *world, const vy_query *query, const vy_component *component, const void *value) {
    return vy_query_assign(world, query, (vy_components){&(vy_component_value){component, value}, 1}, VY_NO_COMPONENTS);
}

vy_status vy_query_remove(vy_world *world, const vy_query *query, const vy_component *component) {
    if (!vy_knows(world, component) || component->traits & VY_TRAIT_CORE) return VY_ERROR_ARGUMENT;
    return vy_query_assign(world, query, VY_NO_COMPONENTS, (vy_components){&(vy_component_value){component, NULL}, 1});
}

static bool reserve_columns(vy_world *world, const vy_table *table, const vy_component *component, size_t count,
                            size_t capacity) {
    if (component->storage != VY_STORAGE_TABLE || table->archetype.columns[component->column_id]) return true;
    for (uint32_t k = 0; k < component->column_count; k++) {
        if (!vy_column_reserve(world, count, capacity, component->columns[k].size)) return false;
    }
    return true;
}

static bool would_match(const vy_world *world, const vy_table *table, vy_components gained, const vy_query *query) {
    for (uint32_t k = 0; k < query->required.count; k++) {
        const vy_component *component = vy_component_by_id(world, query->required.items[k]);
        bool has = component->storage == VY_STORAGE_TABLE && table->archetype.columns[component->column_id];
        for (uint32_t item = 0; item < gained.count; item++) has |= gained.items[item].component == component;
        if (!has) return false;
    }
    return true;
}

static bool prepare_index(vy_world *world, const vy_query *query, vy_components gained, uint32_t index) {
    const vy_query *indexed = &world->directory.schema->indexes[index].query;
    uint32_t count = 0;
    VY_EACH_MATCH (world, query->id, match)
        count += would_match(world, match->table, gained, indexed) ? match->table->count : 0;
    return vy_kind_of_index(world, index)->prepare(world->indexes->spaces[index], count, world->executor->pool);
}

vy_status vy_query_prepare(vy_world *world, const vy_query *query, vy_components components) {
    if (!vy_knows_query(world, query) || !vy_components_known(world, components)) return VY_ERROR_ARGUMENT;
    if (world->activity.running) return VY_ERROR_BUSY;
    if (query->rank) vy_query_refresh(world, query);
    vy_columns_release_spares(world);
    VY_EACH_MATCH (world, query->id, match) {
        for (uint32_t k = 0; k < components.count; k++) {
            if (!reserve_columns(world, match->table, components.items[k].component, match->table->count,
                                 match->table->capacity))
                return VY_ERROR_MEMORY;
        }
    }
    for (uint32_t index = 0; index < world->directory.schema->index_count; index++) {
        if (!prepare_index(world, query, components, index)) return VY_ERROR_MEMORY;
    }
    return VY_OK;
}

static void reserve_table(vy_world *world, const vy_table *like, vy_components components, size_t capacity) {
    for (uint32_t k = 0; k < like->archetype.column_count; k++)
        (void)vy_column_reserve(world, capacity, capacity, like->archetype.layout[k].size);
    for (uint32_t k = 0; k < components.count; k++)
        (void)reserve_columns(world, like, components.items[k].component, capacity, capacity);
}

/* Tables pass through the smaller sizes at about the same time, so each needs memory of its own for them. */
void vy_query_prepare_tables(vy_world *world, const vy_query *query, vy_components components, const uint32_t *sizes,
                             uint32_t count) {
    const vy_match *first = world->tables.lists[query->id].first;
    for (uint32_t k = 0; first && k < count; k++) {
        for (size_t capacity = 0; capacity < sizes[k];) {
            capacity = vy_next_capacity(capacity, capacity + 1);
            reserve_table(world, first->table, components, capacity);
        }
    }
}
