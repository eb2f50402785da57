/* Sums, minima and maxima. A column is folded into LANES totals and those in order, whatever the vector width. Integer
 * sums wrap, and a NaN never wins a minimum or a maximum. */
#include <math.h>

#include "value.h"

enum { LANES = 16 };

#define SCALARS(X)                                  \
    X(I8, int8_t, uint8_t, INT8_MIN, INT8_MAX)      \
    X(I16, int16_t, uint16_t, INT16_MIN, INT16_MAX) \
    X(I32, int32_t, uint32_t, INT32_MIN, INT32_MAX) \
    X(I64, int64_t, uint64_t, INT64_MIN, INT64_MAX) \
    X(U8, uint8_t, uint8_t, 0, UINT8_MAX)           \
    X(U16, uint16_t, uint16_t, 0, UINT16_MAX)       \
    X(U32, uint32_t, uint32_t, 0, UINT32_MAX)       \
    X(U64, uint64_t, uint64_t, 0, UINT64_MAX)       \
    X(TICK, vy_tick, vy_tick, 0, UINT32_MAX)        \
    X(F32, float, float, -INFINITY, INFINITY)       \
    X(F64, double, double, -INFINITY, INFINITY)

#define DEFINE(KIND, type, sum_type, lowest, highest)                                                         \
    static type identity_##KIND(vy_combine combine) {                                                         \
        return combine == VY_COMBINE_SUM ? 0 : combine == VY_COMBINE_MIN ? (highest) : (lowest);              \
    }                                                                                                         \
    static type pair_##KIND(vy_combine combine, type total, type value) {                                     \
        if (combine == VY_COMBINE_SUM) return (type)((sum_type)total + (sum_type)value);                      \
        return (combine == VY_COMBINE_MIN ? value < total : value > total) ? value : total;                   \
    }                                                                                                         \
    static void fold_##KIND(vy_combine combine, void *total, const type *values, uint32_t count) {            \
        type result;                                                                                          \
        memcpy(&result, total, sizeof result);                                                                \
        uint32_t at = 0;                                                                                      \
        if (count >= LANES) {                                                                                 \
            type lanes[LANES];                                                                                \
            for (uint32_t k = 0; k < LANES; k++) lanes[k] = identity_##KIND(combine);                         \
            for (; count - at >= LANES; at += LANES) {                                                        \
                for (size_t k = 0; k < LANES; k++) lanes[k] = pair_##KIND(combine, lanes[k], values[at + k]); \
            }                                                                                                 \
            for (uint32_t k = 0; k < LANES; k++) result = pair_##KIND(combine, result, lanes[k]);             \
        }                                                                                                     \
        for (; at < count; at++) result = pair_##KIND(combine, result, values[at]);                           \
        memcpy(total, &result, sizeof result);                                                                \
    }
SCALARS(DEFINE)

#define IDENTITY(KIND, type, ...) \
    case VY_KIND_##KIND: memcpy(value, &(type){identity_##KIND(combine)}, sizeof(type)); break;

void vy_combine_identity(vy_kind scalar, vy_combine combine, void *value) {
    switch (scalar) {
        SCALARS(IDENTITY)
    default: break;
    }
}

#define FOLD(KIND, ...) \
    case VY_KIND_##KIND: fold_##KIND(combine, total, values, count); break;

void vy_combine_into(vy_kind scalar, vy_combine combine, void *total, const void *values, uint32_t count) {
    switch (scalar) {
        SCALARS(FOLD)
    default: break;
    }
}
