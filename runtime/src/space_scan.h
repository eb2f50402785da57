/* The innermost loop of a search, for each instruction set: testing consecutive slots. */
#ifndef VOLERY_SPACE_SCAN_H
#define VOLERY_SPACE_SCAN_H

#include "space_index.h"

#if VY_DISPATCH
#include <immintrin.h>
#endif

/* A scan may store this many more items than it was asked for. */
enum { SCAN_SURPLUS = 16 };

/* The positions from `least` to `most`, squared, away from `center`, whose last lane is zero. */
typedef struct space_shell {
    f32x4 center;
    float least, most;
} space_shell;

/* Appends the items in the shell to the `held` in `found`, from slot `*from` until `end` or until there are `wanted`.
 * Returns how many there are then, and leaves in `*from` the slot to go on from, which may be past `end`. */
typedef uint32_t space_scan(const space_block *blocks, const space_shell *shell, uint32_t *from, uint32_t end,
                            uint32_t *found, uint32_t held, uint32_t wanted);

LANES_INLINE uint32_t test_four(const space_block *block, const space_shell *shell) {
    f32x4 x = block->x - shell->center[0], y = block->y - shell->center[1], z = block->z - shell->center[2];
    f32x4 distance = (x * x + y * y) + z * z;
    return lanes_bits((distance >= shell->least) & (distance <= shell->most));
}

static inline uint32_t scan_baseline(const space_block *blocks, const space_shell *shell, uint32_t *from, uint32_t end,
                                     uint32_t *found, uint32_t held, uint32_t wanted) {
    const space_shell own = *shell;
    uint32_t slot = *from & ~3U, keep = ~0U << (*from & 3);
    do {
        const space_block *block = blocks + slot / 4;
        uint32_t bits = test_four(block, &own) | test_four(block + 1, &own) << 4 | test_four(block + 2, &own) << 8 |
                        test_four(block + 3, &own) << 12;
        for (bits &= keep & ~(~0U << space_least(end - slot, 16)); bits; bits &= bits - 1) {
            uint32_t lane = (uint32_t)__builtin_ctz(bits);
            found[held++] = block[lane / 4].item[lane % 4];
        }
        keep = ~0U;
        slot += 16;
    } while (slot < end && held < wanted);
    *from = slot;
    return held;
}

#if VY_DISPATCH
/* For each mask of eight lanes, the numbers of those that are set, four bits each from the lowest. */
#define PACK_LANE(m, lane, rest) ((rest) << 4 * ((m) >> (lane)&1U) | (lane) * ((m) >> (lane)&1U))
#define PACK_HIGH(m) PACK_LANE(m, 4, PACK_LANE(m, 5, PACK_LANE(m, 6, PACK_LANE(m, 7, 0U))))
#define PACK_1(m) PACK_LANE(m, 0, PACK_LANE(m, 1, PACK_LANE(m, 2, PACK_LANE(m, 3, PACK_HIGH(m)))))
#define PACK_4(m) PACK_1(m), PACK_1((m) + 1), PACK_1((m) + 2), PACK_1((m) + 3)
#define PACK_16(m) PACK_4(m), PACK_4((m) + 4), PACK_4((m) + 8), PACK_4((m) + 12)
#define PACK_64(m) PACK_16(m), PACK_16((m) + 16), PACK_16((m) + 32), PACK_16((m) + 48)
static const uint32_t packed_lanes[256] = {PACK_64(0U), PACK_64(64U), PACK_64(128U), PACK_64(192U)};

typedef struct wide_shell {
    __m256 x, y, z, least, most;
} wide_shell;

VY_TARGET_AVX2 LANES_INLINE uint32_t test_eight(const space_block *block, const wide_shell *shell) {
    __m256 x = _mm256_set_m128(block[1].x, block[0].x) - shell->x,
           y = _mm256_set_m128(block[1].y, block[0].y) - shell->y;
    __m256 z = _mm256_set_m128(block[1].z, block[0].z) - shell->z, distance = (x * x + y * y) + z * z;
    return (uint32_t)_mm256_movemask_ps(_mm256_and_ps(_mm256_cmp_ps(distance, shell->least, _CMP_GE_OQ),
                                                      _mm256_cmp_ps(distance, shell->most, _CMP_LE_OQ)));
}

VY_TARGET_AVX2 LANES_INLINE uint32_t keep_eight(const space_block *block, uint32_t bits, uint32_t *found) {
    __m256i items = _mm256_set_m128i((__m128i)block[1].item, (__m128i)block[0].item);
    __m256i lanes =
        _mm256_srlv_epi32(_mm256_set1_epi32((int)packed_lanes[bits]), _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
    _mm256_storeu_si256((void *)found, _mm256_permutevar8x32_epi32(items, lanes));
    return (uint32_t)__builtin_popcount(bits);
}

/* Nothing but the end of the loop branches: which slots pass is as good as random. */
VY_TARGET_AVX2 static inline uint32_t scan_avx2(const space_block *blocks, const space_shell *shell, uint32_t *from,
                                                uint32_t end, uint32_t *found, uint32_t held, uint32_t wanted) {
    const wide_shell wide = {_mm256_set1_ps(shell->center[0]), _mm256_set1_ps(shell->center[1]),
                             _mm256_set1_ps(shell->center[2]), _mm256_set1_ps(shell->least),
                             _mm256_set1_ps(shell->most)};
    uint32_t slot = *from & ~3U, keep = ~0U << (*from & 3);
    do {
        const space_block *block = blocks + slot / 4;
        uint32_t bits = test_eight(block, &wide) | test_eight(block + 2, &wide) << 8;
        bits = _bzhi_u32(bits & keep, space_least(end - slot, 16));
        held += keep_eight(block, bits & 255, found + held);
        held += keep_eight(block + 2, bits >> 8, found + held);
        keep = ~0U;
        slot += 16;
    } while (slot < end && held < wanted);
    *from = slot;
    return held;
}
#endif

#endif
