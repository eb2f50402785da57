/* Large blocks straight from the kernel. They grow without being copied, and ask for huge pages: with small ones, a
 * random lookup among a million entities spends most of its time walking page tables. */
#ifndef VOLERY_OS_PAGES_H
#define VOLERY_OS_PAGES_H

#include <stdbool.h>
#include <stddef.h>

enum { VY_HUGE_PAGE = 2 << 20 };

/* False where the system has no such pages, and then the rest must not be called. */
bool vy_pages_offered(void);
/* Rounds up to small pages. */
size_t vy_whole_pages(size_t size);
/* Both return a block that starts on a huge page, or null when memory runs out, and then `block` is as it was. */
void *vy_pages_map(size_t size);
void *vy_pages_grow(void *block, size_t size, size_t new_size);
/* Gives the memory of these whole pages back, and keeps their addresses. */
void vy_pages_forget(void *start, size_t size);
void vy_pages_unmap(void *block, size_t size);

#endif
