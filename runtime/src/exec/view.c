/* Finds memory for an `in` or `out` that holds a large Scene component or shared field. The first thread to ask gets
 * the value itself and the room after it. Any other gets a copy, which it fills once for each run of a stage. */
#include "../storage/part.h"
#include "volery/internal/in_place.h"

typedef struct vy_kept {
    struct vy_kept *next;
    bool taken;
    bool is_out;
    uint64_t run; /* in which `sources` were noted */
    const void *sources[VY_VIEW_SOURCES];
    _Alignas(VY_CACHE_LINE) char bytes[];
} vy_kept;

static bool take(bool *flag) {
    return !__atomic_load_n(flag, __ATOMIC_RELAXED) && !__atomic_exchange_n(flag, true, __ATOMIC_ACQUIRE);
}

/* A system's list grows only while all of its copies are taken, and so to about one for each thread. */
static vy_kept *take_kept(const vy_world *world, const vy_system *system, size_t size, bool is_out) {
    vy_kept **list = &world->views.by_system[system - world->directory.schema->systems];
    vy_kept *head = __atomic_load_n(list, __ATOMIC_ACQUIRE);
    for (vy_kept *kept = head; kept; kept = kept->next) {
        if (kept->is_out == is_out && take(&kept->taken)) return kept;
    }
    vy_kept *made = vy_allocate_aligned(VY_MEMORY(world), sizeof *made + size, VY_CACHE_LINE);
    if (!made) return NULL;
    memset(made, 0, sizeof *made + size);
    made->taken = true;
    made->is_out = is_out;
    do made->next = head;
    while (!__atomic_compare_exchange_n(list, &head, made, true, __ATOMIC_RELEASE, __ATOMIC_ACQUIRE));
    return made;
}

static vy_view in_room(const void *home, size_t value_size, size_t size) {
    size_t flag_at = vy_round_up(value_size, sizeof(uint64_t)) + VY_ROOM - 1;
    if (home && size <= flag_at) {
        char *value = (char *)((const vy_shared *)home + 1);
        if (take((bool *)value + flag_at)) return (vy_view){value, (bool *)value + flag_at, NULL, true};
    }
    return (vy_view){0};
}

static vy_view in_copy(const vy_block *block, size_t size, bool is_out) {
    vy_kept *kept = take_kept(block->world, block->system, size, is_out);
    if (!kept) return (vy_view){0};
    /* A probe is no run, so the scene may have changed since the last. */
    if (kept->run != block->world->views.runs || !block->world->activity.running || is_out) {
        kept->run = block->world->views.runs;
        for (size_t k = 0; k < VY_VIEW_SOURCES; k++) kept->sources[k] = kept; /* which no source is */
    }
    return (vy_view){kept->bytes, &kept->taken, kept->sources, false};
}

vy_view vy_view_open(const vy_block *block, const void *home, size_t value_size, void *spare, size_t size) {
    vy_view view = in_room(home, value_size, size);
    if (!view.at && block && block->world->activity.running) view = in_copy(block, size, false);
    return view.at ? view : (vy_view){memset(spare, 0, size), NULL, NULL, false};
}

vy_view vy_view_open_large(const vy_block *block, const void *home, size_t value_size, size_t size, bool is_out) {
    vy_view view = in_room(home, value_size, size);
    if (!view.at) view = in_copy(block, size, is_out);
    if (!view.at && block->world->activity.running)
        __atomic_store_n(&((vy_world *)block->world)->activity.failure, VY_ERROR_MEMORY, __ATOMIC_RELAXED);
    return view;
}

static bool init(vy_world *world) {
    return VY_ALLOCATE(world, world->views.by_system, world->directory.schema->system_count);
}

static void release(vy_world *world) {
    for (uint32_t id = 0; world->views.by_system && id < world->directory.schema->system_count; id++) {
        for (vy_kept *kept = world->views.by_system[id], *next; kept; kept = next) {
            next = kept->next;
            vy_release(VY_MEMORY(world), kept);
        }
    }
}

const vy_part vy_views_part = {
    VY_PART(views),
    VY_MEMBERS(VY_OTHER(vy_views, runs), VY_OTHER(vy_views, on_threads), VY_OWNED(vy_views, by_system)),
    .kept_on_load = true,
    .init = init,
    .release = release,
};
