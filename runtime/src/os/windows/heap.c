/* The aligned heap of Microsoft's C library. */
#include "../heap.h"

#include <malloc.h>

void *vy_heap_allocate(size_t size, size_t alignment) {
    return _aligned_malloc(size, alignment);
}

void *vy_heap_resize(void *block, size_t size) {
    return _aligned_realloc(block, size, _Alignof(max_align_t));
}

void vy_heap_release(void *block) {
    _aligned_free(block);
}
