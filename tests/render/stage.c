#include "stage.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static rd_surface *surface;
static rd_renderer *renderer;
static rd_image pictures[2];

static void strike(void) {
    rd_image_free(&pictures[0]);
    rd_image_free(&pictures[1]);
    rd_renderer_destroy(renderer);
    rd_surface_close(surface);
}

static bool succeeded(bool success, const vy_error *error) {
    if (!success) (void)fprintf(stderr, "%s\n", error->message);
    return success;
}

rd_renderer *stage(int width, int height) {
    if (!renderer) {
        vy_error error;
        surface = rd_surface_open(&(rd_surface_desc){.offscreen = true}, &error);
        renderer = surface ? rd_renderer_create(surface, &error) : NULL;
        REQUIRE(succeeded(renderer, &error));
        REQUIRE(atexit(strike) == 0);
    }
    rd_surface_resize(surface, width, height);
    return renderer;
}

rd_frame plain_frame(float distance) {
    return (rd_frame){.camera.position.z = distance, .background = &BLACK, .no_glow = true};
}

const rd_image *take_picture(int slot) {
    vy_error error;
    REQUIRE(succeeded(!rd_end(renderer, &error) && !rd_read(renderer, &pictures[slot], &error), &error));
    return &pictures[slot];
}

const rd_image *draw_instances(int slot, const rd_frame *frame, const rd_instance *instances, size_t count) {
    REQUIRE(rd_begin(renderer, frame, NULL) == VY_OK);
    for (size_t i = 0; i < count; i++) rd_add(renderer, &instances[i]);
    return take_picture(slot);
}

const uint8_t *pixel(const rd_image *image, int x, int y) {
    return image->pixels + 3 * (y * image->width + x);
}

bool pixel_is(const rd_image *image, int x, int y, vy_color color) {
    const uint8_t *rgb = pixel(image, x, y);
    return abs(rgb[0] - (int)color.r) <= 1 && abs(rgb[1] - (int)color.g) <= 1 && abs(rgb[2] - (int)color.b) <= 1;
}

bool same_picture(const rd_image *a, const rd_image *b) {
    return a->width == b->width && a->height == b->height &&
           memcmp(a->pixels, b->pixels, (size_t)a->width * (size_t)a->height * 3) == 0;
}

blob blob_of(const rd_image *image, int channel) {
    blob sum = {0};
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            double weight = pixel(image, x, y)[channel] / 255.0;
            sum = (blob){sum.area + weight, sum.x + weight * (x + 0.5), sum.y + weight * (y + 0.5)};
        }
    }
    return sum.area > 0 ? (blob){sum.area, sum.x / sum.area, sum.y / sum.area} : sum;
}

float uniform(uint32_t *seed) {
    *seed = *seed * 1664525u + 1013904223u;
    return (float)(*seed >> 8) / (1 << 23) - 1;
}
