/* Builds programs from the shaders in data/shaders. Each file holds both stages, under `#ifdef VERTEX`. */
#ifndef RENDER_PROGRAM_H
#define RENDER_PROGRAM_H

#include "gl.h"
#include "volery/base.h"

extern const unsigned char rd_embedded_cube_glsl[], rd_embedded_glow_glsl[], rd_embedded_line_glsl[],
    rd_embedded_mesh_glsl[], rd_embedded_overlay_glsl[], rd_embedded_point_glsl[], rd_embedded_scene_glsl[];

/* The uniform block of scene.glsl, in std140 layout. Colours run from 0 to 1. */
typedef struct rd_scene_block {
    float clip_from_eye[4][4];
    float right[3], pixels;
    float up[3], perspective;
    float forward[3], min_coverage;
    float to_light[3], ambient;
    float light[4], fill[4], size[4];
} rd_scene_block;

/* Does nothing if `*program` is built already, so that only the programs in use are ever compiled. `defines` and
 * scene.glsl go before the source. Leaves the program in use. */
vy_status rd_program_use(GLuint *program, const unsigned char *source, const char *defines, vy_error *error);

/* Describes an attribute in the bound array buffer. Integers are read as fractions. */
void rd_attribute(GLuint location, GLint size, GLenum type, size_t stride, size_t offset);

#endif
