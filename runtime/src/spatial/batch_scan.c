/* Lists the candidates of a batch's short-range searches, with AVX2 or AVX-512: those in grid order, with no filter,
 * that stay within the 27 cells around their centres, in a rough index. The searches advance in round robin, so that
 * their cache misses overlap, and few branches depend on what they find. A list may hold false candidates, but skips no
 * true one. */
#include "search.h"

#if VY_DISPATCH
#define AVX2_PASS VY_TARGET_AVX2 __attribute__((noinline)) static

/* STRIDE entries are tested in one step. The coordinates of LINE_ENTRIES, on one axis, fill a cache line. */
enum { STRIDE = 64, LINE_ENTRIES = VY_CACHE_LINE / sizeof(uint16_t) };

/* The round robin goes on while more than FEW searches are scanning. After each PATIENCE rounds, those with FAR entries
 * or more to go leave it, and scan_to_end finishes them. */
enum { FEW = 16, PATIENCE = 3, FAR = 256 };

/* How many strides scan_to_end tests before it stores their marks. */
enum { LAP = 64 };

/* A search by itself gives up after this many candidates: a crowd sits inside its minimum distance. */
enum { MOST_TRIES = 256 };

/* Squared quantized distances are kept in 16 bits, rounded to this unit. */
enum { SQUARE_UNIT = 1 << 15 };

/* A bit for each candidate among 32 entries, for eight searches. They are stored under the number of the first
 * candidate, so that neither storing nor reading has to branch. */
typedef struct marks {
    _Alignas(VY_CACHE_LINE) uint32_t bits[BATCH_GROUP];
    uint32_t entries[BATCH_GROUP];
} marks;

typedef struct row_list {
    size_t count;
    uint32_t rows[VY_BATCH_ROWS + 1];
} row_list;

/* The searches, by row. */
typedef struct listing {
    _Alignas(32) uint32_t center[3][VY_BATCH_ROWS]; /* quantized; in both 16-bit halves */
    uint32_t too_far[VY_BATCH_ROWS];                /* in SQUARE_UNITs, in both halves */
    uint32_t place[VY_BATCH_ROWS];                  /* of the centre's cell in the box grid */
    uint32_t inside[VY_BATCH_ROWS];                 /* box units from that cell's low corner, a byte an axis */
    uint32_t beyond[VY_BATCH_ROWS];                 /* like `too_far`, in box units */

    uint32_t entry[VY_BATCH_ROWS], end[VY_BATCH_ROWS]; /* what is left of the cells being scanned */
    uint64_t cells[VY_BATCH_ROWS];                     /* still to scan after those */
    uint32_t held[VY_BATCH_ROWS];
    uint32_t first_mark[VY_BATCH_ROWS]; /* in bytes */
    row_list moving, scanning;
    marks marks[VY_BATCH_ROWS / BATCH_GROUP * (VY_BATCH_MOST_FOUND + 2)];
} listing;

AVX2_INLINE i32x8 choose(i32x8 mask, i32x8 yes, i32x8 no) {
    return (i32x8)_mm256_blendv_epi8((__m256i)no, (__m256i)yes, (__m256i)mask);
}

AVX2_INLINE i32x8 in_both_halves(i32x8 lanes) {
    return (lanes & 0xFFFF) | (i32x8)((u32x8)lanes << 16);
}

/* Sets up the eight searches from `first` on, and returns a bit for each that is short-range. Eight bits higher, it has
 * one for each that also stays within its 27 cells. */
AVX2_INLINE uint32_t locate(const vy_batch *batch, listing *from, size_t first) {
    const vy_space *space = batch->space;
    const space_box_grid *box_grid = &space->box_grid;
    __m256 radius = (__m256)(load_lanes(batch->radius + first) & INT32_MAX);
    __m256 reach = radius * box_grid->reach_scale + box_grid->slack;
    i32x8 short_range = (reach < 1.25F * SPACE_STEPS) & (load_lanes(batch->filter + first) == VY_GROUP_ANY) &
                        (load_lanes(batch->order + first) == VY_GRID_ORDER);
    i32x8 margin = ((i32x8)_mm256_cvttps_epi32(reach) & short_range) + (1 - SPACE_STEPS);
    const ptrdiff_t strides[3] = {1, box_grid->row_size, box_grid->plane_size};
    i32x8 strays = {0};
    u32x8 place = {0}, inner = {0};
    for (int axis = 0; axis < 3; axis++) {
        __m256 center = (__m256)(load_lanes(batch->center[axis] + first) & space->axes[axis]);
        i32x8 steps = (i32x8)_mm256_cvttps_epi32(_mm256_floor_ps(center * box_grid->scale));
        store_lanes(from->center[axis] + first, in_both_halves(steps));
        /* A centre outside the grid picks cells from the nearest point inside, which is no further from any of them. */
        int32_t low = space->grid.low[axis] * SPACE_STEPS, high = (space->grid.high[axis] + 1) * SPACE_STEPS - 1;
        i32x8 lost = (steps < low - SPACE_OUTSKIRTS * SPACE_STEPS) | (steps > high + SPACE_OUTSKIRTS * SPACE_STEPS);
        steps =
            (i32x8)_mm256_min_epi32(_mm256_max_epi32((__m256i)steps, _mm256_set1_epi32(low)), _mm256_set1_epi32(high));
        i32x8 at = steps >> __builtin_ctz(SPACE_STEPS), inside = steps & (SPACE_STEPS - 1);
        strays |= ((inside < margin) | (inside + margin > SPACE_STEPS - 1)) & space->axes[axis];
        short_range &= ~lost;
        place += (u32x8)at * (uint32_t)strides[axis];
        inner |= (u32x8)inside * SPACE_BOX_UNITS >> __builtin_ctz(SPACE_STEPS) << 8 * axis;
    }
    __m256 units_away = reach * ((float)SPACE_BOX_UNITS / SPACE_STEPS);
    __m256 too_far = reach * reach * (1.0F / SQUARE_UNIT) + 2.5F; /* three roundings of a half, and one more */
    store_lanes(from->too_far + first, in_both_halves((i32x8)_mm256_cvttps_epi32(too_far)));
    store_lanes(from->place + first, (i32x8)(place + (uint32_t)box_grid->origin));
    store_lanes(from->inside + first, (i32x8)inner);
    store_lanes(from->beyond + first, in_both_halves((i32x8)_mm256_cvttps_epi32(units_away * units_away + 1)));
    store_lanes(from->held + first, (i32x8){0});
    int32_t first_mark = (int32_t)(first / BATCH_GROUP * (batch->limit + 2) * sizeof(marks));
    store_lanes(from->first_mark + first, (i32x8){0, 4, 8, 12, 16, 20, 24, 28} + first_mark);
    return (uint32_t)(_mm256_movemask_ps((__m256)short_range) | _mm256_movemask_ps((__m256)(short_range & ~strays))
                                                                    << 8);
}

/* What to subtract from the centre's bytes to measure its gap to the box of a cell at an offset of -1, 0 or 1. For the
 * side that faces away, 127 saturates the gap to nothing. The fourth cell of a row is padding. */
#define SIDE(offset) ((offset) > 0 ? -SPACE_BOX_UNITS : (offset) < 0 ? 127 : 0)
#define CELL(x, y, z) SIDE(x), SIDE(y), SIDE(z), 0, SIDE(-(x)), SIDE(-(y)), SIDE(-(z)), 0
#define ROW(y, z) \
    { CELL(-1, y, z), CELL(0, y, z), CELL(1, y, z), CELL(0, y, z) }
#define PLANE(z) ROW(-1, z), ROW(0, z), ROW(1, z)

/* Four partial sums of squared gaps for each cell of a row. */
AVX2_INLINE __m256i row_gaps(const space_box_grid *box_grid, const space_byte_box *own, __m256i center, size_t row) {
    static const _Alignas(32) int8_t shifts[9][32] = {PLANE(-1), PLANE(0), PLANE(1)};
    __m256i from = _mm256_subs_epi8(center, _mm256_load_si256((const void *)shifts[row]));
    __m256i gaps = _mm256_adds_epi8(from, _mm256_loadu_si256((const void *)(own + box_grid->neighbors[4 * row])));
    gaps = _mm256_max_epi8(gaps, _mm256_setzero_si256());
    return _mm256_maddubs_epi16(gaps, gaps);
}

AVX2_INLINE __m256i four_rows(const space_box_grid *box_grid, const space_byte_box *own, __m256i center, size_t row) {
    __m256i first = _mm256_hadds_epi16(row_gaps(box_grid, own, center, row), row_gaps(box_grid, own, center, row + 1));
    return _mm256_hadds_epi16(
        first, _mm256_hadds_epi16(row_gaps(box_grid, own, center, row + 2), row_gaps(box_grid, own, center, row + 3)));
}

/* Four bits for each row of cells: those whose boxes are within reach of search `k`. */
AVX2_INLINE uint64_t cells_in_reach(const space_box_grid *box_grid, const listing *from, size_t k) {
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): it does not follow vector stores */
    const space_byte_box *own = box_grid->cells + from->place[k];
    __m256i inside = _mm256_set1_epi32((int)from->inside[k]), beyond = _mm256_set1_epi32((int)from->beyond[k]);
    /* -1 - inside for the low sides, and inside - SPACE_BOX_UNITS for the high ones */
    __m256i center = _mm256_sub_epi8(inside ^ 0xFFFFFF, _mm256_set1_epi64x((int64_t)SPACE_BOX_UNITS * 0x010101 << 32));
    __m256i near = _mm256_packs_epi16(_mm256_cmpgt_epi16(beyond, four_rows(box_grid, own, center, 0)),
                                      _mm256_cmpgt_epi16(beyond, four_rows(box_grid, own, center, 4)));
    __m128i left = _mm256_castsi256_si128(near), right = _mm256_extracti128_si256(near, 1);
    uint64_t bits = (uint32_t)_mm_movemask_epi8(_mm_unpacklo_epi16(left, right)) |
                    (uint32_t)_mm_movemask_epi8(_mm_unpackhi_epi16(left, right)) << 16;
    __m256i last = _mm256_madd_epi16(row_gaps(box_grid, own, center, 8), _mm256_set1_epi16(1));
    last = _mm256_sub_epi32(_mm256_add_epi32(last, _mm256_slli_epi64(last, 32)), _mm256_srli_epi32(beyond, 16));
    return (bits | (uint64_t)_mm256_movemask_pd(_mm256_castsi256_pd(last)) << 32) & box_grid->real_neighbors;
}

AVX2_PASS void find_cells(const vy_batch *batch, listing *restrict work, uint8_t *alone) {
    const space_box_grid *box_grid = &batch->space->box_grid;
    size_t groups = (batch->count + BATCH_GROUP - 1) / BATCH_GROUP, moving = 0;
    for (size_t group = 0; group < groups; group++)
        alone[group] = (uint8_t) ~(locate(batch, work, group * BATCH_GROUP) >> 8);
    for (uint32_t row = 0, count = batch->count; row < count; row++) {
        if (alone[row / BATCH_GROUP] >> row % BATCH_GROUP & 1) continue;
        work->cells[row] = cells_in_reach(box_grid, work, row);
        work->moving.rows[moving] = row;
        moving += work->cells[row] != 0;
    }
    work->moving.count = moving;
    work->scanning.count = 0;
}

/* Takes each moving search to its next cells, as many as are side by side. */
AVX2_INLINE void move_on(const vy_space *restrict space, listing *restrict work) {
    const space_box_grid *box_grid = &space->box_grid;
    uint32_t *scanning = work->scanning.rows + work->scanning.count;
    for (size_t k = 0, count = work->moving.count; k < count; k++) {
        uint32_t row = scanning[k] = work->moving.rows[k];
        const uint32_t *starts = box_grid->starts + work->place[row];
        uint64_t cells = work->cells[row], carried = cells + (cells & -cells);
        work->entry[row] = starts[box_grid->neighbors[_tzcnt_u64(cells)]];
        work->end[row] = starts[box_grid->neighbors[_tzcnt_u64(carried)]];
        work->cells[row] = cells & carried;
    }
    work->scanning.count += work->moving.count;
}

/* A bit for each of the STRIDE entries from `entry` on that is a candidate of a search. */
typedef uint64_t test_stride(const vy_space *space, const listing *work, size_t row, size_t entry);

AVX2_INLINE uint64_t test_avx2(const vy_space *space, const listing *work, size_t row, size_t entry) {
    __m256i sums[STRIDE / 16];
    for (size_t k = 0; k < STRIDE / 16; k++) sums[k] = _mm256_set1_epi32((int)work->too_far[row]);
    for (int axis = 0; axis < 3; axis++) {
        __m256i center = _mm256_set1_epi32((int)work->center[axis][row]);
        for (size_t k = 0; k < STRIDE / 16; k++) {
            __m256i offset = _mm256_sub_epi16(center, (__m256i)load_lanes(space->quantized[axis] + entry + 16 * k));
            sums[k] = _mm256_subs_epu16(sums[k], _mm256_mulhrs_epi16(offset, offset));
        }
    }
    uint64_t far = 0;
    for (size_t k = 0; k < STRIDE / 16; k += 2) {
        __m256i bytes = _mm256_permute4x64_epi64(_mm256_packs_epi16(sums[k], sums[k + 1]), 0xD8);
        far |= (uint64_t)(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_setzero_si256())) << 16 * k;
    }
    return ~far;
}

VY_TARGET_AVX512 LANES_INLINE uint64_t test_avx512(const vy_space *space, const listing *work, size_t row,
                                                   size_t entry) {
    __m512i sums[STRIDE / 32];
    for (size_t k = 0; k < STRIDE / 32; k++) sums[k] = _mm512_set1_epi32((int)work->too_far[row]);
    for (int axis = 0; axis < 3; axis++) {
        __m512i center = _mm512_set1_epi32((int)work->center[axis][row]);
        for (size_t k = 0; k < STRIDE / 32; k++) {
            __m512i offset = _mm512_sub_epi16(center, _mm512_loadu_si512(space->quantized[axis] + entry + 32 * k));
            sums[k] = _mm512_subs_epu16(sums[k], _mm512_mulhrs_epi16(offset, offset));
        }
    }
    return _mm512_test_epi16_mask(sums[0], sums[0]) | (uint64_t)_mm512_test_epi16_mask(sums[1], sums[1]) << 32;
}

/* Returns how many candidates the search then holds. */
AVX2_INLINE uint32_t mark(listing *work, size_t row, uint32_t entry, uint64_t bits, uint32_t held, uint32_t limit) {
    char *own = (char *)work->marks + work->first_mark[row];
    uint32_t *low = (uint32_t *)(own + held * sizeof(marks));
    low[0] = (uint32_t)bits;
    low[BATCH_GROUP] = entry;
    uint32_t between = space_min(held + (uint32_t)__builtin_popcount((uint32_t)bits), limit + 1);
    uint32_t *high = (uint32_t *)(own + between * sizeof(marks));
    high[0] = (uint32_t)(bits >> 32);
    high[BATCH_GROUP] = entry + 32;
    return held + (uint32_t)__builtin_popcountll(bits);
}

AVX2_INLINE void prefetch_stride(const vy_space *space, size_t entry) {
    for (int axis = 0; axis < 3; axis++)
        for (size_t k = 0; k < STRIDE; k += LINE_ENTRIES) __builtin_prefetch(space->quantized[axis] + entry + k);
}

/* One round: each scanning search tests one stride. */
AVX2_INLINE void scan_round(const vy_space *restrict space, listing *restrict work, uint32_t limit, test_stride *test) {
    uint64_t found[VY_BATCH_ROWS];
    uint32_t *rows = work->scanning.rows;
    size_t count = work->scanning.count, scanning = 0, moving = 0;
    for (size_t k = 0; k < count; k++) found[k] = test(space, work, rows[k], work->entry[rows[k]]);
    for (size_t k = 0; k < count; k++) {
        uint32_t row = rows[k], entry = work->entry[row], left = work->end[row] - entry;
        uint32_t step = STRIDE - entry % LINE_ENTRIES; /* later steps read whole lines */
        uint64_t bits = _bzhi_u64(found[k], space_min(left, step));
        uint32_t held = work->held[row] = mark(work, row, entry, bits, work->held[row], limit);
        work->entry[row] = entry + step;
        prefetch_stride(space, entry + step);
        rows[scanning] = work->moving.rows[moving] = row;
        scanning += (held < limit) & (left > step);
        moving += (held < limit) & (left <= step) & (work->cells[row] != 0);
    }
    work->scanning.count = scanning;
    work->moving.count = moving;
}

/* Scans to the end of the cells that a search is in, or until it has its limit and one candidate in reserve, since
 * repeating a long search when a candidate fails would cost more. */
AVX2_INLINE void scan_to_end(const vy_space *restrict space, listing *restrict work, uint32_t row, uint32_t limit,
                             test_stride *test) {
    uint32_t held = work->held[row], end = work->end[row];
    for (uint32_t first = work->entry[row]; first < end && held <= limit; first += LAP * STRIDE) {
        /* Most strides have no candidate, and a mark's place depends on all before it, which holds up later loads. */
        uint64_t found[LAP], nonempty = 0;
        size_t strides = space_min((end - first + STRIDE - 1) / STRIDE, LAP), k = 0;
        for (uint32_t coming = held; k < strides && coming <= limit; k++) {
            found[k] = test(space, work, row, first + k * STRIDE);
            coming += (uint32_t)__builtin_popcountll(found[k]);
            nonempty |= (uint64_t)(found[k] != 0) << k;
        }
        for (; nonempty; nonempty &= nonempty - 1) {
            uint32_t stride = (uint32_t)_tzcnt_u64(nonempty), entry = first + stride * STRIDE;
            held = mark(work, row, entry, _bzhi_u64(found[stride], space_min(end - entry, STRIDE)), held, limit);
        }
    }
    work->held[row] = held;
    work->moving.rows[work->moving.count] = row;
    work->moving.count += (held < limit) & (work->cells[row] != 0);
}

AVX2_INLINE void scan(const vy_space *space, listing *work, uint32_t limit, test_stride *test) {
    for (uint32_t round = 1; work->moving.count || work->scanning.count; round++) {
        move_on(space, work);
        scan_round(space, work, limit, test);
        size_t count = work->scanning.count, kept = 0;
        if (count > FEW && round % PATIENCE) continue;
        uint32_t far = count > FEW ? FAR : 0, leaving[VY_BATCH_ROWS];
        for (size_t k = 0; k < count; k++) {
            uint32_t row = work->scanning.rows[k];
            work->scanning.rows[kept] = leaving[k - kept] = row;
            kept += work->end[row] - work->entry[row] < far;
        }
        work->scanning.count = kept;
        /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): each row that was not kept is in `leaving` */
        for (size_t k = 0; k < count - kept; k++) scan_to_end(space, work, leaving[k], limit, test);
    }
}

AVX2_PASS void scan_all_avx2(const vy_space *space, listing *work, uint32_t limit) {
    scan(space, work, limit, test_avx2);
}

VY_TARGET_AVX512 static void scan_all_avx512(const vy_space *space, listing *work, uint32_t limit) {
    scan(space, work, limit, test_avx512);
}

/* Reads the marks of eight searches at a time, and lists their entries side by side. */
AVX2_PASS void list_entries(vy_batch *batch, const listing *work, uint32_t *list) {
    int32_t places = (int32_t)batch->limit + 1;
    const i32x8 no_entry = (i32x8){0} + (int32_t)batch->space->entry_count;
    const marks *stored = work->marks;
    for (size_t first = 0; first < batch->count; first += BATCH_GROUP, stored++) {
        i32x8 held = load_lanes(work->held + first), bits = {0}, entries = {0};
        store_lanes(batch->counts + first, (i32x8)_mm256_min_epi32((__m256i)held, _mm256_set1_epi32(places)));
        for (int32_t place = 0; place < places; place++, stored++, list += BATCH_GROUP, held -= 1) {
            i32x8 spent = bits == 0;
            bits |= load_lanes(stored->bits) & spent;
            entries = choose(spent, load_lanes(stored->entries), entries);
            i32x8 lowest = bits & (i32x8)(-(u32x8)bits);
            bits ^= lowest;
            i32x8 exponent = (i32x8)((u32x8)_mm256_cvtepi32_ps((__m256i)lowest) << 1 >> 24);
            store_lanes(list, choose(held > 0, (i32x8)((u32x8)entries + (u32x8)exponent - 127), no_entry));
        }
    }
}

AVX2_PASS void entries_to_items(vy_batch *batch, const uint32_t *entries) {
    const uint32_t *items = batch->space->entry_items;
    for (size_t first = 0, places = batch->limit + 1; first < batch->count; first += BATCH_GROUP) {
        uint32_t *list = list_of(batch, first);
        for (size_t place = 0; place < places; place++, entries += BATCH_GROUP) {
            VY_UNROLL for (size_t k = 0; k < BATCH_GROUP; k++) list[k * LIST_SIZE + place] = items[entries[k]];
        }
    }
}

VY_TARGET_AVX2 void vy_space_list_short_range(vy_batch *batch, uint8_t alone[VY_BATCH_ROWS / BATCH_GROUP]) {
    listing work;
    uint32_t entries[VY_BATCH_ROWS * (VY_BATCH_MOST_FOUND + 1)];
    const vy_space *space = batch->space;
    find_cells(batch, &work, alone);
    (space->options.isa == VY_ISA_AVX512 ? scan_all_avx512 : scan_all_avx2)(space, &work, batch->limit);
    list_entries(batch, &work, entries);
    entries_to_items(batch, entries);
}

VY_TARGET_AVX2 bool vy_space_search_rough(vy_batch *batch, size_t row) {
    listing work;
    const vy_space *space = batch->space;
    if (!(locate(batch, &work, row - row % BATCH_GROUP) >> row % BATCH_GROUP & 1)) return false;
    vy_search search = search_at(batch, row);
    uint32_t *list = list_of(batch, row), count = 0, tries = MOST_TRIES;
    vy_row_walk walk;
    if (!vy_first_row(&walk, &space->cells, search.center, vy_reach_of(search.radius, 0), space->cells.deep))
        return false;
    do {
        vy_space_run run = vy_run_of(&walk);
        for (uint32_t entry = run.first; entry < run.end && count < batch->limit; entry += STRIDE) {
            uint64_t bits = _bzhi_u64(test_avx2(space, &work, row, entry), space_min(run.end - entry, STRIDE));
            for (; bits && count < batch->limit; bits &= bits - 1) {
                if (!tries--) return false;
                list[count] = space->entry_items[entry + _tzcnt_u64(bits)];
                count += batch_matches(batch, row, list[count]);
            }
        }
    } while (count < batch->limit && vy_next_row(&walk, &space->cells));
    batch->counts[row] = count;
    return true;
}
#endif
