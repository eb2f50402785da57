#include "show/source.h"

#include <show.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "show/paths.h"

/* Placing a problem reads the file again, so there is a limit to them. */
enum { MAX_PROBLEMS = 100 };

static void hear(void *user, vy_log_level level, const vy_error *problem) {
    ds_source *source = user;
    if (level == VY_LOG_ERROR && source->status == VY_OK) source->status = problem->status;
    ds_report(source->reporter, source->lenient ? VY_LOG_WARNING : level, problem);
}

static bool is_component(const char *name) {
    for (uint32_t k = 0; k < show_schema.component_count; k++) {
        if (strcmp(name, vy_component_describe(show_schema.components[k]).name) == 0) return true;
    }
    return false;
}

/* The reader's nearest name is no help to a key that is spelt right and stands one level off. */
static void explain_misplaced(vy_error *problem) {
    const char *dot = strrchr(problem->path, '.');
    if (!dot || dot == problem->path || strncmp(problem->message, "unknown", strlen("unknown")) != 0) return;
    if (dot[-1] == ']' && is_component(dot + 1)) {
        snprintf(problem->message, sizeof problem->message, "a component is ignored here; move it into `components`");
    } else if (dot[-1] != ']' && strcmp(dot + 1, "groups") == 0) {
        snprintf(problem->message, sizeof problem->message, "`groups` goes in a sequence, beside its `components`");
    }
}

static void hear_reader(void *user, vy_log_level level, const vy_error *problem) {
    static const char list[] = "sequences[";
    ds_source *source = user;
    if (level == VY_LOG_ERROR && source->fault_count < DS_MAX_FAULTS && strncmp(problem->path, list, strlen(list)) == 0)
        source->faults[source->fault_count++] = (uint32_t)strtoul(problem->path + strlen(list), NULL, 10);
    vy_error told = *problem;
    bool in_formation = strcmp(told.file, source->path) != 0;
    if (in_formation && told.status == VY_ERROR_SYNTAX && told.line == 1 && !ds_path_is_json(told.file)) {
        snprintf(told.message, sizeof told.message,
                 "a formation is a JSON file; `droneshow-formation` makes one from a picture, a model or a table");
    }
    if (!in_formation) explain_misplaced(&told);
    hear(source, level, &told);
}

bool ds_source_is_sound(const ds_source *source, uint32_t sequence) {
    for (uint32_t k = 0; k < source->fault_count; k++) {
        if (source->faults[k] == sequence) return false;
    }
    return true;
}

void *ds_source_load(ds_source *source, vy_assets *assets) {
    void *document = NULL;
    vy_json_options options = {
        .assets = assets, .report = hear_reader, .user = source, .keep_faulty = source->type == &show_Timeline_type};
    vy_status status = vy_json_load(source->type, source->path, &options, &document, NULL);
    if (source->status == VY_OK) source->status = status;
    return document;
}

void ds_source_problem(ds_source *source, vy_log_level level, const char *json_path, const char *format, ...) {
    uint32_t count = ++source->problems[level == VY_LOG_ERROR];
    if (count > MAX_PROBLEMS + 1) return;
    vy_error problem = {.status = VY_ERROR_RANGE};
    if (count > MAX_PROBLEMS) {
        snprintf(problem.message, sizeof problem.message, "there are more problems like these; mend them first");
    } else {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(problem.message, sizeof problem.message, format, arguments);
        va_end(arguments);
    }
    if (source->path) vy_json_locate(source->type, source->path, json_path, NULL, &problem);
    hear(source, level, &problem);
}
