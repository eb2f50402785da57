/* Any bytes must be refused with a place, or give a value whose text reads back as the same text.
 *
 * A form feed ends the document. The parts after it are the files `a`, `b` and so on, for bases and assets. */
#include "../runtime/json_tables.h"

#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"
#include "core/error.h"

enum { FILES = 4 };

static struct {
    const char *text;
    size_t length;
} parts[1 + FILES];

static vy_assets *assets;

static void require(bool condition) {
    if (!condition) abort();
}

/* The linker puts this in the place of vy_file_read, so that no input opens a real file. */
vy_status __wrap_vy_file_read(const char *path, size_t limit, const vy_allocator *allocator, char **text,
                              size_t *length, vy_error *error) {
    (void)limit;
    *text = NULL;
    int part = 1 + path[0] - 'a';
    if (part < 1 || part > FILES || path[1] || !parts[part].text)
        return vy_error_set(error, VY_ERROR_IO, path, "there is no such file");
    *length = parts[part].length;
    *text = vy_allocate(allocator, *length);
    require(*text);
    memcpy(*text, parts[part].text, *length);
    return VY_OK;
}

static void split(const char *text, size_t length) {
    memset(parts, 0, sizeof parts);
    for (int k = 0; text && k <= FILES; k++) {
        const char *end = memchr(text, '\f', length);
        parts[k].text = text;
        parts[k].length = end ? (size_t)(end - text) : length;
        length -= parts[k].length + (end != NULL);
        text = end ? end + 1 : NULL;
    }
}

static void check_report(void *user, vy_log_level level, const vy_error *problem) {
    *(bool *)user |= level == VY_LOG_ERROR;
    require(problem->status && problem->message[0] && (problem->line || problem->status == VY_ERROR_LIMIT));
}

static void check_round_trip(const void *value) {
    char *first = NULL;
    char *second = NULL;
    void *again = NULL;
    require(!vy_json_write(&sample_type, value, NULL, &first));
    require(!vy_json_parse(&sample_type, first, strlen(first), &(vy_json_options){.assets = assets, .strict = true},
                           &again, NULL));
    require(!vy_json_write(&sample_type, again, NULL, &second) && strcmp(first, second) == 0);
    vy_json_free(first);
    vy_json_free(second);
    vy_json_free(again);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    split((const char *)data, size);
    assets = vy_assets_create(NULL, NULL);
    bool heard_error = false;
    vy_json_options options = {.assets = assets, .report = check_report, .user = &heard_error};
    void *value = NULL;
    vy_status status = vy_json_parse(&sample_type, parts[0].text, parts[0].length, &options, &value, NULL);
    require(heard_error == (status != VY_OK) && heard_error == !value);
    if (value) check_round_trip(value);
    vy_json_free(value);

    /* This time the files are known, whether they loaded or failed. */
    options = (vy_json_options){.assets = assets, .strict = true};
    vy_status strict = vy_json_parse(&sample_type, parts[0].text, parts[0].length, &options, &value, NULL);
    require(strict == status || strict == VY_ERROR_SYNTAX);
    vy_json_free(value);
    vy_assets_destroy(assets);
    return 0;
}
