/* The arena behind a value: strings and lists are cut from chunks, aligned for any type, and all freed together. */
#include "owner.h"

#include "../core/alloc.h"
#include "../core/assert.h"

enum { CHUNK_SIZE = 4096 };

typedef struct vy_json_chunk {
    _Alignas(max_align_t) struct vy_json_chunk *next;
} vy_json_chunk;

vy_json_owner *vy_json_owner_create(const vy_allocator *allocator, size_t size) {
    vy_json_owner *owner = vy_allocate(allocator, sizeof *owner + size);
    if (owner) *owner = (vy_json_owner){.allocator = *allocator};
    return owner;
}

void *vy_json_owner_allocate(vy_json_owner *owner, size_t size) {
    size = vy_round_up(size ? size : 1, _Alignof(max_align_t));
    owner->total_size += size;
    if (size > owner->spare_size) {
        bool alone = size > CHUNK_SIZE / 4;
        vy_json_chunk *chunk = vy_allocate(&owner->allocator, sizeof *chunk + (alone ? size : CHUNK_SIZE));
        if (!chunk) return NULL;
        chunk->next = owner->chunks;
        owner->chunks = chunk;
        if (alone) return chunk + 1;
        owner->spare = (char *)(chunk + 1);
        owner->spare_size = CHUNK_SIZE;
    }
    void *memory = owner->spare;
    VY_ASSERT(size <= owner->spare_size);
    owner->spare += size;
    owner->spare_size -= size;
    return memory;
}

void vy_json_free(void *value_or_text) {
    if (!value_or_text) return;
    vy_json_owner *owner = (vy_json_owner *)value_or_text - 1;
    vy_allocator allocator = owner->allocator;
    while (owner->chunks) {
        vy_json_chunk *chunk = owner->chunks;
        owner->chunks = chunk->next;
        vy_release(&allocator, chunk);
    }
    vy_release(&allocator, owner);
}
