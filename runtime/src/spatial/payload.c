/* The steps of a build that read the sources: finding their extent, and copying their rows into payloads. Each item
 * comes from one row, so no two jobs write to the same payload. */
#include "index.h"

/* Rows copied at a time, so that their payloads stay in the L1 cache from one column to the next. */
enum { BATCH = 64 };

typedef struct space_box {
    f32x4 low, high;
} space_box;

typedef struct reading reading;
typedef void read_rows(reading *work, uint32_t job, const vy_space_source *source, uint32_t row, uint32_t count);

struct reading {
    vy_space *space;
    const vy_space_source *sources;
    uint32_t count, jobs;
    read_rows *read;
    space_box *extents; /* by job */
};

/* Gives `read` the keys of payloads that are in place, as if they were a source's. */
static void read_payloads(reading *work, uint32_t job, uint32_t item, uint32_t end) {
    float keys[3][BATCH];
    const void *columns[3] = {keys[0], keys[1], keys[2]};
    for (; item < end; item += BATCH) {
        vy_space_source source = {columns, space_min(BATCH, end - item), item, NULL};
        for (uint32_t axis = 0; axis < work->space->options.dimensions; axis++)
            for (uint32_t k = 0; k < source.count; k++) keys[axis][k] = space_position(work->space, item + k)[axis];
        work->read(work, job, &source, 0, source.count);
    }
}

static void read_share(void *user, uint32_t job, uint32_t worker) {
    (void)worker;
    reading *work = user;
    uint32_t row = space_share(work->count, job, work->jobs);
    uint32_t left = space_share(work->count, job + 1, work->jobs) - row;
    if (!work->sources) read_payloads(work, job, row, row + left);
    for (const vy_space_source *source = work->sources; source && left; source++) {
        if (row >= source->count) {
            row -= source->count;
            continue;
        }
        uint32_t count = space_min(left, source->count - row);
        work->read(work, job, source, row, count);
        left -= count;
        row = 0;
    }
}

static void extend(reading *work, uint32_t job, const vy_space_source *source, uint32_t row, uint32_t count) {
    space_box *extent = &work->extents[job];
    for (uint32_t axis = 0; axis < work->space->options.dimensions; axis++) {
        const float *column = (const float *)source->columns[axis] + row;
        f32x4 low = lanes_all(extent->low[axis]), high = lanes_all(extent->high[axis]);
        uint32_t k = 0;
        for (; k + 8 <= count; k += 8) { /* NaN must not reach the second operand */
            f32x4 first = lanes_load(column + k), second = lanes_load(column + k + 4);
            low = lanes_min(lanes_min(first, lanes_min(second, lanes_all(INFINITY))), low);
            high = lanes_max(lanes_max(first, lanes_max(second, lanes_all(-INFINITY))), high);
        }
        for (; k < count; k++) {
            low = lanes_min(lanes_all(column[k]), low);
            high = lanes_max(lanes_all(column[k]), high);
        }
        extent->low[axis] = fminf(fminf(low[0], low[1]), fminf(low[2], low[3]));
        extent->high[axis] = fmaxf(fmaxf(high[0], high[1]), fmaxf(high[2], high[3]));
    }
}

space_range vy_space_extent(vy_space *space, const vy_space_source *sources, uint32_t count, vy_pool *pool) {
    space_box extents[SPACE_MAX_JOBS];
    reading work = {space, sources, count, space_jobs(count, 4, pool), extend, extents};
    for (uint32_t job = 0; job < work.jobs; job++)
        extents[job] = (space_box){lanes_all(INFINITY), lanes_all(-INFINITY)};
    vy_pool_run(pool, work.jobs, read_share, &work);
    space_range grid = {{0}, {0}};
    for (uint32_t axis = 0; axis < space->options.dimensions; axis++) {
        float low = INFINITY, high = -INFINITY;
        for (uint32_t job = 0; job < work.jobs; job++) {
            low = fminf(low, extents[job].low[axis]);
            high = fmaxf(high, extents[job].high[axis]);
        }
        if (low > high) continue; /* all NaN */
        grid.low[axis] = space_coordinate(space, low);
        grid.high[axis] = space_coordinate(space, high);
    }
    return grid;
}

/* Up to BATCH rows, and the payloads that they go to. */
typedef struct batch {
    const vy_space *space;
    const void *const *columns;
    uint32_t row, count;
    const uint32_t *items; /* null when they count up from `first_item` */
    uint32_t first_item;
} batch;

LANES_INLINE size_t item_of(batch rows, size_t k) {
    return rows.items ? rows.items[k] : rows.first_item + k;
}

LANES_INLINE void copy_values(batch rows, uint32_t column, uint32_t from, size_t size) {
    const char *values = (const char *)rows.columns[column] + size * rows.row;
    char *fields = rows.space->payloads + rows.space->offsets[column];
    size_t stride = rows.space->payload_size;
    for (size_t k = from; k < rows.count; k++) memcpy(fields + stride * item_of(rows, k), values + size * k, size);
}

/* Copies two or four neighbouring columns of 4 bytes, with one store for each row. */
LANES_INLINE void copy_words(batch rows, uint32_t column, uint32_t width) {
    const float *values[4];
    for (uint32_t c = 0; c < 4; c++) values[c] = (const float *)rows.columns[column + c % width] + rows.row;
    char *fields = rows.space->payloads + rows.space->offsets[column];
    size_t stride = rows.space->payload_size, k = 0;
    for (; k + 4 <= rows.count; k += 4) {
        f32x4 square[4];
        for (uint32_t c = 0; c < 4; c++) square[c] = lanes_load(values[c] + k);
        lanes_transpose(square);
        for (uint32_t r = 0; r < 4; r++) memcpy(fields + stride * item_of(rows, k + r), &square[r], 4 * width);
    }
    for (uint32_t c = 0; c < width; c++) copy_values(rows, column + c, (uint32_t)k, 4);
}

/* Copies whole payloads of a position and a velocity in 3D, or any six words, which go to consecutive items. Returns
 * how many rows it took. */
LANES_INLINE uint32_t copy_sixes(batch rows) {
    const float *values[6];
    for (size_t c = 0; c < 6; c++) values[c] = (const float *)rows.columns[c] + rows.row;
    char *payloads = rows.space->payloads + rows.first_item * sizeof(float[6]);
    size_t k = 0;
    for (; k + 4 <= rows.count; k += 4) {
        f32x4 pairs[2][3]; /* two columns of two rows in each */
        for (size_t c = 0; c < 3; c++) {
            f32x4 first = lanes_load(values[2 * c] + k), second = lanes_load(values[2 * c + 1] + k);
            pairs[0][c] = LANES_PICK(first, second, 0, 4, 1, 5);
            pairs[1][c] = LANES_PICK(first, second, 2, 6, 3, 7);
        }
        for (size_t half = 0; half < 2; half++, payloads += sizeof(f32x4[3])) {
            const f32x4 *own = pairs[half];
            lanes_store(payloads, LANES_PICK(own[0], own[1], 0, 1, 4, 5));
            lanes_store(payloads + sizeof(f32x4), LANES_PICK(own[2], own[0], 0, 1, 6, 7));
            lanes_store(payloads + sizeof(f32x4[2]), LANES_PICK(own[1], own[2], 2, 3, 6, 7));
        }
    }
    return (uint32_t)k;
}

LANES_INLINE void copy_columns(batch rows) {
    const uint32_t *sizes = rows.space->options.column_sizes, count = rows.space->options.column_count;
    if (!rows.items && count == 6 && rows.space->word_columns == 6) {
        uint32_t done = copy_sixes(rows);
        for (uint32_t column = 0; done < rows.count && column < count; column++) copy_values(rows, column, done, 4);
        return;
    }
    for (uint32_t column = 0; column < count;) {
        uint32_t words = 0;
        while (words < 4 && column + words < count && sizes[column + words] == 4) words++;
        if (words == 4) {
            copy_words(rows, column, 4);
            column += 4;
        } else if (words >= 2) {
            copy_words(rows, column, 2);
            column += 2;
        } else {
            switch (sizes[column]) {
            case 1: copy_values(rows, column, 0, 1); break;
            case 4: copy_values(rows, column, 0, 4); break;
            case 8: copy_values(rows, column, 0, 8); break;
            default: copy_values(rows, column, 0, sizes[column]);
            }
            column++;
        }
    }
}

/* Quantizes a position that has been divided by the cell size. Clamping, like wrapping to 16 bits, can only bring two
 * positions closer, so it loses no candidate. Constant limits would make gcc branch. */
LANES_INLINE int32_t steps_of(float scaled, float limit) {
    float steps = scaled * (float)SPACE_STEPS;
    steps = steps > -limit ? steps : -limit;
    steps = steps < limit ? steps : limit;
    int32_t whole = (int32_t)steps;
    return whole - ((float)whole > steps);
}

LANES_INLINE uint32_t grid_coordinate(int32_t steps, int32_t low, int32_t high) {
    int32_t at = steps >> __builtin_ctz(SPACE_STEPS);
    at = at > low ? at : low;
    return (uint32_t)((at < high ? at : high) - low);
}

/* An item at NaN goes in a cell past the grid's last. */
LANES_INLINE void make_entries(batch rows, space_entry *restrict entries, bool flat) {
    const vy_space *space = rows.space;
    const float *x = (const float *)rows.columns[0] + rows.row, *y = (const float *)rows.columns[1] + rows.row;
    const float *z = flat ? y : (const float *)rows.columns[2] + rows.row;
    const volatile float opaque_limit = 0x1p30F;
    float cell = space->options.cell, limit = opaque_limit;
    space_range grid = space->grid;
    uint32_t row_size = space->sides[0], plane_size = row_size * space->sides[1],
             nowhere = plane_size * space->sides[2];
    uint32_t tag_mask = space->tag_mask;
    for (size_t k = 0; k < rows.count; k++) {
        int32_t across = steps_of(x[k] / cell, limit), up = steps_of(y[k] / cell, limit),
                deep = flat ? 0 : steps_of(z[k] / cell, limit);
        uint32_t place = grid_coordinate(across, grid.low[0], grid.high[0]) +
                         grid_coordinate(up, grid.low[1], grid.high[1]) * row_size +
                         (flat ? 0 : grid_coordinate(deep, grid.low[2], grid.high[2]) * plane_size);
        uint32_t is_nan = 0U - (uint32_t)(isunordered(x[k], y[k]) | isunordered(z[k], z[k]));
        place = (place & ~is_nan) | (nowhere & is_nan);
        entries[k].xy = ((uint32_t)across & 0xFFFF) | (uint32_t)up << 16;
        entries[k].z_tag = ((uint32_t)deep << 16 & ~tag_mask) | place;
    }
}

LANES_INLINE void copy_rows(const reading *work, const vy_space_source *source, uint32_t row, uint32_t count) {
    vy_space *space = work->space;
    for (uint32_t end = row + count; row < end; row += BATCH) {
        batch rows = {space, source->columns, row, space_min(BATCH, end - row), NULL, source->first_item + row};
        if (source->items) {
            rows.items = source->items + row;
            copy_columns(rows);
            continue;
        }
        if (space->dense && space->options.dimensions == 2) make_entries(rows, space->unsorted + rows.first_item, true);
        if (space->dense && space->options.dimensions == 3)
            make_entries(rows, space->unsorted + rows.first_item, false);
        if (work->sources) copy_columns(rows);
    }
}

static void copy_baseline(reading *work, uint32_t job, const vy_space_source *source, uint32_t row, uint32_t count) {
    (void)job;
    copy_rows(work, source, row, count);
}

#if VY_DISPATCH
VY_TARGET_AVX2
static void copy_avx2(reading *work, uint32_t job, const vy_space_source *source, uint32_t row, uint32_t count) {
    (void)job;
    copy_rows(work, source, row, count);
}

VY_TARGET_AVX512
static void copy_avx512(reading *work, uint32_t job, const vy_space_source *source, uint32_t row, uint32_t count) {
    (void)job;
    copy_rows(work, source, row, count);
}
#endif

void vy_space_copy_payloads(vy_space *space, const vy_space_source *sources, uint32_t count, vy_pool *pool) {
    reading work = {space, sources, count, space_jobs(count, 8, pool), copy_baseline, NULL};
#if VY_DISPATCH
    if (space->options.isa >= VY_ISA_AVX2) work.read = space->options.isa == VY_ISA_AVX2 ? copy_avx2 : copy_avx512;
#endif
    vy_pool_run(pool, work.jobs, read_share, &work);
    bool shuffled = false;
    for (const vy_space_source *source = sources; source && count; count -= source++->count)
        shuffled |= source->items != NULL;
    if (!shuffled || !space->dense) return;
    work.sources = NULL; /* reading the payloads in order costs less than scattering the entries too */
    vy_pool_run(pool, work.jobs, read_share, &work);
}
