#include "program.h"

#include "support.h"

static void attach(GLuint program, GLenum stage, const unsigned char *source, const char *defines, char *log,
                   GLsizei log_size) {
    const char *parts[] = {rd_gl_preamble, stage == GL_VERTEX_SHADER ? "#define VERTEX\n" : "",
                           defines,        (const char *)rd_embedded_scene_glsl,
                           "#line 1\n",    (const char *)source};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, sizeof parts / sizeof *parts, parts, NULL);
    glCompileShader(shader);
    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) glGetShaderInfoLog(shader, log_size, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

vy_status rd_program_use(GLuint *program, const unsigned char *source, const char *defines, vy_error *error) {
    if (!*program) {
        char log[400] = "";
        GLuint built = glCreateProgram();
        attach(built, GL_VERTEX_SHADER, source, defines, log, sizeof log);
        attach(built, GL_FRAGMENT_SHADER, source, defines, log, sizeof log);
        glLinkProgram(built);
        GLint linked = 0;
        glGetProgramiv(built, GL_LINK_STATUS, &linked);
        if (!linked) {
            if (!log[0]) glGetProgramInfoLog(built, sizeof log, NULL, log);
            glDeleteProgram(built);
            return rd_fail(error, VY_ERROR_UNSUPPORTED, NULL, "the OpenGL driver refused a shader: %s", log);
        }
        *program = built;
    }
    glUseProgram(*program);
    return VY_OK;
}

void rd_attribute(GLuint location, GLint size, GLenum type, size_t stride, size_t offset) {
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, size, type, GL_TRUE, (GLsizei)stride, (const void *)offset);
}
