/* Reads structs, arrays, optionals, lists and sets of components. A value holds its defaults before it is read over, so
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

static bool has_kind(vy_json_reader *reader, uint32_t token, vy_json_kind kind) {
    if (reader->tree->tokens[token].kind == kind) return true;
    vy_json_wrong_type(reader, token, kind == VY_JSON_OBJECT ? "an object in { }" : "an array in [ ]");
    return false;
}

/* Editors find a file's JSON Schema by this key. */
static bool is_schema_key(const vy_json_tree *tree, uint32_t key) {
    return tree->tokens[key].parent == 0 && vy_json_spells(tree, key, "$schema", "", false);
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
        if (!field && is_schema_key(reader->tree, key)) {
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
    for (uint32_t i = 0; i < type->count && !reader->lossless; i++) {
        const vy_field *field = &type->fields[i];
        if (keys[i] || !(field->flags & VY_FIELD_REQUIRED) || !vy_json_has_field(field, false)) continue;
        vy_json_error(reader, object, VY_ERROR_MISSING, "the required field `%s` of %s is missing; add it",
                      field->json_name, type->name);
    }
}

static void read_struct(vy_json_reader *reader, uint32_t token, const vy_type *type, void *value) {
    if (!has_kind(reader, token, VY_JSON_OBJECT)) return;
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
    if (type->initialize && !reader->failed && !reader->lossless) type->initialize(value);
}

static void read_array(vy_json_reader *reader, uint32_t token, const vy_type *type, const vy_field *field, char *item) {
    if (!has_kind(reader, token, VY_JSON_ARRAY)) return;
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
    if (!has_kind(reader, token, VY_JSON_ARRAY)) return;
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

const vy_component *vy_json_find_component(const vy_json_tree *tree, uint32_t key, const vy_type *set) {
    const char *suffixes[] = {"", set->json_suffix ? set->json_suffix : ""};
    for (size_t form = 0; form < 2; form++) {
        for (uint32_t i = 0; i < set->count; i++) {
            if (vy_json_spells(tree, key, set->components[i]->type->name, suffixes[form], false)) {
                return set->components[i];
            }
        }
    }
    return NULL;
}

static void refuse_second(vy_json_reader *reader, uint32_t key, const vy_type *type, const vy_component *component) {
    uint32_t earlier = reader->tree->tokens[key].parent + 1;
    while (vy_json_find_component(reader->tree, earlier, type) != component)
        earlier = reader->tree->tokens[earlier].next;
    vy_json_duplicate(reader, key, earlier);
}

static void read_components(vy_json_reader *reader, uint32_t token, const vy_type *type, vy_components *set) {
    *set = (vy_components){0};
    if (!has_kind(reader, token, VY_JSON_OBJECT) || !reader->tree->tokens[token].size) return;
    vy_component_value *items = vy_json_reader_allocate(reader, token, reader->tree->tokens[token].size, sizeof *items);
    if (!items) return;
    set->items = items;
    VY_JSON_EACH(reader->tree, token, key) {
        if (reader->run->stopped) return;
        const vy_component *component = vy_json_find_component(reader->tree, key, type);
        uint32_t earlier = 0;
        while (earlier < set->count && items[earlier].component != component) earlier++;
        if (!component) {
            if (!is_schema_key(reader->tree, key)) vy_json_unknown_name(reader, key, type);
        } else if (earlier < set->count) {
            refuse_second(reader, key, type, component);
        } else {
            void *value = vy_json_reader_allocate(reader, key, 1, component->type->size);
            if (!value) return;
            vy_json_set_defaults(component->type, value);
            read_struct(reader, key + 1, component->type, value);
            items[set->count++] = (vy_component_value){.component = component, .value = value};
        }
    }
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
    switch (type->kind) {
    case VY_KIND_STRUCT: read_struct(reader, token, type, value); break;
    case VY_KIND_ARRAY: read_array(reader, token, type, field, value); break;
    case VY_KIND_OPTIONAL: read_optional(reader, token, type, field, value); break;
    case VY_KIND_LIST: read_list(reader, token, type, field, value); break;
    case VY_KIND_COMPONENTS: read_components(reader, token, type, value); break;
    case VY_KIND_ASSET: read_asset(reader, token, type, field, value); break;
    case VY_KIND_OPAQUE: vy_json_skip(reader, token); break;
    default: vy_json_read_scalar(reader, token, type, field, value);
    }
}

void *vy_json_read_tree(vy_json_run *run, vy_json_tree *tree, const vy_type *type, const vy_allocator *allocator) {
    vy_json_reader reader = {.run = run, .tree = tree, .owner = vy_json_owner_create(allocator, type->size)};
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
