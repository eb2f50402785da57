/* The resource Scratch. */
#ifndef DRONESHOW_SYSTEMS_SCRATCH_H
#define DRONESHOW_SYSTEMS_SCRATCH_H

#include <show.h>

#include "match/deal.h"
#include "match/matching.h"

/* A group's matching. It follows from the world alone, so after a load or a rollback it is begun again. */
typedef struct ds_match_job {
    ds_matching matching;
    uint32_t digest; /* the roster's */
    vy_tick opened;
    vy_tick launch;
    vy_tick next;       /* the tick that it is good for; 0 if none */
    bool due, launches; /* in this tick */
} ds_match_job;

/* Wipes that start together and travel one way cross all their drones as one. */
typedef struct ds_extent {
    vy_vec3 direction;
    vy_tick created;
    int32_t low, high; /* floats, as effects.c orders them */
} ds_extent;

struct show_Scratch {
    const vy_world *world; /* for its threads */
    vy_allocator allocator;
    bool out_of_memory; /* a body cannot return an error, so the show looks here after each tick */

    /* DS_MATCHING_POINTS for each drone. Giving out seats borrows them, since that begins every matching again. */
    ds_point *points;
    uint32_t capacity; /* in drones */
    ds_match_job jobs[DS_MAX_GROUPS];

    /* These last for one tick. */
    bool recounted;                  /* drones have joined or left */
    bool seating;                    /* the points hold seats */
    vy_quat headings[DS_MAX_GROUPS]; /* of the sequence that has just ended */
    ds_extent extents[DS_MAX_GROUPS];
    uint32_t extent_count;
};

/* When it has to grow, what it held is lost. */
bool ds_scratch_reserve(show_Scratch *self, uint32_t drones);
void ds_scratch_forget_matchings(show_Scratch *self);
void ds_scratch_release(show_Scratch *self);

#endif
