/* Structural changes, applied at once. Each reserves all that it needs, runs the hooks of what leaves, commits, and
 * runs the hooks of what arrived. So a change that fails has changed nothing. Commands that hooks give wait in the
 * world's queue, and so no change starts inside another. */
#ifndef VOLERY_CHANGE_CHANGE_H
#define VOLERY_CHANGE_CHANGE_H

#include "../command/command.h"
#include "../storage/store.h"

/* One component's part in a change. */
typedef struct vy_edit {
    const vy_component *component;
    const void *value; /* null to remove it */
    bool had;          /* the rows that are being changed have it */
    bool brought;      /* another requires it, so rows that have it keep their value */
} vy_edit;

/* A change that has been checked: at most one edit for each component, in order of id, with defaults filled in and
 * strings interned. It lasts until the next is prepared. */
typedef struct vy_edits {
    vy_edit *items;
    size_t count;
    vy_give how;
    vy_tick created;
    uint32_t stand_in;
} vy_edits;

enum { VY_PLAN_COMPONENTS = 16, VY_PLANS = 64 };

/* Remembers where spawning these components leads, when that does not depend on their values. */
typedef struct vy_spawn_plan {
    uint64_t primary_version;
    vy_table *table;
    uint32_t given, count; /* the Core components that were not given come last */
    bool holds_ids;        /* some component has an `entity` field */
    const vy_component *components[VY_PLAN_COMPONENTS];
} vy_spawn_plan;

enum { VY_MOVE_KEPT = 32, VY_MOVE_CHANGED = 16, VY_MOVE_PLANS = 32 };

typedef struct vy_moved_column {
    union {
        vy_word *from;
        size_t offset; /* in the value that is added */
    };
    vy_word *to;
} vy_moved_column;

/* See move.h. */
typedef struct vy_move_plan {
    uint64_t version; /* the world's `primary_version` */
    const vy_component *component;
    uint64_t from_record, to_record; /* the tables' ids, where a record has them */
    vy_table *from, *to;
    struct {
        vy_entity *from, *to;
    } entities;
    bool adds, writes_value, has_more; /* the last two are for vy_move_finish */
    uint32_t kept, changed;            /* the columns of words that both tables have, and then those of the component */
    vy_moved_column columns[VY_MOVE_KEPT + VY_MOVE_CHANGED];
} vy_move_plan;

enum { VY_SHARED_EDGES = 64 };

/* Where a change of shared fields last led. It is only a guess, and is checked against the table's key. */
typedef struct vy_shared_edge {
    uint64_t primary_version;
    vy_table *to;
} vy_shared_edge;

/* The entities that a table held when a command for it was given. */
typedef struct vy_capture {
    uint64_t row_version;
    size_t first, count; /* in `captured` */
} vy_capture;

/* Rows that leave one table in a flush, for another table or for good. */
typedef struct vy_departure {
    vy_table *from, *to; /* `to` is null for those that are destroyed */
    uint32_t next;       /* 1 + the next group that leaves `from`, or 0 */
    size_t next_waiting; /* likewise, of the groups that have cells to copy */
    size_t copied;       /* so many of the rows already have their cells in `to` */
    vy_numbers from_rows, to_rows;
    size_t first_fill, fill_count; /* of the first group of a table: its stretch of the batch's fills */
} vy_departure;

/* See newborn.c. */
typedef struct vy_newborn {
    VY_ARRAY(uint64_t) bits; /* by entity index */
    vy_numbers indices;      /* of the bits that are set */
    bool has_round;          /* the running round's spawns are among them */
} vy_newborn;

/* Working memory, kept so that a steady tick allocates nothing. */
typedef struct vy_changes {
    vy_spawn_plan plans[VY_PLANS];
    vy_move_plan moves[VY_MOVE_PLANS];
    vy_shared_edge shared_edges[VY_SHARED_EDGES];
    vy_edit *edits; /* room for one of each component */
    char *value;    /* room for any component */
    vy_bytes key, edit_values;
    VY_ARRAY(vy_component_value) decoded;
    VY_ARRAY(vy_capture) captures;
    vy_entities listed, captured;
    /* The batch (batch.c). Groups past `group_count` keep their memory for the next. */
    VY_ARRAY(vy_departure) groups;
    size_t group_count, hole_count;
    size_t first_waiting; /* 1 + the first group that has cells to copy, or 0 */
    vy_numbers fill_to, fill_from;
    vy_newborn newborn;
} vy_changes;

/* edit.c */
vy_status vy_edits_prepare(vy_world *world, const vy_change *change, bool with_core, vy_edits *edits);
/* The key of `table`, which may be null, after the edits. It lasts until the next call. */
bool vy_edits_key(vy_world *world, const vy_edits *edits, const vy_table *table, vy_key *key);
/* Likewise, but only the part of the key that one edit replaces. */
bool vy_edits_key_entry(vy_world *world, const vy_edits *edits, const vy_shared *old, vy_key *entry);
bool vy_edits_in_tables(const vy_edits *edits);
bool vy_edits_reserve_stores(vy_world *world, const vy_edits *edits, uint32_t index);
/* Puts the edits' values in the stores, which have been reserved, or takes them out again. */
void vy_edits_write_stores(vy_world *world, const vy_edits *edits, vy_entity entity, bool put);
void vy_edits_note_had(const vy_world *world, const vy_edits *edits, vy_rows rows);
/* Writes the edits' values to rows that are already in the right table. Stores take one row at a time. */
void vy_edits_write(vy_world *world, const vy_edits *edits, vy_rows rows);
void vy_edits_write_scene(vy_world *world, const vy_edits *edits);
void vy_transients_zero(vy_world *world, vy_entity entity, const vy_component *component);

/* Takes a Sparse, Map or Bitset component from a living entity. Its transient fields stay in the row, as zeroes. */
static inline void vy_stored_remove(vy_world *world, vy_entity entity, const vy_component *component) {
    vy_store_erase(world, &world->stores.by_id[component->id], vy_index_of(entity));
    if (component->traits & VY_TRAIT_TRANSIENTS_APART) vy_transients_zero(world, entity, component);
}

static inline bool vy_edits_give_afresh(const vy_edits *edits) {
    return edits->how == VY_GIVE_AFRESH || edits->how == VY_GIVE_COPY;
}

/* Whether this edit gives a value to the rows that are being changed. */
static inline bool vy_edit_gives(const vy_edits *edits, const vy_edit *edit) {
    return edit->value && (edit->had ? !edit->brought : vy_edits_give_afresh(edits));
}

/* Whether adding the component would bring others too. `table` is the entity's. */
static inline bool vy_brings_more(const vy_world *world, const vy_table *table, vy_entity entity,
                                  const vy_component *component) {
    for (const vy_component *const *brought = component->brings; brought && *brought; brought++) {
        if (!vy_has(world, table->archetype.columns, entity, *brought)) return true;
    }
    return false;
}

/* change.c */
vy_status vy_change_entity(vy_world *world, vy_entity entity, const vy_change *change);
/* An add, a set or a remove of one component. */
vy_status vy_change_one(vy_world *world, vy_entity entity, const vy_component *component, vy_command_kind kind,
                        const void *value);
/* The same, quickly, for one in a store that no hook waits for. The value has the world's own strings. */
vy_status vy_change_stored(vy_world *world, vy_entity entity, const vy_component *component, vy_command_kind kind,
                           const void *value);
vy_status vy_change_entities(vy_world *world, const vy_entity *entities, size_t count, const vy_change *change);
vy_status vy_change_table(vy_world *world, vy_table *table, const vy_change *change);
vy_status vy_change_query(vy_world *world, const vy_query *query, const vy_change *change);

/* The table that an entity of `table` is in after an add, a set or a remove of a Table component. `value` is null for
 * a remove, and has the world's own strings. */
vy_status vy_edge_find(vy_world *world, vy_table *table, const vy_component *component, vy_give how, const void *value,
                       vy_table **to);

/* The same for adding what the table lacks or removing what it has, if that edge is known; otherwise null. */
static inline vy_table *vy_edge_known(const vy_world *world, const vy_table *table, const vy_component *component) {
    return table->archetype.edges_version == world->tables.primary_version ? table->archetype.edges[component->id]
                                                                           : NULL;
}

/* Whether a component's value or creation time plays a part in which table its entity is in. */
static inline bool vy_is_keyed(const vy_component *component) {
    return component->traits & (VY_TRAIT_SHARED | VY_TRAIT_TIME_IN_KEY);
}

/* batch.c. Until the batch is committed, tables have holes and rows without cells, so nothing may read them. */
/* Gives the entity a row in `to`, and puts that in `rows`. Columns that its old table lacks are the caller's to write.
 * The others may be copied later, so a new value for one goes in both rows. Without memory it is false, and nothing
 * has changed. */
bool vy_batch_move(vy_world *world, vy_rows *rows, vy_entity entity, vy_table *to);
/* Leaves a hole. Likewise. */
bool vy_batch_remove(vy_world *world, vy_rows rows);
/* Copies the cells of the rows that have moved so far. */
void vy_batch_copy(vy_world *world);
void vy_batch_commit(vy_world *world);
void vy_batch_release(vy_world *world);

static inline bool vy_batch_may_be_unfilled(vy_rows rows) {
    return rows.table->first_unfilled && rows.first + 1 >= rows.table->first_unfilled;
}

/* lifetime.c. `reserved` is an id that was taken for it, or null. */
vy_status vy_entity_create(vy_world *world, vy_components components, vy_entity reserved, vy_entity *entity);
vy_status vy_entities_create(vy_world *world, vy_components components, uint32_t count, vy_entity *entities);
/* Null if the last spawn of these components left none. */
const vy_spawn_plan *vy_spawn_plan_find(const vy_world *world, vy_components components);
/* Makes promised entities. Each one's values lie `stride` bytes after those of the one before. Without memory it is
 * false, and nothing has changed. */
bool vy_entities_place(vy_world *world, const vy_spawn_plan *plan, vy_components components, size_t stride,
                       const vy_entity *entities, uint32_t count);
/* With its descendants, children first. In a flush their rows join the batch. */
void vy_entity_destroy(vy_world *world, vy_entity entity, bool batched);

/* newborn.c. Whether the running flush has spawned this living entity. */
bool vy_is_newborn(vy_world *world, vy_entity entity);
/* Counts the entities of a direct spawn as newborn, in the flush of their hooks' commands. */
void vy_newborn_note(vy_world *world, vy_rows rows);
/* After the last round, none is newborn. */
void vy_newborn_end_round(vy_world *world);

/* hooks.c */
void vy_hooks_leaving(vy_world *world, const vy_edits *edits, vy_rows rows);
void vy_hooks_arrived(vy_world *world, const vy_edits *edits, vy_rows rows);
/* Whether destroying the entity would run one. */
bool vy_hooks_await_death(const vy_world *world, const vy_table *table, vy_entity entity);
void vy_hooks_dying(vy_world *world, vy_rows rows);
/* The same for every entity, children first. All stay where they are. */
void vy_hooks_all_dying(vy_world *world);
void vy_hooks_world(vy_world *world, vy_trigger trigger);

/* flush.c. Removes the OneShot components in `expired`, and then applies the queue until it is empty. */
void vy_flush(vy_world *world, vy_ids expired);

#endif
