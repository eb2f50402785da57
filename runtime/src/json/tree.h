/* A JSON text, fully validated, as a flat tree of tokens. Nothing here knows a schema. */
#ifndef VOLERY_JSON_TREE_H
#define VOLERY_JSON_TREE_H

#include "../core/error.h"

/* docs/json.md states these. */
enum {
    VY_JSON_MAX_BYTES = 512 << 20,
    VY_JSON_MAX_TOKENS = 1 << 25,
    VY_JSON_MAX_DEPTH = 128,
    VY_JSON_MAX_STRING = 1 << 20,
};

typedef enum vy_json_kind {
    VY_JSON_NULL,
    VY_JSON_FALSE,
    VY_JSON_TRUE,
    VY_JSON_NUMBER,
    VY_JSON_STRING,
    VY_JSON_ARRAY,
    VY_JSON_OBJECT,
} vy_json_kind;

/* Tokens are in the order of the text, and token 0 is the root. A container's first child follows it. An object's
 * children are its keys, and the one child of a key is its value. */
typedef struct vy_json_token {
    uint32_t start;  /* in the text; a string starts at its quote */
    uint32_t size;   /* the children of a container, or else bytes, quotes included */
    uint32_t next;   /* the first token after all its descendants */
    uint32_t parent; /* 0 for the root too */
    uint32_t kind : 3;
    uint32_t index : 29; /* in its container */
} vy_json_token;

typedef struct vy_json_tree {
    const char *file;
    const char *text; /* after any byte order mark */
    uint32_t length;
    vy_json_token *tokens;
    uint32_t count;
    char *owned_text;
    vy_allocator allocator;
    struct {
        uint32_t offset, lines, characters;
    } cursor; /* the last place located, so that the next costs only the distance between them */
} vy_json_tree;

/* The tree borrows `file` and `text`. On failure `error` is filled in, and there is nothing to free. */
vy_status vy_json_tree_parse(vy_json_tree *tree, const char *file, const char *text, size_t length, bool strict,
                             const vy_allocator *allocator, vy_error *error);
vy_status vy_json_tree_load(vy_json_tree *tree, const char *file, bool strict, const vy_allocator *allocator,
                            vy_error *error);
void vy_json_tree_free(vy_json_tree *tree);

/* Loops over the elements of an array or the keys of an object. */
#define VY_JSON_EACH(tree, container, child)                                         \
    for (uint32_t child = (container) + 1; (child) < (tree)->tokens[container].next; \
         (child) = (tree)->tokens[child].next)

/* Whether a string token spells `name` and then `suffix`. */
bool vy_json_spells(const vy_json_tree *tree, uint32_t token, const char *name, const char *suffix, bool ignore_case);

/* Unescapes a string token, and ends it with a NUL. `text` needs as many bytes as the token. Returns the length. */
size_t vy_json_unescape(const vy_json_tree *tree, uint32_t token, char *text);

/* A scalar as it is written, less a string's quotes, and cut short enough for a message. */
typedef struct vy_json_excerpt {
    char text[80];
} vy_json_excerpt;
vy_json_excerpt vy_json_excerpt_of(const vy_json_tree *tree, uint32_t token);

/* Set the line and column of `error`; the second also its file and path. */
void vy_json_place_offset(vy_json_tree *tree, uint32_t offset, vy_error *error);
void vy_json_place_token(vy_json_tree *tree, uint32_t token, vy_error *error);

/* The bytes of the UTF-8 character at `text`, or 0 if it is malformed. */
size_t vy_utf8_length(const char *text, size_t available);

/* Checks all that jsmn does not. Sets `tree->count`. */
vy_status vy_json_validate(vy_json_tree *tree, bool strict, bool *has_comments, vy_error *error);

#endif
