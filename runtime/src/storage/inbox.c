/* An inbox is in order of sending. Opening it sorts the events by target, and keeps that order for each. */
#include "inbox.h"

#include "entity_index.h"
#include "part.h"
#include "value.h"

bool vy_event_post(vy_world *world, uint32_t event, vy_entity target, const void *value) {
    const vy_schema *schema = world->directory.schema;
    const vy_type *type = schema->events[event].type;
    vy_ids receivers = schema->events[event].receivers;
    size_t size = vy_event_size(type);
    void *copy = memcpy(memset(world->inboxes.value, 0, size), value, type->size);
    if (schema->events[event].has_strings && !vy_value_intern(world, type, copy)) return false;
    for (uint32_t k = 0; k < receivers.count; k++) {
        vy_bytes *inbox = &world->inboxes.by_id[schema->systems[receivers.items[k]].inbox];
        if (!VY_RESERVE(VY_MEMORY(world), *inbox, inbox->count + size)) return false;
    }
    for (uint32_t k = 0; k < receivers.count; k++) {
        vy_bytes *inbox = &world->inboxes.by_id[schema->systems[receivers.items[k]].inbox];
        memcpy(inbox->items + inbox->count, &target, sizeof target);
        memcpy(inbox->items + inbox->count + sizeof target, copy, size - sizeof target);
        inbox->count += size;
    }
    return true;
}

/* A stable radix sort by the high half of each key. Returns whichever of the two arrays holds the result. */
static uint64_t *sort_by_index(uint64_t *keys, uint64_t *spare, size_t count, uint32_t index_limit) {
    for (uint32_t shift = 0; shift < 32 && index_limit >> shift; shift += 8) {
        size_t starts[257] = {0};
        for (size_t k = 0; k < count; k++) starts[(keys[k] >> (32 + shift) & 255) + 1]++;
        for (size_t digit = 1; digit < 256; digit++) starts[digit] += starts[digit - 1];
        for (size_t k = 0; k < count; k++) spare[starts[keys[k] >> (32 + shift) & 255]++] = keys[k];
        uint64_t *sorted = spare;
        spare = keys;
        keys = sorted;
    }
    return keys;
}

static vy_entity target_at(const vy_bytes *inbox, size_t offset) {
    return *(const vy_entity *)(const void *)(inbox->items + offset);
}

/* Only events for entities that the next flush will make are left. */
static void keep_early_events(const vy_world *world, vy_bytes *inbox, size_t size) {
    size_t kept = 0;
    for (size_t at = 0; at < inbox->count; at += size) {
        if (!vy_is_promised(world, target_at(inbox, at))) continue;
        memmove(inbox->items + kept, inbox->items + at, size);
        kept += size;
    }
    inbox->count = kept;
}

bool vy_inbox_open(vy_world *world, const vy_system *system, vy_delivery *delivery) {
    vy_bytes *inbox = &world->inboxes.by_id[system->inbox];
    size_t size = vy_event_size(system->receives);
    size_t value_size = system->receives->size;
    size_t waiting = inbox->count / size;
    *delivery = (vy_delivery){0};
    if (!waiting) return true;
    if (waiting > UINT32_MAX || !VY_RESERVE(VY_MEMORY(world), world->inboxes.sort_keys, 2 * waiting) ||
        !VY_RESERVE(VY_MEMORY(world), world->inboxes.sorted, waiting * value_size) ||
        !VY_RESERVE(VY_MEMORY(world), world->inboxes.targets, waiting) ||
        !VY_RESERVE(VY_MEMORY(world), world->inboxes.lists, waiting)) {
        return false;
    }

    uint64_t *keys = world->inboxes.sort_keys.items;
    size_t count = 0;
    for (size_t k = 0; k < waiting; k++) {
        vy_entity target = target_at(inbox, k * size);
        if (vy_find(world, target).table) keys[count++] = (uint64_t)vy_index_of(target) << 32 | k;
    }
    keys = sort_by_index(keys, keys + waiting, count, world->directory.record_count);
    for (size_t k = 0; k < count; k++) {
        size_t offset = (uint32_t)keys[k] * size;
        char *value = world->inboxes.sorted.items + k * value_size;
        vy_copy(value, inbox->items + offset + sizeof(vy_entity), value_size);
        if (k == 0 || keys[k] >> 32 != keys[k - 1] >> 32) {
            world->inboxes.lists.items[delivery->count] = (vy_list){value, 0};
            world->inboxes.targets.items[delivery->count++] = target_at(inbox, offset);
        }
        world->inboxes.lists.items[delivery->count - 1].count++;
    }
    delivery->targets = world->inboxes.targets.items;
    delivery->events = world->inboxes.lists.items;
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
               VY_OWNED(vy_inboxes, sorted), VY_OWNED(vy_inboxes, targets), VY_OWNED(vy_inboxes, lists)),
    .init = init,
    .release = release,
    .rollback = roll_back,
};
