/* Paths, and lists of them. */
#ifndef DRONESHOW_SHOW_PATHS_H
#define DRONESHOW_SHOW_PATHS_H

#include <stdbool.h>
#include <stddef.h>

/* Starts as all zero. */
typedef struct ds_paths {
    char **items;
    size_t count;
} ds_paths;

/* Adds `path` as seen from `folder`, and returns that; null when memory runs out. */
const char *ds_paths_add(ds_paths *paths, const char *folder, const char *path);

/* Adds a folder's JSON files, in order of name. On failure errno has the cause. */
bool ds_paths_add_json_files(ds_paths *paths, const char *folder);

void ds_paths_free(ds_paths *paths);

bool ds_path_is_json(const char *path);
bool ds_path_exists(const char *path);
bool ds_path_is_folder(const char *path);
bool ds_path_same_file(const char *a, const char *b);

#endif
