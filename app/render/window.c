/* A GLFW window, whose callbacks fill a list of events. */
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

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

/* GLFW's screen coordinates are pixels on X11 and Windows, and points on Wayland and macOS. */
static float points_per_unit(const rd_surface *surface) {
    int width = 0;
    glfwGetWindowSize(surface->window, &width, NULL);
    return width > 0 ? (float)surface->size.width / (float)width / surface->size.scale : 1;
}

static vy_vec2 to_points(const rd_surface *surface, double x, double y) {
    float factor = points_per_unit(surface);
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

/* GLFW names keys by their place on a US keyboard. They should follow the user's layout, but for the row of digits,
 * which on some needs Shift, and for keys with no ASCII character, as on a Russian one. */
static int translate_key(int key, int scancode) {
    if (key >= GLFW_KEY_KP_0 && key <= GLFW_KEY_KP_9) return '0' + key - GLFW_KEY_KP_0;
    if (key == GLFW_KEY_KP_ENTER) return RD_KEY_ENTER;
    bool prints = key > ' ' && key < RD_KEY_ESCAPE && !(key >= '0' && key <= '9');
    const char *name = prints ? glfwGetKeyName(key, scancode) : NULL;
    if (!name || name[0] <= ' ' || name[0] > '~') return key;
    return name[0] >= 'a' && name[0] <= 'z' ? name[0] - 'a' + 'A' : name[0];
}

/* What each key went down as, so that it comes up as the same. There is one window at a time. */
static int held_as[GLFW_KEY_LAST + 1];
static int last_pressed = GLFW_KEY_UNKNOWN;

static void on_key(GLFWwindow *window, int key, int scancode, int action, int mods) {
    rd_surface *surface = glfwGetWindowUserPointer(window);
    bool down = action != GLFW_RELEASE;
    last_pressed = down ? key : GLFW_KEY_UNKNOWN;
    if (key == GLFW_KEY_UNKNOWN) return;
    if (down || !held_as[key]) held_as[key] = translate_key(key, scancode);
    surface->mods = (unsigned)mods & ALL_MODS;
    post(surface, (rd_event){.type = down ? RD_EVENT_KEY_DOWN : RD_EVENT_KEY_UP,
                             .key = held_as[key],
                             .repeat = action == GLFW_REPEAT});
}

/* Some layouts have `.` or `,` only with Shift, as AZERTY has. GLFW tells what a key typed just after the key. */
static void on_character(GLFWwindow *window, unsigned character) {
    rd_surface *surface = glfwGetWindowUserPointer(window);
    if ((character != '.' && character != ',') || last_pressed == GLFW_KEY_UNKNOWN || !surface->events.count) return;
    rd_event *last = (rd_event *)surface->events.items + surface->events.count - 1;
    if (last->type == RD_EVENT_KEY_DOWN) last->key = held_as[last_pressed] = (int)character;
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
    glfwInitHint(GLFW_COCOA_CHDIR_RESOURCES, GLFW_FALSE); /* relative paths must keep their meaning */
    return glfwInit();                                    /* does nothing when a window is open already */
}

GLFWwindow *rd_window_create(const rd_surface_desc *desc, vy_error *error) {
    if (!rd_display_available()) {
        rd_fail(error, VY_ERROR_UNSUPPORTED, NULL, "cannot open a window (%s); run this on a desktop%s",
                last_glfw_error(), desc->offscreen ? "" : ", or render to a file");
        return NULL;
    }
    glfwWindowHint(GLFW_VISIBLE, !desc->offscreen);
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
    GLFWwindow *window = glfwCreateWindow(desc->width, desc->height, desc->title ? desc->title : "Volery", NULL, NULL);
    if (!window) {
        rd_fail(error, VY_ERROR_UNSUPPORTED, NULL,
                "cannot open a window with OpenGL 3.3 (%s); install your GPU's driver, or Mesa", last_glfw_error());
        glfwTerminate();
        return NULL;
    }
    glfwMakeContextCurrent(window);
    return window;
}

vy_status rd_window_open(rd_surface *surface, const rd_surface_desc *desc, vy_error *error) {
    GLFWwindow *window = rd_window_create(
        &(rd_surface_desc){.title = desc->title, .width = surface->size.width, .height = surface->size.height}, error);
    if (!window) return VY_ERROR_UNSUPPORTED;
    surface->window = window;
    glfwSetWindowUserPointer(window, surface);
    glfwSetFramebufferSizeCallback(window, on_resize);
    glfwSetWindowContentScaleCallback(window, on_scale);
    glfwSetWindowCloseCallback(window, on_close);
    glfwSetKeyCallback(window, on_key);
    glfwSetCharCallback(window, on_character);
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
    float factor = points_per_unit(surface);
    glfwSetWindowSize(surface->window, (int)lroundf((float)width / factor), (int)lroundf((float)height / factor));
}

void rd_window_swap(rd_surface *surface) {
    glfwSwapBuffers(surface->window);
    if (!surface->frame_seconds) return;
    double now = rd_now();
    os_sleep(surface->next_frame - now);
    surface->next_frame = fmax(surface->next_frame + surface->frame_seconds, now);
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

bool rd_surface_set_clipboard(rd_surface *surface, const char *text) {
    if (!surface->window) return false;
    glfwGetError(NULL);
    glfwSetClipboardString(surface->window, text);
    return glfwGetError(NULL) == GLFW_NO_ERROR;
}

/* On Wayland, a swap that waits for the display never returns while the window is hidden. GLFW 3.5 limits the wait. */
static bool vsync_can_hang(void) {
    int major = 0, minor = 0;
    glfwGetVersion(&major, &minor, NULL);
    const char *platforms = glfwGetVersionString(); /* one in GLFW 3.3, and from 3.4 on perhaps both */
    return major == 3 && minor < 5 && strstr(platforms, "Wayland") &&
           (getenv("WAYLAND_DISPLAY") || !strstr(platforms, "X11"));
}

/* That of the fastest monitor, since Wayland does not say which one a window is on. */
static int refresh_rate(void) {
    int count = 0, rate = 0;
    GLFWmonitor **monitors = glfwGetMonitors(&count);
    for (int i = 0; i < count; i++) {
        const GLFWvidmode *mode = glfwGetVideoMode(monitors[i]);
        if (mode && mode->refreshRate > rate) rate = mode->refreshRate;
    }
    return rate ? rate : 60;
}

/* Wayland never tears, so there a timer can take the place of the wait. */
void rd_surface_set_vsync(rd_surface *surface, bool vsync) {
    surface->vsync = vsync;
    if (!surface->window) return;
    surface->frame_seconds = vsync && vsync_can_hang() ? 1.0 / refresh_rate() : 0;
    glfwSwapInterval(vsync && !surface->frame_seconds);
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
    rd_surface_set_vsync(surface, surface->vsync); /* some drivers forget it here */
}
