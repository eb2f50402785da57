#include "render/image.h"

#include <errno.h>
#include <stb_image_write.h>
#include <stdlib.h>

#include "output.h"
#include "support.h"

vy_status rd_image_resize(rd_image *image, int width, int height, vy_error *error) {
    vy_status status = rd_check_size(width, height, error);
    if (status) return status;
    uint8_t *pixels = realloc(image->pixels, (size_t)width * (size_t)height * 3);
    if (!pixels) return rd_fail_memory(error);
    *image = (rd_image){width, height, pixels};
    return VY_OK;
}

void rd_image_free(rd_image *image) {
    free(image->pixels);
    *image = (rd_image){0};
}

typedef struct sink {
    int descriptor, code;
} sink;

static void write_to_sink(void *user, void *data, int size) {
    sink *to = user;
    if (!to->code && !rd_write_all(to->descriptor, data, (size_t)size)) to->code = errno;
}

vy_status rd_image_save_png(const rd_image *image, const char *path, vy_error *error) {
    rd_output output;
    vy_status status = rd_check_size(image->width, image->height, error);
    if (!status) status = rd_output_open(&output, path, error);
    if (status) return status;
    sink to = {output.descriptor, 0};
    if (!stbi_write_png_to_func(write_to_sink, &to, image->width, image->height, 3, image->pixels, 0)) to.code = ENOMEM;
    if (!to.code) return rd_output_commit(&output, error);
    rd_output_discard(&output);
    return rd_fail_write(error, path, to.code);
}

vy_status rd_image_can_save(const char *path, vy_error *error) {
    rd_output output;
    vy_status status = rd_output_open(&output, path, error);
    if (!status) rd_output_discard(&output);
    return status;
}
