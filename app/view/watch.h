/* Notices when a script's files change. It looks at names, not at open files, so it sees a save that renames, and works
 * on any file system. */
#ifndef DRONESHOW_VIEW_WATCH_H
#define DRONESHOW_VIEW_WATCH_H

#include "show/paths.h"
#include "show/script.h"

/* Starts as all zero. */
typedef struct ds_watch {
    ds_paths files;
    uint64_t seen; /* a hash of the files' sizes, times and identities */
    bool changed;
    double next_look;
} ds_watch;

/* Loads a script as ds_script_load does, and watches its files from then on, even if they are broken. */
vy_status ds_watch_load(ds_watch *watch, const ds_script_options *options, ds_script **script);

/* True when files have changed and then stayed the same for a moment, so that half a save is not read. */
bool ds_watch_is_due(ds_watch *watch, double now);

void ds_watch_free(ds_watch *watch);

#endif
