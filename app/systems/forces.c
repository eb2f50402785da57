#include "systems/common.h"

/* An enum picks factors, not code: all rows share them, so they leave the loop, and the loop has no branch. */
static const vy_vec3 measured_axes[] = {
    [show_Distance_Sphere] = {1, 1, 1}, [show_Distance_Cylinder] = {1, 0, 1}, [show_Distance_AxisX] = {1, 0, 0},
    [show_Distance_AxisY] = {0, 1, 0},  [show_Distance_AxisZ] = {0, 0, 1},
};

static const vy_vec3 allowed_axes[] = {
    [show_Axes_XYZ] = {1, 1, 1}, [show_Axes_XY] = {1, 1, 0}, [show_Axes_XZ] = {1, 0, 1}, [show_Axes_YZ] = {0, 1, 1},
    [show_Axes_X] = {1, 0, 0},   [show_Axes_Y] = {0, 1, 0},  [show_Axes_Z] = {0, 0, 1},
};

VY_INLINE float magnitude(const show_Profile *profile, vy_vec3 offset, float strength, float limit) {
    float change = strength * (profile->outerScale - profile->innerScale);
    float linear = vy_select(profile->falloff == show_Falloff_Linear, change, 0);
    float quadratic = vy_select(profile->falloff == show_Falloff_Quadratic, change, 0);
    float distance = vy_length(vy_mul(offset, measured_axes[profile->distance]));
    float t = vy_min(distance, profile->radius) * (1 / profile->radius);
    return vy_clamp(strength * profile->innerScale + t * (linear + t * quadratic), -limit, limit);
}

SHOW_SYSTEM(ApplyAttraction) {
    vy_vec3 offset = vy_sub(in->attraction.center, in->transform.position);
    vy_vec3 way = vy_mul(offset, allowed_axes[in->attraction.plane]);
    float size = magnitude(&in->attraction.profile, offset, in->attraction.strength, in->attraction.maxForce);
    out->force.value = vy_scale(way, size * vy_inverse_length(way));
}

SHOW_SYSTEM(ApplyLift) {
    vy_vec3 offset = vy_sub(in->lift.center, in->transform.position);
    out->force.value =
        vy_scale(in->lift.axis, magnitude(&in->lift.profile, offset, in->lift.strength, in->lift.maxForce));
}

SHOW_SYSTEM(ApplySwirl) {
    vy_vec3 offset = vy_sub(in->swirl.center, in->transform.position);
    float size = magnitude(&in->swirl.profile, offset, in->swirl.strength, in->swirl.maxForce);
    out->force.value = vy_scale(vy_cross(offset, in->swirl.axis), size * vy_inverse_length(offset));
}

SHOW_SYSTEM(ScatterSwirlAxes) {
    const double golden_turns = 0.38196601125010515;
    int32_t count = in->random_swirl_axis_request.axisCount;
    int32_t stream = (int32_t)vy_random_below(in->seed, STREAM_SWIRL_AXIS, (uint32_t)count);
    float y = 1 - 2 * (float)stream / (float)count;
    float radius = vy_sqrt(vy_max(1 - y * y, 0));
    float turns = vy_turns(golden_turns * stream);
    vy_vec3 axis = vy_v3(radius * vy_cos_turns(turns), y, radius * vy_sin_turns(turns));
    vy_vec3 noise =
        vy_scale(vy_random_direction(in->seed, STREAM_SWIRL_NOISE), in->random_swirl_axis_request.noiseStrength);
    out->swirl.axis = vy_normalize(vy_add(axis, noise));
}

SHOW_SYSTEM(ApplyGravity) {
    out->force.value = vy_scale(in->gravity.direction, in->gravity.strength);
}

SHOW_SYSTEM(ApplyBoundary) {
    vy_vec3 offset = vy_sub(in->boundary.center, in->transform.position);
    float share_outside = vy_max(1 - in->boundary.radius / vy_length(offset), 0); /* 0 for the NaN of 0 / 0 */
    out->force.value = vy_scale(offset, in->boundary.force * share_outside);
}
