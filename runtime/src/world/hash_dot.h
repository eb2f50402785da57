/* The loops of the world's hash: dot products of words with the keys of their rows. All instruction sets give the same
 * results, since the sums are of integers. */
#ifndef VOLERY_WORLD_HASH_DOT_H
#define VOLERY_WORLD_HASH_DOT_H

#include "volery/base.h"

enum { VY_HASH_ROWS = 1024, VY_STRIP_WORDS = 8 };

/* Sums are kept twice, for each half of the keys. One half alone would miss one change in 2^32. */
typedef struct vy_sums {
    uint64_t low, high;
} vy_sums;

/* A pseudo-random key for each row. A row whose key is zero counts for nothing. */
typedef struct vy_row_keys {
    uint32_t low[VY_HASH_ROWS], high[VY_HASH_ROWS];
} vy_row_keys;

/* A word whose magnitude is above its limit is a NaN. */
enum { VY_FLOAT_LIMIT = 0x7f800000, VY_NO_LIMIT = INT32_MAX };

/* Neighbouring words of each of some rows. */
typedef struct vy_strip {
    const char *first;
    size_t stride;
    uint32_t width;
    int32_t limits[VY_STRIP_WORDS];
} vy_strip;

static inline uint32_t vy_strip_word(const char *at, int32_t limit) {
    uint32_t word;
    __builtin_memcpy(&word, at, sizeof word);
    return word | -(uint32_t)((int32_t)(word & INT32_MAX) > limit);
}

/* Makes a key of each id, and returns the keys' sums. */
vy_sums vy_keys_make(vy_isa isa, const uint64_t *ids, uint32_t count, vy_row_keys *keys);

/* Stores the sums of each of the strip's words, over at least one row. */
void vy_strip_dot(vy_isa isa, const vy_strip *strip, const vy_row_keys *keys, uint32_t count, vy_sums *sums);

#endif
