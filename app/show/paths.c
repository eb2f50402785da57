#include "show/paths.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "os/host.h"

const char *ds_paths_add(ds_paths *paths, const char *folder, const char *path) {
    if (os_root_length(path) || strcmp(folder, ".") == 0) folder = "";
    size_t size = strlen(folder) + strlen(path) + 2;
    char **items = realloc(paths->items, (paths->count + 1) * sizeof *items);
    if (!items) return NULL;
    paths->items = items;
    char *joined = malloc(size);
    if (!joined) return NULL;
    snprintf(joined, size, "%s%s%s", folder, *folder && !os_ends_in_separator(folder) ? "/" : "", path);
    return items[paths->count++] = joined;
}

typedef struct listing {
    ds_paths *paths;
    const char *folder;
} listing;

/* Editors keep their locks and backups under names that start with a dot. */
static bool add_if_json(const char *name, void *user) {
    const listing *list = user;
    return name[0] == '.' || !ds_path_is_json(name) || ds_paths_add(list->paths, list->folder, name);
}

static int by_name(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool ds_paths_add_json_files(ds_paths *paths, const char *folder) {
    size_t first = paths->count;
    if (!os_list_folder(folder, add_if_json, &(listing){paths, folder})) return false;
    if (paths->count > first) qsort(paths->items + first, paths->count - first, sizeof *paths->items, by_name);
    return true;
}

void ds_paths_free(ds_paths *paths) {
    for (size_t k = 0; k < paths->count; k++) free(paths->items[k]);
    free(paths->items);
    *paths = (ds_paths){0};
}

bool ds_path_is_json(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ".json") == 0;
}

bool ds_path_exists(const char *path) {
    os_file_info info;
    return os_stat(path, &info);
}

bool ds_path_is_folder(const char *path) {
    os_file_info info;
    return os_stat(path, &info) && info.kind == OS_FOLDER;
}

bool ds_path_same_file(const char *a, const char *b) {
    os_file_info first;
    os_file_info second;
    return os_stat(a, &first) && os_stat(b, &second) && first.volume == second.volume && first.number == second.number;
}
