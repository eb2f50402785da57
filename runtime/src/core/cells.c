/* Each loop is compiled for the usual sizes, and once more for any other. */
#include "cells.h"

#include <string.h>

#define UNROLL _Pragma("GCC unroll 4")
#define COPY_SIZED(to, from, bytes) UNROLL for (size_t k = 0, size = (bytes); k < count; k++) memcpy(to, from, size)

/* `to` and `from` are expressions in `k` and `size`. */
#define COPY_EACH(to, from, bytes)               \
    switch (bytes) {                             \
    case 1: COPY_SIZED(to, from, 1); break;      \
    case 4: COPY_SIZED(to, from, 4); break;      \
    case 8: COPY_SIZED(to, from, 8); break;      \
    case 12: COPY_SIZED(to, from, 12); break;    \
    default: COPY_SIZED(to, from, bytes); break; \
    }

/* As floats, which the baseline instruction set puts together fastest. Only their bits are moved. */
typedef float four_words __attribute__((vector_size(16)));

static inline float word_at(const char *column, size_t row) {
    float word;
    memcpy(&word, column + row * sizeof word, sizeof word);
    return word;
}

void vy_cells_pack(void *to, vy_cells column, size_t count) {
    COPY_EACH((char *)to + k * size, column.base + k * column.stride, column.size)
}

void vy_cells_gather(void *to, vy_cells column, const uint32_t *rows, size_t count) {
    if (column.stride == 4 && column.size == 4) {
        /* Four cells make one store, and that is faster than the processor's own gather. */
        for (; count >= 4; count -= 4, rows += 4, to = (char *)to + 16) {
            four_words words = {word_at(column.base, rows[0]), word_at(column.base, rows[1]),
                                word_at(column.base, rows[2]), word_at(column.base, rows[3])};
            memcpy(to, &words, sizeof words);
        }
    }
    COPY_EACH((char *)to + k * size, column.base + rows[k] * column.stride, column.size)
}

void vy_cells_scatter(vy_cells column, const uint32_t *rows, const void *from, size_t count) {
    if (column.stride == 4 && column.size == 4) {
        COPY_SIZED(column.base + rows[k] * size, (const char *)from + k * size, 4);
        return;
    }
    COPY_EACH(column.base + rows[k] * column.stride, (const char *)from + k * size, column.size)
}

void vy_cells_move(void *target, const uint32_t *to, const void *source, const uint32_t *from, size_t count,
                   size_t bytes) {
    COPY_EACH((char *)target + to[k] * size, (const char *)source + from[k] * size, bytes)
}

void vy_cells_fetch(vy_cells to, const char *const *cells, size_t count) {
    COPY_EACH(to.base + k * to.stride, cells[k], to.size)
}
