/* The Hungarian method, by shortest augmenting paths. Rows are the points of `from`, and columns those of `to`.
 *
 * Costs are integers whose low bits are clear, to carry an index through a minimum. So a step of the search is one loop
 * with no branch, which vectorises, and no rounding can keep it from ending. Every loop runs to a constant `width`. */
#include "match/assign.h"

#include <volery/math.h>

enum { WIDTH = DS_MAX_BATCH, CLOSED = INT32_MAX };

/* The low bits of a cost: those of an index, and above them one that marks a column as taken. */
#define INDEX (width - 1)
#define TAKEN width
#define LOW_BITS (INDEX | TAKEN)

/* The longest distance is twice this, which costs 2^29, and no price rises by more. So a path that starts at HEAD_START
 * is never negative, and stays below HEAD_START + 3 * 2^29. */
#define REACH 0x1p14F
enum { HEAD_START = 1 << 28 };

typedef struct problem {
    const ds_batch *batch;
    int32_t price[WIDTH]; /* each row that has a column has the one with the least sum of cost and price */
    int32_t tag[WIDTH];   /* a column's index, and TAKEN so that a free one wins a tie; CLOSED past the count */
    uint16_t owner[WIDTH];
    uint16_t *chosen;
} problem;

VY_INLINE int32_t least(int32_t a, int32_t b) {
    return a < b ? a : b;
}

/* In one order of adding, whatever the width of the processor's vectors. */
VY_INLINE float sum_of(const float *values, int32_t width) {
    float lanes[8] = {0};
    for (int32_t first = 0; first < width; first += 8) {
        for (int32_t k = 0; k < 8; k++) lanes[k] += values[first + k];
    }
    return ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6])) + ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]));
}

/* Moving or scaling one side changes no choice, so each is centred, and brought to the radius REACH. False if its
 * points are all one. */
VY_INLINE bool normalize(float points[3][WIDTH], int32_t count, int32_t width) {
    float squares[WIDTH];
    for (int32_t k = 0; k < width; k++) squares[k] = 0;
    for (int32_t axis = 0; axis < 3; axis++) {
        float *values = points[axis];
        float first = values[0];
        for (int32_t k = count; k < width; k++) values[k] = first;
        for (int32_t k = 0; k < width; k++) values[k] -= first;
        float mean = sum_of(values, width) / (float)count;
        for (int32_t k = 0; k < width; k++) {
            values[k] = vy_select(k < count, values[k] - mean, 0);
            squares[k] += values[k] * values[k];
        }
    }
    int32_t largest = 0; /* the bits of floats that are not negative are in their order */
    for (int32_t k = 0; k < width; k++) {
        int32_t bits = (int32_t)vy_bits_(squares[k]);
        largest = bits > largest ? bits : largest;
    }
    float radius = vy_sqrt(vy_from_bits_((uint32_t)largest));
    if (radius < 1e-15F) return false;
    for (int32_t axis = 0; axis < 3; axis++) {
        for (int32_t k = 0; k < width; k++) points[axis][k] *= REACH / radius;
    }
    return true;
}

/* Half the squared distance, less what depends on only the row or only the column. */
VY_INLINE int32_t cost_of(const ds_batch *batch, int32_t row, int32_t column, int32_t width) {
    float dot = batch->from[0][row] * batch->to[0][column] + batch->from[1][row] * batch->to[1][column] +
                batch->from[2][row] * batch->to[2][column];
    return -((int32_t)dot & ~LOW_BITS);
}

/* Any prices would do to start from. With these, each column is as cheap for its nearest row, so chains are short. */
VY_INLINE void open_prices(problem *self, int32_t width) {
    const ds_batch *batch = self->batch;
    int32_t lowest[WIDTH];
    for (int32_t k = 0; k < width; k++) lowest[k] = INT32_MAX;
    for (int32_t row = 0; row < (int32_t)batch->count; row++) {
        vy_vec3 at = vy_v3(batch->from[0][row], batch->from[1][row], batch->from[2][row]);
        int32_t own = (int32_t)(0.5F * vy_length_squared(at)) & ~LOW_BITS;
        for (int32_t k = 0; k < width; k++) lowest[k] = least(lowest[k], cost_of(batch, row, k, width) + own);
    }
    for (int32_t k = 0; k < width; k++) self->price[k] = -lowest[k];
}

/* Gives the row a column, along the cheapest chain of rows that each give theirs up for another. */
VY_INLINE void add_row(problem *self, int32_t start, int32_t width) {
    int32_t distance[WIDTH], settled[WIDTH]; /* with the row that leads there in the low bits */
    int32_t tag[WIDTH];
    uint16_t visited[WIDTH];
    int32_t visits = 0;
    for (int32_t k = 0; k < width; k++) {
        distance[k] = INT32_MAX;
        tag[k] = self->tag[k];
    }
    int32_t row = start, column = -1, offset = HEAD_START, reached;
    for (;;) {
        int32_t nearest = INT32_MAX;
        for (int32_t k = 0; k < width; k++) {
            distance[k] = least(distance[k], cost_of(self->batch, row, k, width) + self->price[k] + (offset + row));
            tag[k] = k == column ? CLOSED : tag[k];
            nearest = least(nearest, (distance[k] & (INT32_MAX - LOW_BITS)) | tag[k]);
        }
        column = nearest & INDEX;
        reached = nearest & ~LOW_BITS;
        settled[column] = distance[column];
        if (!(nearest & TAKEN)) break;
        visited[visits++] = (uint16_t)column;
        row = self->owner[column];
        offset = reached - cost_of(self->batch, row, column, width) - self->price[column];
    }
    self->tag[column] |= TAKEN;
    for (int32_t k = 0; k < visits; k++) self->price[visited[k]] += reached - (settled[visited[k]] & ~LOW_BITS);
    do {
        row = settled[column] & INDEX;
        int32_t freed = self->chosen[row];
        self->owner[column] = (uint16_t)row;
        self->chosen[row] = (uint16_t)column;
        column = freed;
    } while (row != start);
}

/* From differences, since rounded costs can hide a loss among points that are close together. */
VY_INLINE bool is_better(const ds_batch *batch, const uint16_t *chosen) {
    double gain = 0;
    for (uint32_t row = 0; row < batch->count; row++) {
        for (uint32_t axis = 0; axis < 3 && chosen[row] != row; axis++)
            gain += batch->from[axis][row] * ((double)batch->to[axis][chosen[row]] - batch->to[axis][row]);
    }
    return gain > 0;
}

VY_INLINE bool assign_at_width(ds_batch *batch, uint16_t *chosen, int32_t width) {
    int32_t count = (int32_t)batch->count;
    if (!normalize(batch->from, count, width) || !normalize(batch->to, count, width)) return false;
    problem self;
    self.batch = batch;
    self.chosen = chosen;
    for (int32_t k = 0; k < width; k++) {
        self.tag[k] = k < count ? k : CLOSED;
        chosen[k] = (uint16_t)k;
    }
    open_prices(&self, width);
    for (int32_t k = 0; k < width; k++) {
        int32_t row = k * 179 % width; /* neighbours that come one after another make for long chains */
        if (row < count) add_row(&self, row, width);
    }
    return is_better(batch, chosen);
}

VY_INLINE bool assign(ds_batch *batch, uint16_t *chosen) {
    if (batch->count <= DS_SMALL_BATCH) return assign_at_width(batch, chosen, DS_SMALL_BATCH);
    if (batch->count <= DS_LARGE_BATCH) return assign_at_width(batch, chosen, DS_LARGE_BATCH);
    return assign_at_width(batch, chosen, DS_MAX_BATCH);
}

#if VY_DISPATCH
VY_TARGET_AVX2 static bool assign_avx2(ds_batch *batch, uint16_t *chosen) {
    return assign(batch, chosen);
}

VY_TARGET_AVX512 static bool assign_avx512(ds_batch *batch, uint16_t *chosen) {
    return assign(batch, chosen);
}
#endif

bool ds_assign(ds_batch *batch, vy_isa isa, uint16_t chosen[DS_MAX_BATCH]) {
#if VY_DISPATCH
    if (isa == VY_ISA_AVX512) return assign_avx512(batch, chosen);
    if (isa == VY_ISA_AVX2) return assign_avx2(batch, chosen);
#endif
    (void)isa;
    return assign(batch, chosen);
}
