/* A part of a world: a struct that one file owns. That file lists each member once, with what kind of thing it is.
 * Freeing a world, rolling it back and loading into it all follow those lists, and a test fails when a member is not on
 * its list. world/parts.c has the parts in order. */
#ifndef VOLERY_STORAGE_PART_H
#define VOLERY_STORAGE_PART_H

#include "state.h"

/* Rollback passes over the world in one order for four purposes, so what is taken and what is restored cannot drift
 * apart. */
typedef enum vy_purpose {
    VY_MEASURE,
    VY_TAKE,
    VY_PREPARE, /* makes room, and changes nothing that can be seen */
    VY_RESTORE, /* cannot fail */
} vy_purpose;

typedef struct vy_pass {
    vy_world *world;
    vy_purpose purpose;
    char *bytes; /* of the snapshot */
    size_t at;
    bool failed;
    const struct vy_part *part; /* that is being passed */
    /* May be null. It is given all that VY_TAKE would copy to `bytes`, with the place that it would have there. */
    void (*take)(struct vy_pass *pass, size_t start, const void *memory, size_t size);
} vy_pass;

typedef enum vy_member_kind {
    VY_MEMBER_STATE,       /* a plain value that decides the future: rolled back */
    VY_MEMBER_STATE_ARRAY, /* a VY_ARRAY of those: rolled back, and freed */
    VY_MEMBER_OWNED,       /* a pointer or a VY_ARRAY, for scratch or for the part's own `rollback`: freed */
    VY_MEMBER_OTHER,       /* a constant, a cache, or what the part's own functions see to */
} vy_member_kind;

typedef struct vy_member {
    vy_member_kind kind;
    size_t offset, size, item_size;
} vy_member;

#define VY_MEMBER_(kind, type, name, item_size) \
    { kind, offsetof(type, name), sizeof(((type *)0)->name), item_size }
#define VY_STATE(type, name) VY_MEMBER_(VY_MEMBER_STATE, type, name, 0)
#define VY_STATE_ARRAY(type, name) VY_MEMBER_(VY_MEMBER_STATE_ARRAY, type, name, sizeof *((type *)0)->name.items)
#define VY_OWNED(type, name) VY_MEMBER_(VY_MEMBER_OWNED, type, name, 0)
#define VY_OTHER(type, name) VY_MEMBER_(VY_MEMBER_OTHER, type, name, 0)

/* Any of the functions may be null. */
typedef struct vy_part {
    size_t offset, size;                   /* of its member of vy_world */
    size_t pointed_size;                   /* if that member is a pointer, of the struct behind it */
    const vy_member *members;              /* until one of size 0 */
    bool kept_on_load;                     /* it belongs to the program, and not to the state that a load replaces */
    bool (*init)(vy_world *world);         /* the part starts as zeroes; false when memory runs out */
    void (*release)(vy_world *world);      /* before its members are freed; it must cope with an `init` that failed */
    void (*rollback)(vy_pass *pass);       /* before its members are rolled back */
    void (*end_rollback)(vy_world *world); /* frees what VY_PREPARE made and VY_RESTORE did not use */
} vy_part;

#define VY_PART(name) .offset = offsetof(vy_world, name), .size = sizeof(((vy_world *)0)->name)
#define VY_POINTED_PART(name) VY_PART(name), .pointed_size = sizeof *((vy_world *)0)->name
#define VY_MEMBERS(...)              \
    .members = (const vy_member[]) { \
        __VA_ARGS__, {               \
            VY_MEMBER_OTHER, 0, 0, 0 \
        }                            \
    }

/* Otherwise it reads the snapshot. */
static inline bool vy_pass_reads_world(const vy_pass *pass) {
    return pass->purpose == VY_MEASURE || pass->purpose == VY_TAKE;
}

/* Steps over `size` bytes of the snapshot, and returns where they start. */
static inline size_t vy_pass_claim(vy_pass *pass, size_t size) {
    size_t start = vy_round_up(pass->at, size > 4 * VY_CACHE_LINE ? VY_CACHE_LINE : _Alignof(max_align_t));
    pass->at = start + size;
    return start;
}

static inline void vy_pass_take(vy_pass *pass, size_t start, const void *memory, size_t size) {
    if (pass->take) {
        pass->take(pass, start, memory, size);
    } else if (size) {
        memcpy(pass->bytes + start, memory, size);
    }
}

/* Copies some of the world's memory to the snapshot, or back. */
static inline void vy_pass_memory(vy_pass *pass, void *memory, size_t size) {
    size_t start = vy_pass_claim(pass, size);
    if (pass->purpose == VY_TAKE) vy_pass_take(pass, start, memory, size);
    if (size && pass->purpose == VY_RESTORE) memcpy(memory, pass->bytes + start, size);
}

/* Passes a header that describes what follows. Returns the world's when the pass reads the world, and otherwise the
 * snapshot's. */
static inline const void *vy_pass_note(vy_pass *pass, const void *note, size_t size) {
    size_t start = vy_pass_claim(pass, size);
    if (pass->purpose == VY_TAKE) vy_pass_take(pass, start, note, size);
    return vy_pass_reads_world(pass) ? note : pass->bytes + start;
}

static inline size_t vy_pass_count(vy_pass *pass, size_t count) {
    return *(const size_t *)vy_pass_note(pass, &count, sizeof count);
}

/* Copies a VY_ARRAY to the snapshot, or back. */
void vy_pass_array(vy_pass *pass, void *array, size_t item_size);

#endif
