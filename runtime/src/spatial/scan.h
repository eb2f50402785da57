/* The innermost loop of a search: marking the entries whose quantized positions may be within reach. It may mark too
 * many, but never too few. It reads past the last entry, which SPACE_OVERRUN allows for. */
#ifndef VOLERY_SPATIAL_SCAN_H
#define VOLERY_SPATIAL_SCAN_H

#include "index.h"

#if VY_DISPATCH
#include <immintrin.h>
#endif

enum { SCAN_WIDTH = 16 };

/* A search's sphere, in quantization steps. An entry is a candidate when its squared offsets from `center` add up to
 * `most` or less. */
typedef struct space_probe {
    int16_t center[3];
    float slack; /* in steps: what flooring and the rounding of the centre's quotient can add to a distance */
    int32_t most;
    uint32_t anyway; /* all ones when the reach overflows `most`, which makes every entry a candidate */
} space_probe;

LANES_INLINE void narrow_probe(space_probe *probe, const vy_space *space, float radius) {
    float steps = reach_of(radius) / space->options.cell * (SPACE_STEPS * (1 + 0x1p-18F)) + probe->slack;
    bool fits = steps * steps < 0x1p31F;
    probe->most = fits ? (int32_t)(steps * steps) : 0;
    probe->anyway = fits ? 0 : UINT32_MAX;
}

LANES_INLINE space_probe probe_of(const vy_space *space, f32x4 center, float radius) {
    f32x4 scaled = center / space->options.cell, size = lanes_max(scaled, -scaled);
    float slack = (size[0] + size[1] + size[2]) * (SPACE_STEPS * 0x1p-22F) + space_quantized_error(space);
    i32x4 steps = space_steps(scaled);
    space_probe probe = {{(int16_t)steps[0], (int16_t)steps[1], (int16_t)steps[2]}, slack, 0, 0};
    narrow_probe(&probe, space, radius);
    return probe;
}

/* An entry in the upper half, and in the lower a bit for each candidate from that entry on. Candidates are numbered as
 * they are found, and a mark is stored under the number of its first, so neither storing nor reading has to branch. */
typedef uint64_t space_mark;

/* Returns the entry of each candidate in turn. `mark` starts at zero, and `stored` is the mark under the next number.
 */
LANES_INLINE uint32_t next_marked(space_mark *mark, const space_mark *stored) {
    space_mark next = *stored, now = *mark;
    __asm__("" : "+r"(next)); /* loaded either way, so that the choice is a conditional move */
    now = (uint32_t)now ? now : next;
    *mark = now & (now - 1);
    return (uint32_t)(now >> 32) + (uint32_t)__builtin_ctzll(now);
}

/* Adds candidates to the `held` in `marks`, from entry `*from` until `end` or until there are `wanted` or more. Returns
 * how many there are then, and leaves in `*from` the entry to go on from, which may be past `end`. */
typedef uint32_t space_scan(const vy_space *space, const space_probe *probe, uint32_t *from, uint32_t end,
                            space_mark *marks, uint32_t held, uint32_t wanted);

/* Tests eight entries, and returns a bit for each candidate. A sum that overflows makes a false candidate, which the
 * exact test rejects. */
LANES_INLINE uint32_t test_eight(const vy_space *space, const space_probe *probe, size_t entry) {
    i16x8 offsets[3];
    for (int axis = 0; axis < 3; axis++)
        offsets[axis] = (i16x8)((u16x8)lanes_load(space->quantized[axis] + entry) - (uint16_t)probe->center[axis]);
#ifdef __SSE2__
    __m128i x = (__m128i)offsets[0], y = (__m128i)offsets[1], z = (__m128i)offsets[2], zero = _mm_setzero_si128();
    __m128i xy[2] = {_mm_unpacklo_epi16(x, y), _mm_unpackhi_epi16(x, y)};
    __m128i deep[2] = {_mm_unpacklo_epi16(z, zero), _mm_unpackhi_epi16(z, zero)};
    i32x4 far[2];
    for (int k = 0; k < 2; k++)
        far[k] = (i32x4)_mm_madd_epi16(xy[k], xy[k]) > probe->most - (i32x4)_mm_madd_epi16(deep[k], deep[k]);
    return (lanes_bits(far[0]) | lanes_bits(far[1]) << 4) ^ 255;
#else
    uint32_t bits = 0;
    for (int k = 0; k < 8; k++) {
        uint32_t sum = 0;
        for (int axis = 0; axis < 3; axis++) sum += (uint32_t)(offsets[axis][k] * offsets[axis][k]);
        bits |= (uint32_t)(sum <= (uint32_t)probe->most) << k;
    }
    return bits;
#endif
}

static inline uint32_t scan_baseline(const vy_space *space, const space_probe *probe, uint32_t *from, uint32_t end,
                                     space_mark *restrict marks, uint32_t held, uint32_t wanted) {
    size_t entry = *from;
    do {
        uint32_t bits = probe->anyway;
        for (size_t k = 0; k < SCAN_WIDTH; k += 8) bits |= test_eight(space, probe, entry + k) << k;
        bits &= (1U << space_min(end - (uint32_t)entry, SCAN_WIDTH)) - 1;
        marks[held] = (space_mark)entry << 32 | bits;
        held += lanes_count(bits);
        entry += SCAN_WIDTH;
    } while (entry < end && held < wanted);
    *from = (uint32_t)entry;
    return held;
}

#if VY_DISPATCH
typedef uint32_t u32x8 __attribute__((vector_size(32)));
typedef int32_t i32x8 __attribute__((vector_size(32)));

#define AVX2_INLINE VY_TARGET_AVX2 LANES_INLINE

/* Like test_eight. */
AVX2_INLINE uint32_t test_sixteen(const vy_space *space, const space_probe *probe, size_t entry) {
    __m256i offsets[3], zero = _mm256_setzero_si256();
    for (int axis = 0; axis < 3; axis++) {
        __m256i quantized = _mm256_loadu_si256((const void *)(space->quantized[axis] + entry));
        offsets[axis] = _mm256_sub_epi16(quantized, _mm256_set1_epi16(probe->center[axis]));
    }
    __m256i xy[2] = {_mm256_unpacklo_epi16(offsets[0], offsets[1]), _mm256_unpackhi_epi16(offsets[0], offsets[1])};
    __m256i deep[2] = {_mm256_unpacklo_epi16(offsets[2], zero), _mm256_unpackhi_epi16(offsets[2], zero)};
    i32x8 far[2];
    for (int k = 0; k < 2; k++)
        far[k] = (i32x8)_mm256_madd_epi16(xy[k], xy[k]) > probe->most - (i32x8)_mm256_madd_epi16(deep[k], deep[k]);
    __m256i both = _mm256_packs_epi32((__m256i)far[0], (__m256i)far[1]);
    return ~(uint32_t)_mm_movemask_epi8(
        _mm_packs_epi16(_mm256_castsi256_si128(both), _mm256_extracti128_si256(both, 1)));
}

VY_TARGET_AVX2 static inline uint32_t scan_avx2(const vy_space *space, const space_probe *probe, uint32_t *from,
                                                uint32_t end, space_mark *restrict marks, uint32_t held,
                                                uint32_t wanted) {
    size_t entry = *from;
    do {
        uint32_t bits = test_sixteen(space, probe, entry) | probe->anyway;
        bits = _bzhi_u32(bits, space_min(end - (uint32_t)entry, SCAN_WIDTH));
        marks[held] = (space_mark)entry << 32 | bits;
        held += (uint32_t)__builtin_popcount(bits);
        entry += SCAN_WIDTH;
    } while (entry < end && held < wanted);
    *from = (uint32_t)entry;
    return held;
}
#endif

#endif
