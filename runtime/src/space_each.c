/* Many close searches at once. One search is a chain of cache misses and unpredictable branches, so a batch takes each
 * stage for all its searches in turn, with no branch inside, and the processor overlaps them. */
#include "space_search.h"

static uint32_t search_alone(const vy_space *space, const vy_search *search, vy_vec3 center, uint32_t *items,
                             uint32_t limit) {
    vy_search own = *search;
    own.center = center;
    return vy_space_within_uncounted(space, &own, items, limit);
}

#if VY_DISPATCH
#include "space_close.h"

enum { BATCH = 64, MOST_WANTED = 32, STRIDE = 2 * SCAN_WIDTH, LANES = 8 };

typedef uint32_t u32x8 __attribute__((vector_size(32)));

/* How far one search has got. */
typedef struct cursor {
    uint32_t center[4]; /* rough, in both halves */
    uint32_t slot, end, held, number;
    uint64_t cells; /* still to scan */
    const uint32_t *starts;
} cursor;

typedef struct batch {
    const vy_space *space;
    const vy_search *search;
    const vy_vec3 *centers;
    uint32_t count, wanted; /* candidates for each: whole rounds */
    float reach;
    uint64_t alone; /* a bit for each that is no close search */
    cursor cursors[BATCH];
    uint32_t open_count;
    cursor *open[BATCH];
    _Alignas(32) space_mark marks[MOST_WANTED + 1][BATCH]; /* the last row takes those not wanted */
    _Alignas(32) uint32_t slots[MOST_WANTED][BATCH];
} batch;

CLOSE_INLINE void prefetch_stride(const vy_space *space, size_t slot) {
    for (int axis = 0; axis < 3; axis++) {
        __builtin_prefetch(space->rough[axis] + slot);
        __builtin_prefetch(space->rough[axis] + slot + SCAN_WIDTH);
    }
}

#define STAGE VY_TARGET_AVX2 __attribute__((noinline)) static

STAGE void find_cells(batch *restrict work, const vy_space *restrict space) {
    const space_outlines *outlines = &space->outlines;
    ptrdiff_t places[BATCH];
    i32x4 insides[BATCH];
    uint64_t alone = 0;
    uint32_t count = work->count, open = 0;
    float reach = work->reach;
    for (uint32_t k = 0; k < count; k++) {
        i32x4 steps;
        if (!locate(space, &work->centers[k], reach, &steps, &places[k])) {
            alone |= UINT64_C(1) << k;
            places[k] = outlines->plane_size + outlines->row_size + 1;
        }
        insides[k] = steps & (SPACE_STEPS - 1);
        _mm_storeu_si128((void *)work->cursors[k].center,
                         _mm_blend_epi16((__m128i)steps, _mm_slli_epi32((__m128i)steps, 16), 0xAA));
    }
    for (uint32_t k = 0; k < count; k++)
        work->cursors[k].cells = cells_in_reach(outlines, outlines->cells + places[k], insides[k], reach);
    for (uint32_t k = 0; k < count; k++) {
        cursor *at = &work->cursors[k];
        uint64_t cells = at->cells;
        at->starts = outlines->starts + places[k];
        const uint32_t *start = at->starts + outlines->neighbors[_tzcnt_u64(cells) % 64];
        at->slot = start[0];
        at->end = start[1];
        at->held = 0;
        at->number = k;
        at->cells = cells & (cells - 1);
        prefetch_stride(space, start[0]);
        work->open[open] = at;
        open += cells != 0;
    }
    work->alone = alone;
    work->open_count = open;
}

CLOSE_INLINE uint32_t too_far_of(const int16_t *const rough[3], const __m256i center[3], __m256i most, size_t slot) {
    __m256i sums[2];
    for (size_t half = 0; half < 2; half++) {
        for (int axis = 0; axis < 3; axis++) {
            __m256i offset =
                _mm256_sub_epi16(center[axis], _mm256_loadu_si256((const void *)(rough[axis] + slot + 16 * half)));
            offset = _mm256_mulhi_epi16(offset, offset);
            sums[half] = axis ? _mm256_adds_epi16(sums[half], offset) : offset;
        }
    }
    __m256i near = _mm256_packs_epi16(_mm256_cmpgt_epi16(most, sums[0]), _mm256_cmpgt_epi16(most, sums[1]));
    return (uint32_t)_mm256_movemask_epi8(_mm256_permute4x64_epi64(near, 0xD8));
}

/* `yes` if a <= b, by a conditional move. */
CLOSE_INLINE uint64_t if_at_most(uint32_t a, uint32_t b, uint64_t yes, uint64_t no) {
    __asm__("cmp %2, %1; cmovbe %3, %0" : "+r"(no) : "r"(a), "ri"(b), "r"(yes) : "cc");
    return no;
}

STAGE void scan_open(const batch *work, const vy_space *space, size_t count, uint32_t *restrict bits) {
    const int16_t *const rough[3] = {space->rough[0], space->rough[1], space->rough[2]};
    __m256i most = _mm256_set1_epi16((int16_t)(work->reach * work->reach * 0x1p-16F + 1));
    for (size_t k = 0; k < count; k++) {
        const cursor *at = work->open[k];
        __m256i center[3];
        for (int axis = 0; axis < 3; axis++) center[axis] = _mm256_set1_epi32((int32_t)at->center[axis]);
        size_t slot = at->slot;
        bits[2 * k] = too_far_of(rough, center, most, slot);
        bits[2 * k + 1] = too_far_of(rough, center, most, slot + SCAN_WIDTH);
    }
}

STAGE void scan_cells(batch *restrict work, const vy_space *restrict space) {
    uint32_t wanted = work->wanted;
    for (size_t count = work->open_count; count;) {
        uint32_t all[2 * BATCH];
        scan_open(work, space, count, all);
        size_t kept = 0;
        uint64_t mores = 0;
        for (size_t k = 0; k < count; k++) {
            cursor *at = work->open[k];
            size_t slot = at->slot, held = at->held;
            uint32_t left = at->end - at->slot;
            uint64_t bits = all[2 * k] | (uint64_t)all[2 * k + 1] << 32;
            bits = _bzhi_u64(bits, space_least(left, STRIDE));
            space_mark *marks = &work->marks[0][at->number];
            marks[held * BATCH] = slot << 32 | (uint32_t)bits;
            marks[space_least((uint32_t)held + (uint32_t)__builtin_popcount((uint32_t)bits), wanted) * (size_t)BATCH] =
                (slot + SCAN_WIDTH) << 32 | bits >> 32;
            at->held = (uint32_t)(held += (size_t)__builtin_popcountll(bits));
            mores |= (uint64_t)((held < wanted) & ((left > STRIDE) | (at->cells != 0))) << k;
        }
        for (; mores; mores &= mores - 1) {
            cursor *at = work->open[kept++] = work->open[_tzcnt_u64(mores)];
            uint32_t left = at->end - at->slot;
            uint64_t cells = at->cells, range = 0, following = 0;
            memcpy(&range, &at->slot, sizeof range);
            memcpy(&following, at->starts + space->outlines.neighbors[_tzcnt_u64(cells) % 64], sizeof following);
            range = if_at_most(left, STRIDE, following, range + STRIDE);
            at->cells = if_at_most(left, STRIDE, cells & (cells - 1), cells);
            memcpy(&at->slot, &range, sizeof range);
            prefetch_stride(space, (uint32_t)range);
        }
        count = kept;
    }
}

/* next_marked, for eight searches at a time. */
STAGE void list_slots(batch *work) {
    for (uint32_t k = 0; k < work->count; k++)
        work->marks[space_least(work->cursors[k].held, work->wanted)][k] =
            UINT32_MAX; /* the first slots fill a short list */
    for (uint32_t k = work->count; k % LANES; k++) work->marks[0][k] = UINT32_MAX;
    for (size_t k = 0; k < work->count; k += LANES) {
        u32x8 bits = {0}, firsts = {0};
        for (size_t row = 0; row < work->wanted; row++) {
            __m256 low = _mm256_load_ps((void *)&work->marks[row][k]),
                   high = _mm256_load_ps((void *)&work->marks[row][k + 4]);
            u32x8 spent = bits == 0;
            bits |= spent & (u32x8)_mm256_shuffle_ps(low, high, 0x88);
            firsts = (u32x8)_mm256_blendv_ps((__m256)firsts, _mm256_shuffle_ps(low, high, 0xDD), (__m256)spent);
            u32x8 exponents = (u32x8)_mm256_cvtepi32_ps((__m256i)(bits & -bits)) << 1 >> 24;
            bits &= bits - 1;
            _mm256_store_si256((void *)&work->slots[row][k],
                               _mm256_permute4x64_epi64((__m256i)(firsts + exponents - 127), 0xD8));
        }
    }
}

STAGE void test_candidates(batch *restrict work, const vy_space *restrict space, uint32_t *restrict items,
                           uint32_t limit, uint32_t *restrict counts) {
    size_t wanted = work->wanted;
    bool flat = space->options.dimensions == 2;
    uint32_t spare[BATCH * MOST_WANTED], *lists = limit == wanted ? items : spare;
    for (size_t k = 0; k < work->count; k++) {
        for (size_t row = 0; row < wanted; row += CLOSE_ROUND) {
#pragma GCC unroll 8
            for (size_t lane = 0; lane < CLOSE_ROUND; lane++)
                lists[k * wanted + row + lane] = space_item(space, work->slots[row + lane][k]);
        }
    }
    for (size_t k = 0; k < work->count; k++) {
        const uint32_t *found = lists + k * wanted;
        uint32_t bits = 0, held = work->cursors[k].held, count = 0;
        for (size_t row = 0; row < wanted; row += CLOSE_ROUND) {
            __m256 points[4];
#pragma GCC unroll 8
            for (size_t lane = 0; lane < CLOSE_ROUND; lane++)
                add_point(points, lane, space_position(space, found[row + lane]));
            bits |= test_points(points, work->search, &work->centers[k], flat) << row;
        }
        bits = _bzhi_u32(bits, held);
        if (lists == items && !(bits & (bits + 1))) {
            count = (uint32_t)__builtin_popcount(bits);
        } else {
            for (; bits && count < limit; bits &= bits - 1) items[k * limit + count++] = found[__builtin_ctz(bits)];
        }
        counts[k] = count;
        work->alone |= (uint64_t)((count < limit) & (held >= wanted)) << k;
    }
}

VY_TARGET_AVX2 static bool search_batches(const vy_space *space, const vy_search *search, const vy_vec3 *centers,
                                          size_t count, uint32_t *items, uint32_t limit, uint32_t *counts) {
    batch work;
    work.reach = close_reach(space, search);
    if (work.reach == 0 || limit == 0 || limit > MOST_WANTED) return false;
    work.search = search;
    work.wanted = (uint32_t)vy_round_up(limit, CLOSE_ROUND);
    for (size_t first = 0; first < count; first += BATCH) {
        work.centers = centers + first;
        work.count = space_least((uint32_t)(count - first), BATCH);
        find_cells(&work, space);
        scan_cells(&work, space);
        list_slots(&work);
        test_candidates(&work, space, items + first * limit, limit, counts + first);
        for (; work.alone; work.alone &= work.alone - 1) {
            size_t k = first + (size_t)__builtin_ctzll(work.alone);
            counts[k] = search_alone(space, search, centers[k], items + k * limit, limit);
        }
    }
    return true;
}
#endif

void vy_space_within_each(const vy_space *space, const vy_search *search, const vy_vec3 *centers, uint32_t count,
                          uint32_t *items, uint32_t limit, uint32_t *counts) {
    count_searches(space->counters, count);
#if VY_DISPATCH
    if (space->outlines.cells && search_batches(space, search, centers, count, items, limit, counts)) return;
#endif
    for (size_t k = 0; k < count; k++)
        counts[k] = search_alone(space, search, centers[k], limit ? items + k * limit : items, limit);
}
