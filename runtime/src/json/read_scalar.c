/* Reads booleans, numbers, vectors, colours, strings and enums. A number that does not fit its type or its bounds is an
 * error, and is never clamped or wrapped. */
#include "number.h"
#include "read.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_PARTS = 4, FULL_CHANNEL = 255 };

/* As vy_json_wrong_type, but knows a number or boolean in quotes. */
static void wrong_scalar(vy_json_reader *reader, uint32_t token, const char *wanted, bool boolean) {
    if (reader->tree->tokens[token].kind == VY_JSON_STRING) {
        vy_json_excerpt found = vy_json_excerpt_of(reader->tree, token);
        bool numeric = strpbrk(found.text, "0123456789") && !found.text[strspn(found.text, "0123456789+-.eE")];
        if (boolean ? strcmp(found.text, "true") == 0 || strcmp(found.text, "false") == 0 : numeric) {
            vy_json_error(reader, token, VY_ERROR_TYPE, "expected %s, but found the string \"%s\"; remove the quotes",
                          wanted, found.text);
            return;
        }
    }
    vy_json_wrong_type(reader, token, wanted);
}

static bool out_of_range(vy_json_reader *reader, uint32_t token, const char *relation, const char *bound) {
    vy_json_excerpt found = vy_json_excerpt_of(reader->tree, token);
    vy_json_error(reader, token, VY_ERROR_RANGE, "%s is out of range; it must be %s %s", found.text, relation, bound);
    return false;
}

static uint32_t flags_of(const vy_json_reader *reader, const vy_field *field) {
    return field && !reader->lossless ? field->flags : 0;
}

/* Flipping the sign bit maps signed numbers, in order, onto unsigned ones. `bias` is that bit, or zero. */
static void integer_out_of_range(vy_json_reader *reader, uint32_t token, const char *relation, uint64_t bound,
                                 uint64_t bias) {
    char text[24];
    (void)snprintf(text, sizeof text, "%s%" PRIu64, bound < bias ? "-" : "",
                   bound < bias ? bias - bound : bound - bias);
    out_of_range(reader, token, relation, text);
}

static void store_integer(void *value, uint32_t size, uint64_t bits) {
    switch (size) {
    case 1: *(uint8_t *)value = (uint8_t)bits; break;
    case 2: *(uint16_t *)value = (uint16_t)bits; break;
    case 4: *(uint32_t *)value = (uint32_t)bits; break;
    default: *(uint64_t *)value = bits;
    }
}

static void read_integer(vy_json_reader *reader, uint32_t token, const vy_type *type, const vy_field *field,
                         void *value) {
    const vy_json_token *found = &reader->tree->tokens[token];
    bool negative = false;
    uint64_t magnitude = 0;
    vy_status status = found->kind == VY_JSON_NUMBER ? vy_json_parse_integer(reader->tree->text + found->start,
                                                                             found->size, &negative, &magnitude)
                                                     : VY_ERROR_TYPE;
    if (status == VY_ERROR_TYPE) {
        wrong_scalar(reader, token, "a whole number", false);
        return;
    }
    uint64_t bias = vy_kind_is_signed(type->kind) ? UINT64_C(1) << 63 : 0;
    uint32_t unused_bits = 64 - 8 * type->size;
    uint64_t low = bias - (bias >> unused_bits);
    uint64_t high = low + (UINT64_MAX >> unused_bits);
    uint32_t flags = flags_of(reader, field);
    if (flags & (VY_FIELD_MIN | VY_FIELD_ABOVE) && (field->low.u ^ bias) > low) low = field->low.u ^ bias;
    if (flags & VY_FIELD_MAX && (field->high.u ^ bias) < high) high = field->high.u ^ bias;
    bool excluded = flags & VY_FIELD_ABOVE && (field->low.u ^ bias) == low;

    bool overflows = status || magnitude > (negative ? bias : UINT64_MAX - bias);
    uint64_t biased = negative ? bias - magnitude : bias + magnitude;
    if (overflows ? negative : biased < low || (excluded && biased == low)) {
        integer_out_of_range(reader, token, excluded ? "above" : "at least", low, bias);
    } else if (overflows || biased > high) {
        integer_out_of_range(reader, token, "at most", high, bias);
    } else {
        store_integer(value, type->size, biased ^ bias);
    }
}

static bool real_out_of_range(vy_json_reader *reader, uint32_t token, const char *relation, double bound, bool single) {
    vy_json_number text = vy_json_format_real(bound, single);
    return out_of_range(reader, token, relation, text.text);
}

static bool check_bounds(vy_json_reader *reader, uint32_t token, const vy_field *field, bool single, double value) {
    uint32_t flags = flags_of(reader, field);
    if (flags & (VY_FIELD_MIN | VY_FIELD_ABOVE)) {
        double low = vy_round_bound(field->low.f, single);
        if (flags & VY_FIELD_ABOVE && value <= low) return real_out_of_range(reader, token, "above", low, single);
        if (value < low) return real_out_of_range(reader, token, "at least", low, single);
    }
    if (!(flags & VY_FIELD_MAX)) return true;
    double high = vy_round_bound(field->high.f, single);
    return value <= high || real_out_of_range(reader, token, "at most", high, single);
}

static bool read_non_finite(const vy_json_tree *tree, uint32_t token, double *value) {
    if (vy_json_spells(tree, token, "NaN", "", false)) {
        *value = (double)NAN;
        return true;
    }
    bool negative = vy_json_spells(tree, token, "-Infinity", "", false);
    *value = negative ? -HUGE_VAL : HUGE_VAL;
    return negative || vy_json_spells(tree, token, "Infinity", "", false);
}

static bool read_real(vy_json_reader *reader, uint32_t token, const vy_field *field, bool single, double *value) {
    const vy_json_token *found = &reader->tree->tokens[token];
    if (found->kind != VY_JSON_NUMBER) {
        if (reader->lossless && found->kind == VY_JSON_STRING && read_non_finite(reader->tree, token, value))
            return true;
        wrong_scalar(reader, token, "a number", false);
        return false;
    }
    const char *text = reader->tree->text + found->start;
    *value = single ? (double)vy_json_parse_float(text, found->size) : vy_json_parse_double(text, found->size);
    if (isfinite(*value)) return check_bounds(reader, token, field, single, *value);
    vy_json_excerpt number = vy_json_excerpt_of(reader->tree, token);
    vy_json_error(reader, token, VY_ERROR_RANGE, "%s is too large for an %s; keep its size below %s", number.text,
                  single ? "f32" : "f64", single ? "3.4e38" : "1.7e308");
    return false;
}

/* Squares of floats are exact in a double, so no fused multiply-add can change the result. */
void vy_json_normalise(float *parts, uint32_t count, bool quaternion) {
    double square = 0;
    for (uint32_t i = 0; i < count; i++) square += (double)parts[i] * (double)parts[i];
    /* What is as near to unit length as floats allow stays, so that a value survives a round trip. */
    if (fabs(square - 1) <= 2 * (double)FLT_EPSILON) return;
    bool tiny = square < 1e-5;
    for (uint32_t i = 0; i < count; i++) parts[i] = tiny ? 0 : (float)((double)parts[i] / sqrt(square));
    if (tiny && quaternion) parts[3] = 1;
}

/* Finds the token of each part of {x, y, z}; one that is absent stays 0. */
static void find_named_parts(vy_json_reader *reader, uint32_t object, const vy_type *type, uint32_t needed,
                             uint32_t *tokens) {
    static const char *const axes[MOST_PARTS] = {"x", "y", "z", "w"};
    static const char *const channels[MOST_PARTS] = {"r", "g", "b", "a"};
    const char *const *names = type->kind == VY_KIND_COLOR ? channels : axes;
    uint32_t count = type->size / sizeof(float);
    VY_JSON_EACH(reader->tree, object, key) {
        if (reader->run->stopped) return;
        uint32_t part = 0;
        while (part < count && !vy_json_spells(reader->tree, key, names[part], "", false)) part++;
        if (part == count) {
            vy_json_ignore_key(reader, key, type, names);
        } else if (tokens[part]) {
            vy_json_duplicate(reader, key, tokens[part] - 1);
        } else {
            tokens[part] = key + 1;
        }
    }
    for (uint32_t part = 0; part < needed; part++) {
        if (!tokens[part]) vy_json_error(reader, object, VY_ERROR_MISSING, "`%s` is missing; add it", names[part]);
    }
}

static const char *vector_shape(vy_kind kind) {
    switch (kind) {
    case VY_KIND_VEC2: return "[x, y]";
    case VY_KIND_VEC3: return "[x, y, z]";
    case VY_KIND_COLOR: return "[r, g, b] or [r, g, b, a]";
    default: return "[x, y, z, w]";
    }
}

static void read_vector(vy_json_reader *reader, uint32_t token, const vy_type *type, const vy_field *field,
                        float *parts) {
    static const vy_field channel = {.flags = VY_FIELD_MIN | VY_FIELD_MAX, .low.f = 0, .high.f = FULL_CHANNEL};
    const vy_json_token *found = &reader->tree->tokens[token];
    bool colour = type->kind == VY_KIND_COLOR;
    uint32_t count = type->size / sizeof(float);
    uint32_t tokens[MOST_PARTS] = {0};
    if (found->kind == VY_JSON_OBJECT) {
        find_named_parts(reader, token, type, count - colour, tokens);
    } else if (found->kind != VY_JSON_ARRAY) {
        vy_json_wrong_type(reader, token, vector_shape(type->kind));
    } else if (found->size < count - colour || found->size > count) {
        vy_json_error(reader, token, VY_ERROR_TYPE, "expected %s, but found an array of %u", vector_shape(type->kind),
                      (unsigned)found->size);
    } else {
        VY_JSON_EACH(reader->tree, token, element) tokens[reader->tree->tokens[element].index] = element;
    }
    for (uint32_t i = 0; i < count; i++) {
        double part = FULL_CHANNEL;
        if (tokens[i] && read_real(reader, tokens[i], field, true, &part) && colour) {
            check_bounds(reader, tokens[i], &channel, true, part);
        }
        parts[i] = (float)part;
    }
    if (flags_of(reader, field) & VY_FIELD_NORMALIZE) vy_json_normalise(parts, count, type->kind == VY_KIND_QUAT);
}

void *vy_json_reader_allocate(vy_json_reader *reader, uint32_t token, size_t count, size_t size) {
    if ((uint64_t)count * size + reader->owner->total_size > VY_JSON_MAX_VALUE_BYTES) {
        vy_json_error(reader, token, VY_ERROR_LIMIT, "the loaded value would be larger than the limit of %d GiB",
                      VY_JSON_MAX_VALUE_BYTES >> 30);
        return NULL;
    }
    void *memory = vy_json_owner_allocate(reader->owner, count * size);
    if (!memory) vy_json_error(reader, token, VY_ERROR_MEMORY, "out of memory");
    return memory;
}

const char *vy_json_read_string(vy_json_reader *reader, uint32_t token) {
    const vy_json_token *found = &reader->tree->tokens[token];
    if (found->kind != VY_JSON_STRING) {
        vy_json_wrong_type(reader, token, "a string in double quotes");
        return NULL;
    }
    char *text = vy_json_reader_allocate(reader, token, found->size, 1);
    if (!text) return NULL;
    size_t length = vy_json_unescape(reader->tree, token, text);
    if (length == strlen(text)) return text;
    vy_json_error(reader, token, VY_ERROR_RANGE, "a string cannot hold \\u0000; remove it");
    return NULL;
}

static void read_enum(vy_json_reader *reader, uint32_t token, const vy_type *type, uint32_t *value) {
    vy_json_kind kind = reader->tree->tokens[token].kind;
    if (kind == VY_JSON_NUMBER && reader->lossless) {
        read_integer(reader, token, &vy_builtin_types[VY_KIND_U32], NULL, value);
        return;
    }
    if (kind != VY_JSON_STRING) {
        char wanted[160];
        (void)snprintf(wanted, sizeof wanted, "a name such as \"%s\"", type->count ? type->enumerators[0] : "");
        vy_json_wrong_type(reader, token, wanted);
        return;
    }
    for (int ignore_case = 0; ignore_case < 2; ignore_case++) {
        for (*value = 0; *value < type->count; ++*value) {
            if (vy_json_spells(reader->tree, token, type->enumerators[*value], "", ignore_case)) return;
        }
    }
    vy_json_unknown_name(reader, token, type);
}

void vy_json_read_scalar(vy_json_reader *reader, uint32_t token, const vy_type *type, const vy_field *field,
                         void *value) {
    vy_json_kind kind = reader->tree->tokens[token].kind;
    double real = 0;
    switch (type->kind) {
    case VY_KIND_BOOL:
        if (kind != VY_JSON_TRUE && kind != VY_JSON_FALSE) wrong_scalar(reader, token, "true or false", true);
        *(bool *)value = kind == VY_JSON_TRUE;
        break;
    case VY_KIND_F32:
        if (read_real(reader, token, field, true, &real)) *(float *)value = (float)real;
        break;
    case VY_KIND_F64: read_real(reader, token, field, false, value); break;
    case VY_KIND_VEC2:
    case VY_KIND_VEC3:
    case VY_KIND_VEC4:
    case VY_KIND_QUAT:
    case VY_KIND_COLOR: read_vector(reader, token, type, field, value); break;
    case VY_KIND_STRING: *(const char **)value = vy_json_read_string(reader, token); break;
    case VY_KIND_ENUM: read_enum(reader, token, type, value); break;
    default: read_integer(reader, token, type, field, value);
    }
}
