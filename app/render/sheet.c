/* The contact sheet. */
#include <math.h>
#include <string.h>

#include "font.h"
#include "render/image.h"
#include "render/surface.h"
#include "support.h"

enum { GAP = 8, MIN_LABEL_HEIGHT = 14, LABEL_SIZE = 1024 };

static const uint8_t PAPER[] = {22, 24, 32}, INK[] = {226, 230, 240};

typedef struct box {
    int x, y, width, height;
} box;

static uint8_t *pixel_at(const rd_image *image, int x, int y) {
    return image->pixels + 3 * ((size_t)y * (size_t)image->width + (size_t)x);
}

static float overlap(float low, float high, int pixel) {
    return fminf(high, (float)pixel + 1) - fmaxf(low, (float)pixel);
}

/* Each pixel is the mean of the area that it covers, so that small lights neither vanish nor flare. */
static void draw_frame(rd_image *sheet, box cell, const rd_image *frame) {
    float step_x = (float)frame->width / (float)cell.width, step_y = (float)frame->height / (float)cell.height;
    for (int y = 0; y < cell.height; y++) {
        for (int x = 0; x < cell.width; x++) {
            float left = (float)x * step_x, top = (float)y * step_y, sum[3] = {0};
            for (int v = (int)top; v < frame->height && (float)v < top + step_y; v++) {
                for (int u = (int)left; u < frame->width && (float)u < left + step_x; u++) {
                    float area = overlap(left, left + step_x, u) * overlap(top, top + step_y, v);
                    for (int c = 0; c < 3; c++) sum[c] += area * (float)pixel_at(frame, u, v)[c];
                }
            }
            uint8_t *out = pixel_at(sheet, cell.x + x, cell.y + y);
            for (int c = 0; c < 3; c++) out[c] = (uint8_t)rd_pack_channel(sum[c] / (step_x * step_y));
        }
    }
}

static void draw_glyph(rd_image *sheet, box line, int pen, rd_cell cell) {
    int left = pen + cell.left;
    for (int y = 0; y < cell.height; y++) {
        for (int x = left < 0 ? -left : 0; x < cell.width && left + x < line.width; x++) {
            uint8_t *out = pixel_at(sheet, line.x + left + x, line.y + y);
            int coverage = cell.coverage[y * cell.width + x];
            for (int c = 0; c < 3; c++) out[c] = (uint8_t)(out[c] + (INK[c] - out[c]) * coverage / 255);
        }
    }
}

/* A pixel is kept free at each end, for glyphs that overhang. */
static void draw_label(rd_image *sheet, rd_font *font, box line, const char *label) {
    char shortened[LABEL_SIZE];
    int advance = rd_font_advance(line.height), pen = 1;
    rd_font_shorten(font, label, (line.width - 2) / advance, shortened, sizeof shortened);
    for (const char *text = shortened; *text;) {
        uint32_t codepoint = rd_utf8_next(&text);
        draw_glyph(sheet, line, pen, rd_font_draw(font, codepoint, line.height));
        pen += rd_font_columns(font, codepoint) * advance;
    }
}

vy_status rd_image_shrink(rd_image *small, const rd_image *image, int width, vy_error *error) {
    if (rd_check_size(image->width, image->height, error) || rd_check_size(width, 1, error)) return VY_ERROR_RANGE;
    if (width > image->width) width = image->width;
    int height = (image->height * width + image->width - 1) / image->width;
    vy_status status = rd_image_resize(small, width, height, error);
    if (!status) draw_frame(small, (box){0, 0, width, height}, image);
    return status;
}

vy_status rd_image_sheet(rd_image *sheet, const rd_image *frames, const char *const *labels, size_t count,
                         vy_error *error) {
    return rd_image_grid(sheet, frames, labels, count, (size_t)ceil(sqrt((double)count)), error);
}

vy_status rd_image_grid(rd_image *sheet, const rd_image *frames, const char *const *labels, size_t count,
                        size_t columns, vy_error *error) {
    if (!count || !columns) return rd_fail(error, VY_ERROR_ARGUMENT, NULL, "a contact sheet needs at least one frame");
    for (size_t i = 0; i < count; i++)
        if (rd_check_size(frames[i].width, frames[i].height, error)) return VY_ERROR_RANGE;
    int cell_width = frames[0].width, cell_height = frames[0].height;
    int label_height = (int)rd_clamp((float)cell_width / 24, MIN_LABEL_HEIGHT, RD_MAX_TEXT_HEIGHT);
    int pitch_x = cell_width + GAP, pitch_y = cell_height + label_height + GAP * 3 / 2;

    if (columns > count) columns = count;
    size_t rows = (count + columns - 1) / columns;
    size_t width = GAP + columns * (size_t)pitch_x, height = GAP + rows * (size_t)pitch_y;
    if (width > RD_MAX_SIZE || height > RD_MAX_SIZE) {
        return rd_fail(error, VY_ERROR_LIMIT, NULL, "a sheet of %zu frames would be over %d pixels; use smaller frames",
                       count, RD_MAX_SIZE);
    }
    vy_status status = rd_image_resize(sheet, (int)width, (int)height, error);
    if (status) return status;
    rd_font *font = rd_font_create();
    if (!font) return rd_fail_memory(error);
    for (size_t i = 0; i < width * height; i++) memcpy(sheet->pixels + 3 * i, PAPER, sizeof PAPER);
    for (size_t i = 0; i < count; i++) {
        box cell = {GAP + (int)(i % columns) * pitch_x, GAP + (int)(i / columns) * pitch_y, cell_width, cell_height};
        draw_frame(sheet, cell, &frames[i]);
        if (labels && labels[i])
            draw_label(sheet, font, (box){cell.x, cell.y + cell_height + GAP / 2, cell_width, label_height}, labels[i]);
    }
    rd_font_destroy(font);
    return VY_OK;
}
