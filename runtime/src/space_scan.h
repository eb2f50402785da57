/* The innermost loop of a search: marking the slots whose rough positions may be within reach. */
#ifndef VOLERY_SPACE_SCAN_H
#define VOLERY_SPACE_SCAN_H

#include "space_index.h"

#if VY_DISPATCH
#include <immintrin.h>
#endif

enum { SCAN_WIDTH = 16 };

/* A slot is a candidate when its squared rough offsets from `center` add up to `most` or less. */
typedef struct space_probe {
    space_entry center;
    float slack; /* in steps: what flooring and the rounding of the centre's quotient can add to a distance */
    int32_t most;
    uint32_t anyway; /* all ones when the reach is too long for `most` */
} space_probe;

LANES_INLINE void narrow_probe(space_probe *probe, const vy_space *space, float radius) {
    float steps = reach_of(radius) / space->options.cell * (SPACE_STEPS * (1 + 0x1p-18F)) + probe->slack;
    bool fits = steps * steps < 0x1p31F;
    probe->most = fits ? (int32_t)(steps * steps) : 0;
    probe->anyway = fits ? 0 : UINT32_MAX;
}

LANES_INLINE space_probe probe_of(const vy_space *space, f32x4 center, float radius) {
    f32x4 scaled = center / space->options.cell, size = lanes_max(scaled, -scaled);
    uint32_t middle = space_z_grain(space) / 2;
    float slack = (size[0] + size[1] + size[2]) * (SPACE_STEPS * 0x1p-22F) + (float)(middle + 2);
    u32x4 steps = (u32x4)space_steps(scaled);
    space_probe probe = {space_entry_of(steps[0], steps[1], steps[2] - middle, 0, 0), slack, 0, 0};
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

/* Each test returns a bit for each candidate. A sum that overflows makes one, which does no harm. */
#ifdef __SSE2__
LANES_INLINE uint32_t test_four(const vy_space *space, const space_probe *probe, const space_entry *entries) {
    f32x4 first = lanes_load(entries), second = lanes_load(entries + 2);
    u32x4 deep = (u32x4)LANES_PICK(first, second, 1, 3, 5, 7) & ~space->tag_mask;
    __m128i xy = _mm_sub_epi16((__m128i)LANES_PICK(first, second, 0, 2, 4, 6), _mm_set1_epi32((int)probe->center.xy));
    __m128i z = (__m128i)(deep - probe->center.z_tag);
    return lanes_bits((i32x4)_mm_madd_epi16(xy, xy) > probe->most - (i32x4)_mm_madd_epi16(z, z)) ^ 15;
}
#else
LANES_INLINE uint32_t test_four(const vy_space *space, const space_probe *probe, const space_entry *entries) {
    f32x4 first = lanes_load(entries), second = lanes_load(entries + 2);
    u32x4 xy = (u32x4)LANES_PICK(first, second, 0, 2, 4, 6), deep = (u32x4)LANES_PICK(first, second, 1, 3, 5, 7);
    i32x4 x = (i32x4)((xy - probe->center.xy) << 16) >> 16;
    i32x4 y = (i32x4)((xy & 0xFFFF0000) - (probe->center.xy & 0xFFFF0000)) >> 16;
    i32x4 z = (i32x4)((deep & ~space->tag_mask) - probe->center.z_tag) >> 16;
    return lanes_bits((u32x4)(x * x) + (u32x4)(y * y) + (u32x4)(z * z) <= (uint32_t)probe->most);
}
#endif

static inline uint32_t scan_baseline(const vy_space *space, const space_probe *probe, uint32_t *from, uint32_t end,
                                     space_mark *restrict marks, uint32_t held, uint32_t wanted) {
    size_t slot = *from;
    do {
        uint32_t bits = probe->anyway;
        for (size_t k = 0; k < SCAN_WIDTH; k += 4) bits |= test_four(space, probe, space->sorted + slot + k) << k;
        bits &= (1U << space_least(end - (uint32_t)slot, SCAN_WIDTH)) - 1;
        marks[held] = (space_mark)slot << 32 | bits;
        held += lanes_count(bits);
        slot += SCAN_WIDTH;
    } while (slot < end && held < wanted);
    *from = (uint32_t)slot;
    return held;
}

#if VY_DISPATCH
typedef uint32_t u32x8 __attribute__((vector_size(32)));
typedef int32_t i32x8 __attribute__((vector_size(32)));

#define AVX2_INLINE VY_TARGET_AVX2 LANES_INLINE

/* Eight entries, a word at a time. */
typedef struct space_eight {
    u32x8 xy, z_tag;
} space_eight;

AVX2_INLINE __m256 load_halves(const void *low, const void *high) {
    return _mm256_insertf128_ps(_mm256_castps128_ps256(lanes_load(low)), lanes_load(high), 1);
}

AVX2_INLINE space_eight load_eight(const space_entry *entries) {
    __m256 first = load_halves(entries, entries + 4), second = load_halves(entries + 2, entries + 6);
    return (space_eight){(u32x8)_mm256_shuffle_ps(first, second, 0x88), (u32x8)_mm256_shuffle_ps(first, second, 0xDD)};
}

/* A bit for each that is no candidate. */
AVX2_INLINE uint32_t too_far(space_eight entries, space_entry center, int32_t most, uint32_t tag_mask) {
    __m256i xy = _mm256_sub_epi16((__m256i)entries.xy, _mm256_set1_epi32((int)center.xy));
    __m256i z = (__m256i)((entries.z_tag & ~tag_mask) - center.z_tag);
    return (uint32_t)_mm256_movemask_ps(
        (__m256)((i32x8)_mm256_madd_epi16(xy, xy) > most - (i32x8)_mm256_madd_epi16(z, z)));
}

VY_TARGET_AVX2 static inline uint32_t scan_avx2(const vy_space *space, const space_probe *probe, uint32_t *from,
                                                uint32_t end, space_mark *restrict marks, uint32_t held,
                                                uint32_t wanted) {
    size_t slot = *from;
    do {
        uint32_t far = 0;
        for (size_t k = 0; k < SCAN_WIDTH; k += 8)
            far |= too_far(load_eight(space->sorted + slot + k), probe->center, probe->most, space->tag_mask) << k;
        uint32_t bits = _bzhi_u32(~far | probe->anyway, space_least(end - (uint32_t)slot, SCAN_WIDTH));
        marks[held] = (space_mark)slot << 32 | bits;
        held += (uint32_t)__builtin_popcount(bits);
        slot += SCAN_WIDTH;
    } while (slot < end && held < wanted);
    *from = (uint32_t)slot;
    return held;
}
#endif

#endif
