/* Makes and recognises the names TARGET.PID-N.tmp. */
#include "draft_name.h"

#include <string.h>

const char *vy_last_part(const char *path) {
    const char *last = path;
    for (const char *at = path; *at; at++)
        if (strchr(VY_SEPARATORS, *at)) last = at + 1;
    return last;
}

/* A long name is cut between UTF-8 characters, so that its draft's fits in 255 bytes. */
static size_t stem_length(const char *name) {
    enum { LONGEST = 223 };
    size_t length = strlen(name);
    if (length <= LONGEST) return length;
    for (length = LONGEST; length && (name[length] & 0xc0) == 0x80;) length--;
    return length;
}

void vy_draft_name(vy_draft *draft, const char *target, unsigned long process, int attempt) {
    const char *name = vy_last_part(target);
    int kept = (int)((size_t)(name - target) + stem_length(name));
    (void)snprintf(draft->name, sizeof draft->name, "%.*s.%lu-%d.tmp", kept, target, process, attempt);
}

/* Returns what follows `mark` and a number as printf spells it, or null. */
static const char *after_number(const char *text, char mark) {
    size_t digits = text && *text == mark ? strspn(text + 1, "0123456789") : 0;
    return digits == 1 || (digits && text[1] != '0') ? text + 1 + digits : NULL;
}

bool vy_is_draft_of(const char *target, const char *name) {
    const char *stem = vy_last_part(target);
    size_t length = stem_length(stem);
    const char *rest = strncmp(name, stem, length) == 0 ? after_number(after_number(name + length, '.'), '-') : NULL;
    return rest && strcmp(rest, ".tmp") == 0;
}
