/* Hands each index's columns to the code of its kind, and rolls indexes back. */
#include "index.h"

#include "../storage/query.h"
#include "../storage/store.h"
#include "run.h"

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
    const vy_query_state *state = &world->queries.by_id[index->query.id];
    size_t copies = 1;
    for (uint32_t k = 0; k < index->column_count; k++) {
        const vy_binding *column = &index->columns[k];
        if (!is_plain(column) && !vy_is_addressable(copies + (uint64_t)state->count * column->place.size)) return false;
        copies += copy_size(column, state->count);
    }
    if (!VY_RESERVE(VY_MEMORY(world), world->indexes->copies, copies)) return false;

    for (vy_iter iter = vy_query_iter(world, &index->query); vy_iter_next(&iter);) {
        const uint32_t *ranks =
            (const uint32_t *)iter.span.columns_[index->query.rank->column_id + 1] + iter.span.first_row_;
        vy_space_source source = {NULL, iter.span.count, ranks[0], state->counts_up ? NULL : ranks};
        if (!VY_PUSH(VY_MEMORY(world), world->indexes->sources, source)) return false;
        char *copy = world->indexes->copies.items;
        for (const vy_binding *column = index->columns; column < index->columns + index->column_count; column++) {
            if (!VY_PUSH(VY_MEMORY(world), world->indexes->source_columns, column_of(world, column, iter.span, copy)))
                return false;
            copy += copy_size(column, state->count);
        }
    }
    for (size_t k = 0; k < world->indexes->sources.count; k++)
        world->indexes->sources.items[k].columns = world->indexes->source_columns.items + k * index->column_count;
    return true;
}

static void build(vy_world *world, uint32_t index) {
    const vy_index *built = &world->directory.schema->indexes[index];
    vy_query_refresh(world, &built->query);
    world->indexes->sources.count = world->indexes->source_columns.count = 0;
    if (!list_sources(world, built)) {
        vy_fail(world, VY_ERROR_MEMORY);
        world->indexes->sources.count = 0;
    }
    vy_fail(world, built->kind()->fill(world->indexes->spaces[index], world->indexes->sources.items,
                                       (uint32_t)world->indexes->sources.count, world->executor->pool));
}

const vy_space *vy_index_space(const vy_world *world, const vy_schema *schema, uint32_t index) {
    return schema == world->directory.schema ? world->indexes->spaces[index] : NULL;
}

static bool init(vy_world *world) {
    const vy_schema *schema = world->directory.schema;
    vy_indexes *indexes = world->indexes;
    bool fits = VY_ALLOCATE(world, indexes->spaces, schema->index_count) &&
                VY_ALLOCATE(world, indexes->rebuilt, schema->index_count);
    for (uint32_t k = 0; fits && k < schema->index_count; k++) {
        indexes->spaces[k] = schema->indexes[k].kind()->create(world, &schema->indexes[k]);
        fits = indexes->spaces[k] != NULL;
    }
    return fits;
}

static void release(vy_world *world) {
    for (uint32_t k = 0; world->indexes->spaces && k < world->directory.schema->index_count; k++)
        vy_kind_of_index(world, k)->destroy(world->indexes->spaces[k]);
}

/* An index that has too little room is replaced, since preparing must leave it as it is. */
static void pass_space(vy_pass *pass, uint32_t index) {
    vy_world *world = pass->world;
    vy_space **space = &world->indexes->spaces[index], **rebuilt = &world->indexes->rebuilt[index];
    vy_pool *pool = world->executor->pool;
    const vy_index_kind *kind = vy_kind_of_index(world, index);
    vy_space_contents contents = kind->contents(*space);
    contents.size = vy_pass_count(pass, contents.size);
    contents.bytes = vy_pass_note(pass, contents.bytes, contents.size);
    if (pass->purpose == VY_PREPARE && !kind->has_room(*space, contents, pool)) {
        *rebuilt = kind->create(world, &world->directory.schema->indexes[index]);
        pass->failed = !*rebuilt || kind->restore(*rebuilt, contents, pool) != VY_OK;
    } else if (pass->purpose == VY_RESTORE && *rebuilt) {
        vy_space *old = *space;
        *space = *rebuilt;
        *rebuilt = old;
    } else if (pass->purpose == VY_RESTORE) {
        (void)kind->restore(*space, contents, pool);
    }
}

static void roll_back(vy_pass *pass) {
    for (uint32_t k = 0; k < pass->world->directory.schema->index_count && !pass->failed; k++) pass_space(pass, k);
}

static void end_rollback(vy_world *world) {
    for (uint32_t k = 0; k < world->directory.schema->index_count; k++) {
        vy_kind_of_index(world, k)->destroy(world->indexes->rebuilt[k]);
        world->indexes->rebuilt[k] = NULL;
    }
}

const vy_indexer *vy_schema_indexer(void) {
    static const vy_indexer indexer = {init, release, roll_back, end_rollback, build};
    return &indexer;
}
