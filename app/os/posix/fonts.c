/* fontconfig chooses a font, and FreeType draws with it. A build without them finds none. */
#include "os/fonts.h"

#include <stdlib.h>

#ifdef OS_HAS_FONTCONFIG
#include <fontconfig/fontconfig.h>
#include <ft2build.h>
#include FT_FREETYPE_H

struct os_fonts {
    FcConfig *config;
    FcFontSet *ranked; /* every font, the best first */
    FT_Library library;
    FT_Face *faces; /* one for each of `ranked`; null until it is used */
};

/* Chinese, Japanese and Korean write some characters differently. The user's own language comes first. */
static FcFontSet *rank(FcConfig *config) {
    FcPattern *wanted = FcNameParse((const FcChar8 *)"sans-serif");
    if (!wanted) return NULL;
    FcConfigSubstitute(config, wanted, FcMatchPattern);
    FcPatternAddString(wanted, FC_LANG, (const FcChar8 *)"ja");
    FcDefaultSubstitute(wanted);
    FcResult result = FcResultNoMatch;
    FcFontSet *ranked = FcFontSort(config, wanted, FcFalse, NULL, &result);
    FcPatternDestroy(wanted);
    return ranked;
}

os_fonts *os_fonts_open(void) {
    os_fonts *fonts = calloc(1, sizeof *fonts);
    if (!fonts) return NULL;
    fonts->config = FcInitLoadConfigAndFonts();
    if (fonts->config) fonts->ranked = rank(fonts->config);
    if (fonts->ranked && fonts->ranked->nfont) fonts->faces = calloc((size_t)fonts->ranked->nfont, sizeof(FT_Face));
    if (fonts->faces && !FT_Init_FreeType(&fonts->library)) return fonts;
    os_fonts_close(fonts);
    return NULL;
}

void os_fonts_close(os_fonts *fonts) {
    if (!fonts) return;
    if (fonts->library) FT_Done_FreeType(fonts->library); /* and its faces */
    free(fonts->faces);
    if (fonts->ranked) FcFontSetDestroy(fonts->ranked);
    if (fonts->config) FcConfigDestroy(fonts->config);
    free(fonts);
}

/* Null unless that font has the character. */
static FT_Face face_with(os_fonts *fonts, int place, uint32_t codepoint) {
    const FcPattern *font = fonts->ranked->fonts[place];
    FcCharSet *characters = NULL;
    FcChar8 *file = NULL;
    int index = 0;
    if (FcPatternGetCharSet(font, FC_CHARSET, 0, &characters) != FcResultMatch ||
        !FcCharSetHasChar(characters, codepoint) || FcPatternGetString(font, FC_FILE, 0, &file) != FcResultMatch)
        return NULL;
    FcPatternGetInteger(font, FC_INDEX, 0, &index);
    if (!fonts->faces[place]) FT_New_Face(fonts->library, (const char *)file, index, &fonts->faces[place]);
    return fonts->faces[place];
}

/* A font of bitmaps or of coloured emoji has no outline to give. */
static bool load(FT_Face face, uint32_t codepoint, int size) {
    FT_UInt index = FT_Get_Char_Index(face, codepoint);
    return index && FT_IS_SCALABLE(face) && !FT_HAS_COLOR(face) && !FT_Set_Pixel_Sizes(face, 0, (FT_UInt)size) &&
           !FT_Load_Glyph(face, index, FT_LOAD_RENDER | FT_LOAD_NO_BITMAP | FT_LOAD_NO_HINTING);
}

bool os_fonts_draw(os_fonts *fonts, uint32_t codepoint, int size, os_glyph *glyph) {
    for (int place = 0; place < fonts->ranked->nfont; place++) {
        FT_Face face = face_with(fonts, place, codepoint);
        if (!face || !load(face, codepoint, size)) continue;
        FT_GlyphSlot drawn = face->glyph;
        *glyph = (os_glyph){.advance = (float)drawn->advance.x / 64,
                            .left = drawn->bitmap_left,
                            .top = drawn->bitmap_top,
                            .width = (int)drawn->bitmap.width,
                            .height = (int)drawn->bitmap.rows,
                            .pitch = drawn->bitmap.pitch,
                            .coverage = drawn->bitmap.buffer};
        return true;
    }
    return false;
}

#else

os_fonts *os_fonts_open(void) {
    return NULL;
}

void os_fonts_close(os_fonts *fonts) {
    (void)fonts;
}

bool os_fonts_draw(os_fonts *fonts, uint32_t codepoint, int size, os_glyph *glyph) {
    (void)fonts, (void)codepoint, (void)size, (void)glyph;
    return false;
}
#endif
