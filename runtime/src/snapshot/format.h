/* A snapshot is one tree of objects, lists and scalars, with two encodings: binary and JSON. One writer gives the tree
 * to a sink and one reader takes it from an input, so both encodings hold the same and migrate alike. A key names a
 * member of an object; it is null inside a list or an array. docs/snapshots.md describes the tree. */
#ifndef VOLERY_SNAPSHOT_FORMAT_H
#define VOLERY_SNAPSHOT_FORMAT_H

#include "../core/bounded_list.h"
#include "../json/tree.h"
#include "volery/snapshot.h"

/* docs/snapshots.md states these. */
enum {
    VY_SNAPSHOT_VERSION = 3,
    VY_SNAPSHOT_MAX_GIB = 16,
    VY_SNAPSHOT_MAX_NAME = 4096,
    VY_SNAPSHOT_MAX_NAMES = 1 << 16, /* sections, watchers, hooks, or the values of one enum */
    VY_SNAPSHOT_MAX_FIELDS = 4096,
    VY_SNAPSHOT_MAX_DEPTH = 40,
    VY_SNAPSHOT_MAX_STRING = 1 << 24,
};

#define VY_SNAPSHOT_JSON_KEY "volery_snapshot"
#define VY_SNAPSHOT_TOO_NEW \
    "the snapshot has version %u of the format, and this Volery reads up to version %d; use a newer one"

#define VY_BUILTIN(KIND) (&vy_builtin_types[VY_KIND_##KIND])

/* A list says how long it is, and an array's length is known. */
typedef enum vy_group { VY_OBJECT, VY_LIST, VY_FIXED } vy_group;

typedef struct vy_blob {
    const char *bytes;
    size_t size;
} vy_blob;

/* After a failure the calls do nothing. */
typedef struct vy_sink vy_sink;
struct vy_sink {
    void (*open)(vy_sink *sink, const char *key, vy_group group, size_t count);
    void (*close)(vy_sink *sink, vy_group group);
    /* If it is present, its value follows under the same key. */
    void (*optional)(vy_sink *sink, const char *key, bool present);
    /* A bool, a number, a vector or an enum. */
    void (*scalar)(vy_sink *sink, const char *key, const vy_type *type, const void *value);
    void (*blob)(vy_sink *sink, const char *key, vy_blob blob, bool is_text);
};

/* After a failure the calls give zeroes and empty lists. */
typedef struct vy_input vy_input;
struct vy_input {
    /* Returns the length of a list. */
    size_t (*open)(vy_input *input, const char *key, vy_group group, size_t count);
    void (*close)(vy_input *input, vy_group group);
    bool (*optional)(vy_input *input, const char *key);
    void (*scalar)(vy_input *input, const char *key, const vy_type *type, void *value);
    /* Its bytes last until the next call. */
    vy_blob (*blob)(vy_input *input, const char *key, bool is_text);
    /* Places `error` at what was read last. May be null. */
    void (*locate)(vy_input *input);
    /* Refuses whatever follows the tree. */
    void (*finish)(vy_input *input);
    const char *file;
    size_t size; /* in bytes */
    vy_error error;
    uint32_t version; /* of the format */
};

/* Keeps the first failure. Returns false. */
bool vy_input_fail(vy_input *input, vy_status status, const char *format, ...) VY_PRINTF(3, 4);

/* writer.c. A writer holds what the hooks saved, so it gives the same tree each time. */
typedef struct vy_writer vy_writer;
vy_status vy_writer_create(const vy_world *world, const vy_snapshot_options *options, vy_writer **made,
                           vy_error *error);
vy_status vy_writer_run(vy_writer *writer, vy_sink *sink, vy_error *error);
void vy_writer_destroy(vy_writer *writer);

/* read.c. Replaces the world, or leaves it alone and sets `input->error`. */
void vy_snapshot_read(vy_world *world, vy_input *input, const vy_snapshot_options *options);

/* problem.c: what the public calls share. `problem` is never null. */
vy_status vy_snapshot_begin(const vy_world *world, const vy_snapshot_options *options, vy_error *problem);
/* Hands a failure to the user, with `file` if that is not null, and returns its status. */
vy_status vy_snapshot_end(const vy_snapshot_options *options, const char *file, vy_error *problem, vy_error *error);
vy_status vy_snapshot_no_memory(vy_error *problem);

#endif
