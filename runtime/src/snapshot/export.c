/* Writes the JSON encoding. What JSON's own scalars cannot hold gets another form, so that nothing is lost. */
#include <inttypes.h>
#include <stdio.h>

#include "../json/write.h"
#include "../storage/state.h"
#include "format.h"

enum { BYTES_A_LINE = 48, LONGEST_ESCAPE = 6 };

typedef struct exporter {
    vy_sink sink;
    vy_json_writer json;
    size_t tokens;
} exporter;

/* Stops as soon as the text is more than importing would take. */
static vy_json_writer *start(vy_sink *sink, const char *key, size_t tokens) {
    exporter *self = (exporter *)sink;
    self->tokens += tokens + (key != NULL);
    if (!self->json.status && (self->tokens > VY_JSON_MAX_TOKENS || self->json.bytes.count > VY_JSON_MAX_BYTES))
        self->json.status = VY_ERROR_LIMIT;
    if (key) {
        vy_json_put_key(&self->json, key);
    } else {
        vy_json_put_element(&self->json);
    }
    return &self->json;
}

static void put_open(vy_sink *sink, const char *key, vy_group group, size_t count) {
    (void)count;
    vy_json_put_open(start(sink, key, 1), group == VY_OBJECT ? '{' : '[');
}

static void put_close(vy_sink *sink, vy_group group) {
    vy_json_put_close(&((exporter *)sink)->json, group == VY_OBJECT ? '}' : ']');
}

static void put_optional(vy_sink *sink, const char *key, bool present) {
    if (!present) vy_json_put(start(sink, key, 1), VY_BUILTIN(OPAQUE), NULL);
}

static void put_text(vy_sink *sink, const char *key, const char *text) {
    vy_json_put(start(sink, key, 1), VY_BUILTIN(STRING), &text);
}

/* Those of a NaN, or else zero. */
static uint64_t nan_bits(const void *value, size_t size) {
    uint32_t single;
    uint64_t bits;
    memcpy(size == sizeof single ? (void *)&single : (void *)&bits, value, size == sizeof single ? 4 : 8);
    if (size == sizeof single) return (single & INT32_MAX) > 0x7f800000U ? single : 0;
    return (bits & INT64_MAX) > UINT64_C(0x7ff0000000000000) ? bits : 0;
}

static void put_scalar(vy_sink *sink, const char *key, const vy_type *type, const void *value) {
    size_t parts = type->kind >= VY_KIND_VEC2 && type->kind <= VY_KIND_COLOR ? type->size / sizeof(float) : 0;
    bool has_nan = false;
    for (size_t k = 0; k < parts; k++) has_nan |= nan_bits((const float *)value + k, sizeof(float)) != 0;
    if (has_nan) {
        put_open(sink, key, VY_FIXED, parts);
        for (size_t k = 0; k < parts; k++) put_scalar(sink, NULL, VY_BUILTIN(F32), (const float *)value + k);
        put_close(sink, VY_FIXED);
    } else if ((type->kind == VY_KIND_F32 || type->kind == VY_KIND_F64) && nan_bits(value, type->size)) {
        char text[24];
        (void)snprintf(text, sizeof text, "NaN:%" PRIx64, nan_bits(value, type->size));
        put_text(sink, key, text);
    } else {
        vy_json_put(start(sink, key, 1 + parts), type,
                    type->kind == VY_KIND_BOOL ? &(bool){*(const char *)value} : value);
    }
}

static bool is_plain_text(vy_blob blob) {
    size_t at = 0;
    for (size_t length = 1; at < blob.size && length; at += length)
        length = vy_utf8_length(blob.bytes + at, blob.size - at);
    return at == blob.size && blob.size <= VY_JSON_MAX_STRING / LONGEST_ESCAPE;
}

static void put_blob(vy_sink *sink, const char *key, vy_blob blob, bool is_text) {
    if (is_text && is_plain_text(blob)) {
        put_text(sink, key, blob.bytes);
        return;
    }
    put_open(sink, key, VY_LIST, 0);
    for (size_t at = 0; at < blob.size;) {
        char line[2 * BYTES_A_LINE + 1] = "";
        for (size_t k = 0; k < BYTES_A_LINE && at < blob.size; k++, at++) {
            line[2 * k] = "0123456789abcdef"[(uint8_t)blob.bytes[at] >> 4];
            line[2 * k + 1] = "0123456789abcdef"[blob.bytes[at] & 15];
        }
        put_text(sink, NULL, line);
    }
    put_close(sink, VY_LIST);
}

static void write_text(vy_writer *writer, const vy_allocator *allocator, char **text, vy_error *problem) {
    exporter self = {{put_open, put_close, put_optional, put_scalar, put_blob}, {*allocator, .lossless = true}, 1};
    vy_json_put_open(&self.json, '{');
    put_scalar(&self.sink, VY_SNAPSHOT_JSON_KEY, VY_BUILTIN(U32), &(uint32_t){VY_SNAPSHOT_VERSION});
    vy_status refused = vy_writer_run(writer, &self.sink, problem);
    vy_json_put_close(&self.json, '}');
    if (refused || (!self.json.status && self.json.bytes.count > VY_JSON_MAX_BYTES)) self.json.status = VY_ERROR_LIMIT;
    vy_status status = vy_json_writer_finish(&self.json, text);
    if (refused || status == VY_OK) return;
    if (status == VY_ERROR_MEMORY) {
        vy_snapshot_no_memory(problem);
    } else {
        vy_error_set(problem, status, NULL,
                     "as JSON the world is past the limit of %d MiB or %d values; save it as a binary snapshot",
                     VY_JSON_MAX_BYTES >> 20, VY_JSON_MAX_TOKENS);
    }
}

vy_status vy_world_export(const vy_world *world, const vy_snapshot_options *options, char **text, vy_error *error) {
    if (text) *text = NULL;
    vy_error problem;
    vy_writer *writer = NULL;
    if (vy_writer_create(text ? world : NULL, options, &writer, &problem) == VY_OK)
        write_text(writer, VY_MEMORY(world), text, &problem);
    vy_writer_destroy(writer);
    return vy_snapshot_end(options, NULL, &problem, error);
}
