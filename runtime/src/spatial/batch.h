/* Many searches at once. One search is a chain of cache misses and unpredictable branches, so a batch takes each step
 * for all its searches before the next, and the processor overlaps them. Each search finds just what it would alone. */
#ifndef VOLERY_SPATIAL_BATCH_H
#define VOLERY_SPATIAL_BATCH_H

#include "search.h"
#include "volery/internal/batch.h"

/* Each search has a list of its candidates' items, in order, padded with the number of the payload of zeros. A list has
 * room for one candidate beyond the limit, in reserve for one that fails the exact test. `counts` has its length; when
 * that is below the limit, there are no other candidates. The lists of eight searches are interleaved. */
enum { BATCH_GROUP = 8 };

LANES_INLINE uint32_t *list_of(vy_batch *batch, size_t row) {
    return batch->lists + (row - row % BATCH_GROUP) * (batch->limit + 1) + row % BATCH_GROUP;
}

#if VY_DISPATCH
/* Fills the lists of the short-range searches. Sets a bit of `alone` for each other search, which must be made by
 * itself. Needs AVX2 and a box grid. */
void vy_space_list_short_range(vy_batch *batch, uint8_t alone[VY_BATCH_ROWS / BATCH_GROUP]);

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
