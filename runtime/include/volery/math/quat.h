/* Rotations, right-handed, as unit quaternions. Include <volery/math.h> instead of this. */
#ifndef VOLERY_MATH_QUAT_H
#define VOLERY_MATH_QUAT_H

#include "elementary.h"
#include "vector.h"

VY_INLINE vy_quat vy_quat_(float x, float y, float z, float w) {
    vy_quat q = {x, y, z, w};
    return q;
}

VY_INLINE vy_quat vy_quat_scale_(vy_quat q, float factor) {
    return vy_quat_(q.x * factor, q.y * factor, q.z * factor, q.w * factor);
}

VY_INLINE float vy_quat_dot_(vy_quat a, vy_quat b) {
    return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w);
}

VY_INLINE vy_quat vy_quat_identity(void) {
    return vy_quat_(0.0F, 0.0F, 0.0F, 1.0F);
}

/* Turns by `b`, then by `a`. */
VY_INLINE vy_quat vy_quat_mul(vy_quat a, vy_quat b) {
    return vy_quat_(
        (a.w * b.x + a.x * b.w) + (a.y * b.z - a.z * b.y), (a.w * b.y + a.y * b.w) + (a.z * b.x - a.x * b.z),
        (a.w * b.z + a.z * b.w) + (a.x * b.y - a.y * b.x), (a.w * b.w - a.x * b.x) - (a.y * b.y + a.z * b.z));
}

/* The axis must be a unit vector. */
VY_INLINE vy_quat vy_quat_axis_angle(vy_vec3 axis, float radians) {
    vy_vec3 v = vy_scale(axis, vy_sin(0.5F * radians));
    return vy_quat_(v.x, v.y, v.z, vy_cos(0.5F * radians));
}

VY_INLINE vy_quat vy_quat_axis_turns(vy_vec3 axis, float turns) {
    vy_vec3 v = vy_scale(axis, vy_sin_turns(0.5F * turns));
    return vy_quat_(v.x, v.y, v.z, vy_cos_turns(0.5F * turns));
}

VY_INLINE vy_vec3 vy_quat_rotate(vy_quat q, vy_vec3 v) {
    vy_vec3 axis = vy_v3(q.x, q.y, q.z);
    vy_vec3 side = vy_cross(vy_add(axis, axis), v);
    return vy_add(vy_add(v, vy_scale(side, q.w)), vy_cross(axis, side));
}

/* A quaternion whose squared length is below VY_TINY_LENGTH_SQUARED gives the identity. */
VY_INLINE vy_quat vy_quat_normalize(vy_quat q) {
    float length_squared = vy_quat_dot_(q, q);
    vy_quat unit = vy_quat_scale_(q, vy_inverse_root_(length_squared));
    return vy_quat_(unit.x, unit.y, unit.z, vy_select(length_squared < VY_TINY_LENGTH_SQUARED, 1.0F, unit.w));
}

/* The unit quaternion `q * factor`, not yet multiplied out, so that work on `q` need not wait for a slow `factor`. */
typedef struct vy_scaled_quat_ {
    vy_quat q;
    float factor;
} vy_scaled_quat_;

VY_INLINE vy_scaled_quat_ vy_look_(vy_vec3 direction) {
    const float nudge = 1.0F / 1125899906842624.0F; /* 2^-50: gives a vertical direction a heading */
    float level = vy_sqrt(direction.x * direction.x + direction.z * direction.z);
    /* tan(a / 2) = sin a / (1 + cos a) = (1 - cos a) / sin a gives each half angle's sine and cosine up to a factor,
     * with no root. The yaw takes the form that does not cancel. */
    float sum = level + (vy_abs(direction.z) + nudge);
    bool backwards = direction.z < 0.0F;
    float yaw_sin = vy_select(backwards, sum, direction.x);
    float yaw_cos = vy_select(backwards, direction.x, sum);
    float pitch_sin = 0.0F - direction.y;
    float pitch_cos = 1.0F + level;
    float yaw_size = sum * sum + direction.x * direction.x;
    float pitch_size = pitch_cos * pitch_cos + pitch_sin * pitch_sin;
    vy_scaled_quat_ look = {
        vy_quat_(yaw_cos * pitch_sin, yaw_sin * pitch_cos, yaw_sin * direction.y, yaw_cos * pitch_cos),
        1.0F / vy_sqrt(yaw_size * pitch_size)};
    return look;
}

/* Turns +Z to a unit `direction`, with Y up: a pitch, then a yaw. Straight up or down has no yaw, and zero gives the
 * identity. */
VY_INLINE vy_quat vy_quat_look(vy_vec3 direction) {
    vy_scaled_quat_ look = vy_look_(direction);
    return vy_quat_scale_(look.q, look.factor);
}

/* sin(t a) / sin(a) as a cubic in cos a. Its coefficients leave the loop when all rows share `t`. */
VY_INLINE float vy_slerp_weight_(float t, float cosine) {
    float s = t * t;
    float bulge = t * (1.0F - s);
    float constant = t + bulge * (0.569426187F - 0.0719679742F * s);
    float linear = bulge * (-0.962206201F + 0.20442372F * s);
    float square = bulge * (0.566395768F - 0.19959973F * s);
    float cube = bulge * (-0.173615754F + 0.0671439841F * s);
    return (constant + cosine * linear) + (cosine * cosine) * (square + cosine * cube);
}

/* Rounds off what is below 2^-51, more cheaply than vy_snap. A part eased towards zero in every tick would otherwise
 * end as a denormal. */
VY_INLINE float vy_coarsen_(float x) {
    const float offset = 1.0F / 134217728.0F;
    return (x + offset) - offset;
}

VY_INLINE vy_quat vy_slerp_(vy_quat from, vy_quat to, float to_factor, float t) {
    float dot = vy_quat_dot_(from, to);
    float cosine = vy_abs(dot) * to_factor;
    vy_quat start = vy_quat_(vy_coarsen_(from.x), vy_coarsen_(from.y), vy_coarsen_(from.z), vy_coarsen_(from.w));
    vy_quat a = vy_quat_scale_(start, vy_slerp_weight_(1.0F - t, cosine));
    vy_quat b = vy_quat_scale_(to, vy_slerp_weight_(t, cosine) * vy_flip_(to_factor, vy_bits_(dot)));
    vy_quat q = vy_quat_(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
    /* The length is so near 1 that one Newton step stops it drifting, with no root or division. */
    return vy_quat_scale_(q, 1.5F - 0.5F * vy_quat_dot_(q, q));
}

/* The shortest way between unit quaternions, for `t` from 0 to 1. Within 0.001 radians of the exact rotation. */
VY_INLINE vy_quat vy_quat_slerp(vy_quat from, vy_quat to, float t) {
    return vy_slerp_(from, to, 1.0F, t);
}

/* vy_quat_slerp(from, vy_quat_look(direction), t), but for rounding, and faster. */
VY_INLINE vy_quat vy_quat_face(vy_quat from, vy_vec3 direction, float t) {
    vy_scaled_quat_ look = vy_look_(direction);
    return vy_slerp_(from, look.q, look.factor, t);
}

#endif
