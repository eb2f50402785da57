/* Runs recorded laps again, in the shadow. It leaves out each system that could have an effect outside the world, or
 * follow a pointer that has since been freed. */
#ifndef VOLERY_INSPECT_REPLAY_H
#define VOLERY_INSPECT_REPLAY_H

#include "agent.h"

typedef struct vy_replay {
    vy_tracer tracer; /* first, since the shadow leads to the replay by it. Set its `done`. */
    vy_agent *agent;
    const char *path;         /* of the field that matters */
    const vy_system *barred;  /* the first that was left out, or null */
    const char *reason;       /* for that */
    const vy_system *suspect; /* the last that was left out and writes the field, or null */
    const vy_system *writer;  /* the last that ran and writes the field, or null */
    struct vy_replay_role {
        const char *reason; /* to leave it out, or null */
        bool writes;        /* the field */
    } * roles;              /* by system, while it runs */
} vy_replay;

/* Runs the laps that follow an image's moment, up to the next image. False if memory runs out, or a hook refuses. */
bool vy_replay_laps(vy_replay *replay, const vy_moment *start);

#endif
