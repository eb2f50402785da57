/* The overlay is one list of textured triangles, in pixels. Glyphs enter an atlas when they are first used. */
#include "render/overlay.h"

#include <math.h>
#include <stdlib.h>

#include "font.h"
#include "state.h"

enum { ATLAS_SIZE = 2048, GLYPH_SLOTS = 4096, TAB_COLUMNS = 4 };

typedef struct vertex {
    vy_vec2 position, texel;
    uint32_t color;
} vertex;

typedef struct glyph {
    uint32_t key; /* the code point and the height; zero for a free slot */
    uint16_t x, y;
    int16_t left, width; /* as in rd_cell */
} glyph;

typedef struct atlas {
    glyph glyphs[GLYPH_SLOTS];
    int count, x, y, shelf_height;
    bool full;
} atlas;

struct rd_overlay {
    rd_array vertices;
    atlas atlas;
    rd_font *font;
    GLuint program, buffer, layout, texture;
};

/* Texel 0, 0 is solid, for shapes. */
static const atlas EMPTY_ATLAS = {.x = 1, .shelf_height = 1};

rd_overlay *rd_overlay_create(void) {
    rd_overlay *overlay = calloc(1, sizeof *overlay);
    if (overlay) overlay->font = rd_font_create();
    if (!overlay || !overlay->font) {
        free(overlay);
        return NULL;
    }
    overlay->atlas = EMPTY_ATLAS;
    glGenTextures(1, &overlay->texture);
    glBindTexture(GL_TEXTURE_2D, overlay->texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, ATLAS_SIZE, ATLAS_SIZE, 0, GL_RED, GL_UNSIGNED_BYTE, NULL);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RED, GL_UNSIGNED_BYTE, (uint8_t[]){255});
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glGenBuffers(1, &overlay->buffer);
    glGenVertexArrays(1, &overlay->layout);
    glBindVertexArray(overlay->layout);
    glBindBuffer(GL_ARRAY_BUFFER, overlay->buffer);
    rd_attribute(0, 2, GL_FLOAT, sizeof(vertex), offsetof(vertex, position));
    rd_attribute(1, 2, GL_FLOAT, sizeof(vertex), offsetof(vertex, texel));
    rd_attribute(2, 4, GL_UNSIGNED_BYTE, sizeof(vertex), offsetof(vertex, color));
    return overlay;
}

void rd_overlay_destroy(rd_overlay *overlay) {
    glDeleteTextures(1, &overlay->texture);
    glDeleteBuffers(1, &overlay->buffer);
    glDeleteVertexArrays(1, &overlay->layout);
    glDeleteProgram(overlay->program);
    rd_font_destroy(overlay->font);
    free(overlay->vertices.items);
    free(overlay);
}

void rd_overlay_begin(rd_overlay *overlay) {
    rd_array_clear(&overlay->vertices);
    /* Emptied between frames, and early, so that a frame always has room for its own glyphs. */
    const atlas *used = &overlay->atlas;
    if (used->full || used->y > ATLAS_SIZE / 2 || used->count > GLYPH_SLOTS / 2) overlay->atlas = EMPTY_ATLAS;
}

vy_status rd_overlay_draw(rd_overlay *overlay, rd_size size, vy_error *error) {
    const rd_array *vertices = &overlay->vertices;
    if (vertices->failed) return rd_fail_memory(error);
    if (!vertices->count) return VY_OK;
    vy_status status = rd_program_use(&overlay->program, rd_embedded_overlay_glsl, "", error);
    if (status) return status;
    glUniform2f(glGetUniformLocation(overlay->program, "size"), (float)size.width, (float)size.height);
    glBindTexture(GL_TEXTURE_2D, overlay->texture);
    glBindVertexArray(overlay->layout);
    glBindBuffer(GL_ARRAY_BUFFER, overlay->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(vertices->count * sizeof(vertex)), vertices->items, GL_STREAM_DRAW);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glDrawArrays(GL_TRIANGLES, 0, (GLsizei)vertices->count);
    glDisable(GL_BLEND);
    return VY_OK;
}

/* The corners go round the quad. */
static void add_quad(rd_overlay *overlay, vertex a, vertex b, vertex c, vertex d) {
    vertex *out = rd_array_push(&overlay->vertices, 6, sizeof *out);
    if (out) out[0] = out[3] = a, out[1] = b, out[2] = out[4] = c, out[5] = d;
}

static void add_box(rd_overlay *overlay, rd_rect box, rd_rect texels, vy_color color) {
    uint32_t packed = rd_pack_color(color.r, color.g, color.b, color.a);
    float right = box.x + box.width, bottom = box.y + box.height;
    float u = texels.x + texels.width, v = texels.y + texels.height;
    add_quad(overlay, (vertex){{box.x, box.y}, {texels.x, texels.y}, packed},
             (vertex){{right, box.y}, {u, texels.y}, packed}, (vertex){{right, bottom}, {u, v}, packed},
             (vertex){{box.x, bottom}, {texels.x, v}, packed});
}

void rd_overlay_rect(rd_renderer *renderer, rd_rect rect, vy_color color) {
    float scale = renderer->size.scale;
    add_box(renderer->overlay, (rd_rect){rect.x * scale, rect.y * scale, rect.width * scale, rect.height * scale},
            (rd_rect){0}, color);
}

/* Three strips: a solid core, and on each side a pixel that fades out. */
void rd_overlay_line(rd_renderer *renderer, vy_vec2 from, vy_vec2 to, float width, vy_color color) {
    float scale = renderer->size.scale, length = hypotf(to.x - from.x, to.y - from.y);
    if (!(length > 0)) return;
    vy_vec2 normal = {(from.y - to.y) / length, (to.x - from.x) / length};
    float core = fmaxf(width * scale - 1, 0) / 2;
    const float offsets[] = {-core - 1, -core, core, core + 1};
    vertex starts[4], ends[4];
    for (int i = 0; i < 4; i++) {
        uint32_t packed = rd_pack_color(color.r, color.g, color.b, i == 1 || i == 2 ? color.a : 0);
        float x = normal.x * offsets[i], y = normal.y * offsets[i];
        starts[i] = (vertex){{from.x * scale + x, from.y * scale + y}, .color = packed};
        ends[i] = (vertex){{to.x * scale + x, to.y * scale + y}, .color = packed};
        if (i) add_quad(renderer->overlay, starts[i - 1], ends[i - 1], ends[i], starts[i]);
    }
}

void rd_overlay_graph(rd_renderer *renderer, rd_rect rect, const float *values, size_t count, float top,
                      vy_color color) {
    if (count < 2) return;
    vy_vec2 last = {0};
    for (size_t i = 0; i < count; i++) {
        vy_vec2 point = {rect.x + rect.width * (float)i / (float)(count - 1),
                         rect.y + rect.height * (1 - rd_clamp(values[i] / top, 0, 1))};
        if (i) rd_overlay_line(renderer, last, point, 1.25f, color);
        last = point;
    }
}

/* Null when the atlas is full. */
static const glyph *find_glyph(rd_overlay *overlay, uint32_t codepoint, int height) {
    atlas *used = &overlay->atlas;
    uint32_t key = codepoint << 9 | (uint32_t)height, slot = (key * 2654435761u >> 16) % GLYPH_SLOTS;
    for (; used->glyphs[slot].key; slot = (slot + 1) % GLYPH_SLOTS)
        if (used->glyphs[slot].key == key) return &used->glyphs[slot];

    rd_cell cell = rd_font_draw(overlay->font, codepoint, height);
    int width = cell.width;
    if (used->x + width > ATLAS_SIZE) {
        used->y += used->shelf_height;
        used->x = used->shelf_height = 0;
    }
    if (used->y + height > ATLAS_SIZE || used->count + 1 == GLYPH_SLOTS) {
        used->full = true;
        return NULL;
    }
    glBindTexture(GL_TEXTURE_2D, overlay->texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, used->x, used->y, width, height, GL_RED, GL_UNSIGNED_BYTE, cell.coverage);
    used->glyphs[slot] = (glyph){key, (uint16_t)used->x, (uint16_t)used->y, (int16_t)cell.left, (int16_t)width};
    used->count++;
    used->x += width;
    if (height > used->shelf_height) used->shelf_height = height;
    return &used->glyphs[slot];
}

static int line_height(const rd_renderer *renderer, float size) {
    return (int)lroundf(rd_clamp(size * renderer->size.scale, RD_MIN_TEXT_HEIGHT, RD_MAX_TEXT_HEIGHT));
}

typedef struct cursor {
    int column, line;
} cursor;

static cursor after(rd_font *font, cursor at, uint32_t codepoint) {
    if (codepoint == '\n') return (cursor){0, at.line + 1};
    if (codepoint == '\t') return (cursor){(at.column / TAB_COLUMNS + 1) * TAB_COLUMNS, at.line};
    return (cursor){at.column + (codepoint >= ' ' ? rd_font_columns(font, codepoint) : 0), at.line};
}

void rd_overlay_text(rd_renderer *renderer, float x, float y, float size, vy_color color, const char *text) {
    int height = line_height(renderer, size);
    float left = roundf(x * renderer->size.scale), top = roundf(y * renderer->size.scale);
    float advance = (float)rd_font_advance(height);
    for (cursor at = {0}; *text;) {
        uint32_t codepoint = rd_utf8_next(&text);
        const glyph *found = codepoint > ' ' ? find_glyph(renderer->overlay, codepoint, height) : NULL;
        if (found) {
            rd_rect box = {left + (float)at.column * advance + found->left, top + (float)at.line * (float)height,
                           found->width, (float)height};
            add_box(renderer->overlay, box, (rd_rect){found->x, found->y, box.width, box.height}, color);
        }
        at = after(renderer->overlay->font, at, codepoint);
    }
}

vy_vec2 rd_overlay_measure(const rd_renderer *renderer, float size, const char *text) {
    int height = line_height(renderer, size), columns = 0;
    cursor at = {0};
    while (*text) {
        at = after(renderer->overlay->font, at, rd_utf8_next(&text));
        if (at.column > columns) columns = at.column;
    }
    return (vy_vec2){(float)columns * (float)rd_font_advance(height) / renderer->size.scale,
                     (float)(at.line + 1) * (float)height / renderer->size.scale};
}

/* A width that rd_overlay_measure gave holds its text, whatever the rounding. */
static int columns_in(const rd_renderer *renderer, float size, float width) {
    float advance = (float)rd_font_advance(line_height(renderer, size));
    return (int)rd_clamp(width * renderer->size.scale / advance + 0.01f, 0, RD_MAX_SIZE);
}

size_t rd_overlay_fit(const rd_renderer *renderer, float size, const char *text, float width) {
    return rd_font_fit(renderer->overlay->font, text, columns_in(renderer, size, width), SIZE_MAX);
}

void rd_overlay_shorten(const rd_renderer *renderer, float size, const char *text, float width, char *line,
                        size_t line_size) {
    if (line_size) rd_font_shorten(renderer->overlay->font, text, columns_in(renderer, size, width), line, line_size);
}
