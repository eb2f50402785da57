#include "view/bar.h"

#include <math.h>
#include <stdio.h>

#include "view/style.h"
#include "view/wrap.h"

static const float REACH = 36; /* from the bottom, for the pointer */
static const float THICKNESS = 6;
static const float TAB_HEIGHT = 16; /* a sequence's tab stands on its part of the track, and holds its name */
static const float TAB_TEXT_SIZE = 14;
static const float TAB_PADDING = 3;
static const float LABEL_PADDING = 6;

static rd_rect track_of(vy_vec2 window) {
    return (rd_rect){DS_MARGIN, window.y - DS_MARGIN - THICKNESS, vy_max(window.x - 2 * DS_MARGIN, 1), THICKNESS};
}

static float x_of(const ds_script *script, rd_rect track, vy_tick tick) {
    return track.x + track.width * vy_min((float)tick / (float)ds_script_ticks(script), 1);
}

bool ds_bar_holds(vy_vec2 window, vy_vec2 pointer) {
    return pointer.y >= window.y - REACH && pointer.y < window.y;
}

vy_tick ds_bar_tick(const ds_script *script, vy_vec2 window, float x) {
    rd_rect track = track_of(window);
    return (vy_tick)fmax(round((double)vy_clamp((x - track.x) / track.width, 0, 1) * ds_script_ticks(script)), 1);
}

static float width_of(const rd_renderer *renderer, const char *text) {
    return rd_overlay_measure(renderer, DS_TEXT_SIZE, text).x;
}

/* The width that a label has for its name. */
static float room_beside(const rd_renderer *renderer, vy_vec2 window, ds_clock_time time) {
    return track_of(window).width - 2 * LABEL_PADDING - width_of(renderer, time.text);
}

/* The size of text once it is folded. */
static vy_vec2 folded_size(const rd_renderer *renderer, const char *text, float room) {
    vy_vec2 size = {0};
    do {
        char line[DS_LINE_SIZE];
        ds_wrap(renderer, &text, room, line);
        vy_vec2 part = rd_overlay_measure(renderer, DS_TEXT_SIZE, line);
        size = vy_v2(vy_max(size.x, part.x), size.y + part.y);
    } while (*text);
    return size;
}

/* Its middle is at `x`, as far as the window allows. The name takes as many lines as it needs. */
static void draw_label(rd_renderer *renderer, vy_vec2 window, float x, ds_clock_time time, const char *name) {
    vy_vec2 indent = rd_overlay_measure(renderer, DS_TEXT_SIZE, time.text);
    float room = room_beside(renderer, window, time);
    vy_vec2 size = folded_size(renderer, name, room);
    rd_rect panel = {.width = (*name ? indent.x + size.x : indent.x - width_of(renderer, "  ")) + 2 * LABEL_PADDING,
                     .height = size.y + LABEL_PADDING};
    panel.x = vy_max(vy_min(x - panel.width / 2, window.x - DS_MARGIN - panel.width), DS_MARGIN);
    panel.y = window.y - REACH - 1 - panel.height;
    rd_overlay_rect(renderer, panel, DS_PANEL);
    vy_vec2 pen = vy_v2(panel.x + LABEL_PADDING, panel.y + LABEL_PADDING / 2);
    rd_overlay_text(renderer, pen.x, pen.y, DS_TEXT_SIZE, DS_INK, time.text);
    while (*name) {
        char line[DS_LINE_SIZE];
        ds_wrap(renderer, &name, room, line);
        rd_overlay_text(renderer, pen.x + indent.x, pen.y, DS_TEXT_SIZE, DS_INK, line);
        pen.y += indent.y;
    }
}

/* Where the show is, on one line, so that a long name does not cover it. */
static void draw_status(rd_renderer *renderer, vy_vec2 window, const ds_player *player) {
    ds_place place = ds_player_place(player);
    ds_clock_time time = ds_time_of(place.tick);
    const char *state = player->goal ? "(seeking)" : player->paused ? "(paused)" : "";
    float room =
        room_beside(renderer, window, time) - (*state ? width_of(renderer, state) + width_of(renderer, "  ") : 0);
    char name[DS_LINE_SIZE / 2];
    rd_overlay_shorten(renderer, DS_TEXT_SIZE, ds_sequence_name(player->live.script, place.sequence), room, name,
                       sizeof name);
    char text[DS_LINE_SIZE];
    snprintf(text, sizeof text, "%s%s%s", name, *name && *state ? "  " : "", state);
    draw_label(renderer, window, 0, time, text);
}

static void draw_tab(rd_renderer *renderer, rd_rect part, const char *name, vy_color ground, vy_color ink) {
    rd_rect tab = {part.x, part.y - TAB_HEIGHT, part.width, TAB_HEIGHT};
    char line[DS_LINE_SIZE];
    rd_overlay_shorten(renderer, TAB_TEXT_SIZE, name, tab.width - 2 * TAB_PADDING, line, sizeof line);
    rd_overlay_rect(renderer, tab, ground);
    rd_overlay_text(renderer, tab.x + TAB_PADDING, tab.y + (TAB_HEIGHT - TAB_TEXT_SIZE) / 2, TAB_TEXT_SIZE, ink, line);
}

static void draw_mark(rd_renderer *renderer, rd_rect track, float x, vy_color color) {
    rd_overlay_rect(renderer, (rd_rect){x - 1, track.y, 2, track.height + 5}, color);
}

void ds_bar_draw(rd_renderer *renderer, const ds_player *player, vy_vec2 window, const vy_vec2 *pointer) {
    const ds_script *script = player->live.script;
    rd_rect track = track_of(window);
    ds_place place = ds_player_place(player);
    vy_tick tick = place.tick;
    vy_tick pointed = pointer ? ds_bar_tick(script, window, pointer->x) : 0;
    uint32_t chosen = pointer ? ds_sequence_at(script, pointed) : UINT32_MAX;
    float reached = x_of(script, track, player->goal ? vy_world_tick(ds_show_world(player->live.show)) : tick);
    for (uint32_t k = 0; k < ds_script_timeline(script)->sequences.count; k++) {
        rd_rect part = track;
        part.x = x_of(script, track, ds_script_start(script, k));
        part.width = x_of(script, track, ds_script_start(script, k + 1)) - part.x;
        /* Sequences that are too short for a gap between them differ in shade. */
        bool tiny = part.width <= 4;
        if (!tiny) part = (rd_rect){part.x + 1, part.y, part.width - 2, part.height};
        draw_tab(renderer, part, ds_sequence_name(script, k), k == chosen ? DS_LIGHT_PANEL : DS_PANEL,
                 k == chosen || k == place.sequence ? DS_INK : DS_FAINT_INK);
        rd_overlay_rect(renderer, part, tiny && k % 2 ? DS_LIGHT_PANEL : DS_TRACK);
        part.width = vy_clamp(reached - part.x, 0, part.width);
        rd_overlay_rect(renderer, part, DS_ACCENT);
    }
    draw_mark(renderer, track, x_of(script, track, tick), DS_INK);
    if (pointer) {
        draw_mark(renderer, track, x_of(script, track, pointed), DS_FAINT_INK);
        draw_label(renderer, window, pointer->x, ds_time_of(pointed), ds_sequence_name(script, chosen));
    } else {
        draw_status(renderer, window, player);
    }
}
