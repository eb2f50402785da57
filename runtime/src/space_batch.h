/* Many searches at once. One search is a chain of cache misses and unpredictable branches, so a batch takes each stage
 * for all its searches in turn, and the processor overlaps them. */
#ifndef VOLERY_SPACE_BATCH_H
#define VOLERY_SPACE_BATCH_H

#include "space_search.h"

/* A search's list holds candidates in order, and then the number of the record of zeros. It has one place more than the
 * limit, for a stand-in. `counts` has its length; when that is below the limit, there are no other candidates.
 * The lists of eight searches are interleaved. */
enum { BATCH_GROUP = 8 };

LANES_INLINE uint32_t *list_of(vy_batch *batch, size_t row) {
    return batch->lists + (row - row % BATCH_GROUP) * (batch->limit + 1) + row % BATCH_GROUP;
}

#if VY_DISPATCH
/* Fills the lists of the close searches, and sets `alone` for the others. Needs AVX2 and outlines. */
void vy_space_list_close(vy_batch *batch, uint8_t alone[VY_BATCH_ROWS / BATCH_GROUP]);

AVX2_INLINE i32x8 load_lanes(const void *from) {
    return (i32x8)_mm256_loadu_si256(from);
}

AVX2_INLINE void store_lanes(void *to, i32x8 lanes) {
    _mm256_storeu_si256(to, (__m256i)lanes);
}

AVX2_INLINE i32x8 choose(i32x8 mask, i32x8 yes, i32x8 no) {
    return (i32x8)_mm256_blendv_epi8((__m256i)no, (__m256i)yes, (__m256i)mask);
}

AVX2_INLINE __m256 load_halves(const void *low, const void *high) {
    return _mm256_insertf128_ps(_mm256_castps128_ps256(lanes_load(low)), lanes_load(high), 1);
}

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

/* Four words of each of the eight searches from `first` on. */
AVX2_INLINE void load_searches(const vy_batch *batch, size_t first, size_t offset, __m256 words[4]) {
    const char *places[8];
    for (size_t k = 0; k < 8; k++) places[k] = (const char *)&batch->searches[first + k];
    load_words(places, offset, words);
}
#endif

#endif
