#include "view/viewer.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "view/bar.h"
#include "view/style.h"
#include "view/wrap.h"

enum { TITLE_NAME_BYTES = 100 };
static const double HINT_SECONDS = 6;
static const double SLOW_DRAW_SECONDS = 0.05;
static const double LEAST_SEEK_SECONDS = 0.05;
/* A paused window is drawn this often when nothing happens, in case it was covered or a notice is due to go. */
static const double IDLE_SECONDS = 0.5;

static vy_tick tick_at(double seconds) {
    return (vy_tick)(seconds * DS_TICK_RATE + 0.5);
}

/* The field of view is vertical, so a narrow window would cut off the show's sides. */
static float widened(const ds_viewer *viewer, float fov) {
    vy_vec2 window = ds_viewer_size(viewer);
    float factor = viewer->least_aspect * window.y / window.x;
    const float half_degree = VY_PI / 360;
    return factor > 1 ? atanf(tanf(fov * half_degree) * factor) / half_degree : fov;
}

static void aim_camera(ds_viewer *viewer) {
    if (!viewer->by_hand) {
        viewer->camera = ds_picture_camera(ds_player_shown(&viewer->player), ds_player_behind(&viewer->player));
        viewer->fov = viewer->camera.fov;
    }
    viewer->camera.fov = widened(viewer, viewer->fov);
}

bool ds_viewer_open(ds_viewer *viewer, ds_script *script) {
    const ds_options *options = viewer->options;
    ds_reporter reporter = ds_notices_reporter(&viewer->notices);
    ds_player *player = &viewer->player;
    player->options = ds_options_for_show(options, script, reporter);
    player->last_tick = options->until.given ? tick_at(options->until.value) : UINT32_MAX;
    player->paused = options->at.given;
    if (!ds_player_load(player, script, player->options.drones, tick_at(options->at.value + options->from.value)) ||
        !ds_screen_open(&viewer->screen, options, script, reporter, false))
        return false;
    aim_camera(viewer); /* input may come before the first frame */
    viewer->hint_until = rd_now() + HINT_SECONDS;
    return true;
}

void ds_viewer_close(ds_viewer *viewer) {
    ds_screen_close(&viewer->screen);
    ds_player_close(&viewer->player);
}

bool ds_viewer_take_input(ds_viewer *viewer) {
    bool stirred = false;
    for (rd_event event; !viewer->quit && rd_surface_poll(viewer->screen.surface, &event); stirred = true)
        ds_controls_answer(viewer, &event);
    return stirred;
}

bool ds_viewer_is_idle(const ds_viewer *viewer, double now) {
    return viewer->player.paused && !viewer->player.goal && now < viewer->last_frame + IDLE_SECONDS;
}

static void update_title(ds_viewer *viewer) {
    const ds_player *player = &viewer->player;
    ds_place place = ds_player_place(player);
    char state[48] = "";
    if (player->paused) snprintf(state, sizeof state, " - paused at %.2f s", (double)place.tick / DS_TICK_RATE);
    char title[sizeof viewer->title];
    const char *timeline = ds_script_timeline(player->live.script)->name;
    const char *sequence = ds_sequence_name(player->live.script, place.sequence);
    snprintf(title, sizeof title, "%.*s - %.*s - %u drones%s%s - droneshow",
             (int)ds_whole_characters(timeline, TITLE_NAME_BYTES), timeline,
             (int)ds_whole_characters(sequence, TITLE_NAME_BYTES), sequence, player->options.drones,
             player->goal ? " - seeking" : state, viewer->notices.broken ? " - error" : "");
    if (strcmp(title, viewer->title) == 0) return;
    memcpy(viewer->title, title, sizeof title);
    rd_surface_set_title(viewer->screen.surface, title);
}

static const char *hint(const ds_viewer *viewer) {
    if (viewer->by_hand) return "Press C for the show's camera, or P to copy this one";
    bool slow = viewer->meter.means.draw > SLOW_DRAW_SECONDS && !viewer->screen.look.no_antialiasing;
    return slow ? "Press 3 for the keys, or A for a faster, rougher picture" : "Press 3 for the keys";
}

/* At the top, in the middle. */
static void draw_answer(const ds_viewer *viewer, float top) {
    rd_renderer *renderer = viewer->screen.renderer;
    vy_vec2 size = rd_overlay_measure(renderer, DS_TEXT_SIZE, viewer->answer);
    rd_rect panel = {(ds_viewer_size(viewer).x - size.x) / 2 - DS_MARGIN, top + DS_MARGIN, size.x + 2 * DS_MARGIN,
                     size.y + DS_MARGIN};
    rd_overlay_rect(renderer, panel, DS_LIGHT_PANEL);
    rd_overlay_text(renderer, panel.x + DS_MARGIN, panel.y + DS_MARGIN / 2, DS_TEXT_SIZE, DS_INK, viewer->answer);
}

static void draw_overlay(const ds_viewer *viewer, double now) {
    rd_renderer *renderer = viewer->screen.renderer;
    const ds_player *player = &viewer->player;
    vy_vec2 window = ds_viewer_size(viewer);
    float top = ds_notices_draw(&viewer->notices, renderer, window.x);
    bool answering = now < viewer->answer_until;
    if (viewer->overlay) {
        ds_controls_draw(viewer, ds_meter_draw(&viewer->meter, renderer, player, top));
    } else if (!viewer->no_hints && !answering && now < (viewer->by_hand ? viewer->bar_until : viewer->hint_until)) {
        rd_overlay_text(renderer, DS_MARGIN, top + DS_MARGIN, DS_TEXT_SIZE, DS_FAINT_INK, hint(viewer));
    }
    if (answering) draw_answer(viewer, top);
    bool pointing = viewer->scrubbing || (now < viewer->bar_until && ds_bar_holds(window, viewer->pointer));
    if (viewer->overlay || player->paused || player->goal || viewer->scrubbing || now < viewer->bar_until)
        ds_bar_draw(renderer, player, window, pointing ? &viewer->pointer : NULL);
}

bool ds_viewer_frame(ds_viewer *viewer, double now) {
    ds_player *player = &viewer->player;
    ds_frame_times *times = &viewer->times;
    times->whole = now - viewer->last_frame;
    viewer->last_frame = now;
    bool playing = !player->paused && !player->goal;
    if (playing && viewer->played) {
        ds_meter_count(&viewer->meter, ds_show_world(player->live.show), *times, viewer->overlay);
    } else {
        ds_meter_skip(&viewer->meter, ds_show_world(player->live.show));
    }
    viewer->played = playing;

    /* Where drawing is slow, it must not take most of a seek's time. */
    double began = rd_now();
    if (!ds_player_update(player, times->whole, fmax(LEAST_SEEK_SECONDS, 3 * times->draw))) return false;
    double simulated = rd_now();
    aim_camera(viewer);
    if (!ds_picture_begin(&viewer->screen, ds_player_shown(player), viewer->camera, ds_player_behind(player)))
        return false;
    double filled = rd_now();
    draw_overlay(viewer, filled);
    if (!ds_picture_end(&viewer->screen)) return false;
    *times = (ds_frame_times){0, simulated - began, filled - simulated, fmin(rd_now() - filled, 1)};
    update_title(viewer);
    return true;
}
