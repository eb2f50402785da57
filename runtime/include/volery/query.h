/* A schema's queries, from ordinary C. The tables that match each are cached, so there is nothing to create. */
#ifndef VOLERY_QUERY_H
#define VOLERY_QUERY_H

#include "volery/world.h"

VY_BEGIN_C

typedef struct vy_query vy_query;

/* Consecutive rows of one table that all match. game_X_columns_of(span) gives the arrays of a component. */
typedef struct vy_span {
    const vy_entity *entities;
    uint32_t count;
    uint32_t offset; /* how many entities the spans before this one held */
    uint32_t first_row_;
    void *const *columns_;
} vy_span;

/* for (vy_iter it = vy_query_iter(world, &game_Ships); vy_iter_next(&it);) use(it.span); */
typedef struct vy_iter {
    vy_span span;
    /* A structural change ends the iteration with VY_ERROR_CHANGED, and the span's pointers die with it. Make such
     * changes between vy_defer_begin and vy_defer_end. */
    vy_status status;
    const vy_world *world_;
    const vy_query *query_;
    const void *match_, *store_;
    size_t cursor_;
    uint64_t version_;
} vy_iter;

VY_API vy_iter vy_query_iter(const vy_world *world, const vy_query *query);
VY_API bool vy_iter_next(vy_iter *iter);
VY_API uint32_t vy_query_count(const vy_world *world, const vy_query *query);

/* Visits the same entities in the same places, in spans of at most VY_SPAN_ROWS, on all of the world's threads. */
enum { VY_SPAN_ROWS = 2048 };
VY_API vy_status vy_query_parallel(vy_world *world, const vy_query *query, void (*visit)(void *user, vy_span span),
                                   void *user);

/* Stores up to `capacity` of its entities in order of creation, from the one whose rank is `first`, and returns how
 * many it stored. Only a schema with a rank or an index keeps that order; any other gives 0. */
VY_API uint32_t vy_query_in_order(const vy_world *world, const vy_query *query, uint32_t first, vy_entity *entities,
                                  uint32_t capacity);

/* A number inside a component: VY_ORDER_BY(game_Body, position.y). */
typedef struct vy_order {
    const vy_component *component;
    uint32_t offset, size;
} vy_order;

static inline vy_order vy_order_(const vy_component *component, size_t offset, size_t size) {
    vy_order order = {component, (uint32_t)offset, (uint32_t)size};
    return order;
}

/* NOLINTNEXTLINE(bugprone-macro-parentheses): these are names */
#define VY_ORDER_BY(type, member) vy_order_(&type##_component, offsetof(type, member), sizeof(type##_defaults.member))

/* Stores the first `capacity` of its entities by that number, from low to high, and sets `stored` to how many. Equals
 * come by entity index, and NaNs last. The query must require the component. It moves no row. */
VY_API vy_status vy_query_sorted(const vy_world *world, const vy_query *query, vy_order order, vy_entity *entities,
                                 uint32_t capacity, uint32_t *stored);

/* Every entity that matches loses the components of `previous` that `next` lacks, and is assigned those of `next`
 * afresh. Scene components of `next` go to the scene. When all that is named has Table storage, no row is copied and a
 * failure changes nothing; otherwise each entity changes whole or not at all. */
VY_API vy_status vy_query_assign(vy_world *world, const vy_query *query, vy_components next, vy_components previous);
VY_API vy_status vy_query_add(vy_world *world, const vy_query *query, const vy_component *component, const void *value);
VY_API vy_status vy_query_remove(vy_world *world, const vy_query *query, const vy_component *component);

/* Does now what would slow a later tick: it ranks the query's entities, and sets aside memory for them to gain all of
 * these components, in place of what an earlier call set aside, and to enter any empty index that they then would. It
 * changes no result. */
VY_API vy_status vy_query_prepare(vy_world *world, const vy_query *query, vy_components components);

VY_END_C
#endif
