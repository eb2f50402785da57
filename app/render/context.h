/* The two ways to get an OpenGL context, behind rd_surface. */
#ifndef RENDER_CONTEXT_H
#define RENDER_CONTEXT_H

#include "render/surface.h"
#include "support.h"

struct rd_surface {
    rd_size size;
    struct {
        void *display, *context;
    } egl;

    struct GLFWwindow *window; /* null when offscreen */
    rd_array events;
    size_t next_event;
    bool polling; /* the caller is part-way through `events` */
    bool vsync;
    double frame_seconds, next_frame; /* where we keep the display's pace ourselves */
    unsigned buttons, mods;
    vy_vec2 pointer;
    struct {
        int x, y, width, height;
    } windowed; /* what leaving full screen goes back to */
};

vy_status rd_offscreen_open(rd_surface *surface, vy_error *error);
void rd_offscreen_close(rd_surface *surface);

/* Starts GLFW, and makes a window whose context is current: a hidden one if `offscreen`. Null on failure. */
struct GLFWwindow *rd_window_create(const rd_surface_desc *desc, vy_error *error);
vy_status rd_window_open(rd_surface *surface, const rd_surface_desc *desc, vy_error *error);
void rd_window_close(rd_surface *surface);
void rd_window_resize(rd_surface *surface, int width, int height);
void rd_window_swap(rd_surface *surface);

#endif
