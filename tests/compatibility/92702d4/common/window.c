/* The window and the picture. */
#include "example.h"

#include <inttypes.h>
#include <render/render.h>
#include <stdio.h>

typedef struct painter {
    example_canvas canvas; /* first, so that a canvas leads to its painter */
    const example *example;
    rd_surface *surface;
    rd_renderer *renderer;
    rd_camera camera;
    vy_error error;
} painter;

static void paint_shape(example_canvas *canvas, example_shape shape) {
    static const rd_mesh meshes[] = {RD_CUBE, RD_SPHERE, RD_DISC, RD_TRIANGLE};
    rd_add(((painter *)canvas)->renderer, &(rd_instance){.mesh = meshes[shape.mesh],
                                                         .shader = shape.glows ? RD_UNLIT : RD_LIT,
                                                         .position = shape.position,
                                                         .rotation = shape.rotation,
                                                         .scale = {shape.radius, shape.radius, shape.radius},
                                                         .color = shape.color});
}

static void paint_line(example_canvas *canvas, vy_vec3 from, vy_vec3 to, vy_color color) {
    rd_line(((painter *)canvas)->renderer, from, to, color);
}

static bool painter_open(painter *self, const example *shown, uint32_t count, rd_surface_desc surface) {
    *self = (painter){.canvas = {paint_shape, paint_line}, .example = shown};
    example_view view = shown->view(count);
    self->camera = view.flat_height > 0 ? rd_camera_2d(vy_v2(view.target.x, view.target.y), view.flat_height)
                                        : (rd_camera){.position = view.eye, .target = view.target};
    self->surface = rd_surface_open(&surface, &self->error);
    self->renderer = self->surface ? rd_renderer_create(self->surface, &self->error) : NULL;
    return self->renderer != NULL;
}

static bool painter_close(painter *self, bool succeeded) {
    char text[2048];
    if (!succeeded)
        fprintf(stderr, "%s: %s\n", self->example->name, vy_error_format(&self->error, "error", text, sizeof text));
    rd_renderer_destroy(self->renderer);
    rd_surface_close(self->surface);
    return succeeded;
}

static bool paint(painter *self, const vy_world *world, const char *caption) {
    if (rd_begin(self->renderer, &(rd_frame){.camera = self->camera}, &self->error) != VY_OK) return false;
    self->example->draw(world, &self->canvas);
    if (caption) rd_overlay_text(self->renderer, 10, 8, 16, vy_rgba(255, 255, 255, 220), caption);
    return rd_end(self->renderer, &self->error) == VY_OK;
}

/* False when it is time to leave. */
static bool take_events(painter *self, bool *paused) {
    for (rd_event event; rd_surface_poll(self->surface, &event);) {
        bool pressed = event.type == RD_EVENT_KEY_DOWN && !event.repeat;
        if (event.type == RD_EVENT_CLOSE || (pressed && event.key == RD_KEY_ESCAPE)) return false;
        if (pressed && event.key == ' ') *paused = !*paused;
        rd_camera_control(&self->camera, &event, rd_surface_size(self->surface));
    }
    return true;
}

/* Every example ticks at 60 Hz. A slow machine falls behind instead of owing ever more ticks. */
static bool advance(painter *self, vy_world *world, double seconds, uint32_t last_tick) {
    uint32_t left = last_tick - vy_world_tick(world);
    double most = (left < 4 ? left : 4) / 60.0 - vy_world_lag(world);
    self->error.status = vy_world_advance(world, seconds < most ? seconds : most);
    snprintf(self->error.message, sizeof self->error.message, "%s", vy_status_text(self->error.status));
    return self->error.status == VY_OK;
}

bool example_play(const example *self, vy_world *world, uint32_t count, uint32_t last_tick) {
    painter window;
    if (!painter_open(&window, self, count, (rd_surface_desc){.title = self->name})) {
        painter_close(&window, false);
        fprintf(stderr, "%s: --headless and --picture FILE need no display\n", self->name);
        return false;
    }
    bool paused = false;
    double before = example_now();
    while (take_events(&window, &paused) && vy_world_tick(world) < last_tick) {
        double now = example_now();
        if (!paused && !advance(&window, world, now - before, last_tick)) return painter_close(&window, false);
        before = now;
        char caption[96];
        snprintf(caption, sizeof caption, "%" PRIu32 " entities, tick %" PRIu32 "%s", vy_world_entities(world),
                 vy_world_tick(world), paused ? ", paused" : "");
        if (!paint(&window, world, caption)) return painter_close(&window, false);
    }
    return painter_close(&window, true);
}

bool example_save_picture(const example *self, const vy_world *world, uint32_t count, const char *path) {
    painter picture;
    bool saved = painter_open(&picture, self, count, (rd_surface_desc){.offscreen = true}) &&
                 paint(&picture, world, NULL) && rd_save_png(picture.renderer, path, &picture.error) == VY_OK;
    return painter_close(&picture, saved);
}
