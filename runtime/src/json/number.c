/* Parses and prints numbers, with the same result in every locale. The locale reaches the C library's conversions only
 * through the decimal point, so they are never given one: 1.25 goes to strtod as 125e-2, and only the digits of
 * printf's output are used. */
#include "number.h"

#include "../core/assert.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FAST_DIGITS = 19,      /* fit 64 bits */
    EXACT_POWERS = 22,     /* of ten, in a double */
    DECIDING_DIGITS = 768, /* no midpoint of two doubles has more */
};

/* The value is the `count` digits from `first`, skipping any point, times ten to the `exponent`. Neither the first nor
 * the last of them is zero. */
typedef struct decimal {
    bool negative;
    const char *first;
    int64_t count, exponent;
} decimal;

static int64_t parse_exponent(const char *at, const char *end) {
    bool negative = *at == '-';
    int64_t value = 0;
    for (at += *at == '-' || *at == '+'; at < end && value < INT64_C(1) << 40; at++) value = value * 10 + (*at - '0');
    return negative ? -value : value;
}

static decimal split(const char *text, size_t length) {
    const char *end = text + length;
    const char *point = NULL;
    const char *last = NULL;
    decimal number = {.negative = *text == '-'};
    const char *at = text + number.negative;
    for (; at < end && *at <= '9'; at++) {
        if (*at == '.') point = at;
        if (*at < '1') continue;
        if (!number.first) number.first = at;
        last = at;
    }
    if (!last) return number;
    if (!point) point = at;
    number.count = last - number.first + 1 - (number.first < point && point < last);
    number.exponent = point - last - (last < point) + (at < end ? parse_exponent(at + 1, end) : 0);
    return number;
}

static uint64_t leading_digits(const decimal *number, int64_t count) {
    uint64_t value = 0;
    for (const char *at = number->first; count; at++) {
        if (*at == '.') continue;
        value = value * 10 + (uint64_t)(*at - '0');
        count--;
    }
    return value;
}

static double scale(uint64_t digits, int64_t exponent) {
    static const double powers[EXACT_POWERS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    return exponent < 0 ? (double)digits / powers[-exponent] : (double)digits * powers[exponent];
}

static double convert_slowly(const decimal *number, bool single) {
    char text[DECIDING_DIGITS + 32];
    int64_t count = 0;
    for (const char *at = number->first; count < number->count && count < DECIDING_DIGITS; at++) {
        if (*at != '.') text[count++] = *at;
    }
    if (count < number->count) text[count++] = '1'; /* the rest matters only by not being zero */
    (void)snprintf(text + count, sizeof text - (size_t)count, "e%" PRId64, number->exponent + number->count - count);
    return single ? (double)strtof(text, NULL) : strtod(text, NULL);
}

double vy_json_parse_double(const char *text, size_t length) {
    decimal number = split(text, length);
    /* With both operands exact, one operation rounds correctly. */
    bool exact = number.count <= DBL_DIG && llabs(number.exponent) <= EXACT_POWERS;
    double value =
        exact ? scale(leading_digits(&number, number.count), number.exponent) : convert_slowly(&number, false);
    return number.negative ? -value : value;
}

/* A double that is off by a few units in its last place still rounds to the right float, except near a tie. */
static bool settles_float(double estimate) {
    const uint64_t tie = UINT64_C(1) << (DBL_MANT_DIG - FLT_MANT_DIG - 1);
    uint64_t bits = 0;
    memcpy(&bits, &estimate, sizeof bits);
    bits &= 2 * tie - 1;
    return estimate < (double)FLT_MAX && (bits < tie - 8 || bits > tie + 8);
}

float vy_json_parse_float(const char *text, size_t length) {
    decimal number = split(text, length);
    double value = INFINITY;
    if (number.count <= FAST_DIGITS && llabs(number.exponent) <= EXACT_POWERS) {
        value = scale(leading_digits(&number, number.count), number.exponent);
    }
    if (!settles_float(value)) value = convert_slowly(&number, true);
    return (float)(number.negative ? -value : value);
}

vy_status vy_json_parse_integer(const char *text, size_t length, bool *negative, uint64_t *magnitude) {
    decimal number = split(text, length);
    *negative = number.negative && number.count;
    *magnitude = 0;
    if (number.exponent < 0) return VY_ERROR_TYPE;
    const char *at = number.first;
    for (int64_t i = 0; i < number.count + number.exponent; i++) {
        if (i < number.count && *at == '.') at++;
        uint64_t digit = i < number.count ? (uint64_t)(*at++ - '0') : 0;
        if (*magnitude > (UINT64_MAX - digit) / 10) return VY_ERROR_RANGE;
        *magnitude = *magnitude * 10 + digit;
    }
    return VY_OK;
}

static bool reads_back(uint64_t digits, int exponent, double value, bool single) {
    char text[48];
    size_t length = (size_t)snprintf(text, sizeof text, "%" PRIu64 "e%d", digits, exponent);
    return (single ? (double)vy_json_parse_float(text, length) : vy_json_parse_double(text, length)) == value;
}

static uint64_t shortest_digits(double value, bool single, int *exponent) {
    /* Up to FLT_DIG or DBL_DIG digits, a shorter form shows as trailing zeros. Subnormal numbers have fewer. */
    bool subnormal = value < (single ? (double)FLT_MIN : DBL_MIN);
    for (int count = subnormal ? 1 : single ? FLT_DIG : DBL_DIG;; count++) {
        char text[64];
        (void)snprintf(text, sizeof text, "%.*e", count - 1, value);
        const char *mark = strrchr(text, 'e');
        uint64_t digits = 0;
        for (const char *at = text; at < mark; at++) {
            if (*at >= '0' && *at <= '9') digits = digits * 10 + (uint64_t)(*at - '0');
        }
        *exponent = (int)parse_exponent(mark + 1, mark + strlen(mark)) - (count - 1);
        if (count == DBL_DECIMAL_DIG || reads_back(digits, *exponent, value, single)) return digits;
        /* A power of two has more room above it than below. */
        if (reads_back(digits + 1, *exponent, value, single)) return digits + 1;
    }
}

vy_json_number vy_json_format_real(double value, bool single) {
    VY_ASSERT(isfinite(value));
    /* Some readers take -0 for an integer, and lose the sign. */
    if (value == 0) return signbit(value) ? (vy_json_number){"-0.0"} : (vy_json_number){"0"};
    int exponent = 0;
    uint64_t shortest = shortest_digits(fabs(value), single, &exponent);
    for (; shortest % 10 == 0; shortest /= 10) exponent++;
    char digits[21];
    int count = snprintf(digits, sizeof digits, "%" PRIu64, shortest);
    int point = count + exponent;

    vy_json_number number = {"-"};
    char *out = number.text + (value < 0);
    if (point < -4 || point > 15) {
        (void)snprintf(out, sizeof number.text - 1, "%c%s%se%d", digits[0], count > 1 ? "." : "", digits + 1,
                       point - 1);
        return number;
    }
    for (int i = point > 0 ? 0 : point - 1; i < count || i < point; i++) {
        if (i == point) *out++ = '.';
        *out++ = (char)(i >= 0 && i < count ? digits[i] : '0');
    }
    return number;
}

vy_json_number vy_json_format_integer(const vy_type *type, const void *value) {
    uint64_t bits = vy_integer_at(type, value);
    bool negative = vy_kind_is_signed(type->kind) && bits >> 63;
    vy_json_number number;
    (void)snprintf(number.text, sizeof number.text, "%s%" PRIu64, negative ? "-" : "", negative ? 0 - bits : bits);
    return number;
}
