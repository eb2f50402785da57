/* A right-handed camera, and a mouse controller for it. */
#ifndef RENDER_CAMERA_H
#define RENDER_CAMERA_H

#include "render/surface.h"

VY_BEGIN_C

/* Sees from 0.1 to 10,000 units ahead. */
typedef struct rd_camera {
    vy_vec3 position, target;
    vy_vec3 up;         /* zero means +Y */
    float fov;          /* vertical, in degrees; zero means 45 */
    float ortho_height; /* above zero, the camera is orthographic and sees this many units from top to bottom */
} rd_camera;

/* Looks at the XY plane from z = 1000, with X to the right and Y up. */
rd_camera rd_camera_2d(vy_vec2 center, float height);

/* Where a point of the world appears, in points from the top left. False when it is behind the camera. */
bool rd_camera_project(const rd_camera *camera, rd_size size, vy_vec3 world, vy_vec2 *screen);

/* A left drag orbits the target about Y, or pans an orthographic camera. A right, middle or shift drag pans. The wheel
 * zooms. Returns whether the event moved the camera. */
bool rd_camera_control(rd_camera *camera, const rd_event *event, rd_size size);

VY_END_C
#endif
