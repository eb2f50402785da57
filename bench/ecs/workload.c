#define _POSIX_C_SOURCE 200809L
#include "workload.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { REPEATS = 3 };

static uint32_t scramble(uint32_t x) {
    x = (x ^ x >> 16) * 0x45d9f3bU;
    x = (x ^ x >> 16) * 0x45d9f3bU;
    return x ^ x >> 16;
}

make_up make_up_of(uint32_t number) {
    uint32_t bits = scramble(number);
    make_up has = {.velocity = bits & 3, .health = bits >> 2 & 3, .lifetime = bits >> 4 & 1, .spin = bits >> 5 & 1};
    has.acceleration = has.velocity && bits >> 6 & 1;
    has.regeneration = has.health && bits >> 7 & 1;
    has.poison = has.health && !(bits >> 8 & 3);
    return has;
}

const uint32_t *shuffled(void) {
    static uint32_t order[MANY];
    for (uint32_t k = 0; k < MANY; k++) {
        uint32_t other = scramble(k) % (k + 1);
        order[k] = order[other];
        order[other] = k;
    }
    return order;
}

double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static int by_time(const void *a, const void *b) {
    double difference = ((const outcome *)a)->ms - ((const outcome *)b)->ms;
    return (difference > 0) - (difference < 0);
}

int workload_main(int argc, char **argv, const workload *workloads, size_t count) {
    for (size_t k = 0; argc == 2 && k < count; k++) {
        if (strcmp(argv[1], workloads[k].name) != 0) continue;
        outcome outcomes[REPEATS];
        for (size_t repeat = 0; repeat < REPEATS; repeat++) outcomes[repeat] = workloads[k].run();
        qsort(outcomes, REPEATS, sizeof *outcomes, by_time);
        printf("%.6f %.17g\n", outcomes[REPEATS / 2].ms, outcomes[REPEATS / 2].check);
        return 0;
    }
    fprintf(stderr, "usage: %s WORKLOAD\n", argv[0]);
    return 2;
}
