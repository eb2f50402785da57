/* The trait `Requires`, against a table of who has what. */
#include <stdlib.h>

#include "needy/systems.h"

#include "one_world.h"

enum { HEALTH, TARGET, BRAIN, TEAM, FLAG, POLE, PURSE, TRADER, NAMED, HERO, VOICE, BARD, KINDS };
enum { FEW = 24 };

/* Each starts with its `value`, which is never 0 here. */
static const vy_component *const components[KINDS] = {
    &needy_Health_component, &needy_Target_component, &needy_Brain_component, &needy_Team_component,
    &needy_Flag_component,   &needy_Pole_component,   &needy_Purse_component, &needy_Trader_component,
    &needy_Named_component,  &needy_Hero_component,   &needy_Voice_component, &needy_Bard_component};
static const int32_t defaults[KINDS] = {100, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
static const uint32_t brings[KINDS] = {[TARGET] = 1 << HEALTH,
                                       [BRAIN] = 1 << TARGET | 1 << HEALTH,
                                       [FLAG] = 1 << TEAM | 1 << POLE,
                                       [POLE] = 1 << TEAM | 1 << FLAG,
                                       [TRADER] = 1 << PURSE | 1 << HEALTH,
                                       [HERO] = 1 << NAMED | 1 << TRADER | 1 << PURSE | 1 << HEALTH,
                                       [BARD] = 1 << VOICE};

struct needy_Diary {
    uint32_t songs, mute;
};

static struct needy_Diary diary;
static int32_t values[FEW][KINDS];

NEEDY_SYSTEM(Command) {
    if (!in->order.target) return;
    out->remove_health(out, in->order.target);
    if (in->order.brain) out->add_brain(out, in->order.target, &(needy_Brain){in->order.value});
    if (!in->order.brain) out->add_hero(out, in->order.target, &(needy_Hero){in->order.value});
}

NEEDY_SYSTEM(Sing) {
    out->diary->songs++;
    out->diary->mute += !in->has_voice;
}

static void begin(void) {
    vy_world_destroy(world);
    REQUIRE(vy_world_create(&needy_schema, &(vy_world_options){.threads = 1}, &world) == VY_OK);
    REQUIRE(needy_Diary_bind(world, &diary) == VY_OK);
    memset(values, 0, sizeof values);
    for (uint32_t k = 0; k < FEW; k++) crowd[k] = spawn(VY_NO_COMPONENTS);
}

static void model_add(int32_t *own, uint32_t kind, int32_t value) {
    own[kind] = value;
    for (uint32_t other = 0; other < KINDS; other++) {
        if (brings[kind] >> other & 1 && !own[other]) own[other] = defaults[other];
    }
}

static void check(void) {
    for (uint32_t k = 0; k < FEW; k++) {
        for (uint32_t kind = 0; kind < KINDS; kind++) {
            needy_Named found = {0};
            (void)vy_component_get(world, crowd[k], components[kind], &found);
            REQUIRE(found.value == values[k][kind]);
            if (kind == NAMED && found.value == defaults[NAMED]) CU_ASSERT_STRING_EQUAL(found.name, "nobody");
        }
    }
    REQUIRE_SOUND(world);
}

static void change_one(uint32_t key) {
    uint32_t k = vy_random_below(key, 0, FEW), kind = vy_random_below(key, 1, KINDS);
    uint32_t other = (kind + 1 + vy_random_below(key, 2, KINDS - 1)) % KINDS;
    needy_Named value = {20 + (int32_t)vy_random_below(key, 3, 3), "given"};
    vy_component_value both[] = {{components[kind], &value}, {components[other], &value}};
    uint32_t way = vy_random_below(key, 4, 8);
    if (way == 0) {
        REQUIRE(vy_destroy(world, crowd[k]) == VY_OK);
        crowd[k] = spawn((vy_components){both, 2});
        memset(values[k], 0, sizeof values[k]);
    } else if (way == 1) {
        REQUIRE(vy_assign(world, crowd[k], (vy_components){both, 2}) == VY_OK);
    } else if (way < 4) {
        REQUIRE(vy_component_add(world, crowd[k], components[kind], &value) == VY_OK);
    } else {
        REQUIRE(vy_component_remove(world, crowd[k], components[kind]) == VY_OK);
        values[k][kind] = 0;
    }
    if (way < 4) model_add(values[k], kind, value.value);
    if (way < 2) model_add(values[k], other, value.value);
}

static void command_one(uint32_t key) {
    uint32_t k = vy_random_below(key, 0, FEW);
    needy_Order order = {crowd[k], key % 2, 30};
    REQUIRE(needy_Order_set(world, &order) == VY_OK);
    step(1);
    values[k][HEALTH] = 0;
    model_add(values[k], order.brain ? BRAIN : HERO, order.value);
}

static void add_to_the_sick(uint32_t kind) {
    REQUIRE(vy_query_add(world, &needy_Sick, components[kind], &(needy_Named){40, "given"}) == VY_OK);
    for (uint32_t k = 0; k < FEW; k++) {
        if (values[k][HEALTH]) model_add(values[k], kind, 40);
    }
}

static void reload(void) {
    void *bytes = NULL;
    size_t size = 0;
    REQUIRE(vy_world_encode(world, NULL, &bytes, &size, NULL) == VY_OK);
    REQUIRE(vy_world_decode(world, bytes, size, NULL, NULL) == VY_OK);
    free(bytes);
}

static void what_is_lacking_comes_with_its_defaults(void) {
    begin();
    for (uint32_t round = 0, key = 0; round < 1500; round++) {
        if (round % 2) REQUIRE(vy_defer_begin(world) == VY_OK);
        for (uint32_t left = 12; left; left--) change_one(key++);
        if (round % 2) REQUIRE(vy_defer_end(world) == VY_OK);
        if (round % 3 == 0) command_one(round);
        if (round % 7 == 0) add_to_the_sick(round % KINDS);
        if (round % 50 == 0) reload();
        check();
    }
    CU_ASSERT(diary.songs > 100 && !diary.mute);
}

static void many_spawned_by_one_plan_all_get_it(void) {
    begin();
    REQUIRE(vy_defer_begin(world) == VY_OK);
    for (uint32_t k = 0; k < FEW; k++) {
        crowd[k] = spawn(VY_COMPONENTS(VY_WITH(needy_Brain, 50)));
        model_add(values[k], BRAIN, 50);
    }
    REQUIRE(vy_defer_end(world) == VY_OK);
    check();
}

static void a_renamed_component_brings_nothing_back(void) {
    begin();
    for (uint32_t key = 0; key < 600; key++) change_one(key);
    char *text = NULL;
    REQUIRE(vy_world_export(world, NULL, &text, NULL) == VY_OK);
    for (char *name = text; (name = strstr(name, "Hero"));) name[0] = 'S', name[1] = 't', name[2] = 'a', name[3] = 'r';
    REQUIRE(vy_world_import(world, text, strlen(text), NULL, NULL) == VY_OK);
    vy_json_free(text);
    check();
}

/* Renaming the sections that record the requirements makes it a save from before them. */
static void an_older_save_gains_what_is_now_required(void) {
    begin();
    step(1);
    for (uint32_t key = 0; key < 600; key++) change_one(key);
    char *text = NULL;
    REQUIRE(vy_world_export(world, NULL, &text, NULL) == VY_OK);
    for (char *name = text; (name = strstr(name, "requires("));) name[0] = 'x';
    for (char *name = text; (name = strstr(name, "ByPurse"));) name[0] = 'x';
    uint32_t songs = diary.songs, gained = 0, purses = 0;
    REQUIRE(vy_world_import(world, text, strlen(text), NULL, NULL) == VY_OK);
    vy_json_free(text);
    for (uint32_t k = 0; k < FEW; k++) {
        gained += values[k][HERO] && !values[k][PURSE];
        for (uint32_t kind = 0; kind < KINDS; kind++) {
            if (values[k][kind]) model_add(values[k], kind, values[k][kind]);
        }
        purses += values[k][PURSE] == defaults[PURSE];
    }
    check();
    CU_ASSERT_EQUAL(needy_ByPurse_find(needy_ByPurse_of(world), defaults[PURSE]).count, purses);
    CU_ASSERT(gained && diary.songs == songs);
    vy_world_destroy(world);
}

TEST_MAIN(TEST(what_is_lacking_comes_with_its_defaults), TEST(many_spawned_by_one_plan_all_get_it),
          TEST(a_renamed_component_brings_nothing_back), TEST(an_older_save_gains_what_is_now_required))
