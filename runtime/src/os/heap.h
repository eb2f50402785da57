/* The C library's heap, with any alignment. Windows cannot pass an aligned block to `free`, so these stay together. */
#ifndef VOLERY_OS_HEAP_H
#define VOLERY_OS_HEAP_H

#include <stddef.h>

/* `size` is a multiple of `alignment`. */
void *vy_heap_allocate(size_t size, size_t alignment);
/* For a block with the alignment of max_align_t. Null leaves it as it was. */
void *vy_heap_resize(void *block, size_t size);
void vy_heap_release(void *block);

#endif
