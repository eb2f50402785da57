/* Two worlds side by side. One has an allocator of ours, which runs out and leaves that world whole. */
#include "../must.h"
#include "worlds.h"
#include "worlds/systems.h"

/* Windows has no aligned_alloc, and its own aligned blocks need their own free. */
#ifdef _WIN32
#include <malloc.h>
#define aligned_alloc(alignment, size) _aligned_malloc(size, alignment)
#define aligned_free _aligned_free
#else
#define aligned_free free
#endif

WORLDS_SYSTEM(Grow) {
    out->age.ticks++;
}

/* A world with several threads would need a lock here. */
typedef struct budget {
    size_t bytes_left;
    int blocks;
} budget;

static void *allocate(void *user, size_t size, size_t alignment) {
    budget *self = user;
    size = (size + alignment - 1) / alignment * alignment;
    void *memory = size <= self->bytes_left ? aligned_alloc(alignment, size) : NULL;
    if (!memory) return NULL;
    self->bytes_left -= size;
    self->blocks++;
    return memory;
}

static void release(void *user, void *memory) {
    budget *self = user;
    self->blocks--;
    aligned_free(memory);
}

static void show(const char *name, const vy_world *world, vy_entity first) {
    worlds_Age age = {0};
    MUST(worlds_Age_get(world, first, &age));
    printf("%s: population %u, age of the first %u\n", name, vy_world_entities(world), age.ticks);
}

int main(void) {
    budget memory = {.bytes_left = 2 << 20};
    vy_world *small = NULL, *large = NULL;
    vy_entity in_small = 0, in_large = 0;
    vy_components newborn = VY_COMPONENTS(VY_DEFAULT(worlds_Age));
    vy_world_options options = {.threads = 1, .allocator = {allocate, release, &memory}};
    MUST(vy_world_create(&worlds_schema, &options, &small));
    MUST(vy_world_create(&worlds_schema, NULL, &large));
    MUST(vy_spawn(small, newborn, &in_small));
    MUST(vy_spawn(large, newborn, &in_large));

    uint64_t before = vy_world_hash(small);
    printf("500000 more in the large world: %s\n", vy_status_text(vy_spawn_many(large, newborn, 500000, NULL)));
    printf("500000 more in the small world: %s\n", vy_status_text(vy_spawn_many(small, newborn, 500000, NULL)));
    printf("the small world is %s\n", vy_world_hash(small) == before ? "as it was" : "changed");

    MUST(vy_world_advance(small, 1));
    MUST(vy_world_step(large));
    show("small", small, in_small);
    show("large", large, in_large);
    vy_world_destroy(small);
    vy_world_destroy(large);
    printf("blocks not given back: %d\n", memory.blocks);
}
