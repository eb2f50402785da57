/* What a renderer holds. */
#ifndef RENDER_STATE_H
#define RENDER_STATE_H

#include "glow.h"
#include "instances.h"

typedef struct rd_overlay rd_overlay;

struct rd_renderer {
    rd_surface *surface;
    rd_gl_features features;
    int samples;

    bool in_frame, has_picture;
    rd_size size;
    bool glowing, antialiased;
    vy_color background;

    rd_target multisampled, picture;
    GLuint scene_block;
    rd_instances instances;
    rd_glow glow;
    rd_overlay *overlay;

    rd_array lines; /* of their vertices */
    GLuint line_program, line_buffer, line_layout;
};

rd_overlay *rd_overlay_create(void);
void rd_overlay_destroy(rd_overlay *overlay);
void rd_overlay_begin(rd_overlay *overlay);
vy_status rd_overlay_draw(rd_overlay *overlay, rd_size size, vy_error *error);

#endif
