/* One of a show's files, and the problems that are found in it. */
#ifndef DRONESHOW_SHOW_SOURCE_H
#define DRONESHOW_SHOW_SOURCE_H

#include "show/report.h"
#include "volery/json.h"

enum { DS_MAX_FAULTS = 128 };

typedef struct ds_source {
    const vy_type *type;
    const char *path; /* null for the command line */
    ds_reporter reporter;
    bool lenient;         /* its errors are reported as warnings, and stop nothing */
    vy_status status;     /* of its first error */
    uint32_t problems[2]; /* warnings and errors of ds_source_problem */
    uint32_t fault_count;
    uint32_t faults[DS_MAX_FAULTS]; /* the sequences in which reading found errors */
} ds_source;

/* Returns the document, for vy_json_free, or null after an error. A timeline may be returned in spite of errors, for
 * advice on its other sequences. */
void *ds_source_load(ds_source *source, vy_assets *assets);
bool ds_source_is_sound(const ds_source *source, uint32_t sequence);

/* Reports a warning or an error at a path such as "sequences[3].duration". */
OS_PRINTF(4, 5)
void ds_source_problem(ds_source *source, vy_log_level level, const char *json_path, const char *format, ...);

#endif
