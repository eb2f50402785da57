/* A frame is one tick and one finished picture, with no overlap between them. Every tick is timed. Where drawing each
 * would take more than DRAW_SECONDS for a sequence, evenly spaced ones are drawn. */
#include <math.h>

#include "view/shoot.h"

enum { LEAST_DRAWN = 3 };
static const double DRAW_SECONDS = 2;

typedef struct timing {
    vy_tick ticks, drawn;
    double stepping, drawing; /* seconds */
} timing;

static vy_tick tick_of(const ds_shoot *shoot) {
    return vy_world_tick(ds_show_world(shoot->show));
}

static bool time_step(ds_shoot *shoot, timing *sums) {
    double began = rd_now();
    bool stepped = ds_shoot_reach(shoot, tick_of(shoot) + 1.0);
    sums->stepping += rd_now() - began;
    sums->ticks++;
    return stepped;
}

static bool time_draw(ds_shoot *shoot, timing *sums) {
    double began = rd_now();
    bool drawn = ds_shoot_draw(shoot, tick_of(shoot));
    rd_finish(shoot->screen.renderer);
    sums->drawing += rd_now() - began;
    sums->drawn++;
    return drawn;
}

/* Runs to the end of the sequence that the next tick is in, or to `end`. */
static bool time_sequence(ds_shoot *shoot, vy_tick end, timing *sums) {
    if (!time_step(shoot, sums)) return false;
    ds_sequence sequence = ds_show_sequence(shoot->show);
    uint64_t length = (uint64_t)fmin(sequence.start + sequence.length, end) - tick_of(shoot) + 1;

    /* The first picture compiles shaders, so it does not count. The second shows how many there is time for. */
    timing trial = {0};
    if (!time_draw(shoot, &trial)) return false;
    if (trial.drawing * LEAST_DRAWN < DRAW_SECONDS) {
        trial = (timing){0};
        if (!time_draw(shoot, &trial)) return false;
    }
    uint64_t wanted = (uint64_t)fmin(fmax(DRAW_SECONDS / trial.drawing, LEAST_DRAWN), (double)length);
    for (uint64_t done = 1;; done++) {
        bool due = sums->drawn < (done * wanted + length / 2) / length;
        if (due && !time_draw(shoot, sums)) return false;
        if (done == length) return true;
        if (!time_step(shoot, sums)) return false;
    }
}

bool ds_benchmark(ds_shoot *shoot) {
    double from = 0;
    double to = 0;
    if (!ds_shoot_range(shoot, &from, &to) || (from >= 1 && !ds_shoot_reach(shoot, floor(from)))) return false;
    rd_size size = rd_surface_size(shoot->screen.surface);
    printf("%u drones, %dx%d, threads %u, %s\n", ds_show_drones(shoot->show), size.width, size.height,
           vy_world_threads(ds_show_world(shoot->show)), rd_surface_device(shoot->screen.surface));
    printf("%10s %10s %10s %8s %8s  %s\n", "frames/s", "tick ms", "draw ms", "ticks", "drawn", "sequence");
    for (vy_tick end = (vy_tick)fmax(round(to), floor(from) + 1); tick_of(shoot) < end;) {
        timing sums = {0};
        if (!time_sequence(shoot, end, &sums)) return false;
        double tick_ms = 1e3 * sums.stepping / sums.ticks;
        double draw_ms = 1e3 * sums.drawing / sums.drawn;
        printf("%10.2f %10.3f %10.3f %8u %8u  ", 1e3 / (tick_ms + draw_ms), tick_ms, draw_ms, sums.ticks, sums.drawn);
        for (const char *at = ds_show_sequence(shoot->show).name; *at; at++)
            putchar((unsigned char)*at < ' ' ? '?' : *at);
        putchar('\n');
        fflush(stdout);
    }
    return true;
}
