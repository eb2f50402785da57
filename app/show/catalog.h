/* Finds a prefab or a timeline in its folder by the `name` inside it. */
#ifndef DRONESHOW_SHOW_CATALOG_H
#define DRONESHOW_SHOW_CATALOG_H

#include "show/paths.h"
#include "show/source.h"

typedef struct ds_wanted {
    const char *kind; /* "prefab" or "timeline" */
    const char *name, *folder;
    ds_source *asker; /* where the name was given */
    const char *json_path;
} ds_wanted;

/* Returns the first of `files` that has the name. When none has, it reports that as the asker's error, with the faults
 * of the files whose names cannot be read, and returns null. */
const char *ds_catalog_find(ds_paths files, const ds_wanted *wanted);

bool ds_catalog_has_name(const char *path);

#endif
