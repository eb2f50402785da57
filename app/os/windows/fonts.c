/* GDI lists the fonts, and draws with them. */
#include "os/fonts.h"

#include <stdlib.h>
#include <wchar.h>

#include "os/windows/win32.h"
/* After windows.h, which it needs. */
#include <usp10.h>

enum { GRAY8_FULL = 64 };

/* These come with Windows, and are tried before the rest. */
static const wchar_t *const USUAL[] = {L"Segoe UI",        L"Yu Gothic UI",  L"Meiryo",         L"MS Gothic",
                                       L"Microsoft YaHei", L"Malgun Gothic", L"Segoe UI Symbol"};

typedef wchar_t family[LF_FACESIZE];

struct os_fonts {
    HDC context;
    family *families;
    size_t count;
    uint8_t *coverage;
};

static bool add_family(os_fonts *fonts, const wchar_t *name) {
    for (size_t k = 0; k < fonts->count; k++)
        if (wcscmp(fonts->families[k], name) == 0) return true;
    family *grown = realloc(fonts->families, (fonts->count + 1) * sizeof *grown);
    if (!grown) return false;
    fonts->families = grown;
    wmemcpy(grown[fonts->count++], name, wcslen(name) + 1);
    return true;
}

/* A name that starts with @ is a font turned on its side, for vertical text. */
static int CALLBACK on_font(const LOGFONTW *font, const TEXTMETRICW *metrics, DWORD type, LPARAM fonts) {
    (void)metrics;
    if (type & RASTER_FONTTYPE || font->lfCharSet == SYMBOL_CHARSET || font->lfFaceName[0] == L'@') return TRUE;
    return add_family((os_fonts *)fonts, font->lfFaceName);
}

os_fonts *os_fonts_open(void) {
    os_fonts *fonts = calloc(1, sizeof *fonts);
    if (fonts) fonts->context = CreateCompatibleDC(NULL);
    if (!fonts || !fonts->context) {
        free(fonts);
        return NULL;
    }
    for (size_t k = 0; k < sizeof USUAL / sizeof *USUAL; k++) add_family(fonts, USUAL[k]);
    EnumFontFamiliesExW(fonts->context, &(LOGFONTW){.lfCharSet = DEFAULT_CHARSET}, on_font, (LPARAM)fonts, 0);
    return fonts;
}

void os_fonts_close(os_fonts *fonts) {
    if (!fonts) return;
    DeleteDC(fonts->context);
    free(fonts->families);
    free(fonts->coverage);
    free(fonts);
}

/* GDI's own look-up stops at U+FFFF, and some kanji of people's names lie beyond. */
static WORD index_of_pair(HDC context, uint32_t codepoint) {
    const wchar_t pair[] = {(wchar_t)(0xD800 + ((codepoint - 0x10000) >> 10)), (wchar_t)(0xDC00 + (codepoint & 0x3FF))};
    enum { ROOM = 20 };
    SCRIPT_ITEM items[4];
    SCRIPT_CACHE cache = NULL;
    SCRIPT_VISATTR attributes[ROOM];
    WORD indices[ROOM] = {0}, clusters[2];
    int count = 0;
    bool shaped =
        SUCCEEDED(ScriptItemize(pair, 2, 3, NULL, NULL, items, &count)) &&
        SUCCEEDED(ScriptShape(context, &cache, pair, 2, ROOM, &items[0].a, indices, clusters, attributes, &count));
    ScriptFreeCache(&cache);
    return shaped ? indices[0] : 0;
}

/* Zero if the font in the context lacks the character. */
static WORD index_of(HDC context, uint32_t codepoint) {
    if (codepoint > 0xFFFF) return index_of_pair(context, codepoint);
    WORD index = 0;
    DWORD count = GetGlyphIndicesW(context, &(wchar_t){(wchar_t)codepoint}, 1, &index, GGI_MARK_NONEXISTING_GLYPHS);
    return count == 1 && index != 0xFFFF ? index : 0;
}

static bool draw(os_fonts *fonts, WORD index, os_glyph *glyph) {
    const UINT format = GGO_GRAY8_BITMAP | GGO_GLYPH_INDEX | GGO_UNHINTED;
    const MAT2 upright = {.eM11.value = 1, .eM22.value = 1};
    GLYPHMETRICS metrics;
    DWORD size = GetGlyphOutlineW(fonts->context, index, format, &metrics, 0, NULL, &upright);
    if (size == GDI_ERROR) return false;
    *glyph = (os_glyph){.advance = metrics.gmCellIncX};
    if (!size) return true; /* a space */
    free(fonts->coverage);
    fonts->coverage = calloc(size, 1);
    if (!fonts->coverage ||
        GetGlyphOutlineW(fonts->context, index, format, &metrics, size, fonts->coverage, &upright) == GDI_ERROR)
        return false;
    for (DWORD k = 0; k < size; k++) fonts->coverage[k] = (uint8_t)(fonts->coverage[k] * 255 / GRAY8_FULL);
    glyph->left = metrics.gmptGlyphOrigin.x;
    glyph->top = metrics.gmptGlyphOrigin.y;
    glyph->width = (int)metrics.gmBlackBoxX;
    glyph->height = (int)metrics.gmBlackBoxY;
    glyph->pitch = (glyph->width + 3) / 4 * 4;
    glyph->coverage = fonts->coverage;
    return (DWORD)glyph->pitch * (DWORD)glyph->height <= size;
}

bool os_fonts_draw(os_fonts *fonts, uint32_t codepoint, int size, os_glyph *glyph) {
    bool drawn = false;
    for (size_t k = 0; k < fonts->count && !drawn; k++) {
        HFONT font = CreateFontW(-size, 0, 0, 0, FW_NORMAL, FALSE, FALSE, FALSE, DEFAULT_CHARSET, OUT_OUTLINE_PRECIS,
                                 CLIP_DEFAULT_PRECIS, ANTIALIASED_QUALITY, DEFAULT_PITCH, fonts->families[k]);
        if (!font) continue;
        HGDIOBJ before = SelectObject(fonts->context, font);
        WORD index = index_of(fonts->context, codepoint);
        drawn = index && draw(fonts, index, glyph);
        SelectObject(fonts->context, before);
        DeleteObject(font);
    }
    return drawn;
}
