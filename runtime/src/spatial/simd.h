/* SIMD vectors of four lanes, for any processor that gcc or clang knows. Each helper gives the same bits with SSE2 and
 * without it. */
#ifndef VOLERY_SPATIAL_SIMD_H
#define VOLERY_SPATIAL_SIMD_H

#include <string.h>

#include "volery/internal/grid.h"

#if defined(__SSE2__) || VY_DISPATCH
#include <immintrin.h>
#endif

typedef float f32x4 __attribute__((vector_size(16)));
typedef uint32_t u32x4 __attribute__((vector_size(16)));
typedef int32_t i32x4 __attribute__((vector_size(16)));

/* Code so marked takes on the instruction set of the function that calls it. */
#define LANES_INLINE static inline __attribute__((always_inline))

/* Lanes 0 to 3 are those of `a`, and 4 to 7 those of `b`. */
#ifdef __clang__
#define LANES_PICK(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define LANES_PICK(a, b, ...) __builtin_shuffle(a, b, (i32x4){__VA_ARGS__})
#endif

LANES_INLINE f32x4 lanes_all(float value) {
    return (f32x4){value, value, value, value};
}

LANES_INLINE f32x4 lanes_load(const void *from) {
    f32x4 lanes;
    memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

LANES_INLINE void lanes_store(void *to, f32x4 lanes) {
    memcpy(to, &lanes, sizeof lanes);
}

LANES_INLINE f32x4 lanes_select(i32x4 mask, f32x4 yes, f32x4 no) {
    return (f32x4)((mask & (i32x4)yes) | (~mask & (i32x4)no));
}

/* Functions, so that they can be passed. Both give `b` where either is NaN. */
LANES_INLINE f32x4 lanes_min(f32x4 a, f32x4 b) {
    return vy_min_lanes(a, b);
}

LANES_INLINE f32x4 lanes_max(f32x4 a, f32x4 b) {
    return vy_max_lanes(a, b);
}

/* A bit for each lane that a comparison set. */
LANES_INLINE uint32_t lanes_bits(i32x4 mask) {
#ifdef __SSE2__
    return (uint32_t)_mm_movemask_ps((__m128)mask);
#else
    mask &= (i32x4){1, 2, 4, 8};
    return (uint32_t)(mask[0] | mask[1] | mask[2] | mask[3]);
#endif
}

LANES_INLINE void lanes_transpose(f32x4 rows[4]) {
    f32x4 a = LANES_PICK(rows[0], rows[1], 0, 4, 1, 5), b = LANES_PICK(rows[2], rows[3], 0, 4, 1, 5);
    f32x4 c = LANES_PICK(rows[0], rows[1], 2, 6, 3, 7), d = LANES_PICK(rows[2], rows[3], 2, 6, 3, 7);
    rows[0] = LANES_PICK(a, b, 0, 1, 4, 5);
    rows[1] = LANES_PICK(a, b, 2, 3, 6, 7);
    rows[2] = LANES_PICK(c, d, 0, 1, 4, 5);
    rows[3] = LANES_PICK(c, d, 2, 3, 6, 7);
}

#if VY_DISPATCH
typedef uint32_t u32x8 __attribute__((vector_size(32)));
typedef int32_t i32x8 __attribute__((vector_size(32)));

#define AVX2_INLINE VY_TARGET_AVX2 LANES_INLINE

AVX2_INLINE i32x8 load_lanes(const void *from) {
    return (i32x8)_mm256_loadu_si256(from);
}

AVX2_INLINE void store_lanes(void *to, i32x8 lanes) {
    _mm256_storeu_si256(to, (__m256i)lanes);
}
#endif

#endif
