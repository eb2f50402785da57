/* The inside of a vy_assets, which the readers of assets and of bases share. */
#ifndef VOLERY_JSON_ASSETS_H
#define VOLERY_JSON_ASSETS_H

#include "../core/alloc.h"
#include "read.h"

enum { VY_ASSET_BUCKETS = 256 };

typedef struct vy_asset_entry {
    struct vy_asset_entry *next; /* in its bucket */
    const vy_type *type;         /* null for a base */
    uint64_t failed_visit;       /* the run that has already reported its faults */

    /* Of an asset. It has its value from the start of its loading, so that it can lead back to itself. */
    void *value;
    bool loading, named_early;
    struct vy_asset_entry *loaded_before;

    /* Of a base. It stays as tokens, since its meaning depends on the object that it is merged into. */
    vy_json_tree base;
    bool warned;
    uint64_t doubted_visit; /* a run in which an object that it is a base of had an error */
    uint64_t chain;         /* the last that it was found in */

    const char *path; /* the end of `file` */
    char file[];
} vy_asset_entry;

struct vy_assets {
    vy_allocator allocator;
    VY_ARRAY(vy_asset_entry *) entries;
    vy_asset_entry *buckets[VY_ASSET_BUCKETS];
    vy_asset_entry *last_loaded;
    uint64_t visits, chains;
    char root[]; /* empty, or ends with a slash */
};

/* These two send faults inside the file to the run. A fault that has no place in it is left in `problem`. */
/* Finds or adds an entry, or returns null. */
vy_asset_entry *vy_assets_entry(vy_json_run *run, const vy_type *type, const char *path, vy_error *problem);
bool vy_assets_load_tree(vy_json_run *run, vy_asset_entry *entry, vy_json_tree *tree, vy_error *problem);

/* The path at a token, or null after an error. */
const char *vy_json_read_path(vy_json_reader *reader, uint32_t token);
/* Fails the reader, and reports at the path's token what was left in `problem`, if anything was. */
void vy_json_cannot_load(vy_json_reader *reader, uint32_t token, const char *path, const vy_error *problem);

#endif
