/* Parents and children. Every entity in the hierarchy is alive, none is its own ancestor, and children keep the order
 * in which they joined. */
#ifndef VOLERY_STORAGE_HIERARCHY_H
#define VOLERY_STORAGE_HIERARCHY_H

#include "entity_index.h"

static inline const vy_family *vy_family_of(const vy_world *world, uint32_t index) {
    static const vy_family alone = {VY_NO_INDEX, VY_NO_INDEX, VY_NO_INDEX, VY_NO_INDEX, 0};
    return index < world->hierarchy.families.count ? &world->hierarchy.families.items[index] : &alone;
}

/* Walks a subtree with parents before children: the descendant of `root` that follows `index`, or VY_NO_INDEX. */
static inline uint32_t vy_family_next(const vy_world *world, uint32_t root, uint32_t index) {
    if (vy_family_of(world, index)->first_child != VY_NO_INDEX) return vy_family_of(world, index)->first_child;
    while (index != root && vy_family_of(world, index)->next == VY_NO_INDEX) index = vy_family_of(world, index)->parent;
    return index == root ? VY_NO_INDEX : vy_family_of(world, index)->next;
}

/* A null parent makes it a root. It refuses a dead entity and a cycle. */
vy_status vy_reparent(vy_world *world, vy_entity child, vy_entity parent);
/* Makes a root the last child of `parent`, unchecked. */
void vy_family_attach(vy_world *world, uint32_t index, uint32_t parent);
void vy_family_detach(vy_world *world, uint32_t index);
/* The same for an entity that is about to lose its row. */
void vy_family_leave(vy_world *world, uint32_t index);
/* Reparenting an entity that has children only notes it, so that it costs no walk. This makes every depth right. */
void vy_depths_refresh(vy_world *world);
/* Works out all depths from the roots down, and returns how many descendants it reached. */
size_t vy_depths_recompute(vy_world *world);

#endif
