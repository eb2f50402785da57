/* The state of `droneshow play`. play.c runs the frames, and controls.c answers the keys and the mouse. */
#ifndef DRONESHOW_VIEW_VIEWER_H
#define DRONESHOW_VIEW_VIEWER_H

#include "view/meter.h"
#include "view/notices.h"
#include "view/picture.h"
#include "view/player.h"
#include "view/watch.h"

typedef struct ds_viewer {
    const ds_options *options;
    ds_screen screen;
    ds_player player;
    ds_watch watch;
    ds_notices notices;
    ds_meter meter;
    rd_camera camera;
    bool by_hand; /* the mouse has taken the camera from the show */
    bool overlay, scrubbing, quit;
    vy_vec2 pointer;
    double bar_until, hint_until; /* when each leaves the screen */
    char title[320];
} ds_viewer;

/* In points. */
vy_vec2 ds_viewer_size(const ds_viewer *viewer);

void ds_controls_answer(ds_viewer *viewer, const rd_event *event);

/* Lists the keys at the window's right, if they fit beside `left`. */
void ds_controls_draw(const ds_viewer *viewer, float left, float top);

#endif
