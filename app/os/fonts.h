/* The system's fonts, for the characters that ours lacks. */
#ifndef DRONESHOW_OS_FONTS_H
#define DRONESHOW_OS_FONTS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct os_fonts os_fonts;

/* In pixels. */
typedef struct os_glyph {
    float advance;
    int left, top; /* of the picture: to the right of the pen, and above the baseline */
    int width, height, pitch;
    const uint8_t *coverage; /* from 0 to 255, with the top row first and `pitch` bytes to a row */
} os_glyph;

/* Null if there are none. It may take a moment, so wait until a character needs it. */
os_fonts *os_fonts_open(void);
/* Takes null too. */
void os_fonts_close(os_fonts *fonts);

/* Draws with the first font that has the character, at `size` pixels to the em, or returns false. The picture lasts
 * until the next call. */
bool os_fonts_draw(os_fonts *fonts, uint32_t codepoint, int size, os_glyph *glyph);

#endif
