#include "font.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "builtin_font.h"

enum { REPLACEMENT = 0xFFFD, ELLIPSIS = 0x2026, CODEPOINTS = 0x110000, MEASURING_SIZE = 32 };

/* The em of a system font, as a share of the line's height, at which its letters match the built-in ones. */
static const float EM = 0.875f;
/* In ems: the widest character that is given one column. */
static const float NARROW = 0.7f;

typedef enum source { UNKNOWN, BUILTIN, SYSTEM, BOX, NOTHING } source;

typedef struct character {
    uint8_t source : 4, columns : 4;
} character;

struct rd_font {
    os_fonts *system;
    bool opened_system;
    character known[CODEPOINTS];
    uint8_t coverage[2 * RD_MAX_TEXT_HEIGHT * RD_MAX_TEXT_HEIGHT];
};

rd_font *rd_font_create(void) {
    return calloc(1, sizeof(rd_font));
}

void rd_font_destroy(rd_font *font) {
    if (font) os_fonts_close(font->system);
    free(font);
}

/* Joiners, marks of direction, and the selectors that follow a kanji or an emoji to pick one of its forms. */
static bool is_invisible(uint32_t c) {
    return (c >= 0x200B && c <= 0x200F) || (c >= 0xFE00 && c <= 0xFE0F) || c == 0xFEFF ||
           (c >= 0xE0100 && c <= 0xE01EF);
}

static character look_up(rd_font *font, uint32_t codepoint) {
    if (codepoint < ' ') return (character){NOTHING, 1};
    if (is_invisible(codepoint)) return (character){NOTHING, 0};
    if (rd_builtin_has(codepoint)) return (character){BUILTIN, 1};
    if (!font->opened_system) font->system = os_fonts_open();
    font->opened_system = true;
    os_glyph glyph;
    if (!font->system || !os_fonts_draw(font->system, codepoint, MEASURING_SIZE, &glyph)) return (character){BOX, 1};
    return (character){SYSTEM, (glyph.advance > 0) + (glyph.advance > NARROW * MEASURING_SIZE)};
}

static character find(rd_font *font, uint32_t codepoint) {
    if (font->known[codepoint].source == UNKNOWN) font->known[codepoint] = look_up(font, codepoint);
    return font->known[codepoint];
}

int rd_font_columns(rd_font *font, uint32_t codepoint) {
    return find(font, codepoint).columns;
}

/* In the middle of `room` pixels, and smaller if it would overhang them by more than the cell does. */
static void draw_system(os_fonts *system, uint32_t codepoint, int room, rd_cell cell) {
    int size = (int)(EM * (float)cell.height);
    os_glyph glyph;
    if (!os_fonts_draw(system, codepoint, size, &glyph)) return;
    if (glyph.advance > (float)room + 2) {
        size = (int)fmaxf((float)(size * room) / glyph.advance, 1);
        if (!os_fonts_draw(system, codepoint, size, &glyph)) return;
    }
    rd_cell_fill(cell, (int)floorf(((float)room - glyph.advance) / 2), &glyph);
}

static void draw_box(rd_cell cell) {
    int stroke = 1 + cell.height / 24, left = stroke + 1, right = cell.width - left;
    int top = cell.height / 8, bottom = rd_builtin_baseline(cell.height);
    for (int y = top; y < bottom; y++) {
        for (int x = left; x < right; x++) {
            if (x < left + stroke || x >= right - stroke || y < top + stroke || y >= bottom - stroke)
                cell.coverage[y * cell.width + x] = 255;
        }
    }
}

rd_cell rd_font_draw(rd_font *font, uint32_t codepoint, int height) {
    character found = find(font, codepoint);
    int advance = rd_font_advance(height), room = found.columns * advance;
    int before = room ? 0 : 2 * advance; /* a mark lies over the character that it follows */
    rd_cell cell = {-before - 1, before + room + 2, height, font->coverage};
    memset(cell.coverage, 0, (size_t)cell.width * (size_t)height);
    if (found.source == BUILTIN) rd_builtin_draw(codepoint, cell);
    if (found.source == SYSTEM) draw_system(font->system, codepoint, room, cell);
    if (found.source == BOX) draw_box(cell);
    return cell;
}

size_t rd_font_fit(rd_font *font, const char *text, int columns, size_t size) {
    size_t length = 0;
    for (const char *next = text; *next; length = (size_t)(next - text)) {
        columns -= rd_font_columns(font, rd_utf8_next(&next));
        if (columns < 0 || (size_t)(next - text) >= size) break;
    }
    return length;
}

void rd_font_shorten(rd_font *font, const char *text, int columns, char *line, size_t size) {
    const char *ending = "";
    size_t length = rd_font_fit(font, text, columns, size);
    if (text[length]) {
        bool dots = !rd_builtin_has(ELLIPSIS);
        ending = dots ? "..." : "\xE2\x80\xA6";
        length = size > strlen(ending) ? rd_font_fit(font, text, columns - (dots ? 3 : 1), size - strlen(ending)) : 0;
        while (length && (unsigned char)text[length - 1] <= ' ') length--;
        if (!length) ending = "";
    }
    for (size_t k = 0; k < length; k++) line[k] = (char)((unsigned char)text[k] < ' ' ? ' ' : text[k]);
    memcpy(line + length, ending, strlen(ending) + 1);
}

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
