/* Vectors and colours. vec3 has the short names. Include <volery/math.h> instead of this. */
#ifndef VOLERY_MATH_VECTOR_H
#define VOLERY_MATH_VECTOR_H

#include "scalar.h"

/* A vector whose squared length is below this has no direction. */
#define VY_TINY_LENGTH_SQUARED 1e-5F

VY_INLINE float vy_inverse_root_(float length_squared) {
    return vy_select(length_squared < VY_TINY_LENGTH_SQUARED, 0.0F, 1.0F / vy_sqrt(length_squared));
}

VY_INLINE vy_vec3 vy_v3(float x, float y, float z) {
    vy_vec3 v = {x, y, z};
    return v;
}

VY_INLINE vy_vec3 vy_add(vy_vec3 a, vy_vec3 b) {
    return vy_v3(a.x + b.x, a.y + b.y, a.z + b.z);
}

VY_INLINE vy_vec3 vy_sub(vy_vec3 a, vy_vec3 b) {
    return vy_v3(a.x - b.x, a.y - b.y, a.z - b.z);
}

/* Component by component. */
VY_INLINE vy_vec3 vy_mul(vy_vec3 a, vy_vec3 b) {
    return vy_v3(a.x * b.x, a.y * b.y, a.z * b.z);
}

VY_INLINE vy_vec3 vy_scale(vy_vec3 v, float factor) {
    return vy_v3(v.x * factor, v.y * factor, v.z * factor);
}

VY_INLINE float vy_dot(vy_vec3 a, vy_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

VY_INLINE vy_vec3 vy_mix(vy_vec3 from, vy_vec3 to, float t) {
    return vy_v3(vy_lerp(from.x, to.x, t), vy_lerp(from.y, to.y, t), vy_lerp(from.z, to.z, t));
}

VY_INLINE vy_vec3 vy_cross(vy_vec3 a, vy_vec3 b) {
    return vy_v3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

VY_INLINE float vy_length_squared(vy_vec3 v) {
    return vy_dot(v, v);
}

VY_INLINE float vy_length(vy_vec3 v) {
    return vy_sqrt(vy_dot(v, v));
}

/* Zero for a vector with no direction. */
VY_INLINE float vy_inverse_length(vy_vec3 v) {
    return vy_inverse_root_(vy_dot(v, v));
}

/* Zero for a vector with no direction. */
VY_INLINE vy_vec3 vy_normalize(vy_vec3 v) {
    return vy_scale(v, vy_inverse_length(v));
}

/* Shortens `v` to `limit`, which must not be negative. A shorter vector keeps its bits. */
VY_INLINE vy_vec3 vy_limit_length(vy_vec3 v, float limit) {
    float ratio = limit / vy_length(v);
    return vy_scale(v, vy_select(ratio < 1.0F, ratio, 1.0F));
}

VY_INLINE vy_vec3 vy_select3(bool condition, vy_vec3 yes, vy_vec3 no) {
    return vy_v3(vy_select(condition, yes.x, no.x), vy_select(condition, yes.y, no.y),
                 vy_select(condition, yes.z, no.z));
}

VY_INLINE vy_vec3 vy_snap3(vy_vec3 v) {
    return vy_v3(vy_snap(v.x), vy_snap(v.y), vy_snap(v.z));
}

VY_INLINE vy_vec2 vy_v2(float x, float y) {
    vy_vec2 v = {x, y};
    return v;
}

VY_INLINE vy_vec2 vy_add2(vy_vec2 a, vy_vec2 b) {
    return vy_v2(a.x + b.x, a.y + b.y);
}

VY_INLINE vy_vec2 vy_sub2(vy_vec2 a, vy_vec2 b) {
    return vy_v2(a.x - b.x, a.y - b.y);
}

VY_INLINE vy_vec2 vy_mul2(vy_vec2 a, vy_vec2 b) {
    return vy_v2(a.x * b.x, a.y * b.y);
}

VY_INLINE vy_vec2 vy_scale2(vy_vec2 v, float factor) {
    return vy_v2(v.x * factor, v.y * factor);
}

VY_INLINE float vy_dot2(vy_vec2 a, vy_vec2 b) {
    return a.x * b.x + a.y * b.y;
}

VY_INLINE vy_vec2 vy_mix2(vy_vec2 from, vy_vec2 to, float t) {
    return vy_v2(vy_lerp(from.x, to.x, t), vy_lerp(from.y, to.y, t));
}

/* Positive when `b` points anticlockwise of `a`. */
VY_INLINE float vy_cross2(vy_vec2 a, vy_vec2 b) {
    return a.x * b.y - a.y * b.x;
}

VY_INLINE float vy_length_squared2(vy_vec2 v) {
    return vy_dot2(v, v);
}

VY_INLINE float vy_length2(vy_vec2 v) {
    return vy_sqrt(vy_dot2(v, v));
}

VY_INLINE float vy_inverse_length2(vy_vec2 v) {
    return vy_inverse_root_(vy_dot2(v, v));
}

VY_INLINE vy_vec2 vy_normalize2(vy_vec2 v) {
    return vy_scale2(v, vy_inverse_length2(v));
}

VY_INLINE vy_vec2 vy_limit_length2(vy_vec2 v, float limit) {
    float ratio = limit / vy_length2(v);
    return vy_scale2(v, vy_select(ratio < 1.0F, ratio, 1.0F));
}

VY_INLINE vy_vec2 vy_select2(bool condition, vy_vec2 yes, vy_vec2 no) {
    return vy_v2(vy_select(condition, yes.x, no.x), vy_select(condition, yes.y, no.y));
}

VY_INLINE vy_vec2 vy_snap2(vy_vec2 v) {
    return vy_v2(vy_snap(v.x), vy_snap(v.y));
}

VY_INLINE vy_vec4 vy_v4(float x, float y, float z, float w) {
    vy_vec4 v = {x, y, z, w};
    return v;
}

VY_INLINE vy_vec4 vy_add4(vy_vec4 a, vy_vec4 b) {
    return vy_v4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
}

VY_INLINE vy_vec4 vy_sub4(vy_vec4 a, vy_vec4 b) {
    return vy_v4(a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w);
}

VY_INLINE vy_vec4 vy_scale4(vy_vec4 v, float factor) {
    return vy_v4(v.x * factor, v.y * factor, v.z * factor, v.w * factor);
}

VY_INLINE float vy_dot4(vy_vec4 a, vy_vec4 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

VY_INLINE vy_vec4 vy_mix4(vy_vec4 from, vy_vec4 to, float t) {
    return vy_v4(vy_lerp(from.x, to.x, t), vy_lerp(from.y, to.y, t), vy_lerp(from.z, to.z, t),
                 vy_lerp(from.w, to.w, t));
}

VY_INLINE vy_color vy_rgba(float r, float g, float b, float a) {
    vy_color color = {r, g, b, a};
    return color;
}

VY_INLINE vy_color vy_color_mix(vy_color from, vy_color to, float t) {
    return vy_rgba(vy_lerp(from.r, to.r, t), vy_lerp(from.g, to.g, t), vy_lerp(from.b, to.b, t),
                   vy_lerp(from.a, to.a, t));
}

#endif
