/* usage: find ROUNDS
 *
 * Prints a line for each comparison and round: its name, and the milliseconds of its two sides. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "named.h"
#include "volery/random.h"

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

/* The peer: a hash table in plain C, with linear probing, that is at most half full. */
typedef struct table {
    struct slot {
        const char *text;
        vy_entity entity;
    } * slots;
    name *texts;
    uint32_t mask;
} table;

static struct slot *slot_for(const table *self, const char *text) {
    uint32_t at = 2166136261U;
    for (const char *each = text; *each; each++) at = (at ^ (unsigned char)*each) * 16777619U;
    while (self->slots[at & self->mask].text && strcmp(self->slots[at & self->mask].text, text) != 0) at++;
    return &self->slots[at & self->mask];
}

static table tabulate(const vy_world *world, int count) {
    uint32_t size = 1;
    while (size < 2 * (uint32_t)count) size *= 2;
    table made = {calloc(size, sizeof *made.slots), calloc((size_t)count, sizeof(name)), size - 1};
    must(made.slots && made.texts);
    for (int k = 0; k < count; k++) {
        spell(made.texts[k], k);
        vy_entity entity = named_ByName_find(named_ByName_of(world), made.texts[k]).entities[0];
        *slot_for(&made, made.texts[k]) = (struct slot){made.texts[k], entity};
    }
    return made;
}

/* Names drawn from all that there are, so that in the large world nearly every find misses the cache. */
static void compare_with_table(const char *title, const vy_world *world, int count, uint32_t rounds) {
    static name wanted[FINDS];
    table peer = tabulate(world, count);
    for (uint32_t round = 0; round < rounds; round++) {
        for (uint32_t k = 0; k < FINDS; k++) spell(wanted[k], (int)vy_random_below(round, k, (uint32_t)count));
        vy_entity ours = 0, theirs = 0;
        double from = now_ms();
        for (int k = 0; k < FINDS; k++) ours += named_ByName_find(named_ByName_of(world), wanted[k]).entities[0];
        double between = now_ms();
        for (int k = 0; k < FINDS; k++) theirs += slot_for(&peer, wanted[k])->entity;
        printf("%s %f %f\n", title, between - from, now_ms() - between);
        must(ours && ours == theirs);
    }
    free(peer.slots);
    free(peer.texts);
}

static double time_tick(vy_world *world) {
    double from = now_ms();
    must(vy_world_step(world) == VY_OK);
    return now_ms() - from;
}

int main(int argc, char **argv) {
    vy_world *small = populate(SMALL), *large = populate(LARGE);
    vy_entity renamed = named_ByName_find(named_ByName_of(large), "door 0000001").entities[0];
    uint32_t rounds = argc > 1 ? (uint32_t)strtoul(argv[1], NULL, 10) : 1;
    compare_with_table("thousand", small, SMALL, rounds);
    compare_with_table("million", large, LARGE, rounds);
    for (uint32_t round = rounds; round > 0; round--) {
        printf("name %f %f\n", time_finds(large, LARGE), time_finds(small, SMALL));
        double unchanged = time_tick(large);
        must(named_Name_set(large, renamed, &(named_Name){round % 2 ? "odd" : "even"}) == VY_OK);
        printf("unchanged %f %f\n", unchanged, time_tick(large));
    }
    vy_world_destroy(small);
    vy_world_destroy(large);
    return 0;
}
