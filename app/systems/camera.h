/* The camera's arithmetic, for the system that starts a move and for the code that draws between ticks. */
#ifndef DRONESHOW_SYSTEMS_CAMERA_H
#define DRONESHOW_SYSTEMS_CAMERA_H

#include <show.h>

/* At rest at `position`, looking at the origin. */
show_CameraRig ds_camera_rig(vy_vec3 position);

/* The orbit that the camera is on at a moment, given in ticks, with the yaw that it has then. */
show_CameraOrbit ds_camera_orbit(const show_CameraRig *rig, double ticks);

vy_vec3 ds_camera_position(const show_CameraOrbit *orbit);

#endif
