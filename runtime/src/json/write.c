/* Writes a value as JSON by walking its type table. What JSON cannot hold is an error. Bounds are left to the
 * reader. */
#include "write.h"

#include "../core/assert.h"
#include "number.h"
#include "owner.h"
#include "read.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static void fail(vy_json_writer *writer, vy_status status) {
    if (!writer->status) writer->status = status;
}

static void put_bytes(vy_json_writer *writer, const char *bytes, size_t length) {
    size_t used = writer->bytes.count ? writer->bytes.count : sizeof(vy_json_owner);
    if (writer->status || !VY_RESERVE(&writer->allocator, writer->bytes, used + length)) {
        fail(writer, VY_ERROR_MEMORY);
        return;
    }
    memcpy(writer->bytes.items + used, bytes, length);
    writer->bytes.count = used + length;
}

static void put_text(vy_json_writer *writer, const char *text) {
    put_bytes(writer, text, strlen(text));
}

static void put_string(vy_json_writer *writer, const char *text) {
    static const char meanings[] = "\"\\\b\f\n\r\t";
    static const char letters[] = "\"\\bfnrt";
    put_text(writer, "\"");
    size_t start = writer->bytes.count;
    for (size_t left = text ? strlen(text) : 0; left && !writer->status;) {
        size_t length = vy_utf8_length(text, left);
        const char *meaning = strchr(meanings, *text);
        char escape[8] = {'\\'};
        if (!length) {
            fail(writer, VY_ERROR_RANGE);
        } else if (meaning) {
            escape[1] = letters[meaning - meanings];
            put_text(writer, escape);
        } else if ((unsigned char)*text < ' ') {
            (void)snprintf(escape, sizeof escape, "\\u%04x", (unsigned char)*text);
            put_text(writer, escape);
        } else {
            put_bytes(writer, text, length);
        }
        text += length;
        left -= length;
    }
    if (writer->bytes.count - start > VY_JSON_MAX_STRING) fail(writer, VY_ERROR_LIMIT);
    put_text(writer, "\"");
}

static void put_line_break(vy_json_writer *writer) {
    put_text(writer, "\n");
    for (uint32_t i = 0; i < writer->depth; i++) put_text(writer, "  ");
}

void vy_json_put_open(vy_json_writer *writer, char bracket) {
    if (++writer->depth > VY_JSON_MAX_DEPTH) fail(writer, VY_ERROR_LIMIT);
    put_bytes(writer, &bracket, 1);
    writer->empty = true;
}

void vy_json_put_close(vy_json_writer *writer, char bracket) {
    VY_ASSERT(writer->depth > 0);
    writer->depth--;
    if (!writer->empty) put_line_break(writer);
    put_bytes(writer, &bracket, 1);
    writer->empty = false;
}

void vy_json_put_element(vy_json_writer *writer) {
    if (!writer->empty) put_text(writer, ",");
    put_line_break(writer);
    writer->empty = false;
}

void vy_json_put_key(vy_json_writer *writer, const char *key) {
    vy_json_put_element(writer);
    put_string(writer, key);
    put_text(writer, ": ");
}

static void put_integer(vy_json_writer *writer, const vy_type *type, const void *value) {
    vy_json_number number = vy_json_format_integer(type, value);
    put_text(writer, number.text);
}

static void put_real(vy_json_writer *writer, double value, bool single) {
    if (isfinite(value)) {
        vy_json_number number = vy_json_format_real(value, single);
        put_text(writer, number.text);
    } else if (writer->lossless) {
        put_string(writer, isnan(value) ? "NaN" : value < 0 ? "-Infinity" : "Infinity");
    } else {
        fail(writer, VY_ERROR_RANGE);
    }
}

static void put_vector(vy_json_writer *writer, const float *parts, size_t count) {
    if (writer->depth == VY_JSON_MAX_DEPTH) fail(writer, VY_ERROR_LIMIT);
    for (size_t i = 0; i < count; i++) {
        put_text(writer, i ? ", " : "[");
        put_real(writer, (double)parts[i], true);
    }
    put_text(writer, "]");
}

static void put_enum(vy_json_writer *writer, const vy_type *type, const uint32_t *value) {
    if (*value < type->count) {
        put_string(writer, type->enumerators[*value]);
    } else if (writer->lossless) {
        put_integer(writer, type, value);
    } else {
        fail(writer, VY_ERROR_RANGE);
    }
}

static void put_struct(vy_json_writer *writer, const vy_type *type, const char *value) {
    vy_json_put_open(writer, '{');
    for (uint32_t i = 0; value && i < type->count; i++) {
        const vy_field *field = &type->fields[i];
        if (!vy_json_has_field(field, writer->lossless)) continue;
        vy_json_put_key(writer, field->json_name);
        vy_json_put(writer, field->type, value + field->offset);
    }
    vy_json_put_close(writer, '}');
}

static void put_items(vy_json_writer *writer, const vy_type *element, const char *items, size_t count) {
    vy_json_put_open(writer, '[');
    for (size_t i = 0; i < count && !writer->status; i++) {
        vy_json_put_element(writer);
        vy_json_put(writer, element, items + i * element->size);
    }
    vy_json_put_close(writer, ']');
}

static void put_components(vy_json_writer *writer, const vy_components *set) {
    for (uint32_t i = 0; i < set->count; i++) {
        const vy_type *type = set->items[i].component->type;
        vy_json_put_key(writer, type->name);
        put_struct(writer, type, set->items[i].value ? set->items[i].value : type->defaults);
    }
}

/* Inside a list, an entity is a name. */
static void put_reference(vy_json_writer *writer, vy_entity entity) {
    uint64_t index = vy_listed_index(entity);
    const char *name = index < writer->list.count ? writer->list.items[index].name : NULL;
    if (name && *name) {
        put_string(writer, name);
    } else if (entity) {
        fail(writer, VY_ERROR_RANGE);
    } else {
        put_text(writer, "null");
    }
}

static void put_entities(vy_json_writer *writer, const vy_entity_list *list) {
    writer->list = *list;
    vy_json_put_open(writer, '[');
    for (uint32_t i = 0; i < list->count && !writer->status; i++) {
        const vy_listed_entity *item = &list->items[i];
        vy_json_put_element(writer);
        vy_json_put_open(writer, '{');
        if (item->name && *item->name) {
            vy_json_put_key(writer, "$name");
            put_string(writer, item->name);
        }
        if (item->parent) {
            vy_json_put_key(writer, "$parent");
            put_reference(writer, item->parent);
        }
        put_components(writer, &item->components);
        vy_json_put_close(writer, '}');
    }
    vy_json_put_close(writer, ']');
    writer->list = (vy_entity_list){0};
}

static void put_asset(vy_json_writer *writer, const void *value) {
    const void *asset = NULL;
    memcpy(&asset, value, sizeof asset);
    if (asset) {
        if (!*vy_asset_path(asset)) fail(writer, VY_ERROR_RANGE);
        put_string(writer, vy_asset_path(asset));
    } else {
        put_text(writer, "null");
    }
}

void vy_json_put(vy_json_writer *writer, const vy_type *type, const void *value) {
    if (writer->status) return;
    vy_list list;
    switch (type->kind) {
    case VY_KIND_BOOL: put_text(writer, *(const bool *)value ? "true" : "false"); break;
    case VY_KIND_F32: put_real(writer, (double)*(const float *)value, true); break;
    case VY_KIND_F64: put_real(writer, *(const double *)value, false); break;
    case VY_KIND_VEC2:
    case VY_KIND_VEC3:
    case VY_KIND_VEC4:
    case VY_KIND_QUAT:
    case VY_KIND_COLOR: put_vector(writer, value, type->size / sizeof(float)); break;
    case VY_KIND_STRING: put_string(writer, *(const char *const *)value); break;
    case VY_KIND_OPAQUE: put_text(writer, "null"); break;
    case VY_KIND_ENUM: put_enum(writer, type, value); break;
    case VY_KIND_STRUCT: put_struct(writer, type, value); break;
    case VY_KIND_ARRAY: put_items(writer, type->element, value, type->count); break;
    case VY_KIND_OPTIONAL:
        if (*(const bool *)value) {
            vy_json_put(writer, type->element, (const char *)value + type->element->alignment);
        } else {
            put_text(writer, "null");
        }
        break;
    case VY_KIND_LIST:
        memcpy(&list, value, sizeof list);
        put_items(writer, type->element, list.items, list.count);
        break;
    case VY_KIND_BOUNDED_LIST:
        put_items(writer, type->element, (const char *)value + vy_bounded_offset(type, 0),
                  vy_bounded_count(type, value));
        break;
    case VY_KIND_COMPONENTS:
        vy_json_put_open(writer, '{');
        put_components(writer, value);
        vy_json_put_close(writer, '}');
        break;
    case VY_KIND_ENTITIES: put_entities(writer, value); break;
    case VY_KIND_ENTITY:
        if (writer->list.count) {
            put_reference(writer, *(const vy_entity *)value);
        } else {
            put_integer(writer, type, value);
        }
        break;
    case VY_KIND_ASSET: put_asset(writer, value); break;
    default: put_integer(writer, type, value);
    }
}

vy_status vy_json_writer_finish(vy_json_writer *writer, char **text) {
    VY_ASSERT(writer->status != VY_OK || writer->depth == 0);
    put_bytes(writer, "\n", sizeof "\n");
    *text = NULL;
    if (writer->status) {
        vy_release(&writer->allocator, writer->bytes.items);
    } else {
        vy_json_owner *owner = (void *)writer->bytes.items;
        *owner = (vy_json_owner){.allocator = writer->allocator};
        *text = vy_json_owned(owner);
    }
    writer->bytes = (vy_bytes){0};
    return writer->status;
}

vy_status vy_json_write(const vy_type *type, const void *value, const vy_json_options *options, char **text) {
    if (text) *text = NULL;
    if (!type || !value || !text) return VY_ERROR_ARGUMENT;
    vy_json_writer writer = {.allocator = options ? options->allocator : (vy_allocator){0}};
    vy_json_put(&writer, type, value);
    return vy_json_writer_finish(&writer, text);
}
