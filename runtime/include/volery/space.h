/* Searches of a spatial index. An index holds copies, made when it was built, and numbers its items from 0 in the order
 * in which their entities were created. Any number of threads may search at once. */
#ifndef VOLERY_SPACE_H
#define VOLERY_SPACE_H

#include "volery/base.h"

VY_BEGIN_C

typedef struct vy_space vy_space;

typedef enum vy_group_filter { VY_GROUP_ANY, VY_GROUP_SAME, VY_GROUP_OTHER } vy_group_filter;

/* Grid order takes cells with z outermost and x innermost, and the items of a cell by number. Of two items that are
 * equally near, the one with the lower number comes first. A fair sample favours no direction and no age. */
typedef enum vy_search_order { VY_GRID_ORDER, VY_NEAREST_FIRST, VY_FAIR_SAMPLE } vy_search_order;

/* An item is found when its squared distance from `center` is from `min_distance_squared` to radius * radius. In an
 * index with a `radius` clause, the item's own radius is added to the search's. */
typedef struct vy_search {
    vy_vec3 center; /* a 2D index ignores z */
    float radius;   /* may be infinite */
    float min_distance_squared;
    vy_group_filter filter;
    uint32_t group;
    vy_search_order order;
} vy_search;

/* Stores the first `limit` items found, in the search's order, and returns their count. */
VY_API uint32_t vy_space_search(const vy_space *space, const vy_search *search, uint32_t *items, uint32_t limit);

/* A ray, or with a `radius` the path of a moving circle or sphere. A 2D index ignores z. */
typedef struct vy_ray {
    vy_vec3 origin;
    vy_vec3 direction; /* of any length */
    float length;      /* may be infinite */
    float radius;
    vy_group_filter filter;
    uint32_t group;
} vy_ray;

typedef struct vy_hit {
    uint32_t item;
    float distance; /* along the ray to where it first touches the item; 0 if it does at its origin */
} vy_hit;

/* Stores the first `limit` items that the ray touches, by distance and then by number, and returns their count. */
VY_API uint32_t vy_space_cast(const vy_space *space, const vy_ray *ray, vy_hit *hits, uint32_t limit);

#define VY_UNROLL _Pragma("GCC unroll 32")

/* In a system with a `search` clause, runs the next statement for each number `k` below `found.count`, in a way that
 * lets the compiler vectorise the system. With a plain `k < count`, gcc would jump past the rest at the first miss. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `k` is a name */
#define VY_EACH_FOUND(k, found)                                                        \
    VY_UNROLL for (uint32_t k = 0; k < sizeof((found).items) / sizeof(*(found).items); \
                   k++) if ((k - (found).count) >> 31)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The sum of a term over all the items that a search finds, taken many items at a time. `index` is the index's C name,
 * and `item` a name by which the term sees each item. The term is a float or a struct of floats, such as a vector. It
 * is also worked out for items that were not found, and then dropped, so it must have no side effects. */
#define VY_SUM_FOUND(index, space, search, item, ...) VY_SUM_(index, space, search, item, __VA_ARGS__)

/* For generated code: the head of every vy_space. Columns are the key's axes and then the carried ones. */
typedef struct vy_space_column {
    const char *base;
    size_t stride;
    const char *sorted; /* in the grid's order, for sums */
} vy_space_column;

typedef struct vy_space_items {
    uint32_t count;
    const vy_space_column *columns;
    const uint32_t *groups; /* in the grid's order */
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
