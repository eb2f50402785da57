/* What all programs share: random numbers, the clock and the report. A volery.c includes game/systems.h first. */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* A draw depends on its key and stream alone, so both sides get the same in whatever order they work. */
static inline uint32_t roll(uint32_t key, uint32_t stream) {
    uint32_t x = key + stream * 2654435761U;
    x = (x ^ x >> 15) * 2246822519U;
    x = (x ^ x >> 13) * 3266489917U;
    return x ^ x >> 16;
}

static inline uint32_t roll_below(uint32_t key, uint32_t stream, uint32_t count) {
    return (uint32_t)((uint64_t)roll(key, stream) * count >> 32);
}

static inline float roll_between(uint32_t key, uint32_t stream, float low, float high) {
    return low + (high - low) * ((float)(int32_t)(roll(key, stream) >> 8) / 16777216.0F);
}

static inline float clamp(float x, float low, float high) {
    return x < low ? low : x > high ? high : x;
}

static inline double now_ms(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static double wall_ms, cpu_ms;

/* Runs `warm` ticks, and then times `timed` more. */
static inline void measure(void (*tick)(uint32_t now), uint32_t warm, uint32_t timed) {
#ifdef BRIEF /* for the test that both sides agree */
    timed = timed / 10 + 1;
#endif
    for (uint32_t now = 0; now < warm; now++) tick(now);
    double wall = now_ms(CLOCK_MONOTONIC), cpu = now_ms(CLOCK_PROCESS_CPUTIME_ID);
    for (uint32_t now = warm; now < warm + timed; now++) tick(now);
    wall_ms = now_ms(CLOCK_MONOTONIC) - wall;
    cpu_ms = now_ms(CLOCK_PROCESS_CPUTIME_ID) - cpu;
}

static inline int report(double check) {
    printf("{\"ms\": %.2f, \"cpu_ms\": %.2f, \"check\": %.12g}\n", wall_ms, cpu_ms, check);
    return 0;
}

#ifdef GAME_SYSTEM
static vy_world *world;

static inline void must(vy_status status) {
    if (status == VY_OK) return;
    fprintf(stderr, "%s\n", vy_status_text(status));
    exit(1);
}

/* The argument is the thread count: 1 if absent, 0 for Volery's default. */
static inline void create_world(int argc, char **argv) {
    vy_world_options options = {.threads = argc > 1 ? (uint32_t)strtoul(argv[1], NULL, 10) : 1};
    must(vy_world_create(&game_schema, &options, &world));
}

static inline void step(uint32_t now) {
    (void)now;
    must(vy_world_step(world));
}

#define SPAWN(entity, ...) must(vy_spawn(world, VY_COMPONENTS(__VA_ARGS__), entity))
#define EACH_ROW(query)                                                   \
    for (vy_iter it = vy_query_iter(world, &(query)); vy_iter_next(&it);) \
        for (uint32_t row = 0; row < it.span.count; row++)
#endif
