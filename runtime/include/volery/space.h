/* Searches of a spatial index. An index holds copies, made when it was built, and numbers its items from 0 in the order
 * in which their entities were created. Any number of threads may search at once. */
#ifndef VOLERY_SPACE_H
#define VOLERY_SPACE_H

#include "volery/base.h"

VY_BEGIN_C

typedef struct vy_space vy_space;

typedef enum vy_group_filter { VY_GROUP_ANY, VY_GROUP_SAME, VY_GROUP_OTHER } vy_group_filter;

/* An item is found when its squared distance from `center` is from `min_distance_squared` to radius * radius. */
typedef struct vy_search {
    vy_vec3 center; /* a 2D index ignores z */
    float radius;   /* may be infinite */
    float min_distance_squared;
    vy_group_filter filter;
    uint32_t group;
} vy_search;

/* Stores the first `limit` items found and returns their count. Cells are scanned with z outermost and x innermost,
 * and the items of a cell in order. */
VY_API uint32_t vy_space_within(const vy_space *space, const vy_search *search, uint32_t *items, uint32_t limit);

/* vy_space_within from each of `count` centres in place of `search->center`, and faster than one at a time. Centre k
 * has the `limit` places from items[k * limit] on, and counts[k] says how many it filled. */
VY_API void vy_space_within_each(const vy_space *space, const vy_search *search, const vy_vec3 *centers, uint32_t count,
                                 uint32_t *items, uint32_t limit, uint32_t *counts);

/* Stores the `limit` nearest items, nearest first and the older first on a tie, and returns their count. */
VY_API uint32_t vy_space_nearest(const vy_space *space, const vy_search *search, uint32_t *items, uint32_t limit);

/* For generated code: the head of every vy_space. Columns are the key's axes and then the carried ones. */
typedef struct vy_space_column {
    const char *base;
    size_t stride;
} vy_space_column;

typedef struct vy_space_items {
    uint32_t count;
    const vy_space_column *columns;
} vy_space_items;

static inline uint32_t vy_space_count(const vy_space *space) {
    return ((const vy_space_items *)(const void *)space)->count;
}

static inline const void *vy_space_at(const vy_space *space, uint32_t column, uint32_t item) {
    const vy_space_column *found = &((const vy_space_items *)(const void *)space)->columns[column];
    return found->base + found->stride * item;
}

VY_END_C
#endif
