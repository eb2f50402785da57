/* OpenGL, and all in which its two kinds differ: gl_desktop.c is for OpenGL 3.3, and gl_web.c for WebGL 2. */
#ifndef RENDER_GL_H
#define RENDER_GL_H

#ifdef __EMSCRIPTEN__
#include <GLES3/gl3.h>
#else
#include <epoxy/gl.h>
#endif
#include <stdbool.h>

typedef struct rd_gl_features {
    bool zero_to_one;   /* the depth range of clip space, which is otherwise -1 to 1 */
    bool float_targets; /* GL_RGBA16F can be drawn into */
} rd_gl_features;

/* The first lines of every shader. */
extern const char rd_gl_preamble[];

/* Sets up the current context: shaders size their points, and depth is cleared to 0. */
rd_gl_features rd_gl_prepare(void);

/* Memory to write the bound array buffer's new contents into; null if there is none. `*staging` starts as null, and is
 * the caller's to free, which it must do when the buffer's size changes. */
void *rd_gl_map(GLsizeiptr size, void **staging);

/* Hands over the first `used` bytes. False if the driver lost them, as it may when the screen's mode changes. */
bool rd_gl_unmap(const void *memory, GLsizeiptr used);

#endif
