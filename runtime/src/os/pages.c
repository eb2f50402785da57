/* Huge pages through mmap and mremap, which only Linux has. Emscripten defines their macros, so those tell nothing. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "pages.h"

#include <stdint.h>

/* The sanitizers follow malloc, and not mremap. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SANITIZED
#endif
#endif

#if defined(__linux__) && !defined(SANITIZED) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)

#include <sys/mman.h>
#include <unistd.h>

size_t vy_whole_pages(size_t size) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    return (size + page - 1) / page * page;
}

bool vy_pages_offered(void) {
    return true;
}

void *vy_pages_map(size_t size) {
    size = vy_whole_pages(size);
    char *range = mmap(NULL, size + VY_HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (range == MAP_FAILED) return NULL;
    size_t lead = -(uintptr_t)range % VY_HUGE_PAGE;
    if (lead) munmap(range, lead);
    munmap(range + lead + size, VY_HUGE_PAGE - lead);
    madvise(range + lead, size, MADV_HUGEPAGE);
    return range + lead;
}

/* It moves to another aligned range, so that its huge pages stay whole. */
void *vy_pages_grow(void *block, size_t size, size_t new_size) {
    void *target = vy_pages_map(new_size);
    if (!target || mremap(block, size, new_size, MREMAP_MAYMOVE | MREMAP_FIXED, target) == target) return target;
    munmap(target, new_size);
    return NULL;
}

void vy_pages_forget(void *start, size_t size) {
    madvise(start, size, MADV_DONTNEED);
}

void vy_pages_unmap(void *block, size_t size) {
    munmap(block, size);
}

#else

size_t vy_whole_pages(size_t size) {
    return size;
}

bool vy_pages_offered(void) {
    return false;
}

void *vy_pages_map(size_t size) {
    (void)size;
    return NULL;
}

void *vy_pages_grow(void *block, size_t size, size_t new_size) {
    (void)block, (void)size, (void)new_size;
    return NULL;
}

void vy_pages_forget(void *start, size_t size) {
    (void)start, (void)size;
}

void vy_pages_unmap(void *block, size_t size) {
    (void)block, (void)size;
}

#endif
