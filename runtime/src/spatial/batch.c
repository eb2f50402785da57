/* The entry points of a batch. They list what each search finds, and copy those payloads into columns for a kernel. A
 * place where a search found nothing holds zeros. */
#include "search.h"

LANES_INLINE void fetch_values(vy_batch *batch, size_t first, size_t end, uint32_t column, char *found, size_t size) {
    const vy_space_column from = batch->space->columns[column];
    const size_t place_size = batch->space->item_size * VY_BATCH_LANES, limit = batch->limit;
    for (size_t place = 0; place < limit; place++, found += place_size) {
        const uint32_t *list = list_of(batch, first) + place;
        for (size_t lane = 0; lane < end - first; lane++, list += LIST_SIZE)
            memcpy(found + lane * size, from.base + from.stride * *list, size);
    }
}

static void fetch_column(vy_batch *batch, size_t first, size_t end, uint32_t column, char *found) {
    switch (batch->space->options.column_sizes[column]) {
    case 1: fetch_values(batch, first, end, column, found, 1); break;
    case 4: fetch_values(batch, first, end, column, found, 4); break;
    case 8: fetch_values(batch, first, end, column, found, 8); break;
    default: fetch_values(batch, first, end, column, found, batch->space->options.column_sizes[column]);
    }
}

static void pad_list(vy_batch *batch, size_t row) {
    uint32_t *list = list_of(batch, row);
    for (size_t place = batch->counts[row]; place < batch->limit; place++) list[place] = batch->space->items.count;
}

#if VY_DISPATCH
static void search_alone(vy_batch *batch, size_t row) {
    if (!vy_space_search_rough(batch, row)) {
        vy_search search = search_at(batch, row);
        need_detail(batch->space, SPACE_KEYS);
        batch->counts[row] = batch->space->searches->one(batch->space, &search, list_of(batch, row), batch->limit);
    }
    pad_list(batch, row);
}

/* Drops the candidates that fail the exact test. If too few are left and there may be more, it searches again. */
static void repair_list(vy_batch *batch, size_t row) {
    uint32_t *list = list_of(batch, row), held = batch->counts[row], kept = 0;
    for (size_t k = 0; k < held; k++) {
        list[kept] = list[k];
        kept += batch_matches(batch, row, list[k]);
    }
    batch->counts[row] = kept;
    if (kept < batch->limit && held >= batch->limit) search_alone(batch, row);
    pad_list(batch, row);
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

/* Fills a stretch of columns of 4 bytes for eight searches. With `checks`, they start with the key, and it returns a
 * bit for each search whose list is not exact. */
AVX2_INLINE uint32_t fetch_eight(vy_batch *batch, size_t first, char *found, const char *payloads, size_t columns,
                                 size_t size, bool checks) {
    const vy_space *space = batch->space;
    const uint32_t *list = list_of(batch, first);
    const size_t place_size = space->item_size * VY_BATCH_LANES;
    const size_t next_group = first + BATCH_GROUP < batch->count ? BATCH_GROUP * LIST_SIZE : 0;
    __m256 center[3], radius = (__m256)load_lanes(batch->radius + first);
    for (int axis = 0; axis < 3; axis++) center[axis] = (__m256)load_lanes(batch->center[axis] + first);
    __m256 least = (__m256)load_lanes(batch->min_distance_squared + first), most = radius * radius;
    i32x8 passed = ~(i32x8){0}, left = load_lanes(batch->counts + first), deep = (i32x8){0} + space->axes[2];
    for (size_t places = batch->limit; places; places--, found += place_size, list++, left -= 1) {
        const char *items[8];
        for (size_t k = 0; k < 8; k++) items[k] = payloads + list[k * LIST_SIZE] * size;
        for (size_t k = 0; k < 8; k++) {
            const char *later = payloads + list[next_group + k * LIST_SIZE] * size;
            __builtin_prefetch(later);
            __builtin_prefetch(later + columns * sizeof(float) - 1); /* it may lie across two lines */
        }
        for (size_t column = 0; column < columns; column += 4) {
            size_t from = column && column + 4 > columns ? columns - 4 : column; /* stays inside the payload */
            __m256 words[4];
            load_words(items, from * sizeof(float), words);
            for (size_t k = column - from; k < 4 && from + k < columns; k++)
                store_lanes(found + (from + k) * sizeof(float[VY_BATCH_LANES]), (i32x8)words[k]);
            if (column || !checks) continue;
            __m256 x = words[0] - center[0], y = words[1] - center[1];
            __m256 z = (__m256)((i32x8)(words[2] - center[2]) & deep), distances = (x * x + y * y) + z * z;
            passed &= ((distances >= least) & (distances <= most)) | (left <= 0);
        }
    }
    return (uint32_t)_mm256_movemask_ps((__m256)~passed);
}

/* A position and a velocity, in 3D and in 2D, get loops of their own. */
VY_TARGET_AVX2 static uint32_t fetch_stretch(vy_batch *batch, size_t first, char *found, uint32_t column,
                                             size_t words) {
    const char *payloads = batch->space->columns[column].base;
    bool checks = batch->space->rough && !column;
    size_t size = batch->space->payload_size;
    if (words == 6 && size == 24) return fetch_eight(batch, first, found, payloads, 6, 24, checks);
    if (words == 4 && size == 16) return fetch_eight(batch, first, found, payloads, 4, 16, checks);
    return fetch_eight(batch, first, found, payloads, words, size, checks);
}

/* Fills the columns of 4 bytes from `column` on, and returns how many there are. */
static uint32_t fetch_words(vy_batch *batch, size_t first, size_t end, uint32_t column, char *found) {
    const vy_space_options *options = &batch->space->options;
    uint32_t words = 0;
    while (column + words < options->column_count && options->column_sizes[column + words] == 4) words++;
    for (size_t group = first; words && group < end; group += BATCH_GROUP, found += sizeof(float[BATCH_GROUP])) {
        uint32_t failed = fetch_stretch(batch, group, found, column, words);
        for (uint32_t left = failed; left; left &= left - 1) repair_list(batch, group + (size_t)__builtin_ctz(left));
        if (failed) fetch_stretch(batch, group, found, column, words);
    }
    return words;
}
#endif

/* How many of the searches a rough index would serve well. */
static uint32_t count_short_range(const vy_batch *batch) {
    float most = batch->space->options.cell * 1.125F;
    uint32_t count = 0;
    for (size_t row = 0; row < batch->count; row++) {
        count += (fabsf(batch->radius[row]) <= most) & (batch->filter[row] == VY_GROUP_ANY) &
                 (batch->order[row] == VY_GRID_ORDER);
    }
    return count;
}

void vy_batch_begin(vy_batch *batch, const vy_space *space, size_t count, uint32_t limit) {
    batch->space = space;
    batch->count = (uint32_t)count;
    batch->limit = limit;
    uint32_t short_range = count_short_range(batch);
    count_searches(space->shared, true, short_range);
    count_searches(space->shared, false, batch->count - short_range);
    memset(batch->counts, 0, sizeof batch->counts);
    if (!space->items.count) return;

    /* The last group is padded with searches that find nothing. */
    size_t rows = vy_round_up(count, BATCH_GROUP);
    for (size_t row = count; row < rows; row++) vy_batch_put(batch, row, (vy_search){.radius = NAN});
    if (!space->rough) space->searches->batch(batch);
#if VY_DISPATCH
    uint8_t alone[VY_BATCH_ROWS / BATCH_GROUP];
    if (space->rough) vy_space_list_short_range(batch, alone);
    for (size_t first = 0; space->rough && first < count; first += BATCH_GROUP) {
        for (uint32_t bits = alone[first / BATCH_GROUP]; bits; bits &= bits - 1) {
            size_t row = first + (size_t)__builtin_ctz(bits);
            if (row < count) search_alone(batch, row);
        }
    }
#endif
    for (size_t row = count; row < rows; row++) pad_list(batch, row);
}

bool vy_batch_fetch(vy_batch *batch, size_t first, void *found) {
    const vy_space *space = batch->space;
    size_t end = vy_at_most(first + VY_BATCH_LANES, batch->count);
    char *to = found;
    if (!space->items.count) memset(found, 0, space->item_size * VY_BATCH_LANES * batch->limit);
    for (uint32_t column = 0; space->items.count && column < space->options.column_count;) {
        uint32_t filled = 0;
#if VY_DISPATCH
        if (space->options.isa >= VY_ISA_AVX2) filled = fetch_words(batch, first, end, column, to);
#endif
        if (!filled) {
            fetch_column(batch, first, end, column, to);
            filled = 1;
        }
        to += (size_t)filled * space->options.column_sizes[column] * VY_BATCH_LANES;
        column += filled;
    }
    uint32_t *counts = batch->counts + first, limit = batch->limit, total = 0;
    for (size_t lane = 0; lane < VY_BATCH_LANES; lane++) total += counts[lane] = space_min(counts[lane], limit);
    return total == limit * VY_BATCH_LANES;
}
