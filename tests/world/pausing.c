/* `while`: what is off does not run, and a stopped phase carries on as if no time had passed. */
#include <stdlib.h>

#include "paused.h"
#include "paused/systems.h"

#include "one_world.h"

#define SEEN GET(paused_Seen, 0)
#define LAMP GET(paused_Lamp, lamp)
#define SET_GAME(field, value)                           \
    do {                                                 \
        paused_Game game = GET(paused_Game, 0);          \
        game.field = (value);                            \
        REQUIRE(paused_Game_set(world, &game) == VY_OK); \
    } while (0)

enum { FUSE = 10 };

PAUSED_SYSTEM(Poll) {
    out->seen.input = (int32_t)in->tick + 1;
    if ((int32_t)in->tick == in->game.menu_at) out->game.mode = paused_Mode_Menu;
}

PAUSED_SYSTEM(Count) {
    out->seen.sim = (int32_t)in->tick + 1;
    out->seen.sim_time = in->time;
}

PAUSED_SYSTEM(Arm) {
    out->bomb.due = in->tick + FUSE;
}

PAUSED_SYSTEM(Age) {
    out->bomb.lived = in->bomb.age;
}

PAUSED_SYSTEM(Fire) {
    out->bomb.fired = (int32_t)in->tick;
    out->bomb.due = UINT32_MAX;
}

PAUSED_SYSTEM(Kicked) {
    out->lamp.kicked++;
}

PAUSED_SYSTEM(Crawl) {
    out->seen.slow = (int32_t)in->tick + 1;
}

PAUSED_SYSTEM(Shown) {
    out->seen.shown = (int32_t)in->tick + 1;
    out->seen.shown_time = in->time;
    out->seen.shown_dt = in->dt;
}

PAUSED_SYSTEM(Blink) {
    out->seen.blinked_dt = in->dt;
}

PAUSED_SYSTEM(Charge) {
    out->lamp.sum = 1;
}

PAUSED_SYSTEM(Glow) {
    out->lamp.glow += in->lamp.sum;
}

PAUSED_SYSTEM(Start) {
    out->lamp.started++;
}

PAUSED_SYSTEM(Hear) {
    out->lamp.heard += (int32_t)in->ring.count;
}

PAUSED_SYSTEM(Notice) {
    out->lamp.noticed++;
}

PAUSED_SYSTEM(Total) {
    out->seen.total = 1;
}

PAUSED_SYSTEM(Odd) {
    out->seen.odd++;
}

PAUSED_SYSTEM(Low) {
    out->seen.low++;
}

static void begin(vy_world_options options) {
    REQUIRE(vy_world_create(&paused_schema, &options, &world) == VY_OK);
}

static void time_stands_still_in_a_stopped_phase(void) {
    begin((vy_world_options){.threads = 1});
    vy_entity early = spawn(VY_COMPONENTS(VY_DEFAULT(paused_Bomb)));
    step(6);
    SET_GAME(mode, paused_Mode_Menu);
    step(15);
    vy_entity late = spawn(VY_COMPONENTS(VY_DEFAULT(paused_Bomb)));
    vy_entity lamp = spawn(VY_COMPONENTS(VY_DEFAULT(paused_Lamp), VY_DEFAULT(paused_Kick)));
    step(15);
    CU_ASSERT(vy_world_tick(world) == 36 && SEEN.input == 36 && SEEN.sim == 6 && SEEN.slow == 2 && SEEN.shown == 6);
    CU_ASSERT(GET(paused_Bomb, early).fired == -1 && LAMP.kicked == 0 && LAMP.glow == 15);
    SET_GAME(mode, paused_Mode_Playing);
    step(12);
    CU_ASSERT(SEEN.sim == 18 && SEEN.sim_time == 17 / 60.0 && SEEN.slow == 6 && SEEN.shown == 18);
    CU_ASSERT_DOUBLE_EQUAL(SEEN.shown_time, 17 / 60.0, 1e-9);
    CU_ASSERT(GET(paused_Bomb, early).fired == FUSE && GET(paused_Bomb, early).lived == 17 / 60.0);
    CU_ASSERT(GET(paused_Bomb, late).fired == 6 + FUSE && GET(paused_Bomb, late).lived == 11 / 60.0);
    CU_ASSERT_EQUAL(LAMP.kicked, 1);
    vy_world_destroy(world);
}

static void a_change_within_a_tick_counts_from_the_next(void) {
    begin((vy_world_options){.threads = 1});
    SET_GAME(menu_at, 3);
    REQUIRE(vy_world_advance(world, 10 / 60.0) == VY_OK);
    CU_ASSERT(SEEN.input == 10 && SEEN.sim == 4 && SEEN.shown == 0);
    vy_world_destroy(world);
}

static void a_system_that_was_off_catches_up(void) {
    begin((vy_world_options){.threads = 3});
    REQUIRE(vy_spawn_many(world, VY_COMPONENTS(VY_DEFAULT(paused_Lamp)), CROWD, crowd) == VY_OK);
    step(2);
    SET_GAME(lit, false);
    vy_entity lamp = spawn(VY_COMPONENTS(VY_DEFAULT(paused_Lamp), VY_DEFAULT(paused_Dial)));
    for (int k = 0; k < 6; k++) {
        REQUIRE(paused_Ring_send(world, lamp, NULL) == VY_OK);
        step(1);
    }
    CU_ASSERT(!LAMP.started && !LAMP.heard && !LAMP.noticed && !LAMP.glow);
    CU_ASSERT(SEEN.total == CROWD && vy_space_count(paused_Near_of(world)) == CROWD);
    SET_GAME(lit, true);
    step(2);
    CU_ASSERT(LAMP.started == 1 && LAMP.heard == 6 && LAMP.noticed == 1 && LAMP.glow == 2);
    CU_ASSERT(SEEN.total == CROWD + 1 && vy_space_count(paused_Near_of(world)) == CROWD + 1);
    CU_ASSERT_EQUAL(GET(paused_Lamp, crowd[CROWD - 1]).glow, 4);
    CU_ASSERT_DOUBLE_EQUAL(SEEN.blinked_dt, 2 / 60.0, 1e-6);
    vy_world_destroy(world);
}

static void integers_are_compared_at_their_own_width(void) {
    begin((vy_world_options){.threads = 1});
    step(3);
    SET_GAME(level, -1);
    SET_GAME(wide, -4294967296);
    step(2);
    CU_ASSERT(SEEN.odd == 2 && SEEN.low == 3);
    vy_world_destroy(world);
}

static void pause_now_and_then(void *user, vy_world *ticking, vy_tick tick) {
    (void)user, (void)ticking;
    if (tick % 7 == 0) SET_GAME(mode, tick % 3 ? paused_Mode_Playing : paused_Mode_Menu);
    if (tick % 5 == 0) spawn(VY_COMPONENTS(VY_DEFAULT(paused_Bomb), VY_DEFAULT(paused_Lamp), VY_DEFAULT(paused_Kick)));
}

static void snapshots_keep_the_ticks_that_were_missed(void) {
    const vy_world_options options = {.threads = 2, .before_tick = pause_now_and_then};
    vy_snapshot *snapshot = NULL;
    void *bytes = NULL;
    size_t size = 0;
    begin(options);
    step(25);
    REQUIRE(vy_snapshot_take(world, NULL, &snapshot) == VY_OK);
    REQUIRE(vy_world_encode(world, NULL, &bytes, &size, NULL) == VY_OK);
    step(50);
    uint64_t hash = vy_world_hash(world);
    REQUIRE(vy_snapshot_restore(world, NULL, snapshot) == VY_OK);
    step(50);
    CU_ASSERT_EQUAL(vy_world_hash(world), hash);
    vy_world_destroy(world);
    begin(options);
    REQUIRE(vy_world_decode(world, bytes, size, NULL, NULL) == VY_OK);
    step(50);
    CU_ASSERT_EQUAL(vy_world_hash(world), hash);
    free(bytes);
    vy_snapshot_destroy(snapshot);
    vy_world_destroy(world);
}

/* With no entity, and with what the systems saw wiped, only the missed ticks can differ. */
static uint64_t hash_after_a_tick(paused_Mode mode) {
    begin((vy_world_options){.threads = 1});
    SET_GAME(mode, mode);
    step(1);
    SET_GAME(mode, paused_Mode_Playing);
    REQUIRE(paused_Seen_set(world, &paused_Seen_defaults) == VY_OK);
    uint64_t hash = vy_world_hash(world);
    vy_world_destroy(world);
    return hash;
}

static void the_hash_has_the_ticks_that_fixed_phases_missed(void) {
    CU_ASSERT_NOT_EQUAL(hash_after_a_tick(paused_Mode_Playing), hash_after_a_tick(paused_Mode_Over));
    CU_ASSERT_EQUAL(hash_after_a_tick(paused_Mode_Menu), hash_after_a_tick(paused_Mode_Over));
}

TEST_MAIN(TEST(time_stands_still_in_a_stopped_phase), TEST(a_change_within_a_tick_counts_from_the_next),
          TEST(a_system_that_was_off_catches_up), TEST(integers_are_compared_at_their_own_width),
          TEST(snapshots_keep_the_ticks_that_were_missed), TEST(the_hash_has_the_ticks_that_fixed_phases_missed))
