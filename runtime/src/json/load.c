/* The public calls that read JSON: vy_json_parse, vy_json_load and vy_json_locate. Text goes through syntax.c (is it
 * JSON?), tree.c (tokens) and read.c (values). No token tree outlives a call, so values never point into the text. */
#include "base.h"
#include "read.h"

#include <string.h>

static vy_status parse_or_load(const vy_type *type, const char *path, const char *text, size_t length,
                               const vy_json_options *options, void **value, vy_error *error) {
    vy_json_run run = vy_json_begin(options, error);
    options = &run.options;
    vy_json_tree tree;
    vy_error problem;
    vy_status status = VY_ERROR_ARGUMENT;
    if (value) *value = NULL;
    if (!type || !value || (!path && !text)) {
        vy_error_set(&problem, status, path, "the type, the input and the place for the value cannot be null");
    } else if (path) {
        status = vy_json_tree_load(&tree, path, options->strict, &options->allocator, &problem);
    } else {
        status = vy_json_tree_parse(&tree, options->file, text, length, options->strict, &options->allocator, &problem);
    }
    if (status) {
        vy_json_raise(&run, &problem);
        return status;
    }
    *value = vy_json_read_tree(&run, &tree, type, vy_json_owner_create(&options->allocator, type->size));
    vy_json_tree_free(&tree);
    return run.status;
}

vy_status vy_json_parse(const vy_type *type, const char *text, size_t length, const vy_json_options *options,
                        void **value, vy_error *error) {
    return parse_or_load(type, NULL, length ? text : "", length, options, value, error);
}

vy_status vy_json_load(const vy_type *type, const char *path, const vy_json_options *options, void **value,
                       vy_error *error) {
    return parse_or_load(type, path, NULL, 0, options, value, error);
}

/* How far a path has led. `type` is null where the schema has nothing to say. */
typedef struct position {
    uint32_t value, shown;
    const vy_type *type;
} position;

static bool enter_element(const vy_json_tree *tree, position *at, const char *digits, size_t length) {
    if (tree->tokens[at->value].kind != VY_JSON_ARRAY || !length || strspn(digits, "0123456789") != length)
        return false;
    uint64_t index = 0;
    for (size_t i = 0; i < length && index <= UINT32_MAX; i++) index = index * 10 + (uint64_t)(digits[i] - '0');
    VY_JSON_EACH(tree, at->value, element) {
        if (tree->tokens[element].index != index) continue;
        *at = (position){.value = element, .shown = element, .type = at->type ? at->type->element : NULL};
        return true;
    }
    return false;
}

static bool enter_member(const vy_json_tree *tree, position *at, const char *part, size_t length) {
    if (tree->tokens[at->value].kind != VY_JSON_OBJECT) return false;
    char name[sizeof((vy_error){0}).path] = "";
    vy_text_append(name, sizeof name, part, length);
    const vy_type *outer = at->type;
    VY_JSON_EACH(tree, at->value, key) {
        bool in_set = outer && outer->kind == VY_KIND_COMPONENTS;
        const vy_component *component = in_set ? vy_json_find_component(tree, key, outer) : NULL;
        bool names_component = component && strcmp(component->type->name, name) == 0;
        if (!names_component && !vy_json_spells(tree, key, name, "", false)) continue;
        *at = (position){.value = key + 1, .shown = key, .type = component ? component->type : NULL};
        for (uint32_t i = 0; outer && outer->kind == VY_KIND_STRUCT && i < outer->count; i++) {
            if (strcmp(outer->fields[i].json_name, name) == 0) at->type = outer->fields[i].type;
        }
        return true;
    }
    return false;
}

static bool follow(const vy_json_tree *tree, position *at, const char *path) {
    while (*path) {
        while (at->type && at->type->kind == VY_KIND_OPTIONAL) at->type = at->type->element;
        bool indexed = *path == '[';
        path += indexed || *path == '.';
        size_t length = strcspn(path, indexed ? "]" : ".[");
        if (!(indexed ? enter_element : enter_member)(tree, at, path, length)) return false;
        path += length + (indexed && path[length]);
    }
    return true;
}

vy_status vy_json_locate(const vy_type *type, const char *path, const char *json_path, const vy_json_options *options,
                         vy_error *error) {
    if (!type || !path || !json_path || !error) return VY_ERROR_ARGUMENT;
    /* Built apart, since `path` and `json_path` may be those of `error`. */
    vy_error placed = {.status = error->status};
    memcpy(placed.message, error->message, sizeof placed.message);
    vy_text_append(placed.file, sizeof placed.file, path, strlen(path));
    vy_text_append(placed.path, sizeof placed.path, json_path, strlen(json_path));

    vy_json_tree tree;
    vy_error problem;
    vy_status status = vy_json_tree_load(&tree, path, false, options ? &options->allocator : NULL, &problem);
    if (!status) {
        position at = {.type = type};
        if (follow(&tree, &at, json_path)) {
            vy_json_place_token(&tree, at.shown, &placed);
        } else {
            vy_json_place_offset(&tree, tree.tokens[at.shown].start, &placed);
            status = VY_ERROR_MISSING;
        }
        vy_json_tree_free(&tree);
    }
    *error = placed;
    return status;
}
