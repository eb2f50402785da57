#include "show/report.h"

#include <stdarg.h>
#include <stdio.h>

void ds_report(ds_reporter reporter, vy_log_level level, const vy_error *problem) {
    if (reporter.report) reporter.report(reporter.user, level, problem);
}

void ds_say(ds_reporter reporter, vy_log_level level, const char *format, ...) {
    vy_error problem = {0};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem.message, sizeof problem.message, format, arguments);
    va_end(arguments);
    ds_report(reporter, level, &problem);
}
