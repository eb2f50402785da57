#include <emscripten/html5.h>
#include <stdlib.h>

#include "gl.h"

const char rd_gl_preamble[] = "#version 300 es\n"
                              "precision highp float;\n"
                              "precision highp int;\n"
                              "precision highp sampler2D;\n";

static bool enable(const char *extension) {
    return emscripten_webgl_enable_extension(emscripten_webgl_get_current_context(), extension);
}

rd_gl_features rd_gl_prepare(void) {
    glClearDepthf(0);
    return (rd_gl_features){.float_targets = enable("EXT_color_buffer_float") || enable("EXT_color_buffer_half_float")};
}

/* WebGL maps no buffer, so the contents are written to our own memory and copied. */
void *rd_gl_map(GLsizeiptr size, void **staging) {
    if (!*staging) *staging = malloc((size_t)size);
    return *staging;
}

bool rd_gl_unmap(const void *memory, GLsizeiptr used) {
    glBufferSubData(GL_ARRAY_BUFFER, 0, used, memory);
    return true;
}
