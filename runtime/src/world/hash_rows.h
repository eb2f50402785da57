/* Hashes the values of a block of rows, by their type.
 *
 * A value is a sequence of 32-bit words, which follows from its type and not from its layout. Each word is multiplied
 * by its row's key and by a weight for its place in the sequence, and the products are added up. So rows may be taken
 * in any order and grouping, a column at a time, and a value that all rows share need only be multiplied once. */
#ifndef VOLERY_WORLD_HASH_ROWS_H
#define VOLERY_WORLD_HASH_ROWS_H

#include "../core/hash.h"
#include "hash_dot.h"
#include "volery/types.h"

enum { VY_KNOWN_TEXTS = 256 };

/* What one hashing of a world works out once. */
typedef struct vy_hasher {
    vy_isa isa;
    uint32_t position_count;
    vy_row_keys positions; /* the keys of an array's elements */
    const char *texts[VY_KNOWN_TEXTS];
    uint64_t text_hashes[VY_KNOWN_TEXTS];
} vy_hasher;

typedef struct vy_row_hash {
    vy_hasher *hasher;
    const vy_row_keys *keys;
    uint32_t count;   /* of rows */
    vy_sums key_sums; /* only for shared values */
    uint64_t place;   /* of the next word. Start each sequence at the hash of its name. */
    vy_sums total;
} vy_row_hash;

void vy_hasher_start(vy_hasher *hasher, vy_isa isa);

/* Null is hashed as "". It is remembered by address, since many rows hold the same. */
uint64_t vy_hash_text(vy_hasher *hasher, const char *text);

/* Takes the next value of each row, which are `stride` bytes apart. With a stride of 0 all rows share the one. */
void vy_hash_values(vy_row_hash *self, const vy_type *type, const void *first, size_t stride);

/* Takes the next word, given the sums of its products with the keys. */
static inline void vy_hash_sums(vy_row_hash *self, vy_sums sums) {
    uint64_t weight = vy_hash_word(0, self->place++);
    self->total.low += sums.low * (weight | 1);
    self->total.high += sums.high * (weight << 32 | weight >> 32 | 1);
}

/* Takes a word that all rows share. */
static inline void vy_hash_shared_word(vy_row_hash *self, uint32_t word) {
    vy_hash_sums(self, (vy_sums){self->key_sums.low * word, self->key_sums.high * word});
}

static inline uint64_t vy_hash_fold(uint64_t hash, vy_sums sums) {
    return vy_hash_word(vy_hash_word(hash, sums.low), sums.high);
}

#endif
