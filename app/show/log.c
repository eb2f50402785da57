#include "show/log.h"

#include <time.h>

const char *ds_log_level_name(vy_log_level level) {
    static const char *const names[] = {"debug", "info", "warning", "error"};
    return names[level];
}

static void write_report(void *user, vy_log_level level, const vy_error *problem) {
    ds_log *log = user;
    log->warnings += level == VY_LOG_WARNING;
    log->errors += level == VY_LOG_ERROR;
    if (level < log->level) return;

    char line[sizeof *problem + 64];
    vy_error_format(problem, ds_log_level_name(level), line, sizeof line);
    for (char *at = line; *at; at++) {
        if ((unsigned char)*at < ' ' || *at == '\x7f') *at = '?'; /* a name from a file must not steer the terminal */
    }
    fprintf(stderr, "%s%s\n", problem->file[0] ? "" : "droneshow: ", line);
    fflush(stderr);
    if (!log->file) return;

    char stamp[32] = "";
    time_t now = time(NULL);
    const struct tm *parts = gmtime(&now);
    if (parts) strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ", parts);
    fprintf(log->file, "%s %s\n", stamp, line);
    fflush(log->file);
}

ds_reporter ds_log_reporter(ds_log *log) {
    return (ds_reporter){write_report, log};
}
