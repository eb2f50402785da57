/* About 100,000 sparks fly against drag and a swirl. The one system that moves them also removes those that hit the
 * floor, and tags those that have cooled, which are then swept away. The check is the sum of heights and heat. */
#include "bench.h"

enum { FORGES = 100, BURST = 6, WARM = 200, TICKS = 400 };
static const float DT = 1.0F / 60, GRAVITY = 9.8F, DRAG = 0.02F, SWIRL = 0.5F, COOLING = 0.99F, COLD = 0.1F;

typedef struct spark {
    float x, y, z, vx, vy, vz, heat;
} spark;

static inline spark struck(uint32_t forge, uint32_t now, uint32_t k) {
    uint32_t key = (now * FORGES + forge) * BURST + k;
    return (spark){0,
                   1,
                   0,
                   roll_between(key, 0, -3, 3),
                   roll_between(key, 1, 10, 30),
                   roll_between(key, 2, -3, 3),
                   roll_between(key, 3, 0.5F, 1)};
}

static inline spark flown(spark s) {
    float keep = 1 - DRAG * DT * sqrtf(s.vx * s.vx + s.vy * s.vy + s.vz * s.vz);
    float vx = s.vx * keep - s.z * SWIRL * DT, vy = s.vy * keep - GRAVITY * DT, vz = s.vz * keep + s.x * SWIRL * DT;
    return (spark){s.x + vx * DT, s.y + vy * DT, s.z + vz * DT, vx, vy, vz, s.heat * COOLING};
}
