/* Reads structs, arrays, optionals and lists. A value holds its defaults before it is read over, so
 * after an error every part of it is still safe to read and to free. */
#include "read.h"

#include "../core/alloc.h"
#include "../core/assert.h"

#include <string.h>

enum { FIELDS_ON_STACK = 32 };

void vy_json_set_defaults(const vy_type *type, void *value) {
    if (type->kind == VY_KIND_STRUCT && type->defaults) {
        memcpy(value, type->defaults, type->size);
    } else if (type->kind == VY_KIND_ARRAY) {
        for (size_t i = 0; i < type->count; i++) {
            vy_json_set_defaults(type->element, (char *)value + i * type->element->size);
        }
    } else {
        memset(value, 0, type->size);
        if (type->kind == VY_KIND_QUAT) ((vy_quat *)value)->w = 1;
    }
}

/* Keys mostly come in the order of the fields, so the search starts after the last match. */
static const vy_field *find_field(const vy_json_reader *reader, uint32_t key, const vy_type *type, uint32_t *next) {
    for (uint32_t tried = 0; tried < type->count; tried++) {
        const vy_field *field = &type->fields[*next];
        *next = *next + 1 < type->count ? *next + 1 : 0;
        if (vy_json_spells(reader->tree, key, field->json_name, "", false) &&
            vy_json_has_field(field, reader->lossless)) {
            return field;
        }
    }
    return NULL;
}

/* `keys` gets the token that gave each field. */
static void read_fields(vy_json_reader *reader, uint32_t object, const vy_type *type, char *value, uint32_t *keys) {
    uint32_t next = 0;
    VY_JSON_EACH(reader->tree, object, key) {
        if (reader->run->stopped) return;
        const vy_field *field = find_field(reader, key, type, &next);
        if (!field && vy_json_is_schema_key(reader->tree, key)) {
            vy_json_skip(reader, key + 1);
        } else if (!field) {
            vy_json_ignore_key(reader, key, type, NULL);
        } else if (keys[field - type->fields]) {
            vy_json_duplicate(reader, key, keys[field - type->fields]);
        } else {
            keys[field - type->fields] = key;
            vy_json_read(reader, key + 1, field->type, field, value + field->offset);
        }
    }
    for (uint32_t i = 0; i < type->count && !reader->lossless && !reader->merging; i++) {
        if (!keys[i]) vy_json_field_absent(reader, object, type, &type->fields[i]);
    }
}

static void read_struct(vy_json_reader *reader, uint32_t token, const vy_type *type, void *value) {
    if (!vy_json_has_kind(reader, token, VY_JSON_OBJECT)) return;
    uint32_t few_keys[FIELDS_ON_STACK] = {0};
    const vy_allocator *allocator = &reader->owner->allocator;
    uint32_t *keys =
        type->count <= FIELDS_ON_STACK ? few_keys : vy_allocate_zeroed(allocator, type->count * sizeof *keys);
    if (!keys) {
        vy_json_error(reader, token, VY_ERROR_MEMORY, "out of memory");
        return;
    }
    read_fields(reader, token, type, value, keys);
    if (keys != few_keys) vy_release(allocator, keys);
    if (type->initialize && !reader->failed && !reader->lossless && !reader->merging) type->initialize(value);
}

static void read_array(vy_json_reader *reader, uint32_t token, const vy_type *type, const vy_field *field, char *item) {
    if (!vy_json_has_kind(reader, token, VY_JSON_ARRAY)) return;
    uint32_t count = reader->tree->tokens[token].size;
    if (count != type->count) {
        vy_json_error(reader, token, VY_ERROR_TYPE, "expected an array of %u, but found one of %u",
                      (unsigned)type->count, (unsigned)count);
        return;
    }
    VY_JSON_EACH(reader->tree, token, element) {
        if (reader->run->stopped) return;
        vy_json_read(reader, element, type->element, field, item);
        item += type->element->size;
    }
}

static void read_list(vy_json_reader *reader, uint32_t token, const vy_type *type, const vy_field *field, void *value) {
    if (!vy_json_has_kind(reader, token, VY_JSON_ARRAY)) return;
    uint32_t count = reader->tree->tokens[token].size;
    char *item = count ? vy_json_reader_allocate(reader, token, count, type->element->size) : NULL;
    vy_list list = {.items = item, .count = item ? count : 0};
    memcpy(value, &list, sizeof list);
    if (!item) return;
    VY_JSON_EACH(reader->tree, token, element) {
        if (reader->run->stopped) return;
        vy_json_set_defaults(type->element, item);
        vy_json_read(reader, element, type->element, field, item);
        item += type->element->size;
    }
}

static void read_bounded_list(vy_json_reader *reader, uint32_t token, const vy_type *type, const vy_field *field,
                              char *list) {
    if (!vy_json_has_kind(reader, token, VY_JSON_ARRAY)) return;
    uint32_t size = reader->tree->tokens[token].size, count = 0;
    if (size > type->count) {
        vy_json_error(
            reader, token, VY_ERROR_RANGE,
            "this list has %u items, but `%s` holds at most %u; remove some, or raise the bound in the schema",
            (unsigned)size, type->name, (unsigned)type->count);
        return;
    }
    vy_bounded_resize(type, list, 0);
    VY_JSON_EACH(reader->tree, token, element) {
        if (reader->run->stopped) break;
        char *item = list + vy_bounded_offset(type, count++);
        vy_json_set_defaults(type->element, item);
        vy_json_read(reader, element, type->element, field, item);
    }
    memcpy(list, &count, sizeof count);
}

static void read_optional(vy_json_reader *reader, uint32_t token, const vy_type *type, const vy_field *field,
                          void *value) {
    if (reader->tree->tokens[token].kind == VY_JSON_NULL) {
        memset(value, 0, type->size);
        return;
    }
    bool *present = value;
    char *inner = (char *)value + type->element->alignment;
    if (!*present) vy_json_set_defaults(type->element, inner);
    *present = true;
    vy_json_read(reader, token, type->element, field, inner);
}

static void read_asset(vy_json_reader *reader, uint32_t token, const vy_type *type, const vy_field *field,
                       void *value) {
    bool required = field && field->flags & VY_FIELD_REQUIRED && !reader->lossless;
    bool none = reader->tree->tokens[token].kind == VY_JSON_NULL && !required;
    const void *asset = none ? NULL : vy_json_read_asset(reader, token, type->element);
    memcpy(value, &asset, sizeof asset);
}

void vy_json_read(vy_json_reader *reader, uint32_t token, const vy_type *type, const vy_field *field, void *value) {
    VY_ASSERT(token < reader->tree->count);
    /* A value of any other kind replaces its base's, and so must be whole. */
    bool merging = reader->merging;
    reader->merging &= type->kind == VY_KIND_STRUCT || type->kind == VY_KIND_ARRAY || type->kind == VY_KIND_OPTIONAL;
    switch (type->kind) {
    case VY_KIND_STRUCT: read_struct(reader, token, type, value); break;
    case VY_KIND_ARRAY: read_array(reader, token, type, field, value); break;
    case VY_KIND_OPTIONAL: read_optional(reader, token, type, field, value); break;
    case VY_KIND_LIST: read_list(reader, token, type, field, value); break;
    case VY_KIND_BOUNDED_LIST: read_bounded_list(reader, token, type, field, value); break;
    case VY_KIND_COMPONENTS: vy_json_read_components(reader, token, type, value); break;
    case VY_KIND_ENTITIES: vy_json_read_entities(reader, token, type, value); break;
    case VY_KIND_ENTITY: vy_json_read_entity(reader, token, field, value); break;
    case VY_KIND_ASSET: read_asset(reader, token, type, field, value); break;
    case VY_KIND_OPAQUE: vy_json_skip(reader, token); break;
    default: vy_json_read_scalar(reader, token, type, field, value);
    }
    reader->merging = merging;
}

void *vy_json_read_tree(vy_json_run *run, vy_json_tree *tree, const vy_type *type, vy_json_owner *owner) {
    vy_json_reader reader = {.run = run, .tree = tree, .owner = owner};
    if (!reader.owner) {
        vy_json_error(&reader, 0, VY_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    void *value = vy_json_owned(reader.owner);
    vy_json_set_defaults(type, value);
    vy_json_read(&reader, 0, type, NULL, value);
    if (!reader.failed || (run->options.keep_faulty && !run->stopped && !run->asset_depth)) return value;
    vy_json_free(value);
    return NULL;
}
