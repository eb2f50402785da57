/* Exact conversions between numbers and JSON's text, in any locale. The text to parse must be a valid JSON number. */
#ifndef VOLERY_JSON_NUMBER_H
#define VOLERY_JSON_NUMBER_H

#include <float.h>
#include <math.h>

#include "../core/bits.h"
#include "volery/types.h"

/* Correctly rounded; infinite when the number overflows. */
double vy_json_parse_double(const char *text, size_t length);
float vy_json_parse_float(const char *text, size_t length);

/* VY_ERROR_TYPE for a number with a fraction, and VY_ERROR_RANGE for one past 64 bits. */
vy_status vy_json_parse_integer(const char *text, size_t length, bool *negative, uint64_t *magnitude);

typedef struct vy_json_number {
    char text[40];
} vy_json_number;

/* The shortest text that reads back as a finite `value`, which is a float if `single`. */
vy_json_number vy_json_format_real(double value, bool single);
/* For a value of an integer type, a tick, an entity or an enum. */
vy_json_number vy_json_format_integer(const vy_type *type, const void *value);

static inline bool vy_kind_is_signed(vy_kind kind) {
    return kind >= VY_KIND_I8 && kind <= VY_KIND_I64;
}

/* The bits of an integer of that type, widened with its sign. */
static inline uint64_t vy_integer_at(const vy_type *type, const void *value) {
    uint64_t sign = vy_kind_is_signed(type->kind) ? UINT64_C(1) << (8 * type->size - 1) : 0;
    return (vy_unsigned_at(value, type->size) ^ sign) - sign;
}

/* A bound is rounded as its field is, or else 0.1 would break @max(0.1). */
static inline double vy_round_bound(double bound, bool single) {
    if (!single) return bound;
    return fabs(bound) < (double)FLT_MAX ? (double)(float)bound : copysign((double)FLT_MAX, bound);
}

#endif
