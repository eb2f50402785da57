/* `while`. All conditions are read together as a tick starts, so a change within a tick stops or starts nothing until
 * the next, whatever the order of systems. */
#ifndef VOLERY_EXEC_CONDITIONS_H
#define VOLERY_EXEC_CONDITIONS_H

#include "run.h"

/* By the scene as it is now. */
bool vy_is_met(const vy_world *world, const vy_condition *condition);
void vy_conditions_read(vy_world *world);

/* As last read. A null condition always holds. */
static inline bool vy_holds(const vy_world *world, const vy_condition *condition) {
    return !condition || world->executor->holds[condition - world->directory.schema->conditions];
}

/* Sets the world's tick, and with it the tick in which creation times count. */
void vy_clock_set_tick(vy_world *world, vy_tick tick);

#endif
