/* One of a show's files, and the problems that are found in it. */
#ifndef DRONESHOW_SHOW_SOURCE_H
#define DRONESHOW_SHOW_SOURCE_H

#include "show/report.h"
#include "volery/json.h"

typedef struct ds_source {
    const vy_type *type;
    const char *path; /* null for the command line */
    ds_reporter reporter;
    bool lenient;         /* its errors are reported as warnings, and stop nothing */
    vy_status status;     /* of its first error */
    uint32_t problems[2]; /* warnings and errors of ds_source_problem */
} ds_source;

/* Returns the document, for vy_json_free, or null after an error. */
void *ds_source_load(ds_source *source, vy_assets *assets);

/* Reports a warning or an error at a path such as "sequences[3].duration". */
__attribute__((format(printf, 4, 5))) void ds_source_problem(ds_source *source, vy_log_level level,
                                                             const char *json_path, const char *format, ...);

#endif
