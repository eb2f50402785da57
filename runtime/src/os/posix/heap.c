/* The heap of ISO C. */
#include "../heap.h"

#include <stdlib.h>

void *vy_heap_allocate(size_t size, size_t alignment) {
    return alignment <= _Alignof(max_align_t) ? malloc(size) : aligned_alloc(alignment, size);
}

void *vy_heap_resize(void *block, size_t size) {
    return realloc(block, size);
}

void vy_heap_release(void *block) {
    free(block);
}
