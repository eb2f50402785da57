/* usage: find ROUNDS
 *
 * Prints a line for each comparison and round: its name, and the milliseconds of its two sides. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "named.h"

enum { SMALL = 1000, LARGE = 1000000, FINDS = 100000 };

typedef char name[16];

static void must(bool holds) {
    if (holds) return;
    fputs("find: error: a call failed, or a name was not found\n", stderr);
    exit(1);
}

static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void spell(name text, int number) {
    (void)snprintf(text, sizeof(name), "door %07d", number);
}

static vy_world *populate(int count) {
    vy_world *world = NULL;
    must(vy_world_create(&named_schema, &(vy_world_options){.threads = 1}, &world) == VY_OK);
    for (int k = 0; k < count; k++) {
        name text;
        spell(text, k);
        must(vy_spawn(world, VY_COMPONENTS(VY_WITH(named_Name, text)), NULL) == VY_OK);
    }
    must(vy_world_step(world) == VY_OK);
    return world;
}

/* As many names in either world, from all over it. */
static double time_finds(const vy_world *world, int count) {
    static name wanted[SMALL];
    for (int k = 0; k < SMALL; k++) spell(wanted[k], k * (count / SMALL));
    double from = now_ms();
    for (int k = 0; k < FINDS; k++) must(named_ByName_find(named_ByName_of(world), wanted[k % SMALL]).count == 1);
    return now_ms() - from;
}

static double time_tick(vy_world *world) {
    double from = now_ms();
    must(vy_world_step(world) == VY_OK);
    return now_ms() - from;
}

int main(int argc, char **argv) {
    vy_world *small = populate(SMALL), *large = populate(LARGE);
    vy_entity renamed = named_ByName_find(named_ByName_of(large), "door 0000001").entities[0];
    for (long round = argc > 1 ? strtol(argv[1], NULL, 10) : 1; round > 0; round--) {
        printf("name %f %f\n", time_finds(large, LARGE), time_finds(small, SMALL));
        double unchanged = time_tick(large);
        must(named_Name_set(large, renamed, &(named_Name){round % 2 ? "odd" : "even"}) == VY_OK);
        printf("unchanged %f %f\n", unchanged, time_tick(large));
    }
    vy_world_destroy(small);
    vy_world_destroy(large);
    return 0;
}
