/* The 3D debug view: the grid, and the forces on every thousandth drone. */
#ifndef DRONESHOW_VIEW_DEBUG_H
#define DRONESHOW_VIEW_DEBUG_H

#include <show.h>

#include "render/render.h"

/* Changes nothing in the world. `time_offset` is that with which the drones were drawn. */
vy_status ds_debug_draw(rd_renderer *renderer, rd_size size, vy_world *world, float time_offset);

#endif
