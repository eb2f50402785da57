/* Reads and writes schema types as JSON. Generated code wraps these in typed functions. */
#ifndef VOLERY_JSON_H
#define VOLERY_JSON_H

#include "volery/types.h"

VY_BEGIN_C

/* Loads each file that an `asset<T>` field names, once. It must outlive the values and worlds that refer to them, and
 * serves one thread at a time. */
typedef struct vy_assets vy_assets;

/* Null options, or a zero member, mean the default. */
typedef struct vy_json_options {
    const char *file; /* names the text in errors */
    bool strict;      /* refuse comments and a byte order mark */
    vy_assets *assets;
    vy_allocator allocator;
    /* Hears of every warning and every error. With it, reading goes on past an error to find the others. */
    void (*report)(void *user, vy_log_level level, const vy_error *problem);
    void *user;
    /* For checks of your own: if reading went on to the end, there is a value even after an error. Its parts that had
     * errors are safe to read, but hold anything. */
    bool keep_faulty;
} vy_json_options;

/* On success `*value` is a new value of `type`, which owns its strings and lists; free it with vy_json_free. On failure
 * it is null, and `error`, if given, holds the first error. */
VY_API vy_status vy_json_parse(const vy_type *type, const char *text, size_t length, const vy_json_options *options,
                               void **value, vy_error *error);
VY_API vy_status vy_json_load(const vy_type *type, const char *path, const vy_json_options *options, void **value,
                              vy_error *error);

/* Places a problem of your own. Sets the file, path, line and column of `error` to those of `json_path`, such as
 * "sequences[3].components.Boids", in a file that holds a `type`, and leaves its status and message alone. Where the
 * file lacks the path, the result is VY_ERROR_MISSING and the position is that of the last part that it has. */
VY_API vy_status vy_json_locate(const vy_type *type, const char *path, const char *json_path,
                                const vy_json_options *options, vy_error *error);

/* On success `*text` is a new string; free it with vy_json_free. What JSON cannot hold, such as a NaN, a string that is
 * not UTF-8 or an asset with no path, is VY_ERROR_RANGE. Bounds are not checked, so reading may refuse the text. */
VY_API vy_status vy_json_write(const vy_type *type, const void *value, const vy_json_options *options, char **text);

VY_API void vy_json_free(void *value_or_text);

/* Paths in asset fields are relative to `root`. Returns null when memory runs out. */
VY_API vy_assets *vy_assets_create(const char *root, const vy_allocator *allocator);
VY_API void vy_assets_destroy(vy_assets *assets);
VY_API vy_status vy_assets_load(vy_assets *assets, const vy_type *type, const char *path,
                                const vy_json_options *options, const void **asset, vy_error *error);
/* The path as its field spelled it; "" for null, and for a document that no vy_assets loaded. */
VY_API const char *vy_asset_path(const void *asset);
/* The files that it has loaded or tried to, from index 0, as paths that open; null after the last. */
VY_API const char *vy_assets_file(const vy_assets *assets, size_t index);

VY_END_C
#endif
