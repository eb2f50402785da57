/* Feeds a schema's index to the spatial module. */
#include "../change/change.h"
#include "run.h"

vy_space *vy_index_create(const vy_world *world, const vy_index *index) {
    uint32_t *sizes = vy_allocate(VY_MEMORY(world), index->column_count * sizeof *sizes);
    if (!sizes) return NULL;
    for (uint32_t k = 0; k < index->column_count; k++) sizes[k] = index->columns[k].place.size;
    vy_space_options options = {index->dimensions,   index->cell,         index->bounds,     sizes,
                                index->column_count, index->group_column, world->options.isa};
    vy_space *space = vy_space_create(&options, VY_MEMORY(world));
    vy_release(VY_MEMORY(world), sizes);
    return space;
}

static bool is_plain(const vy_binding *column) {
    return column->source == VY_BIND_ENTITIES ||
           (column->place.column_id && column->place.stride == column->place.size);
}

static size_t copy_size(const vy_binding *column, size_t items) {
    return is_plain(column) ? 0 : vy_round_up(items * column->place.size, VY_CACHE_LINE);
}

/* A column that tables do not hold as it is needed is copied to `copy`, at the span's offset. */
static const void *column_of(const vy_world *world, const vy_binding *column, vy_span span, char *copy) {
    const vy_place *place = &column->place;
    if (is_plain(column)) return (const char *)span.columns_[place->column_id] + (size_t)span.first_row_ * place->size;
    copy += (size_t)span.offset * place->size;
    for (size_t k = 0; k < span.count; k++) {
        vy_location location = {span.columns_, span.first_row_ + k};
        vy_copy(copy + k * place->size, vy_place_at(world, location, span.entities[k], place), place->size);
    }
    return copy;
}

static bool list_sources(vy_world *world, const vy_index *index) {
    const vy_query_state *state = &world->queries[index->query.id];
    size_t copies = 1;
    for (uint32_t k = 0; k < index->column_count; k++) copies += copy_size(&index->columns[k], state->count);
    if (!VY_RESERVE(VY_MEMORY(world), world->index_copies, copies)) return false;

    for (vy_iter iter = vy_query_iter(world, &index->query); vy_iter_next(&iter);) {
        const uint32_t *ranks =
            (const uint32_t *)iter.span.columns_[index->query.rank->column_id + 1] + iter.span.first_row_;
        vy_space_source source = {NULL, iter.span.count, ranks[0], state->counts_up ? NULL : ranks};
        if (!VY_PUSH(VY_MEMORY(world), world->sources, source)) return false;
        char *copy = world->index_copies.items;
        for (const vy_binding *column = index->columns; column < index->columns + index->column_count; column++) {
            if (!VY_PUSH(VY_MEMORY(world), world->source_columns, column_of(world, column, iter.span, copy)))
                return false;
            copy += copy_size(column, state->count);
        }
    }
    for (size_t k = 0; k < world->sources.count; k++)
        world->sources.items[k].columns = world->source_columns.items + k * index->column_count;
    return true;
}

void vy_index_build(vy_world *world, uint32_t index) {
    const vy_index *built = &world->directory.schema->indexes[index];
    vy_query_refresh(world, &built->query);
    world->sources.count = world->source_columns.count = 0;
    if (!list_sources(world, built)) {
        vy_note(world, VY_ERROR_MEMORY);
        world->sources.count = 0;
    }
    vy_note(world,
            vy_space_build(world->spaces[index], world->sources.items, (uint32_t)world->sources.count, world->pool));
}

const vy_space *vy_index_space(const vy_world *world, const vy_schema *schema, uint32_t index) {
    return schema == world->directory.schema ? world->spaces[index] : NULL;
}
