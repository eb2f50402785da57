/* What the bodies of several files share. */
#ifndef DRONESHOW_SYSTEMS_COMMON_H
#define DRONESHOW_SYSTEMS_COMMON_H

#include "show/systems.h"
#include "systems/timeline.h"

/* The streams of `in->seed`, which is the same in every system and tick. So a request gives a drone the same draws each
 * time that it is made; the shapes that shows settle into depend on that. */
enum {
    STREAM_PACE,
    STREAM_WANDER_X,
    STREAM_WANDER_Y,
    STREAM_WANDER_Z,
    STREAM_THROW_SPEED,
    STREAM_THROW_DIRECTION,
    STREAM_SWIRL_AXIS,
    STREAM_SWIRL_NOISE,
    STREAM_SPIN_AXIS,
    STREAM_SPIN_SPEED,
    STREAM_SPARKLE_PHASE,
    STREAM_SPARKLE_MOMENT,
};

/* An entity's fixed factor on its intervals, which keeps entities from falling into step. */
VY_INLINE float pace(uint32_t seed) {
    return vy_random_range(seed, STREAM_PACE, 0.8F, 1.2F);
}

/* The first tick that starts at least `seconds` after the tick `from`. */
VY_INLINE vy_tick tick_after(vy_tick from, float seconds) {
    const float a_year = 3.2e7F; /* its ticks fit an int32_t */
    float ticks = vy_select(vy_abs(seconds) < a_year, seconds, a_year) * DS_TICK_RATE;
    int32_t whole = vy_to_i32(ticks);
    vy_tick due = from + (vy_tick)whole + ((float)whole < ticks);
    return due < from ? UINT32_MAX : due;
}

/* A duration of zero is endless. */
VY_INLINE bool has_expired(double age, double duration) {
    return duration > 0 && age >= duration;
}

VY_INLINE float ease_in_out(float t) {
    return t * t * (3 - 2 * t);
}

/* vy_mix, but it ends on exactly `to`. */
VY_INLINE vy_vec3 blend(vy_vec3 from, vy_vec3 to, float progress) {
    return vy_select3(progress < 1, vy_mix(from, to, progress), to);
}

VY_INLINE vy_vec3 rgb(vy_color color) {
    return vy_v3(color.r, color.g, color.b);
}

#endif
