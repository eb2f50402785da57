/* In a browser, the window is the canvas in Emscripten's `Module.canvas`, whose size the page's style sets. canvas.js
 * is the other half. */
#include <emscripten.h>
#include <emscripten/html5.h>

#include "context.h"

/* The order in which canvas.js gives an event's members. */
enum { TYPE, KEY, REPEAT, BUTTONS, MODS, X, Y, DX, DY, MEMBER_COUNT };

_Static_assert(RD_EVENT_KEY_DOWN == 3 && RD_EVENT_WHEEL == 9 && RD_KEY_ESCAPE == 256 && RD_KEY_END == 269 &&
                   RD_KEY_F11 == 300 && RD_BUTTON_MIDDLE == 4 && RD_MOD_ALT == 4,
               "canvas.js repeats these values");

/* Returns a WebGL 2 context, or 0. */
EMSCRIPTEN_WEBGL_CONTEXT_HANDLE rd_canvas_open(void);
void rd_canvas_close(void);
/* Gives the canvas a pixel for each of the screen's. */
void rd_canvas_fit(int *width, int *height, float *scale);
bool rd_canvas_next_event(float members[MEMBER_COUNT]);
bool rd_canvas_is_fullscreen(void);
void rd_canvas_set_fullscreen(bool fullscreen);
bool rd_canvas_set_clipboard(const char *text);

/* Returns whether the size changed. */
static bool measure(rd_surface *surface) {
    rd_size last = surface->size, *size = &surface->size;
    rd_canvas_fit(&size->width, &size->height, &size->scale);
    return size->width != last.width || size->height != last.height || size->scale != last.scale;
}

bool rd_display_available(void) {
    return true;
}

vy_status rd_window_open(rd_surface *surface, const rd_surface_desc *desc, vy_error *error) {
    EMSCRIPTEN_WEBGL_CONTEXT_HANDLE context = rd_canvas_open();
    if (!context) return rd_fail(error, VY_ERROR_UNSUPPORTED, NULL, "this browser gives the page no WebGL 2");
    emscripten_webgl_make_context_current(context);
    surface->window = (void *)surface; /* never followed: there is only the one canvas */
    rd_surface_set_fullscreen(surface, desc->fullscreen);
    measure(surface);
    return VY_OK;
}

void rd_window_close(rd_surface *surface) {
    (void)surface;
    rd_canvas_close();
    emscripten_webgl_destroy_context(emscripten_webgl_get_current_context());
}

void rd_window_resize(rd_surface *surface, int width, int height) {
    (void)surface, (void)width, (void)height;
}

/* The browser shows the canvas once the frame's callback has returned, at the display's pace. */
void rd_window_swap(rd_surface *surface) {
    (void)surface;
}

void rd_surface_set_vsync(rd_surface *surface, bool vsync) {
    (void)surface, (void)vsync;
}

vy_status rd_offscreen_open(rd_surface *surface, vy_error *error) {
    (void)surface;
    return rd_fail(error, VY_ERROR_UNSUPPORTED, NULL, "in a browser, a surface cannot be offscreen");
}

void rd_offscreen_close(rd_surface *surface) {
    (void)surface;
}

bool rd_surface_poll(rd_surface *surface, rd_event *event) {
    float members[MEMBER_COUNT];
    if (!rd_canvas_next_event(members)) {
        *event = (rd_event){.type = RD_EVENT_RESIZE};
        return measure(surface);
    }
    *event = (rd_event){.type = (rd_event_type)members[TYPE],
                        .key = (int)members[KEY],
                        .repeat = members[REPEAT] != 0,
                        .buttons = (unsigned)members[BUTTONS],
                        .mods = (unsigned)members[MODS],
                        .x = members[X],
                        .y = members[Y],
                        .dx = members[DX],
                        .dy = members[DY]};
    return true;
}

void rd_surface_set_title(rd_surface *surface, const char *title) {
    (void)surface;
    emscripten_set_window_title(title);
}

bool rd_surface_set_clipboard(rd_surface *surface, const char *text) {
    (void)surface;
    return rd_canvas_set_clipboard(text);
}

bool rd_surface_is_fullscreen(const rd_surface *surface) {
    (void)surface;
    return rd_canvas_is_fullscreen();
}

void rd_surface_set_fullscreen(rd_surface *surface, bool fullscreen) {
    if (fullscreen != rd_surface_is_fullscreen(surface)) rd_canvas_set_fullscreen(fullscreen);
}
