/* An outbox is a queue in an array, which is moved up when more of it is spent than waits. */
#include "outbox.h"

#include <inttypes.h>

#include "inbox.h"
#include "part.h"
#include "value.h"

enum { DEFAULT_LIMIT = 1 << 16 };

static vy_letter *letter_at(const vy_outbox *outbox, size_t at) {
    return (vy_letter *)(void *)(outbox->letters.items + at);
}

static void drop_oldest(const vy_world *world, vy_outbox *outbox, const vy_type *type) {
    outbox->first += vy_letter_size(type);
    if (!vy_worth_logging(++outbox->dropped)) return;
    vy_world_log(world, VY_LOG_WARNING,
                 "too many %s events wait, and the oldest was dropped (%" PRIu64
                 " so far); drain them, or raise outgoing_limit",
                 type->name, outbox->dropped);
}

bool vy_outbox_post(vy_world *world, uint32_t event, vy_entity sender, vy_entity target, const void *value) {
    const vy_event *sent = &world->directory.schema->events[event];
    vy_outboxes *outboxes = &world->outboxes;
    vy_outbox *outbox = &outboxes->by_event[event];
    size_t size = vy_letter_size(sent->type), waiting = outbox->letters.count - outbox->first;
    if (outbox->first > waiting) {
        memmove(outbox->letters.items, outbox->letters.items + outbox->first, waiting);
        outbox->letters.count = waiting;
        outbox->first = 0;
    }
    if (!VY_RESERVE(VY_MEMORY(world), outbox->letters, outbox->letters.count + size)) return false;
    vy_letter *letter = letter_at(outbox, outbox->letters.count);
    vy_tick tick = world->clock.tick;
    *letter = (vy_letter){outboxes->sent, {tick, tick < outboxes->furthest, sender, target}};
    memcpy(letter + 1, value, sent->type->size);
    if (sent->has_strings && !vy_value_intern(world, sent->type, letter + 1)) return false;
    if (sent->receivers.count && !vy_event_post(world, event, target, value)) return false;
    outboxes->sent++;
    outbox->letters.count += size;
    uint64_t limit = world->options.outgoing_limit ? world->options.outgoing_limit : DEFAULT_LIMIT;
    if (waiting >= limit * size) drop_oldest(world, outbox, sent->type);
    return true;
}

bool vy_event_drain(vy_world *world, const vy_schema *schema, uint32_t event, vy_tick before, void *value,
                    vy_envelope *envelope) {
    if (schema != world->directory.schema || world->activity.running) return false;
    vy_outbox *outbox = &world->outboxes.by_event[event];
    if (outbox->first == outbox->letters.count) return false;
    const vy_letter *letter = letter_at(outbox, outbox->first);
    if (letter->envelope.tick >= before) return false;
    if (value) memcpy(value, letter + 1, schema->events[event].type->size);
    if (envelope) *envelope = letter->envelope;
    outbox->first += vy_letter_size(schema->events[event].type);
    return true;
}

/* Drops the newest, back to the last that is before both the serial and the tick. */
static void take_back(vy_world *world, uint64_t serial, vy_tick tick) {
    const vy_schema *schema = world->directory.schema;
    for (uint32_t id = 0; id < schema->event_count; id++) {
        vy_outbox *outbox = &world->outboxes.by_event[id];
        size_t size = vy_letter_size(schema->events[id].type);
        for (; outbox->letters.count > outbox->first; outbox->letters.count -= size) {
            const vy_letter *last = letter_at(outbox, outbox->letters.count - size);
            if (last->serial < serial && last->envelope.tick < tick) break;
        }
    }
}

void vy_outboxes_after_load(vy_world *world) {
    take_back(world, UINT64_MAX, world->clock.tick);
    world->outboxes.furthest = 0;
}

static bool init(vy_world *world) {
    return VY_ALLOCATE(world, world->outboxes.by_event, world->directory.schema->event_count);
}

static void release(vy_world *world) {
    for (uint32_t id = 0; world->outboxes.by_event && id < world->directory.schema->event_count; id++)
        vy_release(VY_MEMORY(world), world->outboxes.by_event[id].letters.items);
}

/* It comes before the clock's, and so still sees the tick that the world has reached. */
static void roll_back(vy_pass *pass) {
    vy_world *world = pass->world;
    const uint64_t *sent = vy_pass_note(pass, &world->outboxes.sent, sizeof *sent);
    if (pass->purpose != VY_RESTORE) return;
    take_back(world, *sent, VY_ANY_TICK);
    if (world->outboxes.furthest < world->clock.tick) world->outboxes.furthest = world->clock.tick;
}

const vy_part vy_outboxes_part = {
    VY_PART(outboxes),
    VY_MEMBERS(VY_OWNED(vy_outboxes, by_event), VY_OTHER(vy_outboxes, sent), VY_OTHER(vy_outboxes, furthest)),
    .kept_on_load = true,
    .init = init,
    .release = release,
    .rollback = roll_back,
};
