#include "view/watch.h"

#include <sys/stat.h>
#include <time.h>

static const double LOOK_SECONDS = 0.1;

/* FNV-1a. */
static uint64_t mix(uint64_t hash, uint8_t byte) {
    return (hash ^ byte) * 0x100000001b3;
}

static int64_t nanoseconds(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

static int64_t read_clock(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return nanoseconds(now);
}

static uint64_t mix_file(uint64_t hash, const struct stat *status) {
    const int64_t facts[] = {(int64_t)status->st_ino, status->st_size, nanoseconds(status->st_mtim),
                             nanoseconds(status->st_ctim)};
    for (size_t k = 0; k < sizeof facts; k++) hash = mix(hash, (uint8_t)((uint64_t)facts[k / 8] >> k % 8 * 8));
    return hash;
}

/* Only the names of its JSON files count, since editors keep their own files beside them. */
static uint64_t mix_folder(uint64_t hash, const char *folder) {
    ds_paths listed = {0};
    ds_paths_add_json_files(&listed, folder);
    for (size_t k = 0; k < listed.count; k++) {
        for (const char *at = listed.items[k]; *at; at++) hash = mix(hash, (uint8_t)*at);
        hash = mix(hash, 0);
    }
    ds_paths_free(&listed);
    return hash;
}

static uint64_t look(const ds_paths *files) {
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t k = 0; k < files->count; k++) {
        struct stat status;
        if (stat(files->items[k], &status) != 0) status = (struct stat){0};
        hash = S_ISDIR(status.st_mode) ? mix_folder(hash, files->items[k]) : mix_file(hash, &status);
    }
    return hash;
}

/* A time in the future comes from a file server's clock, and would otherwise reload the show for ever. */
static bool changed_since(const ds_paths *files, int64_t since) {
    for (size_t k = 0; k < files->count; k++) {
        struct stat status;
        if (stat(files->items[k], &status) != 0) continue;
        if (nanoseconds(status.st_ctim) >= since && nanoseconds(status.st_ctim) <= read_clock(CLOCK_REALTIME))
            return true;
    }
    return false;
}

vy_status ds_watch_load(ds_watch *watch, const ds_script_options *options, ds_script **script) {
    int64_t began = read_clock(CLOCK_REALTIME_COARSE); /* the clock that stamps files */
    vy_status status = ds_script_load(options, script);
    if (*script) ds_paths_free(&watch->files);
    for (size_t k = 0; *script && ds_script_file(*script, k); k++) {
        if (!ds_paths_add(&watch->files, ".", ds_script_file(*script, k)))
            ds_say(options->reporter, VY_LOG_WARNING, "out of memory to watch `%s`", ds_script_file(*script, k));
    }
    watch->seen = look(&watch->files);
    watch->changed = changed_since(&watch->files, began); /* a save may have come after its file was read */
    return status;
}

bool ds_watch_is_due(ds_watch *watch, double now) {
    if (now < watch->next_look) return false;
    watch->next_look = now + LOOK_SECONDS;
    uint64_t before = watch->seen;
    watch->seen = look(&watch->files);
    watch->changed |= watch->seen != before;
    return watch->changed && watch->seen == before;
}

void ds_watch_free(ds_watch *watch) {
    ds_paths_free(&watch->files);
}
