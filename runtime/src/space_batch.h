/* Many searches at once. One search is a chain of cache misses and unpredictable branches, so a batch takes each stage
 * for all its searches in turn, and the processor overlaps them. */
#ifndef VOLERY_SPACE_BATCH_H
#define VOLERY_SPACE_BATCH_H

#include "space_search.h"

enum {
    BATCH_STRIDE = 64, /* the most slots scanned in one step, all of which may be candidates */
    BATCH_LIST = VY_BATCH_MOST_FOUND + BATCH_STRIDE + 16,
};

typedef struct space_batch {
    const vy_space *space;
    const vy_search *searches;
    uint32_t count, limit;

    /* The exact test of each search. */
    _Alignas(VY_CACHE_LINE) float center[3][VY_BATCH_ROWS];
    float least[VY_BATCH_ROWS], most[VY_BATCH_ROWS];

    /* Candidates in order, as tags. When there are fewer than `limit`, there are no others. */
    uint32_t held[VY_BATCH_ROWS];
    uint32_t lists[VY_BATCH_ROWS][BATCH_LIST];
} space_batch;

#if VY_DISPATCH
/* Fills the batch for its close searches, and returns a bit for each of those. Needs AVX2. */
uint64_t vy_space_list_close(space_batch *batch);

/* The four words from `offset` on of eight places, as a vector for each word. */
AVX2_INLINE void load_words(const char *const places[8], size_t offset, __m256 words[4]) {
    __m256 rows[4];
    for (int k = 0; k < 4; k++) rows[k] = load_halves(places[k] + offset, places[k + 4] + offset);
    __m256 a = _mm256_shuffle_ps(rows[0], rows[1], 0x44), b = _mm256_shuffle_ps(rows[2], rows[3], 0x44);
    __m256 c = _mm256_shuffle_ps(rows[0], rows[1], 0xEE), d = _mm256_shuffle_ps(rows[2], rows[3], 0xEE);
    words[0] = _mm256_shuffle_ps(a, b, 0x88);
    words[1] = _mm256_shuffle_ps(a, b, 0xDD);
    words[2] = _mm256_shuffle_ps(c, d, 0x88);
    words[3] = _mm256_shuffle_ps(c, d, 0xDD);
}
#endif

#endif
