/* The entry points of a batch. They give each search's candidates the exact test, and copy the payloads of those that
 * pass into columns for a kernel. A place where a search found nothing holds zeros. */
#include "batch.h"

/* Fills one search's lane of the columns from `first_column` on. Its list must be exact. */
static void fetch_row(vy_batch *batch, size_t row, uint32_t first_column, char *found) {
    const vy_space *space = batch->space;
    const uint32_t *list = list_of(batch, row);
    size_t lane = row % VY_BATCH_LANES, place_size = space->item_size * VY_BATCH_LANES, stride = space->payload_size;
    found += first_column * sizeof(float[VY_BATCH_LANES]);
    for (uint32_t column = first_column; column < space->options.column_count; column++) {
        size_t size = space->options.column_sizes[column];
        const char *values = space->payloads + space->offsets[column];
        for (size_t place = 0, limit = batch->limit; place < limit; place++) {
            const char *from = values + stride * list[place * BATCH_GROUP];
            char *to = found + place * place_size + lane * size;
            switch (size) {
            case 4: memcpy(to, from, 4); break;
            case 8: memcpy(to, from, 8); break;
            default: memcpy(to, from, size);
            }
        }
        found += size * VY_BATCH_LANES;
    }
}

static void set_list(vy_batch *batch, size_t row, const uint32_t *items, uint32_t count) {
    uint32_t *list = list_of(batch, row), zeros = batch->space->items.count;
    for (size_t place = 0, limit = batch->limit; place < limit; place++)
        list[place * BATCH_GROUP] = place < count ? items[place] : zeros;
    batch->counts[row] = count;
}

static vy_search search_at(const vy_batch *batch, size_t row) {
    return (vy_search){{batch->center[0][row], batch->center[1][row], batch->center[2][row]},
                       batch->radius[row],
                       batch->min_distance_squared[row],
                       (vy_group_filter)batch->filter[row],
                       batch->group[row],
                       (vy_search_order)batch->order[row]};
}

static void search_alone(vy_batch *batch, size_t row) {
    uint32_t items[VY_BATCH_MOST_FOUND];
    vy_search search = search_at(batch, row);
    set_list(batch, row, items, search_uncounted(batch->space, &search, items, batch->limit));
}

#if VY_DISPATCH
/* Drops the candidates that fail the exact test. If too few are left and there may be more, it searches again. */
static void repair_list(vy_batch *batch, size_t row) {
    const uint32_t *list = list_of(batch, row);
    uint32_t items[VY_BATCH_MOST_FOUND + 1], held = batch->counts[row], kept = 0;
    vy_search search = search_at(batch, row);
    space_shell shell = shell_of(batch->space, &search);
    for (size_t k = 0; k < held; k++) {
        items[kept] = list[k * BATCH_GROUP];
        float distance = space_distance(batch->space, items[kept], shell.center);
        kept += (distance >= shell.least) & (distance <= shell.most);
    }
    if (kept < batch->limit && held >= batch->limit) {
        search_alone(batch, row);
    } else {
        set_list(batch, row, items, kept);
    }
}

AVX2_INLINE __m256 load_halves(const void *low, const void *high) {
    return _mm256_insertf128_ps(_mm256_castps128_ps256(lanes_load(low)), lanes_load(high), 1);
}

/* The four words from `offset` on of eight places, as a vector for each word. */
AVX2_INLINE void load_words(const char *const places[8], size_t offset, __m256 words[4]) {
    __m256 rows[4];
    for (int k = 0; k < 4; k++) rows[k] = load_halves(places[k] + offset, places[k + 4] + offset);
    __m256 a = _mm256_shuffle_ps(rows[0], rows[1], 0x44), b = _mm256_shuffle_ps(rows[2], rows[3], 0x44);
    __m256 c = _mm256_shuffle_ps(rows[0], rows[1], 0xEE), d = _mm256_shuffle_ps(rows[2], rows[3], 0xEE);
    words[0] = _mm256_shuffle_ps(a, b, 0x88);
    words[1] = _mm256_shuffle_ps(a, b, 0xDD);
    words[2] = _mm256_shuffle_ps(c, d, 0x88);
    words[3] = _mm256_shuffle_ps(c, d, 0xDD);
}

/* Fills the leading columns of 4 bytes for eight searches, and returns a bit for each whose list is not exact. */
AVX2_INLINE uint32_t fetch_eight(vy_batch *batch, size_t first, char *found, size_t columns, size_t payload_size) {
    const vy_space *space = batch->space;
    const char *payloads = space->payloads;
    const uint32_t *list = list_of(batch, first);
    const i32x8 zeros = (i32x8){0} + (int32_t)space->items.count, deep = (i32x8){0} + space->axes[2];
    size_t place_size = space->item_size * VY_BATCH_LANES;
    __m256 center[3], radius = load_floats(batch->radius + first);
    for (int axis = 0; axis < 3; axis++) center[axis] = load_floats(batch->center[axis] + first);
    __m256 least = load_floats(batch->min_distance_squared + first), most = radius * radius;
    size_t next_group = first + BATCH_GROUP < batch->count ? (size_t)BATCH_GROUP * (batch->limit + 1) : 0;
    i32x8 passed = ~(i32x8){0};
    for (size_t left = batch->limit; left; left--, found += place_size, list += BATCH_GROUP) {
        const char *places[8];
        for (size_t k = 0; k < 8; k++) places[k] = payloads + list[k] * payload_size;
        for (size_t k = 0; k < 8; k++) {
            const char *later = payloads + list[next_group + k] * payload_size;
            __builtin_prefetch(later);
            __builtin_prefetch(later + payload_size - 1); /* it may lie across two lines */
        }
        for (size_t column = 0; column < columns; column += 4) {
            size_t from = column && column + 4 > columns ? columns - 4 : column; /* stays inside the payload */
            __m256 words[4];
            load_words(places, from * sizeof(float), words);
            for (size_t k = column - from; k < 4 && from + k < columns; k++)
                store_lanes(found + (from + k) * sizeof(float[VY_BATCH_LANES]), (i32x8)words[k]);
            if (column) continue;
            __m256 x = words[0] - center[0], y = words[1] - center[1];
            __m256 z = (__m256)((i32x8)(words[2] - center[2]) & deep), distances = (x * x + y * y) + z * z;
            passed &= ((distances >= least) & (distances <= most)) | (load_lanes(list) == zeros);
        }
    }
    return (uint32_t)_mm256_movemask_ps((__m256)~passed);
}

/* A position and a velocity, in 3D and in 2D, get loops of their own. */
VY_TARGET_AVX2 static uint32_t fetch_words(vy_batch *batch, size_t first, char *found) {
    size_t words = batch->space->word_columns, size = batch->space->payload_size;
    if (words == 6 && size == 24) return fetch_eight(batch, first, found, 6, 24);
    if (words == 4 && size == 16) return fetch_eight(batch, first, found, 4, 16);
    return fetch_eight(batch, first, found, words, size);
}

VY_TARGET_AVX2 static void fetch_avx2(vy_batch *batch, size_t first, size_t end, char *found) {
    const vy_space *space = batch->space;
    for (size_t group = first; group < end; group += BATCH_GROUP) {
        char *lanes = found + (group - first) * sizeof(float);
        uint32_t failed = fetch_words(batch, group, lanes);
        for (uint32_t left = failed; left; left &= left - 1) repair_list(batch, group + _tzcnt_u32(left));
        if (failed) fetch_words(batch, group, lanes);
    }
    if (space->word_columns == space->options.column_count) return;
    for (size_t row = first; row < end; row++) fetch_row(batch, row, space->word_columns, found);
}
#endif

void vy_batch_begin(vy_batch *batch, const vy_space *space, size_t count, uint32_t limit) {
    count_searches(space->counters, (uint32_t)count);
    batch->space = space;
    batch->count = (uint32_t)count;
    batch->limit = limit;
    memset(batch->counts, 0, sizeof batch->counts);
    if (!space->items.count) return;

    /* The last group is padded with searches that find nothing. */
    size_t rows = vy_round_up(count, BATCH_GROUP);
    for (size_t row = count; row < rows; row++) vy_batch_put(batch, row, (vy_search){.radius = NAN});
    uint8_t alone[VY_BATCH_ROWS / BATCH_GROUP];
    memset(alone, UINT8_MAX, sizeof alone);
#if VY_DISPATCH
    if (space->box_grid.cells) vy_space_list_short_range(batch, alone);
#endif
    for (size_t first = 0; first < rows; first += BATCH_GROUP) {
        for (uint32_t bits = alone[first / BATCH_GROUP]; bits; bits &= bits - 1)
            search_alone(batch, first + (size_t)__builtin_ctz(bits));
    }
}

bool vy_batch_fetch(vy_batch *batch, size_t first, void *found) {
    const vy_space *space = batch->space;
    size_t end = vy_at_most(first + VY_BATCH_LANES, batch->count);
    if (!space->items.count) {
        memset(found, 0, space->item_size * VY_BATCH_LANES * batch->limit);
#if VY_DISPATCH
    } else if (space->options.isa >= VY_ISA_AVX2) {
        fetch_avx2(batch, first, end, found);
#endif
    } else {
        for (size_t row = first; row < end; row++) fetch_row(batch, row, 0, found);
    }
    uint32_t *counts = batch->counts + first, limit = batch->limit, total = 0;
    for (size_t lane = 0; lane < VY_BATCH_LANES; lane++) total += counts[lane] = space_min(counts[lane], limit);
    return total == limit * VY_BATCH_LANES;
}
