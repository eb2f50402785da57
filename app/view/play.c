/* droneshow play: the window. */
#include <errno.h>
#include <math.h>
#include <string.h>
#include <time.h>

#include "cli/dump.h"
#include "view/bar.h"
#include "view/commands.h"
#include "view/style.h"
#include "view/viewer.h"

static const double HINT_SECONDS = 6;
static const double SLOW_DRAW_SECONDS = 0.05;
static const double LEAST_SEEK_SECONDS = 0.05;
/* A paused window is drawn this often when nothing happens, in case it was covered or a notice is due to go. */
static const double IDLE_SECONDS = 0.5;
/* Without --fps the display sets the pace. This is the limit where it does not, as for a hidden window. */
static const double MOST_FPS = 1000;

static vy_tick tick_at(double seconds) {
    return (vy_tick)(seconds * DS_TICK_RATE + 0.5);
}

static void sleep_for(double seconds) {
    if (seconds > 0) nanosleep(&(struct timespec){(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)}, NULL);
}

/* Null when the files are broken. */
static ds_script *read_script(ds_viewer *viewer) {
    ds_script_options options = ds_options_for_script(viewer->options, ds_notices_reporter(&viewer->notices));
    ds_script *script = NULL;
    ds_notices_clear(&viewer->notices);
    if (ds_watch_load(&viewer->watch, &options, &script) == VY_OK) return script;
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

static void reload(ds_viewer *viewer) {
    ds_player *player = &viewer->player;
    ds_script *script = read_script(viewer);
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

static void update_title(ds_viewer *viewer) {
    const ds_player *player = &viewer->player;
    ds_place place = ds_player_place(player);
    char state[48] = "";
    if (player->paused) snprintf(state, sizeof state, " - paused at %.2f s", (double)place.tick / DS_TICK_RATE);
    char title[sizeof viewer->title];
    snprintf(title, sizeof title, "%.100s - %.100s - %u drones%s%s - droneshow",
             ds_script_timeline(player->live.script)->name, ds_sequence_name(player->live.script, place.sequence),
             player->options.drones, player->goal ? " - seeking" : state, viewer->notices.broken ? " - error" : "");
    if (strcmp(title, viewer->title) == 0) return;
    memcpy(viewer->title, title, sizeof title);
    rd_surface_set_title(viewer->screen.surface, title);
}

static const char *hint(const ds_viewer *viewer) {
    if (viewer->by_hand) return "Press C for the show's camera";
    bool slow = viewer->meter.means.draw > SLOW_DRAW_SECONDS && !viewer->screen.look.no_antialiasing;
    return slow ? "Press 3 for the keys, or A for a faster, rougher picture" : "Press 3 for the keys";
}

static void draw_overlay(const ds_viewer *viewer, double now) {
    rd_renderer *renderer = viewer->screen.renderer;
    const ds_player *player = &viewer->player;
    vy_vec2 window = ds_viewer_size(viewer);
    float top = ds_notices_draw(&viewer->notices, renderer, window.x);
    if (viewer->overlay) {
        ds_controls_draw(viewer, ds_meter_draw(&viewer->meter, renderer, player, top), top);
    } else if (viewer->by_hand ? now < viewer->bar_until : now < viewer->hint_until) {
        rd_overlay_text(renderer, DS_MARGIN, top + DS_MARGIN, DS_TEXT_SIZE, DS_FAINT_INK, hint(viewer));
    }
    bool pointing = viewer->scrubbing || (now < viewer->bar_until && ds_bar_holds(window, viewer->pointer));
    if (viewer->overlay || player->paused || player->goal || viewer->scrubbing || now < viewer->bar_until)
        ds_bar_draw(renderer, player, window, pointing ? &viewer->pointer : NULL);
}

/* `times` arrives with those of the last frame. */
static bool run_frame(ds_viewer *viewer, double seconds, ds_frame_times *times) {
    ds_player *player = &viewer->player;
    bool playing = !player->paused && !player->goal;
    if (!playing) ds_meter_skip(&viewer->meter, ds_show_world(player->live.show));

    /* Where drawing is slow, it must not take most of a seek's time. */
    double began = rd_now();
    if (!ds_player_update(player, seconds, fmax(LEAST_SEEK_SECONDS, 3 * times->draw))) return false;
    double simulated = rd_now();
    const ds_show *show = ds_player_shown(player);
    if (!viewer->by_hand) viewer->camera = ds_picture_camera(show, ds_player_behind(player));
    if (!ds_picture_begin(&viewer->screen, show, viewer->camera, ds_player_behind(player))) return false;
    double filled = rd_now();
    draw_overlay(viewer, filled);
    if (!ds_picture_end(&viewer->screen)) return false;
    *times = (ds_frame_times){0, simulated - began, filled - simulated, fmin(rd_now() - filled, 1)};
    update_title(viewer);

    const ds_number *fps = &viewer->options->fps;
    if (playing) sleep_for(began + 1 / (fps->given ? fps->value : MOST_FPS) - rd_now());
    times->whole = rd_now() - began;
    if (playing) ds_meter_count(&viewer->meter, ds_show_world(player->live.show), *times, viewer->overlay);
    return true;
}

/* Returns whether anything happened. */
static bool take_input(ds_viewer *viewer) {
    bool stirred = false;
    for (rd_event event; !viewer->quit && rd_surface_poll(viewer->screen.surface, &event); stirred = true)
        ds_controls_answer(viewer, &event);
    if (!ds_watch_is_due(&viewer->watch, rd_now())) return stirred;
    reload(viewer);
    return true;
}

static bool has_ended(const ds_player *player) {
    return !player->goal && vy_world_tick(ds_show_world(player->live.show)) >= player->last_tick;
}

static bool run(ds_viewer *viewer) {
    const ds_player *player = &viewer->player;
    ds_frame_times times = {0};
    viewer->hint_until = rd_now() + HINT_SECONDS;
    for (double last = rd_now(); !has_ended(player);) {
        bool stirred = take_input(viewer);
        if (viewer->quit) break;
        double now = rd_now();
        if (player->paused && !player->goal && !stirred && now < last + IDLE_SECONDS) {
            sleep_for(0.005);
            continue;
        }
        if (!run_frame(viewer, now - last, &times)) return false;
        last = now;
    }
    return true;
}

static bool open_viewer(ds_viewer *viewer) {
    const ds_options *options = viewer->options;
    ds_script *script = read_script(viewer);
    if (!script) return false;
    ds_reporter reporter = ds_notices_reporter(&viewer->notices);
    ds_player *player = &viewer->player;
    player->options = ds_options_for_show(options, script, reporter);
    player->last_tick = options->until.given ? tick_at(options->until.value) : UINT32_MAX;
    player->paused = options->at.given;
    return ds_player_load(player, script, player->options.drones, tick_at(options->at.value + options->from.value)) &&
           ds_screen_open(&viewer->screen, options, script, reporter, false);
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
    bool succeeded = open_viewer(&viewer) && run(&viewer) && write_dump(&viewer);
    ds_screen_close(&viewer.screen);
    ds_player_close(&viewer.player);
    ds_watch_free(&viewer.watch);
    return succeeded ? DS_EXIT_OK : DS_EXIT_FAILURE;
}
