/* Reads tokens into memory, as a type table describes it. This is the reader's inside, which its own files and JSON
 * snapshots share. */
#ifndef VOLERY_JSON_READ_H
#define VOLERY_JSON_READ_H

#include "../core/bounded_list.h"
#include "owner.h"
#include "tree.h"

/* docs/json.md states these. */
enum {
    VY_JSON_MAX_VALUE_BYTES = 1 << 30,
    VY_JSON_MAX_BASE_BYTES = 1 << 30,
    VY_JSON_MAX_REPORTS = 100,
    VY_JSON_MAX_ASSET_DEPTH = 16,
    VY_JSON_MAX_ASSETS = 1 << 16,
};

/* A run: the state of one public call, shared by its file and all the assets that the file leads to. */
typedef struct vy_json_run {
    vy_json_options options;
    vy_error *first_error; /* or null */
    vy_status status;      /* of the first error */
    uint32_t errors;
    bool stopped;
    uint32_t asset_depth;
    uint64_t asset_visit; /* tells this run's failed assets from older ones, which deserve another try */
    uint64_t base_bytes;  /* the text of bases, counted at each use */
} vy_json_run;

/* One file of a run. */
typedef struct vy_json_reader {
    vy_json_run *run;
    vy_json_tree *tree;
    vy_json_owner *owner; /* of the strings and lists that are read */
    /* Takes `state` fields, the strings "NaN", "Infinity" and "-Infinity", and an enum's number. Skips @required,
     * ranges, @normalize and initialisers. */
    bool lossless;
    /* The value is merged from a file and its bases, so @required and initialisers wait until all have been read. */
    bool merging;
    bool failed;
    uint32_t warnings;
    const struct vy_json_names *names; /* of the `entities` that are being read, or null */
} vy_json_reader;

vy_json_run vy_json_begin(const vy_json_options *options, vy_error *error);

/* Whether a field has a JSON form. The writer leaves out just what the reader would ignore. */
static inline bool vy_json_has_field(const vy_field *field, bool lossless) {
    const vy_type *type = field->type;
    while (vy_type_embeds_element(type) || type->kind == VY_KIND_LIST) {
        type = type->element;
    }
    return type->kind != VY_KIND_OPAQUE && (lossless || !(field->flags & VY_FIELD_STATE));
}

/* Sets a value to its type's defaults. */
void vy_json_set_defaults(const vy_type *type, void *value);

/* Reads a token over `value`, which holds the defaults. `field`, or null, gives the bounds. Faults go to the run, and
 * set `reader->failed`. */
void vy_json_read(vy_json_reader *reader, uint32_t token, const vy_type *type, const vy_field *field, void *value);

/* Reads a whole tree into the value of a new `owner`, which is null if memory ran out. Returns the value, or frees it
 * and returns null. */
void *vy_json_read_tree(vy_json_run *run, vy_json_tree *tree, const vy_type *type, vy_json_owner *owner);

/* Editors find a file's JSON Schema by this key. */
static inline bool vy_json_is_schema_key(const vy_json_tree *tree, uint32_t key) {
    return tree->tokens[key].parent == 0 && vy_json_spells(tree, key, "$schema", "", false);
}

/* The first key of that name, or 0 if there is none or the token is no object. */
static inline uint32_t vy_json_key(const vy_json_tree *tree, uint32_t object, const char *name) {
    if (tree->tokens[object].kind != VY_JSON_OBJECT) return 0;
    VY_JSON_EACH(tree, object, key) {
        if (vy_json_spells(tree, key, name, "", false)) return key;
    }
    return 0;
}

/* The parts of vy_json_read. */
void vy_json_read_scalar(vy_json_reader *reader, uint32_t token, const vy_type *type, const vy_field *field,
                         void *value);
void vy_json_normalise(float *parts, uint32_t count, bool quaternion);
const char *vy_json_read_string(vy_json_reader *reader, uint32_t token);
const void *vy_json_read_asset(vy_json_reader *reader, uint32_t token, const vy_type *type);
void vy_json_read_components(vy_json_reader *reader, uint32_t token, const vy_type *type, vy_components *set);
void vy_json_read_entities(vy_json_reader *reader, uint32_t token, const vy_type *type, vy_entity_list *list);
void vy_json_read_entity(vy_json_reader *reader, uint32_t token, const vy_field *field, vy_entity *entity);
void *vy_json_reader_allocate(vy_json_reader *reader, uint32_t token, size_t count, size_t size);

/* Errors and warnings, in report.c. */
void vy_json_raise(vy_json_run *run, const vy_error *error);
void vy_json_error(vy_json_reader *reader, uint32_t token, vy_status status, const char *format, ...) VY_PRINTF(4, 5);
/* Only the `report` callback hears a warning. */
void vy_json_warn(vy_json_reader *reader, uint32_t token, vy_status status, const char *format, ...) VY_PRINTF(4, 5);
void vy_json_wrong_type(vy_json_reader *reader, uint32_t token, const char *wanted);
/* Refuses a token that is not the object or the array that `kind` asks for. */
bool vy_json_has_kind(vy_json_reader *reader, uint32_t token, vy_json_kind kind);
/* Refuses an object that leaves out this field of `type`, if it is @required. */
void vy_json_field_absent(vy_json_reader *reader, uint32_t object, const vy_type *type, const vy_field *field);
void vy_json_duplicate(vy_json_reader *reader, uint32_t key, uint32_t earlier_key);
/* Warns that a key of a struct or vector is ignored. */
void vy_json_ignore_key(vy_json_reader *reader, uint32_t key, const vy_type *type, const char *const *parts);
/* Refuses a name that an enum or a `components` type lacks. */
void vy_json_unknown_name(vy_json_reader *reader, uint32_t token, const vy_type *type);
/* Refuses a name that no entity of the list has. */
void vy_json_unknown_entity(vy_json_reader *reader, uint32_t token, vy_entity_list list);
/* Passes over a value, which must still be sound JSON. */
void vy_json_skip(vy_json_reader *reader, uint32_t token);

#endif
