/* Bloom: the bright parts are blurred down a chain of ever smaller pictures, and summed on the way back up. */
#ifndef RENDER_GLOW_H
#define RENDER_GLOW_H

#include "target.h"

enum { RD_GLOW_MAX_LEVELS = 9 };

/* Starts as all zero but for `format`. */
typedef struct rd_glow {
    GLenum format; /* of the levels */
    rd_target levels[RD_GLOW_MAX_LEVELS];
    GLuint extract, down, up, composite; /* programs */
    GLuint no_attributes;
} rd_glow;

vy_status rd_glow_apply(rd_glow *glow, const rd_target *picture, vy_error *error);
void rd_glow_free(rd_glow *glow);

#endif
