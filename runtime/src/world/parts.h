/* Work on all of a world's parts, by their lists of members (see storage/part.h). */
#ifndef VOLERY_WORLD_PARTS_H
#define VOLERY_WORLD_PARTS_H

#include "../storage/part.h"

/* In order of creation, and then null. */
extern const vy_part *const vy_parts[];

/* After a failure the world must still be released. */
bool vy_parts_init(vy_world *world);
void vy_parts_release(vy_world *world);
void vy_parts_rollback(vy_pass *pass);
void vy_parts_end_rollback(vy_world *world);
/* Swaps the state of two worlds of one schema. Each keeps what belongs to its program. */
void vy_parts_exchange(vy_world *live, vy_world *loaded);

#endif
