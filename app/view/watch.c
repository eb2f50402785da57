#include "view/watch.h"

#include "os/host.h"

static const double LOOK_SECONDS = 0.1;

/* FNV-1a. */
static uint64_t mix(uint64_t hash, uint8_t byte) {
    return (hash ^ byte) * 0x100000001b3;
}

static uint64_t mix_file(uint64_t hash, const os_file_info *info) {
    const uint64_t facts[] = {info->number, info->size, (uint64_t)info->modified, (uint64_t)info->changed};
    for (size_t k = 0; k < sizeof facts; k++) hash = mix(hash, (uint8_t)(facts[k / 8] >> k % 8 * 8));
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
        os_file_info info;
        if (!os_stat(files->items[k], &info)) info = (os_file_info){0};
        hash = info.kind == OS_FOLDER ? mix_folder(hash, files->items[k]) : mix_file(hash, &info);
    }
    return hash;
}

/* A time in the future comes from a file server's clock, and would otherwise reload the show for ever. */
static bool changed_since(const ds_paths *files, int64_t since) {
    for (size_t k = 0; k < files->count; k++) {
        os_file_info info;
        if (os_stat(files->items[k], &info) && info.changed >= since && info.changed <= os_time()) return true;
    }
    return false;
}

vy_status ds_watch_load(ds_watch *watch, const ds_script_options *options, ds_script **script) {
    int64_t began = os_file_time();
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
