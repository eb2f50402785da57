#include "builtin_font.h"

#include <math.h>

void rd_cell_fill(rd_cell cell, int pen, const os_glyph *glyph) {
    int left = pen + glyph->left - cell.left, top = rd_builtin_baseline(cell.height) - glyph->top;
    for (int y = top < 0 ? -top : 0; y < glyph->height && top + y < cell.height; y++)
        for (int x = left < 0 ? -left : 0; x < glyph->width && left + x < cell.width; x++)
            cell.coverage[(top + y) * cell.width + left + x] = glyph->coverage[y * glyph->pitch + x];
}

#ifdef RD_HAS_FONT
#include <stb/stb_truetype.h>

extern const unsigned char rd_embedded_font[];

static stbtt_fontinfo open_font(void) {
    stbtt_fontinfo font;
    stbtt_InitFont(&font, rd_embedded_font, 0);
    return font;
}

int rd_font_advance(int height) {
    return (height + 1) / 2;
}

bool rd_builtin_has(uint32_t codepoint) {
    stbtt_fontinfo font = open_font();
    return stbtt_FindGlyphIndex(&font, (int)codepoint) != 0;
}

/* Whole pixels for the baseline and the advance keep small text sharp. */
int rd_builtin_baseline(int height) {
    stbtt_fontinfo font = open_font();
    int ascent = 0;
    stbtt_GetFontVMetrics(&font, &ascent, NULL, NULL);
    return (int)floorf((float)ascent * stbtt_ScaleForPixelHeight(&font, (float)height));
}

void rd_builtin_draw(uint32_t codepoint, rd_cell cell) {
    stbtt_fontinfo font = open_font();
    int advance = 0, width = 0, height = 0, left = 0, top = 0;
    stbtt_GetCodepointHMetrics(&font, 'M', &advance, NULL);
    float scale_x = (float)rd_font_advance(cell.height) / (float)advance;
    float scale_y = stbtt_ScaleForPixelHeight(&font, (float)cell.height);
    uint8_t *coverage = stbtt_GetCodepointBitmap(&font, scale_x, scale_y, (int)codepoint, &width, &height, &left, &top);
    if (!coverage) return;
    rd_cell_fill(
        cell, 0,
        &(os_glyph){.left = left, .top = -top, .width = width, .height = height, .pitch = width, .coverage = coverage});
    stbtt_FreeBitmap(coverage, NULL);
}

#else
#include <stb/stb_easy_font.h>

enum { EASY_WIDTH = 7, EASY_HEIGHT = 12, EASY_BASELINE = 9, EASY_MAX_QUADS = 32 };

int rd_font_advance(int height) {
    return (height * EASY_WIDTH + EASY_HEIGHT / 2) / EASY_HEIGHT;
}

bool rd_builtin_has(uint32_t codepoint) {
    return codepoint >= ' ' && codepoint <= '~';
}

int rd_builtin_baseline(int height) {
    return height * EASY_BASELINE / EASY_HEIGHT;
}

static float overlap(float low, float high, int pixel) {
    return fmaxf(0, fminf(high, (float)pixel + 1) - fmaxf(low, (float)pixel));
}

void rd_builtin_draw(uint32_t codepoint, rd_cell cell) {
    struct {
        float x, y, z;
        uint32_t color;
    } quads[EASY_MAX_QUADS][4];
    char text[] = {(char)codepoint, 0};
    float margin = (float)(EASY_WIDTH - stb_easy_font_width(text)) / 2;
    int count = stb_easy_font_print(floorf(margin), 2, text, NULL, quads, sizeof quads);
    float scale = (float)cell.height / EASY_HEIGHT;
    for (int y = 0; y < cell.height; y++) {
        for (int x = 0; x < cell.width; x++) {
            float coverage = 0;
            for (int i = 0; i < count; i++)
                coverage += overlap(quads[i][0].x * scale, quads[i][2].x * scale, x + cell.left) *
                            overlap(quads[i][0].y * scale, quads[i][2].y * scale, y);
            cell.coverage[y * cell.width + x] = (uint8_t)(255 * fminf(coverage, 1));
        }
    }
}
#endif
