/* The *agent* answers `volery inspect` from inside a program. It never puts the past into the program's world: it has a
 * second world for that, the *shadow*. So looking can leave no trace. */
#ifndef VOLERY_INSPECT_AGENT_H
#define VOLERY_INSPECT_AGENT_H

#include "history.h"
#include "request.h"
#include "server.h"

/* What a system has taken lately. */
typedef struct vy_timing {
    uint64_t total_ns; /* of the workers' counts, as the lap began */
    double mean_ms;
    uint32_t runs;
} vy_timing;

/* A request that changed the world, kept so that it can be made again after a rollback. */
typedef struct vy_past_edit {
    vy_tick tick;
    bool undone;
    char *text;
    size_t length;
} vy_past_edit;

typedef struct vy_agent {
    vy_observer observer; /* first, since the world leads to the agent by it */
    vy_world *world;
    char *title, *description;
    vy_json_tree described;
    char *value; /* room for any component */
    vy_server server;
    vy_history history;
    vy_timing *timings; /* by system */
    VY_ARRAY(vy_past_edit) edits;
    vy_world *shadow;        /* null until the past is asked for */
    uint64_t shown;          /* the serial of the image that the shadow holds, or 0 */
    size_t assets_destroyed; /* as of the last stepping call */
    bool paused;
    vy_tick stop;             /* while paused: ticks run up to this one */
    vy_tick furthest;         /* the tick that a rollback would come from */
    vy_tick rolled_back_from; /* while the program runs ticks again; or 0 */
    uint64_t served_ns, ticked_ns;
} vy_agent;

/* calls.c */
void vy_answer(void *agent, vy_client *client, vy_json_tree *tree);
void vy_answer_status(const vy_agent *agent, vy_reply *reply);
/* Makes again the edits of this tick that a rollback has undone. */
void vy_edits_redo(vy_agent *agent);

/* shadow.c */
/* The shadow, with that image in it; or null if memory runs out. */
vy_world *vy_shadow_show(vy_agent *agent, const vy_image *image);
void vy_shadow_release(vy_agent *agent);
/* Null, with an error, if it is not recorded. */
const vy_moment *vy_request_tick(vy_request *request, vy_tick tick);

/* timings.c */
/* Makes the workers count each system's time, without turning the profiler on. */
bool vy_count_times(vy_world *world);
void vy_timings_begin_lap(vy_agent *agent);
void vy_timings_end_lap(vy_agent *agent);

/* The calls, in listing.c, reading.c, edit.c and blame.c. */
bool vy_call_groups(vy_request *request);
bool vy_call_entities(vy_request *request);
bool vy_call_entity(vy_request *request);
bool vy_call_value(vy_request *request);
bool vy_call_systems(vy_request *request);
bool vy_call_plot(vy_request *request);
bool vy_call_set(vy_request *request);
bool vy_call_add(vy_request *request);
bool vy_call_remove(vy_request *request);
bool vy_call_blame(vy_request *request);

static inline uint32_t vy_count_children(const vy_world *world, vy_entity entity) {
    uint32_t count = 0;
    for (vy_entity child = vy_first_child(world, entity); child; child = vy_next_sibling(world, child)) count++;
    return count;
}

#endif
