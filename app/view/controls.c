#include <stdio.h>

#include "view/bar.h"
#include "view/pose.h"
#include "view/style.h"
#include "view/viewer.h"

static const double BAR_SECONDS = 2;
static const double ANSWER_SECONDS = 3;
/* Enough for the keys, and for most cameras, so that the panels keep still while the numbers change. */
static const float PANEL_COLUMNS = 39;

static const char KEYS[] = "1 2\n3\n4\nSpace\n, .\nLeft Right\nR Home\nC\nP\nG A\nF\nEsc\n"
                           "\ndrag\nright drag\nwheel\nthe bar";
static const char EFFECTS[] = "add, remove drones\nthis overlay\ngrid and forces\npause\nstep back, on\n"
                              "previous, next sequence\nreplay sequence, show\nthe show's camera\ncopy the camera\n"
                              "glow, anti-aliasing\nfull screen\nquit\n"
                              "\norbit\npan\nzoom\nclick to seek";

vy_vec2 ds_viewer_size(const ds_viewer *viewer) {
    rd_size size = rd_surface_size(viewer->screen.surface);
    return vy_v2((float)size.width / size.scale, (float)size.height / size.scale);
}

/* With the show's field of view, which a narrow screen widens again. */
static ds_pose pose_of(const ds_viewer *viewer, bool one_line) {
    rd_camera camera = viewer->camera;
    camera.fov = viewer->fov;
    return ds_pose_of(camera, one_line);
}

void ds_controls_draw(const ds_viewer *viewer, rd_rect meter) {
    rd_renderer *renderer = viewer->screen.renderer;
    ds_pose pose = pose_of(viewer, false);
    vy_vec2 size = rd_overlay_measure(renderer, DS_TEXT_SIZE, pose.text);
    float width = vy_max(size.x, PANEL_COLUMNS * rd_overlay_measure(renderer, DS_TEXT_SIZE, "m").x) + 2 * DS_MARGIN;
    rd_rect panel = {ds_viewer_size(viewer).x - DS_MARGIN - width, meter.y, width, size.y + 2 * DS_MARGIN};
    bool beside = panel.x >= meter.x + meter.width;
    if (!beside) panel = (rd_rect){meter.x, meter.y + meter.height + DS_MARGIN, panel.width, panel.height};
    rd_overlay_rect(renderer, panel, DS_PANEL);
    rd_overlay_text(renderer, panel.x + DS_MARGIN, panel.y + DS_MARGIN, DS_TEXT_SIZE, DS_INK, pose.text);
    if (!beside) return;

    vy_vec2 keys = rd_overlay_measure(renderer, DS_TEXT_SIZE, KEYS);
    panel = (rd_rect){panel.x, panel.y + panel.height + DS_MARGIN, width, keys.y + 2 * DS_MARGIN};
    rd_overlay_rect(renderer, panel, DS_PANEL);
    rd_overlay_text(renderer, panel.x + DS_MARGIN, panel.y + DS_MARGIN, DS_TEXT_SIZE, DS_ACCENT, KEYS);
    rd_overlay_text(renderer, panel.x + keys.x + 3 * DS_MARGIN, panel.y + DS_MARGIN, DS_TEXT_SIZE, DS_INK, EFFECTS);
}

/* It is printed too, since a clipboard may be emptied when the window closes. */
static void copy_camera(ds_viewer *viewer) {
    ds_pose pose = pose_of(viewer, true);
    bool copied = rd_surface_set_clipboard(viewer->screen.surface, pose.text);
    puts(pose.text);
    fflush(stdout);
    viewer->answer = copied ? "Copied the camera" : "No clipboard: see the console";
    viewer->answer_until = rd_now() + ANSWER_SECONDS;
}

/* To the first tick of the sequence that is `by` further on, round the loop. */
static void skip_sequences(ds_player *player, int by) {
    const ds_script *script = player->live.script;
    int64_t count = ds_script_timeline(script)->sequences.count;
    ds_player_seek(player,
                   ds_script_start(script, (uint32_t)((ds_player_place(player).sequence + count + by) % count)) + 1);
}

/* These act again while their key is held. */
static void repeat_key(ds_viewer *viewer, int key) {
    ds_player *player = &viewer->player;
    show_SpawnConfig spawn = ds_script_config(player->live.script)->spawn;
    switch (key) {
    case '1': ds_player_add_drones(player, spawn.userSpawnNum); break;
    case '2': ds_player_add_drones(player, -(int64_t)spawn.userDestroyNum); break;
    case ',': ds_player_step(player, false); break;
    case '.': ds_player_step(player, true); break;
    case RD_KEY_LEFT: skip_sequences(player, -1); break;
    case RD_KEY_RIGHT: skip_sequences(player, 1); break;
    default: break;
    }
}

static void press_key(ds_viewer *viewer, int key) {
    ds_screen *screen = &viewer->screen;
    viewer->hint_until = 0;
    switch (key) {
    case '3': viewer->overlay = !viewer->overlay; break;
    case '4': screen->look.debug_view = !screen->look.debug_view; break;
    case 'G': screen->look.no_glow = !screen->look.no_glow; break;
    case 'A': screen->look.no_antialiasing = !screen->look.no_antialiasing; break;
    case 'C': viewer->by_hand = false; break;
    case 'P': copy_camera(viewer); break;
    case ' ': ds_player_pause(&viewer->player, !viewer->player.paused); break;
    case 'R': skip_sequences(&viewer->player, 0); break;
    case RD_KEY_HOME: ds_player_seek(&viewer->player, 0); break;
    case 'F':
    case RD_KEY_F11: rd_surface_set_fullscreen(screen->surface, !rd_surface_is_fullscreen(screen->surface)); break;
    case RD_KEY_ESCAPE: viewer->quit = true; break;
    default: repeat_key(viewer, key);
    }
}

/* A drag that starts on the bar belongs to it, and seeks where it ends. */
static void use_mouse(ds_viewer *viewer, const rd_event *event) {
    vy_vec2 window = ds_viewer_size(viewer);
    viewer->pointer = vy_v2(event->x, event->y);
    viewer->bar_until = rd_now() + BAR_SECONDS;
    if (event->type == RD_EVENT_BUTTON_DOWN && event->buttons == RD_BUTTON_LEFT) {
        viewer->scrubbing = ds_bar_holds(window, viewer->pointer);
    } else if (!viewer->scrubbing) {
        viewer->by_hand |= rd_camera_control(&viewer->camera, event, rd_surface_size(viewer->screen.surface));
    } else if (event->type == RD_EVENT_BUTTON_UP && event->buttons == RD_BUTTON_LEFT) {
        viewer->scrubbing = false;
        ds_player_seek(&viewer->player, ds_bar_tick(viewer->player.live.script, window, event->x));
    }
}

void ds_controls_answer(ds_viewer *viewer, const rd_event *event) {
    switch (event->type) {
    case RD_EVENT_CLOSE: viewer->quit = true; break;
    case RD_EVENT_KEY_DOWN:
        /* Alt+Left and the like are meant for the desktop. Shift is not: some layouts need it for digits. */
        if (!(event->mods & (RD_MOD_CONTROL | RD_MOD_ALT)))
            (event->repeat ? repeat_key : press_key)(viewer, event->key);
        break;
    case RD_EVENT_KEY_UP:
    case RD_EVENT_RESIZE: break;
    default: use_mouse(viewer, event);
    }
}
