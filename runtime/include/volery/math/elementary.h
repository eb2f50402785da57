/* Trigonometry, exp and log, by minimax polynomials. Include <volery/math.h> instead of this. */
#ifndef VOLERY_MATH_ELEMENTARY_H
#define VOLERY_MATH_ELEMENTARY_H

#include "scalar.h"

/* The sine of up to a quarter turn either way. The last digits are chosen so that it peaks at exactly 1. */
VY_INLINE float vy_sin_quarter_(float turns) {
    float s = turns * turns;
    return turns * (6.28318548F + s * (-41.3416786F + s * (81.6021576F + s * (-76.5746689F + s * 39.7107887F))));
}

/* An angle as a count of half turns, of which only the parity is kept, and up to a quarter turn more or less. */
typedef struct vy_angle_ {
    float rest;
    uint32_t odd; /* in the top bit */
} vy_angle_;

VY_INLINE vy_angle_ vy_reduce_turns_(float turns) {
    float halves = turns + VY_ROUNDER_ / 2;
    vy_angle_ angle = {turns - (halves - VY_ROUNDER_ / 2), vy_bits_(halves) << 31};
    return angle;
}

VY_INLINE vy_angle_ vy_reduce_radians_(float radians) {
    float halves = radians * (1 / VY_PI) + VY_ROUNDER_;
    float count = halves - VY_ROUNDER_;
    /* Pi in three parts, the first two short enough that their products are exact. */
    float rest = ((radians - count * 3.140625F) - count * 9.6893310546875e-4F) - count * -1.27951567551e-6F;
    vy_angle_ angle = {rest * (float)VY_TURNS_PER_RADIAN, vy_bits_(halves) << 31};
    return angle;
}

/* Within 2.5e-7 for |turns| < 2^21, and exact at quarter turns. Cheaper than radians. */
VY_INLINE float vy_sin_turns(float turns) {
    vy_angle_ angle = vy_reduce_turns_(turns);
    return vy_flip_(vy_sin_quarter_(angle.rest), angle.odd);
}

VY_INLINE float vy_cos_turns(float turns) {
    vy_angle_ angle = vy_reduce_turns_(turns);
    return vy_flip_(vy_sin_quarter_(0.25F - vy_abs(angle.rest)), angle.odd);
}

/* Within 4e-7 for |radians| <= 100,000. For an angle that grows without end, see vy_turns. */
VY_INLINE float vy_sin(float radians) {
    vy_angle_ angle = vy_reduce_radians_(radians);
    return vy_flip_(vy_sin_quarter_(angle.rest), angle.odd);
}

VY_INLINE float vy_cos(float radians) {
    vy_angle_ angle = vy_reduce_radians_(radians);
    return vy_flip_(vy_sin_quarter_(0.25F - vy_abs(angle.rest)), angle.odd);
}

/* Within 5e-7 for finite arguments. The origin gives zero. */
VY_INLINE float vy_atan2(float y, float x) {
    float across = vy_abs(x);
    float up = vy_abs(y);
    float larger = vy_max(across, up);
    float ratio = vy_select(larger == 0.0F, 0.0F, vy_min(up, across) / larger);
    float s = ratio * ratio;
    float angle =
        ratio *
        (1.0F + s * (-0.333316594F +
                     s * (0.199627012F +
                          s * (-0.13976562F + s * (0.0979417339F + s * (-0.0577726513F +
                                                                        s * (0.0230394229F + s * -0.00435519312F)))))));
    angle = vy_select(up > across, VY_PI / 2 - angle, angle);
    return vy_copysign(vy_select(x < 0.0F, VY_PI - angle, angle), y);
}

/* Within 6e-7. Clamps `x` to [-1, 1], which the dot product of two unit vectors can just leave. */
VY_INLINE float vy_acos(float x) {
    float a = vy_select(vy_abs(x) > 1.0F, 1.0F, vy_abs(x));
    float angle = vy_sqrt(1.0F - a) *
                  (1.57079637F +
                   a * (-0.21459423F +
                        a * (0.0888658762F +
                             a * (-0.0493161567F + a * (0.0279867426F + a * (-0.012202994F + a * 0.00267941062F))))));
    return vy_select(x < 0.0F, VY_PI - angle, angle);
}

/* Ln 2 in two parts, the first short enough that its products are exact. */
#define VY_LN2_HIGH_ 0.693145751953125F
#define VY_LN2_LOW_ 1.42860682e-6F

/* Relative error within 2e-7. Zero below -86, so never a denormal; infinity above 88.72. */
VY_INLINE float vy_exp(float x) {
    float limited = vy_select(x > 89.0F, 89.0F, x);
    float rounded = limited * 1.44269504F + VY_ROUNDER_;
    float power = rounded - VY_ROUNDER_;
    float r = (limited - power * VY_LN2_HIGH_) - power * VY_LN2_LOW_;
    float near_one =
        1.0F +
        (r +
         r * r * (0.49999994F + r * (0.166665196F + r * (0.0416683964F + r * (0.00836880226F + r * 0.00138144533F)))));
    float half_scale = vy_from_bits_((vy_bits_(rounded) + 126U) << 23); /* 2^128 itself would not fit */
    return vy_select(x < -86.0F, 0.0F, (near_one + near_one) * half_scale);
}

/* Relative error within 3e-7. Zero gives minus infinity, and a negative number NaN. */
VY_INLINE float vy_log(float x) {
    const uint32_t root_half = 0x3f3504f3U;
    const float infinity = __builtin_inff();
    bool denormal = x < 1.17549435e-38F;
    /* x = 2^power * (1 + f), with 1 + f between the roots of a half and of two. */
    uint32_t bits = vy_bits_(x * vy_select(denormal, 8388608.0F, 1.0F)) + (0x3f800000U - root_half);
    float power = (float)(int32_t)(bits >> 23) - vy_select(denormal, 150.0F, 127.0F);
    float f = vy_from_bits_((bits & 0x007fffffU) + root_half) - 1.0F;
    float tail = f * f *
                 (-0.499999911F +
                  f * (0.333339512F +
                       f * (-0.250017643F +
                            f * (0.199620172F +
                                 f * (-0.165702388F + f * (0.149183214F + f * (-0.143098503F + f * 0.0873684436F)))))));
    float result = power * VY_LN2_HIGH_ + (f + (tail + power * VY_LN2_LOW_));
    result = vy_select(x < infinity, result, x);
    return vy_select(x > 0.0F, result, vy_select(x == 0.0F, -infinity, __builtin_nanf("")));
}

#endif
