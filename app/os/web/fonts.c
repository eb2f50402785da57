/* The browser draws on a canvas of its own, with any font that it has, and otherwise draws its own box. */
#include "os/fonts.h"

#include <emscripten.h>
#include <stdlib.h>

struct os_fonts {
    uint8_t *coverage;
};

/* Fills a square of `side` pixels. Returns the advance, or -1. */
// clang-format off
EM_JS(float, draw_on_canvas, (uint32_t codepoint, int size, int side, int pen_x, int pen_y, uint8_t *coverage), {
    const canvas = Object.assign(document.createElement("canvas"), {width: side, height: side});
    const context = canvas.getContext("2d", {willReadFrequently: true});
    if (!context) return -1;
    const text = String.fromCodePoint(codepoint);
    context.font = size + "px sans-serif";
    context.fillText(text, pen_x, pen_y);
    const pixels = context.getImageData(0, 0, side, side).data;
    for (let k = 0; k < side * side; k++) HEAPU8[coverage + k] = pixels[4 * k + 3];
    return context.measureText(text).width;
})
// clang-format on

os_fonts *os_fonts_open(void) {
    return calloc(1, sizeof(os_fonts));
}

void os_fonts_close(os_fonts *fonts) {
    if (fonts) free(fonts->coverage);
    free(fonts);
}

/* An accent lies to the left of the pen, and a wide character reaches far to its right. */
bool os_fonts_draw(os_fonts *fonts, uint32_t codepoint, int size, os_glyph *glyph) {
    int side = 3 * size, pen_x = size, pen_y = 2 * size;
    free(fonts->coverage);
    fonts->coverage = malloc((size_t)side * (size_t)side);
    if (!fonts->coverage) return false;
    float advance = draw_on_canvas(codepoint, size, side, pen_x, pen_y, fonts->coverage);
    *glyph = (os_glyph){advance, -pen_x, pen_y, side, side, side, fonts->coverage};
    return advance >= 0;
}
