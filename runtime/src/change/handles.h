/* Components with the trait OwnsHandles. Each value of one is met by its `on add` hooks, with null handles, and by its
 * `on remove` hooks when it goes, however it comes and goes. The compiler lets those hooks change nothing but handles
 * and resources, so running them for a load or a rollback changes no result. */
#ifndef VOLERY_CHANGE_HANDLES_H
#define VOLERY_CHANGE_HANDLES_H

#include "change.h"

/* Whether the edit gives such a component a whole new value. */
static inline bool vy_edit_renews_handles(const vy_edits *edits, const vy_edit *edit) {
    return edit->component->traits & VY_TRAIT_OWNS_HANDLES && edits->how != VY_GIVE_SHARED &&
           vy_edit_gives(edits, edit);
}

/* Makes the component's opaque values null, in those of the rows that have it. */
void vy_handles_clear(vy_world *world, const vy_component *component, vy_rows rows);

/* One of their hooks that lacks a resource, or null. */
const vy_system *vy_handles_unready_hook(const vy_world *world);

/* For before and after the whole world is replaced. */
void vy_handles_release_all(vy_world *world);
void vy_handles_regain_all(vy_world *world);

#endif
