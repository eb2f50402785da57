/* What the parts of the reader share. It fills a new world, which takes the old one's place only if all went well. */
#ifndef VOLERY_SNAPSHOT_READER_H
#define VOLERY_SNAPSHOT_READER_H

#include "layout.h"

/* A field or an element as the snapshot describes it, and what becomes of it. */
typedef struct vy_stored vy_stored;
struct vy_stored {
    const char *name; /* null for an element */
    const vy_stored *parent;
    vy_type type;          /* its kind, size, count and enumerators */
    vy_stored *parts;      /* the fields, or the element */
    const vy_type *target; /* null if it is dropped */
    const vy_field *field; /* that it becomes; null for an element */
    uint32_t offset;
    uint32_t *renumbered; /* of an enum that changed: each value's new number, or UINT32_MAX */
};

typedef struct vy_stored_section {
    vy_stored shared, own; /* both have its name */
    vy_section_kind kind;
    bool dated;               /* once for a table, or for the scene */
    bool rows_dated;          /* each row has a creation time, and the target keeps it */
    const vy_section *target; /* null if it is dropped */
    size_t last_table;        /* that named it, from 1 */
} vy_stored_section;

typedef struct vy_reader {
    vy_input *input;
    vy_snapshot_options options;
    vy_world *live; /* which keeps its strings, so new ones are interned there */
    vy_world *world;
    vy_layout layout;
    vy_stored_section *sections;
    vy_type section_names, watchers; /* enums */
    char *value;
    vy_bytes text, key;
    vy_json_options asset_options;
} vy_reader;

/* describe.c */
void vy_get_schema(vy_reader *reader);

/* migrate.c. Gives each stored section and field its target. */
void vy_migrate(vy_reader *reader);
/* Whether the compiler made it, so that users need not hear of its loss. */
static inline bool vy_name_is_internal(const char *name) {
    return *name == VY_CARRIED || strchr(name, '(');
}

/* get.c */
/* Reads the fields of a struct from the object that is open. `value` holds the defaults, and is null to drop them. */
void vy_get_fields(vy_reader *reader, const vy_stored *stored, char *value);
/* Reads a section's fields over its defaults, into `reader->value`. */
void vy_get_section(vy_reader *reader, const vy_stored_section *section, const vy_stored *fields);
/* It lasts until the next call. */
const char *vy_get_text(vy_reader *reader, const char *key, size_t limit);
uint64_t vy_get_integer(vy_reader *reader, const char *key, const vy_type *type);
double vy_get_real(vy_reader *reader, const char *key);
/* False if it is none of the enum's values. */
bool vy_get_choice(vy_reader *reader, const char *key, const vy_type *names, uint32_t *choice);
size_t vy_get_limited(vy_reader *reader, const char *key, size_t limit);
/* Zeroed memory that lasts as long as the reader; null, and a failure, if there is none. */
void *vy_reader_allocate(vy_reader *reader, size_t count, size_t size);
/* These name a field, or with null nothing. */
bool vy_refuse(vy_reader *reader, const vy_stored *at, vy_status status, const char *format, ...) VY_PRINTF(4, 5);
void vy_warn(vy_reader *reader, const vy_stored *at, const char *format, ...) VY_PRINTF(3, 4);

/* ranges.c. `value` is a scalar of the target's type. */
void vy_check_range(vy_reader *reader, const vy_stored *stored, const void *value);
bool vy_check_asset_path(vy_reader *reader, const vy_stored *stored, const char *path);

/* tables.c */
void vy_get_entities(vy_reader *reader);
/* Reads an id that must be alive. Null after a failure. */
vy_entity vy_get_living(vy_reader *reader, const char *key);

/* stores.c */
void vy_get_stores(vy_reader *reader);
/* With the world's own strings, in the reader's `value`. Null after a failure. */
const void *vy_reader_defaults(vy_reader *reader, const vy_component *component);
void vy_bring_new_requirements(vy_reader *reader);

#define VY_ENTITY_FORMAT "%uv%u"
#define VY_ENTITY_PARTS(entity) (unsigned)((entity)&UINT32_MAX), (unsigned)((entity) >> 32)

static inline bool vy_sound(const vy_reader *reader) {
    return reader->input->error.status == VY_OK;
}

/* Fails unless an allocation `succeeded`. */
static inline bool vy_fits(vy_reader *reader, bool succeeded) {
    if (!succeeded) vy_input_fail(reader->input, VY_ERROR_MEMORY, "out of memory");
    return succeeded;
}

static inline size_t vy_get_open(vy_reader *reader, const char *key, vy_group group) {
    return reader->input->open(reader->input, key, group, 0);
}

static inline void vy_get_close(vy_reader *reader, vy_group group) {
    reader->input->close(reader->input, group);
}

#endif
