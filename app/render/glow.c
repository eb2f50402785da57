#include "glow.h"

/* The chain stops at about this height, so that the halo is the same share of any picture. */
enum { SMALLEST_HEIGHT = 16 };

/* How much of each level comes from the wider ones below it. */
static const float SPREAD = 0.68f;

static vy_status pass(GLuint *program, const char *defines, const rd_target *from, const rd_target *to,
                      vy_error *error) {
    vy_status status = rd_program_use(program, rd_embedded_glow_glsl, defines, error);
    if (status) return status;
    rd_target_bind(to);
    glBindTexture(GL_TEXTURE_2D, from->texture);
    glUniform2f(glGetUniformLocation(*program, "texel"), 1 / (float)from->width, 1 / (float)from->height);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    return VY_OK;
}

vy_status rd_glow_apply(rd_glow *glow, const rd_target *picture, vy_error *error) {
    if (!glow->no_attributes) glGenVertexArrays(1, &glow->no_attributes);
    glBindVertexArray(glow->no_attributes);

    rd_target_desc desc = {(picture->width + 3) / 4, (picture->height + 3) / 4, .format = glow->format};
    vy_status status = rd_target_fit(&glow->levels[0], desc, error);
    if (!status) status = pass(&glow->extract, "#define EXTRACT\n", picture, &glow->levels[0], error);
    int last = 0;
    while (!status && last + 1 < RD_GLOW_MAX_LEVELS && desc.height > SMALLEST_HEIGHT) {
        desc.width = (desc.width + 1) / 2;
        desc.height = (desc.height + 1) / 2;
        rd_target *level = &glow->levels[++last];
        status = rd_target_fit(level, desc, error);
        if (!status) status = pass(&glow->down, "#define DOWN\n", level - 1, level, error);
    }

    glEnable(GL_BLEND);
    glBlendColor(0, 0, 0, SPREAD);
    glBlendFunc(GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA);
    for (; !status && last > 0; last--)
        status = pass(&glow->up, "#define UP\n", &glow->levels[last], &glow->levels[last - 1], error);

    /* The halo only fills what is darker than itself, so the lights keep their colours. */
    glBlendEquation(GL_MAX);
    if (!status) status = pass(&glow->composite, "#define COMPOSITE\n", &glow->levels[0], picture, error);
    glBlendEquation(GL_FUNC_ADD);
    glDisable(GL_BLEND);
    return status;
}

void rd_glow_free(rd_glow *glow) {
    for (int i = 0; i < RD_GLOW_MAX_LEVELS; i++) rd_target_free(&glow->levels[i]);
    glDeleteProgram(glow->extract);
    glDeleteProgram(glow->down);
    glDeleteProgram(glow->up);
    glDeleteProgram(glow->composite);
    glDeleteVertexArrays(1, &glow->no_attributes);
}
