/* Writes reports to standard error and to a file. */
#ifndef DRONESHOW_SHOW_LOG_H
#define DRONESHOW_SHOW_LOG_H

#include <stdio.h>

#include "show/report.h"

typedef struct ds_log {
    vy_log_level level; /* the least that is written */
    FILE *file;         /* gets a copy of each line, after the time; may be null */
    uint32_t warnings, errors;
} ds_log;

ds_reporter ds_log_reporter(ds_log *log);

const char *ds_log_level_name(vy_log_level level);

#endif
