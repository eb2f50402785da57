/* Reads values, and converts them to the types that they have now. */
#include <stdio.h>

#include "../json/number.h"
#include "../json/read.h"
#include "../storage/value.h"
#include "reader.h"

static void append_path(const vy_stored *at, vy_error *error) {
    if (!at) return;
    append_path(at->parent, error);
    if (!at->name) return;
    if (at->parent) vy_text_append(error->path, sizeof error->path, ".", 1);
    vy_text_append(error->path, sizeof error->path, at->name, strlen(at->name));
}

bool vy_refuse(vy_reader *reader, const vy_stored *at, vy_status status, const char *format, ...) {
    if (!vy_sound(reader)) return false;
    vy_input *input = reader->input;
    va_list arguments;
    va_start(arguments, format);
    vy_error_vset(&input->error, status, input->file, format, arguments);
    va_end(arguments);
    append_path(at, &input->error);
    return false;
}

void vy_warn(vy_reader *reader, const vy_stored *at, const char *format, ...) {
    if (!vy_sound(reader)) return;
    vy_error warning;
    va_list arguments;
    va_start(arguments, format);
    vy_error_vset(&warning, VY_ERROR_UNKNOWN, reader->input->file, format, arguments);
    va_end(arguments);
    append_path(at, &warning);
    if (reader->options.report) {
        reader->options.report(reader->options.user, VY_LOG_WARNING, &warning);
    } else {
        vy_world_log(reader->live, VY_LOG_WARNING, "%s%s%s", warning.path, at ? ": " : "", warning.message);
    }
}

void *vy_reader_allocate(vy_reader *reader, size_t count, size_t size) {
    void *memory = vy_sound(reader) ? vy_layout_allocate(&reader->layout, count, size) : NULL;
    vy_fits(reader, memory != NULL);
    return memory;
}

size_t vy_get_limited(vy_reader *reader, const char *key, size_t limit) {
    size_t count = vy_get_open(reader, key, VY_LIST);
    if (count <= limit) return count;
    vy_input_fail(reader->input, VY_ERROR_LIMIT, "`%s` has %zu items, and the limit is %zu", key, count, limit);
    return 0;
}

const char *vy_get_text(vy_reader *reader, const char *key, size_t limit) {
    vy_blob blob = reader->input->blob(reader->input, key, true);
    if (blob.size > limit) {
        vy_input_fail(reader->input, VY_ERROR_LIMIT, "a string has %zu bytes, and the limit is %zu", blob.size, limit);
    } else if (blob.size && memchr(blob.bytes, 0, blob.size)) {
        vy_input_fail(reader->input, VY_ERROR_RANGE, "a string holds a zero byte");
    } else if (blob.size && vy_fits(reader, VY_RESERVE(VY_MEMORY(reader->live), reader->text, blob.size + 1))) {
        reader->text.items[blob.size] = '\0';
        return memcpy(reader->text.items, blob.bytes, blob.size);
    }
    return "";
}

uint64_t vy_get_integer(vy_reader *reader, const char *key, const vy_type *type) {
    union {
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
    } bits = {.u64 = 0};
    reader->input->scalar(reader->input, key, type, &bits);
    return vy_integer_at(type, &bits);
}

double vy_get_real(vy_reader *reader, const char *key) {
    double value = 0;
    reader->input->scalar(reader->input, key, VY_BUILTIN(F64), &value);
    return value;
}

bool vy_get_choice(vy_reader *reader, const char *key, const vy_type *names, uint32_t *choice) {
    *choice = (uint32_t)vy_get_integer(reader, key, names);
    if (*choice < names->count) return vy_sound(reader);
    return vy_input_fail(reader->input, VY_ERROR_RANGE, "there is no %s number %u", names->name, *choice);
}

static void get_widened(vy_reader *reader, const char *key, const vy_stored *stored, void *value) {
    if (stored->type.kind == VY_KIND_F32) {
        float narrow = 0;
        reader->input->scalar(reader->input, key, &stored->type, &narrow);
        *(double *)value = (double)narrow;
        return;
    }
    int64_t number = (int64_t)vy_get_integer(reader, key, &stored->type);
    switch (stored->target->kind) {
    case VY_KIND_F32: *(float *)value = (float)number; break;
    case VY_KIND_F64: *(double *)value = (double)number; break;
    case VY_KIND_I16:
    case VY_KIND_U16: *(uint16_t *)value = (uint16_t)number; break;
    case VY_KIND_I32:
    case VY_KIND_U32: *(uint32_t *)value = (uint32_t)number; break;
    default: *(uint64_t *)value = (uint64_t)number;
    }
}

static void get_renumbered(vy_reader *reader, const char *key, const vy_stored *stored, uint32_t *value) {
    uint32_t old = (uint32_t)vy_get_integer(reader, key, &stored->type);
    if (old >= stored->type.count) {
        vy_refuse(reader, stored, VY_ERROR_RANGE, "the value %u has no name, and %s has changed", old,
                  stored->target->name);
    } else if ((*value = stored->renumbered[old]) == UINT32_MAX) {
        vy_refuse(reader, stored, VY_ERROR_UNKNOWN, "the snapshot uses `%s`, which %s no longer has; put it back",
                  stored->type.enumerators[old], stored->target->name);
    }
}

static void get_asset(vy_reader *reader, const char *key, const vy_stored *stored, const void **value) {
    const char *path = vy_get_text(reader, key, VY_SNAPSHOT_MAX_NAME);
    if (!value) return;
    *value = NULL;
    if (!*path || (reader->options.untrusted && !vy_check_asset_path(reader, stored, path))) return;
    vy_error problem;
    if (!reader->options.assets) {
        vy_refuse(reader, stored, VY_ERROR_ARGUMENT, "this names the file `%s`, but the options have no `assets`",
                  path);
    } else if (vy_assets_load(reader->options.assets, stored->target->element, path, &reader->asset_options, value,
                              &problem) != VY_OK) {
        char line[32] = "";
        if (problem.line) (void)snprintf(line, sizeof line, ":%u:%u", problem.line, problem.column);
        vy_refuse(reader, stored, problem.status, "cannot load `%s%s`: %s%s%s", problem.file[0] ? problem.file : path,
                  line, problem.path, problem.path[0] ? ": " : "", problem.message);
    }
}

static void get_value(vy_reader *reader, const char *key, const vy_stored *stored, char *value);

static void get_array(vy_reader *reader, const char *key, const vy_stored *element, char *items, size_t count) {
    reader->input->open(reader->input, key, VY_FIXED, count);
    for (size_t k = 0; k < count && vy_sound(reader); k++)
        get_value(reader, NULL, element, items ? items + k * element->target->size : NULL);
    vy_get_close(reader, VY_FIXED);
}

static void get_list(vy_reader *reader, const char *key, const vy_stored *stored, char *list) {
    const vy_type *type = stored->target;
    size_t count = vy_get_open(reader, key, VY_LIST);
    if (list && count > type->count) {
        vy_refuse(reader, stored, VY_ERROR_RANGE,
                  "the snapshot holds a list of %zu items, but `%s` holds at most %u; raise the bound", count,
                  type->name, type->count);
    } else if (list) {
        vy_bounded_resize(type, list, (uint32_t)count);
        for (size_t k = 0; k < count; k++) vy_json_set_defaults(type->element, list + vy_bounded_offset(type, k));
    }
    for (size_t k = 0; k < count && vy_sound(reader); k++)
        get_value(reader, NULL, stored->parts, list ? list + vy_bounded_offset(type, k) : NULL);
    vy_get_close(reader, VY_LIST);
}

static void get_optional(vy_reader *reader, const char *key, const vy_stored *stored, char *value) {
    if (!reader->input->optional(reader->input, key)) {
        if (value) memset(value, 0, stored->target->size);
        return;
    }
    char *inner = value ? value + stored->target->element->alignment : NULL;
    if (value && !*value) vy_json_set_defaults(stored->target->element, inner);
    if (value) *value = true;
    get_value(reader, key, stored->parts, inner);
}

static void get_string(vy_reader *reader, const char *key, const char **value) {
    const char *text = vy_get_text(reader, key, VY_SNAPSHOT_MAX_STRING);
    if (value) vy_fits(reader, (*value = vy_intern(reader->live, text)) != NULL);
}

static void get_value(vy_reader *reader, const char *key, const vy_stored *stored, char *value) {
    switch (stored->type.kind) {
    case VY_KIND_STRING: get_string(reader, key, (void *)value); return;
    case VY_KIND_ASSET: get_asset(reader, key, stored, (void *)value); return;
    case VY_KIND_ARRAY: get_array(reader, key, stored->parts, value, stored->type.count); return;
    case VY_KIND_BOUNDED_LIST: get_list(reader, key, stored, value); return;
    case VY_KIND_OPTIONAL: get_optional(reader, key, stored, value); return;
    case VY_KIND_STRUCT:
        vy_get_open(reader, key, VY_OBJECT);
        vy_get_fields(reader, stored, value);
        vy_get_close(reader, VY_OBJECT);
        return;
    default: break;
    }
    if (!value) {
        uint64_t dropped[2];
        reader->input->scalar(reader->input, key, &stored->type, dropped);
    } else if (stored->renumbered) {
        get_renumbered(reader, key, stored, (void *)value);
    } else if (stored->type.kind != stored->target->kind) {
        get_widened(reader, key, stored, value);
    } else {
        reader->input->scalar(reader->input, key, &stored->type, value);
    }
    if (value && reader->options.untrusted) vy_check_range(reader, stored, value);
}

void vy_get_fields(vy_reader *reader, const vy_stored *stored, char *value) {
    for (uint32_t k = 0; k < stored->type.count; k++) {
        const vy_stored *field = &stored->parts[k];
        get_value(reader, field->name, field, value && field->target ? value + field->offset : NULL);
    }
}

void vy_get_section(vy_reader *reader, const vy_stored_section *section, const vy_stored *fields) {
    const vy_section *target = section->target;
    if (target) vy_copy(reader->value, target->own.defaults, target->own.size);
    vy_get_fields(reader, fields, target ? reader->value : NULL);
    /* Defaults too are the world's own copies, so that equal strings have one address. */
    const vy_component *component = target ? target->component : NULL;
    if (component && component->traits & VY_TRAIT_STRINGS && vy_sound(reader))
        vy_fits(reader, vy_value_intern(reader->live, component->type, reader->value));
}
