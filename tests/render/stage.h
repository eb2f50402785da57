/* An offscreen renderer for tests, and ways to look at its pictures. */
#ifndef TESTS_RENDER_STAGE_H
#define TESTS_RENDER_STAGE_H

#include "harness.h"
#include "render/render.h"

#define PI 3.14159265358979

static const vy_color BLACK = {0, 0, 0, 255}, WHITE = {255, 255, 255, 255};
static const vy_color RED = {255, 0, 0, 255}, GREEN = {0, 255, 0, 255}, BLUE = {0, 0, 255, 255};

/* The program's one renderer, at this size. */
rd_renderer *stage(int width, int height);

/* On black with no glow, from (0, 0, distance). */
rd_frame plain_frame(float distance);

/* Ends the frame and reads it into one of two pictures, which the stage owns. */
const rd_image *take_picture(int slot);

const rd_image *draw_instances(int slot, const rd_frame *frame, const rd_instance *instances, size_t count);

const uint8_t *pixel(const rd_image *image, int x, int y);
bool pixel_is(const rd_image *image, int x, int y, vy_color color);
bool same_picture(const rd_image *a, const rd_image *b);

/* The sum of one channel, as a number of full pixels, and its centre of mass. */
typedef struct blob {
    double area, x, y;
} blob;
blob blob_of(const rd_image *image, int channel);

/* From -1 to 1. */
float uniform(uint32_t *seed);

#endif
