/* The call `blame`: what changed a field in a tick. It goes through the tick's moments. Laps are replayed with an eye
 * on the field, and whatever differs at an image is due to whoever had the world before it. */
#include <stdio.h>

#include "../exec/run.h"
#include "path.h"
#include "replay.h"

/* More are put down to the last, so that a reply stays small. */
enum { MOST_CHANGES = 256 };

/* A value as the reply shows it, and whole, for comparing. */
typedef struct sight {
    vy_reply shown, whole;
} sight;

typedef struct change {
    const char *by, *kind;
    sight after;
} change;

typedef struct blaming {
    vy_replay replay; /* first, since the shadow leads here by it */
    vy_request *request;
    vy_path path;
    vy_bytes seen; /* the field's bytes at the last look, which spare most looks the writing */
    bool was_there;
    VY_ARRAY(change) changes; /* the first has only the value at the start */
    bool failed;
    char note[VY_NAME_SIZE];
} blaming;

static void release_sight(sight *seen) {
    vy_release(seen->shown.allocator, seen->shown.bytes.items);
    vy_release(seen->whole.allocator, seen->whole.bytes.items);
}

static bool same_sight(const sight *a, const sight *b) {
    return a->whole.bytes.count == b->whole.bytes.count &&
           memcmp(a->whole.bytes.items, b->whole.bytes.items, a->whole.bytes.count) == 0;
}

static bool has_same_bytes(blaming *self, vy_spot spot) {
    if (self->changes.count && self->was_there == (spot.at != NULL) &&
        (!spot.at || memcmp(self->seen.items, spot.at, spot.type->size) == 0))
        return true;
    self->was_there = spot.at != NULL;
    if (spot.at) memcpy(self->seen.items, spot.at, spot.type->size);
    return false;
}

/* Looks at the field in a component's value, and returns whether it has changed. Changes in a row by one hand are one,
 * and with a null `by` the hand is that of the last. */
static bool look(blaming *self, char *value, const char *by, const char *kind) {
    const vy_allocator *allocator = VY_MEMORY(self->request->world);
    vy_spot spot = vy_path_follow(&self->path, value);
    if (self->failed || has_same_bytes(self, spot)) return false;
    change next = {by, kind, {{.allocator = allocator}, {.allocator = allocator, .whole = true}}};
    vy_reply_value(&next.after.shown, spot.type, spot.at, 0);
    vy_reply_value(&next.after.whole, spot.type, spot.at, 0);
    size_t count = self->changes.count;
    self->failed =
        next.after.shown.failed || next.after.whole.failed || !VY_RESERVE(allocator, self->changes, count + 1);
    change *changes = self->changes.items;
    if (self->failed || (count && same_sight(&changes[count - 1].after, &next.after))) {
        release_sight(&next.after);
        return false;
    }
    if (count > MOST_CHANGES)
        (void)snprintf(self->note, sizeof self->note, "It changed too often to list every change.");
    if (count > 1 &&
        (!by || count > MOST_CHANGES || (changes[count - 1].by == by && strcmp(changes[count - 1].kind, kind) == 0))) {
        change *last = &changes[--count];
        next.by = last->by;
        next.kind = last->kind;
        release_sight(&last->after);
    }
    if (count && same_sight(&changes[count - 1].after, &next.after)) {
        release_sight(&next.after);
    } else {
        changes[count++] = next;
    }
    self->changes.count = count;
    return true;
}

static void done(vy_world *shadow, vy_deed deed, const vy_system *system) {
    blaming *self = (blaming *)shadow->executor->tracer;
    const char *by = system ? system->name : deed == VY_DEED_COMMAND ? "the end of a OneShot component" : NULL;
    char *value = vy_value_of(shadow, self->path.entity, self->path.component, self->request->value);
    if (look(self, value, by, deed == VY_DEED_COMMAND ? "command" : "system") && system) self->replay.writer = system;
}

static bool look_at(blaming *self, const vy_image *image, const char *by, const char *kind) {
    vy_request *request = self->request;
    return look(
        self,
        vy_image_value(image, request->world, self->path.entity, self->path.component, request->value, &self->failed),
        by, kind);
}

static void note_barred(blaming *self) {
    (void)snprintf(self->note, sizeof self->note, "This is not certain: %s was not replayed, since it %s.",
                   self->replay.barred->name, self->replay.reason);
}

/* No image lies between a frame and the program's turn, so a replay that goes astray looks like the program's work. */
static void note_unchecked(blaming *self) {
    (void)snprintf(self->note, sizeof self->note,
                   "This is not certain: what is put down to the program may be due to %s, if that depends on the "
                   "clock, or on a resource or a variable that has changed since.",
                   self->replay.writer->name);
}

/* The laps that have just been replayed led straight to this image, so the two must be alike. */
static void check_replay(blaming *self, const vy_image *image) {
    vy_agent *agent = self->request->agent;
    const vy_system *suspect = self->replay.suspect;
    uint64_t replayed = vy_world_hash(agent->shadow);
    bool differs = look_at(self, image, suspect ? suspect->name : "something that was not replayed", "system");
    self->failed |= !vy_shadow_show(agent, image);
    if (self->failed || (!differs && replayed == vy_world_hash(agent->shadow))) return;
    if (self->replay.barred) {
        note_barred(self);
    } else {
        (void)snprintf(self->note, sizeof self->note,
                       "This is not certain: the tick ended otherwise when it was replayed. A body may depend on the "
                       "clock, or on a resource or a variable that has changed since.");
    }
}

static void go_through(blaming *self, const vy_moment *start, const vy_moment *end) {
    look_at(self, start->image, NULL, NULL);
    for (const vy_moment *next = start + 1; start < end && !self->failed; start = next++) {
        bool replays = next->kind == VY_MOMENT_LAP;
        self->replay.barred = self->replay.suspect = self->replay.writer = NULL;
        if (replays && !vy_replay_laps(&self->replay, start)) self->failed = true;
        while (next->kind == VY_MOMENT_LAP) next++;
        if (self->failed) break;
        /* Even if the laps end as they did, since a later system may have covered up what it wrote. */
        if (self->replay.suspect) note_barred(self);
        if (next->kind == VY_MOMENT_TICK) {
            check_replay(self, next->image);
        } else if (next->kind == VY_MOMENT_INSPECTOR) {
            look_at(self, next->image, "the inspector", "inspector");
        } else if (look_at(self, next->image, "the program", "program")) {
            if (self->replay.writer) note_unchecked(self);
            if (self->replay.barred) note_barred(self);
            if (next->after_gap)
                (void)snprintf(self->note, sizeof self->note,
                               "This is not certain: the tick had too many frames to record, "
                               "and what their systems did counts as the program's.");
        }
    }
}

static void put_changes(const blaming *self, vy_reply *reply) {
    vy_reply_raw(reply, "{\"changes\":[");
    for (size_t k = 1; k < self->changes.count; k++) {
        const change *each = &self->changes.items[k];
        vy_reply_next(reply, "{\"by\":");
        vy_reply_string(reply, each->by);
        vy_reply_format(reply, ",\"kind\":\"%s\",\"from\":", each->kind);
        vy_reply_bytes(reply, each[-1].after.shown.bytes.items, each[-1].after.shown.bytes.count);
        vy_reply_raw(reply, ",\"to\":");
        vy_reply_bytes(reply, each->after.shown.bytes.items, each->after.shown.bytes.count);
        vy_reply_raw(reply, "}");
    }
    vy_reply_raw(reply, *self->note ? "],\"note\":" : "]");
    if (*self->note) vy_reply_string(reply, self->note);
    vy_reply_raw(reply, "}");
}

bool vy_call_blame(vy_request *request) {
    blaming self = {.replay = {.tracer.done = done, .agent = request->agent}, .request = request};
    const vy_allocator *allocator = VY_MEMORY(request->world);
    vy_tick tick = request->world->clock.tick;
    if (!vy_request_path(request, &self.path) || !vy_request_number(request, "tick", &tick)) return false;
    const vy_moment *end = vy_request_tick(request, tick);
    if (!end) return false;
    const vy_moment *start = tick ? vy_history_tick(&request->agent->history, tick - 1) : NULL;
    if (!start) return vy_request_fail(request, "The history starts with this tick, so what led to it is not known.");
    self.replay.path = self.path.text;
    self.failed = !VY_RESERVE(allocator, self.seen, self.path.component->type->size + 1);
    go_through(&self, start, end);
    if (!self.failed) put_changes(&self, request->reply);
    for (size_t k = 0; k < self.changes.count; k++) release_sight(&self.changes.items[k].after);
    vy_release(allocator, self.changes.items);
    vy_release(allocator, self.seen.items);
    return !self.failed ||
           vy_request_fail(request, "The tick could not be replayed: memory ran out, or a hook refused its past.");
}
