/* A world that plays a script. Its state at a tick does not depend on how the ticks fell into frames.
 * A call that fails has already reported why. */
#ifndef DRONESHOW_SHOW_SHOW_H
#define DRONESHOW_SHOW_SHOW_H

#include "show/script.h"
#include "systems/timeline.h"

enum { DS_MAX_DRONES = 30000000 };

typedef struct ds_show ds_show;

typedef struct ds_show_options {
    uint32_t drones;
    uint32_t threads; /* 0 for one for each processor */
    uint64_t seed;
    vy_isa isa;
    vy_allocator allocator;                /* the world's */
    vy_status (*inspect)(vy_world *world); /* may be null; it is given the new world */
    ds_reporter reporter;
} ds_show_options;

typedef struct ds_sequence {
    const char *name;
    uint32_t index;
    vy_tick start, length; /* in the world's ticks, which go on counting when the timeline loops */
} ds_sequence;

/* Opens at tick 0. The script must outlive the show; any number of shows may share one. */
vy_status ds_show_open(const ds_script *script, const ds_show_options *options, ds_show **opened);
void ds_show_close(ds_show *show);

/* Sets memory aside now, so that no switch stalls. Opening does this; do it again after loading into the world. */
void ds_show_prepare(ds_show *show);

vy_status ds_show_step(ds_show *show);
/* Runs the ticks that fall due in `seconds`, or in 0.1 s if that is less. */
vy_status ds_show_advance(ds_show *show, double seconds);
/* The seconds that it was given and has not yet spent on a tick. */
double ds_show_lag(const ds_show *show);

/* The query show_Swarm holds all that was spawned. */
vy_world *ds_show_world(const ds_show *show);

/* The sequence of the last tick that ran, or the first before any has. */
ds_sequence ds_show_sequence(const ds_show *show);

uint32_t ds_show_drones(const ds_show *show);
/* New drones catch up with the running sequence. On failure none is added. */
vy_status ds_show_add_drones(ds_show *show, uint32_t count);
/* Takes the newest, or the newest of each group, or all if there are fewer. */
vy_status ds_show_remove_drones(ds_show *show, uint32_t count);

/* Warns, once for a show, if some position is no longer finite. Stepping does this each second and at the end of each
 * sequence. */
void ds_show_check_positions(ds_show *show);

#endif
