/* A show whose files a test writes out, in a folder that is gone again once they are read. */
#ifndef DRONESHOW_TESTS_REHEARSAL_H
#define DRONESHOW_TESTS_REHEARSAL_H

#include "harness.h"
#include "show/show.h"

/* JSON without the backslashes. */
#define JSON(...) #__VA_ARGS__

/* `prefab` is the members of its `components`, and `sequences` the items of the timeline's list. They may name
 * "line.json": a formation whose points are at x = 0, 1, 2 and 3, in reds of 10, 20, 30 and 40. */
ds_script *write_script(const char *prefab, const char *sequences);

typedef struct rehearsal {
    ds_script *script;
    ds_show *show;
    vy_world *world;
} rehearsal;

/* On two threads. */
rehearsal rehearse(const char *prefab, const char *sequences, uint32_t drones);
void finish(rehearsal *ended);

void play_ticks(ds_show *show, uint32_t ticks);
/* By order of spawning. */
vy_entity drone_at(const vy_world *world, uint32_t rank);

#define GET(name, world, entity) \
    (*(show_##name *)get_component(world, entity, &show_##name##_component, &(show_##name){0}))
void *get_component(const vy_world *world, vy_entity entity, const vy_component *component, void *value);

/* Every kind of work: both formations, flocking, timers, requests, and what outlives its sequence. It takes 3 s. */
extern const char busy_sequences[];

#endif
