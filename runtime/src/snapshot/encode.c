/* Writes the binary encoding. A first pass finds the size and any fault; the second streams to its destination. */
#include <errno.h>

#include "../core/file.h"
#include "../storage/state.h"
#include "binary.h"

enum { BUFFER_SIZE = 1 << 16 };

/* With neither a file nor memory, it only counts. */
typedef struct encoder {
    vy_sink sink;
    vy_writer *writer;
    vy_error *problem;
    FILE *file;
    char *memory;
    uint64_t size, written;
    size_t buffered;
    uint32_t crc;
    vy_crc_tables tables;
    char buffer[BUFFER_SIZE];
} encoder;

static void emit(encoder *self, const void *bytes, size_t size) {
    if (self->file && !ferror(self->file)) (void)fwrite(bytes, 1, size, self->file);
    if (self->memory && self->written + size <= self->size) memcpy(self->memory + self->written, bytes, size);
    if (self->file || self->memory) self->crc = vy_crc(&self->tables, self->crc, bytes, size);
    self->written += size;
}

static void flush(encoder *self) {
    emit(self, self->buffer, self->buffered);
    self->buffered = 0;
}

static inline void put(vy_sink *sink, const void *bytes, size_t size) {
    encoder *self = (encoder *)sink;
    if (size > BUFFER_SIZE - self->buffered) flush(self);
    if (size > BUFFER_SIZE) {
        emit(self, bytes, size);
    } else {
        vy_copy(self->buffer + self->buffered, bytes, size);
        self->buffered += size;
    }
}

static void put_open(vy_sink *sink, const char *key, vy_group group, size_t count) {
    (void)key;
    if (group == VY_LIST) put(sink, &(uint32_t){(uint32_t)count}, sizeof(uint32_t));
}

static void put_close(vy_sink *sink, vy_group group) {
    (void)sink, (void)group;
}

static void put_optional(vy_sink *sink, const char *key, bool present) {
    (void)key;
    put(sink, &(uint8_t){present}, 1);
}

static void put_scalar(vy_sink *sink, const char *key, const vy_type *type, const void *value) {
    if (type->kind == VY_KIND_BOOL) {
        put_optional(sink, key, *(const char *)value);
    } else {
        put(sink, value, type->size);
    }
}

static void put_blob(vy_sink *sink, const char *key, vy_blob blob, bool is_text) {
    (void)is_text;
    put_open(sink, key, VY_LIST, blob.size);
    put(sink, blob.bytes, blob.size);
}

static vy_status run(encoder *self) {
    vy_snapshot_header header = {.size = self->size, .version = VY_SNAPSHOT_VERSION};
    memcpy(header.magic, VY_SNAPSHOT_MAGIC, sizeof header.magic);
    self->written = self->crc = 0;
    put(&self->sink, &header, sizeof header);
    vy_status status = vy_writer_run(self->writer, &self->sink, self->problem);
    flush(self);
    emit(self, &(uint32_t){self->crc}, sizeof self->crc);
    return status;
}

/* Returns an encoder that knows its size. Close it even after a failure. */
static encoder *open_encoder(const vy_world *world, const vy_snapshot_options *options, vy_error *problem) {
    vy_writer *writer = NULL;
    encoder *self = NULL;
    if (vy_writer_create(world, options, &writer, problem) == VY_OK && vy_check_byte_order(problem) == VY_OK) {
        self = vy_allocate_zeroed(VY_MEMORY(world), sizeof *self);
        if (!self) vy_snapshot_no_memory(problem);
    }
    if (!self) {
        vy_writer_destroy(writer);
        return NULL;
    }
    self->sink = (vy_sink){put_open, put_close, put_optional, put_scalar, put_blob};
    self->writer = writer;
    self->problem = problem;
    vy_crc_prepare(&self->tables);
    if (run(self) == VY_OK && self->written > VY_SNAPSHOT_MAX_BYTES)
        vy_error_set(problem, VY_ERROR_LIMIT, NULL, "the snapshot would be past the limit of %d GiB",
                     VY_SNAPSHOT_MAX_GIB);
    self->size = self->written;
    return self;
}

static void close_encoder(const vy_world *world, encoder *self) {
    if (!self) return;
    vy_writer_destroy(self->writer);
    vy_release(VY_MEMORY(world), self);
}

vy_status vy_world_encode(const vy_world *world, const vy_snapshot_options *options, void **bytes, size_t *size,
                          vy_error *error) {
    if (bytes) *bytes = NULL;
    if (size) *size = 0;
    vy_error problem;
    encoder *self = open_encoder(bytes && size ? world : NULL, options, &problem);
    if (self && bytes && size && !problem.status) {
        const vy_allocator *allocator = vy_allocator_for_users(VY_MEMORY(world));
        self->memory = self->size <= SIZE_MAX / 2 ? vy_allocate(allocator, (size_t)self->size) : NULL;
        if ((self->memory ? run(self) : vy_snapshot_no_memory(&problem)) == VY_OK) {
            *bytes = self->memory;
            *size = (size_t)self->size;
        } else {
            vy_release(allocator, self->memory);
        }
    }
    close_encoder(world, self);
    return vy_snapshot_end(options, NULL, &problem, error);
}

void vy_world_free_encoded(const vy_world *world, void *bytes) {
    if (world) vy_release(vy_allocator_for_users(VY_MEMORY(world)), bytes);
}

static bool write_file(FILE *file, const void *user) {
    encoder *self = (encoder *)user;
    self->file = file;
    return run(self) == VY_OK;
}

vy_status vy_world_save(const vy_world *world, const char *path, const vy_snapshot_options *options, vy_error *error) {
    vy_error problem;
    encoder *self = open_encoder(path ? world : NULL, options, &problem);
    if (self && !problem.status && vy_file_replace(path, write_file, self) != VY_OK && !problem.status)
        vy_error_set(&problem, VY_ERROR_IO, NULL, "cannot save: %s", strerror(errno));
    close_encoder(world, self);
    return vy_snapshot_end(options, path, &problem, error);
}
