#include "gl.h"

const char rd_gl_preamble[] = "#version 330 core\n";

rd_gl_features rd_gl_prepare(void) {
    bool clip_control = epoxy_gl_version() >= 45 || epoxy_has_gl_extension("GL_ARB_clip_control");
    if (clip_control) glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    glClearDepth(0);
    glEnable(GL_PROGRAM_POINT_SIZE);
    return (rd_gl_features){.zero_to_one = clip_control, .float_targets = true};
}

void *rd_gl_map(GLsizeiptr size, void **staging) {
    (void)staging;
    return glMapBufferRange(GL_ARRAY_BUFFER, 0, size, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
}

bool rd_gl_unmap(const void *memory, GLsizeiptr used) {
    (void)memory, (void)used;
    return glUnmapBuffer(GL_ARRAY_BUFFER);
}
