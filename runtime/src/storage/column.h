/* The memory of columns: aligned to a cache line, and each at an offset of its own in a page, which
 * follows from its column id, so that a loop over many does not evict its own lines from the L1 cache. */
#ifndef VOLERY_STORAGE_COLUMN_H
#define VOLERY_STORAGE_COLUMN_H

#include "state.h"

/* Makes `*column`, which may be null, hold `capacity` rows of `size` bytes, of which the first `count` are kept. False
 * leaves it as it was. */
bool vy_column_resize(vy_world *world, void **column, uint32_t column_id, size_t count, size_t capacity, size_t size);
void vy_column_release(vy_world *world, void *column);
/* Sets a column aside for later use, and touches its first `count` rows so that they cost no page faults then. */
bool vy_column_reserve(vy_world *world, size_t count, size_t capacity, size_t size);
void vy_columns_release_spares(vy_world *world);
/* How many bytes at each end of a column of this size a kernel may borrow, if it puts them back. */
size_t vy_column_margin(size_t bytes);

/* Writes `value` to `count` rows; a null value writes zeroes. */
void vy_column_fill(void *rows, const void *value, size_t size, size_t count);

static inline size_t vy_next_capacity(size_t capacity, size_t wanted) {
    size_t next = vy_round_up(capacity * 2 > wanted ? capacity * 2 : wanted, 16);
    return next > VY_MAX_ENTITIES ? VY_MAX_ENTITIES : next;
}

#endif
