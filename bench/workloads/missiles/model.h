/* Each of 50,000 bases keeps one ship afloat and one missile in the air, aimed at the ship of a rival. A missile locks
 * on when it is near, and then dives. If its target sinks first, it loses the lock and falls when its fuel is gone. All
 * positions are exact, so both sides make the same choices. The check is a checksum of the bases' scores. */
#include "bench.h"

enum { BASES = 50000, HULL = 2, FUEL = 40, WARM = 60, TICKS = 300 };
static const float CRUISE = 2, DIVE = 4, LOCK_RANGE = 20, HIT_RANGE = 1;

static inline uint32_t rival_of(uint32_t base) {
    return roll_below(base, 0, BASES);
}

static inline float site_of(uint32_t base, uint32_t axis) {
    return (float)roll_below(base, 1 + axis, 100);
}

static inline float course_of(uint32_t base, uint32_t now, uint32_t axis) {
    return ((float)roll_below(now * BASES + base, 3 + axis, 9) - 4) / 32;
}

/* Moves a missile, and returns how far it then is from its target along the farther axis. */
static inline float approach(float *x, float *y, float target_x, float target_y, float speed) {
    *x += clamp(target_x - *x, -speed, speed);
    *y += clamp(target_y - *y, -speed, speed);
    float dx = fabsf(target_x - *x), dy = fabsf(target_y - *y);
    return dx > dy ? dx : dy;
}

static inline uint32_t checksum(uint32_t sum, uint32_t base, int32_t score) {
    return (sum + roll(base, score)) % (1U << 20);
}
