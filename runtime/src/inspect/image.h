/* An *image* has the bytes of a rollback snapshot, in blocks. It shares with the image before it each block that has
 * not changed, so the history grows only by what a tick writes. Any world of the schema can be given an image. */
#ifndef VOLERY_INSPECT_IMAGE_H
#define VOLERY_INSPECT_IMAGE_H

#include "../storage/intern.h"
#include "../storage/part.h"
#include "volery/snapshot.h"

typedef struct vy_piece {
    size_t start;       /* in the snapshot */
    const void *source; /* where the world had it; null for a run of small things */
    struct vy_image_block {
        uint32_t holders, size;
        char bytes[];
    } * block;
} vy_piece;

typedef struct vy_image_table {
    uint32_t id, count;
    size_t key_at, key_size;
} vy_image_table;

typedef struct vy_image {
    uint64_t serial;
    vy_era *era; /* keeps the strings that it points to */
    size_t size;
    size_t entities_at, stores_at, hooks_at; /* where those parts start */
    vy_image_table *tables;
    size_t table_count, piece_count;
    vy_piece pieces[];
} vy_image;

/* Makes images of one world, and counts their memory. */
typedef struct vy_imager {
    vy_world *world;
    vy_snapshot_hook *hooks;
    uint32_t hook_count;
    size_t bytes, limit;
    bool (*make_room)(struct vy_imager *imager); /* frees an image other than the newest; false if it cannot */
    uint64_t serial;
    VY_ARRAY(vy_piece) pieces; /* these three are for the image that is being taken */
    VY_ARRAY(vy_image_table) tables;
    vy_bytes saved;
} vy_imager;

/* Counts more bytes as taken, if room can be made for them. */
bool vy_imager_charge(vy_imager *imager, size_t size);
void vy_imager_release(vy_imager *imager);

/* Null if it does not fit. `previous` may be null. */
vy_image *vy_image_take(vy_imager *imager, const vy_image *previous);
void vy_image_free(vy_imager *imager, vy_image *image);
/* Bytes that the snapshot would leave unwritten read as zero. */
void vy_image_read(const vy_image *image, size_t start, void *bytes, size_t size);
/* Replaces all that a world holds, and runs no hook. False, with nothing changed, if memory runs out. */
bool vy_image_restore(const vy_image *image, vy_world *world);
/* Replaces `saved` with what a hook saves now. */
bool vy_hook_save(const vy_allocator *allocator, const vy_snapshot_hook *hook, vy_bytes *saved);

/* peek.c: reads parts of an image, in a time that does not grow with the world. */
/* As vy_value_of. `world` is any of the schema, and `*failed` is set if memory runs out. */
char *vy_image_value(const vy_image *image, vy_world *world, vy_entity entity, const vy_component *component,
                     char *value, bool *failed);
/* Replaces `saved` with what that hook saved. */
bool vy_image_hook(const vy_image *image, const vy_allocator *allocator, uint32_t hook, vy_bytes *saved);

#endif
