#include "show/script.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "os/host.h"
#include "show/advice.h"
#include "show/catalog.h"
#include "systems/timeline.h"

struct ds_script {
    show_Config *config;
    show_Prefab *prefab;
    show_Timeline *timeline;
    const char *timeline_file;
    vy_tick *starts; /* one for each sequence, and the end */
    vy_assets *assets;
    ds_paths files;
};

typedef struct loader {
    ds_script *script;
    const ds_script_options *options;
    const char *root;
    ds_source config, command_line;
    vy_status status; /* of the first error */
} loader;

/* How a prefab or a timeline is chosen. */
typedef struct choice {
    const char *kind;
    const vy_type *type;
    const char *option;        /* from the command line, or null */
    const char *name, *folder; /* from the config; the name is null when that is broken */
    const char *name_path, *folder_path;
} choice;

static void note(loader *load, vy_status status) {
    if (load->status == VY_OK) load->status = status;
}

static void note_memory(loader *load, const void *allocated) {
    if (allocated) return;
    ds_say(load->options->reporter, VY_LOG_ERROR, "out of memory");
    note(load, VY_ERROR_MEMORY);
}

static const char *watch(loader *load, const char *folder, const char *path) {
    const char *watched = ds_paths_add(&load->script->files, folder, path);
    note_memory(load, watched);
    return watched;
}

static void *read_document(loader *load, const vy_type *type, const char *path, bool chosen) {
    vy_assets *assets = chosen ? load->script->assets : vy_assets_create(load->root, NULL);
    note_memory(load, assets);
    ds_source source = {.type = type, .path = path, .reporter = load->options->reporter, .lenient = !chosen};
    void *document = assets ? ds_source_load(&source, assets) : NULL;
    if (document && type == &show_Prefab_type) ds_advise_on_prefab(&source, document);
    if (document && type == &show_Timeline_type) ds_advise_on_timeline(&source, document, load->script->prefab);
    if (chosen) {
        note(load, source.status);
        return document;
    }
    vy_json_free(document);
    vy_assets_destroy(assets);
    return NULL;
}

static bool is_file_name(const char *option) {
    return option && (ds_path_is_json(option) || (os_last_part(option) != option && ds_path_exists(option)));
}

/* A file that the command line names is sought from the working folder first, and then from the root. */
static const char *find_file(loader *load, const char *option) {
    const char *here = watch(load, ".", option);
    const char *rooted = here && !ds_path_exists(here) ? watch(load, load->root, option) : NULL;
    return rooted && ds_path_exists(rooted) ? rooted : here;
}

static void *choose(loader *load, const choice *how, const char **file) {
    bool by_file = is_file_name(how->option);
    const char *folder = watch(load, load->root, *how->folder ? how->folder : ".");
    ds_paths *files = &load->script->files;
    size_t first = files->count;
    bool listed = folder && ds_paths_add_json_files(files, folder);
    if (folder && !listed && !by_file && how->name) {
        bool wrong_slash = strchr(how->folder, '\\') && !os_is_separator('\\');
        ds_source_problem(&load->config, VY_LOG_ERROR, how->folder_path, "cannot read the folder `%s`: %s%s", folder,
                          strerror(errno), wrong_slash ? "; use / between folders" : "");
    }
    size_t count = files->count - first;

    *file = by_file ? find_file(load, how->option) : NULL;
    ds_wanted wanted = {how->kind, how->option ? how->option : how->name, folder,
                        how->option ? &load->command_line : &load->config, how->name_path};
    bool sought = !by_file && listed && wanted.name;
    if (sought) *file = ds_catalog_find((ds_paths){files->items + first, count}, &wanted);
    void *document = *file ? read_document(load, how->type, *file, true) : NULL;

    /* A search that failed has already told of the files whose names cannot be read. */
    for (size_t k = first; load->options->check_others && k < first + count; k++) {
        const char *other = files->items[k];
        bool told = *file ? ds_path_same_file(*file, other) : sought && !ds_catalog_has_name(other);
        if (!told) read_document(load, how->type, other, false);
    }
    return document;
}

static void read_config(loader *load) {
    const char *path = watch(load, load->root, "data/config/game_config.json");
    if (!path) return;
    load->config = (ds_source){.type = &show_Config_type, .path = path, .reporter = load->options->reporter};
    load->script->config = ds_source_load(&load->config, NULL);
}

static void read_chosen(loader *load) {
    ds_script *script = load->script;
    const show_Config *config = script->config ? script->config : &show_Config_defaults;
    const char *prefab_file = NULL;
    choice prefab = {"prefab",
                     &show_Prefab_type,
                     load->options->prefab,
                     script->config ? config->prefab.spawnName : NULL,
                     config->prefab.folderPath,
                     "prefab.spawnName",
                     "prefab.folderPath"};
    script->prefab = choose(load, &prefab, &prefab_file);
    choice timeline = {"timeline",
                       &show_Timeline_type,
                       load->options->timeline,
                       script->config ? config->timeline.playName : NULL,
                       config->timeline.folderPath,
                       "timeline.playName",
                       "timeline.folderPath"};
    script->timeline = choose(load, &timeline, &script->timeline_file);
}

static void list_starts(loader *load) {
    ds_script *script = load->script;
    uint32_t count = script->timeline->sequences.count;
    script->starts = calloc((size_t)count + 1, sizeof *script->starts);
    note_memory(load, script->starts);
    show_Playhead playhead = {0};
    for (uint32_t k = 0; script->starts && k < count; k++) {
        playhead = ds_playhead_next(script->timeline, playhead);
        script->starts[k + 1] = playhead.end;
    }
}

vy_status ds_script_load(const ds_script_options *options, ds_script **script) {
    *script = calloc(1, sizeof **script);
    loader load = {*script, options, options->root ? options->root : ".", .command_line.reporter = options->reporter};
    if (*script) (*script)->assets = vy_assets_create(load.root, NULL);
    note_memory(&load, *script ? (*script)->assets : NULL);
    if (load.status != VY_OK) return load.status;

    read_config(&load);
    read_chosen(&load);
    note(&load, load.config.status);
    note(&load, load.command_line.status);
    if (load.status != VY_OK) return load.status;
    list_starts(&load);
    for (size_t k = 0; ds_script_file(*script, k); k++)
        ds_say(options->reporter, VY_LOG_DEBUG, "looked at %s", ds_script_file(*script, k));
    return load.status;
}

void ds_script_free(ds_script *script) {
    if (!script) return;
    vy_json_free(script->config);
    vy_json_free(script->prefab);
    vy_json_free(script->timeline);
    vy_assets_destroy(script->assets);
    ds_paths_free(&script->files);
    free(script->starts);
    free(script);
}

const show_Config *ds_script_config(const ds_script *script) {
    return script->config;
}

const show_Prefab *ds_script_prefab(const ds_script *script) {
    return script->prefab;
}

const show_Timeline *ds_script_timeline(const ds_script *script) {
    return script->timeline;
}

const char *ds_script_timeline_file(const ds_script *script) {
    return script->timeline_file;
}

vy_assets *ds_script_assets(const ds_script *script) {
    return script->assets;
}

const char *ds_script_file(const ds_script *script, size_t index) {
    if (index < script->files.count) return script->files.items[index];
    return vy_assets_file(script->assets, index - script->files.count);
}

vy_tick ds_script_start(const ds_script *script, uint32_t sequence) {
    return script->starts[sequence];
}

vy_tick ds_script_ticks(const ds_script *script) {
    return script->starts[script->timeline->sequences.count];
}
