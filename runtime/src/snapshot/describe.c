/* Reads a snapshot's description of its schema. Each field that it accepts takes a byte at least, so the work of
 * reading values is in proportion to the snapshot's size. */
#include "reader.h"

static const char *get_name(vy_reader *reader, const char *key) {
    const char *text = vy_get_text(reader, key, VY_SNAPSHOT_MAX_NAME);
    size_t size = strlen(text) + 1;
    for (size_t at = 0; at + 1 < size; at++) {
        if (text[at] < ' ' || text[at] > '~')
            vy_input_fail(reader->input, VY_ERROR_SYNTAX, "a name is not plain ASCII");
    }
    char *name = vy_reader_allocate(reader, size, 1);
    return name ? memcpy(name, text, size) : "";
}

static vy_type enum_of(const char *what, const char **names, size_t count) {
    return (vy_type){.kind = VY_KIND_ENUM,
                     .name = what,
                     .size = sizeof(uint32_t),
                     .count = names ? (uint32_t)count : 0,
                     .enumerators = names};
}

static vy_type get_names(vy_reader *reader, const char *key, const char *what) {
    size_t count = vy_get_limited(reader, key, VY_SNAPSHOT_MAX_NAMES);
    const char **names = vy_reader_allocate(reader, count, sizeof *names);
    for (size_t k = 0; names && k < count; k++) names[k] = get_name(reader, NULL);
    vy_get_close(reader, VY_LIST);
    return enum_of(what, names, count);
}

static void get_type(vy_reader *reader, vy_stored *stored, uint32_t depth);

static void require_content(vy_reader *reader, const vy_stored *stored) {
    bool has_parts = stored->type.kind == VY_KIND_STRUCT || stored->type.kind == VY_KIND_ARRAY;
    if (has_parts && !stored->type.count) vy_refuse(reader, stored, VY_ERROR_SYNTAX, "the field holds nothing");
}

static void get_fields(vy_reader *reader, const char *key, vy_stored *stored, uint32_t depth) {
    size_t count = vy_get_limited(reader, key, VY_SNAPSHOT_MAX_FIELDS);
    stored->parts = vy_reader_allocate(reader, count, sizeof *stored->parts);
    stored->type = (vy_type){.kind = VY_KIND_STRUCT, .count = (uint32_t)count};
    for (size_t k = 0; stored->parts && k < count && vy_sound(reader); k++) {
        vy_stored *field = &stored->parts[k];
        vy_get_open(reader, NULL, VY_OBJECT);
        *field = (vy_stored){.name = get_name(reader, "name"), .parent = stored};
        get_type(reader, field, depth + 1);
        require_content(reader, field);
        vy_get_close(reader, VY_OBJECT);
    }
    vy_get_close(reader, VY_LIST);
}

static void get_element(vy_reader *reader, vy_stored *stored, uint32_t depth) {
    stored->parts = vy_reader_allocate(reader, 1, sizeof *stored->parts);
    if (!stored->parts) return;
    stored->parts->parent = stored;
    vy_get_open(reader, "of", VY_OBJECT);
    get_type(reader, stored->parts, depth + 1);
    if (stored->type.kind != VY_KIND_OPTIONAL || stored->parts->type.kind == VY_KIND_ARRAY)
        require_content(reader, stored->parts);
    if (stored->type.kind == VY_KIND_OPTIONAL && stored->parts->type.kind == VY_KIND_OPTIONAL)
        vy_refuse(reader, stored, VY_ERROR_SYNTAX, "the field is optional twice over");
    vy_get_close(reader, VY_OBJECT);
}

static void get_type(vy_reader *reader, vy_stored *stored, uint32_t depth) {
    uint32_t number = 0;
    if (depth > VY_SNAPSHOT_MAX_DEPTH)
        vy_refuse(reader, stored, VY_ERROR_LIMIT, "types nest deeper than the limit of %d", VY_SNAPSHOT_MAX_DEPTH);
    if (!vy_get_choice(reader, "type", &vy_saved_kinds, &number)) return;
    vy_kind kind = vy_kind_by_number[number];
    stored->type = kind < VY_KIND_OPAQUE ? vy_builtin_types[kind] : (vy_type){.kind = kind};
    if (kind == VY_KIND_ENUM) stored->type = get_names(reader, "values", "value");
    if (kind == VY_KIND_STRUCT) get_fields(reader, "fields", stored, depth);
    if (kind == VY_KIND_ARRAY) stored->type.count = (uint32_t)vy_get_integer(reader, "length", VY_BUILTIN(U32));
    if (vy_type_embeds_element(&stored->type)) get_element(reader, stored, depth);
}

static void get_section(vy_reader *reader, vy_stored_section *section) {
    uint32_t kind = 0;
    vy_get_open(reader, NULL, VY_OBJECT);
    section->shared.name = section->own.name = get_name(reader, "name");
    if (vy_get_choice(reader, "kind", &vy_section_kinds, &kind)) section->kind = (vy_section_kind)kind;
    section->dated = vy_get_integer(reader, "dated", VY_BUILTIN(BOOL));
    get_fields(reader, "shared", &section->shared, 0);
    get_fields(reader, "fields", &section->own, 0);
    vy_get_close(reader, VY_OBJECT);
    if (section->kind == VY_SECTION_INDEX) require_content(reader, &section->own);
    if (section->kind != VY_SECTION_TABLE && section->shared.type.count)
        vy_refuse(reader, &section->own, VY_ERROR_SYNTAX, "only Table storage has shared fields");
}

static void check_schema_name(vy_reader *reader, const char *name) {
    const char *ours = reader->live->directory.schema->name, *former = reader->options.schema_was;
    if (strcmp(name, ours) != 0 && !(former && strcmp(name, former) == 0))
        vy_input_fail(reader->input, VY_ERROR_TYPE, "this is a snapshot of the schema `%s`, not of `%s`", name, ours);
}

void vy_get_schema(vy_reader *reader) {
    vy_get_open(reader, "schema", VY_OBJECT);
    check_schema_name(reader, get_name(reader, "name"));
    size_t count = vy_get_limited(reader, "sections", VY_SNAPSHOT_MAX_NAMES);
    reader->sections = vy_reader_allocate(reader, count, sizeof *reader->sections);
    const char **names = vy_reader_allocate(reader, count, sizeof *names);
    for (size_t k = 0; names && k < count && vy_sound(reader); k++) {
        get_section(reader, &reader->sections[k]);
        names[k] = reader->sections[k].own.name;
    }
    reader->section_names = enum_of("section", names, count);
    vy_get_close(reader, VY_LIST);
    reader->watchers = get_names(reader, "watchers", "watcher");
    vy_get_close(reader, VY_OBJECT);
}
