/* Scalar maths against libm in double precision. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "harness.h"
#include "volery/math.h"

#define TAU 6.283185307179586

/* The distance between the bit patterns that a sweep tries. Build with -DSTRIDE=1 to try every float. */
#ifndef STRIDE
#define STRIDE 4099
#endif

static float from_bits(uint64_t wide) {
    uint32_t bits = (uint32_t)wide;
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

static bool same(float a, float b) {
    return (isnan(a) && isnan(b)) || (a == b && !signbit(a) == !signbit(b));
}

/* Each of these gives the error at `x`. */
typedef double error_function(float x);

static bool within(double bound, error_function *error, float low, float high) {
    for (uint64_t bits = 0; bits <= UINT32_MAX; bits += STRIDE) {
        float x = from_bits(bits);
        if (x >= low && x <= high && !(fabs(error(x)) <= bound)) {
            printf("error %g at %.9g\n", error(x), x);
            return false;
        }
    }
    return fabs(error(low)) <= bound && fabs(error(high)) <= bound;
}

static double sin_error(float x) {
    return vy_sin(x) - sin((double)x);
}

static double cos_error(float x) {
    return vy_cos(x) - cos((double)x);
}

static double sin_turns_error(float x) {
    return vy_sin_turns(x) - sin(TAU * x);
}

static double cos_turns_error(float x) {
    return vy_cos_turns(x) - cos(TAU * x);
}

static double overshoot(float x) {
    return fmax(fabs((double)vy_sin_turns(x)), 1) - 1;
}

static double acos_error(float x) {
    return vy_acos(x) - acos((double)x);
}

static double atan2_error(float x) {
    return fmax(fabs(vy_atan2(x, -3) - atan2((double)x, -3)), fabs(vy_atan2(0.7F, x) - atan2((double)0.7F, (double)x)));
}

static double exp_error(float x) {
    return vy_exp(x) / exp((double)x) - 1;
}

static double log_error(float x) {
    return x == 1 ? vy_log(x) : vy_log(x) / log((double)x) - 1;
}

static double floor_error(float x) {
    return !same(vy_floor(x), floorf(x));
}

static double conversion_error(float x) {
    return vy_to_i32(x) - fmin(fmax(trunc((double)x), INT32_MIN), INT32_MAX);
}

static void sine_and_cosine_keep_their_bounds(void) {
    CU_ASSERT(within(4e-7, sin_error, -1e5F, 1e5F));
    CU_ASSERT(within(4e-7, cos_error, -1e5F, 1e5F));
    CU_ASSERT(within(2.5e-7, sin_turns_error, -2097151, 2097151));
    CU_ASSERT(within(2.5e-7, cos_turns_error, -2097151, 2097151));
    CU_ASSERT(within(0, overshoot, 0, 1));
}

static void quarter_turns_are_exact(void) {
    static const float sines[] = {0, 1, 0, -1};
    for (int quarter = -40; quarter <= 40; quarter++) {
        CU_ASSERT(vy_sin_turns((float)quarter / 4) == sines[(quarter + 40) % 4]);
        CU_ASSERT(vy_cos_turns((float)quarter / 4) == sines[(quarter + 41) % 4]);
    }
    CU_ASSERT(vy_sin(0) == 0 && vy_cos(0) == 1);
}

static void inverse_trigonometry_keeps_its_bounds(void) {
    CU_ASSERT(within(6e-7, acos_error, -1, 1));
    CU_ASSERT(vy_acos(1.001F) == 0 && vy_acos(-2) == VY_PI && isnan(vy_acos(NAN)));
    CU_ASSERT(within(5e-7, atan2_error, -FLT_MAX, FLT_MAX));
    CU_ASSERT(vy_atan2(0, 0) == 0 && vy_atan2(0, -0.0F) == 0 && vy_atan2(0, 1) == 0 && vy_atan2(0, -1) == VY_PI);
}

static void exp_and_log_keep_their_bounds(void) {
    CU_ASSERT(within(2e-7, exp_error, -86, 88.72F));
    CU_ASSERT(vy_exp(0) == 1 && vy_exp(-86.1F) == 0 && vy_exp(-INFINITY) == 0 && isnan(vy_exp(NAN)));
    CU_ASSERT(vy_exp(88.73F) == INFINITY && vy_exp(1e9F) == INFINITY && vy_exp(INFINITY) == INFINITY);
    CU_ASSERT(within(3e-7, log_error, FLT_TRUE_MIN, FLT_MAX));
    CU_ASSERT(vy_log(1) == 0 && vy_log(0) == -INFINITY && vy_log(INFINITY) == INFINITY);
    CU_ASSERT(isnan(vy_log(-1)) && isnan(vy_log(NAN)));
}

static void rounding_is_exact(void) {
    CU_ASSERT(within(0, floor_error, -INFINITY, INFINITY));
    CU_ASSERT(within(0, floor_error, -8388607.5F, 8388607.5F));
    CU_ASSERT(same(vy_floor(-0.0F), -0.0F) && isnan(vy_floor(NAN)));
    CU_ASSERT(within(0, conversion_error, -INFINITY, INFINITY));
    CU_ASSERT(within(0, conversion_error, -2147483648.0F, 2147483648.0F));
    CU_ASSERT(vy_to_i32(NAN) == 0);
}

static void small_operations(void) {
    CU_ASSERT(vy_min(1, 2) == 1 && vy_min(2, 1) == 1 && vy_min(NAN, 1) == 1);
    CU_ASSERT(vy_max(1, 2) == 2 && vy_max(2, 1) == 2 && vy_max(NAN, 1) == 1);
    CU_ASSERT(vy_clamp(0, 1, 3) == 1 && vy_clamp(2, 1, 3) == 2 && vy_clamp(4, 1, 3) == 3 && vy_clamp(NAN, 1, 3) == 1);
    CU_ASSERT(same(vy_abs(-0.0F), 0) && vy_copysign(2, -0.0F) == -2 && vy_sqrt(6.25F) == 2.5F);
    CU_ASSERT(same(vy_select(true, -0.0F, NAN), -0.0F) && vy_select(false, INFINITY, 2) == 2);
    CU_ASSERT(vy_lerp(2, 10, 0.25F) == 4 && vy_lerp(0.1F, 0.1F, 0.3F) == 0.1F);
}

static void snapped_damping_never_reaches_a_denormal(void) {
    float speed = -100;
    for (int tick = 0; tick < 2000; tick++) {
        speed = vy_snap(speed * 0.95F);
        REQUIRE(speed == 0 || speed * speed >= FLT_MIN);
    }
    CU_ASSERT(speed == 0 && vy_snap(-2e-15F) == -2e-15F && isnan(vy_snap(NAN)));
}

static void an_angle_is_as_exact_after_a_year(void) {
    for (int tick = -500; tick < 500; tick++) {
        double radians = (tick < 0 ? -3.7 : 3.7) * (365 * 86400.0 + tick / 60.0);
        float turns = vy_turns(radians * VY_TURNS_PER_RADIAN);
        REQUIRE(turns >= 0 && turns <= 1);
        REQUIRE(fabs(vy_sin_turns(turns) - sin(radians)) < 6e-7);
    }
    CU_ASSERT(vy_turns(7.75) == 0.75F && vy_turns(-0.25) == 0.75F && vy_turns(3) == 0);
}

TEST_MAIN(TEST(sine_and_cosine_keep_their_bounds), TEST(quarter_turns_are_exact),
          TEST(inverse_trigonometry_keeps_its_bounds), TEST(exp_and_log_keep_their_bounds), TEST(rounding_is_exact),
          TEST(small_operations), TEST(snapped_damping_never_reaches_a_denormal),
          TEST(an_angle_is_as_exact_after_a_year))
