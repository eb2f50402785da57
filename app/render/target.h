/* Framebuffers. */
#ifndef RENDER_TARGET_H
#define RENDER_TARGET_H

#include "program.h"

/* All zero is an empty target. */
typedef struct rd_target {
    GLuint framebuffer;
    GLuint texture; /* the colour, when there is one sample */
    GLuint color, depth;
    int width, height;
} rd_target;

typedef struct rd_target_desc {
    int width, height, samples;
    GLenum format;
    bool depth;
} rd_target_desc;

/* Makes the target anew if its size differs. */
vy_status rd_target_fit(rd_target *target, rd_target_desc desc, vy_error *error);
void rd_target_free(rd_target *target);
void rd_target_bind(const rd_target *target);

/* Copies the colour into a framebuffer of the same size, averaging samples. */
void rd_target_blit(const rd_target *target, GLuint framebuffer);

#endif
