#include "render/image.h"

#include <errno.h>
#include <stb/stb_image_write.h>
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

static void write_to_file(void *file, void *data, int size) {
    (void)fwrite(data, 1, (size_t)size, file);
}

/* Returns an errno value. */
static int write_png(const rd_image *image, const char *path) {
    FILE *file = os_open(path, OS_WRITE);
    if (!file) return errno;
    bool encoded = stbi_write_png_to_func(write_to_file, file, image->width, image->height, 3, image->pixels, 0);
    int code = !encoded ? ENOMEM : ferror(file) ? errno : 0;
    return fclose(file) != 0 && !code ? errno : code;
}

vy_status rd_image_save_png(const rd_image *image, const char *path, vy_error *error) {
    rd_output output;
    vy_status status = rd_check_size(image->width, image->height, error);
    if (!status) status = rd_output_open(&output, path, error);
    if (status) return status;
    int code = write_png(image, output.scratch);
    if (!code) return rd_output_commit(&output, error);
    rd_output_discard(&output);
    return rd_fail_write(error, path, code);
}

vy_status rd_image_can_save(const char *path, vy_error *error) {
    rd_output output;
    vy_status status = rd_output_open(&output, path, error);
    if (!status) rd_output_discard(&output);
    return status;
}
