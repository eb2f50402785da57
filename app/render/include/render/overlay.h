/* 2D drawing over the frame, between rd_begin and rd_end, in the order of the calls. Positions are in points from the
 * top left (see rd_size). Colours are blended by alpha, so 255 is opaque. */
#ifndef RENDER_OVERLAY_H
#define RENDER_OVERLAY_H

#include "render/renderer.h"

VY_BEGIN_C

typedef struct rd_rect {
    float x, y, width, height;
} rd_rect;

void rd_overlay_rect(rd_renderer *renderer, rd_rect rect, vy_color color);
void rd_overlay_line(rd_renderer *renderer, vy_vec2 from, vy_vec2 to, float width, vy_color color);

/* Plots values from left to right, with 0 at the bottom of `rect` and `top` at its top. Others are clamped. */
void rd_overlay_graph(rd_renderer *renderer, rd_rect rect, const float *values, size_t count, float top,
                      vy_color color);

/* UTF-8 in a monospace font, with its top left at x, y. `size` is the height of a line; 16 reads well. A newline starts
 * another line. A character that the font lacks comes from the system's fonts, and may be two columns wide. */
void rd_overlay_text(rd_renderer *renderer, float x, float y, float size, vy_color color, const char *text);

/* The width of the longest line, and the height of all lines, in points. */
vy_vec2 rd_overlay_measure(const rd_renderer *renderer, float size, const char *text);

/* For text that must keep to one line of `width` points. This gives the bytes of the whole characters that fit, where a
 * control character counts as a space. */
size_t rd_overlay_fit(const rd_renderer *renderer, float size, const char *text, float width);

/* Copies the text into `line`, with a space for each control character. If it is too wide, or too long for `line_size`
 * bytes, its end gives way to an ellipsis; where only that would be left, the line is empty. */
void rd_overlay_shorten(const rd_renderer *renderer, float size, const char *text, float width, char *line,
                        size_t line_size);

VY_END_C
#endif
