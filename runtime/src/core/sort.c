/* A counting sort for each byte, from the lowest. A few keys are sorted by insertion, which needs no tables. */
#include "sort.h"

enum { FEW = 32, DIGITS = 256 };

uint64_t *vy_sort_keys(uint64_t *keys, size_t count, uint32_t highest) {
    for (size_t k = 1; count <= FEW && k < count; k++) {
        uint64_t key = keys[k];
        size_t at = k;
        for (; at && keys[at - 1] >> 32 > key >> 32; at--) keys[at] = keys[at - 1];
        keys[at] = key;
    }
    uint64_t *spare = keys + count;
    for (uint32_t shift = 0; count > FEW && shift < 32 && highest >> shift; shift += 8) {
        size_t starts[DIGITS + 1] = {0};
        for (size_t k = 0; k < count; k++) starts[(keys[k] >> (32 + shift)) % DIGITS + 1]++;
        for (size_t digit = 1; digit < DIGITS; digit++) starts[digit] += starts[digit - 1];
        for (size_t k = 0; k < count; k++) spare[starts[(keys[k] >> (32 + shift)) % DIGITS]++] = keys[k];
        uint64_t *sorted = spare;
        spare = keys;
        keys = sorted;
    }
    return keys;
}
