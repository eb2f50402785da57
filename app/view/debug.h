/* The 3D debug view: the grid, and the forces on every thousandth drone. */
#ifndef DRONESHOW_VIEW_DEBUG_H
#define DRONESHOW_VIEW_DEBUG_H

#include <show.h>

#include "render/render.h"

/* A frame that has begun. */
typedef struct ds_canvas {
    rd_renderer *renderer;
    rd_camera camera;
    rd_size size;
    float time_offset; /* as in rd_rows */
} ds_canvas;

/* Changes nothing in the world. */
vy_status ds_debug_draw(const ds_canvas *canvas, vy_world *world);

#endif
