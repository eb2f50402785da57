#include "show/suggest.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { MAX_LENGTH = 64 };

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* The fewest letters to insert, delete or replace, ignoring case. */
static size_t edit_distance(const char *a, const char *b, size_t b_length) {
    size_t row[MAX_LENGTH + 1];
    for (size_t k = 0; k <= b_length; k++) row[k] = k;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t k = 1; k <= b_length; k++) {
            size_t replaced = diagonal + (tolower((unsigned char)*a) != tolower((unsigned char)b[k - 1]));
            diagonal = row[k];
            row[k] = least(replaced, least(row[k], row[k - 1]) + 1);
        }
    }
    return row[b_length];
}

void ds_suggest(ds_suggestion *suggestion, const char *name) {
    size_t length = strlen(name);
    if (length > MAX_LENGTH || strlen(suggestion->wanted) > MAX_LENGTH) return;
    size_t distance = edit_distance(suggestion->wanted, name, length);
    if (distance > 1 + length / 4 || (suggestion->text[0] && distance >= suggestion->distance)) return;
    suggestion->distance = distance;
    snprintf(suggestion->text, sizeof suggestion->text, "; did you mean `%s`?", name);
}
