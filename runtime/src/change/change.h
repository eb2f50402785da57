/* Structural changes, applied at once. Each reserves all that it needs, runs the hooks of what leaves, commits, and
 * runs the hooks of what arrived. Commands that hooks give wait in the world's queue. */
#ifndef VOLERY_CHANGE_H
#define VOLERY_CHANGE_H

#include "../storage/store.h"
#include "../storage/table.h"

typedef enum vy_give {
    VY_GIVE_AFRESH, /* adds or resets it, created now */
    VY_GIVE_VALUE,  /* sets it, if it is there */
    VY_GIVE_SHARED, /* sets its shared fields, if it is there */
    VY_GIVE_COPY,   /* as afresh, but runs no `on add` or `on set` hook */
} vy_give;

typedef struct vy_change {
    vy_components give;
    vy_components take; /* but never what is given, Core or Scene */
    vy_give how;
    vy_tick created;
    bool catching_up; /* leaves out OneShot and Scene components */
} vy_change;

/* edit.c: a change becomes world->edits, sorted by component. */
bool vy_components_known(const vy_world *world, vy_components components);
vy_status vy_edits_prepare(vy_world *world, const vy_change *change, bool with_core);
/* Fills world->key with that of `table`, which may be null, after the edits. */
bool vy_edits_key(vy_world *world, const vy_table *table, const vy_change *change);
bool vy_edits_in_tables(const vy_world *world);
bool vy_edits_reserve_stores(vy_world *world, uint32_t index);
/* Puts the edits' values in the stores, which have been reserved, or takes them out again. */
void vy_edits_write_stores(vy_world *world, vy_entity entity, bool put);
void vy_edits_note_had(vy_world *world, vy_rows rows);
/* Writes the edits' values to rows that are already in the right table. Stores take one row at a time. */
void vy_edits_write(vy_world *world, vy_rows rows, const vy_change *change);
void vy_edits_write_scene(vy_world *world, const vy_change *change);
void vy_touch_all(const vy_world *world, uint32_t component);

/* change.c */
vy_status vy_change_entity(vy_world *world, vy_entity entity, const vy_change *change);
vy_status vy_change_entities(vy_world *world, const vy_entity *entities, size_t count, const vy_change *change);
vy_status vy_change_table(vy_world *world, vy_table *table, const vy_change *change);
vy_status vy_change_query(vy_world *world, const vy_query *query, const vy_change *change);

/* entity.c. `reserved` is an id that was taken for it, or null. */
vy_status vy_entity_create(vy_world *world, vy_components components, vy_entity reserved, vy_entity *entity);
void vy_entity_destroy(vy_world *world, vy_entity entity);

/* hooks.c. These follow world->edits. */
void vy_hooks_leaving(vy_world *world, vy_rows rows, const vy_change *change);
void vy_hooks_arrived(vy_world *world, vy_rows rows, const vy_change *change);
void vy_hooks_dying(vy_world *world, vy_rows rows);
void vy_hooks_world(vy_world *world, vy_trigger trigger);

/* hierarchy.c */
vy_status vy_reparent(vy_world *world, vy_entity child, vy_entity parent);
/* Makes a root the last child of `parent`, unchecked. */
void vy_family_attach(vy_world *world, uint32_t index, uint32_t parent);
void vy_family_detach(vy_world *world, uint32_t index);
bool vy_levels_refresh(vy_world *world);

static inline const vy_family *vy_family_of(const vy_world *world, uint32_t index) {
    static const vy_family alone = {VY_NO_INDEX, VY_NO_INDEX, VY_NO_INDEX, VY_NO_INDEX};
    return index < world->hierarchy.families.count ? &world->hierarchy.families.items[index] : &alone;
}

/* Whether this edit does anything to an entity that had, or had not, its component. */
static inline bool vy_edit_gives(const vy_edit *edit, const vy_change *change) {
    return edit->value && (edit->had || change->how == VY_GIVE_AFRESH || change->how == VY_GIVE_COPY);
}

#endif
