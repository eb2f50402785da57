#include "view/pose.h"

#include <math.h>
#include <stdio.h>
#include <volery.h>

/* From the middle of the picture to its top. Rounding moves it by half a step at most. */
static const double STEPS = 2000;
static const double MOST_DECIMALS = 6;

/* The power of ten to which places are rounded. Nearly above its target, a small move turns the whole picture. */
static double precision(rd_camera camera) {
    vy_vec3 offset = vy_sub(camera.position, camera.target);
    double reach = fminf(vy_length(offset) * tanf(camera.fov * VY_PI / 360), hypotf(offset.x, offset.z));
    return pow(10, fmin(fmax(ceil(log10(STEPS / reach)), 0), MOST_DECIMALS));
}

/* Adding zero turns -0 into 0. */
static double rounded(float value, double parts) {
    return round(value * parts) / parts + 0.0;
}

ds_pose ds_pose_of(rd_camera camera, bool one_line) {
    const char *gap = one_line ? " " : "\n ";
    double parts = precision(camera);
    vy_vec3 eye = camera.position;
    vy_vec3 target = camera.target;
    ds_pose pose;
    snprintf(pose.text, sizeof pose.text,
             "\"Camera\": {%s\"position\": [%.9g, %.9g, %.9g],%s\"target\": [%.9g, %.9g, %.9g],%s\"fov\": %.5g }", gap,
             rounded(eye.x, parts), rounded(eye.y, parts), rounded(eye.z, parts), gap, rounded(target.x, parts),
             rounded(target.y, parts), rounded(target.z, parts), gap, camera.fov);
    return pose;
}
