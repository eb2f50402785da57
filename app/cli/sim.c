#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/dump.h"
#include "cli/figures.h"
#include "os/host.h"
#include "os/thread.h"
#include "show/paths.h"
#include "show/resume.h"

/* A longer sequence's median is that of evenly spaced steps, so that memory does not grow with time. */
enum { MAX_TIMES = 1 << 16 };

typedef struct sim {
    const ds_options *options;
    ds_reporter reporter;
    ds_show *show;
    vy_world *world;
    vy_tick until;
    double due; /* with --inspect: the second, by the clock, at which the last step was to begin */
    ds_run run;
    size_t capacity;
    float times[MAX_TIMES];
} sim;

static int by_value(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static double median(float *values, size_t count) {
    qsort(values, count, sizeof *values, by_value);
    return ((double)values[(count - 1) / 2] + values[count / 2]) / 2;
}

/* Time that was lost, as in a pause, is not made up. */
static void keep_time(sim *self) {
    double now = (double)vy_now_ns() / 1e9;
    self->due = fmax(self->due + 1.0 / DS_TICK_RATE, now);
    os_sleep(self->due - now);
}

/* Plays to the end of the sequence that the next tick is in, or until the run ends. */
static bool play_pass(sim *self, ds_pass *pass) {
    uint64_t searches = vy_profile_searches(self->world);
    size_t kept = 0;
    for (bool last = false; !last;) {
        if (self->options->inspect) keep_time(self);
        uint64_t began = vy_now_ns();
        if (ds_show_step(self->show) != VY_OK) return false;
        double ms = (double)(vy_now_ns() - began) / 1e6;

        ds_sequence sequence = ds_show_sequence(self->show);
        vy_tick done = vy_world_tick(self->world) - sequence.start;
        last = done == sequence.length || vy_world_tick(self->world) == self->until;
        if (pass->steps % (sequence.length / MAX_TIMES + 1) == 0) self->times[kept++] = (float)ms;
        if (!pass->steps++) pass->switch_ms = ms;
        pass->name = sequence.name;
        pass->total_ms += ms;
        pass->max_ms = fmax(pass->max_ms, ms);
        if (self->options->json && (last || done == sequence.length / 2))
            pass->samples[pass->sample_count++] = ds_sample_of(self->world);
    }
    pass->median_ms = median(self->times, kept);
    pass->searches = vy_profile_searches(self->world) - searches;
    return true;
}

static bool keep_pass(sim *self, const ds_pass *pass) {
    if (self->run.count == self->capacity) {
        self->capacity = 2 * self->capacity + 16;
        ds_pass *passes = realloc(self->run.passes, self->capacity * sizeof *passes);
        if (!passes) {
            ds_say(self->reporter, VY_LOG_ERROR, "out of memory for the figures; leave out --json");
            return false;
        }
        self->run.passes = passes;
    }
    self->run.passes[self->run.count++] = *pass;
    return true;
}

static bool play(sim *self) {
    const ds_options *options = self->options;
    vy_profile_mode mode = options->trace ? VY_PROFILE_TRACE : options->profile ? VY_PROFILE_TIMES : VY_PROFILE_OFF;
    vy_status status = vy_profile_start(self->world, mode);
    if (status != VY_OK) {
        ds_say(self->reporter, VY_LOG_ERROR, "cannot profile: %s", vy_status_text(status));
        return false;
    }
    for (bool first = true; vy_world_tick(self->world) < self->until; first = false) {
        ds_pass pass = {0};
        if (!play_pass(self, &pass) || (options->json && !keep_pass(self, &pass))) return false;
        if (!options->json) ds_print_pass(&pass, first);
        self->run.total_ms += pass.total_ms;
    }
    ds_show_check_positions(self->show);
    return true;
}

static bool cannot_write(const sim *self, const char *path) {
    ds_say(self->reporter, VY_LOG_ERROR, "cannot write `%s`: %s", path, strerror(errno));
    return false;
}

/* So that a mistyped folder is found before the run, not after it. */
static bool could_write(const sim *self, const char *path) {
    if (!path) return true;
    if (ds_path_is_folder(path)) {
        errno = EISDIR;
        return cannot_write(self, path);
    }
    if (os_can_write(path)) return true;
    char folder[OS_PATH_SIZE];
    os_folder_of(path, folder);
    return os_can_write(folder) || cannot_write(self, path);
}

static bool write_files(const sim *self, const ds_script *script) {
    const ds_options *options = self->options;
    if (options->save && ds_save(self->world, script, options->save, self->reporter) != VY_OK) return false;
    if (options->dump && !ds_dump(self->world, options->dump)) return cannot_write(self, options->dump);
    if (options->trace && vy_profile_write_trace(self->world, options->trace) != VY_OK)
        return cannot_write(self, options->trace);
    return true;
}

static void print_results(const sim *self) {
    const ds_options *options = self->options;
    (options->json ? ds_print_json : ds_print_totals)(self->show, &self->run);
    if (options->profile && !options->json) ds_print_profile(self->world);
}

static bool resume(const sim *self, const ds_script *script) {
    const ds_options *options = self->options;
    if (ds_resume(self->world, script, options->load, self->reporter) != VY_OK) return false;
    ds_show_prepare(self->show);
    uint32_t drones = ds_show_drones(self->show);
    if (options->drones.given && options->drones.value != drones)
        ds_say(self->reporter, VY_LOG_WARNING, "--drones has no effect, since `%s` holds %u", options->load, drones);
    if (vy_world_tick(self->world) <= self->until) return true;
    ds_say(self->reporter, VY_LOG_ERROR, "`%s` was saved at %.2f s, and this run ends at %.2f s; give a later --until",
           options->load, (double)vy_world_tick(self->world) / DS_TICK_RATE, (double)self->until / DS_TICK_RATE);
    return false;
}

static bool simulate(sim *self, const ds_script *script) {
    const ds_options *options = self->options;
    if (!could_write(self, options->dump) || !could_write(self, options->trace) || !could_write(self, options->save))
        return false;
    ds_show_options show_options = ds_options_for_show(options, script, self->reporter);
    if (options->load) show_options.drones = 0;
    if (ds_show_open(script, &show_options, &self->show) != VY_OK) return false;
    self->world = ds_show_world(self->show);
    self->until = options->until.given ? (vy_tick)(options->until.value * DS_TICK_RATE + 0.5) : ds_script_ticks(script);
    if (options->load && !resume(self, script)) return false;
    if (!play(self) || !write_files(self, script)) return false;
    print_results(self);
    return true;
}

int ds_sim(const ds_options *options, ds_log *log) {
    sim self = {.options = options, .reporter = ds_log_reporter(log), .run.profiled = options->profile};
    ds_script_options script_options = ds_options_for_script(options, self.reporter);
    ds_script *script = NULL;
    bool succeeded = ds_script_load(&script_options, &script) == VY_OK && simulate(&self, script);
    ds_show_close(self.show);
    ds_script_free(script);
    free(self.run.passes);
    return succeeded ? DS_EXIT_OK : DS_EXIT_FAILURE;
}
