/* Morph and groups, while drones come and go and the world is rolled back. */
#include <math.h>
#include <string.h>
#include <volery/snapshot.h>

#include "rehearsal.h"

static const char drone[] = "\"Drone\": {}";

// clang-format off
static const char to_a_line[] = JSON(
    {"duration": 0.5, "components": {"RandomVelocityRequest": {}}},
    {"duration": 9, "components": {
        "FormationComponentWireframe": {"file": "line.json", "scale": 100}, "Morph": {"duration": 2}}});

static const char two_lines[] = JSON(
    {"duration": 9, "components": {"Morph": {"duration": 1}}, "groups": [
        {"share": 3, "components": {
            "FormationComponentWireframe": {"file": "line.json", "scale": 100}, "Tint": {"brightness": 0.2}}},
        {"components": {"FormationComponentWireframe": {"file": "line.json", "scale": 100, "position": [0, 50, 0]}}}]});
// clang-format on

/* Whether just `count` drones rest at that height, one on each place of the line. It is a multiple of 3, so the places
 * are evenly spaced from 0, except that the last is at 300. */
static bool fill_line(const rehearsal *r, float height, uint32_t count) {
    static bool taken[4000];
    memset(taken, 0, sizeof taken);
    uint32_t found = 0;
    for (vy_iter it = vy_query_iter(r->world, &show_Drones); vy_iter_next(&it);) {
        for (uint32_t row = 0; row < it.span.count; row++) {
            vy_vec3 at = GET(Transform, r->world, it.span.entities[row]).position;
            if (at.y != height || at.z != 0 || vy_length(GET(Velocity, r->world, it.span.entities[row]).value) != 0)
                continue;
            double steps = at.x / 300.0 * count;
            long place = lround(steps);
            if (fabs(steps - (double)place) > 0.01 || place < 0 || place > (long)count || place == (long)count - 1 ||
                taken[place])
                return false;
            taken[place] = true;
            found++;
        }
    }
    return found == count;
}

static void all_arrive_on_time_whenever_drones_join_or_leave(void) {
    /* The ticks before the change, from the Morph's start, and the drones that leave and then join. */
    static const uint32_t cases[][3] = {{1, 0, 300},  {2, 900, 0},    {40, 0, 3},
                                        {60, 30, 30}, {100, 2397, 0}, {50, 2400, 9}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        rehearsal r = rehearse(drone, to_a_line, 2400);
        play_ticks(r.show, 30 + cases[k][0]);
        REQUIRE(ds_show_remove_drones(r.show, cases[k][1]) == VY_OK &&
                ds_show_add_drones(r.show, cases[k][2]) == VY_OK);
        play_ticks(r.show, 118 - cases[k][0]);
        CU_ASSERT(!fill_line(&r, 0, ds_show_drones(r.show)));
        play_ticks(r.show, 2);
        CU_ASSERT(fill_line(&r, 0, ds_show_drones(r.show)));
        finish(&r);
    }
}

static void a_drone_in_flight_does_not_jump_when_others_join(void) {
    rehearsal r = rehearse(drone, to_a_line, 30);
    play_ticks(r.show, 90);
    vy_entity oldest = drone_at(r.world, 0);
    vy_vec3 before = GET(Velocity, r.world, oldest).value;
    REQUIRE(ds_show_add_drones(r.show, 30) == VY_OK);
    play_ticks(r.show, 1);
    CU_ASSERT(vy_length(before) > 30 && vy_length(vy_sub(GET(Velocity, r.world, oldest).value, before)) < 15);
    finish(&r);
}

static void a_formation_that_holds_takes_a_second_to_make_room(void) {
    rehearsal r = rehearse(drone, to_a_line, 30);
    play_ticks(r.show, 200);
    REQUIRE(ds_show_add_drones(r.show, 30) == VY_OK);
    play_ticks(r.show, 58);
    CU_ASSERT(!fill_line(&r, 0, 60));
    play_ticks(r.show, 2);
    CU_ASSERT(fill_line(&r, 0, 60));
    for (uint32_t k = 0; k < 6; k++) REQUIRE(vy_destroy(r.world, drone_at(r.world, 5 * k)) == VY_OK);
    play_ticks(r.show, 60);
    CU_ASSERT(fill_line(&r, 0, 54));
    finish(&r);
}

static void groups_stay_true_to_their_shares(void) {
    rehearsal r = rehearse(drone, two_lines, 120);
    play_ticks(r.show, 20);
    REQUIRE(ds_show_remove_drones(r.show, 60) == VY_OK);
    play_ticks(r.show, 40);
    CU_ASSERT(fill_line(&r, 0, 45) && fill_line(&r, 50, 15));
    REQUIRE(ds_show_add_drones(r.show, 180) == VY_OK);
    play_ticks(r.show, 60);
    CU_ASSERT(fill_line(&r, 0, 180) && fill_line(&r, 50, 60));
    for (uint32_t k = 0; k < 240; k++) {
        vy_entity each = drone_at(r.world, k);
        float expected = GET(Transform, r.world, each).position.y == 0 ? 51 : 255;
        CU_ASSERT_DOUBLE_EQUAL(GET(Material, r.world, each).color.x, expected, 1e-3);
    }
    REQUIRE(ds_show_remove_drones(r.show, 999) == VY_OK);
    play_ticks(r.show, 1);
    REQUIRE(ds_show_add_drones(r.show, 12) == VY_OK);
    play_ticks(r.show, 60);
    CU_ASSERT(fill_line(&r, 0, 9) && fill_line(&r, 50, 3));
    finish(&r);
}

static void a_rollback_into_the_matching_changes_nothing(void) {
    rehearsal r = rehearse(drone, to_a_line, 3900);
    vy_snapshot *snapshot = NULL;
    play_ticks(r.show, 33);
    REQUIRE(GET(Morph, r.world, drone_at(r.world, 0)).launch > 34);
    REQUIRE(vy_snapshot_take(r.world, NULL, &snapshot) == VY_OK);
    play_ticks(r.show, 20);
    uint64_t hash = vy_world_hash(r.world);
    for (uint32_t detour = 0; detour < 3; detour++) {
        REQUIRE(vy_snapshot_restore(r.world, NULL, snapshot) == VY_OK);
        play_ticks(r.show, detour);
        REQUIRE(vy_snapshot_restore(r.world, NULL, snapshot) == VY_OK);
        play_ticks(r.show, 20);
        CU_ASSERT(vy_world_hash(r.world) == hash);
    }
    vy_snapshot_destroy(snapshot);
    finish(&r);
}

static void nor_does_a_rollback_from_another_past(void) {
    rehearsal r = rehearse(drone, to_a_line, 3900);
    vy_snapshot *early = NULL, *late = NULL;
    play_ticks(r.show, 10);
    REQUIRE(vy_snapshot_take(r.world, NULL, &early) == VY_OK);
    play_ticks(r.show, 23);
    REQUIRE(vy_snapshot_take(r.world, NULL, &late) == VY_OK);
    play_ticks(r.show, 20);
    uint64_t hash = vy_world_hash(r.world);
    REQUIRE(vy_snapshot_restore(r.world, NULL, early) == VY_OK);
    REQUIRE(ds_show_remove_drones(r.show, 1000) == VY_OK && ds_show_add_drones(r.show, 1000) == VY_OK);
    play_ticks(r.show, 23);
    REQUIRE(vy_snapshot_restore(r.world, NULL, late) == VY_OK);
    play_ticks(r.show, 20);
    CU_ASSERT(vy_world_hash(r.world) == hash);
    vy_snapshot_destroy(early);
    vy_snapshot_destroy(late);
    finish(&r);
}

/* The first sequence takes Morph from the first drones, and the latecomers have the prefab's. */
static void drones_with_and_without_morph_share_no_place(void) {
    // clang-format off
    rehearsal r = rehearse(JSON("Drone": {}, "Morph": {"duration": 0.5}), JSON(
        {"duration": 0.1, "components": {"Morph": {}}},
        {"duration": 9, "components": {"FormationComponentWireframe": {"file": "line.json"}}}), 30);
    // clang-format on
    play_ticks(r.show, 10);
    REQUIRE(ds_show_add_drones(r.show, 30) == VY_OK);
    play_ticks(r.show, 60);
    for (uint32_t k = 0; k < 60; k++) {
        float own = GET(Target, r.world, drone_at(r.world, k)).value.x;
        for (uint32_t other = 0; other < k; other++)
            REQUIRE(own != GET(Target, r.world, drone_at(r.world, other)).value.x);
    }
    finish(&r);
}

TEST_MAIN(TEST(nor_does_a_rollback_from_another_past), TEST(drones_with_and_without_morph_share_no_place),
          TEST(all_arrive_on_time_whenever_drones_join_or_leave),
          TEST(a_drone_in_flight_does_not_jump_when_others_join),
          TEST(a_formation_that_holds_takes_a_second_to_make_room), TEST(groups_stay_true_to_their_shares),
          TEST(a_rollback_into_the_matching_changes_nothing))
