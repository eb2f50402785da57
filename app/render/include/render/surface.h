/* Where frames go: a window, or nowhere visible. A program has one surface at a time, on its main thread. */
#ifndef RENDER_SURFACE_H
#define RENDER_SURFACE_H

#include "volery/base.h"

VY_BEGIN_C

typedef struct rd_surface rd_surface;

enum { RD_MAX_SIZE = 16384 };

/* Zero means the default. */
typedef struct rd_surface_desc {
    const char *title;
    int width, height; /* 1280 by 720 */
    bool offscreen;    /* shows nothing and has no events; on Linux it needs no display */
    bool fullscreen;
    bool no_vsync;
} rd_surface_desc;

/* The overlay and the mouse work in points, so the surface is width / scale points wide. */
typedef struct rd_size {
    int width, height; /* in pixels */
    float scale;       /* pixels to a point: 2 on a typical HiDPI screen */
} rd_size;

/* A key that prints is its ASCII character, letters in upper case: '1', 'F', ' ', '['. The keypad counts too. */
enum {
    RD_KEY_ESCAPE = 256,
    RD_KEY_ENTER,
    RD_KEY_TAB,
    RD_KEY_BACKSPACE,
    RD_KEY_INSERT,
    RD_KEY_DELETE,
    RD_KEY_RIGHT,
    RD_KEY_LEFT,
    RD_KEY_DOWN,
    RD_KEY_UP,
    RD_KEY_PAGE_UP,
    RD_KEY_PAGE_DOWN,
    RD_KEY_HOME,
    RD_KEY_END,
    RD_KEY_F1 = 290, /* and so on to F12 */
    RD_KEY_F11 = 300,
};

enum { RD_BUTTON_LEFT = 1, RD_BUTTON_RIGHT = 2, RD_BUTTON_MIDDLE = 4 };
enum { RD_MOD_SHIFT = 1, RD_MOD_CONTROL = 2, RD_MOD_ALT = 4 };

typedef enum rd_event_type {
    RD_EVENT_CLOSE = 1,
    RD_EVENT_RESIZE,
    RD_EVENT_KEY_DOWN,
    RD_EVENT_KEY_UP,
    RD_EVENT_BUTTON_DOWN,
    RD_EVENT_BUTTON_UP,
    RD_EVENT_MOVE, /* with no button held */
    RD_EVENT_DRAG,
    RD_EVENT_WHEEL,
} rd_event_type;

typedef struct rd_event {
    rd_event_type type;
    int key;
    bool repeat;      /* a KEY_DOWN of a key that is held */
    unsigned buttons; /* the button that changed, or those held in a drag */
    unsigned mods;
    float x, y;   /* the pointer, in points from the top left */
    float dx, dy; /* its motion; for the wheel, notches, with dy > 0 away from the user */
} rd_event;

/* Whether a window system answers. */
bool rd_display_available(void);

/* Null on failure. The status is VY_ERROR_UNSUPPORTED when the machine lacks a display or OpenGL 3.3. */
rd_surface *rd_surface_open(const rd_surface_desc *desc, vy_error *error);
void rd_surface_close(rd_surface *surface);

/* Call it each frame until it returns false. */
bool rd_surface_poll(rd_surface *surface, rd_event *event);

rd_size rd_surface_size(const rd_surface *surface);
/* In points, like the size that a surface is opened with. */
void rd_surface_resize(rd_surface *surface, int width, int height);
void rd_surface_set_title(rd_surface *surface, const char *title);
void rd_surface_set_vsync(rd_surface *surface, bool vsync);
void rd_surface_set_fullscreen(rd_surface *surface, bool fullscreen);
bool rd_surface_is_fullscreen(const rd_surface *surface);

/* Puts UTF-8 on the clipboard. False where there is none: offscreen, and on a page that is not served securely. */
bool rd_surface_set_clipboard(rd_surface *surface, const char *text);

/* The name of the GPU, or of the software rasteriser. */
const char *rd_surface_device(const rd_surface *surface);

/* Seconds on a monotonic clock. */
double rd_now(void);

VY_END_C
#endif
