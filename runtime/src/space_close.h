/* The commonest search, made short for AVX2: no filter, and a radius that stays within the 27 cells round the centre.
 * One pass with no branch tests all their outlines. Whatever it cannot do well, it leaves to the general search. */
#ifndef VOLERY_SPACE_CLOSE_H
#define VOLERY_SPACE_CLOSE_H

#include "space_search.h"

#define CLOSE_INLINE VY_TARGET_AVX2 LANES_INLINE

enum { CLOSE_ROUND = 8, CLOSE_GAVE_UP = -1 };

/* What to take from the centre's bytes to measure from a cell that is 1 before it, its own, or 1 after it. The side
 * that faces away can leave no gap. The fourth cell of a row is spare. */
#define CLOSE_SIDE(offset) ((offset) > 0 ? -SPACE_MARKS : (offset) < 0 ? 127 : 0)
#define CLOSE_CELL(x, y, z) \
    CLOSE_SIDE(x), CLOSE_SIDE(y), CLOSE_SIDE(z), 0, CLOSE_SIDE(-(x)), CLOSE_SIDE(-(y)), CLOSE_SIDE(-(z)), 0
#define CLOSE_ROW(y, z) \
    { CLOSE_CELL(-1, y, z), CLOSE_CELL(0, y, z), CLOSE_CELL(1, y, z), CLOSE_CELL(0, y, z) }
#define CLOSE_PLANE(z) CLOSE_ROW(-1, z), CLOSE_ROW(0, z), CLOSE_ROW(1, z)

/* Four partial sums of squared gaps for each cell of a row. */
CLOSE_INLINE __m256i row_gaps(const space_outlines *outlines, const space_outline *own, __m256i center, size_t row) {
    static const _Alignas(32) int8_t shifts[9][32] = {CLOSE_PLANE(-1), CLOSE_PLANE(0), CLOSE_PLANE(1)};
    __m256i from = _mm256_subs_epi8(center, _mm256_load_si256((const void *)shifts[row]));
    __m256i gaps = _mm256_adds_epi8(from, _mm256_loadu_si256((const void *)(own + outlines->neighbors[4 * row])));
    gaps = _mm256_max_epi8(gaps, _mm256_setzero_si256());
    return _mm256_maddubs_epi16(gaps, gaps);
}

CLOSE_INLINE __m256i four_rows(const space_outlines *outlines, const space_outline *own, __m256i center, size_t row) {
    __m256i first = _mm256_hadds_epi16(row_gaps(outlines, own, center, row), row_gaps(outlines, own, center, row + 1));
    return _mm256_hadds_epi16(
        first, _mm256_hadds_epi16(row_gaps(outlines, own, center, row + 2), row_gaps(outlines, own, center, row + 3)));
}

/* Four bits for each row: the cells whose outlines are within `reach` of a point `inside` the cell `own`. */
CLOSE_INLINE uint64_t cells_in_reach(const space_outlines *outlines, const space_outline *own, i32x4 inside,
                                     float reach) {
    __m128i marks = _mm_mulhi_epu16((__m128i)inside, _mm_set1_epi32(SPACE_MARKS * (0x10000 / SPACE_STEPS)));
    __m128i both = _mm_packs_epi32((__m128i)(~(i32x4)marks), (__m128i)((i32x4)marks - SPACE_MARKS));
    __m256i center = _mm256_broadcastq_epi64(_mm_packs_epi16(both, both) & 0x00FFFFFF00FFFFFF);
    float marks_away = reach * ((float)SPACE_MARKS / SPACE_STEPS);
    __m256i beyond = _mm256_set1_epi16((int16_t)(marks_away * marks_away + 1));
    __m256i near = _mm256_packs_epi16(_mm256_cmpgt_epi16(beyond, four_rows(outlines, own, center, 0)),
                                      _mm256_cmpgt_epi16(beyond, four_rows(outlines, own, center, 4)));
    __m128i left = _mm256_castsi256_si128(near), right = _mm256_extracti128_si256(near, 1);
    uint64_t bits = (uint32_t)_mm_movemask_epi8(_mm_unpacklo_epi16(left, right)) |
                    (uint32_t)_mm_movemask_epi8(_mm_unpackhi_epi16(left, right)) << 16;
    __m256i last = _mm256_madd_epi16(row_gaps(outlines, own, center, 8), _mm256_set1_epi16(1));
    last = _mm256_sub_epi32(_mm256_add_epi32(last, _mm256_slli_epi64(last, 32)), _mm256_srli_epi32(beyond, 16));
    return (bits | (uint64_t)_mm256_movemask_pd(_mm256_castsi256_pd(last)) << 32) & outlines->real_neighbors;
}

/* Two points a vector: 0 and 4, 1 and 5, and so on. */
CLOSE_INLINE void add_point(__m256 points[4], size_t k, const void *record) {
    __m128 point = lanes_load(record);
    points[k % 4] = k < 4 ? _mm256_castps128_ps256(point) : _mm256_insertf128_ps(points[k % 4], point, 1);
}

/* A bit for each of eight points that passes the exact test. */
CLOSE_INLINE uint32_t test_points(const __m256 points[4], const vy_search *search, const vy_vec3 *center, bool flat) {
    __m256 low = _mm256_unpacklo_ps(points[0], points[1]), high = _mm256_unpacklo_ps(points[2], points[3]);
    __m256 x = _mm256_shuffle_ps(low, high, 0x44) - center->x, y = _mm256_shuffle_ps(low, high, 0xEE) - center->y;
    __m256 distances = x * x + y * y;
    if (!flat) {
        low = _mm256_unpackhi_ps(points[0], points[1]);
        __m256 z = _mm256_shuffle_ps(low, _mm256_unpackhi_ps(points[2], points[3]), 0x44) - center->z;
        distances += z * z;
    }
    return (uint32_t)_mm256_movemask_ps(
        (__m256)((distances >= search->min_distance_squared) & (distances <= search->radius * search->radius)));
}

/* In steps, with all that rounding can add. Zero when the search is not a close one. */
CLOSE_INLINE float close_reach(const vy_space *space, const vy_search *search) {
    float reach = fabsf(search->radius) * space->outlines.reach_scale + space->outlines.slack;
    return space->outlines.cells && search->filter == VY_GROUP_ANY && reach < 1.25F * SPACE_STEPS ? reach : 0;
}

/* False when the centre is outside the grid, or so near a side of its cell that it reaches past the next. */
CLOSE_INLINE bool locate(const vy_space *space, const vy_vec3 *center, float reach, i32x4 *steps, ptrdiff_t *place) {
    const space_outlines *outlines = &space->outlines;
    const volatile vy_vec3 *given = center; /* one wide load would stall on the caller's narrow stores */
    f32x4 point = (f32x4)((i32x4)(f32x4){given->x, given->y, given->z, 0} & space->axes);
    *steps = (i32x4)_mm_cvttps_epi32(_mm_floor_ps(point * outlines->scale));
    i32x4 at = *steps >> __builtin_ctz(SPACE_STEPS), inside = *steps & (SPACE_STEPS - 1);
    int32_t margin = (int32_t)reach + 1 - SPACE_STEPS;
    i32x4 strays =
        (at < space->grid.low) | (at > space->grid.high) | (inside < margin) | (inside >= SPACE_STEPS - margin);
    *place = at[0] + at[1] * outlines->row_size + at[2] * outlines->plane_size + outlines->origin;
    return !lanes_bits(strays & space->axes);
}

/* Stores the items of the next CLOSE_ROUND candidates, and returns a bit for each that is in the shell. */
CLOSE_INLINE uint32_t test_round(const vy_space *space, const vy_search *search, space_mark *mark,
                                 const space_mark *marks, uint32_t *restrict items, uint32_t *slot) {
    __m256 points[4];
#pragma GCC unroll 8
    for (size_t k = 0; k < CLOSE_ROUND; k++) {
        *slot = next_marked(mark, &marks[k]);
        items[k] = space_item(space, *slot);
        add_point(points, k, space_position(space, items[k]));
    }
    return test_points(points, search, &search->center, space->options.dimensions == 2);
}

/* Starts to load the first of `cells`, if there is one. */
CLOSE_INLINE void prefetch_cell(const vy_space *space, const uint32_t *starts, uint64_t cells) {
    size_t slot = starts[space->outlines.neighbors[_tzcnt_u64(cells) % 64]];
    for (int axis = 0; axis < 3; axis++) {
        __builtin_prefetch(space->rough[axis] + slot);
        __builtin_prefetch(space->rough[axis] + slot + SCAN_WIDTH);
    }
}

CLOSE_INLINE int64_t within_close(const vy_space *space, const vy_search *search, uint32_t *items, uint32_t limit) {
    const space_outlines *outlines = &space->outlines;
    float reach = close_reach(space, search);
    i32x4 steps;
    ptrdiff_t place = 0;
    if (reach == 0 || !locate(space, &search->center, reach, &steps, &place)) return CLOSE_GAVE_UP;
    const uint32_t *starts = outlines->starts + place;
    uint64_t cells = cells_in_reach(outlines, outlines->cells + place, steps & (SPACE_STEPS - 1), reach);
    space_probe probe = {steps, 0, (int16_t)(reach * reach * 0x1p-16F)};
    space_mark marks[2 * CLOSE_ROUND + SCAN_WIDTH];
    uint32_t count = 0, slot = 0, end = 0;
    while (count < limit) {
        uint32_t held = 0, wanted = limit - count > CLOSE_ROUND ? 2 * CLOSE_ROUND : CLOSE_ROUND;
        if (slot < end) held = scan_avx2(space, &probe, &slot, end, marks, held, wanted);
        for (; held < wanted && cells; cells &= cells - 1) {
            const uint32_t *start = starts + outlines->neighbors[__builtin_ctzll(cells)];
            slot = start[0];
            end = start[1];
            prefetch_cell(space, starts, cells & (cells - 1));
            held = scan_avx2(space, &probe, &slot, end, marks, held, wanted);
        }
        marks[held] = UINT32_MAX; /* the first slots make up a short round */

        uint32_t spare[2 * CLOSE_ROUND], *found = limit - count < wanted ? spare : items + count;
        space_mark mark = 0;
        uint32_t bits = test_round(space, search, &mark, marks, found, &slot);
        if (wanted > CLOSE_ROUND && held > CLOSE_ROUND)
            bits |= test_round(space, search, &mark, marks + CLOSE_ROUND, found + CLOSE_ROUND, &slot) << CLOSE_ROUND;
        bits = _bzhi_u32(bits, held);
        slot++;
        if (found != spare && !(bits & (bits + 1))) {
            count += (uint32_t)__builtin_popcount(bits);
        } else {
            for (uint32_t left = bits; left && count < limit; left &= left - 1)
                items[count++] = found[__builtin_ctz(left)];
        }
        if (held < wanted) break;
        if (__builtin_popcount(bits) < CLOSE_ROUND / 2 && count < limit) return CLOSE_GAVE_UP; /* a heap, perhaps */
    }
    return count;
}

#endif
