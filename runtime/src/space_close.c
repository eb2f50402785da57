/* Lists the candidates of a batch's close searches: those in grid order, with no filter, that stay within the 27 cells
 * round their centres. Nothing here branches on what it finds. */
#include "space_batch.h"

#if VY_DISPATCH
#define STAGE VY_TARGET_AVX2 __attribute__((noinline)) static

/* Where each search starts from. */
typedef struct origins {
    _Alignas(32) uint32_t xy[VY_BATCH_ROWS], z[VY_BATCH_ROWS], most[VY_BATCH_ROWS]; /* as in a space_probe */
    uint32_t place[VY_BATCH_ROWS];                                                  /* among the outlines */
    uint32_t marks[VY_BATCH_ROWS];  /* a byte for each axis, from the cell's low corner */
    uint32_t beyond[VY_BATCH_ROWS]; /* the least squared distance in marks that is out of reach, in both halves */
} origins;

/* Returns a bit for each close search of the eight from `first` on. */
AVX2_INLINE uint32_t locate(space_batch *batch, origins *from, size_t first) {
    const vy_space *space = batch->space;
    const space_outlines *outlines = &space->outlines;
    const char *places[8];
    for (size_t k = 0; k < 8; k++)
        places[k] = (const char *)&batch->searches[space_least((uint32_t)(first + k), batch->count - 1)];
    __m256 sphere[4], options[4];
    load_words(places, offsetof(vy_search, center), sphere);
    load_words(places, offsetof(vy_search, min_distance_squared), options);
    _mm256_store_ps(batch->least + first, options[0]);
    _mm256_store_ps(batch->most + first, sphere[3] * sphere[3]);
    sphere[2] = (__m256)((i32x8)sphere[2] & space->axes[2]);

    __m256 reach = (__m256)((u32x8)sphere[3] & INT32_MAX) * outlines->reach_scale + outlines->slack;
    i32x8 close =
        (reach < 1.25F * SPACE_STEPS) & ((i32x8)options[1] == VY_GROUP_ANY) & ((i32x8)options[3] != VY_NEAREST_FIRST);
    i32x8 margin = ((i32x8)_mm256_cvttps_epi32(reach) & close) + (1 - SPACE_STEPS);
    const ptrdiff_t strides[3] = {1, outlines->row_size, outlines->plane_size};
    u32x8 steps[3], place = {0}, marks = {0};
    for (int axis = 0; axis < 3; axis++) {
        _mm256_store_ps(batch->center[axis] + first, sphere[axis]);
        steps[axis] = (u32x8)_mm256_cvttps_epi32(_mm256_floor_ps(sphere[axis] * outlines->scale));
        i32x8 at = (i32x8)steps[axis] >> __builtin_ctz(SPACE_STEPS), inside = (i32x8)steps[axis] & (SPACE_STEPS - 1);
        i32x8 strays = (at < space->grid.low[axis]) | (at > space->grid.high[axis]) | (inside < margin) |
                       (inside + margin > SPACE_STEPS - 1);
        close &= ~(strays & space->axes[axis]);
        place += (u32x8)at * (uint32_t)strides[axis];
        marks |= (u32x8)inside * SPACE_MARKS >> __builtin_ctz(SPACE_STEPS) << 8 * axis;
    }
    __m256 marks_away = reach * ((float)SPACE_MARKS / SPACE_STEPS);
    *(u32x8 *)(from->xy + first) = (steps[0] & 0xFFFF) | steps[1] << 16;
    *(u32x8 *)(from->z + first) = (steps[2] - space_z_grain(space) / 2) << 16;
    *(u32x8 *)(from->most + first) = (u32x8)_mm256_cvttps_epi32(reach * reach);
    *(u32x8 *)(from->place + first) = place + (uint32_t)outlines->origin;
    *(u32x8 *)(from->marks + first) = marks;
    *(u32x8 *)(from->beyond + first) = (u32x8)_mm256_cvttps_epi32(marks_away * marks_away + 1) * 0x10001;
    return (uint32_t)_mm256_movemask_ps((__m256)close);
}

/* What to take from the centre's bytes to measure from a cell that is 1 before it, its own, or 1 after it. The side
 * that faces away can leave no gap. The fourth cell of a row is spare. */
#define SIDE(offset) ((offset) > 0 ? -SPACE_MARKS : (offset) < 0 ? 127 : 0)
#define CELL(x, y, z) SIDE(x), SIDE(y), SIDE(z), 0, SIDE(-(x)), SIDE(-(y)), SIDE(-(z)), 0
#define ROW(y, z) \
    { CELL(-1, y, z), CELL(0, y, z), CELL(1, y, z), CELL(0, y, z) }
#define PLANE(z) ROW(-1, z), ROW(0, z), ROW(1, z)

/* Four partial sums of squared gaps for each cell of a row. */
AVX2_INLINE __m256i row_gaps(const space_outlines *outlines, const space_outline *own, __m256i center, size_t row) {
    static const _Alignas(32) int8_t shifts[9][32] = {PLANE(-1), PLANE(0), PLANE(1)};
    __m256i from = _mm256_subs_epi8(center, _mm256_load_si256((const void *)shifts[row]));
    __m256i gaps = _mm256_adds_epi8(from, _mm256_loadu_si256((const void *)(own + outlines->neighbors[4 * row])));
    gaps = _mm256_max_epi8(gaps, _mm256_setzero_si256());
    return _mm256_maddubs_epi16(gaps, gaps);
}

AVX2_INLINE __m256i four_rows(const space_outlines *outlines, const space_outline *own, __m256i center, size_t row) {
    __m256i first = _mm256_hadds_epi16(row_gaps(outlines, own, center, row), row_gaps(outlines, own, center, row + 1));
    return _mm256_hadds_epi16(
        first, _mm256_hadds_epi16(row_gaps(outlines, own, center, row + 2), row_gaps(outlines, own, center, row + 3)));
}

/* Four bits for each row: the cells whose outlines are within reach of search `k`. */
AVX2_INLINE uint64_t cells_in_reach(const space_outlines *outlines, const origins *from, size_t k) {
    const space_outline *own = outlines->cells + from->place[k];
    __m256i marks = _mm256_set1_epi32((int)from->marks[k]), beyond = _mm256_set1_epi32((int)from->beyond[k]);
    /* -1 - marks for the low sides, and marks - SPACE_MARKS for the high ones */
    __m256i center = _mm256_sub_epi8(marks ^ 0xFFFFFF, _mm256_set1_epi64x((int64_t)SPACE_MARKS * 0x010101 << 32));
    __m256i near = _mm256_packs_epi16(_mm256_cmpgt_epi16(beyond, four_rows(outlines, own, center, 0)),
                                      _mm256_cmpgt_epi16(beyond, four_rows(outlines, own, center, 4)));
    __m128i left = _mm256_castsi256_si128(near), right = _mm256_extracti128_si256(near, 1);
    uint64_t bits = (uint32_t)_mm_movemask_epi8(_mm_unpacklo_epi16(left, right)) |
                    (uint32_t)_mm_movemask_epi8(_mm_unpackhi_epi16(left, right)) << 16;
    __m256i last = _mm256_madd_epi16(row_gaps(outlines, own, center, 8), _mm256_set1_epi16(1));
    last = _mm256_sub_epi32(_mm256_add_epi32(last, _mm256_slli_epi64(last, 32)), _mm256_srli_epi32(beyond, 16));
    return (bits | (uint64_t)_mm256_movemask_pd(_mm256_castsi256_pd(last)) << 32) & outlines->real_neighbors;
}

/* How far one search has got. */
typedef struct cursor {
    uint32_t slot, end;
    uint64_t cells; /* still to scan after those */
    const uint32_t *starts;
    uint32_t row, held;
} cursor;

/* Moves to the next cells, as many as are side by side. */
AVX2_INLINE cursor next_cells(const space_outlines *outlines, cursor at) {
    uint64_t carried = at.cells + (at.cells & -at.cells);
    at.slot = at.starts[outlines->neighbors[_tzcnt_u64(at.cells) % 64]];
    at.end = at.starts[outlines->neighbors[_tzcnt_u64(carried) % 64]];
    at.cells &= carried;
    return at;
}

AVX2_INLINE void prefetch_stride(const space_entry *entries) {
    for (size_t k = 0; k < BATCH_STRIDE; k += VY_CACHE_LINE / sizeof *entries) __builtin_prefetch(entries + k);
}

/* Returns how many have anything to scan. */
STAGE size_t open_cursors(const vy_space *space, const origins *restrict from, uint64_t close, cursor *restrict open) {
    const space_outlines *outlines = &space->outlines;
    uint64_t cells[VY_BATCH_ROWS];
    for (uint64_t left = close; left; left &= left - 1)
        cells[_tzcnt_u64(left)] = cells_in_reach(outlines, from, _tzcnt_u64(left));
    size_t count = 0;
    for (; close; close &= close - 1) {
        uint32_t row = (uint32_t)_tzcnt_u64(close);
        cursor at = next_cells(outlines, (cursor){0, 0, cells[row], outlines->starts + from->place[row], row, 0});
        prefetch_stride(space->sorted + at.slot);
        open[count] = at;
        count += cells[row] != 0;
    }
    return count;
}

/* Appends the tags of the candidates among `count` entries, or the first BATCH_STRIDE, and returns the list's end. */
typedef uint32_t *list_stride(const vy_space *space, const space_entry *entries, uint32_t count, space_entry center,
                              int32_t most, uint32_t *list);

AVX2_INLINE uint32_t *list_avx2(const vy_space *space, const space_entry *entries, uint32_t count, space_entry center,
                                int32_t most, uint32_t *list) {
    uint64_t real = _bzhi_u64(UINT64_MAX, space_least(count, BATCH_STRIDE));
    uint32_t tag_mask = space->tag_mask;
#pragma GCC unroll 8
    for (size_t k = 0; k < BATCH_STRIDE; k += 8) {
        space_eight eight = load_eight(entries + k);
        uint32_t bits = ~too_far(eight, center, most, tag_mask) & (uint8_t)(real >> k);
        __m256i lanes = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)space->lanes[bits]));
        _mm256_storeu_si256((void *)list, _mm256_permutevar8x32_epi32((__m256i)eight.z_tag, lanes));
        list += __builtin_popcount(bits);
    }
    return list;
}

VY_TARGET_AVX512 LANES_INLINE uint32_t *list_avx512(const vy_space *space, const space_entry *entries, uint32_t count,
                                                    space_entry center, int32_t most, uint32_t *list) {
    const __m512i even = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    const __m512i odd = _mm512_add_epi32(even, _mm512_set1_epi32(1)), z_mask = _mm512_set1_epi32((int)~space->tag_mask);
    __mmask64 real = _cvtu64_mask64(_bzhi_u64(UINT64_MAX, space_least(count, BATCH_STRIDE)));
#pragma GCC unroll 4
    for (size_t k = 0; k < BATCH_STRIDE; k += 16, real = _kshiftri_mask64(real, 16)) {
        __m512i first = _mm512_loadu_si512(entries + k), second = _mm512_loadu_si512(entries + k + 8);
        __asm__("" : "+v"(first), "+v"(second)); /* or gcc loads them twice */
        __m512i tags = _mm512_permutex2var_epi32(first, odd, second);
        __m512i xy =
            _mm512_sub_epi16(_mm512_permutex2var_epi32(first, even, second), _mm512_set1_epi32((int)center.xy));
        __m512i z = _mm512_sub_epi16(tags & z_mask, _mm512_set1_epi32((int)center.z_tag));
        __m512i sums = _mm512_add_epi32(_mm512_madd_epi16(xy, xy), _mm512_madd_epi16(z, z));
        __mmask16 near = _mm512_mask_cmple_epu32_mask((__mmask16)real, sums, _mm512_set1_epi32(most));
        _mm512_storeu_si512(list, _mm512_mask_compress_epi32(tags, near, tags));
        list += __builtin_popcount(_cvtmask16_u32(near));
    }
    return list;
}

/* `yes` if a <= b, by a conditional move. */
AVX2_INLINE uint64_t if_at_most(uint32_t a, uint32_t b, uint64_t yes, uint64_t no) {
    __asm__("cmp %2, %1; cmovbe %3, %0" : "+r"(no) : "r"(a), "ri"(b), "r"(yes) : "cc");
    return no;
}

/* Each open search takes one step in turn. */
AVX2_INLINE void scan_open(space_batch *restrict batch, const origins *restrict from, cursor *restrict open,
                           size_t count, list_stride *list) {
    const vy_space *restrict space = batch->space;
    const space_entry *sorted = space->sorted;
    uint32_t limit = batch->limit;
    while (count) {
        size_t kept = 0;
        for (size_t k = 0; k < count; k++) {
            cursor at = open[k];
            uint32_t *own = batch->lists[at.row], left = at.end - at.slot;
            space_entry center = {from->xy[at.row], from->z[at.row]};
            at.held =
                (uint32_t)(list(space, sorted + at.slot, left, center, (int32_t)from->most[at.row], own + at.held) -
                           own);
            batch->held[at.row] = at.held;
            bool more = (at.held < limit) & ((left > BATCH_STRIDE) | (at.cells != 0));
            cursor next = next_cells(&space->outlines, at);
            at.slot = (uint32_t)if_at_most(left, BATCH_STRIDE, next.slot, at.slot + BATCH_STRIDE);
            at.end = (uint32_t)if_at_most(left, BATCH_STRIDE, next.end, at.end);
            at.cells = if_at_most(left, BATCH_STRIDE, next.cells, at.cells);
            prefetch_stride(sorted + at.slot);
            open[kept] = at;
            kept += more;
        }
        count = kept;
    }
}

STAGE void scan_open_avx2(space_batch *batch, const origins *from, cursor *open, size_t count) {
    scan_open(batch, from, open, count, list_avx2);
}

VY_TARGET_AVX512 static void scan_open_avx512(space_batch *batch, const origins *from, cursor *open, size_t count) {
    scan_open(batch, from, open, count, list_avx512);
}

VY_TARGET_AVX2 uint64_t vy_space_list_close(space_batch *batch) {
    origins from;
    uint64_t close = 0;
    for (size_t first = 0; first < batch->count; first += 8) close |= (uint64_t)locate(batch, &from, first) << first;
    close = batch->space->outlines.cells ? _bzhi_u64(close, batch->count) : 0;
    if (!close) return 0;
    cursor open[VY_BATCH_ROWS];
    size_t count = open_cursors(batch->space, &from, close, open);
    (batch->space->options.isa == VY_ISA_AVX512 ? scan_open_avx512 : scan_open_avx2)(batch, &from, open, count);
    return close;
}
#endif
