#include "target.h"

#include "support.h"

static GLuint attach_renderbuffer(GLenum attachment, GLenum format, rd_target_desc desc) {
    GLuint renderbuffer = 0;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, desc.samples, format, desc.width, desc.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
    return renderbuffer;
}

/* WebGL wants the type that goes with the format, even when no pixels are given. */
static GLenum type_of(GLenum format) {
    if (format == GL_RGBA16F) return GL_HALF_FLOAT;
    return format == GL_RGB10_A2 ? GL_UNSIGNED_INT_2_10_10_10_REV : GL_UNSIGNED_BYTE;
}

static GLuint attach_texture(rd_target_desc desc) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)desc.format, desc.width, desc.height, 0, GL_RGBA, type_of(desc.format), NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    return texture;
}

vy_status rd_target_fit(rd_target *target, rd_target_desc desc, vy_error *error) {
    if (target->width == desc.width && target->height == desc.height) return VY_OK;
    rd_target_free(target);
    glGenFramebuffers(1, &target->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    if (desc.samples)
        target->color = attach_renderbuffer(GL_COLOR_ATTACHMENT0, desc.format, desc);
    else
        target->texture = attach_texture(desc);
    if (desc.depth) target->depth = attach_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, desc);
    if (glGetError() != GL_NO_ERROR || glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        rd_target_free(target);
        return rd_fail(error, VY_ERROR_LIMIT, NULL, "OpenGL cannot make a picture of %d by %d; choose a smaller size",
                       desc.width, desc.height);
    }
    target->width = desc.width;
    target->height = desc.height;
    return VY_OK;
}

void rd_target_free(rd_target *target) {
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteTextures(1, &target->texture);
    glDeleteRenderbuffers(1, &target->color);
    glDeleteRenderbuffers(1, &target->depth);
    *target = (rd_target){0};
}

void rd_target_bind(const rd_target *target) {
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glViewport(0, 0, target->width, target->height);
}

void rd_target_blit(const rd_target *target, GLuint framebuffer) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target->framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glBlitFramebuffer(0, 0, target->width, target->height, 0, 0, target->width, target->height, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
}
