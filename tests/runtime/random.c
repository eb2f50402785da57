/* Statistics of the random functions. Keys are consecutive, the hardest case for a hash. */
#include <math.h>

#include "harness.h"
#include "volery/random.h"

#define TAU 6.283185307179586

enum { SAMPLES = 100000, SIDE = 16, CELLS = SIDE * SIDE };

typedef struct histogram {
    int counts[CELLS];
} histogram;

static void tally(histogram *grid, double u, double v) {
    REQUIRE(u >= 0 && u < 1 && v >= 0 && v < 1);
    grid->counts[(int)(u * SIDE) * SIDE + (int)(v * SIDE)]++;
}

/* Chi-squared within four standard deviations of its mean, so neither lumpy nor too even. */
static bool is_uniform(const histogram *grid) {
    double expected = (double)SAMPLES / CELLS;
    double sum = 0;
    for (int cell = 0; cell < CELLS; cell++) sum += pow(grid->counts[cell] - expected, 2) / expected;
    return fabs(sum - (CELLS - 1)) < 4 * sqrt(2.0 * (CELLS - 1));
}

static double bearing(double x, double y) {
    return fmod(atan2(y, x) / TAU + 1, 1);
}

static void each_input_bit_flips_each_output_bit_half_the_time(void) {
    enum { TRIALS = 4000 };
    for (uint32_t in = 0; in < 32; in++) {
        int flips[32] = {0};
        for (uint32_t trial = 0; trial < TRIALS; trial++) {
            uint32_t x = trial * 1000003U;
            uint32_t changed = vy_hash(x) ^ vy_hash(x ^ 1U << in);
            for (int out = 0; out < 32; out++) flips[out] += (int)(changed >> out & 1);
        }
        for (int out = 0; out < 32; out++) CU_ASSERT(fabs((double)flips[out] / TRIALS - 0.5) < 0.04);
    }
    CU_ASSERT(vy_hash2(0, 0) != 0 && vy_hash2(1, 2) != vy_hash2(2, 1));
}

static void keys_and_streams_are_independent(void) {
    histogram streams = {{0}};
    histogram keys = {{0}};
    histogram along_streams = {{0}};
    for (uint32_t i = 0; i < SAMPLES; i++) {
        tally(&streams, vy_random(i, 0), vy_random(i, 1));
        tally(&keys, vy_random(2 * i, 0), vy_random(2 * i + 1, 0));
        tally(&along_streams, vy_random(7, 2 * i), vy_random(7, 2 * i + 1));
    }
    CU_ASSERT(is_uniform(&streams));
    CU_ASSERT(is_uniform(&keys));
    CU_ASSERT(is_uniform(&along_streams));
}

static void ranges_are_filled_evenly(void) {
    histogram grid = {{0}};
    for (uint32_t key = 0; key < SAMPLES; key++) {
        tally(&grid, (vy_random_range(key, 0, -3, 5) + 3.0) / 8, vy_random_below(key, 1, 3 * SIDE) / (3.0 * SIDE));
        REQUIRE(vy_random_below(key, 0, 0) == 0 && vy_random_below(key, 0, 1) == 0);
    }
    CU_ASSERT(is_uniform(&grid));
}

/* Bands of equal height on a sphere have equal areas. */
static void directions_are_uniform_unit_vectors(void) {
    histogram about_z = {{0}};
    histogram about_x = {{0}};
    histogram circle = {{0}};
    for (uint32_t key = 0; key < SAMPLES; key++) {
        vy_vec3 v = vy_random_direction(key, 0);
        vy_vec2 flat = vy_random_direction2(key, 1);
        REQUIRE(fabsf(vy_length(v) - 1) < 1e-6F && fabsf(vy_length2(flat) - 1) < 1e-6F);
        tally(&about_z, (v.z + 1.0) / 2, bearing(v.x, v.y));
        tally(&about_x, (v.x + 1.0) / 2, bearing(v.y, v.z));
        tally(&circle, bearing(flat.x, flat.y), vy_random(key, 2));
    }
    CU_ASSERT(is_uniform(&about_z));
    CU_ASSERT(is_uniform(&about_x));
    CU_ASSERT(is_uniform(&circle));
}

/* A smoothstep across a gap of 2 has a slope of at most 3 and a curvature of at most 12. */
static void noise_is_smooth_at_any_time(void) {
    static const double starts[] = {-50, 86400, 4294967296.0 - 50, 1e12};
    const double step = 1.0 / 128;
    for (uint32_t key = 0; key < 4; key++) {
        double low = 0;
        double high = 0;
        for (int i = 0; i < 100 * 128; i++) {
            double t = starts[key] + i * step;
            double before = vy_noise(key, 0, t - step);
            double now = vy_noise(key, 0, t);
            double after = vy_noise(key, 0, t + step);
            REQUIRE(fabs(after - now) <= 3 * step && fabs(after - 2 * now + before) <= 12 * step * step + 1e-6);
            low = fmin(low, now);
            high = fmax(high, now);
        }
        CU_ASSERT(low >= -1 && low < -0.8 && high > 0.8 && high <= 1);
    }
}

static void noises_neither_agree_nor_pause_together(void) {
    double mean = 0;
    double across_keys = 0;
    double across_streams = 0;
    double speed[2] = {0, 0};
    for (uint32_t key = 0; key < SAMPLES; key++) {
        double value = vy_noise(key, 0, 5);
        mean += value / SAMPLES;
        across_keys += value * vy_noise(key + 1, 0, 5) / SAMPLES;
        across_streams += value * vy_noise(key, 1, 5) / SAMPLES;
        speed[0] += fabs(vy_noise(key, 0, 5.01) - value);
        speed[1] += fabsf(vy_noise(key, 0, 5.51) - vy_noise(key, 0, 5.5));
    }
    CU_ASSERT(fabs(mean) < 0.007 && fabs(across_keys) < 0.004 && fabs(across_streams) < 0.004);
    CU_ASSERT(fabs(speed[0] / speed[1] - 1) < 0.02);
}

TEST_MAIN(TEST(each_input_bit_flips_each_output_bit_half_the_time), TEST(keys_and_streams_are_independent),
          TEST(ranges_are_filled_evenly), TEST(directions_are_uniform_unit_vectors), TEST(noise_is_smooth_at_any_time),
          TEST(noises_neither_agree_nor_pause_together))
