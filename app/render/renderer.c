/* A frame: instances and lines into a multisampled target, which is resolved; then glow; then the overlay. */
#include <cglm/vec3.h>
#include <stdlib.h>
#include <string.h>

#include "context.h"
#include "state.h"

enum { SAMPLES = 4 };

static const vy_color NIGHT = {2, 3, 8, 255};
static const rd_lighting DEFAULT_LIGHTING = {{-1, -1, -1}, 0.15f, {255, 255, 255, 255}, {10, 12, 30, 255}};

typedef struct line_vertex {
    vy_vec3 position; /* relative to the eye */
    uint32_t color;
} line_vertex;

rd_renderer *rd_renderer_create(rd_surface *surface, vy_error *error) {
    rd_renderer *renderer = calloc(1, sizeof *renderer);
    if (renderer) renderer->overlay = rd_overlay_create();
    if (!renderer || !renderer->overlay) {
        free(renderer);
        rd_fail_memory(error);
        return NULL;
    }
    renderer->surface = surface;
    renderer->size = rd_surface_size(surface);
    glGetIntegerv(GL_MAX_SAMPLES, &renderer->samples);
    if (renderer->samples > SAMPLES) renderer->samples = SAMPLES;
    renderer->features = rd_gl_prepare();
    /* Ten bits keep a faint halo nearly as smooth as half floats do; eight would show bands. */
    renderer->glow.format = renderer->features.float_targets ? GL_RGBA16F : GL_RGB10_A2;
    glDepthFunc(GL_GREATER);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);

    rd_instances_init(&renderer->instances);
    glGenBuffers(1, &renderer->scene_block);
    glGenBuffers(1, &renderer->line_buffer);
    glGenVertexArrays(1, &renderer->line_layout);
    glBindVertexArray(renderer->line_layout);
    glBindBuffer(GL_ARRAY_BUFFER, renderer->line_buffer);
    rd_attribute(0, 3, GL_FLOAT, sizeof(line_vertex), offsetof(line_vertex, position));
    rd_attribute(1, 4, GL_UNSIGNED_BYTE, sizeof(line_vertex), offsetof(line_vertex, color));
    return renderer;
}

void rd_renderer_destroy(rd_renderer *renderer) {
    if (!renderer) return;
    rd_instances_free(&renderer->instances);
    rd_glow_free(&renderer->glow);
    rd_overlay_destroy(renderer->overlay);
    rd_target_free(&renderer->multisampled);
    rd_target_free(&renderer->picture);
    glDeleteBuffers(1, &renderer->scene_block);
    glDeleteBuffers(1, &renderer->line_buffer);
    glDeleteVertexArrays(1, &renderer->line_layout);
    glDeleteProgram(renderer->line_program);
    free(renderer->lines.items);
    free(renderer);
}

static void upload_scene(const rd_renderer *renderer, const rd_view *view, const rd_lighting *lighting) {
    rd_scene_block block = {
        .pixels = view->pixels,
        .perspective = view->perspective,
        .min_coverage = renderer->antialiased ? 0.125f : 0.5f,
        .to_light = {-lighting->direction.x, -lighting->direction.y, -lighting->direction.z},
        .ambient = lighting->ambient,
        .light = {lighting->light.r / 255, lighting->light.g / 255, lighting->light.b / 255},
        .fill = {lighting->fill.r / 255, lighting->fill.g / 255, lighting->fill.b / 255},
        .size = {(float)renderer->size.width, (float)renderer->size.height},
    };
    glm_vec3_normalize(block.to_light);
    memcpy(block.right, view->right, sizeof block.right);
    memcpy(block.up, view->up, sizeof block.up);
    memcpy(block.forward, view->forward, sizeof block.forward);
    rd_view_matrix(view, renderer->features.zero_to_one ? 0 : -1, block.clip_from_eye);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, renderer->scene_block);
    glBufferData(GL_UNIFORM_BUFFER, sizeof block, &block, GL_STREAM_DRAW);
}

static vy_status fit_targets(rd_renderer *renderer, vy_error *error) {
    rd_target_desc desc = {renderer->size.width, renderer->size.height, .format = GL_RGBA8, .depth = true};
    vy_status status = rd_check_size(desc.width, desc.height, error);
    if (!status) status = rd_target_fit(&renderer->picture, desc, error);
    desc.samples = renderer->samples;
    if (!status && renderer->antialiased) status = rd_target_fit(&renderer->multisampled, desc, error);
    return status;
}

vy_status rd_begin(rd_renderer *renderer, const rd_frame *frame, vy_error *error) {
    renderer->in_frame = renderer->has_picture = false;
    renderer->size = rd_surface_size(renderer->surface);
    renderer->glowing = !frame->no_glow;
    renderer->antialiased = !frame->no_antialiasing && renderer->samples > 1;
    renderer->background = frame->background ? *frame->background : NIGHT;
    vy_status status = fit_targets(renderer, error);
    if (status) return status;

    rd_packer packer = {rd_view_of(&frame->camera, renderer->size), !frame->no_culling, !frame->no_lod};
    upload_scene(renderer, &packer.view, frame->lighting ? frame->lighting : &DEFAULT_LIGHTING);
    rd_array_clear(&renderer->lines);
    rd_overlay_begin(renderer->overlay);
    status = rd_instances_begin(&renderer->instances, &packer, frame->rows, error);
    renderer->in_frame = !status;
    return status;
}

void rd_write(rd_renderer *renderer, uint32_t offset, const rd_rows *rows) {
    rd_pack(&renderer->instances.packer, &renderer->instances.written.batch, offset, rows);
}

void rd_add(rd_renderer *renderer, const rd_instance *instance) {
    rd_instance *slot = rd_array_push(&renderer->instances.pending, 1, sizeof *slot);
    if (slot) *slot = *instance;
}

void rd_line(rd_renderer *renderer, vy_vec3 from, vy_vec3 to, vy_color color) {
    line_vertex *ends = rd_array_push(&renderer->lines, 2, sizeof *ends);
    if (!ends) return;
    const float *eye = renderer->instances.packer.view.eye;
    uint32_t packed = rd_pack_color(color.r, color.g, color.b, color.a);
    ends[0] = (line_vertex){{from.x - eye[0], from.y - eye[1], from.z - eye[2]}, packed};
    ends[1] = (line_vertex){{to.x - eye[0], to.y - eye[1], to.z - eye[2]}, packed};
}

static vy_status draw_lines(rd_renderer *renderer, vy_error *error) {
    const rd_array *lines = &renderer->lines;
    if (lines->failed) return rd_fail_memory(error);
    if (!lines->count) return VY_OK;
    vy_status status = rd_program_use(&renderer->line_program, rd_embedded_line_glsl, "", error);
    if (status) return status;
    glBindVertexArray(renderer->line_layout);
    glBindBuffer(GL_ARRAY_BUFFER, renderer->line_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(lines->count * sizeof(line_vertex)), lines->items, GL_STREAM_DRAW);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glDepthMask(GL_FALSE);
    glDrawArrays(GL_LINES, 0, (GLsizei)lines->count);
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
    return VY_OK;
}

static vy_status draw_scene(rd_renderer *renderer, vy_error *error) {
    rd_target_bind(renderer->antialiased ? &renderer->multisampled : &renderer->picture);
    glClearColor(renderer->background.r / 255, renderer->background.g / 255, renderer->background.b / 255, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    vy_status status = rd_instances_draw(&renderer->instances, error);
    if (!status) status = draw_lines(renderer, error);
    glDisable(GL_DEPTH_TEST);
    if (renderer->antialiased) rd_target_blit(&renderer->multisampled, renderer->picture.framebuffer);
    return status;
}

vy_status rd_end(rd_renderer *renderer, vy_error *error) {
    if (!renderer->in_frame) return rd_fail(error, VY_ERROR_ARGUMENT, NULL, "rd_end needs a successful rd_begin");
    renderer->in_frame = false;
    vy_status status = draw_scene(renderer, error);
    if (!status && renderer->instances.lost) {
        /* A window keeps its last picture until the next frame. A file must not lack one. */
        if (renderer->surface->window) return VY_OK;
        return rd_fail(error, VY_ERROR_UNSUPPORTED, NULL, "the OpenGL driver lost the frame's instances; try again");
    }
    if (!status && renderer->glowing) status = rd_glow_apply(&renderer->glow, &renderer->picture, error);
    rd_target_bind(&renderer->picture);
    if (!status) status = rd_overlay_draw(renderer->overlay, renderer->size, error);
    if (status) return status;
    if (renderer->surface->window) {
        rd_target_blit(&renderer->picture, 0);
        rd_window_swap(renderer->surface);
    }
    GLenum code = glGetError();
    if (code == GL_OUT_OF_MEMORY) return rd_fail(error, VY_ERROR_MEMORY, NULL, "OpenGL ran out of memory");
    if (code) return rd_fail(error, VY_ERROR_UNSUPPORTED, NULL, "the OpenGL driver reported error 0x%04x", code);
    renderer->has_picture = true;
    return VY_OK;
}

vy_status rd_read(rd_renderer *renderer, rd_image *image, vy_error *error) {
    if (!renderer->has_picture) return rd_fail(error, VY_ERROR_ARGUMENT, NULL, "there is no finished frame to read");
    size_t width = (size_t)renderer->picture.width, height = (size_t)renderer->picture.height;
    vy_status status = rd_image_resize(image, (int)width, (int)height, error);
    if (status) return status;
    /* Drivers are quick only at the picture's own format. */
    uint8_t *rgba = malloc(width * height * 4);
    if (!rgba) return rd_fail_memory(error);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, renderer->picture.framebuffer);
    glReadPixels(0, 0, (GLsizei)width, (GLsizei)height, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    for (size_t y = 0; y < height; y++) {
        const uint8_t *from = rgba + (height - 1 - y) * width * 4;
        uint8_t *to = image->pixels + y * width * 3;
        for (size_t x = 0; x < width; x++) memcpy(to + 3 * x, from + 4 * x, 3);
    }
    free(rgba);
    return VY_OK;
}

vy_status rd_save_png(rd_renderer *renderer, const char *path, vy_error *error) {
    rd_image image = {0};
    vy_status status = rd_read(renderer, &image, error);
    if (!status) status = rd_image_save_png(&image, path, error);
    rd_image_free(&image);
    return status;
}

void rd_finish(rd_renderer *renderer) {
    (void)renderer;
    glFinish();
}

rd_stats rd_last_stats(const rd_renderer *renderer) {
    return renderer->instances.stats;
}
