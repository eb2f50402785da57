#include "value.h"

static const char **slot_for(const vy_strings *strings, const char *text) {
    size_t mask = strings->capacity - 1;
    size_t at = (size_t)vy_hash_bytes(0, text, strlen(text)) & mask;
    while (strings->slots[at] && strcmp(strings->slots[at], text) != 0) at = (at + 1) & mask;
    return &strings->slots[at];
}

static bool grow(vy_world *world) {
    vy_strings *strings = &world->strings;
    vy_strings grown = {.count = strings->count, .capacity = strings->capacity ? 2 * strings->capacity : 16};
    grown.slots = vy_allocate_zeroed(VY_MEMORY(world), grown.capacity * sizeof(char *));
    if (!grown.slots) return false;
    for (size_t k = 0; k < strings->capacity; k++) {
        if (strings->slots[k]) *slot_for(&grown, strings->slots[k]) = strings->slots[k];
    }
    vy_release(VY_MEMORY(world), (void *)strings->slots);
    *strings = grown;
    return true;
}

const char *vy_intern(vy_world *world, const char *text) {
    if (!text) text = "";
    if (2 * world->strings.count >= world->strings.capacity && !grow(world)) return NULL;
    const char **slot = slot_for(&world->strings, text);
    if (*slot) return *slot;
    size_t size = strlen(text) + 1;
    char *copy = vy_allocate(VY_MEMORY(world), size);
    if (!copy) return NULL;
    world->strings.count++;
    return *slot = memcpy(copy, text, size);
}

void vy_strings_release(vy_world *world) {
    for (size_t k = 0; k < world->strings.capacity; k++) vy_release(VY_MEMORY(world), (void *)world->strings.slots[k]);
    vy_release(VY_MEMORY(world), (void *)world->strings.slots);
}
