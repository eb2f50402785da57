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

/* Turns +Z to a unit `direction`, with Y up: a pitch, then a yaw. Straight up or down has no yaw, and zero gives the
 * identity. */
VY_INLINE vy_quat vy_quat_look(vy_vec3 direction) {
    const float nudge = 1.0F / 1125899906842624.0F; /* 2^-50: gives a vertical direction a heading */
    float level = vy_sqrt(direction.x * direction.x + direction.z * direction.z);
    /* tan(a / 2) = sin a / (1 + cos a) = (1 - cos a) / sin a gives each half angle's sine and cosine up to a factor,
     * with no root. The yaw takes the form that does not cancel. */
    float sum = level + (vy_abs(direction.z) + nudge);
    bool backwards = direction.z < 0.0F;
    float yaw_sin = vy_select(backwards, sum, direction.x);
    float yaw_cos = vy_select(backwards, direction.x, sum);
    float pitch_cos = 1.0F + level;
    float factor =
        1.0F / vy_sqrt((sum * sum + direction.x * direction.x) * (pitch_cos * pitch_cos + direction.y * direction.y));
    float rise = direction.y * factor;
    float run = pitch_cos * factor;
    return vy_quat_(0.0F - yaw_cos * rise, yaw_sin * run, yaw_sin * rise, yaw_cos * run);
}

/* sin(t a) / sin(a) as a cubic in gap = 1 - cos a. Its coefficients leave the loop when all rows share `t`. */
VY_INLINE float vy_slerp_weight_(float t, float gap) {
    float s = t * t;
    float bulge = t * (1.0F - s);
    float linear = bulge * (0.350261927F - 0.00665621227F * s);
    float square = bulge * (0.0455485061F + 0.00183222222F * s);
    float cube = bulge * (0.173615754F - 0.0671439841F * s);
    return (t + gap * linear) + (gap * gap) * (square + gap * cube);
}

/* The shortest way between unit quaternions, for `t` from 0 to 1. Within 0.001 radians of the exact rotation. */
VY_INLINE vy_quat vy_quat_slerp(vy_quat from, vy_quat to, float t) {
    float cosine = vy_quat_dot_(from, to);
    float gap = 1.0F - vy_abs(cosine);
    vy_quat a = vy_quat_scale_(from, vy_slerp_weight_(1.0F - t, gap));
    vy_quat b = vy_quat_scale_(to, vy_flip_(vy_slerp_weight_(t, gap), vy_bits_(cosine)));
    vy_quat q = vy_quat_(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
    /* The length is so near 1 that one Newton step stops it drifting, with no root or division. */
    return vy_quat_scale_(q, 1.5F - 0.5F * vy_quat_dot_(q, q));
}

#endif
