/* The part of stepping that a replay needs. */
#ifndef VOLERY_WORLD_STEP_H
#define VOLERY_WORLD_STEP_H

#include "../exec/observer.h"

void vy_run_lap(vy_world *world, const vy_lap *lap);

#endif
