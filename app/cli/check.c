#include "cli/commands.h"

static const char *plural(uint32_t count) {
    return count == 1 ? "" : "s";
}

int ds_check(const ds_options *options, ds_log *log) {
    ds_script_options script_options = ds_options_for_script(options, ds_log_reporter(log));
    script_options.check_others = true;
    ds_script *script = NULL;
    vy_status status = ds_script_load(&script_options, &script);
    if (status == VY_OK) {
        uint32_t count = ds_script_timeline(script)->sequences.count;
        printf("%s: %u sequence%s, %.2f s; ", ds_script_timeline_file(script), count, plural(count),
               (double)ds_script_ticks(script) / DS_TICK_RATE);
    }
    printf("%u error%s, %u warning%s\n", log->errors, plural(log->errors), log->warnings, plural(log->warnings));
    ds_script_free(script);
    return status == VY_OK ? DS_EXIT_OK : DS_EXIT_FAILURE;
}
