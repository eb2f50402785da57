/* A world keeps one copy of each string that it is given. So equal strings are equal pointers, and a value that holds
 * one can be copied as bytes.
 *
 * A *collection* frees those that nothing uses. Rollback snapshots hold such pointers too, and must cost no more than a
 * copy, so they are never searched. Instead each holds its *era*, the time between two collections, and a string stays
 * while an era in which it was used is held. */
#ifndef VOLERY_STORAGE_INTERN_H
#define VOLERY_STORAGE_INTERN_H

#include "state.h"

typedef struct vy_era vy_era;

/* Null when memory runs out. */
const char *vy_intern(vy_world *world, const char *text);

/* A collection begins an era, marks each string that is in use, and sweeps. Without memory it cannot begin. */
bool vy_strings_begin_era(vy_world *world);
/* Any address will do. It counts only if it lies in a string that is older than the era. */
void vy_strings_mark(vy_world *world, const char *address);
void vy_strings_sweep(vy_world *world);

/* Holds the present era. Several threads may do so at once. */
vy_era *vy_era_hold(const vy_world *world);
/* On any thread, before or after the world is destroyed. Null is allowed. */
void vy_era_release(vy_era *era);

#endif
