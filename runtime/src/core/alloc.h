/* Allocation through a user's vy_allocator, and growable arrays. */
#ifndef VOLERY_ALLOC_H
#define VOLERY_ALLOC_H

#include "volery/base.h"

enum { VY_CACHE_LINE = 64 };

void *vy_allocate_aligned(const vy_allocator *allocator, size_t size, size_t alignment);
void *vy_allocate(const vy_allocator *allocator, size_t size);
void *vy_allocate_zeroed(const vy_allocator *allocator, size_t size);
void vy_release(const vy_allocator *allocator, void *memory);
/* For memory that the program will release: its own allocator, or else one whose blocks can be passed to `free`. */
const vy_allocator *vy_allocator_for_users(const vy_allocator *allocator);

#define VY_ARRAY(type)          \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

typedef VY_ARRAY(char) vy_bytes;

/* Makes room for `wanted` items in all. When memory runs out it is false, and the array is as it was. */
#define VY_RESERVE(allocator, array, wanted) \
    ((size_t)(wanted) <= (array).capacity || \
     vy_grow(allocator, &(array).items, (array).count, &(array).capacity, (size_t)(wanted), sizeof *(array).items))

#define VY_PUSH(allocator, array, item) \
    (VY_RESERVE(allocator, array, (array).count + 1) && ((array).items[(array).count++] = (item), true))

bool vy_grow(const vy_allocator *allocator, void *items, size_t count, size_t *capacity, size_t wanted, size_t size);

/* Work out in 64 bits a size that a count of entities multiplies: with 32, as on the web, it can wrap round. */
static inline bool vy_is_addressable(uint64_t size) {
    return size <= SIZE_MAX / 2;
}

static inline size_t vy_max_size(size_t a, size_t b) {
    return a > b ? a : b;
}

static inline size_t vy_round_up(size_t size, size_t step) {
    return (size + step - 1) / step * step;
}

#endif
