/* The innermost loop of a search: marking the slots whose rough positions may be within reach. */
#ifndef VOLERY_SPACE_SCAN_H
#define VOLERY_SPACE_SCAN_H

#include "space_index.h"

#if VY_DISPATCH
#include <immintrin.h>
#endif

enum { SCAN_WIDTH = 32 };

/* A slot is a candidate when the upper halves of its three squared rough offsets add up to `most` or less. */
typedef struct space_probe {
    i32x4 center;
    float slack; /* in steps: what flooring and the rounding of the centre's quotient can add to a distance */
    int16_t most;
} space_probe;

LANES_INLINE void narrow_probe(space_probe *probe, const vy_space *space, float radius) {
    float steps = reach_of(radius) / space->options.cell * (SPACE_STEPS * (1 + 0x1p-18F)) + probe->slack;
    float most = steps * steps * 0x1p-16F;
    probe->most = (int16_t)(most < INT16_MAX ? most : INT16_MAX);
}

LANES_INLINE space_probe probe_of(const vy_space *space, f32x4 center, float radius) {
    f32x4 scaled = center / space->options.cell, size = lanes_max(scaled, -scaled);
    float slack = (size[0] + size[1] + size[2]) * (SPACE_STEPS * 0x1p-22F) + (float)(space_z_grain(space) / 2 + 2);
    space_probe probe = {space_steps(scaled), slack, 0};
    narrow_probe(&probe, space, radius);
    return probe;
}

/* A slot in the upper half, and in the lower a bit for each candidate from that slot on. Candidates are numbered as
 * they are found, and a mark is stored under the number of its first, so neither storing nor reading has to branch. */
typedef uint64_t space_mark;

/* Returns the slot of each candidate in turn. `mark` starts at zero, and `stored` is the mark under the next number. */
LANES_INLINE uint32_t next_marked(space_mark *mark, const space_mark *stored) {
    space_mark next = *stored, now = *mark;
    __asm__("" : "+r"(next)); /* loaded either way, so that the choice is a conditional move */
    now = (uint32_t)now ? now : next;
    *mark = now & (now - 1);
    return (uint32_t)(now >> 32) + (uint32_t)__builtin_ctzll(now);
}

/* Adds candidates to the `held` in `marks`, from slot `*from` until `end` or until there are `wanted` or more. Returns
 * how many there are then, and leaves in `*from` the slot to go on from, which may be past `end`. */
typedef uint32_t space_scan(const vy_space *space, const space_probe *probe, uint32_t *from, uint32_t end,
                            space_mark *marks, uint32_t held, uint32_t wanted);

#ifdef __SSE2__
LANES_INLINE __m128i too_far(const vy_space *space, const space_probe *probe, size_t slot) {
    __m128i sum = _mm_setzero_si128();
    for (int axis = 0; axis < 3; axis++) {
        __m128i offset = _mm_sub_epi16(_mm_loadu_si128((const void *)(space->rough[axis] + slot)),
                                       _mm_set1_epi16((int16_t)probe->center[axis]));
        sum = axis ? _mm_adds_epi16(sum, _mm_mulhi_epi16(offset, offset)) : _mm_mulhi_epi16(offset, offset);
    }
    return _mm_cmpgt_epi16(sum, _mm_set1_epi16(probe->most));
}

LANES_INLINE uint32_t test_sixteen(const vy_space *space, const space_probe *probe, size_t slot) {
    return 0xFFFF ^
           (uint32_t)_mm_movemask_epi8(_mm_packs_epi16(too_far(space, probe, slot), too_far(space, probe, slot + 8)));
}
#else
LANES_INLINE uint32_t test_sixteen(const vy_space *space, const space_probe *probe, size_t slot) {
    static const uint16_t weights[16] = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    uint16_t bits = 0, most = probe->most == INT16_MAX ? UINT16_MAX : (uint16_t)probe->most;
#pragma GCC unroll 1
    for (size_t k = 0; k < 16; k++) {
        int16_t x = (int16_t)(space->rough[0][slot + k] - probe->center[0]);
        int16_t y = (int16_t)(space->rough[1][slot + k] - probe->center[1]);
        int16_t z = (int16_t)(space->rough[2][slot + k] - probe->center[2]);
        bits |= weights[k] & -((uint16_t)((x * x >> 16) + (y * y >> 16) + (z * z >> 16)) <= most);
    }
    return bits;
}
#endif

static inline uint32_t scan_baseline(const vy_space *space, const space_probe *probe, uint32_t *from, uint32_t end,
                                     space_mark *restrict marks, uint32_t held, uint32_t wanted) {
    size_t slot = *from;
    do {
        uint32_t bits = test_sixteen(space, probe, slot) | test_sixteen(space, probe, slot + 16) << 16;
        bits &= UINT32_MAX >> (SCAN_WIDTH - space_least(end - (uint32_t)slot, SCAN_WIDTH));
        marks[held] = (space_mark)slot << 32 | bits;
        held += lanes_count(bits);
        slot += SCAN_WIDTH;
    } while (slot < end && held < wanted);
    *from = (uint32_t)slot;
    return held;
}

#if VY_DISPATCH
VY_TARGET_AVX2 LANES_INLINE __m256i too_far_avx2(const vy_space *space, const space_probe *probe, size_t slot) {
    __m256i sum = _mm256_setzero_si256();
    for (int axis = 0; axis < 3; axis++) {
        __m256i offset = _mm256_sub_epi16(_mm256_set1_epi16((int16_t)probe->center[axis]),
                                          _mm256_loadu_si256((const void *)(space->rough[axis] + slot)));
        sum = axis ? _mm256_adds_epi16(sum, _mm256_mulhi_epi16(offset, offset)) : _mm256_mulhi_epi16(offset, offset);
    }
    return _mm256_cmpgt_epi16(sum, _mm256_set1_epi16(probe->most));
}

VY_TARGET_AVX2 static inline uint32_t scan_avx2(const vy_space *space, const space_probe *probe, uint32_t *from,
                                                uint32_t end, space_mark *restrict marks, uint32_t held,
                                                uint32_t wanted) {
    size_t slot = *from;
    do {
        __m256i far = _mm256_packs_epi16(too_far_avx2(space, probe, slot), too_far_avx2(space, probe, slot + 16));
        uint32_t bits = ~(uint32_t)_mm256_movemask_epi8(_mm256_permute4x64_epi64(far, 0xD8));
        bits = _bzhi_u32(bits, space_least(end - (uint32_t)slot, SCAN_WIDTH));
        marks[held] = (space_mark)slot << 32 | bits;
        held += (uint32_t)__builtin_popcount(bits);
        slot += SCAN_WIDTH;
    } while (slot < end && held < wanted);
    *from = (uint32_t)slot;
    return held;
}
#endif

#endif
