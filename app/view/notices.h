/* Keeps warnings and errors for the window to show, and passes all reports on. */
#ifndef DRONESHOW_VIEW_NOTICES_H
#define DRONESHOW_VIEW_NOTICES_H

#include "render/render.h"
#include "show/report.h"

enum { DS_NOTICES_KEPT = 5 };

typedef struct ds_notice {
    vy_log_level level;
    char text[sizeof(vy_error) + 64];
} ds_notice;

/* Starts as all zero but for `next`. */
typedef struct ds_notices {
    ds_reporter next;
    ds_notice kept[DS_NOTICES_KEPT]; /* errors first */
    uint32_t count;                  /* also of those that were not kept */
    double newest;
    bool broken; /* the files cannot be played, so the notices stay; otherwise they go after some seconds */
} ds_notices;

ds_reporter ds_notices_reporter(ds_notices *notices);
void ds_notices_clear(ds_notices *notices);

/* Across the top of the window. Returns the height that they took, in points. */
float ds_notices_draw(const ds_notices *notices, rd_renderer *renderer, float width);

#endif
