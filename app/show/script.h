/* A show's files, read and checked: the config, the chosen prefab and timeline, and the formations that they name. */
#ifndef DRONESHOW_SHOW_SCRIPT_H
#define DRONESHOW_SHOW_SCRIPT_H

#include <show.h>

#include "show/report.h"

typedef struct ds_script ds_script;

typedef struct ds_script_options {
    const char *root;     /* the folder that holds data/ */
    const char *timeline; /* a name or a file; null for the config's */
    const char *prefab;   /* likewise */
    bool check_others;    /* also reports, as warnings, the faults of the prefabs and timelines that are not chosen */
    ds_reporter reporter;
} ds_script_options;

/* Reports every problem that it finds. Even after an error `*script` is set, unless memory ran out, so that
 * ds_script_file can say what to watch; it is good for nothing else. Free it either way. */
vy_status ds_script_load(const ds_script_options *options, ds_script **script);
void ds_script_free(ds_script *script);

const show_Config *ds_script_config(const ds_script *script);
const show_Prefab *ds_script_prefab(const ds_script *script);
const show_Timeline *ds_script_timeline(const ds_script *script);
const char *ds_script_timeline_file(const ds_script *script);
/* Holds the formations, and can load more. */
vy_assets *ds_script_assets(const ds_script *script);

/* The files and folders that it read or tried to, from index 0, as paths that open; null after the last. */
const char *ds_script_file(const ds_script *script, size_t index);

/* The tick on which a sequence starts, the first time round. The count of sequences gives the timeline's length. */
vy_tick ds_script_start(const ds_script *script, uint32_t sequence);
vy_tick ds_script_ticks(const ds_script *script);

#endif
