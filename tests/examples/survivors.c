/* examples/survivors, played by bots and by scripted keys. */
#include "bot.h"
#include "harness.h"
#include "rules/keys.h"
#include "rules/tiles.h"
#include "trial.h"

#include <stdio.h>

static const link_quality POOR_LINK = {.delay = 0.08F, .loss = 0.25F};
static const double RATES[PLAYERS] = {60, 60};

static survivors_Game game_of(const vy_world *world) {
    survivors_Game game = {0};
    REQUIRE(survivors_Game_get(world, &game) == VY_OK);
    return game;
}

static vy_entity first_of(const vy_world *world, const vy_query *query) {
    vy_entity entity = 0;
    REQUIRE(vy_query_in_order(world, query, 0, &entity, 1) == 1);
    return entity;
}

static void require_the_true_run(session_options options, double first_rate, double second_rate, vy_tick ticks) {
    static trial bots;
    options.data = SURVIVORS_DATA;
    options.worlds[0].threads = 1;
    options.worlds[1].threads = 4;
    REQUIRE(trial_run(&bots, options, (double[]){first_rate, second_rate}, ticks));
    CU_ASSERT(game_of(bots.unbroken).kills > 0);
    CU_ASSERT(bots.heard.of_kind[survivors_Sound_Pop] == game_of(bots.unbroken).kills);
    for (uint32_t player = 0; player < PLAYERS; player++) {
        const peer *each = &bots.session.peers[player];
        CU_ASSERT(each->rollbacks > 0 && bots.session.links[player].lost > 0);
        CU_ASSERT(vy_world_tick(each->world) == ticks);
        CU_ASSERT(vy_world_hash(each->world) == vy_world_hash(bots.unbroken));
        CU_ASSERT(each->heard.count == bots.heard.count && each->heard.digest == bots.heard.digest);
    }
    CU_ASSERT(trial_agrees(&bots));
    REQUIRE(vy_destroy(bots.unbroken, first_of(bots.unbroken, &survivors_Levers)) == VY_OK);
    CU_ASSERT(!trial_agrees(&bots));
    trial_close(&bots);
}

static void peers_end_on_the_hash_and_sounds_of_an_unbroken_run(void) {
    require_the_true_run((session_options){.lurkers = 40, .link = POOR_LINK}, 30, 144, 1500);
}

static void so_they_do_in_a_crowd_that_threads_share(void) {
    require_the_true_run((session_options){.lurkers = 9000, .link = POOR_LINK}, 144, 50, 50);
}

static void so_they_do_over_a_link_so_bad_that_they_wait(void) {
    require_the_true_run((session_options){.lurkers = 40, .link = {.delay = 0.7F, .loss = 0.8F}}, 60, 75, 400);
}

/* A session with two keyboards. */
typedef struct table {
    session session;
    keyboard keyboards[PLAYERS];
    vy_world *world; /* the first player's */
} table;

static uint32_t take_keys(void *user, const vy_world *world, uint32_t player) {
    (void)world;
    return keyboard_take(&((table *)user)->keyboards[player]);
}

static void play(table *self, vy_tick ticks) {
    REQUIRE(session_run(&self->session, RATES, vy_world_tick(self->world) + ticks));
}

static void tap(table *self, uint32_t key) {
    keyboard_press(&self->keyboards[0], key);
    keyboard_release(&self->keyboards[0], key);
    play(self, 2);
}

static void sit_down(table *self, uint32_t lurkers) {
    *self = (table){.world = NULL};
    REQUIRE(session_open(&self->session, &(session_options){.data = SURVIVORS_DATA,
                                                            .lurkers = lurkers,
                                                            .link = POOR_LINK,
                                                            .worlds = {{.threads = 1}, {.threads = 2}},
                                                            .controllers = {{take_keys, self}, {take_keys, self}}}));
    self->world = self->session.peers[0].world;
    play(self, 1);
    REQUIRE(game_of(self->world).mode == survivors_Mode_Menu);
    tap(self, KEY_START);
    REQUIRE(game_of(self->world).mode == survivors_Mode_Playing);
}

/* Some presses are let go in the frame that saw them, and others are held for several. Each is a click. */
static void each_press_acts_once_at_any_frame_rate(void) {
    enum { PRESSES = 100, GAP = 7 };
    static const double rates[] = {30, 60, 144};
    for (size_t k = 0; k < sizeof rates / sizeof *rates; k++) {
        static table self;
        sit_down(&self, 0);
        for (uint32_t frame = 0; frame < PRESSES * GAP; frame++) {
            if (frame % GAP == 0) keyboard_press(&self.keyboards[0], KEY_START);
            if (frame % GAP == frame / GAP % 4) keyboard_release(&self.keyboards[0], KEY_START);
            for (uint32_t player = 0; player < PLAYERS; player++)
                REQUIRE(session_frame(&self.session, player, 1 / rates[k], UINT32_MAX));
        }
        play(&self, 30);
        for (uint32_t player = 0; player < PLAYERS; player++)
            CU_ASSERT(self.session.peers[player].heard.of_kind[survivors_Sound_Click] == 1 + PRESSES);
        session_close(&self.session);
    }
}

static void play_a_fixed_dance(table *self) {
    for (uint32_t step = 0; step < 12; step++) {
        self->keyboards[0] = (keyboard){.down = 1U << step % 4, .pressed = KEY_DASH};
        self->keyboards[1] = (keyboard){.down = 8U >> step % 4};
        play(self, 25);
    }
}

static void a_save_plays_on_to_the_same_hash(void) {
    static table saved, loaded;
    const char *path = "survivors-test.snap";
    sit_down(&saved, 60);
    play_a_fixed_dance(&saved);
    REQUIRE(session_save(&saved.session, path));
    uint32_t kills = game_of(saved.world).kills;
    play_a_fixed_dance(&saved);
    CU_ASSERT(game_of(saved.world).kills > kills);

    sit_down(&loaded, 0);
    CU_ASSERT(!session_load(&loaded.session, "no-such.snap") && loaded.session.error.status == VY_ERROR_IO);
    for (int round = 0; round < 2; round++) { /* forwards in time, and then back */
        REQUIRE(session_load(&loaded.session, path));
        play_a_fixed_dance(&loaded);
        for (uint32_t player = 0; player < PLAYERS; player++)
            CU_ASSERT(vy_world_hash(loaded.session.peers[player].world) == vy_world_hash(saved.world));
    }
    CU_ASSERT(remove(path) == 0);
    session_close(&saved.session);
    session_close(&loaded.session);
}

/* Puts the first hero somewhere in both worlds, between two ticks that are confirmed. */
static void place_hero(table *self, float x, float y) {
    for (uint32_t player = 0; player < PLAYERS; player++) {
        vy_world *world = self->session.peers[player].world;
        REQUIRE(survivors_Body_set(world, hero_of(world, 0), &(survivors_Body){{x, y}, .radius = 0.42F}) == VY_OK);
    }
    play(self, 2);
}

static float walk_north_at_the_door(table *self) {
    place_hero(self, 24, 9);
    self->keyboards[0].down = KEY_UP;
    play(self, 40);
    self->keyboards[0].down = 0;
    survivors_Body body = {0};
    REQUIRE(survivors_Body_get(self->world, hero_of(self->world, 0), &body) == VY_OK);
    return body.position.y;
}

static void the_lever_opens_the_door(void) {
    static table self;
    static survivors_Map map;
    const vy_vec2 inside = {24, 4}, outside = {24, 10};
    sit_down(&self, 0);
    tap(&self, KEY_USE); /* out of reach */
    CU_ASSERT(walk_north_at_the_door(&self) > 8);
    REQUIRE(survivors_Map_get(self.world, &map) == VY_OK);
    CU_ASSERT(!in_sight(&map, outside, inside) && flow_at(&map, inside).y == 0);

    place_hero(&self, 24, 25.5F);
    tap(&self, KEY_USE);
    play(&self, 12);
    REQUIRE(survivors_Map_get(self.world, &map) == VY_OK);
    CU_ASSERT(in_sight(&map, outside, inside) && flow_at(&map, inside).y == 1);
    CU_ASSERT(walk_north_at_the_door(&self) < 7);
    CU_ASSERT(self.session.peers[1].heard.of_kind[survivors_Sound_Creak] == 1);
    session_close(&self.session);
}

static const char *name_of(const vy_world *world, vy_entity entity) {
    survivors_Item item = {0};
    REQUIRE(survivors_Item_get(world, entity, &item) == VY_OK);
    return item.name;
}

static void equipment_changes_places_with_the_bag(void) {
    static table self;
    sit_down(&self, 0);
    place_hero(&self, 24, 3);
    place_hero(&self, 26.5F, 4);
    tap(&self, KEY_BAG << 1);
    tap(&self, KEY_BAG);
    survivors_Bag bag = {0};
    survivors_Gear gear = {0};
    REQUIRE(survivors_Bag_get(self.world, hero_of(self.world, 0), &bag) == VY_OK && bag.items.count == 1);
    REQUIRE(survivors_Gear_get(self.world, hero_of(self.world, 0), &gear) == VY_OK);
    CU_ASSERT_STRING_EQUAL(name_of(self.world, gear.weapon), "lance");
    CU_ASSERT_STRING_EQUAL(name_of(self.world, gear.armour), "mail");
    CU_ASSERT_STRING_EQUAL(name_of(self.world, bag.items.items[0]), "bow");
    session_close(&self.session);
}

/* One world with no link, past the menu. */
static vy_world *start_alone(table *self) {
    sit_down(self, 0);
    vy_world *world = NULL;
    REQUIRE(session_new_world(&self->session, &(vy_world_options){.threads = 1}, &world));
    REQUIRE(vy_world_step(world) == VY_OK);
    survivors_Game game = game_of(world);
    game.mode = survivors_Mode_Playing;
    REQUIRE(survivors_Game_set(world, &game) == VY_OK);
    return world;
}

/* The shot flies along y = 10. The second body is missed, and the last is one more than it can pierce. */
static void a_shot_pierces_bodies_of_any_size_once_each(void) {
    static table self;
    static const survivors_Body bodies[] = {{{4, 10}, .radius = 0.1F},
                                            {{6, 10.7F}, .radius = 0.3F},
                                            {{9, 11.4F}, .radius = 1.5F},
                                            {{12, 10}, .radius = 0.1F},
                                            {{13, 10}, .radius = 0.3F}};
    static const float left[] = {7, 10, 7, 7, 10};
    vy_world *world = start_alone(&self);
    vy_entity monsters[5], shot = 0;
    for (int k = 0; k < 5; k++) {
        vy_components parts = VY_COMPONENTS({&survivors_Body_component, &bodies[k]}, VY_WITH(survivors_Health, 10),
                                            VY_WITH(survivors_Monster, .speed = 0));
        REQUIRE(vy_spawn(world, parts, &monsters[k]) == VY_OK);
    }
    vy_components parts = VY_COMPONENTS(VY_WITH(survivors_Body, {2, 10}, {50, 0}, 0.05F),
                                        VY_WITH(survivors_Shot, .damage = 3, .pierce = 3));
    REQUIRE(vy_spawn(world, parts, &shot) == VY_OK);
    for (int tick = 0; tick < 15; tick++) REQUIRE(vy_world_step(world) == VY_OK);
    CU_ASSERT(!vy_alive(world, shot));
    for (int k = 0; k < 5; k++) {
        survivors_Health health = {0};
        CU_ASSERT(survivors_Health_get(world, monsters[k], &health) == VY_OK && health.points == left[k]);
    }
    vy_world_destroy(world);
    session_close(&self.session);
}

static void buffs_stack(void) {
    static table self;
    vy_world *world = start_alone(&self);
    vy_components charm = VY_COMPONENTS(VY_WITH(survivors_Body, {23, 16}, .radius = 0.3F), VY_DEFAULT(survivors_Item),
                                        VY_WITH(survivors_Charm, survivors_Boon_Fury));
    REQUIRE(vy_spawn_many(world, charm, 3, NULL) == VY_OK && vy_world_step(world) == VY_OK);
    survivors_Buffs buffs = {0};
    REQUIRE(survivors_Buffs_get(world, hero_of(world, 0), &buffs) == VY_OK);
    CU_ASSERT(buffs.active.count == 1 && buffs.active.items[0].boon == survivors_Boon_Fury);
    CU_ASSERT(buffs.active.items[0].stacks == 3);
    vy_world_destroy(world);
    session_close(&self.session);
}

static void heroes_who_stand_still_lose_and_can_start_again(void) {
    static table self;
    sit_down(&self, 400);
    uint32_t entities = vy_world_entities(self.world);
    for (int second = 0; second < 60 && game_of(self.world).mode == survivors_Mode_Playing; second++) play(&self, 60);
    REQUIRE(game_of(self.world).mode == survivors_Mode_Lost);
    tap(&self, KEY_START);
    CU_ASSERT(game_of(self.world).mode == survivors_Mode_Menu && game_of(self.world).kills == 0);
    CU_ASSERT(vy_query_count(self.world, &survivors_Monsters) == 400);
    CU_ASSERT(vy_query_count(self.world, &survivors_Heroes) == PLAYERS && vy_world_entities(self.world) <= entities);
    session_close(&self.session);
}

TEST_MAIN(TEST(peers_end_on_the_hash_and_sounds_of_an_unbroken_run), TEST(so_they_do_in_a_crowd_that_threads_share),
          TEST(so_they_do_over_a_link_so_bad_that_they_wait), TEST(each_press_acts_once_at_any_frame_rate),
          TEST(a_save_plays_on_to_the_same_hash), TEST(the_lever_opens_the_door),
          TEST(equipment_changes_places_with_the_bag), TEST(a_shot_pierces_bodies_of_any_size_once_each),
          TEST(buffs_stack), TEST(heroes_who_stand_still_lose_and_can_start_again))
