/* A schema's spatial indexes, each filled from the entities that match it. */
#ifndef VOLERY_EXEC_INDEX_H
#define VOLERY_EXEC_INDEX_H

#include "../spatial/build.h"
#include "../storage/state.h"

typedef struct vy_indexes {
    vy_space **spaces;  /* by index */
    vy_space **rebuilt; /* by index, during a rollback: what is to replace it, or null */
    VY_ARRAY(vy_space_source) sources;
    VY_ARRAY(const void *) source_columns;
    vy_bytes copies; /* of columns that tables do not hold as they are needed */
    VY_ARRAY(uint64_t) sort_keys;
} vy_indexes;

void vy_index_build(vy_world *world, uint32_t index);
/* After a build in a fixed phase. It may reorder rows. */
void vy_index_sort_searchers(vy_world *world, uint32_t index, vy_tick tick);

#endif
