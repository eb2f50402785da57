/* DejaVu Sans Mono if the build found it, and otherwise stb_easy_font's ASCII. It decides rd_font_advance. */
#ifndef RENDER_BUILTIN_FONT_H
#define RENDER_BUILTIN_FONT_H

#include "font.h"
#include "os/fonts.h"

bool rd_builtin_has(uint32_t codepoint);
/* Into an empty cell. */
void rd_builtin_draw(uint32_t codepoint, rd_cell cell);

/* In pixels from the top of the line. */
int rd_builtin_baseline(int height);

/* Copies as much of a glyph as the cell holds, with the pen on the baseline, `pen` pixels into its first column. */
void rd_cell_fill(rd_cell cell, int pen, const os_glyph *glyph);

#endif
