/* Live reload: under `volery live`, a program goes on with its world in each new build. See docs/live-reload.md.
 *
 * The new build's `main` starts while the old one waits in vy_live_reload. Once the new one has reached that call too,
 * the old one leaves. If the new one ends before that, the old one plays on.
 *
 * Unless VY_LIVE is defined these do nothing, and leave nothing in the program. Call them on the thread of `main`. */
#ifndef VOLERY_LIVE_H
#define VOLERY_LIVE_H

#include "volery/snapshot.h"

#ifdef VY_LIVE
#include "volery/internal/live_host.h"
#define VY_IF_LIVE_(then, otherwise) (then)
#else
#define VY_IF_LIVE_(then, otherwise) (otherwise)
#endif

/* Call it once the world is set up. In a reload it replaces the world with the old build's, as vy_world_decode does. At
 * the first start it does nothing. `options` and `error` may be null. */
static inline vy_status vy_live_resume(vy_world *world, const vy_snapshot_options *options, vy_error *error) {
    (void)world, (void)options, (void)error;
    return VY_IF_LIVE_(vy_host_resume(world, options, error, vy_world_decode), VY_OK);
}

/* Call it before each frame. When it returns true, another build has the world: clean up and return from `main`. */
static inline bool vy_live_reload(const vy_world *world, const vy_snapshot_options *options) {
    (void)world, (void)options;
    return VY_IF_LIVE_(vy_host_reload(world, options, vy_world_encode, vy_world_free_encoded), false);
}

/* Why the last save is not running, in one or more lines; "" if it is. It lasts until the next vy_live_reload. */
static inline const char *vy_live_problem(void) {
    return VY_IF_LIVE_(vy_host_problem(), "");
}

/* Memory that all builds share, such as for a window's handle. It starts as a copy of `first`, which an ordinary
 * program gets back itself. A build that asks for another size is refused. */
static inline void *vy_live_keep(const char *name, void *first, size_t size) {
    (void)name, (void)first, (void)size;
    return VY_IF_LIVE_(vy_host_keep(name, first, size), first);
}

/* Whether another build goes on when this `main` returns, so that what is kept must stay open. */
static inline bool vy_live_goes_on(void) {
    return VY_IF_LIVE_(vy_host_goes_on(), false);
}

/* Paces a program that has no window: waits that long, or until a build ends. An ordinary program gets false at once.
 */
static inline bool vy_live_wait(double seconds) {
    (void)seconds;
    return VY_IF_LIVE_(vy_host_wait(seconds), false);
}

#endif
