/* `when changed` on other entities; and what tells entities and worlds apart. */
#include <stdlib.h>

#include "watched/systems.h"

#include "one_world.h"

WATCHED_SYSTEM(Move) {
    out->place.x++;
}

WATCHED_SYSTEM(Roll) {
    out->copy.seed = in->seed, out->copy.random = in->random;
}

WATCHED_SYSTEM(Inherit) {
    out->copy.of_parent = in->parent.place.x;
}

WATCHED_SYSTEM(Follow) {
    out->copy.of_target = in->at.place.x, out->copy.turns++;
}

WATCHED_SYSTEM(Ask) {
    out->copy.of_any = in->lookup_place(in, in->aim.at).x;
}

static void begin(uint64_t seed) {
    vy_world_destroy(world);
    REQUIRE(vy_world_create(&watched_schema, &(vy_world_options){.threads = 1, .seed = seed}, &world) == VY_OK);
}

static uint32_t place_of(vy_entity entity) {
    return entity && watched_Place_has(world, entity) ? GET(watched_Place, entity).x : 0;
}

enum { FEW = 8 };

static void change_one(uint32_t key) {
    vy_entity *entity = &crowd[vy_random_below(key, 0, FEW)], other = crowd[vy_random_below(key, 1, FEW)];
    watched_Place place = {1 + vy_random_below(key, 2, 1000)};
    switch (vy_random_below(key, 3, 11)) {
    case 0: (void)watched_Place_add(world, *entity, &place); break;
    case 1: (void)watched_Place_set(world, *entity, &place); break;
    case 2: (void)watched_Place_remove(world, *entity); break;
    case 3: (void)watched_Aim_add(world, *entity, &(watched_Aim){other}); break;
    case 4: (void)watched_Aim_set(world, *entity, &(watched_Aim){other}); break;
    case 5: (void)vy_set_parent(world, *entity, other); break;
    case 6: (void)watched_Drift_add(world, *entity, NULL); break;
    case 7:
        (void)vy_query_remove(world, &watched_Drifting, key % 4 ? &watched_Drift_component : &watched_Place_component);
        break;
    case 8: (void)vy_query_add(world, &watched_Drifting, &watched_Place_component, &place); break;
    case 9: (void)vy_destroy(world, *entity); break;
    default: break;
    }
}

static void no_change_to_a_parent_or_a_target_is_missed(void) {
    begin(0);
    for (uint32_t key = 0; key < 20000; key++) {
        for (uint32_t k = 0; k < FEW && key % 16 == 0; k++) {
            if (!vy_alive(world, crowd[k])) crowd[k] = spawn(VY_NO_COMPONENTS);
        }
        change_one(key);
        step(1);
        for (uint32_t k = 0; k < FEW; k++) {
            if (!watched_Aim_has(world, crowd[k])) continue;
            watched_Copy copy = GET(watched_Copy, crowd[k]);
            REQUIRE(copy.of_parent == place_of(vy_parent(world, crowd[k])));
            REQUIRE(copy.of_target == place_of(GET(watched_Aim, crowd[k]).at) && copy.of_any == copy.of_target);
        }
    }
}

static void a_watcher_rests_while_nothing_changes(void) {
    begin(0);
    vy_entity target = spawn(VY_COMPONENTS(VY_WITH(watched_Place, 5)));
    vy_entity follower = spawn(VY_COMPONENTS(VY_WITH(watched_Aim, target)));
    step(5);
    CU_ASSERT_EQUAL(GET(watched_Copy, follower).turns, 1);
    REQUIRE(watched_Place_set(world, target, &(watched_Place){6}) == VY_OK);
    step(5);
    CU_ASSERT_EQUAL(GET(watched_Copy, follower).turns, 2);
}

static int compare(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

static bool all_differ(uint32_t *numbers, size_t count) {
    qsort(numbers, count, sizeof *numbers, compare);
    for (size_t k = 1; k < count; k++) {
        if (numbers[k] == numbers[k - 1]) return false;
    }
    return true;
}

/* Neighbouring indices get generations that differ in one high bit. */
static void the_living_have_random_numbers_of_their_own(void) {
    static uint32_t seeds[CROWD], randoms[CROWD];
    begin(0);
    for (uint32_t k = 0; k < CROWD; k++) {
        crowd[k] = spawn(VY_NO_COMPONENTS);
        for (uint32_t lives = k < 12 ? 32U << k : k % 4 * 32; lives; lives--) {
            REQUIRE(vy_destroy(world, crowd[k]) == VY_OK);
            crowd[k] = spawn(VY_NO_COMPONENTS);
        }
    }
    step(1);
    for (uint32_t k = 0; k < CROWD; k++)
        seeds[k] = GET(watched_Copy, crowd[k]).seed, randoms[k] = GET(watched_Copy, crowd[k]).random;
    CU_ASSERT(all_differ(seeds, CROWD) && all_differ(randoms, CROWD));
}

static void so_do_those_that_follow_each_other_at_one_index(void) {
    static uint32_t seeds[CROWD];
    begin(0);
    for (uint32_t k = 0; k < CROWD; k++) {
        vy_entity entity = spawn(VY_NO_COMPONENTS);
        step(1);
        seeds[k] = GET(watched_Copy, entity).seed;
        REQUIRE(vy_destroy(world, entity) == VY_OK);
    }
    CU_ASSERT(all_differ(seeds, CROWD));
}

static void the_hash_covers_the_seed_and_the_order_of_siblings(void) {
    static const uint32_t orders[6][3] = {{1, 2, 3}, {1, 3, 2}, {2, 1, 3}, {2, 3, 1}, {3, 1, 2}, {3, 2, 1}};
    static const uint64_t seeds[3] = {0, 1, UINT64_C(1) << 63};
    uint32_t hashes[18];
    for (uint32_t choice = 0; choice < 18; choice++) {
        begin(seeds[choice / 6]);
        for (uint32_t k = 0; k < 4; k++) crowd[k] = spawn(VY_NO_COMPONENTS);
        for (uint32_t k = 0; k < 3; k++) REQUIRE(vy_set_parent(world, crowd[orders[choice % 6][k]], crowd[0]) == VY_OK);
        hashes[choice] = (uint32_t)vy_world_hash(world);
    }
    CU_ASSERT(all_differ(hashes, 18));
    vy_world_destroy(world);
}

TEST_MAIN(TEST(no_change_to_a_parent_or_a_target_is_missed), TEST(a_watcher_rests_while_nothing_changes),
          TEST(the_living_have_random_numbers_of_their_own), TEST(so_do_those_that_follow_each_other_at_one_index),
          TEST(the_hash_covers_the_seed_and_the_order_of_siblings))
