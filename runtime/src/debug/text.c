/* Spells ids and values. Any bits are fine: a value may be the very fault that is being looked for. */
#include "text.h"

#include <inttypes.h>
#include <math.h>

#include "../command/command.h"
#include "../core/bounded_list.h"
#include "../json/number.h"
#include "../storage/entity_index.h"
#include "volery/json.h"

enum { MOST_ITEMS = 32 };

vy_text vy_text_in(char *buffer, size_t size) {
    if (size) *buffer = '\0';
    return (vy_text){.buffer = buffer, .room = size};
}

static void put(vy_text *text, const char *words, size_t length) {
    if (text->stream) (void)fwrite(words, 1, length, text->stream);
    if (!text->room) return;
    vy_text_append(text->buffer, text->room, words, length);
    /* Nothing may follow a cut. */
    text->room = length < text->room ? text->room - length : 0;
    if (text->room) text->buffer += length;
}

void vy_say(vy_text *text, const char *words) {
    put(text, words, strlen(words));
}

void vy_sayf(vy_text *text, const char *format, ...) {
    char words[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    vy_say(text, words);
}

void vy_say_entity(vy_text *text, vy_entity entity) {
    if (!entity) {
        vy_say(text, "null");
    } else if (entity & VY_PROVISIONAL) {
        vy_sayf(text, "%#" PRIx64, entity);
    } else {
        vy_sayf(text, "%" PRIu32 "v%" PRIu32, vy_index_of(entity), (uint32_t)(entity >> 32));
    }
}

const char *vy_why_not_alive(const vy_world *world, vy_entity entity) {
    if (entity & VY_PROVISIONAL) return "is a provisional id, which gets a real one when its stage ends";
    if (vy_addressable(world, entity)) return "waits for the flush that will spawn it";
    if (entity >> 32 == 0) return "is an index alone; give the whole id, with its generation in the high half";
    uint64_t record = vy_index_of(entity) < world->directory.record_count
                          ? world->directory.records[vy_index_of(entity)]
                          : UINT64_C(1) << VY_GENERATION_SHIFT;
    return !record || entity >> 32 < record >> VY_GENERATION_SHIFT ? "was destroyed" : "is no entity of this world";
}

static void say_real(vy_text *text, double value, bool single) {
    vy_json_number number = isfinite(value) ? vy_json_format_real(value, single) : (vy_json_number){"nan"};
    vy_say(text, isinf(value) ? (value < 0 ? "-inf" : "inf") : number.text);
}

/* A control character must not reach the terminal. */
static void say_string(vy_text *text, const char *string) {
    vy_say(text, "\"");
    for (const char *at = string ? string : ""; *at;) {
        size_t plain = 0;
        while ((unsigned char)at[plain] >= ' ' && !strchr("\"\\\x7f", at[plain])) plain++;
        if (plain) {
            put(text, at, plain);
            at += plain;
        } else {
            unsigned char special = (unsigned char)*at++;
            vy_sayf(text, special == '"' || special == '\\' ? "\\%c" : "\\x%02x", special);
        }
    }
    vy_say(text, "\"");
}

static void say_items(vy_text *text, const vy_type *element, const char *items, uint32_t count, const char *brackets) {
    put(text, brackets, 1);
    for (uint32_t k = 0; k < count && k < MOST_ITEMS; k++) {
        if (k) vy_say(text, ", ");
        vy_say_value(text, element, items + (size_t)k * element->size);
    }
    if (count > MOST_ITEMS) vy_sayf(text, ", and %" PRIu32 " more", count - MOST_ITEMS);
    put(text, brackets + 1, 1);
}

static void say_struct(vy_text *text, const vy_type *type, const char *value) {
    vy_say(text, "{");
    for (uint32_t k = 0; k < type->count; k++) {
        vy_sayf(text, "%s %s: ", k ? "," : "", type->fields[k].name);
        vy_say_value(text, type->fields[k].type, value + type->fields[k].offset);
    }
    vy_say(text, type->count ? " }" : "}");
}

static void say_integer(vy_text *text, const vy_type *type, const void *value) {
    vy_json_number number = vy_json_format_integer(type, value);
    vy_say(text, number.text);
}

static void say_enum(vy_text *text, const vy_type *type, uint32_t number) {
    if (number < type->count) {
        vy_say(text, type->enumerators[number]);
    } else {
        vy_sayf(text, "%" PRIu32 " (no %s)", number, type->name);
    }
}

void vy_say_value(vy_text *text, const vy_type *type, const void *value) {
    const char *bytes = value;
    const void *pointer = NULL;
    if (type->size == sizeof pointer) memcpy(&pointer, value, sizeof pointer);
    switch (type->kind) {
    case VY_KIND_BOOL: vy_say(text, *bytes ? "true" : "false"); break;
    case VY_KIND_F32: say_real(text, (double)*(const float *)value, true); break;
    case VY_KIND_F64: say_real(text, *(const double *)value, false); break;
    case VY_KIND_VEC2:
    case VY_KIND_VEC3:
    case VY_KIND_VEC4:
    case VY_KIND_QUAT:
    case VY_KIND_COLOR:
        say_items(text, &vy_builtin_types[VY_KIND_F32], value, type->size / (uint32_t)sizeof(float), "()");
        break;
    case VY_KIND_ENTITY: vy_say_entity(text, *(const vy_entity *)value); break;
    case VY_KIND_STRING: say_string(text, pointer); break;
    case VY_KIND_OPAQUE: pointer ? vy_sayf(text, "%#" PRIxPTR, (uintptr_t)pointer) : vy_say(text, "null"); break;
    case VY_KIND_ASSET: pointer ? say_string(text, vy_asset_path(pointer)) : vy_say(text, "null"); break;
    case VY_KIND_ENUM: say_enum(text, type, *(const uint32_t *)value); break;
    case VY_KIND_STRUCT: say_struct(text, type, value); break;
    case VY_KIND_ARRAY: say_items(text, type->element, value, type->count, "[]"); break;
    case VY_KIND_BOUNDED_LIST:
        say_items(text, type->element, bytes + vy_bounded_offset(type, 0), vy_bounded_count(type, value), "[]");
        break;
    case VY_KIND_OPTIONAL:
        *bytes ? vy_say_value(text, type->element, bytes + type->element->alignment) : vy_say(text, "none");
        break;
    case VY_KIND_LIST:
    case VY_KIND_COMPONENTS:
    case VY_KIND_ENTITIES: break; /* only documents have these */
    default: say_integer(text, type, value);
    }
}
