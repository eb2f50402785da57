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

/* A failure gains its path on the way out, so that a save that succeeds pays nothing for it. */
static void prepend_to_path(vy_error *error, const char *name) {
    char path[sizeof error->path] = "";
    vy_text_append(path, sizeof path, name, strlen(name));
    if (error->path[0]) vy_text_append(path, sizeof path, ".", 1);
    vy_text_append(path, sizeof path, error->path, strlen(error->path));
    memcpy(error->path, path, sizeof path);
}

static void put_fields(vy_writer *writer, const vy_type *type, const void *value) {
    for (uint32_t k = 0; type->kind == VY_KIND_STRUCT && k < type->count && !writer->error.status; k++) {
        const vy_field *field = &type->fields[k];
        if (is_saved(field)) vy_put_value(writer, field->name, field->type, (const char *)value + field->offset);
        if (writer->error.status) prepend_to_path(&writer->error, field->name);
    }
}

void vy_put_fields(vy_writer *writer, const vy_section *section, const vy_type *fields, const void *value) {
    if (writer->error.status) return;
    put_fields(writer, fields, value);
    if (writer->error.status) prepend_to_path(&writer->error, section->name);
}

static void check_asset(vy_writer *writer, const vy_type *document, const void *asset) {
    const char *path = vy_asset_path(asset);
    if (!*path) {
        vy_error_set(&writer->error, VY_ERROR_ARGUMENT, NULL,
                     "this asset has no path to save, since no vy_assets loaded it; load the %s with vy_assets_load",
                     document->name);
    } else if (writer->options.assets && !vy_assets_can_find(writer->options.assets, asset)) {
        vy_error_set(&writer->error, VY_ERROR_ARGUMENT, NULL,
                     "`%s` came from another vy_assets, and is not under the root of `options.assets`", path);
    }
    writer->checked_asset = asset;
}

static void put_asset(vy_writer *writer, const char *key, const vy_type *document, const void *asset) {
    if (asset && asset != writer->checked_asset && !writer->error.status) check_asset(writer, document, asset);
    vy_put_name(writer, key, vy_asset_path(asset));
}

static void put_array(vy_writer *writer, const char *key, const vy_type *element, const char *items, size_t count) {
    vy_put_open(writer, key, VY_FIXED, count);
    for (size_t k = 0; k < count; k++) vy_put_value(writer, NULL, element, items + k * element->size);
    vy_put_close(writer, VY_FIXED);
}

static void put_list(vy_writer *writer, const char *key, const vy_type *type, const char *list) {
    size_t count = vy_bounded_count(type, list);
    vy_put_open(writer, key, VY_LIST, count);
    for (size_t k = 0; k < count; k++) {
        vy_put_value(writer, NULL, type->element, list + vy_bounded_offset(type, k));
    }
    vy_put_close(writer, VY_LIST);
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
    case VY_KIND_ASSET: put_asset(writer, key, type->element, *(const void *const *)value); break;
    case VY_KIND_ARRAY: put_array(writer, key, type->element, value, type->count); break;
    case VY_KIND_BOUNDED_LIST: put_list(writer, key, type, value); break;
    case VY_KIND_OPTIONAL: put_optional(writer, key, type->element, value); break;
    case VY_KIND_STRUCT:
        vy_put_open(writer, key, VY_OBJECT, 0);
        put_fields(writer, type, value);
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
    if (kind != VY_KIND_STRUCT && vy_type_embeds_element(type)) {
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
