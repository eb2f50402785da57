/* The running schema, as snapshots see it: a list of sections, each with fields. */
#ifndef VOLERY_SNAPSHOT_LAYOUT_H
#define VOLERY_SNAPSHOT_LAYOUT_H

#include "../json/owner.h"
#include "../storage/state.h"
#include "format.h"

/* These numbers are in files. */
typedef enum vy_section_kind {
    VY_SECTION_TABLE,
    VY_SECTION_SPARSE,
    VY_SECTION_MAP,
    VY_SECTION_BITSET,
    VY_SECTION_SCENE,
    VY_SECTION_INBOX,
    VY_SECTION_INDEX,
} vy_section_kind;

/* Enums that name the kinds of section and of type. */
extern const vy_type vy_section_kinds, vy_saved_kinds;
/* For each of vy_saved_kinds. */
extern const vy_kind vy_kind_by_number[];

/* Starts the name of a column that is no part of its component's value, but that the next step may read. */
enum { VY_CARRIED = '~' };

/* The key of a creation time. Where each row has its own, it is the name of the section's first field. */
#define VY_CREATED_KEY "$created"

/* A component, the events that wait for one system, or the items of an index. */
typedef struct vy_section {
    const char *name;
    vy_section_kind kind;
    uint32_t id;                   /* of the component, the inbox or the index */
    const vy_component *component; /* or null */
    bool saved;                    /* false for an internal component that can be made anew */
    bool dated;                    /* has one creation time for a whole table, or for the scene */
    uint32_t created;              /* where `own` has room for a row's creation time; 0 if it keeps none for rows */
    uint32_t stand_in;             /* where the value has room for the number of its shared opaque values, or 0 */
    vy_type shared, own;           /* two structs over one value, which `own` gives a size and defaults */
    uint32_t *offsets;             /* of each column in that value, or VY_UNSAVED */
} vy_section;

typedef struct vy_layout {
    vy_json_owner *arena;
    vy_section *sections; /* the components come first, by id */
    uint32_t count;
    size_t value_size; /* the largest */
} vy_layout;

/* Release it even after a failure. */
bool vy_layout_make(const vy_world *world, uint32_t version, vy_layout *layout);
void vy_layout_release(vy_layout *layout);
/* Zeroed memory that lasts as long as the layout, or null. */
void *vy_layout_allocate(vy_layout *layout, size_t count, size_t size);

/* Whether a value holds nothing to save. Such fields are left out, so each that is saved takes a byte at least. */
bool vy_type_is_empty(const vy_type *type);

#endif
