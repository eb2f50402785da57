/* The loops of the world's hash, for each instruction set. */
#include "hash_dot.h"

#include "../core/hash.h"

#if VY_DISPATCH
#include <immintrin.h>
#endif

#define LOOP static inline __attribute__((always_inline))

LOOP vy_sums make_keys(const uint64_t *restrict ids, uint32_t count, vy_row_keys *restrict keys) {
    uint64_t low = 0, high = 0;
    for (size_t row = 0; row < count; row++) {
        uint64_t key = vy_hash_word(0, ids[row]);
        keys->low[row] = (uint32_t)key, keys->high[row] = (uint32_t)(key >> 32);
        low += key & UINT32_MAX, high += key >> 32;
    }
    return (vy_sums){low, high};
}

LOOP vy_sums dot(const char *first, size_t stride, int32_t limit, const vy_row_keys *keys, size_t row, size_t end) {
    uint64_t low = 0, high = 0;
    for (; row < end; row++) {
        uint32_t word = vy_strip_word(first + row * stride, limit);
        low += (uint64_t)word * keys->low[row];
        high += (uint64_t)word * keys->high[row];
    }
    return (vy_sums){low, high};
}

#if VY_DISPATCH
VY_TARGET_AVX2 static vy_sums make_keys_avx2(const uint64_t *restrict ids, uint32_t count, vy_row_keys *restrict keys) {
    return make_keys(ids, count, keys);
}

VY_TARGET_AVX512 static vy_sums make_keys_avx512(const uint64_t *restrict ids, uint32_t count,
                                                 vy_row_keys *restrict keys) {
    return make_keys(ids, count, keys);
}

/* The multiplier takes every other word of a vector. Compilers shuffle to suit it, which takes twice as long as to sum
 * the even and the odd words apart. */
typedef struct products {
    __m256i even_low, odd_low, even_high, odd_high;
} products;

VY_TARGET_AVX2 LOOP __m256i load(const void *at) {
    return _mm256_loadu_si256(at);
}

/* `keys` has the four keys in the even words of each member. */
VY_TARGET_AVX2 LOOP void add_products(products *sums, const char *words, __m256i limits, products keys) {
    __m256i even = load(words);
    even |= _mm256_cmpgt_epi32(even & _mm256_set1_epi32(INT32_MAX), limits);
    __m256i odd = _mm256_srli_epi64(even, 32);
    sums->even_low = _mm256_add_epi64(sums->even_low, _mm256_mul_epu32(even, keys.even_low));
    sums->odd_low = _mm256_add_epi64(sums->odd_low, _mm256_mul_epu32(odd, keys.odd_low));
    sums->even_high = _mm256_add_epi64(sums->even_high, _mm256_mul_epu32(even, keys.even_high));
    sums->odd_high = _mm256_add_epi64(sums->odd_high, _mm256_mul_epu32(odd, keys.odd_high));
}

VY_TARGET_AVX2 LOOP uint64_t total(__m256i sums) {
    __m128i half = _mm_add_epi64(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
    return (uint64_t)half[0] + (uint64_t)half[1];
}

/* A vector holds eight rows of one word. Like the next two, it returns how many rows it took. */
VY_TARGET_AVX2 static size_t dot_singles(const vy_strip *strip, const vy_row_keys *keys, size_t count, vy_sums *sums) {
    __m256i limits = _mm256_set1_epi32(strip->limits[0]);
    products all = {0};
    size_t row = 0;
    for (; row + 8 <= count; row += 8) {
        __m256i low = load(keys->low + row), high = load(keys->high + row);
        add_products(&all, strip->first + 4 * row, limits,
                     (products){low, _mm256_srli_epi64(low, 32), high, _mm256_srli_epi64(high, 32)});
    }
    sums[0] = (vy_sums){total(_mm256_add_epi64(all.even_low, all.odd_low)),
                        total(_mm256_add_epi64(all.even_high, all.odd_high))};
    return row;
}

/* A vector holds four rows of two words. */
VY_TARGET_AVX2 static size_t dot_pairs(const vy_strip *strip, const vy_row_keys *keys, size_t count, vy_sums *sums) {
    __m256i limits = _mm256_set1_epi64x((int64_t)strip->limits[1] << 32 | strip->limits[0]);
    products all = {0};
    size_t row = 0;
    for (; row + 4 <= count; row += 4) {
        __m256i low = _mm256_cvtepu32_epi64(_mm_loadu_si128((const void *)(keys->low + row)));
        __m256i high = _mm256_cvtepu32_epi64(_mm_loadu_si128((const void *)(keys->high + row)));
        add_products(&all, strip->first + 8 * row, limits, (products){low, low, high, high});
    }
    sums[0] = (vy_sums){total(all.even_low), total(all.even_high)};
    sums[1] = (vy_sums){total(all.odd_low), total(all.odd_high)};
    return row;
}

/* A vector holds one row's words and whatever follows them, so it leaves the last rows, which nothing need follow. */
VY_TARGET_AVX2 static size_t dot_across(const vy_strip *strip, const vy_row_keys *keys, size_t count, vy_sums *sums) {
    size_t stride = strip->stride, rows = count;
    while (rows && (count - rows) * stride + 4 * strip->width < sizeof(__m256i)) rows--;
    __m256i limits = load(strip->limits);
    products all = {0};
    for (size_t row = 0; row < rows; row++) {
        __m256i low = _mm256_set1_epi32((int32_t)keys->low[row]), high = _mm256_set1_epi32((int32_t)keys->high[row]);
        add_products(&all, strip->first + row * stride, limits, (products){low, low, high, high});
    }
    const __m256i lows[] = {all.even_low, all.odd_low}, highs[] = {all.even_high, all.odd_high};
    for (size_t k = 0; k < strip->width; k++) sums[k] = (vy_sums){lows[k % 2][k / 2], highs[k % 2][k / 2]};
    return rows;
}
#endif

vy_sums vy_keys_make(vy_isa isa, const uint64_t *ids, uint32_t count, vy_row_keys *keys) {
#if VY_DISPATCH
    if (isa >= VY_ISA_AVX2) return (isa == VY_ISA_AVX2 ? make_keys_avx2 : make_keys_avx512)(ids, count, keys);
#endif
    (void)isa;
    return make_keys(ids, count, keys);
}

void vy_strip_dot(vy_isa isa, const vy_strip *strip, const vy_row_keys *keys, uint32_t count, vy_sums *sums) {
    size_t done = 0, stride = strip->stride;
#if VY_DISPATCH
    if (isa >= VY_ISA_AVX2) {
        bool pairs = stride == 8 && strip->width == 2;
        done = (stride == 4 ? dot_singles : pairs ? dot_pairs : dot_across)(strip, keys, count, sums);
    }
#endif
    (void)isa;
    for (size_t k = 0; k < strip->width && done < count; k++) {
        const char *first = strip->first + 4 * k;
        /* A constant stride lets the loop vectorise. */
        vy_sums rest = stride == 4 && !done ? dot(first, 4, strip->limits[k], keys, 0, count)
                                            : dot(first, stride, strip->limits[k], keys, done, count);
        sums[k] = done ? (vy_sums){sums[k].low + rest.low, sums[k].high + rest.high} : rest;
    }
}
