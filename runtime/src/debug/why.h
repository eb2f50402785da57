/* Why a system does or does not run for an entity. */
#ifndef VOLERY_DEBUG_WHY_H
#define VOLERY_DEBUG_WHY_H

#include "../storage/state.h"

/* False for a step that the compiler added. */
static inline bool vy_is_users_system(const vy_system *system) {
    return system->is_exact != NULL;
}

/* In the running tick, or else the next. `why` is a clause, such as "it lacks Velocity". The null entity is the scene,
 * for which `once` systems run. A system that takes turns, by `every` or `sliced`, counts as running. */
bool vy_system_runs_for(const vy_world *world, const vy_system *system, vy_entity entity, char *why, size_t size);

#endif
