/* A camera, resolved for one picture size. */
#ifndef RENDER_VIEW_H
#define RENDER_VIEW_H

#include "render/camera.h"

#define RD_NEAR 0.1f
#define RD_FAR 10000.0f

typedef struct rd_view {
    float eye[3], right[3], up[3], forward[3];
    /* At depth d, the picture spans half_width * w either side, where w = perspective ? d : 1. */
    float half_width, half_height;
    float pixels; /* to a unit, at w = 1 */
    bool perspective;
} rd_view;

rd_view rd_view_of(const rd_camera *camera, rd_size size);

/* From positions relative to the eye to clip space, by columns. Depth is reversed, so that floats keep their precision
 * far away: it runs from 1 at the near plane down to `far_depth`, which is 0 or -1. */
void rd_view_matrix(const rd_view *view, float far_depth, float matrix[4][4]);

#endif
