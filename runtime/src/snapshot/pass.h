/* Rollback walks the world in one order for four purposes, so what is taken and what is restored cannot drift apart. */
#ifndef VOLERY_SNAPSHOT_PASS_H
#define VOLERY_SNAPSHOT_PASS_H

#include "../storage/state.h"

typedef enum vy_purpose {
    VY_MEASURE,
    VY_TAKE,
    VY_PREPARE, /* makes room, and changes nothing that can be seen */
    VY_RESTORE, /* cannot fail */
} vy_purpose;

typedef struct vy_pass {
    vy_world *world;
    vy_purpose purpose;
    char *bytes;
    size_t at;
    bool failed;
    vy_space **rebuilt; /* by index, or null */
} vy_pass;

/* Steps over `size` bytes of the snapshot, and returns where they start. */
static inline size_t vy_pass_claim(vy_pass *pass, size_t size) {
    size_t start = vy_round_up(pass->at, size > 4 * VY_CACHE_LINE ? VY_CACHE_LINE : _Alignof(max_align_t));
    pass->at = start + size;
    return start;
}

/* Copies a part of the world to the snapshot, or back. */
static inline void vy_pass_memory(vy_pass *pass, void *memory, size_t size) {
    size_t start = vy_pass_claim(pass, size);
    if (size && pass->purpose == VY_TAKE) memcpy(pass->bytes + start, memory, size);
    if (size && pass->purpose == VY_RESTORE) memcpy(memory, pass->bytes + start, size);
}

/* Records a description of what follows, and returns the one that holds for this pass. */
static inline const void *vy_pass_note(vy_pass *pass, const void *note, size_t size) {
    size_t start = vy_pass_claim(pass, size);
    if (size && pass->purpose == VY_TAKE) memcpy(pass->bytes + start, note, size);
    return pass->purpose < VY_PREPARE ? note : pass->bytes + start;
}

static inline size_t vy_pass_count(vy_pass *pass, size_t count) {
    return *(const size_t *)vy_pass_note(pass, &count, sizeof count);
}

/* rollback_world.c */
void vy_pass_world(vy_pass *pass);
/* Frees what preparing made and restoring did not use. */
void vy_pass_release(vy_pass *pass);

/* rollback_space.c */
void vy_pass_space(vy_pass *pass, uint32_t index);
void vy_pass_release_spaces(vy_pass *pass);

#endif
