/* What the parts of the writer share. */
#ifndef VOLERY_SNAPSHOT_WRITER_H
#define VOLERY_SNAPSHOT_WRITER_H

#include "layout.h"

typedef struct vy_stand_ins {
    struct vy_numbered *slots;
    size_t capacity;
    uint32_t count;
    vy_shared *sought;
} vy_stand_ins;

struct vy_writer {
    const vy_world *world;
    vy_snapshot_options options;
    vy_layout layout;
    vy_type sections, watchers; /* enums of their names */
    uint32_t *numbers;          /* of each section among those that are saved */
    uint32_t *watcher_queries;
    const vy_section **in_table;
    vy_blob *hook_bytes;
    char *value;
    vy_entities list;
    vy_stand_ins stand_ins;
    const void *checked_asset; /* the last, since neighbours often have the same */
    vy_sink *sink;
    vy_error error;
};

/* put.c */
void vy_put_value(vy_writer *writer, const char *key, const vy_type *type, const void *value);
/* A section's shared fields or its own, into the object that is open. */
void vy_put_fields(vy_writer *writer, const vy_section *section, const vy_type *fields, const void *value);
void vy_put_name(vy_writer *writer, const char *key, const char *name);
void vy_put_schema(vy_writer *writer);
/* Opens a list that a reader would refuse if it were longer than `limit`. */
void vy_put_limited(vy_writer *writer, const char *key, size_t count, size_t limit);

/* stand_ins.c. The number of a key entry's opaque values, or 0 if they are null and always were. */
uint32_t vy_number_opaque(vy_writer *writer, const vy_component *component, const vy_shared *entry);

#define VY_PUT(writer, key, KIND, type, value) \
    (writer)->sink->scalar((writer)->sink, key, VY_BUILTIN(KIND), &(const type){value})

static inline void vy_put_open(vy_writer *writer, const char *key, vy_group group, size_t count) {
    writer->sink->open(writer->sink, key, group, count);
}

static inline void vy_put_close(vy_writer *writer, vy_group group) {
    writer->sink->close(writer->sink, group);
}

#endif
