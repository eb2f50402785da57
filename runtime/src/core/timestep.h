/* The accumulator of a fixed timestep. Frames add time, measured in ticks, and whole ticks are taken out. What is left,
 * the lag, is always less than one tick, and may be below zero by a rounding error. */
#ifndef VOLERY_CORE_TIMESTEP_H
#define VOLERY_CORE_TIMESTEP_H

#include "volery/base.h"

/* Splits `due`, the old lag plus a frame's time, into the whole ticks that it returns and the new `*lag`. `due` must be
 * less than UINT32_MAX. */
static inline vy_tick vy_timestep_take(double due, double *lag) {
    const double tolerance = 1e-6; /* frames that add up to a whole tick may fall short of it by rounding */
    vy_tick ticks = (vy_tick)(due + tolerance);
    *lag = due - ticks;
    return ticks;
}

static inline double vy_timestep_lag_seconds(double lag, uint32_t rate) {
    return lag > 0 ? lag / rate : 0;
}

#endif
