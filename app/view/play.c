/* droneshow play: the window's loop, and hot reload. */
#include <errno.h>
#include <string.h>

#include "cli/dump.h"
#include "os/host.h"
#include "view/commands.h"
#include "view/viewer.h"
#include "view/watch.h"

/* Without --fps the display sets the pace. This is the limit where it does not, as for a hidden window. */
static const double MOST_FPS = 1000;

/* Null when the files are broken. */
static ds_script *read_script(ds_viewer *viewer, ds_watch *watch) {
    ds_script_options options = ds_options_for_script(viewer->options, ds_notices_reporter(&viewer->notices));
    ds_script *script = NULL;
    ds_notices_clear(&viewer->notices);
    if (ds_watch_load(watch, &options, &script) == VY_OK) return script;
    ds_script_free(script);
    return NULL;
}

/* Only what the save changed takes effect, so that it does not undo what was done by hand. */
static void follow_config(ds_viewer *viewer, const show_Config *before, const show_Config *now) {
    rd_surface *surface = viewer->screen.surface;
    if (now->window.isFullscreen != before->window.isFullscreen)
        rd_surface_set_fullscreen(surface, now->window.isFullscreen);
    bool resized = now->window.width != before->window.width || now->window.height != before->window.height;
    if (resized && !rd_surface_is_fullscreen(surface))
        rd_surface_resize(surface, now->window.width, now->window.height);
    if (vy_length_squared(vy_sub(now->camera.position, before->camera.position)) > 0) viewer->by_hand = false;
}

static void reload(ds_viewer *viewer, ds_watch *watch) {
    ds_player *player = &viewer->player;
    ds_script *script = read_script(viewer, watch);
    viewer->notices.broken = true;
    if (!script) return;
    show_Config before = *ds_script_config(player->live.script);
    uint32_t drones = ds_script_config(script)->spawn.initialSpawnCount;
    if (drones == before.spawn.initialSpawnCount) drones = player->options.drones;
    if (!ds_player_load(player, script, drones, ds_player_tick_in(player, script))) return;
    viewer->notices.broken = false;
    follow_config(viewer, &before, ds_script_config(script));
    ds_say(viewer->screen.reporter, VY_LOG_INFO, "reloaded the show");
}

static bool has_ended(const ds_player *player) {
    return !player->goal && vy_world_tick(ds_show_world(player->live.show)) >= player->last_tick;
}

static bool run(ds_viewer *viewer, ds_watch *watch) {
    const ds_player *player = &viewer->player;
    const ds_number *fps = &viewer->options->fps;
    while (!has_ended(player)) {
        bool stirred = ds_viewer_take_input(viewer);
        if (viewer->quit) break;
        if (ds_watch_is_due(watch, rd_now())) {
            reload(viewer, watch);
            stirred = true;
        }
        double now = rd_now();
        if (!stirred && ds_viewer_is_idle(viewer, now)) {
            os_sleep(0.005);
            continue;
        }
        if (!ds_viewer_frame(viewer, now)) return false;
        if (viewer->played) os_sleep(now + 1 / (fps->given ? fps->value : MOST_FPS) - rd_now());
    }
    return true;
}

static bool write_dump(const ds_viewer *viewer) {
    const char *path = viewer->options->dump;
    if (!path || ds_dump(ds_show_world(ds_player_shown(&viewer->player)), path)) return true;
    ds_say(viewer->screen.reporter, VY_LOG_ERROR, "cannot write `%s`: %s", path, strerror(errno));
    return false;
}

int ds_play(const ds_options *options, ds_log *log) {
    if (options->at.given && options->from.given) return ds_options_refuse("choose one of --at and --from");
    if (options->until.given && options->until.value <= options->at.value + options->from.value)
        return ds_options_refuse("--until must be later than the start");
    /* A picture is no answer to these two, so they get the error of the window that does not open. */
    if (!options->until.given && !options->dump && !rd_display_available()) return ds_render_instead(options, log);

    ds_viewer viewer = {.options = options, .notices.next = ds_log_reporter(log)};
    ds_watch watch = {0};
    ds_script *script = read_script(&viewer, &watch);
    bool succeeded = script && ds_viewer_open(&viewer, script) && run(&viewer, &watch) && write_dump(&viewer);
    ds_viewer_close(&viewer);
    ds_watch_free(&watch);
    return succeeded ? DS_EXIT_OK : DS_EXIT_FAILURE;
}
