/* usage: snapshot ROOT DRONES ROUNDS
 *
 * Plays the yardstick's show, and rolls it back in each sequence. Prints a line for each round: the sequence, the
 * snapshot's bytes, and the milliseconds of taking it, of restoring it, of a memcpy of that many bytes, and of hashing
 * the world. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "show/show.h"

enum { SETTLING_TICKS = 20, TICKS_BETWEEN = 2 };

static void require(bool condition, const char *what) {
    if (condition) return;
    fprintf(stderr, "snapshot: error: %s\n", what);
    exit(1);
}

static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void play(ds_show *show, uint32_t ticks) {
    while (ticks--) require(ds_show_step(show) == VY_OK, "cannot step");
}

static double time_take(ds_show *show, vy_snapshot **snapshot) {
    double began = now_ms();
    require(vy_snapshot_take(ds_show_world(show), NULL, snapshot) == VY_OK, "cannot take a snapshot");
    return now_ms() - began;
}

static double time_restore(ds_show *show, const vy_snapshot *snapshot) {
    double began = now_ms();
    require(vy_snapshot_restore(ds_show_world(show), NULL, snapshot) == VY_OK, "cannot restore the snapshot");
    return now_ms() - began;
}

static double time_hash(ds_show *show) {
    double began = now_ms();
    vy_world_hash(ds_show_world(show));
    return now_ms() - began;
}

static double time_memcpy(char *buffers, size_t size) {
    void *(*volatile copy)(void *, const void *, size_t) = memcpy;
    double began = now_ms();
    copy(buffers + size, buffers, size);
    return now_ms() - began;
}

/* Plays into the next sequence, rolls back across the switch, and plays into it again. */
static void enter_twice(ds_show *show, vy_snapshot **snapshot) {
    time_take(show, snapshot);
    play(show, SETTLING_TICKS);
    uint64_t hash = vy_world_hash(ds_show_world(show));
    time_restore(show, *snapshot);
    play(show, SETTLING_TICKS);
    require(vy_world_hash(ds_show_world(show)) == hash, "the show went another way after a rollback");
}

/* Each of the four follows some ticks, as it would in a game, so none finds the cache as it left it. */
static void measure(ds_show *show, vy_snapshot **snapshot, unsigned long rounds) {
    time_take(show, snapshot);
    size_t size = vy_snapshot_size(*snapshot);
    char *buffers = malloc(2 * size);
    require(buffers != NULL, "out of memory");
    memset(buffers, 1, 2 * size);
    uint32_t sequence = ds_show_sequence(show).index;
    for (unsigned long round = 0; round < rounds; round++) {
        play(show, TICKS_BETWEEN);
        double take = time_take(show, snapshot);
        play(show, TICKS_BETWEEN);
        double copy = time_memcpy(buffers, size);
        play(show, TICKS_BETWEEN);
        double hash = time_hash(show);
        play(show, TICKS_BETWEEN);
        printf("%u %zu %f %f %f %f\n", sequence, size, take, time_restore(show, *snapshot), copy, hash);
    }
    free(buffers);
}

int main(int argc, char **argv) {
    require(argc == 4, "usage: snapshot ROOT DRONES ROUNDS");
    ds_script *script = NULL;
    ds_show *show = NULL;
    vy_snapshot *snapshot = NULL;
    ds_show_options options = {.drones = (uint32_t)strtoul(argv[2], NULL, 10), .threads = 1};
    require(ds_script_load(&(ds_script_options){.root = argv[1], .timeline = "bench/yardstick/timeline.json"},
                           &script) == VY_OK,
            "cannot load the show");
    require(ds_show_open(script, &options, &show) == VY_OK, "cannot open the show");
    for (uint32_t k = 0; k < ds_script_timeline(script)->sequences.count; k++) {
        while (vy_world_tick(ds_show_world(show)) < ds_script_start(script, k)) play(show, 1);
        enter_twice(show, &snapshot);
        measure(show, &snapshot, strtoul(argv[3], NULL, 10));
    }
    vy_snapshot_destroy(snapshot);
    ds_show_close(show);
    ds_script_free(script);
    return 0;
}
