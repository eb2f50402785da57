#include "font.h"

#include <math.h>
#include <string.h>

enum { REPLACEMENT = 0xFFFD };

#ifdef RD_HAS_FONT
#include <stb/stb_truetype.h>

extern const unsigned char rd_embedded_font[];

int rd_font_advance(int height) {
    return (height + 1) / 2;
}

static int smaller(int a, int b) {
    return a < b ? a : b;
}

void rd_font_draw(uint32_t codepoint, int height, uint8_t *cell) {
    int width = rd_font_cell_width(height);
    memset(cell, 0, (size_t)width * (size_t)height);
    stbtt_fontinfo font;
    if (!stbtt_InitFont(&font, rd_embedded_font, 0)) return;
    int ascent = 0, advance = 0, left = 0, top = 0, glyph_width = 0, glyph_height = 0;
    stbtt_GetFontVMetrics(&font, &ascent, NULL, NULL);
    stbtt_GetCodepointHMetrics(&font, 'M', &advance, NULL);
    /* Whole pixels for the advance and the baseline keep small text sharp. */
    float scale_x = (float)rd_font_advance(height) / (float)advance;
    float scale_y = stbtt_ScaleForPixelHeight(&font, (float)height);
    uint8_t *glyph =
        stbtt_GetCodepointBitmap(&font, scale_x, scale_y, (int)codepoint, &glyph_width, &glyph_height, &left, &top);
    if (!glyph) return;
    left += 1;
    top += (int)floorf((float)ascent * scale_y);
    for (int y = top < 0 ? -top : 0; y < smaller(glyph_height, height - top); y++)
        for (int x = left < 0 ? -left : 0; x < smaller(glyph_width, width - left); x++)
            cell[(top + y) * width + left + x] = glyph[y * glyph_width + x];
    stbtt_FreeBitmap(glyph, NULL);
}

#else
#include <stb/stb_easy_font.h>

enum { EASY_WIDTH = 7, EASY_HEIGHT = 12, EASY_MAX_QUADS = 32 };

int rd_font_advance(int height) {
    return (height * EASY_WIDTH + EASY_HEIGHT / 2) / EASY_HEIGHT;
}

static float overlap(float low, float high, int pixel) {
    return fmaxf(0, fminf(high, (float)pixel + 1) - fmaxf(low, (float)pixel));
}

void rd_font_draw(uint32_t codepoint, int height, uint8_t *cell) {
    struct {
        float x, y, z;
        uint32_t color;
    } quads[EASY_MAX_QUADS][4];
    char text[] = {(char)(codepoint >= ' ' && codepoint <= '~' ? codepoint : '?'), 0};
    float margin = (float)(EASY_WIDTH - stb_easy_font_width(text)) / 2;
    int count = stb_easy_font_print(floorf(margin), 2, text, NULL, quads, sizeof quads);
    int width = rd_font_cell_width(height);
    float scale = (float)height / EASY_HEIGHT;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            float coverage = 0;
            for (int i = 0; i < count; i++)
                coverage += overlap(quads[i][0].x * scale, quads[i][2].x * scale, x - 1) *
                            overlap(quads[i][0].y * scale, quads[i][2].y * scale, y);
            cell[y * width + x] = (uint8_t)(255 * fminf(coverage, 1));
        }
    }
}
#endif

uint32_t rd_utf8_next(const char **text) {
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*text)++;
    if (bytes[0] < 0x80) return bytes[0];
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8) return REPLACEMENT;
    int extra = 1 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    uint32_t codepoint = bytes[0] & (0x3Fu >> extra);
    for (int i = 1; i <= extra; i++) {
        if ((bytes[i] & 0xC0) != 0x80) return REPLACEMENT;
        codepoint = codepoint << 6 | (bytes[i] & 0x3Fu);
    }
    *text += extra;
    return codepoint < smallest[extra] || codepoint > 0x10FFFF ? REPLACEMENT : codepoint;
}
