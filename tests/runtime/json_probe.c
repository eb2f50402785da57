/* Lets test_json.py drive the reader, in the environment's locale.
 *
 *     json_probe FILE   loads a formation, and prints its count and its last point
 *     json_probe TYPE - answers each line of hex on stdin: `!` for a refusal, or else the value, written out again.
 *                       TYPE is a built-in, whose bits come first, or `any` for a strict parse with no type. */
#define _POSIX_C_SOURCE 200809L

#include "json_tables.h"

#include "json/number.h"
#include "json/read.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_hex(const void *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) printf("%02x", ((const unsigned char *)bytes)[i]);
}

/* JSON in which each string is the hex of its bytes. */
static void print_token(const vy_json_tree *tree, uint32_t index) {
    const vy_json_token *token = &tree->tokens[index];
    if (token->kind >= VY_JSON_ARRAY) {
        bool object = token->kind == VY_JSON_OBJECT;
        putchar(object ? '{' : '[');
        VY_JSON_EACH(tree, index, child) {
            if (tree->tokens[child].index) putchar(',');
            print_token(tree, child);
            if (!object) continue;
            putchar(':');
            print_token(tree, child + 1);
        }
        putchar(object ? '}' : ']');
    } else if (token->kind == VY_JSON_STRING) {
        char *text = malloc(token->size);
        putchar('"');
        print_hex(text, vy_json_unescape(tree, index, text));
        putchar('"');
        free(text);
    } else if (token->kind == VY_JSON_NUMBER) {
        double number = vy_json_parse_double(tree->text + token->start, token->size);
        vy_json_number text = vy_json_format_real(number, false);
        printf("%s", text.text);
    } else {
        printf("%s", token->kind == VY_JSON_NULL ? "null" : token->kind == VY_JSON_TRUE ? "true" : "false");
    }
}

static void answer_any(const char *text, size_t length) {
    void *value = NULL;
    vy_json_tree tree;
    vy_error error;
    if (vy_json_parse(BUILTIN(OPAQUE), text, length, &(vy_json_options){.strict = true}, &value, NULL) ||
        vy_json_tree_parse(&tree, NULL, text, length, true, NULL, &error)) {
        putchar('!');
    } else {
        print_token(&tree, 0);
        vy_json_tree_free(&tree);
    }
    putchar('\n');
    vy_json_free(value);
}

static void answer_typed(const vy_type *type, const char *text, size_t length) {
    void *value = NULL;
    char *written = NULL;
    if (vy_json_parse(type, text, length, NULL, &value, NULL) || vy_json_write(type, value, NULL, &written)) {
        puts("!");
    } else {
        print_hex(value, type->size);
        printf(" %s", written);
    }
    vy_json_free(written);
    vy_json_free(value);
}

static int load_formation(const char *path) {
    void *value = NULL;
    vy_error error;
    if (vy_json_load(&shape_type, path, NULL, &value, &error)) {
        puts(error.message);
        return 1;
    }
    vy_list points = ((const shape *)value)->points;
    const point *last = (const point *)points.items + points.count - 1;
    printf("%u %g %g\n", (unsigned)points.count, (double)last->position.z, (double)last->color.value.b);
    vy_json_free(value);
    return 0;
}

int main(int argc, char **argv) {
    if (argc == 2) return load_formation(argv[1]);
    if (argc != 3 || !setlocale(LC_ALL, "")) return 2;
    (void)fprintf(stderr, "%.1f", 0.5);
    const vy_type *type = NULL;
    for (int kind = 0; kind < VY_KIND_OPAQUE; kind++) {
        if (strcmp(vy_builtin_types[kind].name, argv[1]) == 0) type = &vy_builtin_types[kind];
    }
    static char line[1 << 22];
    while (fgets(line, sizeof line, stdin)) {
        size_t length = strlen(line) / 2;
        for (size_t i = 0; i < length; i++) line[i] = (char)strtol((char[]){line[2 * i], line[2 * i + 1], 0}, NULL, 16);
        if (type) {
            answer_typed(type, line, length);
        } else {
            answer_any(line, length);
        }
    }
    return 0;
}
