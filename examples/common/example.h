/* What the larger examples share: a command line, a headless run and a window. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <volery.h>

typedef enum example_mesh { EXAMPLE_CUBE, EXAMPLE_SPHERE, EXAMPLE_DISC, EXAMPLE_TRIANGLE } example_mesh;

typedef struct example_shape {
    example_mesh mesh;
    vy_vec3 position;
    vy_quat rotation; /* zero means none; the triangle points along +X */
    float radius;
    vy_color color;
    bool glows; /* ignores the light */
} example_shape;

/* Examples draw through this, so that they link without OpenGL. */
typedef struct example_canvas example_canvas;
struct example_canvas {
    void (*shape)(example_canvas *canvas, example_shape shape);
    void (*line)(example_canvas *canvas, vy_vec3 from, vy_vec3 to, vy_color color);
};

/* Where the camera starts. */
typedef struct example_view {
    vy_vec3 eye, target;
    float flat_height; /* above zero, it looks down on this much of the XY plane instead */
} example_view;

typedef struct example_options {
    bool headless, inspect, help, version;
    const char *picture;
    uint32_t count, ticks; /* no ticks means the default */
    vy_world_options world;
} example_options;

typedef struct example {
    const char *name;
    const char *about;   /* for --help; null for the usual window */
    const char *counted; /* what --count counts */
    const vy_schema *schema;
    uint32_t count, max_count, ticks;
    vy_status (*populate)(vy_world *world, uint32_t count);
    bool (*check)(vy_world *world, uint32_t count); /* prints its figures, as `name: value` */
    example_view (*view)(uint32_t count);
    void (*draw)(const vy_world *world, example_canvas *canvas);
    /* For one that makes its own worlds and window, in place of the schema and the functions above. */
    bool (*run)(const struct example *self, const example_options *chosen);
    bool has_inspect; /* its `run` takes --inspect */
} example;

/* Returns the exit status. */
int example_main(const example *self, int argc, char **argv);

/* Its tick, size and hash, as `name: value`. */
void example_print_world(const vy_world *world);

/* In window.c, which needs OpenGL. Each says what went wrong before it returns false. */
bool example_play(const example *self, vy_world *world, uint32_t count, uint32_t last_tick);
bool example_save_picture(const example *self, const vy_world *world, uint32_t count, const char *path);

/* Seconds on a monotonic clock. */
double example_now(void);
/* Waits until so many seconds after the last call was due. Time that was lost is not made up. */
void example_keep_time(double seconds);

#endif
