/* Each parent has a linked list of its children. The links lie beside the tables, by entity index, so reparenting moves
 * no row. */
#include "hierarchy.h"

#include "part.h"
#include "table.h"

static vy_family *family(const vy_world *world, uint32_t index) {
    return &world->hierarchy.families.items[index];
}

void vy_family_detach(vy_world *world, uint32_t index) {
    vy_family *self = family(world, index);
    VY_ASSERT(self->parent != VY_NO_INDEX);
    vy_family *parent = family(world, self->parent);
    family(world, self->next == VY_NO_INDEX ? parent->first_child : self->next)->previous = self->previous;
    if (parent->first_child == index) {
        parent->first_child = self->next;
    } else {
        family(world, self->previous)->next = self->next;
    }
    self->parent = self->next = self->previous = VY_NO_INDEX;
    world->hierarchy.levels_stale = true;
}

void vy_family_attach(vy_world *world, uint32_t index, uint32_t parent) {
    vy_family *self = family(world, index);
    VY_ASSERT(self->parent == VY_NO_INDEX);
    uint32_t first = family(world, parent)->first_child;
    self->parent = parent;
    self->previous = first == VY_NO_INDEX ? index : family(world, first)->previous;
    if (first == VY_NO_INDEX) {
        family(world, parent)->first_child = index;
    } else {
        family(world, self->previous)->next = index;
        family(world, first)->previous = index;
    }
    world->hierarchy.levels_stale = true;
}

static bool descends_from(const vy_world *world, uint32_t index, uint32_t ancestor) {
    if (vy_family_of(world, ancestor)->first_child == VY_NO_INDEX) return index == ancestor;
    while (index != VY_NO_INDEX && index != ancestor) index = vy_family_of(world, index)->parent;
    return index == ancestor;
}

static bool reserve_families(vy_world *world, uint32_t index) {
    vy_hierarchy *hierarchy = &world->hierarchy;
    if (!VY_RESERVE(VY_MEMORY(world), hierarchy->families, (size_t)index + 1)) return false;
    const vy_family alone = *vy_family_of(world, VY_NO_INDEX);
    while (hierarchy->families.count <= index) hierarchy->families.items[hierarchy->families.count++] = alone;
    return true;
}

vy_status vy_reparent(vy_world *world, vy_entity child, vy_entity parent) {
    vy_table *table = vy_find(world, child).table;
    if (!table || (parent && !vy_alive(world, parent))) return VY_ERROR_STALE;
    uint32_t index = vy_index_of(child);
    uint32_t old = vy_family_of(world, index)->parent;
    uint32_t next = parent ? vy_index_of(parent) : VY_NO_INDEX;
    if (old == next) return VY_OK;
    if (parent && descends_from(world, next, index)) return VY_ERROR_CYCLE;
    if (parent && !reserve_families(world, index > next ? index : next)) return VY_ERROR_MEMORY;
    if (old != VY_NO_INDEX) vy_family_detach(world, index);
    if (parent) vy_family_attach(world, index, next);
    table->grew = true;
    return VY_OK;
}

static bool push_children(vy_world *world, uint32_t index) {
    for (uint32_t child = family(world, index)->first_child; child != VY_NO_INDEX; child = family(world, child)->next) {
        if (!VY_PUSH(VY_MEMORY(world), world->hierarchy.levels, vy_entity_at(world, child))) return false;
    }
    return true;
}

bool vy_levels_refresh(vy_world *world) {
    vy_hierarchy *hierarchy = &world->hierarchy;
    if (!hierarchy->levels_stale) return true;
    hierarchy->levels.count = hierarchy->level_ends.count = 0;
    for (uint32_t index = 0; index < hierarchy->families.count; index++) {
        if (family(world, index)->parent == VY_NO_INDEX && !push_children(world, index)) return false;
    }
    for (size_t at = 0; at < hierarchy->levels.count;) {
        size_t end = hierarchy->levels.count;
        if (!VY_PUSH(VY_MEMORY(world), hierarchy->level_ends, end)) return false;
        for (; at < end; at++) {
            if (!push_children(world, vy_index_of(hierarchy->levels.items[at]))) return false;
        }
    }
    hierarchy->levels_stale = false;
    return true;
}

static const vy_family *family_if_alive(const vy_world *world, vy_entity entity) {
    return vy_family_of(world, vy_alive(world, entity) ? vy_index_of(entity) : VY_NO_INDEX);
}

static vy_entity entity_or_null(const vy_world *world, uint32_t index) {
    return index == VY_NO_INDEX ? 0 : vy_entity_at(world, index);
}

vy_entity vy_parent(const vy_world *world, vy_entity entity) {
    return entity_or_null(world, family_if_alive(world, entity)->parent);
}

vy_entity vy_first_child(const vy_world *world, vy_entity entity) {
    return entity_or_null(world, family_if_alive(world, entity)->first_child);
}

vy_entity vy_next_sibling(const vy_world *world, vy_entity entity) {
    return entity_or_null(world, family_if_alive(world, entity)->next);
}

const vy_part vy_hierarchy_part = {
    VY_PART(hierarchy),
    VY_MEMBERS(VY_STATE_ARRAY(vy_hierarchy, families), VY_STATE_ARRAY(vy_hierarchy, levels),
               VY_STATE_ARRAY(vy_hierarchy, level_ends), VY_STATE(vy_hierarchy, levels_stale)),
};
