/* Reads the binary encoding. The size and the checksum are checked before anything else is believed. */
#include <inttypes.h>

#include "../core/file.h"
#include "../storage/state.h"
#include "binary.h"

enum { LEAST_SIZE = sizeof(vy_snapshot_header) + sizeof(uint32_t) };

typedef struct decoder {
    vy_input input;
    const char *at, *end;
} decoder;

static bool has_left(decoder *self, size_t size) {
    if (size <= (size_t)(self->end - self->at) && !self->input.error.status) return true;
    return vy_input_fail(&self->input, VY_ERROR_SYNTAX, "the snapshot is malformed: its contents run past its end");
}

static bool get_flag(vy_input *input, const char *key) {
    decoder *self = (decoder *)input;
    uint8_t flag = has_left(self, 1) ? (uint8_t)*self->at++ : 0;
    if (flag <= 1) return flag;
    return vy_input_fail(input, VY_ERROR_RANGE, "the snapshot is malformed: `%s` is neither 0 nor 1",
                         key ? key : "a bool");
}

static void get_scalar(vy_input *input, const char *key, const vy_type *type, void *value) {
    decoder *self = (decoder *)input;
    if (type->kind == VY_KIND_BOOL) {
        *(bool *)value = get_flag(input, key);
    } else if (has_left(self, type->size)) {
        vy_copy(value, self->at, type->size);
        self->at += type->size;
    } else {
        memset(value, 0, type->size);
    }
}

/* Each item of a list takes a byte at least. */
static size_t get_open(vy_input *input, const char *key, vy_group group, size_t count) {
    (void)key;
    decoder *self = (decoder *)input;
    uint32_t length = 0;
    if (group != VY_LIST) return count;
    if (!has_left(self, sizeof length)) return 0;
    memcpy(&length, self->at, sizeof length);
    self->at += sizeof length;
    return has_left(self, length) ? length : 0;
}

static void get_close(vy_input *input, vy_group group) {
    (void)input, (void)group;
}

static vy_blob get_blob(vy_input *input, const char *key, bool is_text) {
    (void)is_text;
    decoder *self = (decoder *)input;
    size_t size = get_open(input, key, VY_LIST, 0);
    self->at += size;
    return (vy_blob){self->at - size, size};
}

static void finish(vy_input *input) {
    const decoder *self = (decoder *)input;
    if (self->at != self->end) vy_input_fail(input, VY_ERROR_SYNTAX, "the snapshot is malformed: bytes are left over");
}

/* `start` has the header, or all that there is. */
static vy_status check_header(const char *start, uint64_t size, vy_error *problem) {
    vy_snapshot_header header;
    if (!size) return vy_error_set(problem, VY_ERROR_SYNTAX, NULL, "it is empty, not a snapshot");
    if (memcmp(start, VY_SNAPSHOT_MAGIC, size < sizeof header.magic ? (size_t)size : sizeof header.magic) != 0)
        return vy_error_set(problem, VY_ERROR_SYNTAX, NULL, "this is %s",
                            *start == '{' ? "JSON, not a binary snapshot" : "not a snapshot");
    if (size < LEAST_SIZE) return vy_error_set(problem, VY_ERROR_SYNTAX, NULL, "the snapshot is cut short");
    if (size > VY_SNAPSHOT_MAX_BYTES)
        return vy_error_set(problem, VY_ERROR_LIMIT, NULL, "the snapshot is past the limit of %d GiB",
                            VY_SNAPSHOT_MAX_GIB);
    memcpy(&header, start, sizeof header);
    if (header.size == size) return vy_check_byte_order(problem);
    return vy_error_set(problem, VY_ERROR_SYNTAX, NULL,
                        "the snapshot is %s: it has %" PRIu64 " bytes and should have %" PRIu64,
                        size < header.size ? "cut short or damaged" : "damaged", size, header.size);
}

static vy_status check_contents(const char *bytes, size_t size, vy_error *problem) {
    vy_crc_tables tables;
    vy_crc_prepare(&tables);
    vy_snapshot_header header;
    uint32_t crc;
    memcpy(&header, bytes, sizeof header);
    memcpy(&crc, bytes + size - sizeof crc, sizeof crc);
    if (crc != vy_crc(&tables, 0, bytes, size - sizeof crc))
        return vy_error_set(problem, VY_ERROR_SYNTAX, NULL, "the snapshot is damaged: its checksum is wrong");
    if (header.version >= 1 && header.version <= VY_SNAPSHOT_VERSION && !header.reserved) return VY_OK;
    return vy_error_set(problem, VY_ERROR_UNSUPPORTED, NULL, VY_SNAPSHOT_TOO_NEW, header.version, VY_SNAPSHOT_VERSION);
}

static void decode(vy_world *world, const char *file, vy_blob blob, const vy_snapshot_options *options,
                   vy_error *problem) {
    if (check_header(blob.bytes, blob.size, problem) || check_contents(blob.bytes, blob.size, problem)) return;
    vy_snapshot_header header;
    memcpy(&header, blob.bytes, sizeof header);
    decoder self = {
        .input =
            {get_open, get_close, get_flag, get_scalar, get_blob, NULL, finish, file, blob.size, {0}, header.version},
        .at = blob.bytes + sizeof(vy_snapshot_header),
        .end = blob.bytes + blob.size - sizeof(uint32_t)};
    vy_snapshot_read(world, &self.input, options);
    *problem = self.input.error;
}

vy_status vy_world_decode(vy_world *world, const void *bytes, size_t size, const vy_snapshot_options *options,
                          vy_error *error) {
    vy_error problem;
    if (vy_snapshot_begin(bytes || !size ? world : NULL, options, &problem) == VY_OK)
        decode(world, NULL, (vy_blob){bytes ? bytes : "", size}, options, &problem);
    return vy_snapshot_end(options, NULL, &problem, error);
}

static vy_status read_exactly(const vy_file *file, char *bytes, size_t size, vy_error *problem) {
    size_t length;
    vy_status status = vy_file_read_start(file, bytes, size, &length, problem);
    if (status || length == size) return status;
    return vy_error_set(problem, VY_ERROR_IO, NULL, "the file shrank while it was being read");
}

/* The header is checked first, so that a huge file of another kind costs no memory. */
static void load(vy_world *world, const vy_file *file, const vy_snapshot_options *options, vy_error *problem) {
    uint64_t size = file->size;
    char start[sizeof(vy_snapshot_header)];
    if (read_exactly(file, start, size < sizeof start ? (size_t)size : sizeof start, problem) ||
        check_header(start, size, problem)) {
        return;
    }
    char *bytes = size <= SIZE_MAX / 2 ? vy_allocate(VY_MEMORY(world), (size_t)size) : NULL;
    if (!bytes) {
        vy_error_set(problem, VY_ERROR_MEMORY, NULL, "out of memory for a file of %" PRIu64 " bytes", size);
    } else if (read_exactly(file, bytes, (size_t)size, problem) == VY_OK) {
        decode(world, file->path, (vy_blob){bytes, (size_t)size}, options, problem);
    }
    vy_release(VY_MEMORY(world), bytes);
}

vy_status vy_world_load(vy_world *world, const char *path, const vy_snapshot_options *options, vy_error *error) {
    vy_error problem;
    if (vy_snapshot_begin(path ? world : NULL, options, &problem) == VY_OK && path) {
        vy_file file;
        if (vy_file_open(path, &file, &problem) == VY_OK) {
            load(world, &file, options, &problem);
            vy_file_close(&file);
        } else if (file.is_special) {
            vy_error_set(&problem, VY_ERROR_IO, NULL, "it is a pipe or a device, not a file");
        }
    }
    return vy_snapshot_end(options, path, &problem, error);
}
