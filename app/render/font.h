/* A monospace font: DejaVu Sans Mono if the build found it, and otherwise stb_easy_font's ASCII. */
#ifndef RENDER_FONT_H
#define RENDER_FONT_H

#include "volery/base.h"

enum { RD_MIN_TEXT_HEIGHT = 4, RD_MAX_TEXT_HEIGHT = 256 };

/* The width of a character, for a line of `height` pixels. */
int rd_font_advance(int height);

/* The width of a glyph's picture, which overhangs its advance by one pixel on each side. */
static inline int rd_font_cell_width(int height) {
    return rd_font_advance(height) + 2;
}

enum { RD_MAX_CELL_BYTES = RD_MAX_TEXT_HEIGHT * RD_MAX_TEXT_HEIGHT };

/* Fills `cell` with the glyph's coverage: `height` rows of rd_font_cell_width bytes. */
void rd_font_draw(uint32_t codepoint, int height, uint8_t *cell);

/* Steps over one character, which must not be the final zero. A malformed byte gives U+FFFD. */
uint32_t rd_utf8_next(const char **text);

#endif
