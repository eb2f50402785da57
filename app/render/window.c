/* A GLFW window, whose callbacks fill a list of events. */
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <stdlib.h>

#include "context.h"

_Static_assert(RD_KEY_ESCAPE == GLFW_KEY_ESCAPE && RD_KEY_END == GLFW_KEY_END && RD_KEY_F11 == GLFW_KEY_F11 &&
                   RD_MOD_ALT == GLFW_MOD_ALT && RD_BUTTON_MIDDLE == 1 << GLFW_MOUSE_BUTTON_MIDDLE,
               "keys, modifiers and buttons pass through with GLFW's values");

enum { ALL_MODS = RD_MOD_SHIFT | RD_MOD_CONTROL | RD_MOD_ALT };

static void post(rd_surface *surface, rd_event event) {
    rd_event *slot = rd_array_push(&surface->events, 1, sizeof event);
    if (!slot) return;
    event.mods = surface->mods;
    event.x = surface->pointer.x;
    event.y = surface->pointer.y;
    *slot = event;
}

static void measure(rd_surface *surface) {
    int width = 0, height = 0;
    float scale = 1;
    glfwGetFramebufferSize(surface->window, &width, &height);
    glfwGetWindowContentScale(surface->window, &scale, NULL);
    /* A minimised window has no size; keep the last. */
    if (width > 0 && height > 0) surface->size = (rd_size){width, height, rd_clamp(scale, 1, 8)};
}

/* GLFW's screen coordinates are pixels on X11 and points on Wayland. */
static vy_vec2 to_points(const rd_surface *surface, double x, double y) {
    int width = 0;
    glfwGetWindowSize(surface->window, &width, NULL);
    float factor = width > 0 ? (float)surface->size.width / (float)width / surface->size.scale : 1;
    return (vy_vec2){(float)x * factor, (float)y * factor};
}

static void on_resize(GLFWwindow *window, int width, int height) {
    (void)width, (void)height;
    rd_surface *surface = glfwGetWindowUserPointer(window);
    measure(surface);
    post(surface, (rd_event){.type = RD_EVENT_RESIZE});
}

static void on_scale(GLFWwindow *window, float x, float y) {
    (void)x, (void)y;
    on_resize(window, 0, 0);
}

static void on_close(GLFWwindow *window) {
    post(glfwGetWindowUserPointer(window), (rd_event){.type = RD_EVENT_CLOSE});
}

/* GLFW names keys by their place on a US keyboard. Letters should follow the user's layout. */
static int translate_key(int key, int scancode) {
    if (key >= GLFW_KEY_KP_0 && key <= GLFW_KEY_KP_9) return '0' + key - GLFW_KEY_KP_0;
    if (key == GLFW_KEY_KP_ENTER) return RD_KEY_ENTER;
    const char *name = key > ' ' && key < RD_KEY_ESCAPE ? glfwGetKeyName(key, scancode) : NULL;
    return name && name[0] >= 'a' && name[0] <= 'z' ? name[0] - 'a' + 'A' : key;
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int mods) {
    rd_surface *surface = glfwGetWindowUserPointer(window);
    if (key == GLFW_KEY_UNKNOWN) return;
    surface->mods = (unsigned)mods & ALL_MODS;
    post(surface, (rd_event){.type = action == GLFW_RELEASE ? RD_EVENT_KEY_UP : RD_EVENT_KEY_DOWN,
                             .key = translate_key(key, scancode),
                             .repeat = action == GLFW_REPEAT});
}

static void on_button(GLFWwindow *window, int button, int action, int mods) {
    rd_surface *surface = glfwGetWindowUserPointer(window);
    if (button > GLFW_MOUSE_BUTTON_MIDDLE) return;
    unsigned bit = 1u << button;
    bool down = action == GLFW_PRESS;
    surface->mods = (unsigned)mods & ALL_MODS;
    surface->buttons = down ? surface->buttons | bit : surface->buttons & ~bit;
    post(surface, (rd_event){.type = down ? RD_EVENT_BUTTON_DOWN : RD_EVENT_BUTTON_UP, .buttons = bit});
}

static void on_move(GLFWwindow *window, double x, double y) {
    rd_surface *surface = glfwGetWindowUserPointer(window);
    vy_vec2 last = surface->pointer;
    surface->pointer = to_points(surface, x, y);
    post(surface, (rd_event){.type = surface->buttons ? RD_EVENT_DRAG : RD_EVENT_MOVE,
                             .buttons = surface->buttons,
                             .dx = surface->pointer.x - last.x,
                             .dy = surface->pointer.y - last.y});
}

static void on_wheel(GLFWwindow *window, double x, double y) {
    post(glfwGetWindowUserPointer(window), (rd_event){.type = RD_EVENT_WHEEL, .dx = (float)x, .dy = (float)y});
}

static const char *last_glfw_error(void) {
    const char *text = NULL;
    glfwGetError(&text);
    return text ? text : "no reason given";
}

bool rd_display_available(void) {
    return glfwInit(); /* does nothing when a window is open already */
}

vy_status rd_window_open(rd_surface *surface, const rd_surface_desc *desc, vy_error *error) {
    if (!glfwInit()) {
        return rd_fail(error, VY_ERROR_UNSUPPORTED, NULL,
                       "cannot open a window (%s); run this on a desktop, or render to a file", last_glfw_error());
    }
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
    /* The window only receives finished pictures. */
    glfwWindowHint(GLFW_ALPHA_BITS, 0);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    GLFWwindow *window =
        glfwCreateWindow(surface->size.width, surface->size.height, desc->title ? desc->title : "Volery", NULL, NULL);
    if (!window) {
        rd_fail(error, VY_ERROR_UNSUPPORTED, NULL,
                "cannot open a window with OpenGL 3.3 (%s); install your GPU's driver, or Mesa", last_glfw_error());
        glfwTerminate();
        return VY_ERROR_UNSUPPORTED;
    }
    surface->window = window;
    glfwMakeContextCurrent(window);
    glfwSetWindowUserPointer(window, surface);
    glfwSetFramebufferSizeCallback(window, on_resize);
    glfwSetWindowContentScaleCallback(window, on_scale);
    glfwSetWindowCloseCallback(window, on_close);
    glfwSetKeyCallback(window, on_key);
    glfwSetMouseButtonCallback(window, on_button);
    glfwSetCursorPosCallback(window, on_move);
    glfwSetScrollCallback(window, on_wheel);
    rd_surface_set_vsync(surface, !desc->no_vsync);
    rd_surface_set_fullscreen(surface, desc->fullscreen);
    measure(surface);
    double x = 0, y = 0;
    glfwGetCursorPos(window, &x, &y);
    surface->pointer = to_points(surface, x, y);
    return VY_OK;
}

void rd_window_close(rd_surface *surface) {
    glfwTerminate();
    free(surface->events.items);
}

void rd_window_resize(rd_surface *surface, int width, int height) {
    glfwSetWindowSize(surface->window, width, height);
}

void rd_window_swap(rd_surface *surface) {
    glfwSwapBuffers(surface->window);
}

bool rd_surface_poll(rd_surface *surface, rd_event *event) {
    if (!surface->window) return false;
    if (!surface->polling) glfwPollEvents();
    surface->polling = surface->next_event < surface->events.count;
    if (surface->polling) {
        *event = ((rd_event *)surface->events.items)[surface->next_event++];
    } else {
        rd_array_clear(&surface->events);
        surface->next_event = 0;
    }
    return surface->polling;
}

void rd_surface_set_title(rd_surface *surface, const char *title) {
    if (surface->window) glfwSetWindowTitle(surface->window, title);
}

void rd_surface_set_vsync(rd_surface *surface, bool vsync) {
    surface->vsync = vsync;
    if (surface->window) glfwSwapInterval(vsync);
}

bool rd_surface_is_fullscreen(const rd_surface *surface) {
    return surface->window && glfwGetWindowMonitor(surface->window);
}

static GLFWmonitor *monitor_at(int x, int y) {
    int count = 0;
    GLFWmonitor **monitors = glfwGetMonitors(&count);
    for (int i = 0; i < count; i++) {
        int left = 0, top = 0;
        glfwGetMonitorPos(monitors[i], &left, &top);
        const GLFWvidmode *mode = glfwGetVideoMode(monitors[i]);
        if (mode && x >= left && x < left + mode->width && y >= top && y < top + mode->height) return monitors[i];
    }
    return glfwGetPrimaryMonitor();
}

void rd_surface_set_fullscreen(rd_surface *surface, bool fullscreen) {
    if (!surface->window || fullscreen == rd_surface_is_fullscreen(surface)) return;
    if (fullscreen) {
        glfwGetWindowPos(surface->window, &surface->windowed.x, &surface->windowed.y);
        glfwGetWindowSize(surface->window, &surface->windowed.width, &surface->windowed.height);
        GLFWmonitor *monitor = monitor_at(surface->windowed.x + surface->windowed.width / 2,
                                          surface->windowed.y + surface->windowed.height / 2);
        const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
        if (mode) glfwSetWindowMonitor(surface->window, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
    } else {
        glfwSetWindowMonitor(surface->window, NULL, surface->windowed.x, surface->windowed.y, surface->windowed.width,
                             surface->windowed.height, GLFW_DONT_CARE);
    }
    glfwSwapInterval(surface->vsync); /* some drivers forget it here */
}
