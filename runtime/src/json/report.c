/* The reader's errors and warnings, with the nearest name for a misspelling. The first error decides the call's status.
 * Reading goes on past it only if there is a `report` callback, and never past a limit or a lack of memory. */
#include "../core/assert.h"
#include "../core/spelling.h"
#include "number.h"
#include "read.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { NAME_SIZE = sizeof(vy_json_excerpt), ADVICE_SIZE = 320, MOST_NAMES_LISTED = 12, MOST_ENTITIES_TRIED = 4096 };
_Static_assert(NAME_SIZE <= VY_SPELLING_MAX_LENGTH + 1, "every name must have a distance");

vy_json_run vy_json_begin(const vy_json_options *options, vy_error *error) {
    if (error) *error = (vy_error){0};
    return (vy_json_run){.options = options ? *options : (vy_json_options){0}, .first_error = error};
}

void vy_json_raise(vy_json_run *run, const vy_error *error) {
    VY_ASSERT(error->status != VY_OK);
    if (run->stopped) return;
    if (!run->errors++) {
        run->status = error->status;
        if (run->first_error) *run->first_error = *error;
    }
    run->stopped = !run->options.report || error->status == VY_ERROR_MEMORY || error->status == VY_ERROR_LIMIT;
    if (!run->options.report) return;
    run->options.report(run->options.user, VY_LOG_ERROR, error);
    if (run->errors < VY_JSON_MAX_REPORTS) return;
    vy_error last;
    vy_error_set(&last, VY_ERROR_LIMIT, error->file, "reading stopped after %d errors", VY_JSON_MAX_REPORTS);
    run->options.report(run->options.user, VY_LOG_ERROR, &last);
    run->stopped = true;
}

void vy_json_error(vy_json_reader *reader, uint32_t token, vy_status status, const char *format, ...) {
    reader->failed = true;
    if (reader->run->stopped) return;
    vy_error error;
    va_list arguments;
    va_start(arguments, format);
    vy_error_vset(&error, status, NULL, format, arguments);
    va_end(arguments);
    vy_json_place_token(reader->tree, token, &error);
    vy_json_raise(reader->run, &error);
}

static bool hears_warnings(const vy_json_reader *reader) {
    return reader->run->options.report && reader->warnings <= VY_JSON_MAX_REPORTS;
}

void vy_json_warn(vy_json_reader *reader, uint32_t token, vy_status status, const char *format, ...) {
    if (!hears_warnings(reader)) return;
    vy_error warning;
    va_list arguments;
    va_start(arguments, format);
    vy_error_vset(&warning, status, NULL, format, arguments);
    va_end(arguments);
    if (reader->warnings++ == VY_JSON_MAX_REPORTS) {
        vy_error_set(&warning, VY_ERROR_LIMIT, NULL, "after %d warnings, the rest of this file's are left out",
                     VY_JSON_MAX_REPORTS);
    }
    vy_json_place_token(reader->tree, token, &warning);
    reader->run->options.report(reader->run->options.user, VY_LOG_WARNING, &warning);
}

void vy_json_wrong_type(vy_json_reader *reader, uint32_t token, const char *wanted) {
    vy_json_kind kind = reader->tree->tokens[token].kind;
    if (kind >= VY_JSON_ARRAY) {
        vy_json_error(reader, token, VY_ERROR_TYPE, "expected %s, but found an %s", wanted,
                      kind == VY_JSON_ARRAY ? "array" : "object");
        return;
    }
    vy_json_excerpt found = vy_json_excerpt_of(reader->tree, token);
    if (kind == VY_JSON_STRING) {
        vy_json_error(reader, token, VY_ERROR_TYPE, "expected %s, but found the string \"%s\"", wanted, found.text);
    } else {
        vy_json_error(reader, token, VY_ERROR_TYPE, "expected %s, but found %s", wanted, found.text);
    }
}

bool vy_json_has_kind(vy_json_reader *reader, uint32_t token, vy_json_kind kind) {
    if (reader->tree->tokens[token].kind == kind) return true;
    vy_json_wrong_type(reader, token, kind == VY_JSON_OBJECT ? "an object in { }" : "an array in [ ]");
    return false;
}

void vy_json_field_absent(vy_json_reader *reader, uint32_t object, const vy_type *type, const vy_field *field) {
    if (!(field->flags & VY_FIELD_REQUIRED) || !vy_json_has_field(field, false)) return;
    vy_json_error(reader, object, VY_ERROR_MISSING, "the required field `%s` of %s is missing; add it",
                  field->json_name, type->name);
}

void vy_json_duplicate(vy_json_reader *reader, uint32_t key, uint32_t earlier_key) {
    vy_error earlier;
    vy_json_place_offset(reader->tree, reader->tree->tokens[earlier_key].start, &earlier);
    vy_json_excerpt name = vy_json_excerpt_of(reader->tree, earlier_key);
    vy_json_error(reader, key, VY_ERROR_SYNTAX, "duplicate key: `%s` is already on line %u; keep one of the two",
                  name.text, (unsigned)earlier.line);
}

void vy_json_skip(vy_json_reader *reader, uint32_t token) {
    const vy_json_tree *tree = reader->tree;
    for (uint32_t i = token; i < tree->tokens[token].next && !reader->run->stopped; i++) {
        const vy_json_token *inner = &tree->tokens[i];
        if (inner->kind != VY_JSON_NUMBER || isfinite(vy_json_parse_double(tree->text + inner->start, inner->size))) {
            continue;
        }
        vy_json_excerpt number = vy_json_excerpt_of(tree, i);
        vy_json_error(reader, i, VY_ERROR_RANGE, "%s is too large for any number; use a smaller one", number.text);
    }
}

static bool is_part_of(const char *part, const char *name) {
    for (; *name; name++) {
        size_t k = 0;
        while (part[k] && name[k] && (part[k] | 0x20) == (name[k] | 0x20)) k++;
        if (!part[k]) return true;
    }
    return false;
}

static size_t most_slips(const char *given) {
    return (strlen(given) + 2) / 3;
}

typedef struct suggestion {
    vy_json_excerpt given;
    char nearest[NAME_SIZE];
    size_t distance, count;
    char all[ADVICE_SIZE / 2];
    bool all_fit;
} suggestion;

static suggestion begin_suggestion(const vy_json_reader *reader, uint32_t token) {
    return (suggestion){.given = vy_json_excerpt_of(reader->tree, token), .distance = SIZE_MAX, .all_fit = true};
}

static void consider(suggestion *best, const char *name, const char *suffix) {
    char candidate[NAME_SIZE] = "";
    vy_text_append(candidate, sizeof candidate, name, strlen(name));
    vy_text_append(candidate, sizeof candidate, suffix, strlen(suffix));
    size_t distance = vy_edit_distance(best->given.text, candidate);
    size_t close = most_slips(best->given.text);
    if (distance > close && strlen(best->given.text) >= 4 && is_part_of(best->given.text, name)) distance = close;
    if (distance < best->distance) {
        best->distance = distance;
        memcpy(best->nearest, candidate, sizeof candidate);
    }
    if (*suffix) return;
    if (best->count++) vy_text_append(best->all, sizeof best->all, ", ", 2);
    vy_text_append(best->all, sizeof best->all, name, strlen(name));
    best->all_fit &= best->count <= MOST_NAMES_LISTED && strlen(best->all) + 4 < sizeof best->all;
}

static void advise(const suggestion *best, char advice[ADVICE_SIZE]) {
    if (!best->count) {
        (void)snprintf(advice, ADVICE_SIZE, "there are none to give");
    } else if (best->distance <= most_slips(best->given.text)) {
        (void)snprintf(advice, ADVICE_SIZE, "did you mean `%s`?", best->nearest);
    } else if (best->all_fit) {
        (void)snprintf(advice, ADVICE_SIZE, "the nearest is `%s`, of: %s", best->nearest, best->all);
    } else {
        (void)snprintf(advice, ADVICE_SIZE, "the nearest is `%s`", best->nearest);
    }
}

static void warn_of_key(vy_json_reader *reader, uint32_t key, const vy_type *type, const char *const *parts) {
    suggestion best = begin_suggestion(reader, key);
    for (size_t i = 0; parts && i < type->size / sizeof(float); i++) consider(&best, parts[i], "");
    for (uint32_t i = 0; !parts && i < type->count; i++) {
        const vy_field *field = &type->fields[i];
        if (vy_json_has_field(field, reader->lossless)) {
            consider(&best, field->json_name, "");
        } else if (vy_json_spells(reader->tree, key, field->json_name, "", false)) {
            vy_json_warn(reader, key, VY_ERROR_UNKNOWN, "the program sets `%s`, so it is ignored here; remove it",
                         best.given.text);
            return;
        }
    }
    char advice[ADVICE_SIZE] = "move it into the object that holds the components";
    if (strcmp(best.given.text, "$base") != 0) advise(&best, advice);
    vy_json_warn(reader, key, VY_ERROR_UNKNOWN, "unknown field `%s` of %s is ignored; %s", best.given.text, type->name,
                 advice);
}

void vy_json_ignore_key(vy_json_reader *reader, uint32_t key, const vy_type *type, const char *const *parts) {
    if (hears_warnings(reader)) warn_of_key(reader, key, type, parts);
    vy_json_skip(reader, key + 1);
}

void vy_json_unknown_name(vy_json_reader *reader, uint32_t token, const vy_type *type) {
    suggestion best = begin_suggestion(reader, token);
    bool is_enum = type->kind == VY_KIND_ENUM;
    for (uint32_t i = 0; i < type->count; i++) {
        const char *name = is_enum ? type->enumerators[i] : type->components[i]->type->name;
        consider(&best, name, "");
        if (!is_enum && type->json_suffix && *type->json_suffix) consider(&best, name, type->json_suffix);
    }
    char advice[ADVICE_SIZE];
    advise(&best, advice);
    if (!is_enum && (*best.given.text == '$' || strcmp(best.given.text, "base") == 0))
        (void)snprintf(advice, sizeof advice, "the special keys are `$base`, and in a list `$name` and `$parent`");
    for (const char *const *name = type->not_data_driven; name && *name; name++) {
        if (strcmp(*name, best.given.text) != 0) continue;
        /* Those who write the file may not own the schema, and often mean a request of a like name. */
        bool is_close = best.count && best.distance <= most_slips(best.given.text);
        vy_json_error(reader, token, VY_ERROR_UNKNOWN,
                      "`%s` cannot be written in JSON, as it is not DataDriven; "
                      "remove it, or give it that trait in the schema%s%s",
                      *name, is_close ? "; or " : "", is_close ? advice : "");
        return;
    }
    vy_json_error(reader, token, VY_ERROR_UNKNOWN, "unknown %s `%s`; %s", is_enum ? type->name : "component",
                  best.given.text, advice);
}

void vy_json_unknown_entity(vy_json_reader *reader, uint32_t token, vy_entity_list list) {
    suggestion best = begin_suggestion(reader, token);
    for (uint32_t i = 0; i < list.count && best.count < MOST_ENTITIES_TRIED; i++) {
        if (*list.items[i].name) consider(&best, list.items[i].name, "");
    }
    char advice[ADVICE_SIZE] = "give one of them that `$name`";
    if (best.count) advise(&best, advice);
    vy_json_error(reader, token, VY_ERROR_UNKNOWN, "no entity of the list is named `%s`; %s", best.given.text, advice);
}
