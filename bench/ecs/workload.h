/* What both sides of each comparison share: the counts, the data, the clock and the command line. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { MANY = 1000000, FRAGMENTED = 100000, EXTRAS = 8, UPDATE_TICKS = 20, FRAGMENTED_TICKS = 500, BULK_ROUNDS = 5 };

#define DT (1.0F / 60)
#define DRAG 0.99F

/* The time of one tick, round or pass, and a figure that the other side must agree with. */
typedef struct outcome {
    double ms, check;
} outcome;

typedef struct workload {
    const char *name;
    outcome (*run)(void);
} workload;

typedef struct make_up {
    bool velocity, acceleration, health, regeneration, poison, lifetime, spin;
} make_up;

/* Of entity `number` in `update`. */
make_up make_up_of(uint32_t number);
/* From 0 to MANY - 1, in an order that never changes. */
const uint32_t *shuffled(void);
double now_ms(void);

static inline float value_of(uint32_t number, uint32_t axis) {
    return (float)((number + 7 * axis) % 64);
}

/* Adding floats in order would be the slowest part of reading them. */
static inline uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Runs the workload that the command line names a few times, and prints its median time and its check. */
int workload_main(int argc, char **argv, const workload *workloads, size_t count);

#ifdef __cplusplus
}
#endif
#endif
