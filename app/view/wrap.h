/* Cuts the user's text between characters, and folds it into lines for the overlay. */
#ifndef DRONESHOW_VIEW_WRAP_H
#define DRONESHOW_VIEW_WRAP_H

#include "render/render.h"

enum { DS_LINE_SIZE = 2048 };

/* The length of the text, or of as much as ends between two characters within `most` bytes. */
size_t ds_whole_characters(const char *text, size_t most);

/* Moves the start of `*text` into `line`: as much as fits in `width` points, ending after a space if there is one, and
 * at least one character. A control character becomes `?`. */
void ds_wrap(const rd_renderer *renderer, const char **text, float width, char line[DS_LINE_SIZE]);

#endif
