/* Writes values, and the description of their types. */
#include "writer.h"

static bool within(vy_writer *writer, const char *what, const char *unit, size_t count, size_t limit) {
    if (count > limit && !writer->error.status) {
        vy_error_set(&writer->error, VY_ERROR_LIMIT, NULL, "`%s` has %zu %s, and a snapshot's limit is %zu",
                     what ? what : "an item", count, unit, limit);
    }
    return count <= limit;
}

static void put_text(vy_writer *writer, const char *key, const char *text, size_t limit) {
    vy_blob blob = {text ? text : "", text ? strlen(text) : 0};
    if (within(writer, key, "bytes", blob.size, limit)) writer->sink->blob(writer->sink, key, blob, true);
}

void vy_put_name(vy_writer *writer, const char *key, const char *name) {
    put_text(writer, key, name, VY_SNAPSHOT_MAX_NAME);
}

void vy_put_limited(vy_writer *writer, const char *key, size_t count, size_t limit) {
    within(writer, key, "items", count, limit);
    vy_put_open(writer, key, VY_LIST, count);
}

static bool is_saved(const vy_field *field) {
    return field->type->kind < VY_KIND_OPAQUE || !vy_type_is_empty(field->type);
}

void vy_put_fields(vy_writer *writer, const vy_type *type, const void *value) {
    for (uint32_t k = 0; type->kind == VY_KIND_STRUCT && k < type->count; k++) {
        const vy_field *field = &type->fields[k];
        if (is_saved(field)) vy_put_value(writer, field->name, field->type, (const char *)value + field->offset);
    }
}

static void put_array(vy_writer *writer, const char *key, const vy_type *element, const char *items, size_t count) {
    vy_put_open(writer, key, VY_FIXED, count);
    for (size_t k = 0; k < count; k++) vy_put_value(writer, NULL, element, items + k * element->size);
    vy_put_close(writer, VY_FIXED);
}

static void put_optional(vy_writer *writer, const char *key, const vy_type *element, const char *value) {
    writer->sink->optional(writer->sink, key, *value);
    if (*value) vy_put_value(writer, key, element, value + element->alignment);
}

static vy_kind saved_kind(const vy_type *type) {
    return type->kind >= VY_KIND_OPAQUE && vy_type_is_empty(type) ? VY_KIND_STRUCT : type->kind;
}

void vy_put_value(vy_writer *writer, const char *key, const vy_type *type, const void *value) {
    switch (saved_kind(type)) {
    case VY_KIND_STRING: put_text(writer, key, *(const char *const *)value, VY_SNAPSHOT_MAX_STRING); break;
    case VY_KIND_ASSET: vy_put_name(writer, key, vy_asset_path(*(const void *const *)value)); break;
    case VY_KIND_ARRAY: put_array(writer, key, type->element, value, type->count); break;
    case VY_KIND_OPTIONAL: put_optional(writer, key, type->element, value); break;
    case VY_KIND_STRUCT:
        vy_put_open(writer, key, VY_OBJECT, 0);
        vy_put_fields(writer, type, value);
        vy_put_close(writer, VY_OBJECT);
        break;
    default: writer->sink->scalar(writer->sink, key, type, value);
    }
}

static void put_names(vy_writer *writer, const char *key, const vy_type *names) {
    vy_put_limited(writer, key, names->count, VY_SNAPSHOT_MAX_NAMES);
    for (uint32_t k = 0; k < names->count; k++) vy_put_name(writer, NULL, names->enumerators[k]);
    vy_put_close(writer, VY_LIST);
}

static void describe_type(vy_writer *writer, const vy_type *type);

static void describe_fields(vy_writer *writer, const char *key, const vy_type *type) {
    uint32_t all = type->kind == VY_KIND_STRUCT ? type->count : 0;
    size_t count = 0;
    for (uint32_t k = 0; k < all; k++) count += is_saved(&type->fields[k]);
    vy_put_limited(writer, key, count, VY_SNAPSHOT_MAX_FIELDS);
    for (uint32_t k = 0; k < all; k++) {
        if (!is_saved(&type->fields[k])) continue;
        vy_put_open(writer, NULL, VY_OBJECT, 0);
        vy_put_name(writer, "name", type->fields[k].name);
        describe_type(writer, type->fields[k].type);
        vy_put_close(writer, VY_OBJECT);
    }
    vy_put_close(writer, VY_LIST);
}

static void describe_type(vy_writer *writer, const vy_type *type) {
    vy_kind kind = saved_kind(type);
    uint32_t number = 0;
    while (number + 1 < vy_saved_kinds.count && vy_kind_by_number[number] != kind) number++;
    vy_put_value(writer, "type", &vy_saved_kinds, &number);
    if (kind == VY_KIND_ENUM) put_names(writer, "values", type);
    if (kind == VY_KIND_STRUCT) describe_fields(writer, "fields", type);
    if (kind == VY_KIND_ARRAY) VY_PUT(writer, "length", U32, uint32_t, type->count);
    if (kind == VY_KIND_ARRAY || kind == VY_KIND_OPTIONAL) {
        vy_put_open(writer, "of", VY_OBJECT, 0);
        describe_type(writer, type->element);
        vy_put_close(writer, VY_OBJECT);
    }
}

void vy_put_schema(vy_writer *writer) {
    vy_put_open(writer, "schema", VY_OBJECT, 0);
    vy_put_name(writer, "name", writer->world->directory.schema->name);
    vy_put_limited(writer, "sections", writer->sections.count, VY_SNAPSHOT_MAX_NAMES);
    for (uint32_t k = 0; k < writer->layout.count; k++) {
        const vy_section *section = &writer->layout.sections[k];
        if (!section->saved) continue;
        vy_put_open(writer, NULL, VY_OBJECT, 0);
        vy_put_name(writer, "name", section->name);
        vy_put_value(writer, "kind", &vy_section_kinds, &(uint32_t){section->kind});
        VY_PUT(writer, "dated", BOOL, bool, section->dated);
        describe_fields(writer, "shared", &section->shared);
        describe_fields(writer, "fields", &section->own);
        vy_put_close(writer, VY_OBJECT);
    }
    vy_put_close(writer, VY_LIST);
    put_names(writer, "watchers", &writer->watchers);
    vy_put_close(writer, VY_OBJECT);
}
