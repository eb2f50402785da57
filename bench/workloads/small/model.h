/* A small game: 2,000 entities of 60 kinds, each kind with about 4 of the 10 parts a to j. Of 100 systems in 20 slots,
 * 94 blend one part into another, 4 follow a part of another entity, one fires a shot a tick and one removes old shots.
 * The check is the sum of all parts, and the count of shots. */
#include "bench.h"

enum { ENTITIES = 2000, KINDS = 60, PARTS = 10, SHOT_TICKS = 30, WARM = 100, TICKS = 8000 };

/* A bit for each part. All 60 differ. */
static inline uint32_t parts_of(uint32_t kind) {
    uint32_t parts = 0;
    for (uint32_t found = 0; found <= kind * 7 / 2;) found += __builtin_popcount(++parts) == 4;
    return parts;
}

/* Each kind's entities are consecutive. Like a game's, a few kinds have many and many have few. */
static inline uint32_t first_of(uint32_t kind) {
    return kind + (ENTITIES - KINDS) * kind * kind * kind / (KINDS * KINDS * KINDS);
}

static inline uint32_t target_of(uint32_t id) {
    return roll_below(id, 99, ENTITIES);
}

static inline float blend(float own, float other) {
    return own * 0.9F + other * 0.05F + 0.01F;
}

// clang-format off
#define SYSTEMS \
    BLEND(S0, a, g) BLEND(S1, b, j) BLEND(S2, c, f) BLEND(S3, d, h) BLEND(S4, e, f) \
    BLEND(S5, f, d) BLEND(S6, g, d) BLEND(S7, h, d) BLEND(S8, i, d) BLEND(S9, j, b) \
    BLEND(S10, a, f) BLEND(S11, b, i) BLEND(S12, c, f) BLEND(S13, d, i) \
    BLEND(S15, f, e) BLEND(S16, g, a) BLEND(S17, h, d) BLEND(S18, i, c) FOLLOW(S19, j, b) \
    BLEND(S20, a, j) BLEND(S21, b, f) BLEND(S22, c, h) BLEND(S23, d, f) BLEND(S24, e, f) \
    BLEND(S25, f, a) BLEND(S26, g, e) BLEND(S27, h, a) BLEND(S28, i, d) BLEND(S29, j, b) \
    BLEND(S30, a, i) BLEND(S31, b, f) BLEND(S32, c, j) BLEND(S33, d, g) BLEND(S34, e, i) \
    BLEND(S35, f, d) BLEND(S36, g, e) BLEND(S37, h, b) BLEND(S38, i, c) BLEND(S39, j, b) \
    BLEND(S40, a, g) BLEND(S41, b, i) BLEND(S42, c, h) BLEND(S43, d, f) FOLLOW(S44, e, i) \
    BLEND(S45, f, e) BLEND(S46, g, a) BLEND(S47, h, b) BLEND(S48, i, c) BLEND(S49, j, a) \
    BLEND(S50, a, h) BLEND(S51, b, j) BLEND(S52, c, i) BLEND(S53, d, j) BLEND(S54, e, g) \
    BLEND(S55, f, c) BLEND(S56, g, c) BLEND(S57, h, e) BLEND(S58, i, d) BLEND(S59, j, e) \
    BLEND(S60, a, i) BLEND(S61, b, j) BLEND(S62, c, f) BLEND(S63, d, i) \
    BLEND(S65, f, d) BLEND(S66, g, d) BLEND(S67, h, b) BLEND(S68, i, c) FOLLOW(S69, j, e) \
    BLEND(S70, a, h) BLEND(S71, b, f) BLEND(S72, c, i) BLEND(S73, d, j) BLEND(S74, e, f) \
    BLEND(S75, f, b) BLEND(S76, g, e) BLEND(S77, h, d) BLEND(S78, i, c) BLEND(S79, j, d) \
    BLEND(S80, a, f) BLEND(S81, b, i) BLEND(S82, c, f) BLEND(S83, d, h) BLEND(S84, e, j) \
    BLEND(S85, f, e) BLEND(S86, g, e) BLEND(S87, h, d) BLEND(S88, i, b) BLEND(S89, j, b) \
    BLEND(S90, a, j) BLEND(S91, b, g) BLEND(S92, c, f) BLEND(S93, d, g) FOLLOW(S94, e, j) \
    BLEND(S95, f, e) BLEND(S96, g, b) BLEND(S97, h, d) BLEND(S98, i, e) BLEND(S99, j, c)
// clang-format on
