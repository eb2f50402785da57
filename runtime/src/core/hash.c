/* Hashing of bytes, a word at a time. */
#include "hash.h"

#include <string.h>

uint64_t vy_hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    size_t at = 0;
    for (uint64_t word; size - at >= sizeof word; at += sizeof word) {
        memcpy(&word, (const char *)bytes + at, sizeof word);
        hash = vy_hash_word(hash, word);
    }
    if (at < size) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, (size - at) % sizeof word);
        hash = vy_hash_word(hash, word);
    }
    return vy_hash_word(hash, size);
}
