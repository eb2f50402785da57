/* A context with no picture on the screen, where there is no EGL: that of a window which is never shown. */
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "context.h"

vy_status rd_offscreen_open(rd_surface *surface, vy_error *error) {
    (void)surface;
    return rd_window_create(&(rd_surface_desc){.width = 64, .height = 64, .offscreen = true}, error)
               ? VY_OK
               : VY_ERROR_UNSUPPORTED;
}

void rd_offscreen_close(rd_surface *surface) {
    (void)surface;
    glfwTerminate();
}
