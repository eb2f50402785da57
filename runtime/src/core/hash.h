/* Hashing of words and bytes. The results are the same on every platform, and are not cryptographic. */
#ifndef VOLERY_CORE_HASH_H
#define VOLERY_CORE_HASH_H

#include <stddef.h>
#include <stdint.h>

static inline uint64_t vy_hash_word(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15) + 1;
    hash = (hash ^ hash >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return hash ^ hash >> 32;
}

uint64_t vy_hash_bytes(uint64_t hash, const void *bytes, size_t size);

#endif
