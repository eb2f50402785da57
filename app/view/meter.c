#include "view/meter.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "view/style.h"

enum { COLUMNS = 34, GRAPH_LINES = 3, FIXED_LINES = 14 + GRAPH_LINES };
static const double MEAN_SECONDS = 0.5;

/* Adds to the row of that name. With no room, the cheapest row goes. */
static void charge(ds_costs *costs, const char *name, double ms) {
    uint32_t at = 0;
    while (at < costs->count && strcmp(costs->rows[at].name, name) != 0) at++;
    if (at < costs->count) {
        ms += costs->rows[at].ms;
    } else if (at < DS_METER_ROWS) {
        costs->count++;
    } else if (costs->rows[--at].ms >= ms) {
        return;
    }
    for (; at > 0 && costs->rows[at - 1].ms < ms; at--) costs->rows[at] = costs->rows[at - 1];
    costs->rows[at] = (ds_cost){name, ms};
}

static void read_profile(ds_meter *meter, const vy_world *world) {
    vy_tick ticks = vy_world_tick(world) - meter->since;
    meter->phases.count = meter->systems.count = 0;
    vy_profile_entry entry;
    for (uint32_t k = 0; ticks && vy_profile_get(world, k, &entry); k++) {
        if (entry.ms == 0) continue;
        charge(&meter->phases, *entry.phase ? entry.phase : "hooks and commands", entry.ms / ticks);
        charge(&meter->systems, entry.name, entry.ms / ticks);
    }
}

void ds_meter_skip(ds_meter *meter, vy_world *world) {
    vy_profile_start(world, VY_PROFILE_OFF);
    meter->sums = (ds_frame_times){0};
    meter->frames = 0;
}

void ds_meter_count(ds_meter *meter, vy_world *world, ds_frame_times times, bool profiling) {
    memmove(meter->graph, meter->graph + 1, sizeof meter->graph - sizeof *meter->graph);
    meter->graph[DS_METER_FRAMES - 1] = (float)(times.whole * 1e3);
    ds_frame_times *sums = &meter->sums;
    *sums = (ds_frame_times){sums->whole + times.whole, sums->simulate + times.simulate, sums->fill + times.fill,
                             sums->draw + times.draw};
    uint32_t n = ++meter->frames;
    if (sums->whole >= MEAN_SECONDS) {
        meter->means = (ds_frame_times){sums->whole / n, sums->simulate / n, sums->fill / n, sums->draw / n};
        read_profile(meter, world);
        ds_meter_skip(meter, world);
    }
    vy_profile_entry first;
    if (profiling && !vy_profile_get(world, 0, &first)) {
        vy_profile_start(world, VY_PROFILE_TIMES);
        meter->since = vy_world_tick(world);
    }
}

typedef struct pen {
    rd_renderer *renderer;
    rd_rect line;
} pen;

/* A name on the left of the line, and a value on its right. */
static OS_PRINTF(4, 5) void write_line(pen *at, vy_color color, const char *name, const char *format, ...) {
    char value[COLUMNS + 1];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);

    float right = at->line.x + at->line.width - rd_overlay_measure(at->renderer, DS_TEXT_SIZE, value).x;
    float room = right - at->line.x - at->line.width / COLUMNS;
    char shortened[4 * COLUMNS + 1];
    rd_overlay_shorten(at->renderer, DS_TEXT_SIZE, name, room, shortened, sizeof shortened);
    rd_overlay_text(at->renderer, at->line.x, at->line.y, DS_TEXT_SIZE, color, shortened);
    rd_overlay_text(at->renderer, right, at->line.y, DS_TEXT_SIZE, color, value);
    at->line.y += at->line.height;
}

static void write_heading(pen *at, const char *name, const char *unit) {
    at->line.y += at->line.height;
    write_line(at, DS_FAINT_INK, name, "%s", unit);
}

static void write_costs(pen *at, const char *name, const ds_costs *costs) {
    write_heading(at, name, "CPU ms a tick");
    for (uint32_t k = 0; k < costs->count; k++) write_line(at, DS_INK, costs->rows[k].name, "%.3f", costs->rows[k].ms);
}

static void draw_graph(pen *at, const ds_meter *meter) {
    float top = 20;
    for (int k = 0; k < DS_METER_FRAMES; k++) {
        while (top < meter->graph[k]) top *= 2;
    }
    rd_rect box = {at->line.x, at->line.y + 4, at->line.width, GRAPH_LINES * at->line.height - 8};
    char scale[32];
    snprintf(scale, sizeof scale, "%.0f ms", top);
    rd_overlay_rect(at->renderer, box, (vy_color){0, 0, 0, 110});
    rd_overlay_text(at->renderer, box.x + 3, box.y + 1, 0.75F * DS_TEXT_SIZE, DS_FAINT_INK, scale);
    rd_overlay_graph(at->renderer, box, meter->graph, DS_METER_FRAMES, top, DS_ACCENT);
    at->line.y += GRAPH_LINES * at->line.height;
}

static void write_sequence(pen *at, const ds_player *player) {
    const ds_script *script = player->live.script;
    ds_place place = ds_player_place(player);
    vy_tick start = ds_script_start(script, place.sequence);
    double done = (double)(place.tick - start) / DS_TICK_RATE;
    double length = (double)(ds_script_start(script, place.sequence + 1) - start) / DS_TICK_RATE;
    char number[48];
    snprintf(number, sizeof number, "sequence %u of %u", place.sequence + 1,
             ds_script_timeline(script)->sequences.count);
    write_line(at, DS_INK, number, "%.0f%%", 100 * done / length);
    write_line(at, DS_ACCENT, ds_sequence_name(script, place.sequence), "%.1f of %.1f s", done, length);
}

rd_rect ds_meter_draw(const ds_meter *meter, rd_renderer *renderer, const ds_player *player, float top) {
    vy_vec2 letter = rd_overlay_measure(renderer, DS_TEXT_SIZE, "m");
    float lines = (float)(FIXED_LINES + meter->phases.count + meter->systems.count);
    rd_rect panel = {DS_MARGIN, top + DS_MARGIN, COLUMNS * letter.x + 2 * DS_MARGIN, lines * letter.y + 2 * DS_MARGIN};
    rd_overlay_rect(renderer, panel, DS_PANEL);
    pen at = {renderer, {panel.x + DS_MARGIN, panel.y + DS_MARGIN, COLUMNS * letter.x, letter.y}};

    write_line(&at, DS_INK, "frames a second", "%.1f", meter->means.whole > 0 ? 1 / meter->means.whole : 0);
    draw_graph(&at, meter);
    write_line(&at, DS_INK, "drones", "%u", player->options.drones);
    write_line(&at, DS_INK, "in view", "%u", rd_last_stats(renderer).drawn);
    write_sequence(&at, player);
    write_heading(&at, "frame", "ms");
    write_line(&at, DS_INK, "simulate", "%.2f", meter->means.simulate * 1e3);
    write_line(&at, DS_INK, "fill buffers", "%.2f", meter->means.fill * 1e3);
    write_line(&at, DS_INK, "draw and wait", "%.2f", meter->means.draw * 1e3);
    write_costs(&at, "phase", &meter->phases);
    write_costs(&at, "system", &meter->systems);
    return panel;
}
