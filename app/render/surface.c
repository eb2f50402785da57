#include <stdlib.h>

#include "context.h"
#include "gl.h"
#include "os/thread.h"

enum { DEFAULT_WIDTH = 1280, DEFAULT_HEIGHT = 720 };

rd_surface *rd_surface_open(const rd_surface_desc *desc, vy_error *error) {
    rd_size size = {desc->width ? desc->width : DEFAULT_WIDTH, desc->height ? desc->height : DEFAULT_HEIGHT, 1};
    if (rd_check_size(size.width, size.height, error)) return NULL;
    rd_surface *surface = calloc(1, sizeof *surface);
    if (!surface) {
        rd_fail_memory(error);
        return NULL;
    }
    surface->size = size;
    if (desc->offscreen ? rd_offscreen_open(surface, error) : rd_window_open(surface, desc, error)) {
        free(surface);
        return NULL;
    }
    return surface;
}

void rd_surface_close(rd_surface *surface) {
    if (!surface) return;
    if (surface->window)
        rd_window_close(surface);
    else
        rd_offscreen_close(surface);
    free(surface);
}

rd_size rd_surface_size(const rd_surface *surface) {
    return surface->size;
}

void rd_surface_resize(rd_surface *surface, int width, int height) {
    if (!surface->window)
        surface->size = (rd_size){width, height, 1}; /* rd_begin reports a bad size */
    else if (!rd_check_size(width, height, NULL))
        rd_window_resize(surface, width, height);
}

const char *rd_surface_device(const rd_surface *surface) {
    (void)surface;
    const char *name = (const char *)glGetString(GL_RENDERER);
    return name ? name : "unknown";
}

double rd_now(void) {
    return 1e-9 * (double)vy_now_ns();
}
