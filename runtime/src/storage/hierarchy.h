/* Parents and children. Every entity in the hierarchy is alive, none is its own ancestor, and children keep the order in
 * which they joined. */
#ifndef VOLERY_STORAGE_HIERARCHY_H
#define VOLERY_STORAGE_HIERARCHY_H

#include "entity_index.h"

static inline const vy_family *vy_family_of(const vy_world *world, uint32_t index) {
    static const vy_family alone = {VY_NO_INDEX, VY_NO_INDEX, VY_NO_INDEX, VY_NO_INDEX};
    return index < world->hierarchy.families.count ? &world->hierarchy.families.items[index] : &alone;
}

/* A null parent makes it a root. It refuses a dead entity and a cycle. */
vy_status vy_reparent(vy_world *world, vy_entity child, vy_entity parent);
/* Makes a root the last child of `parent`, unchecked. */
void vy_family_attach(vy_world *world, uint32_t index, uint32_t parent);
void vy_family_detach(vy_world *world, uint32_t index);
/* Brings the list of entities by depth up to date. False when memory runs out. */
bool vy_levels_refresh(vy_world *world);

#endif
