/* A show on a screen. viewer.c makes each frame, and controls.c answers the keys and the mouse. The loop is the
 * caller's: play.c for a window, and web/main.c for a page. Functions that return false have reported why. */
#ifndef DRONESHOW_VIEW_VIEWER_H
#define DRONESHOW_VIEW_VIEWER_H

#include "view/meter.h"
#include "view/notices.h"
#include "view/picture.h"
#include "view/player.h"

/* Starts as all zero but for the first three members and `notices.next`. */
typedef struct ds_viewer {
    const ds_options *options;
    float least_aspect; /* a screen whose width over its height is less sees more above and below, and no less across */
    bool no_hints;

    ds_screen screen;
    ds_player player;
    ds_notices notices;
    ds_meter meter;
    rd_camera camera;
    float fov;    /* the camera's, before a narrow screen widens it */
    bool by_hand; /* the mouse has taken the camera from the show */
    bool overlay, scrubbing, quit;
    vy_vec2 pointer;
    const char *answer;                         /* to a key that changes nothing else on screen */
    double bar_until, hint_until, answer_until; /* when each leaves the screen */
    double last_frame;
    ds_frame_times times; /* of the last frame */
    bool played;          /* the last frame neither paused nor sought */
    char title[320];
} ds_viewer;

/* Takes the script. Close the viewer even after a failure. */
bool ds_viewer_open(ds_viewer *viewer, ds_script *script);
void ds_viewer_close(ds_viewer *viewer);

/* Answers the surface's events, and returns whether there were any. */
bool ds_viewer_take_input(ds_viewer *viewer);
/* Whether, with no input, a frame may be left out. Here and below, `now` is in seconds on any one clock. */
bool ds_viewer_is_idle(const ds_viewer *viewer, double now);
bool ds_viewer_frame(ds_viewer *viewer, double now);

/* In points. */
vy_vec2 ds_viewer_size(const ds_viewer *viewer);

void ds_controls_answer(ds_viewer *viewer, const rd_event *event);

/* Gives the camera and lists the keys at the window's right. With no room beside the meter's panel, the camera goes
 * under it, and the keys are left out. */
void ds_controls_draw(const ds_viewer *viewer, rd_rect meter);

#endif
