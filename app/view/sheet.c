/* droneshow render --sheet: a picture of each sequence, or with --frames a strip of evenly spaced moments. */
#include <stdlib.h>

#include "view/player.h"
#include "view/progress.h"
#include "view/shoot.h"

enum { CELL_WIDTH = 480, LABEL_SIZE = 320, STRIP_COLUMNS = 6 };

typedef struct sheet {
    uint32_t count;
    bool strip;
    double from, to; /* of a strip */
    rd_image *cells;
    const char **labels;
    char (*texts)[LABEL_SIZE];
} sheet;

static double moment_of(const ds_shoot *shoot, const sheet *parts, uint32_t cell) {
    if (!parts->strip) return ds_telling_moment(shoot->script, cell);
    return parts->from + (parts->to - parts->from) * cell / (parts->count - 1);
}

static void write_label(const ds_shoot *shoot, const sheet *parts, uint32_t cell) {
    const char *name = ds_show_sequence(shoot->show).name;
    char *text = parts->texts[cell];
    parts->labels[cell] = text;
    if (parts->strip) {
        snprintf(text, LABEL_SIZE, "%s%s", ds_time_of(moment_of(shoot, parts, cell)).text, name);
    } else {
        vy_tick seconds = ds_script_start(shoot->script, cell) / DS_TICK_RATE;
        snprintf(text, LABEL_SIZE, "%u:%02u  %s", seconds / 60, seconds % 60, name);
    }
}

/* A long strip is folded into as few rows as will hold it, as even as can be. */
static vy_status lay_out(rd_image *image, const sheet *parts, vy_error *error) {
    if (!parts->strip) return rd_image_sheet(image, parts->cells, parts->labels, parts->count, error);
    uint32_t rows = 1 + (parts->count - 1) / STRIP_COLUMNS;
    return rd_image_grid(image, parts->cells, parts->labels, parts->count, (parts->count + rows - 1) / rows, error);
}

static bool fill(ds_shoot *shoot, const sheet *parts) {
    vy_error error;
    ds_progress progress = ds_progress_begin(parts->count);
    for (uint32_t k = 0; k < parts->count; k++) {
        if (!ds_shoot_take(shoot, moment_of(shoot, parts, k), &shoot->image)) return false;
        vy_status status = rd_image_shrink(&parts->cells[k], &shoot->image, CELL_WIDTH, &error);
        if (!ds_succeeded(shoot->reporter, status, &error)) return false;
        write_label(shoot, parts, k);
        ds_progress_step(&progress);
    }
    return ds_succeeded(shoot->reporter, lay_out(&shoot->image, parts, &error), &error);
}

bool ds_sheet_draw(ds_shoot *shoot) {
    ds_count frames = shoot->options->frames;
    sheet parts = {.count = frames.given ? (uint32_t)frames.value : ds_script_timeline(shoot->script)->sequences.count,
                   .strip = frames.given};
    if (parts.strip && !ds_shoot_range(shoot, &parts.from, &parts.to)) return false;
    parts.cells = calloc(parts.count, sizeof *parts.cells);
    parts.labels = calloc(parts.count, sizeof *parts.labels);
    parts.texts = calloc(parts.count, sizeof *parts.texts);
    bool fits = parts.cells && parts.labels && parts.texts;
    if (!fits) ds_say(shoot->reporter, VY_LOG_ERROR, "out of memory");
    bool drawn = fits && fill(shoot, &parts);
    for (uint32_t k = 0; parts.cells && k < parts.count; k++) rd_image_free(&parts.cells[k]);
    free(parts.cells);
    free(parts.labels);
    free(parts.texts);
    return drawn;
}
