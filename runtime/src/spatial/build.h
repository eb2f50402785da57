/* How a world makes and fills a spatial index. The index copies what it needs from the sources, so it sees no world,
 * and stays valid while they change. Any number of threads may search it, but none during a build. */
#ifndef VOLERY_SPATIAL_BUILD_H
#define VOLERY_SPATIAL_BUILD_H

#include "../core/pool.h"
#include "volery/space.h"

typedef struct vy_space_options {
    uint32_t dimensions; /* 2 or 3 */
    float cell;
    uint32_t bounds; /* cells along each axis, round the origin, with outsiders in the edge cells; 0 for no bounds */
    const uint32_t *column_sizes; /* the key's axes, which are floats, and then the carried columns */
    uint32_t column_count;
    int32_t group_column;   /* a column of 1, 2 or 4 bytes, read as unsigned; or -1 */
    vy_isa isa;             /* never VY_ISA_BEST */
    uint32_t radius_column; /* a carried float; or 0 */
} vy_space_options;

/* Consecutive rows of one table. Together, the sources hold each item from 0 to their total once. */
typedef struct vy_space_source {
    const void *const *columns;
    uint32_t count;
    uint32_t first_item;
    const uint32_t *items; /* the item of each row; null when they count up from `first_item` */
} vy_space_source;

vy_space *vy_space_create(const vy_space_options *options, const vy_allocator *allocator);
void vy_space_destroy(vy_space *space);

/* Leaves the index empty when memory runs out. Allocates only to grow. */
vy_status vy_space_build(vy_space *space, const vy_space_source *sources, uint32_t source_count, vy_pool *pool);

/* If the index is empty, allocates and touches the memory for `count` items, so that the first build has no page
 * faults. */
bool vy_space_prepare(vy_space *space, uint32_t count, vy_pool *pool);

/* Gives each of `count` positions a key by which near ones sort together: in the high half its cell, or in a large grid
 * a block of cells, and in the low half its number. Returns the highest cell. The index must not be empty. */
uint32_t vy_space_sort_keys(const vy_space *space, const vy_space_column *axes, uint32_t count, uint64_t *keys);

/* The copies of the items, from which all else follows. */
typedef struct vy_space_contents {
    const void *bytes;
    size_t size;
} vy_space_contents;

vy_space_contents vy_space_contents_of(const vy_space *space);

/* Whether these contents, of an index with the same options, can be restored with no allocation. */
bool vy_space_has_room(const vy_space *space, vy_space_contents contents, const vy_pool *pool);
vy_status vy_space_restore(vy_space *space, vy_space_contents contents, vy_pool *pool);

/* How many searches it has served since it was created. */
uint64_t vy_space_searches(const vy_space *space);

#endif
