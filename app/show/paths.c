#include "show/paths.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

const char *ds_paths_add(ds_paths *paths, const char *folder, const char *path) {
    if (path[0] == '/' || strcmp(folder, ".") == 0) folder = "";
    size_t length = strlen(folder);
    size_t size = length + strlen(path) + 2;
    char **items = realloc(paths->items, (paths->count + 1) * sizeof *items);
    if (!items) return NULL;
    paths->items = items;
    char *joined = malloc(size);
    if (!joined) return NULL;
    snprintf(joined, size, "%s%s%s", folder, length && folder[length - 1] != '/' ? "/" : "", path);
    return items[paths->count++] = joined;
}

/* Editors keep their locks and backups under names that start with a dot. */
static int is_listed(const struct dirent *entry) {
    return entry->d_name[0] != '.' && ds_path_is_json(entry->d_name);
}

static int by_name(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

bool ds_paths_add_json_files(ds_paths *paths, const char *folder) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_listed, by_name);
    bool added = count >= 0;
    for (int k = 0; k < count; k++) {
        added = added && ds_paths_add(paths, folder, entries[k]->d_name);
        free(entries[k]);
    }
    free(entries);
    return added;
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
    struct stat status;
    return stat(path, &status) == 0;
}

bool ds_path_same_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}
