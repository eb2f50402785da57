/* Ticks and frames apart, input before each tick, Cosmetic components and Outgoing events. */
#include <stdio.h>
#include <stdlib.h>

#include "played.h"
#include "played/systems.h"

#include "one_world.h"

enum { TICKS = 600, TOTAL = 1000000, TWICE = 7, SPEAKS = 1000, WINDOW = 8 };

PLAYED_SYSTEM(Shoot) {
    if (!in->pad.pressed) return;
    out->send_cue(out, in->entity, &(played_Cue){in->gun.number});
    if (in->gun.number == TWICE) out->send_cue(out, 0, &(played_Cue){in->gun.number});
}

PLAYED_SYSTEM(Speak) {
    if (!in->pad.pressed || in->gun.number % SPEAKS) return;
    char text[32];
    (void)snprintf(text, sizeof text, "gun %u", in->gun.number);
    vy_entity spark = out->spawn(out, VY_COMPONENTS(VY_DEFAULT(played_Spark)));
    out->send_line(out, spark, &(played_Line){text, spark});
}

PLAYED_SYSTEM(Hear) {
    out->gun.heard += in->cue.count;
}

PLAYED_SYSTEM(Count) {
    if (out->pad.pressed) out->send_cue(out, 0, &(played_Cue){TOTAL + out->pad.shots++});
    out->pad.pressed = false;
}

PLAYED_SYSTEM(Fade) {
    out->glow.seconds += in->dt;
    out->trail.frames++;
}

PLAYED_SYSTEM(Follow) {
    out->camera.frames++;
}

static bool is_pressed(vy_tick tick) {
    return tick % 6 == 2;
}

/* `user` points to the first tick whose input has not arrived, or is null. A missing input is guessed wrong. */
static void give_input(void *user, vy_world *ticking, vy_tick tick) {
    const vy_tick *known = user;
    REQUIRE(tick == vy_world_tick(ticking));
    played_Pad pad = GET(played_Pad, 0);
    pad.pressed = known && tick >= *known ? tick % 2 : is_pressed(tick);
    pad.paused = tick % 6 == 4;
    REQUIRE(played_Pad_set(ticking, &pad) == VY_OK);
}

static void begin(vy_world_options options, uint32_t guns) {
    if (!options.before_tick) options.before_tick = give_input;
    REQUIRE(vy_world_create(&played_schema, &options, &world) == VY_OK);
    for (uint32_t k = 0; k < guns; k++)
        crowd[k] =
            spawn(VY_COMPONENTS(VY_WITH(played_Gun, .number = k), VY_DEFAULT(played_Glow), VY_DEFAULT(played_Trail)));
}

static void each_press_acts_once_at_any_frame_rate(void) {
    begin((vy_world_options){.threads = 1}, 3);
    for (int k = 0; k < TICKS; k++) REQUIRE(vy_world_run_tick(world) == VY_OK);
    uint64_t hash = vy_world_hash(world);
    CU_ASSERT(GET(played_Camera, 0).frames == 0 && GET(played_Glow, crowd[0]).seconds == 0);
    REQUIRE(vy_world_run_frame(world, 2) == VY_OK);
    CU_ASSERT(GET(played_Camera, 0).frames == 1 && GET(played_Glow, crowd[0]).seconds == 2);
    CU_ASSERT(vy_world_tick(world) == TICKS && vy_world_lag(world) == 0 && vy_world_hash(world) == hash);
    CU_ASSERT_EQUAL(vy_world_run_frame(world, -1), VY_ERROR_ARGUMENT);
    vy_world_destroy(world);

    const uint32_t rates[] = {30, 60, 144};
    for (uint32_t k = 0; k < 3; k++) {
        begin((vy_world_options){.threads = k + 1}, 3);
        while (vy_world_tick(world) < TICKS) REQUIRE(vy_world_advance(world, 1.0 / rates[k]) == VY_OK);
        CU_ASSERT(GET(played_Pad, 0).shots == 100 && GET(played_Gun, crowd[2]).heard == 100);
        CU_ASSERT_EQUAL(GET(played_Camera, 0).frames, 10 * rates[k]);
        CU_ASSERT_EQUAL(vy_world_hash(world), hash);
        vy_world_destroy(world);
    }
}

static void meddle(void *user, vy_world *ticking, vy_tick tick) {
    vy_snapshot **snapshot = user;
    if (tick != 2) return;
    void *bytes = NULL;
    size_t size = 0;
    REQUIRE(vy_snapshot_take(ticking, NULL, snapshot) == VY_OK);
    REQUIRE(vy_world_encode(ticking, NULL, &bytes, &size, NULL) == VY_OK);
    CU_ASSERT_EQUAL(vy_snapshot_restore(ticking, NULL, *snapshot), VY_ERROR_BUSY);
    CU_ASSERT_EQUAL(vy_world_decode(ticking, bytes, size, NULL, NULL), VY_ERROR_BUSY);
    CU_ASSERT(vy_world_step(ticking) == VY_ERROR_BUSY && vy_world_run_tick(ticking) == VY_ERROR_BUSY);
    free(bytes);
    REQUIRE(vy_defer_begin(ticking) == VY_OK);
    spawn(VY_NO_COMPONENTS);
}

static void the_callback_may_save_but_not_move_time(void) {
    vy_snapshot *snapshot = NULL;
    begin((vy_world_options){.threads = 1, .before_tick = meddle, .tick_user = (void *)&snapshot}, 0);
    REQUIRE(vy_world_advance(world, 5 / 60.0) == VY_OK);
    uint64_t hash = vy_world_hash(world);
    CU_ASSERT_EQUAL(vy_world_entities(world), 1);
    REQUIRE(vy_snapshot_restore(world, NULL, snapshot) == VY_OK);
    CU_ASSERT(vy_world_tick(world) == 2 && vy_world_entities(world) == 0);
    step(3);
    CU_ASSERT_EQUAL(vy_world_hash(world), hash);
    vy_snapshot_destroy(snapshot);
    vy_world_destroy(world);
}

static void expect_cue(vy_tick tick, uint32_t number, vy_entity sender, vy_entity target) {
    played_Cue cue;
    vy_envelope envelope;
    REQUIRE(played_Cue_drain(world, tick + 1, &cue, &envelope));
    REQUIRE(cue.number == number && envelope.tick == tick && envelope.sender == sender && envelope.target == target);
}

static void events_come_in_order_with_their_senders(void) {
    begin((vy_world_options){.threads = 4}, CROWD);
    step(3);
    REQUIRE(played_Cue_send(world, 0, &(played_Cue){5}) == VY_OK);
    CU_ASSERT_FALSE(played_Cue_drain(world, 2, NULL, NULL));
    uint64_t hash = vy_world_hash(world);
    for (uint32_t k = 0; k < CROWD; k++) {
        expect_cue(2, k, crowd[k], crowd[k]);
        if (k == TWICE) expect_cue(2, k, crowd[k], 0);
    }
    expect_cue(2, TOTAL, 0, 0);
    expect_cue(3, 5, 0, 0);
    CU_ASSERT(!played_Cue_drain(world, VY_ANY_TICK, NULL, NULL) && vy_world_hash(world) == hash);

    REQUIRE(vy_world_collect_strings(world) == VY_OK);
    const char *const texts[] = {"gun 0", "gun 1000", "gun 2000", "gun 3000"};
    for (size_t k = 0; k < 4; k++) {
        played_Line line;
        vy_envelope envelope;
        REQUIRE(played_Line_drain(world, VY_ANY_TICK, &line, &envelope));
        CU_ASSERT_STRING_EQUAL(line.text, texts[k]);
        CU_ASSERT(envelope.sender == crowd[k * SPEAKS] && envelope.target == line.spark &&
                  played_Spark_has(world, line.spark));
    }
    vy_world_destroy(world);
}

/* Input arrives a few ticks late and in bursts, and each burst rolls the world back. */
static void confirmed_events_are_those_of_the_true_run(void) {
    vy_snapshot *snapshot = NULL;
    vy_tick known = 0;
    uint32_t confirmed = 0;
    begin((vy_world_options){.threads = 2, .tick_user = &known}, 2);
    REQUIRE(vy_snapshot_take(world, NULL, &snapshot) == VY_OK);
    for (vy_tick round = 0; known < TICKS; round++) {
        while (vy_world_tick(world) < known + WINDOW) REQUIRE(vy_world_run_tick(world) == VY_OK);
        vy_tick from = known;
        known += 1 + round * round % WINDOW;
        REQUIRE(vy_snapshot_restore(world, NULL, snapshot) == VY_OK);
        while (vy_world_tick(world) < known) REQUIRE(vy_world_run_tick(world) == VY_OK);
        REQUIRE(vy_snapshot_take(world, NULL, &snapshot) == VY_OK);
        step(2);
        for (vy_tick tick = from; tick < known; tick++) {
            if (!is_pressed(tick)) continue;
            expect_cue(tick, 0, crowd[0], crowd[0]);
            expect_cue(tick, 1, crowd[1], crowd[1]);
            expect_cue(tick, TOTAL + confirmed++, 0, 0);
        }
        REQUIRE(!played_Cue_drain(world, known, NULL, NULL));
    }
    CU_ASSERT(confirmed >= 100);
    vy_snapshot_destroy(snapshot);
    vy_world_destroy(world);
}

static void replayed_ticks_are_told_from_new_ones(void) {
    vy_snapshot *snapshot = NULL;
    void *bytes = NULL;
    size_t size = 0;
    vy_envelope envelope;
    begin((vy_world_options){.threads = 1}, 0);
    REQUIRE(played_Cue_send(world, 0, &(played_Cue){5}) == VY_OK);
    REQUIRE(vy_snapshot_take(world, NULL, &snapshot) == VY_OK);
    step(8);
    REQUIRE(vy_world_encode(world, NULL, &bytes, &size, NULL) == VY_OK);
    REQUIRE(vy_snapshot_restore(world, NULL, snapshot) == VY_OK);
    step(15);
    expect_cue(0, 5, 0, 0);
    CU_ASSERT(played_Cue_drain(world, VY_ANY_TICK, NULL, &envelope) && envelope.tick == 2 && envelope.replayed);
    CU_ASSERT(played_Cue_drain(world, VY_ANY_TICK, NULL, &envelope) && envelope.tick == 8 && !envelope.replayed);
    REQUIRE(vy_world_decode(world, bytes, size, NULL, NULL) == VY_OK);
    CU_ASSERT_FALSE(played_Cue_drain(world, VY_ANY_TICK, NULL, NULL));
    free(bytes);
    vy_snapshot_destroy(snapshot);
    vy_world_destroy(world);
}

static void only_the_newest_wait_if_nobody_drains(void) {
    test_heap heap = {0};
    begin((vy_world_options){.threads = 1, .allocator = test_allocator(&heap), .outgoing_limit = 4}, 0);
    step(TICKS / 2);
    size_t bytes = heap.live_bytes;
    step(10 * TICKS - TICKS / 2);
    CU_ASSERT_EQUAL(heap.live_bytes, bytes);
    for (uint32_t shot = 996; shot < 1000; shot++) expect_cue(6 * shot + 2, TOTAL + shot, 0, 0);
    CU_ASSERT_FALSE(played_Cue_drain(world, VY_ANY_TICK, NULL, NULL));
    vy_world_destroy(world);
}

TEST_MAIN(TEST(each_press_acts_once_at_any_frame_rate), TEST(the_callback_may_save_but_not_move_time),
          TEST(events_come_in_order_with_their_senders), TEST(confirmed_events_are_those_of_the_true_run),
          TEST(replayed_ticks_are_told_from_new_ones), TEST(only_the_newest_wait_if_nobody_drains))
