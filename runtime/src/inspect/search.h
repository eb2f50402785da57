/* The words of a search, all of which must hold for an entity. Each is its id, or part of the name of a component that
 * it has, or of a string or an enum's name in one, in any case of ASCII. */
#ifndef VOLERY_INSPECT_SEARCH_H
#define VOLERY_INSPECT_SEARCH_H

#include "../storage/table.h"
#include "request.h"

enum { VY_MOST_WORDS = 32, VY_SEARCH_MEMOS = 256 };

/* A bit for each word. */
typedef uint32_t vy_words;

typedef struct vy_sieve {
    const vy_world *world;
    char text[VY_NAME_SIZE];
    const char *words[VY_MOST_WORDS];
    vy_entity ids[VY_MOST_WORDS]; /* null for a word that is none */
    uint32_t count;
    vy_words all;
    struct {
        const char *text;
        vy_words words;
    } memos[VY_SEARCH_MEMOS]; /* by address, since a world's equal strings are one */
} vy_sieve;

/* From the request's `search`, which may be absent. */
bool vy_request_search(vy_request *request, vy_sieve *search);
/* Sets, for each of at most a block of rows, whether all the words hold. */
void vy_sieve_rows(vy_sieve *search, vy_rows rows, bool *hits);

#endif
