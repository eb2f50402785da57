/* Monospace text. As in a terminal, a character takes one column, two if it is as wide as a kanji, or none if it is a
 * mark on the one before. It comes from the built-in font, or else from one of the system's, or else is a box. */
#ifndef RENDER_FONT_H
#define RENDER_FONT_H

#include "volery/base.h"

enum { RD_MIN_TEXT_HEIGHT = 4, RD_MAX_TEXT_HEIGHT = 256 };

typedef struct rd_font rd_font;

/* Null when there is no memory. */
rd_font *rd_font_create(void);
void rd_font_destroy(rd_font *font);

/* The width of a column, for a line of `height` pixels. */
int rd_font_advance(int height);

/* A control character counts as one. */
int rd_font_columns(rd_font *font, uint32_t codepoint);

/* A glyph's picture, which is as high as the line. */
typedef struct rd_cell {
    int left; /* from the start of its first column; negative, since a glyph may overhang */
    int width, height;
    uint8_t *coverage; /* the font's own, until it next draws */
} rd_cell;

rd_cell rd_font_draw(rd_font *font, uint32_t codepoint, int height);

/* The bytes of as many whole characters as fit in `columns`, and in `size` bytes with a final zero. */
size_t rd_font_fit(rd_font *font, const char *text, int columns, size_t size);
/* See rd_overlay_shorten. */
void rd_font_shorten(rd_font *font, const char *text, int columns, char *line, size_t size);

/* Steps over one character, which must not be the final zero. A malformed byte gives U+FFFD. */
uint32_t rd_utf8_next(const char **text);

#endif
