/* Says where in a file an error lies: its line, its column and its path of keys. Lines and columns count from 1, and a
 * column counts characters, not bytes. They are worked out only for an error, so a sound file pays nothing. */
#include "../core/assert.h"
#include "tree.h"

#include <stdio.h>
#include <string.h>

vy_json_excerpt vy_json_excerpt_of(const vy_json_tree *tree, uint32_t token) {
    VY_ASSERT(tree->tokens[token].kind != VY_JSON_ARRAY && tree->tokens[token].kind != VY_JSON_OBJECT);
    const vy_json_token *found = &tree->tokens[token];
    size_t quote = found->kind == VY_JSON_STRING;
    size_t length = found->size - 2 * quote;
    vy_json_excerpt excerpt = {""};
    vy_text_append(excerpt.text, sizeof excerpt.text - 3, tree->text + found->start + quote, length);
    if (strlen(excerpt.text) < length) vy_text_append(excerpt.text, sizeof excerpt.text, "...", 3);
    return excerpt;
}

static uint32_t count_lines(const char *text, uint32_t from, uint32_t to) {
    uint32_t count = 0;
    for (uint32_t i = from; i < to; i++) count += text[i] == '\n';
    return count;
}

static uint32_t count_characters(const char *text, uint32_t from, uint32_t to) {
    uint32_t count = 0;
    for (uint32_t i = from; i < to; i++) count += !vy_utf8_continues(text[i]) && text[i] != '\r';
    return count;
}

void vy_json_place_offset(vy_json_tree *tree, uint32_t offset, vy_error *error) {
    VY_ASSERT(offset <= tree->length);
    const char *text = tree->text;
    uint32_t last = tree->cursor.offset;
    /* Of each pair of counts, the one against the direction of travel is zero. */
    uint32_t lines = tree->cursor.lines + count_lines(text, last, offset) - count_lines(text, offset, last);
    if (lines == tree->cursor.lines) {
        tree->cursor.characters += count_characters(text, last, offset);
        tree->cursor.characters -= count_characters(text, offset, last);
    } else {
        uint32_t line_start = offset;
        while (line_start && text[line_start - 1] != '\n') line_start--;
        tree->cursor.characters = count_characters(text, line_start, offset);
    }
    tree->cursor.offset = offset;
    tree->cursor.lines = lines;
    error->line = lines + 1;
    error->column = tree->cursor.characters + 1;
}

static void append_path(const vy_json_tree *tree, uint32_t token, vy_error *error) {
    if (!token) return;
    uint32_t parent = tree->tokens[token].parent;
    append_path(tree, parent, error);
    char part[sizeof(vy_json_excerpt) + 1] = "";
    if (tree->tokens[parent].kind == VY_JSON_ARRAY) {
        (void)snprintf(part, sizeof part, "[%u]", (unsigned)tree->tokens[token].index);
    } else if (tree->tokens[parent].kind == VY_JSON_OBJECT) {
        vy_json_excerpt key = vy_json_excerpt_of(tree, token);
        (void)snprintf(part, sizeof part, "%s%s", parent ? "." : "", key.text);
    }
    vy_text_append(error->path, sizeof error->path, part, strlen(part));
}

void vy_json_place_token(vy_json_tree *tree, uint32_t token, vy_error *error) {
    VY_ASSERT(token < tree->count);
    error->file[0] = error->path[0] = '\0';
    if (tree->file) vy_text_append(error->file, sizeof error->file, tree->file, strlen(tree->file));
    append_path(tree, token, error);
    vy_json_place_offset(tree, tree->tokens[token].start, error);
}
