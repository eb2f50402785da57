#include "../command/command.h"
#include "../exec/run.h"
#include "column.h"

static bool knows_query(const vy_world *world, const vy_query *query) {
    const vy_schema *schema = world->directory.schema;
    return query && query->id < schema->query_count && schema->queries[query->id] == query;
}

vy_iter vy_query_iter(const vy_world *world, const vy_query *query) {
    return (vy_iter){.status = knows_query(world, query) ? VY_OK : VY_ERROR_ARGUMENT,
                     .world_ = world,
                     .query_ = query,
                     .table_ = world->first_table,
                     .version_ = world->structure};
}

static uint32_t skip_while(const vy_iter *iter, const vy_table *table, uint32_t row, bool matching) {
    if (!iter->query_->mixed) return matching ? table->count : row;
    const vy_entity *entities = vy_table_entities(table);
    while (row < table->count && vy_stores_match(iter->world_, iter->query_, entities[row]) == matching) row++;
    return row;
}

bool vy_iter_next(vy_iter *iter) {
    if (iter->status == VY_OK && iter->version_ != iter->world_->structure) iter->status = VY_ERROR_CHANGED;
    uint32_t row = iter->span.first_row_ + iter->span.count;
    uint32_t offset = iter->span.offset + iter->span.count;
    for (const vy_table *table = iter->status == VY_OK ? iter->table_ : NULL; table; table = table->next, row = 0) {
        if (!vy_table_matches(table, iter->query_)) continue;
        row = skip_while(iter, table, row, false);
        if (row == table->count) continue;
        uint32_t count = skip_while(iter, table, row, true) - row;
        iter->span = (vy_span){vy_table_entities(table) + row, count, offset, row, table->label.columns};
        iter->table_ = table;
        return true;
    }
    iter->span = (vy_span){.offset = offset};
    iter->table_ = NULL;
    return false;
}

uint32_t vy_query_count(const vy_world *world, const vy_query *query) {
    vy_iter iter = vy_query_iter(world, query);
    while (vy_iter_next(&iter)) continue;
    return iter.span.offset;
}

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
    if (world->running) return VY_ERROR_BUSY;
    world->spans.count = 0;
    vy_iter iter = vy_query_iter(world, query);
    while (vy_iter_next(&iter)) {
        vy_span all = iter.span;
        for (uint32_t done = 0; done < all.count; done += VY_SPAN_ROWS) {
            uint32_t count = all.count - done < VY_SPAN_ROWS ? all.count - done : VY_SPAN_ROWS;
            vy_span part = {all.entities + done, count, all.offset + done, all.first_row_ + done, all.columns_};
            if (!VY_PUSH(VY_MEMORY(world), world->spans, part)) return VY_ERROR_MEMORY;
        }
    }
    world->running = true;
    vy_pool_run(world->pool, (uint32_t)world->spans.count, visit_span, &(visiting){world->spans.items, visit, user});
    world->running = false;
    return iter.status;
}

uint32_t vy_query_in_order(const vy_world *world, const vy_query *query, uint32_t first, vy_entity *entities,
                           uint32_t capacity) {
    uint32_t rank = 0;
    uint32_t stored = 0;
    for (size_t k = 0, count = knows_query(world, query) ? world->births.count : 0; k < count && stored < capacity;
         k++) {
        vy_entity entity = world->births.items[k];
        const vy_table *table = vy_find(world, entity).table;
        if (!table || !vy_table_matches(table, query) || (query->mixed && !vy_stores_match(world, query, entity)))
            continue;
        if (rank++ >= first) entities[stored++] = entity;
    }
    return stored;
}

vy_status vy_query_assign(vy_world *world, const vy_query *query, vy_components next, vy_components previous) {
    if (!knows_query(world, query)) return VY_ERROR_ARGUMENT;
    if (world->running) return VY_ERROR_BUSY;
    vy_change change = {.give = next, .take = previous, .created = world->now};
    if (world->defer) return vy_defer(world, (vy_command){.kind = VY_COMMAND_CHANGE_QUERY, .of.query = query}, &change);
    /* The tables that the last such call relabelled merge now, when running out of memory can still refuse the call. */
    vy_tables_merge(world);
    return vy_settle(world, world->failure == VY_OK ? vy_change_query(world, query, &change) : world->failure);
}

static bool reserve_columns(vy_world *world, const vy_table *table, const vy_component *component) {
    if (component->storage != VY_STORAGE_TABLE || table->label.columns[component->column_id]) return true;
    for (uint32_t k = 0; k < component->column_count; k++) {
        size_t size = component->columns[k].size;
        if (!vy_column_reserve(world, table->count * size, table->capacity * size)) return false;
    }
    return true;
}

static bool would_match(const vy_world *world, const vy_table *table, vy_components gained, const vy_query *query) {
    for (uint32_t k = 0; k < query->required.count; k++) {
        const vy_component *component = vy_component_by_id(world, query->required.items[k]);
        bool has = component->storage == VY_STORAGE_TABLE && table->label.columns[component->column_id];
        for (uint32_t item = 0; item < gained.count; item++) has |= gained.items[item].component == component;
        if (!has) return false;
    }
    return true;
}

static bool prepare_index(vy_world *world, const vy_query *query, vy_components gained, uint32_t index) {
    const vy_query *indexed = &world->directory.schema->indexes[index].query;
    uint32_t count = 0;
    for (const vy_table *table = world->first_table; table; table = table->next) {
        if (vy_table_matches(table, query) && would_match(world, table, gained, indexed)) count += table->count;
    }
    return vy_space_prepare(world->spaces[index], count, world->pool);
}

vy_status vy_query_prepare(vy_world *world, const vy_query *query, vy_components components) {
    if (!knows_query(world, query) || !vy_components_known(world, components)) return VY_ERROR_ARGUMENT;
    if (world->running) return VY_ERROR_BUSY;
    if (query->rank) vy_query_refresh(world, query);
    vy_columns_release_spares(world);
    for (const vy_table *table = world->first_table; table; table = table->next) {
        for (uint32_t k = 0; vy_table_matches(table, query) && k < components.count; k++) {
            if (!reserve_columns(world, table, components.items[k].component)) return VY_ERROR_MEMORY;
        }
    }
    for (uint32_t index = 0; index < world->directory.schema->index_count; index++) {
        if (!prepare_index(world, query, components, index)) return VY_ERROR_MEMORY;
    }
    return VY_OK;
}

vy_status vy_query_add(vy_world *world, const vy_query *query, const vy_component *component, const void *value) {
    return vy_query_assign(world, query, (vy_components){&(vy_component_value){component, value}, 1}, VY_NO_COMPONENTS);
}

vy_status vy_query_remove(vy_world *world, const vy_query *query, const vy_component *component) {
    if (!vy_knows(world, component) || component->traits & VY_TRAIT_CORE) return VY_ERROR_ARGUMENT;
    return vy_query_assign(world, query, VY_NO_COMPONENTS, (vy_components){&(vy_component_value){component, NULL}, 1});
}
