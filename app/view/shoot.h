/* A show that is drawn with no display, moment by moment. Time only goes forwards. */
#ifndef DRONESHOW_VIEW_SHOOT_H
#define DRONESHOW_VIEW_SHOOT_H

#include "view/picture.h"

typedef struct ds_shoot {
    const ds_options *options;
    ds_reporter reporter;
    ds_script *script;
    ds_show *show;
    ds_screen screen;
    rd_image image;
} ds_shoot;

/* The functions that return false have reported why, unless a signal stopped them. Close a shoot either way. */
bool ds_shoot_open(ds_shoot *shoot, const ds_options *options, ds_log *log);
/* If SIGINT, SIGTERM or SIGHUP came since the shoot was opened, this ends the program with it. */
void ds_shoot_close(ds_shoot *shoot);

/* Moments are in ticks, and may fall between two. */
bool ds_shoot_reach(ds_shoot *shoot, double moment);
bool ds_shoot_draw(ds_shoot *shoot, double moment);
/* Draws into `image`. */
bool ds_shoot_take(ds_shoot *shoot, double moment, rd_image *image);

/* The moment that best stands for a sequence. */
double ds_telling_moment(const ds_script *script, uint32_t sequence);
/* The moments that --from and --to name; by default, those of the whole timeline. */
bool ds_shoot_range(const ds_shoot *shoot, double *from, double *to);

/* Draws a contact sheet into `shoot->image`: each sequence, or the moments that --frames asks for. */
bool ds_sheet_draw(ds_shoot *shoot);
/* Prints frames a second for each sequence. */
bool ds_benchmark(ds_shoot *shoot);

#endif
