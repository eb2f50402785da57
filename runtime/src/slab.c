#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE
#endif
#include "slab.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "alloc.h"

#if defined(MADV_HUGEPAGE) && defined(MAP_ANONYMOUS)

/* Addresses cost nothing until they are touched, but a process may have a cap on them. */
enum { HUGE_PAGE = 2 << 20, SLAB_BYTES = 8 * HUGE_PAGE, MAX_PIECES = 64 };

struct vy_slab {
    vy_slab *next;
    char *mapping, *start;
    size_t mapped, piece_size, count;
    uint64_t taken; /* a bit for each piece */
};

static vy_slab *create(size_t piece_size) {
    size_t count = piece_size > SLAB_BYTES ? 1 : SLAB_BYTES / piece_size;
    if (count > MAX_PIECES) count = MAX_PIECES;
    size_t mapped = vy_round_up(count * piece_size, HUGE_PAGE) + HUGE_PAGE;
    vy_slab *slab = malloc(sizeof *slab);
    char *mapping = slab ? mmap(NULL, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) : MAP_FAILED;
    if (mapping == MAP_FAILED) {
        free(slab);
        return NULL;
    }
    (void)madvise(mapping, mapped, MADV_HUGEPAGE); /* small pages serve too */
    *slab = (vy_slab){NULL, mapping, mapping + -(uintptr_t)mapping % HUGE_PAGE, mapped, piece_size, count, 0};
    return slab;
}

static size_t first_free(const vy_slab *slab) {
    return ~slab->taken ? (size_t)__builtin_ctzll(~slab->taken) : MAX_PIECES;
}

void *vy_slab_take(vy_slab **slabs, size_t size) {
    size_t piece_size = vy_round_up(size, (size_t)sysconf(_SC_PAGESIZE));
    while (*slabs && ((*slabs)->piece_size != piece_size || first_free(*slabs) == (*slabs)->count))
        slabs = &(*slabs)->next;
    if (!*slabs) *slabs = create(piece_size);
    if (!*slabs) return NULL;
    size_t piece = first_free(*slabs);
    (*slabs)->taken |= UINT64_C(1) << piece;
    return (*slabs)->start + piece * piece_size;
}

void vy_slab_give_back(vy_slab **slabs, void *piece) {
    while ((uintptr_t)piece - (uintptr_t)(*slabs)->mapping >= (*slabs)->mapped) slabs = &(*slabs)->next;
    vy_slab *slab = *slabs;
    slab->taken &= ~(UINT64_C(1) << (size_t)((char *)piece - slab->start) / slab->piece_size);
    if (slab->taken) {
        (void)madvise(piece, slab->piece_size, MADV_DONTNEED);
        return;
    }
    *slabs = slab->next;
    (void)munmap(slab->mapping, slab->mapped);
    free(slab);
}

#else

void *vy_slab_take(vy_slab **slabs, size_t size) {
    (void)slabs;
    (void)size;
    return NULL;
}

void vy_slab_give_back(vy_slab **slabs, void *piece) {
    (void)slabs;
    (void)piece;
}

#endif
