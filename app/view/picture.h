/* Turns a show's world into a frame. */
#ifndef DRONESHOW_VIEW_PICTURE_H
#define DRONESHOW_VIEW_PICTURE_H

#include "cli/options.h"
#include "render/render.h"

/* A surface, and the way that shows are drawn on it. */
typedef struct ds_screen {
    rd_surface *surface;
    rd_renderer *renderer;
    ds_reporter reporter;
    ds_look look;
} ds_screen;

/* The functions that return false have reported why. The size is that of --size, or else the config's. */
bool ds_screen_open(ds_screen *screen, const ds_options *options, const ds_script *script, ds_reporter reporter,
                    bool offscreen);
void ds_screen_close(ds_screen *screen);

/* `behind` is in ticks, from 0 to 1: how long before the end of the show's last tick the picture is taken. */
rd_camera ds_picture_camera(const ds_show *show, double behind);

/* The overlay may be drawn between these two. */
bool ds_picture_begin(const ds_screen *screen, const ds_show *show, rd_camera camera, double behind);
bool ds_picture_end(const ds_screen *screen);

/* Reports the error unless the status is VY_OK, and returns whether it is. */
bool ds_succeeded(ds_reporter reporter, vy_status status, const vy_error *error);

#endif
