/* Sets of bits in arrays of words, and copies of a few bytes. */
#ifndef VOLERY_CORE_BITS_H
#define VOLERY_CORE_BITS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline bool vy_bit(const uint64_t *bits, size_t index) {
    return bits[index / 64] >> index % 64 & 1;
}

static inline void vy_bit_set(uint64_t *bits, size_t index) {
    bits[index / 64] |= UINT64_C(1) << index % 64;
}

/* Writes only the first time, so that threads can go on sharing the cache line. */
static inline void vy_bit_set_atomic(uint64_t *bits, size_t index) {
    uint64_t *word = &bits[index / 64];
    uint64_t bit = UINT64_C(1) << index % 64;
    if (!(__atomic_load_n(word, __ATOMIC_RELAXED) & bit)) __atomic_fetch_or(word, bit, __ATOMIC_RELAXED);
}

static inline void vy_bit_clear(uint64_t *bits, size_t index) {
    bits[index / 64] &= ~(UINT64_C(1) << index % 64);
}

/* memcpy, without a call for the usual sizes. */
static inline void vy_copy(void *to, const void *from, size_t size) {
    if (size == 4) {
        memcpy(to, from, 4);
    } else if (size == 8) {
        memcpy(to, from, 8);
    } else if (size == 12) {
        memcpy(to, from, 12);
    } else if (size == 16) {
        memcpy(to, from, 16);
    } else if (size == 1) {
        memcpy(to, from, 1);
    } else {
        memcpy(to, from, size);
    }
}

/* A value of 1, 2, 4 or 8 bytes, at any alignment. */
static inline uint64_t vy_unsigned_at(const void *place, size_t size) {
    uint16_t u16 = 0;
    uint32_t u32 = 0;
    uint64_t u64 = 0;
    if (size == sizeof u16) memcpy(&u16, place, sizeof u16);
    if (size == sizeof u32) memcpy(&u32, place, sizeof u32);
    if (size == sizeof u64) memcpy(&u64, place, sizeof u64);
    return size == 1 ? *(const uint8_t *)place : u16 | u32 | u64;
}

#endif
