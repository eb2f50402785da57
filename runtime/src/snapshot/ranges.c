/* Refuses, in a snapshot that is not trusted, the values that the schema rules out. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "../json/number.h"
#include "reader.h"

enum { FULL_CHANNEL = 255 };

/* Bounds reach through arrays, lists and optionals. */
static const vy_field *bounds_of(const vy_stored *stored) {
    static const vy_field none = {0};
    while (!stored->name) stored = stored->parent;
    return stored->field ? stored->field : &none;
}

static void refuse(vy_reader *reader, const vy_stored *stored, const char *value, const char *relation,
                   const char *bound) {
    vy_refuse(reader, stored, VY_ERROR_RANGE, "%s is out of range; it must be %s %s", value, relation, bound);
}

static vy_json_number spell_real(double value, bool single) {
    if (isfinite(value)) return vy_json_format_real(value, single);
    vy_json_number number;
    (void)snprintf(number.text, sizeof number.text, "%s", isnan(value) ? "NaN" : value < 0 ? "-Infinity" : "Infinity");
    return number;
}

/* The comparisons are such that a NaN fails each. */
static void check_real(vy_reader *reader, const vy_stored *stored, const vy_field *field, double value, bool single) {
    double low = vy_round_bound(field->low.f, single), high = vy_round_bound(field->high.f, single);
    bool excluded = field->flags & VY_FIELD_ABOVE;
    bool too_low = excluded ? !(value > low) : field->flags & VY_FIELD_MIN && !(value >= low);
    if (!too_low && (!(field->flags & VY_FIELD_MAX) || value <= high)) return;
    vy_json_number found = spell_real(value, single), bound = spell_real(too_low ? low : high, single);
    refuse(reader, stored, found.text, !too_low ? "at most" : excluded ? "above" : "at least", bound.text);
}

static vy_json_number spell_integer(uint64_t bits, bool is_signed) {
    vy_json_number number;
    bool negative = is_signed && bits >> 63;
    (void)snprintf(number.text, sizeof number.text, "%s%" PRIu64, negative ? "-" : "", negative ? 0 - bits : bits);
    return number;
}

static void check_integer(vy_reader *reader, const vy_stored *stored, const vy_field *field, uint64_t bits) {
    bool is_signed = vy_kind_is_signed(stored->target->kind), excluded = field->flags & VY_FIELD_ABOVE;
    /* Flipping the sign bit maps signed numbers, in order, onto unsigned ones. */
    uint64_t bias = (uint64_t)is_signed << 63, value = bits ^ bias, low = field->low.u ^ bias;
    bool too_low = excluded ? value <= low : field->flags & VY_FIELD_MIN && value < low;
    if (!too_low && (!(field->flags & VY_FIELD_MAX) || value <= (field->high.u ^ bias))) return;
    vy_json_number found = spell_integer(bits, is_signed);
    vy_json_number bound = spell_integer(too_low ? field->low.u : field->high.u, is_signed);
    refuse(reader, stored, found.text, !too_low ? "at most" : excluded ? "above" : "at least", bound.text);
}

void vy_check_range(vy_reader *reader, const vy_stored *stored, const void *value) {
    static const vy_field channel = {.flags = VY_FIELD_MIN | VY_FIELD_MAX, .low.f = 0, .high.f = FULL_CHANNEL};
    const vy_type *type = stored->target;
    const vy_field *field = bounds_of(stored);
    if (type->kind == VY_KIND_ENUM) {
        uint32_t number = *(const uint32_t *)value;
        if (number >= type->count)
            vy_refuse(reader, stored, VY_ERROR_RANGE, "%s has no value number %u", type->name, number);
    } else if (type->kind == VY_KIND_F64) {
        check_real(reader, stored, field, *(const double *)value, false);
    } else if (type->kind == VY_KIND_F32 || (type->kind >= VY_KIND_VEC2 && type->kind <= VY_KIND_COLOR)) {
        for (size_t k = 0; k < type->size / sizeof(float); k++) {
            double part = (double)((const float *)value)[k];
            check_real(reader, stored, field, part, true);
            if (type->kind == VY_KIND_COLOR) check_real(reader, stored, &channel, part, true);
        }
    } else {
        check_integer(reader, stored, field, vy_integer_at(type, value));
    }
}

/* By the rules of every system, so that all peers accept the same files. Windows ignores spaces after `..`. */
bool vy_check_asset_path(vy_reader *reader, const vy_stored *stored, const char *path) {
    bool leaves = *path == '/' || *path == '\\' || (*path && path[1] == ':');
    for (const char *part = path; *part && !leaves; part += strspn(part, "/\\")) {
        size_t length = strcspn(part, "/\\");
        leaves = strncmp(part, "..", 2) == 0 && strspn(part, ". ") == length;
        part += length;
    }
    return !leaves || vy_refuse(reader, stored, VY_ERROR_RANGE, "the path `%s` may lead out of the assets' root", path);
}
