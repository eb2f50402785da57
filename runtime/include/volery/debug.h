/* Asks a world about an entity, in words. These only read it, so they work anywhere: between ticks, in a body, and from
 * a debugger. An entity is shown as its index, `v` and its generation; the null entity stands for the scene. */
#ifndef VOLERY_DEBUG_H
#define VOLERY_DEBUG_H

#include "volery/world.h"

VY_BEGIN_C

/* Prints the entity's parent, children and components on standard error. */
VY_API void vy_print(const vy_world *world, vy_entity entity);
/* Prints whether a system runs for the entity in this tick, or between ticks in the next, and why; and returns that.
 * With a null `system` it tells of each, and returns whether any does. */
VY_API bool vy_why(const vy_world *world, const char *system, vy_entity entity);

/* The same into `text`, which is cut to `size` bytes with its NUL. */
VY_API void vy_print_to(const vy_world *world, vy_entity entity, char *text, size_t size);
VY_API bool vy_why_to(const vy_world *world, const char *system, vy_entity entity, char *text, size_t size);

VY_END_C
#endif
