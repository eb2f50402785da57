/* Draws instances and lines. A frame is rd_begin, then any calls that add to it, then rd_end.
 * Only rd_write may be called from other threads than the surface's. */
#ifndef RENDER_RENDERER_H
#define RENDER_RENDERER_H

#include "render/camera.h"
#include "render/image.h"

VY_BEGIN_C

typedef struct rd_renderer rd_renderer;

typedef enum rd_shader { RD_LIT, RD_UNLIT, RD_HOLOGRAM, RD_TOON, RD_SHADER_COUNT } rd_shader;

/* The cube spans -1 to 1. The rest have radius 1. The flat ones lie in XY, and the triangle points along +X. */
typedef enum rd_mesh { RD_CUBE, RD_SPHERE, RD_DISC, RD_TRIANGLE, RD_MESH_COUNT } rd_mesh;

enum { RD_MAX_ROWS = 1 << 25 };

typedef struct rd_lighting {
    vy_vec3 direction; /* the way that the light travels */
    float ambient;
    vy_color light, fill;
} rd_lighting;

/* Zero means the default. */
typedef struct rd_frame {
    rd_camera camera;
    const rd_lighting *lighting; /* white from the upper right front */
    const vy_color *background;  /* nearly black */
    uint32_t rows;               /* room for rd_write; rd_add needs none */
    bool no_glow, no_antialiasing, no_culling, no_lod;
} rd_frame;

/* Columns of `count` rows. Each group of columns but `position` may be null, and then all rows share one value. */
typedef struct rd_rows {
    uint32_t count;
    const float *position[3];
    const float *velocity[3]; /* a row is drawn at position + velocity * time_offset */
    float time_offset;
    const float *rotation[4]; /* x, y, z, w; null for none */
    const float *colors[3];   /* r, g, b, from 0 to 255 */
    const float *scales[3];   /* a column of radii may be given three times */
    const uint32_t *shaders;  /* rd_shader values */
    const uint32_t *meshes;   /* rd_mesh values */
    vy_color color;           /* instances are opaque, so alpha has no effect */
    vy_vec3 scale;            /* zero means 1, 1, 1 */
    rd_shader shader;
    rd_mesh mesh;
} rd_rows;

typedef struct rd_instance {
    rd_mesh mesh;
    rd_shader shader;
    vy_vec3 position;
    vy_quat rotation; /* zero means none */
    vy_vec3 scale;    /* zero means 1, 1, 1 */
    vy_color color;
} rd_instance;

/* Of the last frame. */
typedef struct rd_stats {
    uint32_t drawn;  /* instances that passed culling */
    uint32_t points; /* those of them drawn as points */
    uint32_t draws;  /* draw calls for instances */
} rd_stats;

/* Null on failure. Destroy it before closing the surface. */
rd_renderer *rd_renderer_create(rd_surface *surface, vy_error *error);
void rd_renderer_destroy(rd_renderer *renderer);

/* Starts a frame at the surface's present size. After a failure, skip the rest of the frame. */
vy_status rd_begin(rd_renderer *renderer, const rd_frame *frame, vy_error *error);

/* Fills the frame's rows from `offset` on. Threads may call it at once with ranges that do not overlap, and the picture
 * depends on the offsets alone. Rows left unwritten are not drawn. A range past the frame's rows fails rd_end. */
void rd_write(rd_renderer *renderer, uint32_t offset, const rd_rows *rows);

void rd_add(rd_renderer *renderer, const rd_instance *instance);

/* One pixel wide, hidden by instances, and blended by alpha. */
void rd_line(rd_renderer *renderer, vy_vec3 from, vy_vec3 to, vy_color color);

/* Draws the frame and shows it, if there is a window. Reports any failure since rd_begin. When the driver
 * loses a frame's instances, a window skips that frame, and an offscreen surface fails. */
vy_status rd_end(rd_renderer *renderer, vy_error *error);

/* Copies the last frame into `image`, which is all zero or holds an earlier image. */
vy_status rd_read(rd_renderer *renderer, rd_image *image, vy_error *error);

/* rd_read, then rd_image_save_png. */
vy_status rd_save_png(rd_renderer *renderer, const char *path, vy_error *error);

/* Waits until the last frame has been drawn: for timing. */
void rd_finish(rd_renderer *renderer);

rd_stats rd_last_stats(const rd_renderer *renderer);

VY_END_C
#endif
