/* Text for people to read, which goes to a stream or into a buffer. Nothing here allocates. */
#ifndef VOLERY_DEBUG_TEXT_H
#define VOLERY_DEBUG_TEXT_H

#include <stdio.h>

#include "../core/error.h"
#include "../storage/state.h"

typedef struct vy_text {
    FILE *stream; /* or else the buffer, which always ends with a NUL and a whole character */
    char *buffer;
    size_t room;
} vy_text;

vy_text vy_text_in(char *buffer, size_t size);
void vy_say(vy_text *text, const char *words);
void vy_sayf(vy_text *text, const char *format, ...) VY_PRINTF(2, 3);
void vy_say_entity(vy_text *text, vy_entity entity);
/* As a schema would spell it. A long array is cut short. */
void vy_say_value(vy_text *text, const vy_type *type, const void *value);
/* Why an id that is not alive is not, as what follows "it". */
const char *vy_why_not_alive(const vy_world *world, vy_entity entity);

#endif
