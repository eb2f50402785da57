/* A game for two: the level, both peers, and the link between them. */
#ifndef SURVIVORS_SESSION_H
#define SURVIVORS_SESSION_H

#include "net/peer.h"

typedef struct session_options {
    const char *data; /* the folder of level.json */
    uint32_t lurkers;
    link_quality link;
    vy_world_options worlds[PLAYERS];
    controller controllers[PLAYERS];
    vy_status (*inspect)(vy_world *world); /* may be null; it is given the first player's */
    void (*keep_time)(double seconds);     /* may be null; session_run calls it with each frame of the first player */
} session_options;

/* It must not move while it is open. After a call returns false, `error` says why. */
typedef struct session {
    vy_assets *assets;
    survivors_Game start;
    peer peers[PLAYERS];
    net_link links[PLAYERS]; /* from each peer */
    void (*keep_time)(double seconds);
    vy_error error;
} session;

/* Close it even if this fails. */
bool session_open(session *self, const session_options *options);
void session_close(session *self);

/* One more world, as the peers' were at the start. */
bool session_new_world(session *self, const vy_world_options *options, vy_world **world);

/* One frame of one peer, which runs no tick from `end` on. */
bool session_frame(session *self, uint32_t player, double seconds, vy_tick end);

/* Runs the peers, each at its own frame rate on a simulated clock, until both have confirmed all ticks before `end`. */
bool session_run(session *self, const double frame_rates[PLAYERS], vy_tick end);

/* Saves the first player's world. Loading gives it to both. */
bool session_save(session *self, const char *path);
bool session_load(session *self, const char *path);

/* In a live reload, gives both the first player's world from the old build. */
bool session_resume(session *self);

/* Returns whether it is VY_OK, and otherwise puts it in `error`. */
bool session_check(session *self, vy_status status);

#endif
