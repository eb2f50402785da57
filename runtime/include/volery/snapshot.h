/* Saves and loads whole worlds. Stepping a world that was loaded or restored gives the same bits as stepping the one
 * that was saved.
 *
 * Loading replaces all that the world holds and runs no hook of the schema. If it fails, the world is as it was. All of
 * these return VY_ERROR_BUSY while systems run or changes are deferred. `options` and `error` may be null. */
#ifndef VOLERY_SNAPSHOT_H
#define VOLERY_SNAPSHOT_H

#include "volery/json.h"
#include "volery/world.h"

VY_BEGIN_C

/* How a resource, or any other state of yours, takes part. Its bytes are saved under `name`, and come back aligned for
 * any type; from a snapshot that lacks them they come as null. A hook must not change the world. */
typedef struct vy_snapshot_hook {
    const char *name;
    /* Returns how many bytes it needs, and writes them if they fit. It is first called with no room. */
    size_t (*save)(void *user, void *bytes, size_t capacity);
    /* May be null. Refuses the whole load by returning an error, so it must change nothing that can be seen. */
    vy_status (*check)(void *user, const void *bytes, size_t size);
    /* Is called last, once the world has been replaced. */
    void (*load)(void *user, const void *bytes, size_t size);
    void *user;
} vy_snapshot_hook;

typedef struct vy_snapshot_options {
    const vy_snapshot_hook *hooks;
    uint32_t hook_count;
    vy_assets *assets;      /* loads the files that `asset` fields name; without it, those are refused */
    const char *schema_was; /* a former name of the schema; a snapshot of any other is refused */
    /* Hears of every warning, and of the error. Without it, warnings go to the world's log. */
    void (*report)(void *user, vy_log_level level, const vy_error *problem);
    void *user;
    /* For snapshots from strangers. A load then refuses, with VY_ERROR_RANGE, an enum that has no name, a number past
     * its bounds, a colour outside 0 to 255, and an asset's path that is absolute or has a `..`. */
    bool untrusted;
} vy_snapshot_options;

/* Files. After VY_OK the file is on the disk, and a kill or a full disk leaves the previous one whole. A file opens on
 * any machine, and after the schema has changed. Saving fails for an asset that no vy_assets loaded. */
VY_API vy_status vy_world_save(const vy_world *world, const char *path, const vy_snapshot_options *options,
                               vy_error *error);
VY_API vy_status vy_world_load(vy_world *world, const char *path, const vy_snapshot_options *options, vy_error *error);

/* The bytes of such a file. Free `*bytes` with vy_world_free_encoded. */
VY_API vy_status vy_world_encode(const vy_world *world, const vy_snapshot_options *options, void **bytes, size_t *size,
                                 vy_error *error);
VY_API vy_status vy_world_decode(vy_world *world, const void *bytes, size_t size, const vy_snapshot_options *options,
                                 vy_error *error);
/* Gives the bytes, which may be null, back to the world's allocator. By default that is the `free` of the C library
 * that Volery was built with, and the Windows DLL's need not be yours. */
VY_API void vy_world_free_encoded(const vy_world *world, void *bytes);

/* The same as JSON. Free `*text` with vy_json_free. */
VY_API vy_status vy_world_export(const vy_world *world, const vy_snapshot_options *options, char **text,
                                 vy_error *error);
VY_API vy_status vy_world_import(vy_world *world, const char *text, size_t length, const vy_snapshot_options *options,
                                 vy_error *error);

/* For rollback: a copy of one world's memory, which only that world can restore. Of the options it uses the hooks. */
typedef struct vy_snapshot vy_snapshot;

/* Makes a snapshot if `*snapshot` is null, and otherwise reuses its memory. After a failure there may still be one to
 * destroy, but it cannot be restored. */
VY_API vy_status vy_snapshot_take(const vy_world *world, const vy_snapshot_options *options, vy_snapshot **snapshot);
VY_API vy_status vy_snapshot_restore(vy_world *world, const vy_snapshot_options *options, const vy_snapshot *snapshot);
/* The bytes that taking or restoring it copies. */
VY_API size_t vy_snapshot_size(const vy_snapshot *snapshot);
VY_API void vy_snapshot_destroy(vy_snapshot *snapshot);

VY_END_C
#endif
