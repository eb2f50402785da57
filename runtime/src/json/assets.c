/* The table of the files that `asset<T>` fields and `$base` keys name, with one entry for each type and path. A loaded
 * asset neither moves nor changes until the vy_assets is destroyed, since values and worlds point to it. */
#include "assets.h"

#include "../core/file.h"
#include "../os/file.h"

#include <string.h>

vy_assets *vy_assets_create(const char *root, const vy_allocator *allocator) {
    size_t length = root && strcmp(root, ".") != 0 ? strlen(root) : 0;
    vy_assets *assets = vy_allocate_zeroed(allocator, sizeof *assets + length + 2);
    if (!assets) return NULL;
    if (allocator) assets->allocator = *allocator;
    if (length) {
        memcpy(assets->root, root, length);
        if (!strchr(VY_SEPARATORS, root[length - 1])) assets->root[length] = '/';
    }
    return assets;
}

static size_t destroyed;

size_t vy_assets_destroyed(void) {
    return __atomic_load_n(&destroyed, __ATOMIC_RELAXED);
}

void vy_assets_destroy(vy_assets *assets) {
    if (!assets) return;
    __atomic_add_fetch(&destroyed, 1, __ATOMIC_RELAXED);
    vy_allocator allocator = assets->allocator;
    for (size_t i = 0; i < assets->entries.count; i++) {
        vy_json_free(assets->entries.items[i]->value);
        vy_json_tree_free(&assets->entries.items[i]->base);
        vy_release(&allocator, assets->entries.items[i]);
    }
    vy_release(&allocator, assets->entries.items);
    vy_release(&allocator, assets);
}

const char *vy_assets_file(const vy_assets *assets, size_t index) {
    return assets && index < assets->entries.count ? assets->entries.items[index]->file : NULL;
}

const char *vy_asset_path(const void *asset) {
    const vy_json_owner *owner = asset ? (const vy_json_owner *)asset - 1 : NULL;
    return owner && owner->asset == asset ? owner->asset_path : "";
}

bool vy_assets_can_find(const vy_assets *assets, const void *asset) {
    const vy_json_owner *owner = (const vy_json_owner *)asset - 1;
    if (owner->assets == assets) return true;
    char name[VY_PATH_SIZE];
    const char *root = vy_path_is_rooted(owner->asset_path) ? "" : assets->root;
    vy_file file;
    vy_error problem;
    if (snprintf(name, sizeof name, "%s%s", root, owner->asset_path) >= (int)sizeof name ||
        vy_file_open(name, &file, &problem) != VY_OK) {
        return false;
    }
    vy_file_close(&file);
    return true;
}

vy_asset_entry *vy_assets_entry(vy_json_run *run, const vy_type *type, const char *path, vy_error *problem) {
    vy_assets *assets = run->options.assets;
    problem->status = VY_OK;
    if (!run->asset_visit) run->asset_visit = ++assets->visits;
    uint32_t hash = 0;
    bool printable = *path;
    for (const unsigned char *at = (const unsigned char *)path; *at; at++) {
        hash = hash * 31 + *at;
        printable &= *at >= ' ';
    }
    if (!printable) {
        vy_error_set(problem, VY_ERROR_IO, NULL, "%s",
                     *path ? "the path has a control character; use / between folders" : "the path is empty");
        return NULL;
    }
    vy_asset_entry **bucket = &assets->buckets[hash % VY_ASSET_BUCKETS];
    for (vy_asset_entry *entry = *bucket; entry; entry = entry->next) {
        if (entry->type == type && strcmp(entry->path, path) == 0) return entry;
    }
    if (assets->entries.count == VY_JSON_MAX_ASSETS) {
        vy_error_set(problem, VY_ERROR_LIMIT, NULL, "there are more assets than the limit of %d", VY_JSON_MAX_ASSETS);
        return NULL;
    }
    size_t root_length = vy_path_is_rooted(path) ? 0 : strlen(assets->root);
    size_t path_size = strlen(path) + 1;
    vy_asset_entry *entry = vy_allocate_zeroed(&assets->allocator, sizeof *entry + root_length + path_size);
    if (!entry || !VY_PUSH(&assets->allocator, assets->entries, entry)) {
        vy_release(&assets->allocator, entry);
        vy_error_set(problem, VY_ERROR_MEMORY, NULL, "out of memory");
        return NULL;
    }
    memcpy(entry->file, assets->root, root_length);
    entry->path = memcpy(entry->file + root_length, path, path_size);
    entry->type = type;
    entry->next = *bucket;
    *bucket = entry;
    return entry;
}

const char *vy_json_read_path(vy_json_reader *reader, uint32_t token) {
    if (reader->tree->tokens[token].kind != VY_JSON_STRING) {
        vy_json_wrong_type(reader, token, "a file's path in double quotes");
        return NULL;
    }
    if (!reader->run->options.assets) {
        vy_json_error(reader, token, VY_ERROR_ARGUMENT, "this names a file, but the reader's options have no `assets`");
        return NULL;
    }
    return vy_json_read_string(reader, token);
}

void vy_json_cannot_load(vy_json_reader *reader, uint32_t token, const char *path, const vy_error *problem) {
    reader->failed = true;
    if (problem->status && problem->file[0]) {
        const char *remedy = strchr(path, '\\') ? "; use / between folders" : "";
        vy_json_error(reader, token, problem->status, "cannot load `%s`: %s%s", problem->file, problem->message,
                      remedy);
    } else if (problem->status) {
        vy_json_error(reader, token, problem->status, "%s", problem->message);
    }
}

bool vy_assets_load_tree(vy_json_run *run, vy_asset_entry *entry, vy_json_tree *tree, vy_error *problem) {
    if (!vy_json_tree_load(tree, entry->file, run->options.strict, &run->options.assets->allocator, problem)) {
        problem->status = VY_OK;
        return true;
    }
    *tree = (vy_json_tree){0};
    if (problem->line) {
        vy_json_raise(run, problem);
        problem->status = VY_OK;
        entry->failed_visit = run->asset_visit;
    }
    return false;
}
