#include "view/wrap.h"

#include "view/style.h"

size_t ds_whole_characters(const char *text, size_t most) {
    size_t length = 0;
    while (length < most && text[length]) length++;
    for (int k = 0; k < 3 && length && (text[length] & 0xc0) == 0x80; k++) length--;
    return length;
}

static size_t first_line(const rd_renderer *renderer, const char *text, float width) {
    float widest_character = rd_overlay_measure(renderer, DS_TEXT_SIZE, "mm").x;
    size_t length = rd_overlay_fit(renderer, DS_TEXT_SIZE, text, vy_max(width, widest_character));
    if (length >= DS_LINE_SIZE) length = ds_whole_characters(text, DS_LINE_SIZE - 1);
    if (!text[length] || text[length] == ' ') return length;
    size_t after_space = length;
    while (after_space && text[after_space - 1] != ' ') after_space--;
    return after_space ? after_space : length;
}

void ds_wrap(const rd_renderer *renderer, const char **text, float width, char line[DS_LINE_SIZE]) {
    size_t length = first_line(renderer, *text, width);
    for (size_t k = 0; k < length; k++) line[k] = (char)((unsigned char)(*text)[k] < ' ' ? '?' : (*text)[k]);
    line[length] = '\0';
    *text += length + ((*text)[length] == ' ');
}
