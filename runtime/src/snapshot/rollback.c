/* A vy_snapshot is one block: the world's memory, and then what the hooks saved. */
#include "../change/handles.h"
#include "../exec/run.h"
#include "../world/in_use.h"
#include "../world/parts.h"
#include "format.h"

struct vy_snapshot {
    vy_allocator allocator;
    const vy_world *world; /* null unless it can be restored */
    size_t serial;         /* of that world */
    vy_era *era;           /* keeps the strings that it points to */
    char *bytes;
    size_t size, capacity;
    size_t hooks_at;
    uint32_t hook_count;
};

/* The hook's name follows, then its bytes. */
typedef struct hook_note {
    size_t name_size, size;
} hook_note;

/* False if a hook wants more than `capacity` leaves it. */
static bool save_hooks(vy_pass *pass, const vy_snapshot_options *options, size_t capacity) {
    for (uint32_t k = 0; options && k < options->hook_count; k++) {
        const vy_snapshot_hook *hook = &options->hooks[k];
        hook_note note = {.name_size = strlen(hook->name) + 1};
        size_t note_at = vy_pass_claim(pass, sizeof note), name_at = vy_pass_claim(pass, note.name_size);
        size_t start = vy_pass_claim(pass, 0);
        if (start > capacity) return false;
        bool taking = pass->purpose == VY_TAKE;
        note.size = hook->save(hook->user, taking ? pass->bytes + start : (void *)&note, taking ? capacity - start : 0);
        if (note.size > capacity - start) return false;
        pass->at += note.size;
        if (!taking) continue;
        memcpy(pass->bytes + note_at, &note, sizeof note);
        memcpy(pass->bytes + name_at, hook->name, note.name_size);
    }
    return true;
}

static vy_blob saved_by(const vy_snapshot *snapshot, const vy_snapshot_hook *hook) {
    vy_pass pass = {.purpose = VY_PREPARE, .bytes = snapshot->bytes, .at = snapshot->hooks_at};
    for (uint32_t k = 0; k < snapshot->hook_count; k++) {
        const hook_note *note = (const void *)(pass.bytes + vy_pass_claim(&pass, sizeof *note));
        const char *name = pass.bytes + vy_pass_claim(&pass, note->name_size);
        vy_blob saved = {pass.bytes + vy_pass_claim(&pass, 0), note->size};
        if (strcmp(name, hook->name) == 0) return saved;
        pass.at += note->size;
    }
    return (vy_blob){0};
}

static bool reserve(vy_snapshot *snapshot, size_t size) {
    if (size <= snapshot->capacity) return true;
    /* A world that has grown once will grow again. */
    if (snapshot->capacity) size += size / 4;
    vy_release(&snapshot->allocator, snapshot->bytes);
    snapshot->bytes = vy_allocate_aligned(&snapshot->allocator, size, VY_CACHE_LINE);
    snapshot->capacity = snapshot->bytes ? size : 0;
    return snapshot->bytes != NULL;
}

vy_status vy_snapshot_take(const vy_world *world, const vy_snapshot_options *options, vy_snapshot **place) {
    vy_error problem;
    if (!place || !world) return VY_ERROR_ARGUMENT;
    if (vy_snapshot_begin(world, options, &problem) != VY_OK) return problem.status;
    if (!*place) {
        *place = vy_allocate_zeroed(VY_MEMORY(world), sizeof **place);
        if (!*place) return VY_ERROR_MEMORY;
        (*place)->allocator = *VY_MEMORY(world);
    }
    vy_snapshot *snapshot = *place;
    snapshot->world = NULL;
    snapshot->size = 0;
    vy_era_release(snapshot->era);
    snapshot->era = vy_era_hold(world);

    /* Measuring and taking only read the world. */
    vy_pass pass = {.world = (vy_world *)world, .purpose = VY_MEASURE};
    vy_parts_rollback(&pass);
    if (!save_hooks(&pass, options, SIZE_MAX / 4) || !reserve(snapshot, pass.at)) return VY_ERROR_MEMORY;
    pass = (vy_pass){.world = (vy_world *)world, .purpose = VY_TAKE, .bytes = snapshot->bytes};
    vy_parts_rollback(&pass);
    snapshot->hooks_at = pass.at;
    snapshot->hook_count = options ? options->hook_count : 0;
    if (!save_hooks(&pass, options, snapshot->capacity)) return VY_ERROR_ARGUMENT;
    snapshot->size = pass.at;
    snapshot->world = world;
    snapshot->serial = world->serial;
    return VY_OK;
}

vy_status vy_snapshot_restore(vy_world *world, const vy_snapshot_options *options, const vy_snapshot *snapshot) {
    vy_error problem;
    if (!snapshot || !world || snapshot->world != world || snapshot->serial != world->serial) return VY_ERROR_ARGUMENT;
    if (vy_snapshot_begin(world, options, &problem) != VY_OK) return problem.status;
    if (world->executor->in_callback) return VY_ERROR_BUSY;
    if (vy_handles_unready_hook(world)) return VY_ERROR_ARGUMENT;
    uint32_t hook_count = options ? options->hook_count : 0;

    vy_pass pass = {.world = world, .purpose = VY_PREPARE, .bytes = snapshot->bytes};
    vy_parts_rollback(&pass);
    vy_status status = pass.failed ? VY_ERROR_MEMORY : VY_OK;
    for (uint32_t k = 0; k < hook_count && status == VY_OK; k++) {
        const vy_snapshot_hook *hook = &options->hooks[k];
        vy_blob saved = saved_by(snapshot, hook);
        if (hook->check) status = hook->check(hook->user, saved.bytes, saved.size);
    }
    if (status == VY_OK) {
        vy_handles_release_all(world);
        pass.purpose = VY_RESTORE;
        pass.at = 0;
        vy_parts_rollback(&pass);
        if (snapshot->era != world->strings.era) vy_strings_mark_in_use(world);
    }
    vy_parts_end_rollback(world);
    for (uint32_t k = 0; k < hook_count && status == VY_OK; k++) {
        vy_blob saved = saved_by(snapshot, &options->hooks[k]);
        options->hooks[k].load(options->hooks[k].user, saved.bytes, saved.size);
    }
    if (status == VY_OK) vy_handles_regain_all(world);
    if (status == VY_OK && world->executor->observer) world->executor->observer->replaced(world, true);
    return status;
}

size_t vy_snapshot_size(const vy_snapshot *snapshot) {
    return snapshot ? snapshot->size : 0;
}

void vy_snapshot_destroy(vy_snapshot *snapshot) {
    if (!snapshot) return;
    vy_allocator allocator = snapshot->allocator;
    vy_era_release(snapshot->era);
    vy_release(&allocator, snapshot->bytes);
    vy_release(&allocator, snapshot);
}
