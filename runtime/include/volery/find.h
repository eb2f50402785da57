/* Finding entities by a value. An index holds copies, made when it was last built, and numbers its items from 0 in the
 * order in which their entities were created. Any number of threads may use it at once. */
#ifndef VOLERY_FIND_H
#define VOLERY_FIND_H

#include "volery/base.h"

VY_BEGIN_C

typedef struct vy_value_index vy_value_index;

/* All that hold one value, in order of creation. The arrays are the index's, and are good until its next build, a load
 * or a rollback. */
typedef struct vy_found {
    uint32_t count;
    const vy_entity *entities; /* where none is found, entities[0] is the null entity */
    const uint32_t *items;     /* the number of each, for the index's _get */
} vy_found;

/* For generated code: `key` points to a value of the key's type. */
VY_API vy_found vy_value_index_find_(const vy_value_index *index, const void *key);

VY_END_C
#endif
