#include "view/bar.h"

#include <math.h>
#include <stdio.h>

#include "view/style.h"

static const float REACH = 28; /* from the bottom, for the pointer */
static const float THICKNESS = 6;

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

/* Its middle is at `x`, as far as the window allows. */
static void draw_label(rd_renderer *renderer, vy_vec2 window, float x, const ds_script *script, vy_tick tick,
                       const char *state) {
    char text[160];
    snprintf(text, sizeof text, "%u:%05.2f  %.100s%s", tick / (60 * DS_TICK_RATE),
             (double)(tick % (60 * DS_TICK_RATE)) / DS_TICK_RATE,
             ds_sequence_name(script, ds_sequence_at(script, tick)), state);
    vy_vec2 size = rd_overlay_measure(renderer, DS_TEXT_SIZE, text);
    float left = vy_max(vy_min(x - size.x / 2, window.x - DS_MARGIN - size.x - 6), DS_MARGIN + 6);
    float top = window.y - REACH - size.y;
    rd_overlay_rect(renderer, (rd_rect){left - 6, top - 3, size.x + 12, size.y + 6}, DS_PANEL);
    rd_overlay_text(renderer, left, top, DS_TEXT_SIZE, DS_INK, text);
}

static void draw_mark(rd_renderer *renderer, rd_rect track, float x, vy_color color) {
    rd_overlay_rect(renderer, (rd_rect){x - 1, track.y - 4, 2, track.height + 8}, color);
}

void ds_bar_draw(rd_renderer *renderer, const ds_player *player, vy_vec2 window, const vy_vec2 *pointer) {
    const ds_script *script = player->live.script;
    rd_rect track = track_of(window);
    vy_tick tick = ds_player_place(player).tick;
    float reached = x_of(script, track, player->goal ? vy_world_tick(ds_show_world(player->live.show)) : tick);
    for (uint32_t k = 0; k < ds_script_timeline(script)->sequences.count; k++) {
        rd_rect part = track;
        part.x = x_of(script, track, ds_script_start(script, k));
        part.width = x_of(script, track, ds_script_start(script, k + 1)) - part.x;
        if (part.width > 4) part.width -= 2;
        rd_overlay_rect(renderer, part, DS_TRACK);
        part.width = vy_clamp(reached - part.x, 0, part.width);
        rd_overlay_rect(renderer, part, DS_ACCENT);
    }
    draw_mark(renderer, track, x_of(script, track, tick), DS_INK);
    if (pointer) {
        vy_tick pointed = ds_bar_tick(script, window, pointer->x);
        draw_mark(renderer, track, x_of(script, track, pointed), DS_FAINT_INK);
        draw_label(renderer, window, pointer->x, script, pointed, "");
    } else {
        draw_label(renderer, window, 0, script, tick,
                   player->goal     ? "  (seeking)"
                   : player->paused ? "  (paused)"
                                    : "");
    }
}
