/* How a world is watched from the layers above. A world that is not has two null pointers, and links none of them. */
#ifndef VOLERY_EXEC_OBSERVER_H
#define VOLERY_EXEC_OBSERVER_H

#include "../storage/state.h"

typedef enum vy_lap_kind { VY_LAP_INIT, VY_LAP_TICK, VY_LAP_FRAME } vy_lap_kind;

/* A part of a stepping call in which no code of the program runs but its bodies: the `once on init` hooks, or one tick
 * or frame of neighbouring clocks. The same world and the same lap give the same result. */
typedef struct vy_lap {
    vy_lap_kind kind;
    uint32_t first, end; /* clocks */
    vy_tick tick;        /* at its start */
    double seconds;      /* of a frame */
    bool leads;          /* `before_tick` comes just before it, and it ends the world's tick */
} vy_lap;

typedef struct vy_observer {
    /* A stepping call begins, with the world at rest. Returns how many of the ticks may run: all, if it `may_wait`. */
    vy_tick (*begin_call)(vy_world *world, vy_tick ticks, bool may_wait);
    void (*begin_lap)(vy_world *world, const vy_lap *lap);
    void (*end_lap)(vy_world *world, const vy_lap *lap);
    void (*replaced)(vy_world *world, bool by_rollback); /* or else by a load */
    void (*destroy)(vy_world *world);
    bool holds; /* since `begin_call`: no tick may run */
} vy_observer;

typedef enum vy_deed {
    VY_DEED_BODY,    /* a kernel has run, or its sums were added */
    VY_DEED_COMMAND, /* commands were applied; with no system, OneShot components expired */
    VY_DEED_IDS,     /* provisional ids were replaced; it has no system */
} vy_deed;

/* For a world of one thread whose workers count `system_ns`, so that the busiest loops need no test of their own. */
typedef struct vy_tracer {
    bool (*may_run)(vy_world *world, const vy_system *system);
    /* All that changed since the last call is due to this. */
    void (*done)(vy_world *world, vy_deed deed, const vy_system *system);
} vy_tracer;

#endif
