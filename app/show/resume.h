/* Snapshots of a show. One can be resumed under any script that agrees with its own on what was played so far, so later
 * sequences may be edited meanwhile. A call that fails has already reported why. */
#ifndef DRONESHOW_SHOW_RESUME_H
#define DRONESHOW_SHOW_RESUME_H

#include "show/script.h"

/* The file appears whole or not at all. */
vy_status ds_save(const vy_world *world, const ds_script *script, const char *path, ds_reporter reporter);

/* After a failure the world must not be stepped. */
vy_status ds_resume(vy_world *world, const ds_script *script, const char *path, ds_reporter reporter);

#endif
