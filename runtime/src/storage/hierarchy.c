/* Each parent has a linked list of its children. The links lie beside the tables, by entity index, so reparenting moves
 * no row. */
#include "hierarchy.h"

#include "part.h"
#include "table.h"

static vy_family *family(const vy_world *world, uint32_t index) {
    return &world->hierarchy.families.items[index];
}

static uint32_t depth_below(const vy_world *world, uint32_t parent) {
    return parent == VY_NO_INDEX ? 0 : family(world, parent)->depth + 1;
}

/* Takes its depth from its parent's, and copies both to its row. */
static void place(vy_world *world, uint32_t index) {
    vy_family *self = family(world, index);
    self->depth = depth_below(world, self->parent);
    uint64_t record = world->hierarchy.in_rows ? world->directory.records[index] : 0;
    if (!vy_record_table(record)) return;
    void *const *columns = world->directory.columns[vy_record_table(record)];
    ((vy_entity *)columns[vy_parent_column(world)])[vy_record_row(record)] =
        self->parent == VY_NO_INDEX ? 0 : vy_entity_at(world, self->parent);
    ((uint32_t *)columns[vy_depth_column(world)])[vy_record_row(record)] = self->depth;
}

static void note_move(vy_world *world, uint32_t index) {
    vy_hierarchy *hierarchy = &world->hierarchy;
    uint32_t depth = family(world, index)->depth;
    hierarchy->version++;
    place(world, index);
    if (family(world, index)->first_child != VY_NO_INDEX && family(world, index)->depth != depth &&
        !hierarchy->all_moved) {
        hierarchy->all_moved = hierarchy->moved.count > hierarchy->families.count / 4 ||
                               !VY_PUSH(VY_MEMORY(world), hierarchy->moved, index);
    }
}

void vy_family_leave(vy_world *world, uint32_t index) {
    vy_family *self = family(world, index);
    VY_ASSERT(self->parent != VY_NO_INDEX);
    vy_family *parent = family(world, self->parent);
    family(world, self->next == VY_NO_INDEX ? parent->first_child : self->next)->previous = self->previous;
    if (parent->first_child == index) {
        parent->first_child = self->next;
    } else {
        family(world, self->previous)->next = self->next;
    }
    *self = (vy_family){VY_NO_INDEX, self->first_child, VY_NO_INDEX, VY_NO_INDEX,
                        self->first_child == VY_NO_INDEX ? 0 : self->depth};
}

void vy_family_detach(vy_world *world, uint32_t index) {
    vy_family_leave(world, index);
    note_move(world, index);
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
    note_move(world, index);
}

/* The way up from a descendant is no longer than the subtree is large. So it walks both in step and stops with the
 * shorter, and neither a deep chain nor a large subtree makes reparenting slow. */
static bool descends_from(const vy_world *world, uint32_t index, uint32_t ancestor) {
    for (uint32_t inside = ancestor; index != ancestor && index != VY_NO_INDEX && inside != VY_NO_INDEX;) {
        index = vy_family_of(world, index)->parent;
        inside = vy_family_next(world, ancestor, inside);
    }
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

/* Returns how many descendants it has. */
static size_t measure_subtree(vy_world *world, uint32_t root) {
    size_t count = 0;
    for (uint32_t index = root; index != VY_NO_INDEX; index = vy_family_next(world, root, index), count++)
        place(world, index);
    return count - 1;
}

size_t vy_depths_recompute(vy_world *world) {
    size_t reached = 0;
    for (uint32_t index = 0; index < world->hierarchy.families.count; index++)
        reached += family(world, index)->parent == VY_NO_INDEX ? measure_subtree(world, index) : 0;
    world->hierarchy.moved.count = 0;
    world->hierarchy.all_moved = false;
    return reached;
}

void vy_depths_refresh(vy_world *world) {
    vy_hierarchy *hierarchy = &world->hierarchy;
    /* Subtrees inside each other are walked again and again, so past a point one walk of all is cheaper. */
    for (size_t k = 0, walked = 0; k < hierarchy->moved.count && !hierarchy->all_moved; k++) {
        const vy_family *moved = family(world, hierarchy->moved.items[k]);
        if (moved->first_child != VY_NO_INDEX) walked += measure_subtree(world, hierarchy->moved.items[k]);
        hierarchy->all_moved = walked > hierarchy->families.count;
    }
    hierarchy->moved.count = 0;
    if (hierarchy->all_moved) vy_depths_recompute(world);
}

static bool init(vy_world *world) {
    const vy_schema *schema = world->directory.schema;
    for (uint32_t id = 0; id < schema->system_count; id++) {
        for (uint32_t k = 0; k < schema->systems[id].binding_count; k++)
            world->hierarchy.in_rows |= schema->systems[id].bindings[k].source == VY_BIND_PARENTS;
    }
    return true;
}

static void roll_back(vy_pass *pass) {
    if (pass->purpose == VY_RESTORE) pass->world->hierarchy.version++;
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
    VY_MEMBERS(VY_STATE_ARRAY(vy_hierarchy, families), VY_STATE_ARRAY(vy_hierarchy, moved),
               VY_STATE(vy_hierarchy, all_moved), VY_OTHER(vy_hierarchy, in_rows), VY_OTHER(vy_hierarchy, version)),
    .init = init,
    .rollback = roll_back,
};
