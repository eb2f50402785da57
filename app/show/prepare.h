/* Fresh memory costs more to touch than a tick takes, so a show gets what its switches need before it starts. */
#ifndef DRONESHOW_SHOW_PREPARE_H
#define DRONESHOW_SHOW_PREPARE_H

#include <show.h>

/* Only saves time, so it cannot fail. Returns whether the drones will need seats. */
bool ds_prepare_switches(vy_world *world, const show_Timeline *timeline);

#endif
