/* How the show's code tells of problems and progress. It never prints. */
#ifndef DRONESHOW_SHOW_REPORT_H
#define DRONESHOW_SHOW_REPORT_H

#include "os/host.h"
#include "volery/base.h"

/* All zero hears nothing. */
typedef struct ds_reporter {
    void (*report)(void *user, vy_log_level level, const vy_error *problem);
    void *user;
} ds_reporter;

void ds_report(ds_reporter reporter, vy_log_level level, const vy_error *problem);

/* Reports a message that has no place in a file. */
OS_PRINTF(3, 4) void ds_say(ds_reporter reporter, vy_log_level level, const char *format, ...);

#endif
