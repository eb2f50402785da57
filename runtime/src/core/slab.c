/* A slab is one mapping with a bit for each piece. It is unmapped when its last piece comes back. */
#include "slab.h"

#include <stdlib.h>

#include "../os/pages.h"
#include "alloc.h"

/* Addresses cost nothing until they are touched, but a process may have a cap on them. */
enum { SLAB_BYTES = 8 * VY_HUGE_PAGE, MAX_PIECES = 64 };

struct vy_slab {
    vy_slab *next;
    char *start;
    size_t mapped, piece_size, count;
    uint64_t taken; /* a bit for each piece */
};

static vy_slab *create(size_t piece_size) {
    size_t count = SLAB_BYTES / piece_size < MAX_PIECES ? SLAB_BYTES / piece_size : MAX_PIECES;
    size_t mapped = vy_round_up(count * piece_size, VY_HUGE_PAGE);
    vy_slab *slab = malloc(sizeof *slab);
    char *start = slab ? vy_pages_map(mapped) : NULL;
    if (!start) {
        free(slab);
        return NULL;
    }
    *slab = (vy_slab){NULL, start, mapped, piece_size, count, 0};
    return slab;
}

static size_t first_free(const vy_slab *slab) {
    return (size_t)__builtin_ctzll(~slab->taken);
}

static bool is_full(const vy_slab *slab) {
    return (size_t)__builtin_popcountll(slab->taken) == slab->count;
}

void *vy_slab_take(vy_slab **slabs, size_t size) {
    size_t piece_size = vy_whole_pages(size);
    while (*slabs && ((*slabs)->piece_size != piece_size || is_full(*slabs))) slabs = &(*slabs)->next;
    if (!*slabs) *slabs = create(piece_size);
    if (!*slabs) return NULL;
    size_t piece = first_free(*slabs);
    (*slabs)->taken |= UINT64_C(1) << piece;
    return (*slabs)->start + piece * piece_size;
}

void vy_slab_give_back(vy_slab **slabs, void *piece) {
    while ((uintptr_t)piece - (uintptr_t)(*slabs)->start >= (*slabs)->mapped) slabs = &(*slabs)->next;
    vy_slab *slab = *slabs;
    slab->taken &= ~(UINT64_C(1) << (size_t)((char *)piece - slab->start) / slab->piece_size);
    if (slab->taken) {
        vy_pages_forget(piece, slab->piece_size);
        return;
    }
    *slabs = slab->next;
    vy_pages_unmap(slab->start, slab->mapped);
    free(slab);
}
