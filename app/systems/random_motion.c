#include "systems/common.h"

SHOW_SYSTEM(ScatterVelocities) {
    const show_RandomVelocityRequest *request = &in->random_velocity_request;
    float speed = vy_random_range(in->seed, STREAM_THROW_SPEED, request->minSpeed, request->maxSpeed);
    out->velocity.value = vy_scale(vy_random_direction(in->seed, STREAM_THROW_DIRECTION), speed);
}

SHOW_SYSTEM(ApplyJitter) {
    out->force.value = vy_scale(vy_random_direction(in->random, 0), in->jitter_movement.strength);
}

SHOW_SYSTEM(StartWander) {
    out->wander.due = tick_after(in->tick, in->wander.updateInterval * vy_random(in->random, 0));
}

SHOW_SYSTEM(RefreshWander) {
    /* Shows were tuned to gradient noise, which turns about half as often again as vy_noise does. */
    double t = 1.5 * in->time * in->wander.frequency;
    out->wander.direction =
        vy_normalize(vy_v3(vy_noise(in->seed, STREAM_WANDER_X, t), vy_noise(in->seed, STREAM_WANDER_Y, t),
                           vy_noise(in->seed, STREAM_WANDER_Z, t)));
    out->wander.due = tick_after(in->tick, in->wander.updateInterval * pace(in->seed));
}

SHOW_SYSTEM(ApplyWander) {
    out->force.value = vy_scale(in->wander.direction, in->wander.strength);
}

SHOW_SYSTEM(StartDart) {
    out->dart.due = tick_after(0, in->dart.intervalMin * pace(in->seed));
}

SHOW_SYSTEM(RefreshDart) {
    out->dart.direction = vy_random_direction(in->random, 0);
    out->dart.due = tick_after(in->tick, vy_random_range(in->random, 1, in->dart.intervalMin, in->dart.intervalMax));
}

SHOW_SYSTEM(ApplyDart) {
    out->force.value = vy_scale(in->dart.direction, in->dart.strength);
}
