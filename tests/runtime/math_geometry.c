/* Vectors and rotations, against worked answers and textbook formulas in double precision. */
#include <float.h>
#include <math.h>

#include "harness.h"
#include "volery/random.h"

enum { SAMPLES = 20000 };

static bool near2(vy_vec2 v, double x, double y) {
    return hypot(v.x - x, v.y - y) < 2e-6;
}

static bool near3(vy_vec3 v, double x, double y, double z) {
    return hypot(hypot(v.x - x, v.y - y), v.z - z) < 2e-6;
}

static bool equal4(vy_vec4 v, float x, float y, float z, float w) {
    return v.x == x && v.y == y && v.z == z && v.w == w;
}

static bool is_identity(vy_quat q) {
    return q.x == 0 && q.y == 0 && q.z == 0 && q.w == 1;
}

static double dot(vy_quat a, vy_quat b) {
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z + (double)a.w * b.w;
}

/* The angle of the rotation that leads from one to the other. */
static double angle_between(vy_quat a, vy_quat b) {
    return 2 * acos(fmin(1, fabs(dot(a, b)) / sqrt(dot(a, a) * dot(b, b))));
}

static vy_quat any_rotation(uint32_t key, uint32_t stream) {
    return vy_quat_axis_turns(vy_random_direction(key, stream), 2 * vy_random(key, stream + 100));
}

static void vec3_arithmetic(void) {
    vy_vec3 a = vy_v3(2, 3, 6);
    vy_vec3 b = vy_v3(-1, 5, 4);
    CU_ASSERT(near3(vy_add(a, b), 1, 8, 10) && near3(vy_sub(a, b), 3, -2, 2) && near3(vy_mul(a, b), -2, 15, 24));
    CU_ASSERT(near3(vy_scale(a, 2), 4, 6, 12) && near3(vy_cross(a, b), -18, -14, 13));
    CU_ASSERT(vy_dot(a, b) == 37 && vy_length_squared(a) == 49 && vy_length(a) == 7);
    CU_ASSERT(near3(vy_normalize(a), 2 / 7.0, 3 / 7.0, 6 / 7.0) && near3(vy_mix(a, b, 0.25F), 1.25, 3.5, 5.5));
    CU_ASSERT(near3(vy_limit_length(a, 3.5F), 1, 1.5, 3) && near3(vy_limit_length(a, 8), 2, 3, 6));
    CU_ASSERT(near3(vy_select3(true, a, b), 2, 3, 6) && near3(vy_select3(false, a, b), -1, 5, 4));
    CU_ASSERT(vy_snap3(vy_v3(1, 2, 1e-16F)).z == 0 && near3(vy_snap3(a), 2, 3, 6));
}

static void vec2_arithmetic(void) {
    vy_vec2 a = vy_v2(3, 4);
    vy_vec2 b = vy_v2(-1, 5);
    CU_ASSERT(near2(vy_add2(a, b), 2, 9) && near2(vy_sub2(a, b), 4, -1) && near2(vy_mul2(a, b), -3, 20));
    CU_ASSERT(near2(vy_scale2(a, 2), 6, 8) && vy_cross2(a, b) == 19);
    CU_ASSERT(vy_dot2(a, b) == 17 && vy_length_squared2(a) == 25 && vy_length2(a) == 5);
    CU_ASSERT(near2(vy_normalize2(a), 0.6, 0.8) && near2(vy_mix2(a, b, 0.25F), 2, 4.25));
    CU_ASSERT(near2(vy_limit_length2(a, 2.5F), 1.5, 2) && near2(vy_limit_length2(a, 8), 3, 4));
    CU_ASSERT(near2(vy_select2(true, a, b), 3, 4) && near2(vy_select2(false, a, b), -1, 5));
    CU_ASSERT(vy_snap2(vy_v2(1, 1e-16F)).y == 0 && near2(vy_snap2(a), 3, 4));
}

static void vec4_and_colour_arithmetic(void) {
    vy_vec4 a = vy_v4(1, 2, 3, 4);
    vy_vec4 b = vy_v4(5, 10, -1, 0);
    CU_ASSERT(equal4(vy_add4(a, b), 6, 12, 2, 4) && equal4(vy_sub4(a, b), -4, -8, 4, 4) && vy_dot4(a, b) == 22);
    CU_ASSERT(equal4(vy_scale4(a, 2), 2, 4, 6, 8) && equal4(vy_mix4(a, b, 0.25F), 2, 4, 2, 3));
    vy_color mixed = vy_color_mix(vy_rgba(0, 100, 200, 255), vy_rgba(40, 0, 200, 55), 0.25F);
    CU_ASSERT(mixed.r == 10 && mixed.g == 75 && mixed.b == 200 && mixed.a == 205);
}

static void a_tiny_vector_has_no_direction(void) {
    vy_vec3 zero = vy_v3(0, 0, 0);
    CU_ASSERT(near3(vy_normalize(zero), 0, 0, 0) && vy_inverse_length(vy_v3(0, 0.0031F, 0)) == 0);
    CU_ASSERT(near3(vy_normalize(vy_v3(0, 0.0032F, 0)), 0, 1, 0) && vy_inverse_length2(vy_v2(0.0031F, 0)) == 0);
    CU_ASSERT(near3(vy_limit_length(zero, 0), 0, 0, 0) && near3(vy_limit_length(zero, 1), 0, 0, 0));
    CU_ASSERT(is_identity(vy_quat_normalize((vy_quat){0, 0, 0, 0})) && is_identity(vy_quat_look(zero)));
    CU_ASSERT(is_identity(vy_quat_normalize((vy_quat){0, 0, 0, 4})) && is_identity(vy_quat_identity()));
}

static void rotations_are_right_handed_and_compose(void) {
    CU_ASSERT(near3(vy_quat_rotate(vy_quat_axis_angle(vy_v3(0, 0, 1), VY_PI / 2), vy_v3(1, 0, 0)), 0, 1, 0));
    CU_ASSERT(
        near3(vy_quat_rotate(vy_quat_axis_turns(vy_normalize(vy_v3(1, 1, 1)), 1 / 3.0F), vy_v3(1, 2, 0)), 0, 1, 2));
    for (uint32_t key = 0; key < SAMPLES; key++) {
        vy_quat a = any_rotation(key, 0);
        vy_quat b = any_rotation(key, 1);
        vy_vec3 v = vy_scale(vy_random_direction(key, 2), 0.5F);
        vy_vec3 twice = vy_quat_rotate(a, vy_quat_rotate(b, v));
        REQUIRE(near3(vy_quat_rotate(vy_quat_mul(a, b), v), twice.x, twice.y, twice.z));
    }
}

static bool looks_along(vy_vec3 direction) {
    vy_quat q = vy_quat_look(direction);
    double yaw = atan2((double)direction.x, (double)direction.z);
    return fabs(dot(q, q) - 1) < 1e-6 &&
           near3(vy_quat_rotate(q, vy_v3(0, 0, 1)), direction.x, direction.y, direction.z) &&
           near3(vy_quat_rotate(q, vy_v3(1, 0, 0)), cos(yaw), 0, -sin(yaw));
}

static void look_points_z_along_a_direction_and_stays_level(void) {
    static const float parts[] = {-1, -1e-3F, -1e-7F, 0, 1e-7F, 1e-3F, 1};
    for (int i = 0; i < 7 * 7 * 7; i++) {
        vy_vec3 direction = vy_v3(parts[i % 7], parts[i / 7 % 7], parts[i / 49]);
        if (vy_length(direction) > 0) CU_ASSERT(looks_along(vy_scale(direction, 1 / vy_length(direction))));
    }
    for (uint32_t key = 0; key < SAMPLES; key++) REQUIRE(looks_along(vy_random_direction(key, 0)));
    CU_ASSERT(near3(vy_quat_rotate(vy_quat_look(vy_v3(1e-30F, 1, -1e-25F)), vy_v3(0, 0, 1)), 0, 1, 0));
}

static vy_quat exact_slerp(vy_quat a, vy_quat b, double t) {
    double half = fmax(angle_between(a, b) / 2, 1e-9);
    double u = sin((1 - t) * half) / sin(half);
    double v = copysign(sin(t * half) / sin(half), dot(a, b));
    return (vy_quat){(float)(a.x * u + b.x * v), (float)(a.y * u + b.y * v), (float)(a.z * u + b.z * v),
                     (float)(a.w * u + b.w * v)};
}

static void slerp_keeps_its_bound(void) {
    for (uint32_t step = 0; step < 720; step++) {
        vy_quat from = any_rotation(step, 0);
        float turns = ((float)step + 0.01F) / 360; /* beside the half turn, where both ways are as short */
        vy_quat to = vy_quat_mul(from, vy_quat_axis_turns(vy_random_direction(step, 1), turns));
        for (int part = 0; part <= 100; part++) {
            float t = (float)part / 100;
            vy_quat q = vy_quat_slerp(from, to, t);
            REQUIRE(angle_between(q, exact_slerp(from, to, t)) < (part % 100 ? 1e-3 : 1e-6));
            REQUIRE(fabs(sqrt(dot(q, q)) - 1) < 1e-6);
        }
    }
}

static void facing_is_a_slerp_towards_look(void) {
    static const vy_vec3 awkward[] = {{0, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, -1}};
    for (uint32_t key = 0; key < SAMPLES; key++) {
        vy_quat from = any_rotation(key, 0);
        vy_vec3 direction = key < 400 ? awkward[key % 4] : vy_random_direction(key, 1);
        float t = vy_random(key, 2);
        vy_quat q = vy_quat_face(from, direction, t);
        REQUIRE(angle_between(q, exact_slerp(from, vy_quat_look(direction), t)) < 1e-3);
        REQUIRE(fabs(sqrt(dot(q, q)) - 1) < 1e-6);
    }
}

static void repeated_slerp_arrives_without_drift_or_denormals(void) {
    vy_quat q = any_rotation(1, 0);
    for (int tick = 0; tick < 20000; tick++) {
        q = vy_quat_slerp(q, vy_quat_identity(), 1 / 12.0F);
        REQUIRE(fabs(dot(q, q) - 1) < 1e-6 && (q.x == 0 || q.x * q.x >= FLT_MIN));
    }
    CU_ASSERT(angle_between(q, vy_quat_identity()) < 1e-6);
    CU_ASSERT(is_identity(vy_quat_slerp(vy_quat_identity(), vy_quat_identity(), 0.25F)));
}

TEST_MAIN(TEST(vec3_arithmetic), TEST(vec2_arithmetic), TEST(vec4_and_colour_arithmetic),
          TEST(a_tiny_vector_has_no_direction), TEST(rotations_are_right_handed_and_compose),
          TEST(look_points_z_along_a_direction_and_stays_level), TEST(slerp_keeps_its_bound),
          TEST(facing_is_a_slerp_towards_look), TEST(repeated_slerp_arrives_without_drift_or_denormals))
