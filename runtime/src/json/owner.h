/* The header in front of each value and text that the JSON functions hand out. It owns the value's strings and lists,
 * so vy_json_free needs neither the type nor the allocator. */
#ifndef VOLERY_JSON_OWNER_H
#define VOLERY_JSON_OWNER_H

#include "volery/json.h"

typedef struct vy_json_owner {
    _Alignas(max_align_t) vy_allocator allocator;
    struct vy_json_chunk *chunks;
    char *spare;
    size_t spare_size, total_size;
    const vy_assets *assets;
    const char *asset_path;
    const void *asset; /* the value, if a vy_assets owns it; what lies before a hand-made document will not match */
} vy_json_owner;

/* Room for `size` bytes follows the owner. Free it with vy_json_free(vy_json_owned(owner)). */
vy_json_owner *vy_json_owner_create(const vy_allocator *allocator, size_t size);
void *vy_json_owner_allocate(vy_json_owner *owner, size_t size);

/* assets.c. Whether `assets` owns this asset, which must have a path, or has a file at that path. */
bool vy_assets_can_find(const vy_assets *assets, const void *asset);
/* How many vy_assets the process has destroyed. While that stays the same, every pointer to an asset stays good. */
size_t vy_assets_destroyed(void);

static inline void *vy_json_owned(vy_json_owner *owner) {
    return owner + 1;
}

#endif
