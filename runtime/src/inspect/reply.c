/* See reply.h. Unlike a file, a reply has the schema's own field names, and numbers of 64 bits are strings in it, since
 * JavaScript would round them. */
#include "reply.h"

#include <inttypes.h>
#include <stdio.h>

#include "../core/bounded_list.h"
#include "../json/number.h"
#include "../json/tree.h"
#include "volery/json.h"

void vy_reply_bytes(vy_reply *reply, const char *bytes, size_t size) {
    reply->failed = reply->failed || !VY_RESERVE(reply->allocator, reply->bytes, reply->bytes.count + size);
    if (reply->failed || !size) return;
    memcpy(reply->bytes.items + reply->bytes.count, bytes, size);
    reply->bytes.count += size;
}

void vy_reply_raw(vy_reply *reply, const char *json) {
    vy_reply_bytes(reply, json, strlen(json));
}

void vy_reply_format(vy_reply *reply, const char *format, ...) {
    char json[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(json, sizeof json, format, arguments);
    va_end(arguments);
    vy_reply_raw(reply, json);
}

void vy_reply_next(vy_reply *reply, const char *json) {
    if (reply->bytes.count && !strchr("[{", reply->bytes.items[reply->bytes.count - 1])) vy_reply_raw(reply, ",");
    vy_reply_raw(reply, json);
}

void vy_reply_string(vy_reply *reply, const char *text) {
    vy_reply_raw(reply, "\"");
    for (size_t left = text ? strlen(text) : 0, length = 0; left; text += length, left -= length) {
        length = vy_utf8_length(text, left);
        if (!length) {
            vy_reply_raw(reply, "\\ufffd");
            length = 1;
        } else if ((unsigned char)*text < ' ' || *text == '"' || *text == '\\') {
            vy_reply_format(reply, "\\u%04x", (unsigned)*text);
        } else {
            vy_reply_bytes(reply, text, length);
        }
    }
    vy_reply_raw(reply, "\"");
}

void vy_reply_entity(vy_reply *reply, vy_entity entity) {
    vy_reply_format(reply, "\"%" PRIu64 "\"", entity);
}

void vy_reply_real(vy_reply *reply, double value, bool single) {
    if (!isfinite(value)) {
        vy_reply_string(reply, isnan(value) ? "nan" : value < 0 ? "-inf" : "inf");
        return;
    }
    vy_json_number number = vy_json_format_real(value, single);
    vy_reply_raw(reply, number.text);
}

vy_list vy_items_of(const vy_type *type, const void *value) {
    if (type->kind == VY_KIND_LIST) return *(const vy_list *)value;
    if (type->kind == VY_KIND_ARRAY) return (vy_list){value, type->count};
    return (vy_list){(const char *)value + vy_bounded_offset(type, 0), vy_bounded_count(type, value)};
}

static void put_items(vy_reply *reply, const vy_type *element, vy_list list, uint32_t offset) {
    bool paged = list.count > VY_REPLY_ITEMS && !reply->whole;
    if (paged) vy_reply_format(reply, "{\"length\":%" PRIu32 ",\"items\":", list.count);
    vy_reply_raw(reply, "[");
    for (size_t k = offset; k < list.count && (!paged || k - offset < VY_REPLY_ITEMS); k++) {
        vy_reply_next(reply, "");
        vy_reply_value(reply, element, (const char *)list.items + k * element->size, 0);
    }
    vy_reply_raw(reply, paged ? "]}" : "]");
}

static void put_member(vy_reply *reply, const char *name, const vy_type *type, const void *value) {
    vy_reply_next(reply, "");
    vy_reply_string(reply, name);
    vy_reply_raw(reply, ":");
    vy_reply_value(reply, type, value, 0);
}

static void put_struct(vy_reply *reply, const vy_type *type, const char *value) {
    vy_reply_raw(reply, "{");
    for (uint32_t k = 0; k < type->count; k++)
        put_member(reply, type->fields[k].name, type->fields[k].type, value + type->fields[k].offset);
    vy_reply_raw(reply, "}");
}

static void put_integer(vy_reply *reply, const vy_type *type, const void *value) {
    const char *quote = type->size == sizeof(uint64_t) ? "\"" : "";
    vy_json_number number = vy_json_format_integer(type, value);
    vy_reply_format(reply, "%s%s%s", quote, number.text, quote);
}

void vy_reply_value(vy_reply *reply, const vy_type *type, const void *value, uint32_t offset) {
    if (!value) {
        vy_reply_raw(reply, "null");
        return;
    }
    const void *const *pointer = value;
    switch (type->kind) {
    case VY_KIND_BOOL: vy_reply_raw(reply, vy_json_bool(*(const uint8_t *)value)); break;
    case VY_KIND_F32: vy_reply_real(reply, (double)*(const float *)value, true); break;
    case VY_KIND_F64: vy_reply_real(reply, *(const double *)value, false); break;
    case VY_KIND_VEC2:
    case VY_KIND_VEC3:
    case VY_KIND_VEC4:
    case VY_KIND_QUAT:
    case VY_KIND_COLOR: put_items(reply, &vy_builtin_types[VY_KIND_F32], (vy_list){value, type->size / 4}, 0); break;
    case VY_KIND_STRING: vy_reply_string(reply, *pointer); break;
    case VY_KIND_ASSET: *pointer ? vy_reply_string(reply, vy_asset_path(*pointer)) : vy_reply_raw(reply, "null"); break;
    case VY_KIND_ENUM:
        *(const uint32_t *)value < type->count ? vy_reply_string(reply, type->enumerators[*(const uint32_t *)value])
                                               : put_integer(reply, type, value);
        break;
    case VY_KIND_STRUCT: put_struct(reply, type, value); break;
    case VY_KIND_ARRAY:
    case VY_KIND_LIST:
    case VY_KIND_BOUNDED_LIST: put_items(reply, type->element, vy_items_of(type, value), offset); break;
    case VY_KIND_OPTIONAL:
        vy_reply_value(reply, type->element,
                       *(const uint8_t *)value ? (const char *)value + type->element->alignment : NULL, offset);
        break;
    case VY_KIND_OPAQUE:
    case VY_KIND_COMPONENTS: /* this and the next are only in documents */
    case VY_KIND_ENTITIES: vy_reply_raw(reply, "null"); break;
    default: put_integer(reply, type, value);
    }
}
