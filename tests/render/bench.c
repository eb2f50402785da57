/* How much level of detail gains: render-bench [COUNT [PICTURE.png]] draws a cloud with and without it. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "render/render.h"

enum { DEFAULT_COUNT = 100000, ROWS_PER_CALL = 2048, COLUMNS = 10 };
static const double SECONDS_PER_CASE = 1;

typedef struct timing {
    double frame_ms, write_ms;
} timing;

static void check(vy_status status, const vy_error *error) {
    char text[2048];
    if (!status) return;
    (void)fprintf(stderr, "%s\n", vy_error_format(error, "error", text, sizeof text));
    exit(1);
}

static float uniform(uint32_t *state) {
    *state = *state * 1664525u + 1013904223u;
    return (float)(*state >> 8) / (1 << 23) - 1;
}

/* A ball of radius 300. The columns are position, rotation and colour. */
static void make_cloud(float *columns, size_t count) {
    uint32_t state = 1;
    for (size_t i = 0; i < count;) {
        float p[] = {uniform(&state), uniform(&state), uniform(&state)};
        if (p[0] * p[0] + p[1] * p[1] + p[2] * p[2] > 1) continue;
        for (size_t c = 0; c < 3; c++) columns[c * count + i] = 300 * p[c];
        for (size_t c = 3; c < 7; c++) columns[c * count + i] = uniform(&state);
        for (size_t c = 0; c < 3; c++) columns[(7 + c) * count + i] = 140 + 115 * p[c];
        i++;
    }
}

static timing draw(rd_renderer *renderer, const rd_frame *frame, rd_mesh mesh, const float *columns) {
    vy_error error;
    double start = rd_now();
    check(rd_begin(renderer, frame, &error), &error);
    double begun = rd_now();
    for (uint32_t first = 0; first < frame->rows; first += ROWS_PER_CALL) {
        const float *c[COLUMNS];
        for (size_t i = 0; i < COLUMNS; i++) c[i] = columns + i * frame->rows + first;
        rd_write(renderer, first,
                 &(rd_rows){.count = frame->rows - first < ROWS_PER_CALL ? frame->rows - first : ROWS_PER_CALL,
                            .position = {c[0], c[1], c[2]},
                            .rotation = {c[3], c[4], c[5], c[6]},
                            .colors = {c[7], c[8], c[9]},
                            .scale = {3, 3, 3},
                            .mesh = mesh});
    }
    double written = rd_now();
    check(rd_end(renderer, &error), &error);
    rd_finish(renderer);
    return (timing){1e3 * (rd_now() - start), 1e3 * (written - begun)};
}

/* The best frame of a second's worth, after a small one that compiles the shaders. */
static double measure(rd_renderer *renderer, const char *name, rd_frame frame, rd_mesh mesh, const float *columns) {
    rd_frame small = frame;
    small.rows = frame.rows < 100 ? frame.rows : 100;
    draw(renderer, &small, mesh, columns);
    timing best = {INFINITY, INFINITY};
    for (double end = rd_now() + SECONDS_PER_CASE; rd_now() < end;) {
        timing one = draw(renderer, &frame, mesh, columns);
        best = (timing){fmin(best.frame_ms, one.frame_ms), fmin(best.write_ms, one.write_ms)};
    }
    printf("%-36s %10.1f %10.2f\n", name, best.frame_ms, best.write_ms);
    return best.frame_ms;
}

int main(int argc, char **argv) {
    long count = argc > 1 ? strtol(argv[1], NULL, 10) : DEFAULT_COUNT;
    if (count < 1 || count > RD_MAX_ROWS || argc > 3) {
        (void)fprintf(stderr, "usage: %s [COUNT [PICTURE.png]]\n", argv[0]);
        return 2;
    }
    vy_error error;
    rd_surface *surface = rd_surface_open(&(rd_surface_desc){.offscreen = true}, &error);
    rd_renderer *renderer = surface ? rd_renderer_create(surface, &error) : NULL;
    if (!renderer) check(error.status, &error);
    float *columns = calloc((size_t)count * COLUMNS, sizeof *columns);
    if (!columns) return 1;
    make_cloud(columns, (size_t)count);

    printf("%ld instances at 1280x720 on %s\n%-36s %10s %10s\n", count, rd_surface_device(surface), "", "frame ms",
           "write ms");
    const rd_frame full = {.camera.position = {0, 200, 800}, .rows = (uint32_t)count};
    rd_frame plain = full, no_lod = full, empty = full;
    plain.no_antialiasing = plain.no_glow = no_lod.no_lod = true;
    empty.rows = 0;
    measure(renderer, "nothing", empty, RD_CUBE, columns);
    measure(renderer, "cubes, no anti-aliasing or glow", plain, RD_CUBE, columns);
    measure(renderer, "cubes", full, RD_CUBE, columns);
    measure(renderer, "spheres, no anti-aliasing or glow", plain, RD_SPHERE, columns);
    double with = measure(renderer, "spheres", full, RD_SPHERE, columns);
    if (argc > 2) check(rd_save_png(renderer, argv[2], &error), &error);
    double without = measure(renderer, "spheres, no level of detail", no_lod, RD_SPHERE, columns);
    printf("level of detail makes spheres %.1f times as fast\n", without / with);

    free(columns);
    rd_renderer_destroy(renderer);
    rd_surface_close(surface);
    return 0;
}
