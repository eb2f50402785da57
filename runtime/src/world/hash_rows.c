/* Turns the values of a block of rows into words. Those that lie in memory as they count are read in place, and the
 * rest are gathered first. */
#include "hash_rows.h"

#include <string.h>

#include "../core/bounded_list.h"
#include "volery/json.h"

/* An array of this many words or elements is hashed along its length, to 64 bits for each row. */
enum { LONG_ARRAY = 64 };
/* So is a bounded list with room for this many items. */
enum { LONG_LIST = 32 };

#define GATHERS static __attribute__((noinline)) /* to keep its buffer off the stack of the recursion */

typedef struct walk {
    vy_row_hash *hash;
    size_t stride;
    vy_strip waiting; /* words that the next may join */
} walk;

typedef enum content { MIXED, FLOATS, INTEGERS } content;

static void take_value(walk *self, const vy_type *type, const char *first);

void vy_hasher_start(vy_hasher *hasher, vy_isa isa) {
    hasher->isa = isa;
    hasher->position_count = 0;
    for (size_t k = 0; k < VY_KNOWN_TEXTS; k++) hasher->texts[k] = NULL;
}

uint64_t vy_hash_text(vy_hasher *hasher, const char *text) {
    if (!text) text = "";
    size_t at = ((uintptr_t)text * UINT64_C(0x9e3779b97f4a7c15) >> 32) % VY_KNOWN_TEXTS;
    if (hasher->texts[at] != text) {
        hasher->texts[at] = text;
        hasher->text_hashes[at] = vy_hash_bytes(0, text, strlen(text));
    }
    return hasher->text_hashes[at];
}

static const vy_row_keys *positions(vy_hasher *hasher, uint32_t count) {
    for (; hasher->position_count < count; hasher->position_count++) {
        uint64_t key = vy_hash_word(0, hasher->position_count + 1);
        hasher->positions.low[hasher->position_count] = (uint32_t)key;
        hasher->positions.high[hasher->position_count] = (uint32_t)(key >> 32);
    }
    return &hasher->positions;
}

static uint32_t rows_of(const walk *self) {
    return self->stride ? self->hash->count : 1;
}

/* One that does not may hold a wild pointer. */
static bool counts(const walk *self, size_t row) {
    const vy_row_hash *hash = self->hash;
    return self->stride ? hash->keys->low[row] || hash->keys->high[row] : hash->key_sums.low || hash->key_sums.high;
}

static void finish_strip(walk *self) {
    if (!self->waiting.width) return;
    vy_sums sums[VY_STRIP_WORDS];
    vy_strip_dot(self->hash->hasher->isa, &self->waiting, self->hash->keys, self->hash->count, sums);
    for (uint32_t k = 0; k < self->waiting.width; k++) vy_hash_sums(self->hash, sums[k]);
    self->waiting.width = 0;
}

static void take_words(walk *self, const char *first, size_t size, int32_t limit) {
    vy_strip *strip = &self->waiting;
    for (const char *word = first; word < first + size; word += 4) {
        if (!self->stride) {
            vy_hash_shared_word(self->hash, vy_strip_word(word, limit));
            continue;
        }
        if (strip->width && (strip->width == VY_STRIP_WORDS || word != strip->first + 4 * strip->width))
            finish_strip(self);
        if (!strip->width) strip->first = word, strip->stride = self->stride;
        strip->limits[strip->width++] = limit;
    }
}

static void take_gathered(walk *self, const void *values, size_t size) {
    finish_strip(self);
    walk gathered = {.hash = self->hash, .stride = self->stride ? size : 0};
    take_words(&gathered, values, size, VY_NO_LIMIT);
    finish_strip(&gathered);
}

static inline uint32_t short_word(const unsigned char *at, size_t size) {
    return at[0] | (size > 1 ? at[1] << 8 : 0) | (size > 2 ? at[2] << 16 : 0);
}

static inline void widen(uint32_t *restrict words, size_t rows, const char *first, size_t stride, size_t size) {
    for (size_t row = 0; row < rows; row++) words[row] = short_word((const void *)(first + row * stride), size);
}

/* One to three bytes make a word. The constant cases vectorise. */
GATHERS void take_short(walk *self, const char *first, size_t size) {
    uint32_t words[VY_HASH_ROWS], rows = rows_of(self);
    if (self->stride == 1) {
        widen(words, rows, first, 1, 1);
    } else if (size == 1) {
        widen(words, rows, first, self->stride, 1);
    } else if (self->stride == 2 && size == 2) {
        widen(words, rows, first, 2, 2);
    } else {
        widen(words, rows, first, self->stride, size);
    }
    take_gathered(self, words, sizeof *words);
}

static void take_integers(walk *self, const char *first, size_t size) {
    take_words(self, first, size - size % 4, VY_NO_LIMIT);
    if (size % 4) take_short(self, first + size - size % 4, size % 4);
}

static inline void level_nans(uint64_t *restrict values, size_t rows, const char *first, size_t stride) {
    for (size_t row = 0; row < rows; row++) {
        uint64_t bits;
        memcpy(&bits, first + row * stride, sizeof bits);
        values[row] = bits | -((UINT64_C(0x7ff0000000000000) - (bits & INT64_MAX)) >> 63);
    }
}

GATHERS void take_doubles(walk *self, const char *first) {
    uint64_t values[VY_HASH_ROWS];
    if (self->stride == sizeof(double)) {
        level_nans(values, rows_of(self), first, sizeof(double));
    } else {
        level_nans(values, rows_of(self), first, self->stride);
    }
    take_gathered(self, values, sizeof *values);
}

GATHERS void take_texts(walk *self, vy_kind kind, const char *first) {
    uint64_t values[VY_HASH_ROWS];
    const void *known = NULL;
    uint64_t hash = vy_hash_text(self->hash->hasher, NULL);
    for (size_t row = 0, rows = rows_of(self), stride = self->stride; row < rows; row++) {
        const void *pointer;
        memcpy(&pointer, first + row * stride, sizeof pointer);
        if (pointer != known && counts(self, row)) {
            hash = vy_hash_text(self->hash->hasher, kind == VY_KIND_ASSET ? vy_asset_path(pointer) : pointer);
            known = pointer;
        }
        values[row] = hash;
    }
    take_gathered(self, values, sizeof *values);
}

/* The rows where it is absent lose their keys while its contents are taken. */
GATHERS void take_optional(walk *self, const vy_type *type, const char *first) {
    vy_row_keys present;
    uint32_t *flags = present.high, rows = rows_of(self);
    flags[0] = 0; /* gcc cannot see that there is always a row */
    widen(flags, rows, first, self->stride, 1);
    take_gathered(self, flags, sizeof *flags);
    vy_row_hash *hash = self->hash, before = *hash;
    for (size_t row = 0; row < rows; row++) {
        uint32_t mask = -(uint32_t)(flags[row] != 0);
        present.low[row] = before.keys->low[row] & mask, present.high[row] = before.keys->high[row] & mask;
    }
    hash->keys = &present;
    if (!self->stride && !*first) hash->key_sums = (vy_sums){0};
    take_value(self, type->element, first + type->element->alignment);
    finish_strip(self);
    hash->keys = before.keys, hash->key_sums = before.key_sums;
}

/* Structs are mixed, since whether they have padding depends on the platform. */
static content content_of(const vy_type *type) {
    while (type->kind == VY_KIND_ARRAY) type = type->element;
    vy_kind kind = type->kind;
    if (kind == VY_KIND_F32 || (kind >= VY_KIND_VEC2 && kind <= VY_KIND_COLOR)) return FLOATS;
    bool is_integer = kind <= VY_KIND_U64 || kind == VY_KIND_ENTITY || kind == VY_KIND_TICK || kind == VY_KIND_ENUM;
    return is_integer ? INTEGERS : MIXED;
}

static uint32_t block_of(size_t left) {
    return left < VY_HASH_ROWS ? (uint32_t)left : VY_HASH_ROWS;
}

static uint64_t hash_numbers(vy_hasher *hasher, const char *array, size_t size, int32_t limit) {
    uint64_t hash = size % 4 ? vy_hash_word(0, short_word((const void *)(array + size - size % 4), size % 4)) : 0;
    for (size_t at = 0; at < size / 4; at += VY_HASH_ROWS) {
        uint32_t count = block_of(size / 4 - at);
        vy_sums sums = {0};
        vy_strip_dot(hasher->isa, &(vy_strip){array + 4 * at, 4, 1, {limit}}, positions(hasher, count), count, &sums);
        hash = vy_hash_fold(hash, sums);
    }
    return hash;
}

static uint64_t hash_elements(vy_hasher *hasher, const vy_type *type, const char *array, size_t length) {
    uint64_t hash = 0;
    for (size_t at = 0; at < length; at += VY_HASH_ROWS) {
        uint32_t count = block_of(length - at);
        vy_row_hash elements = {.hasher = hasher, .keys = positions(hasher, count), .count = count};
        vy_hash_values(&elements, type->element, array + at * type->element->size, type->element->size);
        hash = vy_hash_fold(hash, elements.total);
    }
    return hash;
}

GATHERS void take_long_array(walk *self, const vy_type *type, content holds, const char *first) {
    vy_hasher *hasher = self->hash->hasher;
    int32_t limit = holds == FLOATS ? VY_FLOAT_LIMIT : VY_NO_LIMIT;
    uint64_t values[VY_HASH_ROWS];
    for (size_t row = 0, rows = rows_of(self); row < rows; row++) {
        const char *array = first + row * self->stride;
        values[row] = !counts(self, row) ? 0
                      : holds == MIXED   ? hash_elements(hasher, type, array, type->count)
                                         : hash_numbers(hasher, array, type->size, limit);
    }
    take_gathered(self, values, sizeof *values);
}

GATHERS void take_long_list(walk *self, const vy_type *type, const char *first) {
    vy_hasher *hasher = self->hash->hasher;
    content holds = content_of(type->element);
    int32_t limit = holds == FLOATS ? VY_FLOAT_LIMIT : VY_NO_LIMIT;
    uint64_t values[VY_HASH_ROWS];
    for (size_t row = 0, rows = rows_of(self); row < rows; row++) {
        const char *list = first + row * self->stride, *items = list + vy_bounded_offset(type, 0);
        size_t length = counts(self, row) ? vy_bounded_count(type, list) : 0;
        uint64_t hash = holds == MIXED ? hash_elements(hasher, type, items, length)
                                       : hash_numbers(hasher, items, length * type->element->size, limit);
        values[row] = vy_hash_word(hash, length);
    }
    take_gathered(self, values, sizeof *values);
}

/* Each item is taken as an optional is: the rows whose lists end before it lose their keys. */
GATHERS void take_short_list(walk *self, const vy_type *type, const char *first) {
    uint32_t lengths[VY_HASH_ROWS], rows = rows_of(self);
    lengths[0] = 0; /* gcc cannot see that there is always a row */
    for (size_t row = 0; row < rows; row++) lengths[row] = vy_bounded_count(type, first + row * self->stride);
    take_gathered(self, lengths, sizeof *lengths);
    vy_row_keys present;
    vy_row_hash *hash = self->hash, before = *hash;
    hash->keys = &present;
    for (uint32_t k = 0; k < type->count; k++) {
        for (size_t row = 0; row < rows; row++) {
            uint32_t mask = -(uint32_t)(k < lengths[row]);
            present.low[row] = before.keys->low[row] & mask, present.high[row] = before.keys->high[row] & mask;
        }
        if (!self->stride && k >= lengths[0]) hash->key_sums = (vy_sums){0};
        take_value(self, type->element, first + vy_bounded_offset(type, k));
        finish_strip(self);
    }
    hash->keys = before.keys, hash->key_sums = before.key_sums;
}

static void take_value(walk *self, const vy_type *type, const char *first) {
    content holds = content_of(type);
    if (type->kind == VY_KIND_ARRAY && (holds == MIXED ? type->count : type->size / 4) >= LONG_ARRAY) {
        take_long_array(self, type, holds, first);
    } else if (holds == FLOATS) {
        take_words(self, first, type->size, VY_FLOAT_LIMIT);
    } else if (holds == INTEGERS) {
        take_integers(self, first, type->size);
    } else if (type->kind == VY_KIND_STRUCT) {
        for (size_t k = 0; k < type->count; k++) take_value(self, type->fields[k].type, first + type->fields[k].offset);
    } else if (type->kind == VY_KIND_ARRAY) {
        for (size_t k = 0; k < type->count; k++) take_value(self, type->element, first + k * type->element->size);
    } else if (type->kind == VY_KIND_OPTIONAL) {
        take_optional(self, type, first);
    } else if (type->kind == VY_KIND_BOUNDED_LIST) {
        (type->count < LONG_LIST ? take_short_list : take_long_list)(self, type, first);
    } else if (type->kind == VY_KIND_F64) {
        take_doubles(self, first);
    } else if (type->kind == VY_KIND_STRING || type->kind == VY_KIND_ASSET) {
        take_texts(self, type->kind, first);
    }
}

void vy_hash_values(vy_row_hash *self, const vy_type *type, const void *first, size_t stride) {
    walk values = {.hash = self, .stride = stride};
    take_value(&values, type, first);
    finish_strip(&values);
}
