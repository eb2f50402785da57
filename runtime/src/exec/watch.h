/* What a system with `when changed` has seen. The queries that it watches must be up to date. */
#ifndef VOLERY_EXEC_WATCH_H
#define VOLERY_EXEC_WATCH_H

#include "run.h"

static inline bool vy_has_sight(const vy_system *system) {
    return system->watched_ranks.count || system->watched_counts.count || system->watched_afar.count;
}

/* Takes the system's sight of the world as it is now, and returns whether that differs from its last. */
bool vy_watch_renew(const vy_world *world, const vy_system *system);
/* Leaves just those of its tables dirty that it must run on. */
void vy_watch_begin_turn(const vy_world *world, const vy_system *system, bool by_levels);
/* Marks what any system wrote as changed, in one table or in all, for every system but itself. */
void vy_watch_end_turn(const vy_world *world, const vy_task *task, vy_table *only);
/* Whether a turn that began now would take in the table, or may, where ranks have yet to be renewed. */
bool vy_watch_is_due(const vy_world *world, const vy_system *system, const vy_table *table);

#endif
