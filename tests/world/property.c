/* Random operations, direct, deferred and from parallel systems, on a world and on a plain model of it. */
#include <stdio.h>
#include <stdlib.h>

#include "harness.h"
#include "model.h"
#include "volery/random.h"
#include "world/validate.h"

enum { BATCH = 12, SPARE_SERIALS = 4000, MOST_REPORTS = 1 << 15 };

/* An Outgoing event that should be waiting. */
typedef struct report {
    vy_envelope envelope;
    int number;
    bool target_is_gone; /* it was spawned and destroyed before the model could learn its id */
} report;

typedef struct trial {
    vy_world *world;
    model model;
    mixed_Orders orders;
    mixed_Ledger ledger;
    test_heap heap;
    uint32_t seed, draws;
    const mixed_Switch *input; /* for the next tick */
    vy_tick ticks, furthest;   /* stopped ones too; the most that the world has ever finished */
    report reports[MOST_REPORTS];
    int sent, drained;
} trial;

static int below(trial *self, int count) {
    return (int)vy_random_below(self->seed, self->draws++, (uint32_t)count);
}

/* Mostly one that is alive. */
static int somebody(trial *self) {
    int serial = below(self, self->model.count);
    for (int tries = 0; tries < 6 && !self->model.entities[serial].alive; tries++)
        serial = below(self, self->model.count);
    return serial;
}

static bool spawns(verb what) {
    return what == SPAWN || what == SPAWN_MANY || what == CLONE;
}

static operation draw(trial *self, verb what) {
    operation op = {.verb = what, .kind = (kind)below(self, KINDS), .number = DEFAULT_NUMBER - 1 + below(self, 4)};
    /* Few make-ups, or no table would hold more than a row. */
    op.give = vy_hash((uint32_t)below(self, 12)) % (1U << KINDS);
    op.take = vy_hash((uint32_t)below(self, 12)) % (1U << KINDS);
    if (below(self, 2)) op.give &= (1U << LOOSE) - 1, op.take &= (1U << LOOSE) - 1;
    if (below(self, 3) == 0) op.give &= 1U << FLAT | 1U << PACKED, op.take &= 1U << FLAT | 1U << PACKED;
    op.other = !self->model.count || below(self, 5) == 0 ? NOBODY : somebody(self);
    if (what == SPAWN_MANY) op.other = below(self, 9);
    if (what == ASSIGN_QUERY) op.other = below(self, QUERIES);
    if (what == CLONE) op.original = &self->model.entities[somebody(self)];
    if (what == CLONE && below(self, 2)) op.give = 0;
    op.target = spawns(what) ? self->model.count : somebody(self);
    return op;
}

static vy_status spawn_many(trial *self, operation op) {
    static vy_entity made[MOST_SERIALS];
    bundle room;
    vy_status status =
        vy_spawn_many(self->world, bundle_of(&room, op.give, op.number, NOBODY), (uint32_t)op.other, made);
    for (int k = 0; status == VY_OK && k < op.other; k++) {
        self->model.entities[self->model.count++].id = made[k];
        status = mixed_Id_set(self->world, made[k], &(mixed_Id){.serial = op.target + k});
    }
    return status;
}

/* Some components go through their typed functions, and the rest through the untyped ones. */
static vy_status add(vy_world *world, vy_entity entity, kind which, const value *given) {
    if (which == QUIET) return mixed_Quiet_add(world, entity, &given->quiet);
    return vy_component_add(world, entity, components[which], given);
}

static vy_status set(vy_world *world, vy_entity entity, kind which, const value *given) {
    if (which == FLAT) return mixed_Flat_set(world, entity, &given->flat);
    if (which == QUIET) return mixed_Quiet_set(world, entity, &given->quiet);
    return vy_component_set(world, entity, components[which], given);
}

static vy_status perform(trial *self, operation op) {
    vy_world *world = self->world;
    model_entity *target = &self->model.entities[op.target];
    bundle room;
    bundle other_room;
    value given = value_of(op.kind, op.number);
    switch (op.verb) {
    case SPAWN: {
        vy_listed_entity listed = {.components = bundle_of(&room, op.give, op.number, NOBODY)};
        listed.components = VY_OVERRIDE(listed.components, VY_FIELD(mixed_Id, serial, op.target));
        /* Only a plain spawn promises to change nothing when memory runs out. */
        vy_status status = op.target % 3 || self->heap.fail_at
                               ? vy_spawn(world, listed.components, &target->id)
                               : vy_spawn_list(world, (vy_entity_list){&listed, 1}, 0, &target->id);
        self->model.count += status == VY_OK;
        return status;
    }
    case SPAWN_MANY: return spawn_many(self, op);
    case CLONE: {
        vy_components changes = bundle_of(&room, op.give, op.number, NOBODY);
        room.items[changes.count++] = (vy_component_value)VY_FIELD(mixed_Id, serial, op.target);
        vy_status status = vy_clone(world, op.original->id, changes, &target->id);
        self->model.count += status == VY_OK;
        return status;
    }
    case DESTROY: return vy_destroy(world, target->id);
    case ADD: return add(world, target->id, op.kind, &given);
    case SET: return set(world, target->id, op.kind, &given);
    case REMOVE: return vy_component_remove(world, target->id, components[op.kind]);
    case ASSIGN: return vy_assign(world, target->id, bundle_of(&room, op.give, op.number, NOBODY));
    case REPARENT: return vy_set_parent(world, target->id, op.other == NOBODY ? 0 : self->model.entities[op.other].id);
    default:
        return vy_query_assign(world, queries[op.other], bundle_of(&room, op.give, op.number, NOBODY),
                               bundle_of(&other_room, op.take, DEFAULT_NUMBER, NOBODY));
    }
}

static verb some_verb(trial *self) {
    static const verb verbs[] = {SPAWN,  SPAWN,  SPAWN_MANY, DESTROY, DESTROY,  DESTROY,  ADD,          ADD,  ADD,
                                 REMOVE, REMOVE, SET,        ASSIGN,  REPARENT, REPARENT, ASSIGN_QUERY, CLONE};
    return verbs[below(self, sizeof verbs / sizeof *verbs)];
}

static void agree(const trial *self) {
    REQUIRE_SOUND(self->world);
    const char *differs = model_compare(&self->model, self->world, &self->ledger);
    if (differs) (void)fprintf(stderr, "seed %u, draw %u: %s differs\n", self->seed, self->draws, differs);
    REQUIRE(!differs);
}

/* A serial number whose spawn came to nothing has no id, and a null parent means "none". */
static bool names_nobody(const trial *self, operation op) {
    return op.verb == REPARENT && op.other != NOBODY && !self->model.entities[op.other].id;
}

static void direct(trial *self, operation op) {
    if (names_nobody(self, op)) return;
    bool edits = op.verb == ADD || op.verb == SET || op.verb == REMOVE;
    const model_entity *target = &self->model.entities[op.target];
    bool cosmetic = edits && op.kind == SHINY;
    bool loses = op.verb == REMOVE && target->alive && target->has & 1U << op.kind;
    uint64_t before = cosmetic || loses ? vy_world_hash(self->world) : 0;
    vy_status status = perform(self, op);
    REQUIRE(status == model_apply(&self->model, op));
    if (cosmetic || loses) REQUIRE((vy_world_hash(self->world) == before) == cosmetic);
}

static void frame_alone(trial *self) {
    uint64_t before = vy_world_hash(self->world);
    REQUIRE(vy_world_run_frame(self->world, 0.01) == VY_OK && vy_world_hash(self->world) == before);
    model_draw(&self->model);
}

static report *expect_report(trial *self, vy_entity sender, vy_entity target, int number) {
    REQUIRE(self->sent < MOST_REPORTS);
    self->reports[self->sent] = (report){{self->ticks, self->ticks < self->furthest, sender, target}, number, false};
    return &self->reports[self->sent++];
}

static void drain(trial *self, vy_tick before) {
    mixed_Report got;
    vy_envelope from;
    for (; self->drained < self->sent && self->reports[self->drained].envelope.tick < before; self->drained++) {
        const report *wanted = &self->reports[self->drained];
        REQUIRE(mixed_Report_drain(self->world, before, &got, &from) && got.number == wanted->number);
        REQUIRE(from.tick == wanted->envelope.tick && from.replayed == wanted->envelope.replayed);
        REQUIRE(from.sender == wanted->envelope.sender);
        REQUIRE(wanted->target_is_gone ? !vy_alive(self->world, from.target) : from.target == wanted->envelope.target);
    }
    REQUIRE(!mixed_Report_drain(self->world, before, &got, &from));
}

static void deferred(trial *self) {
    operation queued[BATCH];
    model_entity originals[BATCH]; /* a clone takes the values that its original has at the call */
    int count = 0, first_new = self->model.count;
    uint64_t before = vy_world_hash(self->world);
    REQUIRE(vy_defer_begin(self->world) == VY_OK);
    for (int left = below(self, BATCH); left; left--) {
        operation op = draw(self, some_verb(self));
        /* Often an entity that has just been spawned or moved. */
        if (count && !spawns(op.verb) && below(self, 2)) {
            operation earlier = queued[below(self, 2) ? count - 1 : below(self, count)];
            if (earlier.verb != SPAWN_MANY) op.target = earlier.target;
        }
        if (names_nobody(self, op)) continue;
        if (op.verb == CLONE) op.original = memcpy(&originals[count], op.original, sizeof *originals);
        vy_status status = perform(self, op);
        REQUIRE(status == VY_OK || status == VY_ERROR_STALE);
        if (status == VY_OK || (op.verb == REPARENT && op.target >= first_new)) queued[count++] = op;
    }
    REQUIRE(vy_world_hash(self->world) == before);
    vy_status expected = VY_OK;
    self->model.newborn = self->model.count - first_new;
    for (int k = 0; k < count; k++) {
        if (model_apply(&self->model, queued[k]) == VY_ERROR_CYCLE) expected = VY_ERROR_CYCLE;
    }
    self->model.newborn = 0;
    REQUIRE(vy_defer_end(self->world) == expected);
    REQUIRE_SOUND(self->world);
}

/* Returns how many it gave, with the serial numbers of those that got one in row order. */
static int give_orders(trial *self, int *givers) {
    static const verb verbs[] = {SPAWN, SPAWN, DESTROY, ADD, ADD, SET, REMOVE, REPARENT};
    static const kind kinds[] = {FLAT, SHARED, LOOSE, RARE, NEEDY, OWNER, GREEDY, FLAG};
    int count = 0;
    int known = self->model.count;
    int next_serial = known;
    for (vy_iter it = vy_query_iter(self->world, &mixed_All); vy_iter_next(&it);) {
        for (uint32_t row = 0; row < it.span.count; row++) {
            if (below(self, 8)) continue;
            operation op = draw(self, verbs[below(self, 8)]);
            op.kind = kinds[below(self, op.verb == SET ? 7 : 8)];
            if (op.other != NOBODY && !self->model.entities[op.other].id) op.other = NOBODY;
            if (count && below(self, 4) == 0) op.target = self->orders.of[givers[below(self, count)]].target % known;
            if (op.verb == SPAWN) op.target = next_serial++;
            op.chain = below(self, 2) ? (unsigned)below(self, 1 << (6 + 6 * below(self, 4))) : 0;
            givers[count] = mixed_Id_columns_of(it.span).serial[row];
            self->orders.of[givers[count++]] = op;
        }
    }
    self->model.count = next_serial;
    return count;
}

static void learn_ids(trial *self, int first_new) {
    for (vy_iter it = vy_query_iter(self->world, &mixed_All); vy_iter_next(&it);) {
        for (uint32_t row = 0; row < it.span.count; row++) {
            int serial = mixed_Id_columns_of(it.span).serial[row];
            int made = self->model.entities[serial].made;
            if (serial >= first_new) self->model.entities[serial].id = it.span.entities[row];
            if (made >= first_new && !self->model.entities[made].alive)
                self->model.entities[made].id = mixed_Maker_columns_of(it.span).made[row];
        }
    }
}

/* Call it after a step, while the model still stands as the index saw the world. Serials follow the order of creation.
 */
static void check_index(const trial *self, int known) {
    for (int number = DEFAULT_NUMBER - 1; number < DEFAULT_NUMBER + 3; number++) {
        vy_found found = mixed_ByNumber_find(mixed_ByNumber_of(self->world), number);
        uint32_t met = 0;
        for (const model_entity *each = self->model.entities; each < self->model.entities + known; each++) {
            bool held = each->alive && each->has & 1U << SHARED && !(each->has & 1U << RARE);
            if (held && each->number[SHARED] == number) REQUIRE(met < found.count && found.entities[met++] == each->id);
        }
        REQUIRE(met == found.count);
    }
}

static void give_input(void *user, vy_world *world, vy_tick tick) {
    trial *self = user;
    if (self->input) REQUIRE(tick == self->ticks && mixed_Switch_set(world, self->input) == VY_OK);
    self->input = NULL;
}

static void step(trial *self) {
    static int givers[MOST_SERIALS];
    int first_new = self->model.count;
    int count = give_orders(self, givers);
    if (self->model.count % 3 == 0) { /* a tick in which the phase is stopped, which changes no entity */
        self->input = &(mixed_Switch){.stopped = true};
        REQUIRE(vy_world_run_tick(self->world) == VY_OK);
        self->ticks++;
    }
    self->model.resting = self->model.tick % 4 == 3;
    self->input = &(mixed_Switch){.resting = self->model.resting};
    vy_status status = vy_world_step(self->world);

    check_index(self, first_new);
    model_work(&self->model);
    self->model.newborn = self->model.count - first_new;
    vy_status expected = VY_OK;
    for (int k = 0; k < count; k++) {
        operation op = self->orders.of[givers[k]];
        if (model_apply(&self->model, op) == VY_ERROR_CYCLE) expected = VY_ERROR_CYCLE;
        if (op.verb == SPAWN) {
            self->model.entities[givers[k]].made = op.target;
            model_apply(&self->model, (operation){.verb = REPARENT, .target = op.target, .other = op.other});
        }
        while (op.chain) {
            op = follow_up(op);
            model_apply(&self->model, op);
        }
    }
    self->model.newborn = 0;
    model_draw(&self->model);
    REQUIRE(status == expected);
    learn_ids(self, first_new);

    expect_report(self, 0, 0, (int)self->model.tick);
    for (int k = 0; k < count; k++) {
        operation *op = &self->orders.of[givers[k]];
        vy_entity sender = self->model.entities[givers[k]].id, target = self->model.entities[op->target].id;
        expect_report(self, sender, target, op->number)->target_is_gone = !target;
        op->verb = IDLE;
    }
    self->model.tick++;
    self->ticks++;
}

static trial *begin(uint32_t seed, uint32_t threads, bool counted) {
    trial *self = calloc(1, sizeof *self);
    REQUIRE(self);
    self->seed = seed;
    self->orders.model = &self->model;
    vy_world_options options = {.threads = threads, .before_tick = give_input, .tick_user = self};
    if (counted) options.allocator = test_allocator(&self->heap);
    REQUIRE(vy_world_create(&mixed_schema, &options, &self->world) == VY_OK);
    mixed_Orders_bind(self->world, &self->orders);
    mixed_Ledger_bind(self->world, &self->ledger);
    direct(self, draw(self, SPAWN));
    return self;
}

static void end(trial *self) {
    vy_world_destroy(self->world);
    CU_ASSERT(!memcmp(&self->ledger, &(mixed_Ledger){.handles = self->ledger.handles}, sizeof self->ledger));
    CU_ASSERT_EQUAL(self->heap.live_blocks, 0);
    free(self);
}

/* Takes back a step in which nobody has orders, and so must leave no trace of it but new handles. */
static void step_and_roll_back(trial *self) {
    vy_snapshot *saved = NULL;
    REQUIRE(vy_snapshot_take(self->world, NULL, &saved) == VY_OK);
    REQUIRE(vy_query_remove(self->world, &mixed_Flagged, &mixed_Owner_component) == VY_OK);
    REQUIRE(vy_query_remove(self->world, &mixed_All, &mixed_Flat_component) == VY_OK);
    REQUIRE(vy_world_step(self->world) == VY_OK && vy_snapshot_restore(self->world, NULL, saved) == VY_OK);
    for (const model_entity *each = self->model.entities; each < self->model.entities + self->model.count; each++)
        self->model.handles += each->alive && each->has & 1U << OWNER;
    self->furthest = self->ticks + 1;
    vy_snapshot_destroy(saved);
}

static uint64_t play(uint32_t seed, uint32_t threads, int crowd, int moves) {
    trial *self = begin(seed, threads, seed % 2);
    for (int k = 0; crowd && k < 4; k++) {
        operation op = draw(self, SPAWN_MANY);
        op.other = crowd / 4;
        direct(self, op);
    }
    for (int move = 0; move < moves && self->model.count < MOST_SERIALS - SPARE_SERIALS; move++) {
        int choice = below(self, 10);
        if (choice == 0) step(self);
        if (choice == 1) deferred(self);
        if (choice == 2 && below(self, 4) == 0) step_and_roll_back(self);
        if (choice == 3 && below(self, 4) == 0) frame_alone(self);
        if (choice == 4 && below(self, 2) == 0) drain(self, (vy_tick)below(self, (int)self->ticks + 2));
        if (choice == 5 && below(self, 4) == 0) {
            REQUIRE(mixed_Report_send(self->world, 0, &(mixed_Report){move}) == VY_OK);
            expect_report(self, 0, 0, move);
        }
        if (choice > 1) direct(self, draw(self, some_verb(self)));
        if (!crowd || choice == 0) agree(self);
    }
    agree(self);
    drain(self, VY_ANY_TICK);
    uint64_t hash = vy_world_hash(self->world);
    end(self);
    return hash;
}

static void small_worlds_agree_after_every_operation(void) {
    for (uint32_t seed = 0; seed < 40; seed++) play(seed, 1, 0, 250);
}

static void crowded_worlds_agree_on_any_number_of_threads(void) {
    for (uint32_t seed = 100; seed < 103; seed++) CU_ASSERT_EQUAL(play(seed, 1, 5000, 150), play(seed, 5, 5000, 150));
}

/* Each operation is tried with its first allocation failing, then its second, and so on until it succeeds. */
static void a_call_that_runs_out_of_memory_changes_nothing(void) {
    size_t refusals = 0;
    for (uint32_t seed = 200; seed < 215; seed++) {
        trial *self = begin(seed, 1, true);
        for (int move = 0; move < 120; move++) {
            operation op = draw(self, some_verb(self));
            bool entity_by_entity = op.other > 1 || (op.give | op.take) >> LOOSE;
            if (op.verb == ASSIGN_QUERY && entity_by_entity) continue;
            vy_status status = VY_ERROR_MEMORY;
            for (size_t call = 1; status == VY_ERROR_MEMORY; call++) {
                agree(self);
                self->heap.fail_at = self->heap.calls + call;
                status = perform(self, op);
                refusals += status == VY_ERROR_MEMORY;
            }
            self->heap.fail_at = 0;
            REQUIRE(status == model_apply(&self->model, op));
        }
        end(self);
    }
    CU_ASSERT(refusals > 1000);
}

/* Commands may be dropped, so the model cannot follow; but the world must stay in step with its own hooks. */
static void check_integrity(const trial *self) {
    REQUIRE_SOUND(self->world);
    int64_t loose = 0;
    uint32_t count = 0;
    for (vy_iter it = vy_query_iter(self->world, &mixed_All); vy_iter_next(&it); count += it.span.count) {
        for (uint32_t row = 0; row < it.span.count; row++) {
            vy_entity entity = it.span.entities[row];
            mixed_Id id;
            REQUIRE(mixed_Id_get(self->world, entity, &id) == VY_OK);
            REQUIRE(id.serial == mixed_Id_columns_of(it.span).serial[row]);
            REQUIRE(!vy_parent(self->world, entity) || vy_alive(self->world, vy_parent(self->world, entity)));
            if (mixed_Loose_has(self->world, entity)) loose += (int64_t)entity;
        }
        REQUIRE(it.span.offset == count);
    }
    REQUIRE(loose == self->ledger.held[LOOSE]);
}

static void a_step_that_runs_out_of_memory_leaves_a_sound_world(void) {
    static int givers[MOST_SERIALS];
    bool failed = true;
    size_t call = 1;
    for (; failed; call++) {
        trial *self = begin(300, 2, true);
        for (int k = 0; k < 25; k++) direct(self, draw(self, SPAWN_MANY));
        give_orders(self, givers);
        self->heap.keep_failing = call % 2;
        self->heap.fail_at = self->heap.calls + call;
        vy_status status = vy_world_step(self->world);
        failed = self->heap.failures > 0;
        CU_ASSERT_EQUAL(status == VY_ERROR_MEMORY, failed);
        check_integrity(self);
        self->heap.fail_at = 0;
        memset(self->orders.of, 0, sizeof self->orders.of);
        CU_ASSERT_EQUAL(vy_world_step(self->world), VY_OK);
        check_integrity(self);
        end(self);
    }
    CU_ASSERT(call > 20);
}

static void a_world_that_cannot_be_made_leaks_nothing(void) {
    vy_status status = VY_ERROR_MEMORY;
    for (size_t call = 1; status == VY_ERROR_MEMORY; call++) {
        test_heap heap = {.fail_at = call};
        vy_world *world = NULL;
        status = vy_world_create(&mixed_schema, &(vy_world_options){3, .allocator = test_allocator(&heap)}, &world);
        CU_ASSERT_EQUAL(status == VY_OK, heap.failures == 0);
        CU_ASSERT_EQUAL(status == VY_OK, world != NULL);
        vy_world_destroy(world);
        CU_ASSERT_EQUAL(heap.live_blocks, 0);
    }
}

TEST_MAIN(TEST(small_worlds_agree_after_every_operation), TEST(crowded_worlds_agree_on_any_number_of_threads),
          TEST(a_call_that_runs_out_of_memory_changes_nothing),
          TEST(a_step_that_runs_out_of_memory_leaves_a_sound_world), TEST(a_world_that_cannot_be_made_leaks_nothing))
