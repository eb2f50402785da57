/* What every public snapshot call shares: the checks of its arguments, and the reporting of its first failure. */
#include "../storage/state.h"
#include "format.h"

static vy_status check_hooks(const vy_snapshot_options *options, vy_error *problem) {
    for (uint32_t k = 0; k < options->hook_count; k++) {
        const vy_snapshot_hook *hook = options->hooks ? &options->hooks[k] : NULL;
        if (!hook || !hook->name || !hook->save || !hook->load)
            return vy_error_set(problem, VY_ERROR_ARGUMENT, NULL, "hook %u needs a name, `save` and `load`", k);
        for (uint32_t earlier = 0; earlier < k; earlier++) {
            if (strcmp(options->hooks[earlier].name, hook->name) == 0)
                return vy_error_set(problem, VY_ERROR_ARGUMENT, NULL, "two hooks are named `%s`", hook->name);
        }
    }
    return VY_OK;
}

vy_status vy_snapshot_begin(const vy_world *world, const vy_snapshot_options *options, vy_error *problem) {
    problem->status = VY_OK;
    if (!world) return vy_error_set(problem, VY_ERROR_ARGUMENT, NULL, "only the options and the error can be null");
    if (world->activity.running || world->activity.defer_depth) {
        return vy_error_set(problem, VY_ERROR_BUSY, NULL, "%s",
                            world->activity.running ? "the world is running its systems; wait for the step to end"
                                                    : "changes are deferred; call vy_defer_end first");
    }
    return options ? check_hooks(options, problem) : VY_OK;
}

vy_status vy_snapshot_end(const vy_snapshot_options *options, const char *file, vy_error *problem, vy_error *error) {
    if (problem->status == VY_OK) {
        if (error) *error = (vy_error){0};
        return VY_OK;
    }
    if (file && !problem->file[0]) vy_text_append(problem->file, sizeof problem->file, file, strlen(file));
    if (options && options->report) options->report(options->user, VY_LOG_ERROR, problem);
    if (error) *error = *problem;
    return problem->status;
}

vy_status vy_snapshot_no_memory(vy_error *problem) {
    return vy_error_set(problem, VY_ERROR_MEMORY, NULL, "out of memory");
}

bool vy_input_fail(vy_input *input, vy_status status, const char *format, ...) {
    if (input->error.status) return false;
    va_list arguments;
    va_start(arguments, format);
    vy_error_vset(&input->error, status, input->file, format, arguments);
    va_end(arguments);
    if (input->locate) input->locate(input);
    return false;
}
