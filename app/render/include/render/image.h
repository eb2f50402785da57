/* Pictures in memory. None of this needs OpenGL. */
#ifndef RENDER_IMAGE_H
#define RENDER_IMAGE_H

#include "volery/base.h"

VY_BEGIN_C

typedef struct rd_image {
    int width, height;
    uint8_t *pixels; /* r, g, b, with the top row first and no padding */
} rd_image;

/* `image` is all zero or holds an earlier image. The pixels are left undefined. */
vy_status rd_image_resize(rd_image *image, int width, int height, vy_error *error);
void rd_image_free(rd_image *image);

/* The file appears whole or not at all. */
vy_status rd_image_save_png(const rd_image *image, const char *path, vy_error *error);
/* Whether it could, so that a mistyped folder is found before long work. It leaves no file. */
vy_status rd_image_can_save(const char *path, vy_error *error);

/* A copy that is at most `width` pixels wide. `small`, like `sheet` below, is all zero or holds an earlier image. */
vy_status rd_image_shrink(rd_image *small, const rd_image *image, int width, vy_error *error);

/* Lays out frames in a grid, each over its label, and at the size of the first. */
vy_status rd_image_sheet(rd_image *sheet, const rd_image *frames, const char *const *labels, size_t count,
                         vy_error *error);
/* The same, with `columns` frames in a row. */
vy_status rd_image_grid(rd_image *sheet, const rd_image *frames, const char *const *labels, size_t count,
                        size_t columns, vy_error *error);

VY_END_C
#endif
