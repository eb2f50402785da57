/* Exact operations on one float. Include <volery/math.h> instead of this. */
#ifndef VOLERY_MATH_SCALAR_H
#define VOLERY_MATH_SCALAR_H

#include "../base.h"

#define VY_PI 3.14159265358979323846F
#define VY_TAU 6.28318530717958647692F
/* A double, for vy_turns. */
#define VY_TURNS_PER_RADIAN 0.15915494309189533577

/* Names that end in an underscore are private. Adding one of these rounds a small number to a whole one, and leaves
 * that in the low bits of the sum. */
#define VY_ROUNDER_ 12582912.0F
#define VY_ROUNDER_F64_ 6755399441055744.0
#define VY_SIGN_ 0x80000000U

VY_INLINE uint32_t vy_bits_(float x) {
    union {
        float value;
        uint32_t bits;
    } both = {x};
    return both.bits;
}

VY_INLINE float vy_from_bits_(uint32_t bits) {
    union {
        uint32_t bits;
        float value;
    } both = {bits};
    return both.value;
}

VY_INLINE uint32_t vy_mask_(bool condition) {
    return condition ? 0xffffffffU : 0U;
}

/* Negates `x` when the top bit of `bits` is set. */
VY_INLINE float vy_flip_(float x, uint32_t bits) {
    return vy_from_bits_(vy_bits_(x) ^ (bits & VY_SIGN_));
}

/* `condition ? yes : no` by a bit mask: gcc leaves a loop scalar when a square root ends up under a `?:`. */
VY_INLINE float vy_select(bool condition, float yes, float no) {
    uint32_t mask = vy_mask_(condition);
    return vy_from_bits_((vy_bits_(yes) & mask) | (vy_bits_(no) & ~mask));
}

/* vy_min and vy_max give `b` when either is NaN. */
VY_INLINE float vy_min(float a, float b) {
    return a < b ? a : b;
}

VY_INLINE float vy_max(float a, float b) {
    return a > b ? a : b;
}

/* NaN gives `low`. */
VY_INLINE float vy_clamp(float x, float low, float high) {
    return vy_min(vy_max(x, low), high);
}

VY_INLINE float vy_abs(float x) {
    return __builtin_fabsf(x);
}

VY_INLINE float vy_copysign(float magnitude, float sign) {
    return __builtin_copysignf(magnitude, sign);
}

VY_INLINE float vy_lerp(float from, float to, float t) {
    return from + (to - from) * t;
}

VY_INLINE float vy_sqrt(float x) {
    return __builtin_sqrtf(x);
}

VY_INLINE float vy_floor(float x) {
    float size = vy_abs(x);
    float rounder = vy_select(size < 8388608.0F, 8388608.0F, 0.0F); /* larger floats are whole already */
    float nearest = vy_copysign((size + rounder) - rounder, x);
    return nearest - vy_select(nearest > x, 1.0F, 0.0F);
}

/* Rounds towards zero and saturates. NaN gives 0. */
VY_INLINE int32_t vy_to_i32(float x) {
    const float limit = 2147483648.0F;
    uint32_t inside = (uint32_t)(int32_t)vy_select(vy_abs(x) < limit, x, 0.0F);
    return (int32_t)(inside | (vy_mask_(x >= limit) & ~VY_SIGN_) | (vy_mask_(x <= -limit) & VY_SIGN_));
}

/* Zero for anything smaller than 1e-15, so that a damped value and its square never become slow denormals. */
VY_INLINE float vy_snap(float x) {
    return vy_select(vy_abs(x) < 1e-15F, 0.0F, x);
}

/* turns - floor(turns), from 0 to 1, for |turns| < 2^51. An angle formed in double and passed through this is as exact
 * after a day as at first. */
VY_INLINE float vy_turns(double turns) {
    float offset = (float)(turns - ((turns + VY_ROUNDER_F64_) - VY_ROUNDER_F64_));
    return offset + vy_select(offset < 0.0F, 1.0F, 0.0F);
}

#endif
