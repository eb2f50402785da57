/* vy_print and vy_why, against what systems really do. */
#include "asked/systems.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "one_world.h"

static const char *const NAMES[] = {"Think", "Burn", "Strike", "Hear", "Notice", "Wake", "Deep"};
enum { THINK, BURN, STRIKE, HEAR, NOTICE, WAKE, DEEP, MARKERS };

static char text[4096];
static bool asks_inside;
static int refusals_inside;

static uint32_t mark(int system, vy_entity entity) {
    if (asks_inside) refusals_inside += !vy_why_to(world, NAMES[system], entity, text, sizeof text);
    return 1U << system;
}

// clang-format off
ASKED_SYSTEM(Think) { out->mark.seen |= mark(THINK, in->entity); }
ASKED_SYSTEM(Burn) { out->mark.seen |= mark(BURN, in->entity); }
ASKED_SYSTEM(Strike) { out->mark.seen |= mark(STRIKE, in->entity); }
ASKED_SYSTEM(Hear) { out->mark.seen |= mark(HEAR, in->entity); }
ASKED_SYSTEM(Notice) { out->mark.seen |= mark(NOTICE, in->entity); }
ASKED_SYSTEM(Wake) { out->mark.seen |= mark(WAKE, in->entity); }
ASKED_SYSTEM(Deep) { out->mark.seen |= mark(DEEP, in->entity); }
ASKED_SYSTEM(Slow) {}
ASKED_SYSTEM(Count) {}
ASKED_SYSTEM(Greet) {}
// clang-format on

static void begin(void) {
    REQUIRE(vy_world_create(&asked_schema, &(vy_world_options){.threads = 1}, &world) == VY_OK);
}

static bool says(const char *expected) {
    if (strcmp(text, expected) != 0) printf("\nsaid: %s", text);
    return strcmp(text, expected) == 0;
}

static bool prints(vy_entity entity, const char *expected) {
    vy_print_to(world, entity, text, sizeof text);
    return says(expected);
}

static bool explains(const char *system, vy_entity entity, const char *expected) {
    bool runs = vy_why_to(world, system, entity, text, sizeof text);
    return says(expected) && runs == (strstr(expected, " runs for ") == strchr(expected, ' '));
}

static void an_entity_prints_with_enums_by_name(void) {
    begin();
    step(2);
    vy_entity parent = spawn(VY_COMPONENTS(VY_DEFAULT(asked_Frozen)));
    asked_Monster value = {.mood = asked_Mood_Angry, .name = "\xe9\xac\xbc \"1\"\x1b", .at = {0.1F, -INFINITY}};
    value.prey = parent, value.debt = INT64_MIN, value.side = 200, value.row[31] = 9;
    value.bag.count = 2, value.bag.items[1] = (asked_Item){(asked_Mood)7, 2.5};
    vy_entity child = spawn(VY_COMPONENTS({&asked_Monster_component, &value}, VY_WITH(asked_Burning, .heat = -3)));
    REQUIRE(vy_set_parent(world, child, parent) == VY_OK);
    CU_ASSERT(prints(child,
                     "entity 1v1 (4294967297)\n  parent: 0v1\n  Burning { heat: -3, due: 0 }\n  Mark { seen: 0 }\n"
                     "  Monster { mood: Angry, name: \"\xe9\xac\xbc \\\"1\\\"\\x1b\", at: (0.1, -inf), prey: 0v1, "
                     "debt: -9223372036854775808, bag: [{ kind: Calm, weight: 0 }, { kind: 7 (no Mood), weight: "
                     "2.5 }], luck: none, row: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, "
                     "0, 0, 0, 0, 0, 0, 0, 0, 0, 9, and 8 more], side: 200 } since tick 2\n"));
    CU_ASSERT(prints(parent, "entity 0v1 (4294967296)\n  children: 1v1\n  Frozen\n  Mark { seen: 0 }\n"));
    CU_ASSERT(prints(0, "the scene\n  Game { mode: Playing, level: -1 }\n"));

    char whole[sizeof text];
    vy_print_to(world, child, whole, sizeof whole);
    for (size_t size = 1; size < strlen(whole); size++) {
        memset(text, '#', sizeof text);
        vy_print_to(world, child, text, size);
        size_t length = strlen(text);
        REQUIRE(text[size] == '#' && length + 3 >= size && memcmp(text, whole, length) == 0);
        REQUIRE((whole[length] & 0xc0) != 0x80);
    }
    vy_print_to(world, child, NULL, 0);

    REQUIRE(vy_destroy(world, child) == VY_OK && vy_defer_begin(world) == VY_OK);
    CU_ASSERT(prints(child, "entity 1v1 (4294967297) was destroyed\n"));
    CU_ASSERT(prints(spawn(VY_NO_COMPONENTS), "entity 1v2 (8589934593) waits for the flush that will spawn it\n"));
    CU_ASSERT(prints(child + 5, "entity 6v1 (4294967302) is no entity of this world\n"));
    REQUIRE(vy_defer_end(world) == VY_OK);
    vy_world_destroy(world);
}

static void every_obstacle_is_named(void) {
    begin();
    vy_entity still = spawn(VY_COMPONENTS(VY_DEFAULT(asked_Frozen), VY_WITH(asked_Clock, .due = 9)));
    vy_entity fine =
        spawn(VY_COMPONENTS(VY_DEFAULT(asked_Monster), VY_DEFAULT(asked_Velocity), VY_WITH(asked_Burning, .due = 4)));
    step(1);
    CU_ASSERT(explains("Think", still,
                       "Think skips 0v1: it lacks Monster and Velocity; it has Frozen, which the system excludes\n"));
    CU_ASSERT(explains("asked_Think", fine, "Think runs for 1v1: it has Monster and Velocity\n"));
    CU_ASSERT(explains("Strike", still,
                       "Strike skips 0v1: its timer Clock.due is due in 8 ticks, at the phase's own tick 9\n"));
    CU_ASSERT(
        explains("Burn", fine, "Burn skips 1v1: its timer Burning.due is due in 3 ticks, at the phase's own tick 4\n"));
    CU_ASSERT(explains("Hear", still, "Hear skips 0v1: no Ring event waits for it so far\n"));
    CU_ASSERT(explains("Deep", fine, "Deep skips 1v1: the system runs only while Game.level != -1, and that is -1\n"));
    CU_ASSERT(explains("Slow", fine, "Slow runs for 1v1: it has Monster; its turn comes every 3 ticks\n"));
    CU_ASSERT(explains("Count", fine, "Count skips 1v1: the system runs once for the whole world\n"));
    CU_ASSERT(explains(NULL, 0, "Count runs for the scene: the system runs once for the whole world\n"));
    CU_ASSERT(
        explains("Greet", fine, "Greet skips 1v1: the system is a hook, which runs only when Monster is added\n"));
    CU_ASSERT(explains("Thnik", fine, "asked has no system named `Thnik`; did you mean `Think`?\n"));
    REQUIRE(asked_Game_set(world, &(asked_Game){.mode = asked_Mode_Menu}) == VY_OK);
    CU_ASSERT(explains("Think", fine,
                       "Think skips 1v1: the phase Sim runs only while Game.mode == Playing, and that is Menu\n"));
    vy_world_destroy(world);
}

static void change_at_random(vy_entity entity, uint32_t dice) {
    const vy_component *const components[] = {&asked_Monster_component, &asked_Velocity_component,
                                              &asked_Frozen_component, &asked_Burning_component,
                                              &asked_Clock_component};
    const vy_component *component = components[dice / 8 % 5];
    vy_tick due = vy_world_tick(world) / 2 + dice / 64 % 40;
    switch (dice % 8) {
    case 0:
    case 1: vy_component_add(world, entity, component, NULL); break;
    case 2: vy_component_remove(world, entity, component); break;
    case 3: asked_Ring_send(world, entity, &(asked_Ring){0}); break;
    case 4: asked_Clock_set(world, entity, &(asked_Clock){.due = due}); break;
    case 5: asked_Burning_set(world, entity, &(asked_Burning){.due = due}); break;
    case 6: asked_Velocity_set(world, entity, NULL); break;
    default:
        asked_Game_set(world,
                       &(asked_Game){dice / 8 % 4 ? asked_Mode_Playing : asked_Mode_Menu, (int8_t)(dice / 32 % 3 - 1)});
    }
}

static void it_foretells_what_the_next_tick_does_and_agrees_inside_bodies(void) {
    enum { COUNT = 24 };
    begin();
    REQUIRE(vy_spawn_many(world, VY_NO_COMPONENTS, COUNT, crowd) == VY_OK);
    uint32_t ever_ran = 0, ever_skipped = 0;
    uint64_t dice = 1;
    asks_inside = true;
    for (int tick = 0; tick < 400; tick++) {
        for (int k = 0; k < 4; k++) {
            dice = dice * 6364136223846793005U + 1442695040888963407U;
            change_at_random(crowd[(dice >> 56) % COUNT], (uint32_t)(dice >> 24));
        }
        uint32_t foretold[COUNT] = {0};
        for (int k = 0; k < COUNT; k++) asked_Mark_set(world, crowd[k], NULL);
        uint64_t hash = vy_world_hash(world);
        for (int k = 0; k < COUNT * MARKERS; k++)
            foretold[k % COUNT] |= (uint32_t)vy_why_to(world, NAMES[k / COUNT], crowd[k % COUNT], NULL, 0) << k / COUNT;
        REQUIRE(vy_world_hash(world) == hash);
        step(1);
        for (int k = 0; k < COUNT; k++) {
            REQUIRE(GET(asked_Mark, crowd[k]).seen == foretold[k]);
            ever_ran |= foretold[k];
            ever_skipped |= ~foretold[k];
        }
    }
    asks_inside = false;
    CU_ASSERT((ever_ran & ever_skipped) == (1U << MARKERS) - 1 && refusals_inside == 0);
    vy_world_destroy(world);
}

TEST_MAIN(TEST(an_entity_prints_with_enums_by_name), TEST(every_obstacle_is_named),
          TEST(it_foretells_what_the_next_tick_does_and_agrees_inside_bodies))
