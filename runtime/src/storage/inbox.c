/* An inbox is in order of sending. Opening it sorts the events by their targets' rows, by counting, and keeps that
 * order for each. */
#include "inbox.h"

#include "../core/sort.h"
#include "part.h"
#include "table.h"
#include "value.h"

bool vy_events_post(vy_world *world, uint32_t event, const void *events, size_t size) {
    const vy_schema *schema = world->directory.schema;
    vy_ids receivers = schema->events[event].receivers;
    for (uint32_t k = 0; k < receivers.count; k++) {
        vy_bytes *inbox = &world->inboxes.by_id[schema->systems[receivers.items[k]].inbox];
        if (!VY_RESERVE(VY_MEMORY(world), *inbox, inbox->count + size)) return false;
    }
    for (uint32_t k = 0; k < receivers.count; k++) {
        vy_bytes *inbox = &world->inboxes.by_id[schema->systems[receivers.items[k]].inbox];
        memcpy(inbox->items + inbox->count, events, size);
        inbox->count += size;
    }
    return true;
}

bool vy_event_post(vy_world *world, uint32_t event, vy_entity target, const void *value) {
    const vy_event *sent = &world->directory.schema->events[event];
    size_t size = vy_event_size(sent->type);
    char *copy = memcpy(memset(world->inboxes.value, 0, size), &target, sizeof target);
    memcpy(copy + sizeof target, value, sent->type->size);
    return (!sent->has_strings || vy_value_intern(world, sent->type, copy + sizeof target)) &&
           vy_events_post(world, event, copy, size);
}

/* With no more rows than this for each event, every row gets a bucket. */
enum { DENSE = 8 };

/* Gives each event its target's place as its bucket, or `rows` if it has no target that the system matches. Returns
 * whether any target is promised. */
static bool place_targets(vy_world *world, const vy_system *system, size_t waiting, uint32_t rows) {
    const char *events = world->inboxes.by_id[system->inbox].items;
    size_t size = vy_event_size(system->receives);
    uint32_t *buckets = world->inboxes.buckets.items;
    bool promised = false;
    for (size_t k = 0; k < waiting; k++) {
        vy_entity target = *(const vy_entity *)(const void *)(events + k * size);
        vy_rows found = vy_find(world, target);
        buckets[k] = found.table && vy_table_matches(found.table, &system->query)
                         ? found.table->first_place + found.first
                         : rows;
        if (!found.table) promised |= vy_addressable(world, target);
    }
    return promised;
}

/* Where events are few, only the places that have some get a bucket. Returns how many, less the one for no target. */
static uint32_t renumber_buckets(vy_inboxes *inboxes, size_t waiting, uint32_t rows) {
    uint64_t *keys = inboxes->sort_keys.items;
    for (size_t k = 0; k < waiting; k++) keys[k] = (uint64_t)inboxes->buckets.items[k] << 32 | k;
    keys = vy_sort_keys(keys, waiting, rows);
    uint32_t last = 0;
    for (size_t k = 0; k < waiting; k++) {
        last += k && keys[k] >> 32 != keys[k - 1] >> 32;
        inboxes->places.items[last] = (uint32_t)(keys[k] >> 32);
        inboxes->buckets.items[(uint32_t)keys[k]] = last;
    }
    return last + (inboxes->places.items[last] != rows);
}

/* Only events for entities that the next flush will make are left. */
static void keep_early_events(const vy_world *world, vy_bytes *inbox, size_t size) {
    size_t kept = 0;
    for (size_t at = 0; at < inbox->count; at += size) {
        vy_entity target = *(const vy_entity *)(const void *)(inbox->items + at);
        if (vy_find(world, target).table || !vy_addressable(world, target)) continue;
        memmove(inbox->items + kept, inbox->items + at, size);
        kept += size;
    }
    inbox->count = kept;
}

bool vy_inbox_open(vy_world *world, const vy_system *system, vy_delivery *delivery) {
    vy_inboxes *inboxes = &world->inboxes;
    vy_bytes *inbox = &inboxes->by_id[system->inbox];
    size_t size = vy_event_size(system->receives), value_size = system->receives->size, waiting = inbox->count / size;
    *delivery = (vy_delivery){0};
    if (!waiting) return true;
    uint32_t rows = vy_tables_number(world, system->query.id);
    bool dense = rows <= waiting * DENSE;
    const vy_allocator *memory = VY_MEMORY(world);
    if (waiting >= UINT32_MAX || !VY_RESERVE(memory, inboxes->buckets, waiting) ||
        !VY_RESERVE(memory, inboxes->starts, (dense ? rows : waiting) + 1) ||
        !VY_RESERVE(memory, inboxes->sort_keys, dense ? 0 : 2 * waiting) ||
        !VY_RESERVE(memory, inboxes->sorted, waiting * value_size) ||
        !VY_RESERVE(memory, inboxes->places, waiting + 1) || !VY_RESERVE(memory, inboxes->lists, waiting + 1)) {
        return false;
    }

    bool promised = place_targets(world, system, waiting, rows);
    uint32_t bucket_count = dense ? rows : renumber_buckets(inboxes, waiting, rows), count = 0, start = 0;
    uint32_t *starts = memset(inboxes->starts.items, 0, ((size_t)bucket_count + 1) * sizeof *starts);
    const uint32_t *buckets = inboxes->buckets.items;
    char *sorted = inboxes->sorted.items;
    for (size_t k = 0; k < waiting; k++) starts[buckets[k]]++;
    /* An empty bucket's entry is written too and then written over, since a branch would often be mispredicted. */
    for (uint32_t bucket = 0; bucket < bucket_count; bucket++) {
        uint32_t own = starts[bucket];
        inboxes->lists.items[count] = (vy_list){sorted + start * value_size, own};
        if (dense) inboxes->places.items[count] = bucket;
        count += own != 0;
        starts[bucket] = start;
        start += own;
    }
    starts[bucket_count] = start;
    const char *value = inbox->items + sizeof(vy_entity);
    for (size_t k = 0; k < waiting; k++, value += size)
        vy_copy(sorted + starts[buckets[k]]++ * value_size, value, value_size);

    *delivery = (vy_delivery){inboxes->places.items, inboxes->lists.items, count};
    if (!promised) inbox->count = 0;
    keep_early_events(world, inbox, size);
    return true;
}

static bool init(vy_world *world) {
    const vy_schema *schema = world->directory.schema;
    size_t largest = 0;
    for (uint32_t k = 0; k < schema->event_count; k++)
        largest = vy_max_size(largest, vy_event_size(schema->events[k].type));
    return VY_ALLOCATE(world, world->inboxes.by_id, schema->inbox_count) &&
           VY_ALLOCATE(world, world->inboxes.value, largest);
}

static void release(vy_world *world) {
    for (uint32_t k = 0; world->inboxes.by_id && k < world->directory.schema->inbox_count; k++)
        vy_release(VY_MEMORY(world), world->inboxes.by_id[k].items);
}

static void roll_back(vy_pass *pass) {
    for (uint32_t k = 0; k < pass->world->directory.schema->inbox_count && !pass->failed; k++)
        vy_pass_array(pass, &pass->world->inboxes.by_id[k], 1);
}

const vy_part vy_inboxes_part = {
    VY_PART(inboxes),
    VY_MEMBERS(VY_OWNED(vy_inboxes, by_id), VY_OWNED(vy_inboxes, value), VY_OWNED(vy_inboxes, sort_keys),
               VY_OWNED(vy_inboxes, sorted), VY_OWNED(vy_inboxes, buckets), VY_OWNED(vy_inboxes, starts),
               VY_OWNED(vy_inboxes, places), VY_OWNED(vy_inboxes, lists)),
    .init = init,
    .release = release,
    .rollback = roll_back,
};
