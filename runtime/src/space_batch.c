/* Turns a batch's lists of candidates into columns of what was found. */
#include "space_batch.h"

LANES_INLINE void copy_value(char *to, const char *from, size_t size) {
    if (from) {
        memcpy(to, from, size);
    } else {
        memset(to, 0, size);
    }
}

/* Fills one search's lane of the columns from `first_column` on. Its list must be exact. */
static void fetch_row(const space_batch *batch, size_t row, uint32_t first_column, char *found) {
    const vy_space *space = batch->space;
    uint32_t held = batch->held[row], columns = space->options.column_count;
    for (uint32_t place = 0; place < batch->limit; place++) {
        uint32_t item = place < held ? batch->lists[row][place] & space->tag_mask : 0;
        found += first_column * sizeof(float[VY_BATCH_ROWS]);
        for (uint32_t column = first_column; column < columns; column++) {
            const char *value = place < held ? vy_space_at(space, column, item) : NULL;
            size_t size = space->options.column_sizes[column];
            switch (size) {
            case 4: copy_value(found + 4 * row, value, 4); break;
            case 8: copy_value(found + 8 * row, value, 8); break;
            default: copy_value(found + size * row, value, size);
            }
            found += size * VY_BATCH_ROWS;
        }
    }
}

static void search_alone(space_batch *batch, size_t row) {
    batch->held[row] = search_uncounted(batch->space, &batch->searches[row], batch->lists[row], batch->limit);
}

#if VY_DISPATCH
/* A candidate has failed the exact test. Those that were listed beyond the limit can usually stand in. */
static void mend_list(space_batch *batch, size_t row) {
    const vy_space *space = batch->space;
    uint32_t *list = batch->lists[row], held = batch->held[row], kept = 0;
    f32x4 center = {batch->center[0][row], batch->center[1][row], batch->center[2][row], 0};
    for (uint32_t k = 0; k < held && kept < batch->limit; k++) {
        float distance = space_distance(space, list[k] & space->tag_mask, center);
        list[kept] = list[k];
        kept += (distance >= batch->least[row]) & (distance <= batch->most[row]);
    }
    batch->held[row] = kept;
    if (kept < batch->limit && held >= batch->limit) search_alone(batch, row);
}

/* Turns tags into offsets of records, with the first record where a list is short. */
AVX2_INLINE void find_records(const space_batch *batch, size_t row, uint32_t *offsets) {
    const vy_space *space = batch->space;
    for (uint32_t place = 0; place < batch->limit; place += 8) {
        u32x8 real = (u32x8)((i32x8){0, 1, 2, 3, 4, 5, 6, 7} < (int32_t)(batch->held[row] - place));
        u32x8 tags = *(const u32x8 *)(batch->lists[row] + place);
        *(u32x8 *)(offsets + place) = (tags & real & space->tag_mask) * (uint32_t)space->record_size;
    }
}

/* Fills the leading columns of 4 bytes for eight searches, and returns a bit for each whose list is not exact. */
AVX2_INLINE uint32_t fetch_eight(const space_batch *batch, size_t first, uint32_t (*offsets)[VY_BATCH_MOST_FOUND],
                                 char *found, size_t place_size, size_t columns) {
    const char *records = batch->space->records;
    const i32x8 held = *(const i32x8 *)(batch->held + first), deep = (i32x8){0} + batch->space->axes[2];
    i32x8 failed = {0}, places_before = {0};
    for (size_t place = 0, limit = batch->limit; place < limit; place++, found += place_size, places_before += 1) {
        const char *places[8];
        for (size_t k = 0; k < 8; k++) places[k] = records + offsets[k][place];
        i32x8 real = places_before < held;
        for (size_t column = 0; column < columns; column += 4) {
            __m256 words[4];
            load_words(places, column * sizeof(float), words);
            for (size_t k = 0; k < 4 && column + k < columns; k++) {
                void *lanes = found + ((column + k) * VY_BATCH_ROWS + first) * sizeof(float);
                _mm256_storeu_si256(lanes, (__m256i)((i32x8)words[k] & real));
            }
            if (column) continue;
            __m256 x = words[0] - _mm256_load_ps(batch->center[0] + first);
            __m256 y = words[1] - _mm256_load_ps(batch->center[1] + first);
            __m256 z = (__m256)((i32x8)words[2] & deep) - _mm256_load_ps(batch->center[2] + first);
            __m256 distances = (x * x + y * y) + z * z;
            failed |= real & ~((distances >= _mm256_load_ps(batch->least + first)) &
                               (distances <= _mm256_load_ps(batch->most + first)));
        }
    }
    return (uint32_t)_mm256_movemask_ps((__m256)failed);
}

VY_TARGET_AVX2 __attribute__((noinline)) static uint64_t fetch_words(const space_batch *batch, char *found) {
    const vy_space *space = batch->space;
    size_t place_size = 0;
    for (uint32_t k = 0; k < space->options.column_count; k++)
        place_size += space->options.column_sizes[k] * VY_BATCH_ROWS;
    _Alignas(32) uint32_t offsets[VY_BATCH_ROWS][VY_BATCH_MOST_FOUND];
    for (size_t row = 0; row < vy_round_up(batch->count, 8); row++) find_records(batch, row, offsets[row]);
    uint64_t failed = 0;
    for (size_t first = 0; first < batch->count; first += 8) {
        uint64_t own = 0;
        switch (space->word_columns) { /* a position and a velocity get a loop of their own */
        case 4: own = fetch_eight(batch, first, offsets + first, found, place_size, 4); break;
        case 6: own = fetch_eight(batch, first, offsets + first, found, place_size, 6); break;
        default: own = fetch_eight(batch, first, offsets + first, found, place_size, space->word_columns);
        }
        failed |= own << first;
    }
    return failed;
}

VY_TARGET_AVX2 static void search_avx2(space_batch *batch, char *found) {
    const vy_space *space = batch->space;
    uint64_t alone = _bzhi_u64(~vy_space_list_close(batch), batch->count);
    for (; alone; alone &= alone - 1) search_alone(batch, _tzcnt_u64(alone));
    for (uint64_t failed = fetch_words(batch, found); failed; failed &= failed - 1) {
        mend_list(batch, _tzcnt_u64(failed));
        fetch_row(batch, _tzcnt_u64(failed), 0, found);
    }
    if (space->word_columns == space->options.column_count) return;
    for (size_t row = 0; row < batch->count; row++) fetch_row(batch, row, space->word_columns, found);
}
#endif

static void search_baseline(space_batch *batch, char *found) {
    for (size_t row = 0; row < batch->count; row++) {
        search_alone(batch, row);
        fetch_row(batch, row, 0, found);
    }
}

void vy_space_search_batch(const vy_space *space, const vy_search *searches, uint32_t count, uint32_t limit,
                           uint32_t *counts, void *found) {
    count_searches(space->counters, count);
    space_batch batch;
    batch.space = space;
    batch.searches = searches;
    batch.count = count;
    batch.limit = limit;
    memset(batch.held, 0, sizeof batch.held);
    void (*search)(space_batch *, char *) = search_baseline;
#if VY_DISPATCH
    uint64_t records_size = (uint64_t)space->items.count * space->record_size;
    if (space->options.isa >= VY_ISA_AVX2 && records_size && records_size <= UINT32_MAX) search = search_avx2;
#endif
    search(&batch, found);
    for (size_t row = 0; row < count; row++) counts[row] = space_least(batch.held[row], limit);
}
