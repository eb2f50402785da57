/* Checks a whole world against the invariants of docs/internals.md. It is for tests and debugging: it takes time in
 * proportion to the world, and only a program that calls it links it. */
#ifndef VOLERY_WORLD_VALIDATE_H
#define VOLERY_WORLD_VALIDATE_H

#include "volery/world.h"

/* Null if the world is sound, and otherwise the first invariant that it breaks. Call it between the world's calls. */
const char *vy_world_validate(const vy_world *world);

#endif
