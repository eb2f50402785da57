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
 * another line. */
void rd_overlay_text(rd_renderer *renderer, float x, float y, float size, vy_color color, const char *text);

/* The width of the longest line, and the height of all lines, in points. */
vy_vec2 rd_overlay_measure(const rd_renderer *renderer, float size, const char *text);

VY_END_C
#endif
