/* A camera, spelt as a sequence's `Camera` component, so that pasting it into a timeline gives the same view. */
#ifndef DRONESHOW_VIEW_POSE_H
#define DRONESHOW_VIEW_POSE_H

#include "render/render.h"

typedef struct ds_pose {
    char text[256];
} ds_pose;

/* On one line, or with a line for each field. */
ds_pose ds_pose_of(rd_camera camera, bool one_line);

#endif
