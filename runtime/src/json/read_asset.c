/* Loads the file of an `asset<T>` field, once. That calls the reader, which calls back here for each asset that the
 * file names, perhaps the file itself. */
#include "assets.h"

/* A file that failed has been freed, and those that were loaded for it may point to it. */
static void unload_since(vy_assets *assets, const vy_asset_entry *kept) {
    for (; assets->last_loaded != kept; assets->last_loaded = assets->last_loaded->loaded_before) {
        vy_json_free(assets->last_loaded->value);
        assets->last_loaded->value = NULL;
    }
}

static void read_entry(vy_json_run *run, vy_asset_entry *entry, vy_json_tree *tree) {
    vy_assets *assets = run->options.assets;
    const vy_asset_entry *loaded_earlier = assets->last_loaded;
    vy_json_owner *owner = vy_json_owner_create(&assets->allocator, entry->type->size);
    if (owner) {
        owner->asset = entry->value = vy_json_owned(owner);
        owner->assets = assets;
        owner->asset_path = entry->path;
    }
    entry->loading = true;
    entry->named_early = false;
    run->asset_depth++;
    entry->value = vy_json_read_tree(run, tree, entry->type, owner);
    run->asset_depth--;
    entry->loading = false;
    if (entry->value) {
        entry->loaded_before = assets->last_loaded;
        assets->last_loaded = entry;
        return;
    }
    entry->failed_visit = run->asset_visit;
    if (entry->named_early) unload_since(assets, loaded_earlier);
}

/* Faults inside the file go to the run. A fault that has no place in it is left in `problem` for the caller. */
static const void *load(vy_json_run *run, const vy_type *type, const char *path, vy_error *problem) {
    vy_asset_entry *entry = vy_assets_entry(run, type, path, problem);
    if (!entry) return NULL;
    entry->named_early |= entry->loading;
    if (entry->value || entry->failed_visit == run->asset_visit) return entry->value;
    if (run->asset_depth == VY_JSON_MAX_ASSET_DEPTH) {
        vy_error_set(problem, VY_ERROR_LIMIT, entry->file, "assets name each other deeper than the limit of %d",
                     VY_JSON_MAX_ASSET_DEPTH);
        return NULL;
    }
    vy_json_tree tree;
    if (!vy_assets_load_tree(run, entry, &tree, problem)) return NULL;
    read_entry(run, entry, &tree);
    vy_json_tree_free(&tree);
    return entry->value;
}

const void *vy_json_read_asset(vy_json_reader *reader, uint32_t token, const vy_type *type) {
    const char *path = vy_json_read_path(reader, token);
    if (!path) return NULL;
    vy_error problem;
    const void *asset = load(reader->run, type, path, &problem);
    if (!asset) vy_json_cannot_load(reader, token, path, &problem);
    return asset;
}

vy_status vy_assets_load(vy_assets *assets, const vy_type *type, const char *path, const vy_json_options *options,
                         const void **asset, vy_error *error) {
    vy_json_run run = vy_json_begin(options, error);
    run.options.assets = assets;
    vy_error problem;
    const void *loaded = NULL;
    if (assets && type && path && asset) {
        loaded = load(&run, type, path, &problem);
    } else {
        vy_error_set(&problem, VY_ERROR_ARGUMENT, path, "only the options and the error can be null");
    }
    if (problem.status) vy_json_raise(&run, &problem);
    if (asset) *asset = loaded;
    return run.status;
}
