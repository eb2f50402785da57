/* Hashing of bytes, a word at a time. */
#include "hash.h"

#include "bits.h"

uint64_t vy_hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        vy_copy(&word, (const char *)bytes + at, size - at < sizeof word ? size - at : sizeof word);
        hash = vy_hash_word(hash, word);
    }
    return vy_hash_word(hash, size);
}
