/* Any bytes, as any of a show's files, must be refused with a reason, or give a show that plays. The first line says
 * which file they are; the other files are good ones. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "show/show.h"

enum { DRONES = 9, TICKS = 12 };

typedef struct show_file {
    const char *marker, *path, *usual;
} show_file;

static const show_file files[] = {
    {"// timeline", "t.json",
     "{\"name\": \"T\", \"sequences\": ["
     "{\"duration\": 0.1, \"components\": {\"FormationComponentWireframe\": {\"file\": \"f.json\"}, \"Steering\": {}}},"
     "{\"duration\": 0.1, \"components\": {\"FormationComponentPointCloud\": {\"file\": \"f.json\"}}}]}"},
    {"// prefab", "p.json", "{\"name\": \"P\", \"components\": {\"Drone\": {}}}"},
    {"// formation", "f.json", "{\"points\": [{\"position\": [0, 0, 0]}, {\"position\": [1, 2, 3]}]}"},
    {"// config", "data/config/game_config.json",
     "{\"prefab\": {\"folderPath\": \"\", \"spawnName\": \"P\"}, "
     "\"timeline\": {\"folderPath\": \"\", \"playName\": \"T\"}}"},
};

enum { FILES = sizeof files / sizeof *files };

static char root[PATH_MAX];

static void require(bool condition) {
    if (!condition) abort();
}

static const char *inside(const char *name) {
    static char path[PATH_MAX + 64];
    snprintf(path, sizeof path, "%s/%s", root, name);
    return path;
}

static void remove_root(void) {
    for (size_t k = 0; k < FILES; k++) remove(inside(files[k].path));
    remove(inside("data/config"));
    remove(inside("data"));
    remove(root);
}

static void make_root(void) {
    const char *folder = getenv("TMPDIR");
    snprintf(root, sizeof root, "%s/droneshow-fuzz-XXXXXX", folder ? folder : "/tmp");
    require(mkdtemp(root) && mkdir(inside("data"), 0700) == 0 && mkdir(inside("data/config"), 0700) == 0);
    require(atexit(remove_root) == 0);
}

/* A file that is cut short and written again would wait for the disk. */
static void write_file(const char *name, const void *bytes, size_t size) {
    remove(inside(name));
    FILE *file = fopen(inside(name), "wb");
    require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

/* Keeps paths in the root: none can be absolute or climb, plainly or through an escape. */
static bool stays_inside(const uint8_t *data, size_t size) {
    return !memmem(data, size, "\"/", 2) && !memmem(data, size, "..", 2) && !memmem(data, size, "\\/", 2) &&
           !memmem(data, size, "\\u002", 5);
}

static void hear(void *user, vy_log_level level, const vy_error *problem) {
    *(bool *)user |= level == VY_LOG_ERROR;
    require(problem->message[0]);
}

static void play(const ds_script *script, ds_reporter reporter) {
    ds_show *show = NULL;
    require(ds_show_open(script, &(ds_show_options){DRONES, 1, .reporter = reporter}, &show) == VY_OK);
    for (int tick = 0; tick < TICKS; tick++) {
        require(ds_show_step(show) == VY_OK);
        if (tick % 4 == 1) require(ds_show_add_drones(show, 2) == VY_OK);
        if (tick % 4 == 3) require(ds_show_remove_drones(show, 3) == VY_OK);
    }
    ds_show_close(show);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!stays_inside(data, size)) return 0;
    if (!root[0]) make_root();
    const show_file *chosen = files;
    for (const show_file *file = files; file < files + FILES; file++) {
        write_file(file->path, file->usual, strlen(file->usual));
        if (size >= strlen(file->marker) && memcmp(data, file->marker, strlen(file->marker)) == 0) chosen = file;
    }
    write_file(chosen->path, data, size);

    bool heard_error = false;
    ds_script_options options = {.root = root, .check_others = size % 2, .reporter = {hear, &heard_error}};
    ds_script *script = NULL;
    vy_status status = ds_script_load(&options, &script);
    require(heard_error == (status != VY_OK));
    if (status == VY_OK) play(script, options.reporter);
    ds_script_free(script);
    return 0;
}
