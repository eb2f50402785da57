/* droneshow render: a picture, a contact sheet, a video or numbered pictures. */
#include <math.h>
#include <string.h>
#include <strings.h>

#include "os/host.h"
#include "show/paths.h"
#include "view/commands.h"
#include "view/progress.h"
#include "view/shoot.h"

enum { DEFAULT_FPS = 30 };

static bool can_save(const ds_shoot *shoot, const char *path) {
    vy_error error;
    return ds_succeeded(shoot->reporter, rd_image_can_save(path, &error), &error);
}

static bool save(const ds_shoot *shoot, const char *path) {
    vy_error error;
    return ds_succeeded(shoot->reporter, rd_image_save_png(&shoot->image, path, &error), &error);
}

static bool make_still(ds_shoot *shoot, double moment, const char *path) {
    return can_save(shoot, path) && ds_shoot_take(shoot, moment, &shoot->image) && save(shoot, path);
}

static bool make_sheet(ds_shoot *shoot, const char *path) {
    return can_save(shoot, path) && ds_sheet_draw(shoot) && save(shoot, path);
}

static bool write_frames(ds_shoot *shoot, rd_video *video, double from, uint64_t count, double fps) {
    ds_progress progress = ds_progress_begin(count);
    for (uint64_t frame = 0; frame < count; frame++) {
        vy_error error;
        if (!ds_shoot_take(shoot, from + (double)frame * DS_TICK_RATE / fps, &shoot->image) ||
            !ds_succeeded(shoot->reporter, rd_video_write(video, &shoot->image, &error), &error))
            return false;
        ds_progress_step(&progress);
    }
    return true;
}

static bool make_video(ds_shoot *shoot, const char *path) {
    double from = 0;
    double to = 0;
    if (!ds_shoot_range(shoot, &from, &to)) return false;
    double fps = shoot->options->fps.given ? shoot->options->fps.value : DEFAULT_FPS;
    uint64_t count = (uint64_t)fmax(ceil((to - from) / DS_TICK_RATE * fps - 1e-6), 1);
    rd_audio audio = {shoot->options->audio, from / DS_TICK_RATE, (double)count / fps};
    rd_size size = rd_surface_size(shoot->screen.surface);
    char target[OS_PATH_SIZE + 2];
    snprintf(target, sizeof target, "%s%s", path, ds_path_is_folder(path) && !os_ends_in_separator(path) ? "/" : "");

    vy_error error;
    rd_video *video =
        rd_video_open_with_audio(target, size.width, size.height, fps, audio.path ? &audio : NULL, &error);
    if (!video) return ds_succeeded(shoot->reporter, error.status, &error);
    if (write_frames(shoot, video, from, count, fps))
        return ds_succeeded(shoot->reporter, rd_video_finish(video, &error), &error);
    rd_video_abort(video);
    return false;
}

static bool makes_video_with_sound(const ds_options *options) {
    if (options->at.given || options->sheet || options->benchmark || !options->output) return false;
    return rd_video_takes_audio(options->output) && !ds_path_is_folder(options->output);
}

/* Returns null when the options ask for one thing. */
static const char *misuse(const ds_options *options) {
    const char *dot = options->output ? strrchr(options->output, '.') : NULL;
    bool png = dot && strcasecmp(dot, ".png") == 0;
    bool single = options->at.given || options->sheet;
    bool moving = options->from.given || options->to.given || options->fps.given;
    if (options->at.given + options->sheet + options->benchmark > 1)
        return "choose one of --at, --sheet and --benchmark";
    if (options->to.given && options->to.value <= options->from.value) return "--to must be later than --from";
    if (options->audio && !makes_video_with_sound(options))
        return "--audio is for a video that can have sound: -o FILE.mp4, .mov, .mkv or .webm";
    if (options->frames.given && !options->sheet) return "--frames is for --sheet; for a video, use --fps";
    if (options->benchmark)
        return options->output || options->fps.given ? "--benchmark takes no -o and no --fps" : NULL;
    if (!options->output) return "`droneshow render` needs -o FILE, such as `-o show.mp4` or `--at 5 -o show.png`";
    if (single && !png) return "--at and --sheet make one picture, so name a .png file";
    if (single && options->fps.given) return "--at and --sheet make one picture, so they take no --fps";
    if (options->at.given && moving) return "--at is one moment, so it takes no --from or --to";
    if (options->sheet && moving && !options->frames.given)
        return "with --from or --to, --sheet needs --frames N: how many moments to draw";
    if (png && !single && !moving) return "add --at SECONDS or --sheet for one picture, or --fps N for numbered ones";
    return NULL;
}

static bool make(ds_shoot *shoot) {
    const ds_options *options = shoot->options;
    if (options->benchmark) return ds_benchmark(shoot);
    if (options->sheet) return make_sheet(shoot, options->output);
    if (options->at.given) return make_still(shoot, options->at.value * DS_TICK_RATE, options->output);
    return make_video(shoot, options->output);
}

int ds_render(const ds_options *options, ds_log *log) {
    if (misuse(options)) return ds_options_refuse(misuse(options));
    ds_shoot shoot;
    bool succeeded = ds_shoot_open(&shoot, options, log) && make(&shoot);
    ds_shoot_close(&shoot);
    return succeeded ? DS_EXIT_OK : DS_EXIT_FAILURE;
}

/* Nobody asked for this file, so it replaces none. */
static bool find_free_name(const char *folder, char *path, size_t size) {
    char whole[OS_PATH_SIZE];
    if (!os_full_path(folder, whole)) return false;
    const char *slash = os_ends_in_separator(whole) ? "" : "/";
    snprintf(path, size, "%s%sdroneshow.png", whole, slash);
    for (unsigned n = 2; os_name_is_taken(path); n++) snprintf(path, size, "%s%sdroneshow-%u.png", whole, slash, n);
    return rd_image_can_save(path, NULL) == VY_OK;
}

static bool make_stand_in(ds_shoot *shoot) {
    char path[OS_PATH_SIZE + 32];
    if (!find_free_name(".", path, sizeof path) && !find_free_name(os_temporary_folder(), path, sizeof path)) {
        ds_say(shoot->reporter, VY_LOG_ERROR, "there is no display, and no folder here in which to save a picture");
        return false;
    }
    /* A show's first sequence starts from a single point, so the second says more. */
    const ds_options *options = shoot->options;
    double moment = ds_telling_moment(shoot->script, ds_script_timeline(shoot->script)->sequences.count > 1);
    if (options->at.given || options->from.given) moment = (options->at.value + options->from.value) * DS_TICK_RATE;
    if (!make_still(shoot, moment, path)) return false;
    printf("There is no display, so here is the show at %.2f s: %s\nFor a video, run `droneshow render -o show.mp4`.\n",
           moment / DS_TICK_RATE, path);
    return true;
}

int ds_render_instead(const ds_options *options, ds_log *log) {
    ds_shoot shoot;
    bool succeeded = ds_shoot_open(&shoot, options, log) && make_stand_in(&shoot);
    ds_shoot_close(&shoot);
    return succeeded ? DS_EXIT_OK : DS_EXIT_FAILURE;
}
