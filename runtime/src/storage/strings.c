/* A world keeps one copy of each string that it is given, until it is destroyed. So equal strings are equal pointers,
 * and a value that holds one can be copied as bytes. */
#include "../core/hash.h"
#include "part.h"
#include "value.h"

static const char **bucket_for(const vy_strings *strings, const char *text) {
    size_t mask = strings->capacity - 1;
    size_t at = (size_t)vy_hash_bytes(0, text, strlen(text)) & mask;
    while (strings->buckets[at] && strcmp(strings->buckets[at], text) != 0) at = (at + 1) & mask;
    return &strings->buckets[at];
}

static bool grow(vy_world *world) {
    vy_strings *strings = &world->strings;
    vy_strings grown = {.count = strings->count, .capacity = strings->capacity ? 2 * strings->capacity : 16};
    grown.buckets = vy_allocate_zeroed(VY_MEMORY(world), grown.capacity * sizeof(char *));
    if (!grown.buckets) return false;
    for (size_t k = 0; k < strings->capacity; k++) {
        if (strings->buckets[k]) *bucket_for(&grown, strings->buckets[k]) = strings->buckets[k];
    }
    vy_release(VY_MEMORY(world), (void *)strings->buckets);
    *strings = grown;
    return true;
}

const char *vy_intern(vy_world *world, const char *text) {
    if (!text) text = "";
    if (2 * world->strings.count >= world->strings.capacity && !grow(world)) return NULL;
    const char **bucket = bucket_for(&world->strings, text);
    if (*bucket) return *bucket;
    size_t size = strlen(text) + 1;
    char *copy = vy_allocate(VY_MEMORY(world), size);
    if (!copy) return NULL;
    world->strings.count++;
    return *bucket = memcpy(copy, text, size);
}

static void release(vy_world *world) {
    for (size_t k = 0; k < world->strings.capacity; k++)
        vy_release(VY_MEMORY(world), (void *)world->strings.buckets[k]);
}

const vy_part vy_strings_part = {
    VY_PART(strings),
    VY_MEMBERS(VY_OWNED(vy_strings, buckets), VY_OTHER(vy_strings, count), VY_OTHER(vy_strings, capacity)),
    .kept_on_load = true,
    .release = release,
};
