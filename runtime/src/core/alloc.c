/* Allocation through a user's allocator, or else the C library's. A failure never changes what was there. */
#include "alloc.h"

#include <stdlib.h>
#include <string.h>

#include "../os/heap.h"

void *vy_allocate_aligned(const vy_allocator *allocator, size_t size, size_t alignment) {
    if (size > SIZE_MAX / 2) return NULL;
    size = vy_round_up(size ? size : 1, alignment);
    if (allocator && allocator->allocate) return allocator->allocate(allocator->user, size, alignment);
    return vy_heap_allocate(size, alignment);
}

void *vy_allocate(const vy_allocator *allocator, size_t size) {
    return vy_allocate_aligned(allocator, size, _Alignof(max_align_t));
}

void *vy_allocate_zeroed(const vy_allocator *allocator, size_t size) {
    void *memory = vy_allocate(allocator, size);
    return memory ? memset(memory, 0, size) : NULL;
}

void vy_release(const vy_allocator *allocator, void *memory) {
    if (!memory) return;
    if (!allocator || !allocator->allocate) {
        vy_heap_release(memory);
    } else if (allocator->release) {
        allocator->release(allocator->user, memory);
    }
}

static void *plain_allocate(void *user, size_t size, size_t alignment) {
    (void)user, (void)alignment;
    return malloc(size);
}

static void plain_release(void *user, void *memory) {
    (void)user;
    free(memory);
}

const vy_allocator *vy_allocator_for_users(const vy_allocator *allocator) {
    static const vy_allocator plain = {plain_allocate, plain_release, NULL};
    return allocator && allocator->allocate ? allocator : &plain;
}

/* Keeps the first `used` bytes. Null leaves `old` as it was. */
static void *reallocate(const vy_allocator *allocator, void *old, size_t used, size_t size) {
    /* The C library moves a large block without copying it. */
    if (used && !(allocator && allocator->allocate)) return vy_heap_resize(old, size);
    void *grown = vy_allocate(allocator, size);
    if (!grown) return NULL;
    if (used) memcpy(grown, old, used);
    vy_release(allocator, old);
    return grown;
}

bool vy_grow(const vy_allocator *allocator, void *items, size_t count, size_t *capacity, size_t wanted, size_t size) {
    if (wanted > SIZE_MAX / 4 / size) return false;
    size_t next = *capacity * 2 > wanted ? *capacity * 2 : wanted;
    void *old = NULL;
    memcpy(&old, items, sizeof old);
    void *grown = reallocate(allocator, old, count * size, next * size);
    if (!grown) return false;
    memcpy(items, &grown, sizeof grown);
    *capacity = next;
    return true;
}
