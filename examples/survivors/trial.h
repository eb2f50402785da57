/* A game with no window: bots play over the link, and then one world plays the same keys with no link and no rollback.
 * That is the true run, and both peers must agree with it. */
#ifndef SURVIVORS_TRIAL_H
#define SURVIVORS_TRIAL_H

#include "session.h"

typedef struct trial {
    session session;
    survivors_Pads *keys; /* of each tick */
    vy_world *unbroken;
    sounds heard; /* from `unbroken` */
} trial;

/* It supplies the controllers. Close it even if this fails; `session.error` then says why. */
bool trial_run(trial *self, session_options options, const double frame_rates[PLAYERS], vy_tick ticks);
bool trial_agrees(const trial *self);
void trial_close(trial *self);

#endif
