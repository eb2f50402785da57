/* Which strings a world uses. */
#ifndef VOLERY_WORLD_IN_USE_H
#define VOLERY_WORLD_IN_USE_H

#include "../storage/intern.h"

/* Marks them as used in the present era. A snapshot of an earlier one brings back some that were not. */
void vy_strings_mark_in_use(vy_world *world);

#endif
