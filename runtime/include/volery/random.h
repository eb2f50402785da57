/* Random numbers and noise with no state: each is a hash of a key and a stream. Generated code supplies the key; give
 * each draw that should be independent its own stream. Not for cryptography. */
#ifndef VOLERY_RANDOM_H
#define VOLERY_RANDOM_H

#include "math.h"

/* A permutation of the 32-bit numbers. The constants are from the Hash Prospector project's search. */
VY_INLINE uint32_t vy_hash(uint32_t x) {
    x = (x ^ (x >> 16)) * 0x21f0aaadU;
    x = (x ^ (x >> 15)) * 0x735a2d97U;
    return x ^ (x >> 15);
}

/* A permutation of either argument while the other is fixed. Cheapest when a loop varies only `b`. */
VY_INLINE uint32_t vy_hash2(uint32_t a, uint32_t b) {
    return vy_hash((a + 1U) * 0x9e3779b9U + b); /* the golden ratio keeps the runs of nearby `a` furthest apart */
}

VY_INLINE uint32_t vy_random_bits(uint32_t key, uint32_t stream) {
    return vy_hash2(stream, key);
}

/* The top 24 bits as a number in [0, 1). SSE2 and AVX2 convert only signed integers. */
VY_INLINE float vy_unit_from_bits_(uint32_t bits) {
    return (float)(int32_t)(bits >> 8) * (1.0F / 16777216.0F);
}

/* The top 16 bits as a number in (-1, 1), symmetric about zero. */
VY_INLINE float vy_signed_from_bits_(uint32_t bits) {
    return (float)(int32_t)(bits >> 16) * (1.0F / 32768.0F) - 65535.0F / 65536.0F;
}

/* Uniform in [0, 1). */
VY_INLINE float vy_random(uint32_t key, uint32_t stream) {
    return vy_unit_from_bits_(vy_random_bits(key, stream));
}

/* Uniform from `low` to `high`; rounding can give `high` itself. */
VY_INLINE float vy_random_range(uint32_t key, uint32_t stream, float low, float high) {
    return vy_lerp(low, high, vy_random(key, stream));
}

/* From 0 to count - 1, each with a chance within 2^-32 of 1 / count. A count of 0 gives 0. */
VY_INLINE uint32_t vy_random_below(uint32_t key, uint32_t stream, uint32_t count) {
    return (uint32_t)(((uint64_t)vy_random_bits(key, stream) * count) >> 32);
}

/* Uniform on the unit circle. */
VY_INLINE vy_vec2 vy_random_direction2(uint32_t key, uint32_t stream) {
    float turns = vy_random(key, stream);
    return vy_v2(vy_cos_turns(turns), vy_sin_turns(turns));
}

/* Uniform on the unit sphere. Uses one stream: 16 bits of height, 15 of a half circle, and one for which half. */
VY_INLINE vy_vec3 vy_random_direction(uint32_t key, uint32_t stream) {
    uint32_t bits = vy_random_bits(key, stream);
    float z = vy_signed_from_bits_(bits);
    float turns = (float)(int32_t)(bits & 0xfffeU) * (1.0F / 131072.0F) - 0.25F;
    float radius = vy_flip_(vy_sqrt(1.0F - z * z), bits << 31);
    return vy_v3(radius * vy_sin_quarter_(0.25F - vy_abs(turns)), radius * vy_sin_quarter_(turns), z);
}

/* Smooth noise in [-1, 1] that eases to a new random value once for each unit of `t`, at a moment of its own for each
 * key and stream. `t` is a double so that it is as smooth after a year as at first; |t| must be below 2^51. */
VY_INLINE float vy_noise(uint32_t key, uint32_t stream, double t) {
    union {
        double value;
        uint64_t bits;
    } whole = {t + VY_ROUNDER_F64_};
    uint32_t start = vy_random_bits(key, stream);
    float shifted = (float)(t - (whole.value - VY_ROUNDER_F64_)) + vy_unit_from_bits_(start);
    float carry = shifted + VY_ROUNDER_;
    float f = (shifted - (carry - VY_ROUNDER_)) + 0.5F;
    uint32_t knot = start + (uint32_t)whole.bits + vy_bits_(carry);
    return vy_lerp(vy_signed_from_bits_(vy_hash(knot)), vy_signed_from_bits_(vy_hash(knot + 1U)),
                   f * f * (3.0F - 2.0F * f));
}

#endif
