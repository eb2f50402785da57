/* What the JSON tests share. */
#ifndef VOLERY_TESTS_JSON_SUPPORT_H
#define VOLERY_TESTS_JSON_SUPPORT_H

#include "harness.h"
#include "json_tables.h"

#include <stdio.h>
#include <string.h>

#define JSON(...) #__VA_ARGS__

/* Keeps the first few reports, formatted, and counts them all. */
typedef struct reports {
    size_t warnings, errors;
    char lines[8][400];
} reports;

static inline void collect(void *user, vy_log_level level, const vy_error *problem) {
    reports *heard = user;
    size_t index = heard->warnings + heard->errors;
    ++*(level == VY_LOG_ERROR ? &heard->errors : &heard->warnings);
    if (index >= sizeof heard->lines / sizeof *heard->lines) return;
    vy_error_format(problem, level == VY_LOG_ERROR ? "error" : "warning", heard->lines[index], sizeof *heard->lines);
}

static inline bool contains(const char *text, const char *part) {
    if (strstr(text, part)) return true;
    printf("\n  wanted: %s\n      in: %s\n", part, text);
    return false;
}

static inline void *parse_ok(const vy_type *type, const char *text, const vy_json_options *options) {
    void *value = NULL;
    vy_error error;
    if (vy_json_parse(type, text, strlen(text), options, &value, &error)) printf("\n  %s: %s\n", text, error.message);
    REQUIRE(value);
    return value;
}

#endif
