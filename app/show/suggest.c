#include "show/suggest.h"

#include <stdio.h>
#include <string.h>

#include "core/spelling.h"

void ds_suggest(ds_suggestion *suggestion, const char *name) {
    size_t distance = vy_edit_distance(suggestion->wanted, name);
    if (distance > 1 + strlen(name) / 4 || (suggestion->text[0] && distance >= suggestion->distance)) return;
    suggestion->distance = distance;
    snprintf(suggestion->text, sizeof suggestion->text, "; did you mean `%s`?", name);
}
