/* The kind of index whose key is a position. A snapshot holds only its items, and restoring it sorts them again. */
#include "index.h"

static vy_space *create(const vy_world *world, const vy_index *index) {
    uint32_t *sizes = vy_allocate(VY_MEMORY(world), index->column_count * sizeof *sizes);
    if (!sizes) return NULL;
    for (uint32_t k = 0; k < index->column_count; k++) sizes[k] = index->columns[k].place.size;
    vy_space_options options = {.dimensions = index->dimensions,
                                .cell = index->cell,
                                .bounds = index->bounds,
                                .column_sizes = sizes,
                                .column_count = index->column_count,
                                .group_column = index->group_column,
                                .isa = world->options.isa,
                                .radius_column = index->radius_column};
    vy_space *space = vy_space_create(&options, VY_MEMORY(world));
    vy_release(VY_MEMORY(world), sizes);
    return space;
}

const vy_index_kind *vy_spatial_kind(void) {
    static const vy_index_kind kind = {
        .create = create,
        .destroy = vy_space_destroy,
        .fill = vy_space_build,
        .contents = vy_space_contents_of,
        .has_room = vy_space_has_room,
        .restore = vy_space_restore,
        .prepare = vy_space_prepare,
        .searches = vy_space_searches,
        .sort_searchers = vy_index_sort_searchers,
    };
    return &kind;
}
