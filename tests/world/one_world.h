/* One world at a time, for tests that spawn a few entities, step, and look. */
#ifndef VOLERY_TESTS_ONE_WORLD_H
#define VOLERY_TESTS_ONE_WORLD_H

#include "harness.h"
#include "volery.h"
#include "world/validate.h"

/* Several blocks, and a ragged last one. */
enum { CROWD = 3001 };

static vy_world *world;
static __attribute__((unused)) vy_entity crowd[CROWD];

/* A null entity means the scene. */
#define GET(type, entity) (*(type *)fetch(entity, &type##_component, &(type){0}))

static inline void *fetch(vy_entity entity, const vy_component *component, void *value) {
    vy_status status =
        entity ? vy_component_get(world, entity, component, value) : vy_scene_get(world, component, value);
    if (status != VY_OK) REQUIRE(false);
    return value;
}

static vy_entity spawn(vy_components components) {
    vy_entity entity = 0;
    if (vy_spawn(world, components, &entity) != VY_OK) REQUIRE(false);
    return entity;
}

static void step(int ticks) {
    for (int k = 0; k < ticks; k++) REQUIRE(vy_world_step(world) == VY_OK);
    REQUIRE_SOUND(world);
}

#endif
