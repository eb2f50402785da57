/* A move blends two orbits that both keep turning, so that an eased camera changes neither place nor speed at once. */
#include "systems/camera.h"

#include "systems/common.h"

static const float RADIANS_PER_TURN = 6.2831853F;

/* Of the yaws that look the same, it takes the nearest to the orbit's own, so that a move goes the short way round. */
static void place(show_CameraOrbit *orbit, vy_vec3 position) {
    vy_vec3 offset = vy_sub(position, orbit->target);
    float level = vy_length(vy_v3(offset.x, 0, offset.z));
    if (level > 0) orbit->yaw += vy_turns(vy_atan2(offset.x, offset.z) / RADIANS_PER_TURN - orbit->yaw + 0.5) - 0.5;
    orbit->pitch = vy_atan2(offset.y, level) / RADIANS_PER_TURN;
    orbit->distance = vy_length(offset);
}

static float ease(show_Easing easing, float t) {
    switch (easing) {
    case show_Easing_InOut: return ease_in_out(t);
    case show_Easing_In: return t * t;
    case show_Easing_Out: return t * (2 - t);
    default: return t;
    }
}

show_CameraRig ds_camera_rig(vy_vec3 position) {
    show_CameraRig rig = show_CameraRig_defaults;
    place(&rig.to, position);
    return rig;
}

show_CameraOrbit ds_camera_orbit(const show_CameraRig *rig, double ticks) {
    double seconds = ticks > rig->start ? (ticks - rig->start) / DS_TICK_RATE : 0;
    show_CameraOrbit from = rig->from;
    show_CameraOrbit to = rig->to;
    from.yaw += from.speed * seconds;
    to.yaw += to.speed * seconds;
    if (seconds >= rig->duration) return to;

    float t = ease(rig->easing, (float)(seconds / rig->duration));
    return (show_CameraOrbit){.target = vy_mix(from.target, to.target, t),
                              .distance = vy_lerp(from.distance, to.distance, t),
                              .yaw = from.yaw + (to.yaw - from.yaw) * t,
                              .speed = from.speed + (to.speed - from.speed) * t,
                              .pitch = vy_lerp(from.pitch, to.pitch, t),
                              .fov = vy_lerp(from.fov, to.fov, t)};
}

vy_vec3 ds_camera_position(const show_CameraOrbit *orbit) {
    float yaw = vy_turns(orbit->yaw);
    float level = vy_cos_turns(orbit->pitch);
    vy_vec3 direction = vy_v3(vy_sin_turns(yaw) * level, vy_sin_turns(orbit->pitch), vy_cos_turns(yaw) * level);
    return vy_add(orbit->target, vy_scale(direction, orbit->distance));
}

SHOW_SYSTEM(StartCameraMove) {
    if (in->camera.created != in->tick) return;
    show_CameraOrbit from = ds_camera_orbit(&out->camera_rig, in->tick);
    show_CameraOrbit to = from;
    if (in->camera.target.present) to.target = in->camera.target.value;
    if (in->camera.fov.present) to.fov = in->camera.fov.value;
    to.speed = in->camera.orbitSpeed / RADIANS_PER_TURN;

    /* Where the move ends, unless it names a position, is where the change of speed alone would take it. */
    to.yaw += (from.speed + to.speed) / 2 * in->camera.duration;
    if (in->camera.position.present) place(&to, in->camera.position.value);
    to.yaw -= to.speed * in->camera.duration;
    out->camera_rig = (show_CameraRig){from, to, in->tick, in->camera.duration, in->camera.easing};
}
