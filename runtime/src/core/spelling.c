/* The optimal string alignment distance, by dynamic programming over the last three rows of its table. */
#include "spelling.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

size_t vy_edit_distance(const char *a, const char *b) {
    size_t rows[3][VY_SPELLING_MAX_LENGTH + 1] = {{0}};
    size_t a_length = strlen(a);
    size_t b_length = strlen(b);
    if (a_length > VY_SPELLING_MAX_LENGTH || b_length > VY_SPELLING_MAX_LENGTH) return SIZE_MAX;
    for (size_t j = 0; j <= b_length; j++) rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i - 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            size_t best = above[j - 1] + ((a[i - 1] | 0x20) != (b[j - 1] | 0x20));
            if (above[j] + 1 < best) best = above[j] + 1;
            if (row[j - 1] + 1 < best) best = row[j - 1] + 1;
            bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            if (swapped && rows[(i - 2) % 3][j - 2] + 1 < best) best = rows[(i - 2) % 3][j - 2] + 1;
            row[j] = best;
        }
    }
    return rows[a_length % 3][b_length];
}
