/* 40,000 birds in a cube that is three times as crowded on one side, 10 to a cell on average. Each turns towards the
 * mean velocity of the 32 nearest within a distance of 1, itself among them. The check is the sum of squared speeds. */
#include "bench.h"

enum { BIRDS = 40000, SIDE = 16, NEAREST = 32, WARM = 2, TICKS = 32 };
static const float EDGE = SIDE / 2 - 0.1F, AGILITY = 0.02F;

static inline float start_of(uint32_t id, uint32_t axis) {
    float at = roll_between(id, axis, -EDGE, EDGE);
    return axis == 0 && id % 2 ? fabsf(at) : at;
}

static inline float speed_of(uint32_t id, uint32_t axis) {
    return roll_between(id, 3 + axis, -0.02F, 0.02F);
}

static inline void fly(float *position, float *speed, float turn) {
    float next = *speed + turn;
    *position = clamp(*position + next, -EDGE, EDGE);
    *speed = fabsf(*position) >= EDGE ? -next : next;
}
