/* What rows add to other entities and to the scene.
 *
 * Floats must be summed in one order on any number of threads: by system, and then by row. A job whose sums come next
 * in that order adds them at once, from its kernel. Any other writes them to its stream, and they are added when the
 * stage ends, each target by one thread. */
#include "../storage/store.h"
#include "../storage/value.h"
#include "run.h"

/* Fewer bytes of sums than this are not worth waking threads for. Each thread reads them all, so few can help. */
enum { PARALLEL_BYTES = 512 << 10, MOST_SHARES = 8 };

/* What the binding describes follows: `count` rows' sums, or one total for the scene. */
typedef struct sums {
    const vy_binding *binding;
    uint64_t count;
} sums;

static void *claim(vy_worker *worker, const vy_binding *binding, uint32_t count) {
    size_t size = sizeof(sums) + vy_padded((size_t)count * binding->place.size);
    char *room = vy_stream_claim(worker->commands, &worker->commands->streams[VY_STREAM_SUMS], size);
    return room ? (char *)memcpy(room, &(sums){binding, count}, sizeof(sums)) + sizeof(sums) : NULL;
}

void *vy_sums_room(vy_worker *worker, const vy_system *system, const vy_binding *binding, uint32_t count, void *spare) {
    if (system->sums_at_once && worker->sums_at_once) return NULL;
    void *room = claim(worker, binding, count);
    return room ? room : spare; /* and they are dropped */
}

void vy_sums_reduce(vy_worker *worker, const vy_binding *binding, const char *values, uint32_t count) {
    void *total = claim(worker, binding, 1);
    if (!total) return;
    vy_combine_identity(binding->scalar, binding->combine, total);
    vy_combine_into(binding->scalar, binding->combine, total, values, count);
}

void vy_touch_entity(const vy_world *world, vy_entity entity, uint32_t component) {
    vy_ids watchers = world->directory.schema->watchers[component];
    for (uint32_t k = 0; k < watchers.count; k++)
        vy_bit_set_atomic(
            world->tables.by_id.items[vy_record_table(world->directory.records[vy_index_of(entity)])]->archetype.dirty,
            watchers.items[k]);
}

typedef struct sharing {
    const vy_run *run;
    uint32_t shares;
} sharing;

static void apply_segment(const vy_world *world, const vy_segment *segment, uint32_t share, uint32_t shares) {
    const char *bytes = segment->buffer->streams[VY_STREAM_SUMS].items;
    for (size_t at = segment->begin; at < segment->end;) {
        const sums *head = (const void *)(bytes + at);
        const vy_binding *binding = head->binding;
        at += sizeof *head + vy_padded(head->count * binding->place.size);
        if (binding->source == VY_BIND_SUMS) {
            segment->system->add_sums(world, head + 1, head->count, share, shares);
        } else if (share == 0) {
            char *scene = (char *)(world->stores.by_id[binding->place.component].scene + 1);
            vy_combine_into(binding->scalar, binding->combine, scene + binding->place.offset, head + 1, 1);
        }
    }
}

static void apply_share(void *user, uint32_t share, uint32_t thread) {
    (void)thread;
    const sharing *self = user;
    const vy_run *run = self->run;
    const vy_segments *segments = &run->world->commands->stage;
    for (const vy_system *system = run->systems; system < run->systems + run->task_count; system++) {
        for (size_t k = 0; system->defers && k < segments->count; k++) {
            if (segments->items[k].stream == VY_STREAM_SUMS && segments->items[k].system == system)
                apply_segment(run->world, &segments->items[k], share, self->shares);
        }
        vy_trace_deed(run->world, VY_DEED_BODY, system);
    }
}

void vy_sums_apply(const vy_run *run) {
    const vy_world *world = run->world;
    size_t bytes = 0;
    for (uint32_t k = 0; k < world->options.threads; k++)
        bytes += world->commands->buffers[k].streams[VY_STREAM_SUMS].count;
    sharing self = {run, 1};
    while (bytes >= PARALLEL_BYTES && self.shares < MOST_SHARES && 2 * self.shares <= world->options.threads)
        self.shares *= 2;
    if (bytes) vy_pool_run(world->executor->pool, self.shares, apply_share, &self);
}
