/* Many searches at once. One search is a chain of cache misses and unpredictable branches, so a batch takes each stage
 * for all its searches in turn, and the processor overlaps them. */
#ifndef VOLERY_SPACE_BATCH_H
#define VOLERY_SPACE_BATCH_H

#include "search.h"
#include "volery/internal/batch.h"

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

AVX2_INLINE __m256 load_floats(const float *from) {
    return _mm256_loadu_ps(from);
}

AVX2_INLINE void store_lanes(void *to, i32x8 lanes) {
    _mm256_storeu_si256(to, (__m256i)lanes);
}

AVX2_INLINE i32x8 choose(i32x8 mask, i32x8 yes, i32x8 no) {
    return (i32x8)_mm256_blendv_epi8((__m256i)no, (__m256i)yes, (__m256i)mask);
}
#endif

#endif
