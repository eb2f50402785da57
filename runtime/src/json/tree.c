/* Turns text into the token tree with jsmn, and decodes its strings. syntax.c has accepted the text first, so nothing
 * here checks for its end. Comments are blanked in place, so each token keeps its line and column. */
#include "tree.h"

#include "../core/alloc.h"
#include "../core/assert.h"
#include "../core/file.h"

#include <string.h>

#define JSMN_STATIC
#define JSMN_PARENT_LINKS /* without them jsmn is quadratic */
#include <jsmn.h>

_Static_assert(sizeof(vy_json_token) == sizeof(jsmntok_t), "tokens are converted in place");

/* Continuation bytes become carriage returns, which no column counts, so every position stays as it was. */
static void blank(char *byte) {
    if (*byte != '\n' && *byte != '\r') *byte = (*byte & 0xc0) == 0x80 ? '\r' : ' ';
}

/* The text is valid, so each string and block comment has its end. */
static void blank_comments(char *at, const char *end) {
    while (at < end) {
        if (*at == '"') {
            for (at++; *at != '"'; at++) at += *at == '\\';
            at++;
        } else if (*at != '/') {
            at++;
        } else if (at[1] == '/') {
            while (at < end && *at != '\n' && *at != '\r') blank(at++);
        } else {
            const char *close = at + 2;
            while (close[0] != '*' || close[1] != '/') close++;
            while (at < close + 2) blank(at++);
        }
    }
}

static bool remove_comments(vy_json_tree *tree) {
    if (!tree->owned_text) {
        tree->owned_text = vy_allocate(&tree->allocator, tree->length);
        if (!tree->owned_text) return false;
        tree->text = memcpy(tree->owned_text, tree->text, tree->length);
    }
    blank_comments(tree->owned_text + (tree->text - tree->owned_text), tree->text + tree->length);
    return true;
}

static vy_json_kind kind_of(char first) {
    switch (first) {
    case '{': return VY_JSON_OBJECT;
    case '[': return VY_JSON_ARRAY;
    case '"': return VY_JSON_STRING;
    case 't': return VY_JSON_TRUE;
    case 'f': return VY_JSON_FALSE;
    case 'n': return VY_JSON_NULL;
    default: return VY_JSON_NUMBER;
    }
}

static void convert_tokens(vy_json_tree *tree) {
    vy_json_token *tokens = tree->tokens;
    for (uint32_t i = 0; i < tree->count; i++) {
        jsmntok_t raw;
        memcpy(&raw, &tokens[i], sizeof raw);
        int quote = raw.type == JSMN_STRING;
        vy_json_token token = {.start = (uint32_t)(raw.start - quote), .next = i + 1};
        token.kind = kind_of(tree->text[token.start]);
        if (token.kind < VY_JSON_ARRAY) token.size = (uint32_t)(raw.end + quote) - token.start;
        if (i) {
            token.parent = (uint32_t)raw.parent;
            VY_ASSERT(token.parent < i);
            if (tokens[token.parent].kind >= VY_JSON_ARRAY) token.index = tokens[token.parent].size++;
        }
        memcpy(&tokens[i], &token, sizeof token);
    }
    VY_ASSERT(tree->count > 0);
    for (uint32_t i = tree->count - 1; i > 0; i--) {
        vy_json_token *parent = &tokens[tokens[i].parent];
        if (parent->next < tokens[i].next) parent->next = tokens[i].next;
    }
}

static vy_status tokenise(vy_json_tree *tree, bool strict, vy_error *error) {
    bool has_comments = false;
    vy_status status = vy_json_validate(tree, strict, &has_comments, error);
    if (status) return status;
    void *tokens = NULL;
    if (!has_comments || remove_comments(tree)) tokens = vy_allocate(&tree->allocator, tree->count * sizeof(jsmntok_t));
    if (!tokens) return vy_error_set(error, VY_ERROR_MEMORY, tree->file, "out of memory");
    tree->tokens = tokens;
    jsmn_parser parser;
    jsmn_init(&parser);
    if (jsmn_parse(&parser, tree->text, tree->length, tokens, tree->count) != (int)tree->count) {
        return vy_error_set(error, VY_ERROR_SYNTAX, tree->file, "the text could not be split into tokens");
    }
    convert_tokens(tree);
    return VY_OK;
}

static vy_status build(vy_json_tree *tree, size_t length, bool strict, const vy_allocator *allocator, vy_error *error) {
    if (allocator) tree->allocator = *allocator;
    tree->length = (uint32_t)length;
    vy_status status = tokenise(tree, strict, error);
    if (status) vy_json_tree_free(tree);
    return status;
}

vy_status vy_json_tree_parse(vy_json_tree *tree, const char *file, const char *text, size_t length, bool strict,
                             const vy_allocator *allocator, vy_error *error) {
    *tree = (vy_json_tree){.file = file, .text = text ? text : ""};
    if (length > VY_JSON_MAX_BYTES) {
        return vy_error_set(error, VY_ERROR_LIMIT, file, "the text is larger than the limit of %d MiB",
                            VY_JSON_MAX_BYTES >> 20);
    }
    return build(tree, length, strict, allocator, error);
}

vy_status vy_json_tree_load(vy_json_tree *tree, const char *file, bool strict, const vy_allocator *allocator,
                            vy_error *error) {
    *tree = (vy_json_tree){.file = file};
    size_t length = 0;
    vy_status status = vy_file_read(file, VY_JSON_MAX_BYTES, allocator, &tree->owned_text, &length, error);
    if (status) return status;
    tree->text = tree->owned_text;
    return build(tree, length, strict, allocator, error);
}

void vy_json_tree_free(vy_json_tree *tree) {
    vy_release(&tree->allocator, tree->tokens);
    vy_release(&tree->allocator, tree->owned_text);
    *tree = (vy_json_tree){0};
}

static uint32_t hex4(const char *digits) {
    uint32_t value = 0;
    for (int i = 0; i < 4; i++) value = value * 16 + (uint32_t)((digits[i] & 15) + (digits[i] > '9' ? 9 : 0));
    return value;
}

/* Decodes the byte or escape at `*at` into one to four bytes, and moves past it. */
static size_t decode(const char **at, char *bytes) {
    static const char letters[] = "\"\\/bfnrt";
    static const char meanings[] = "\"\\/\b\f\n\r\t";
    const char *from = *at;
    if (from[0] != '\\') {
        bytes[0] = *(*at)++;
        return 1;
    }
    if (from[1] != 'u') {
        *at += 2;
        bytes[0] = meanings[strchr(letters, from[1]) - letters];
        return 1;
    }
    uint32_t code = hex4(from + 2);
    *at += 6;
    if (code >= 0xd800 && code < 0xdc00) {
        code = 0x10000 + ((code - 0xd800) << 10) + (hex4(from + 8) - 0xdc00);
        *at += 6;
    }
    static const unsigned char leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--, code >>= 6) bytes[i] = (char)(0x80 | (code & 0x3f));
    bytes[0] = (char)(leads[length] | code);
    return length;
}

size_t vy_json_unescape(const vy_json_tree *tree, uint32_t token, char *text) {
    VY_ASSERT(tree->tokens[token].kind == VY_JSON_STRING);
    size_t length = 0;
    for (const char *at = tree->text + tree->tokens[token].start + 1; *at != '"';) length += decode(&at, text + length);
    text[length] = '\0';
    return length;
}

static int lower(char c) {
    return c >= 'A' && c <= 'Z' ? c | 0x20 : c;
}

bool vy_json_spells(const vy_json_tree *tree, uint32_t token, const char *name, const char *suffix, bool ignore_case) {
    VY_ASSERT(tree->tokens[token].kind == VY_JSON_STRING);
    for (const char *at = tree->text + tree->tokens[token].start + 1; *at != '"';) {
        char bytes[4];
        size_t length = decode(&at, bytes);
        for (size_t i = 0; i < length; i++) {
            char wanted = *(*name ? name++ : suffix++);
            if (!wanted || (wanted != bytes[i] && !(ignore_case && lower(wanted) == lower(bytes[i])))) return false;
        }
    }
    return !*name && !*suffix;
}
