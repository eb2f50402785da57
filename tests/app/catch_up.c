/* Drones that come and go in mid-sequence. */
#include <math.h>

#include "rehearsal.h"

static const char drone[] = "\"Drone\": {}";

static vy_entity add_one(rehearsal *r) {
    REQUIRE(ds_show_add_drones(r->show, 1) == VY_OK);
    return drone_at(r->world, ds_show_drones(r->show) - 1);
}

static void a_late_drone_gets_all_but_the_requests(void) {
    // clang-format off
    rehearsal r = rehearse(JSON("Drone": {}, "Damping": {"factor": 0.5}), JSON(
        {"duration": 1, "components": {"Lift": {}}},
        {"duration": 1, "components": {"Gravity": {"strength": 120}, "RandomVelocityRequest": {}}},
        {"duration": 1}), 5);
    // clang-format on
    play_ticks(r.show, 70);
    vy_entity late = add_one(&r);
    play_ticks(r.show, 1);
    vy_vec3 velocity = GET(Velocity, r.world, late).value;
    CU_ASSERT(velocity.x == 0 && velocity.z == 0);
    CU_ASSERT_DOUBLE_EQUAL(velocity.y, -1, 1e-6);
    play_ticks(r.show, 50);
    CU_ASSERT(!show_Gravity_has(r.world, late) && show_Damping_has(r.world, late));
    finish(&r);
}

static void it_joins_the_oldest_drones_fade_spin_and_shader(void) {
    // clang-format off
    rehearsal r = rehearse(drone, JSON(
        {"duration": 1, "components": {
            "MaterialRequest": {"color": [0, 0, 0], "shaderType": "Toon"},
            "ColorFadeRequest": {"targetColor": [240, 0, 0], "duration": 4},
            "SpinAnimationRequest": {"isRandomAxis": true, "minSpeed": 1, "maxSpeed": 2, "duration": 3}}},
        {"duration": 9}), 5);
    // clang-format on
    play_ticks(r.show, 90);
    vy_entity late = add_one(&r);
    CU_ASSERT(GET(Material, r.world, late).shaderType == show_ShaderType_Toon);
    CU_ASSERT_DOUBLE_EQUAL(GET(Material, r.world, late).color.x, 89, 1e-3);
    play_ticks(r.show, 11);
    CU_ASSERT_DOUBLE_EQUAL(GET(Material, r.world, late).color.x, 100, 1e-3);
    vy_quat its = GET(Transform, r.world, late).rotation;
    vy_quat oldest = GET(Transform, r.world, drone_at(r.world, 0)).rotation;
    CU_ASSERT(its.x == oldest.x && its.y == oldest.y && its.z == oldest.z && its.w == oldest.w && its.w < 0.9F);
    CU_ASSERT(its.x != GET(Transform, r.world, drone_at(r.world, 4)).rotation.x);
    play_ticks(r.show, 80);
    CU_ASSERT(!show_Spin_has(r.world, late) && show_ColorFade_has(r.world, late));
    finish(&r);
}

// clang-format off
static const char orbiting[] = JSON(
    {"duration": 1},
    {"duration": 9, "components": {
        "FormationComponentPointCloud": {"file": "line.json", "scale": 1}, "Orbit": {"duration": 2},
        "ColorBlink": {"color1": [0, 0, 0], "color2": [0, 60, 0]}}});
// clang-format on

static void it_takes_the_sequences_start_time_with_or_without_a_peer(void) {
    for (uint32_t early = 0; early < 2; early++) {
        rehearsal r = rehearse(drone, orbiting, early);
        play_ticks(r.show, 90);
        REQUIRE(ds_show_add_drones(r.show, 4 - early) == VY_OK);
        play_ticks(r.show, 1);
        vy_entity late = drone_at(r.world, 3);
        CU_ASSERT_DOUBLE_EQUAL(GET(Target, r.world, late).value.x, 3 * cos(0.5), 1e-5);
        CU_ASSERT_DOUBLE_EQUAL(GET(Target, r.world, late).value.z, -3 * sin(0.5), 1e-5);
        CU_ASSERT_DOUBLE_EQUAL(GET(Material, r.world, late).color.y, 30, 1e-3);
        finish(&r);
    }
}

static void it_loses_what_the_oldest_lacks(void) {
    rehearsal r = rehearse(drone, orbiting, 1);
    play_ticks(r.show, 200);
    vy_entity late = add_one(&r);
    CU_ASSERT(!show_Orbit_has(r.world, late) && show_ColorBlink_has(r.world, late));
    finish(&r);
}

static void its_timers_are_staggered_too(void) {
    rehearsal r = rehearse(drone, JSON({"duration" : 9, "components" : {"Wander" : {}}}), 1);
    play_ticks(r.show, 100);
    REQUIRE(ds_show_add_drones(r.show, 200) == VY_OK);
    play_ticks(r.show, 7);
    int moving = 0;
    for (uint32_t k = 1; k <= 200; k++) moving += GET(Velocity, r.world, drone_at(r.world, k)).value.x != 0;
    CU_ASSERT(moving > 70 && moving < 130);
    finish(&r);
}

static void check_targets(rehearsal *r, const float *expected, uint32_t count) {
    play_ticks(r->show, 1);
    REQUIRE(ds_show_drones(r->show) == count);
    for (uint32_t k = 0; k < count; k++)
        CU_ASSERT_DOUBLE_EQUAL(GET(Target, r->world, drone_at(r->world, k)).value.x, expected[k], 1e-6);
}

static void a_formation_spreads_again_in_spawn_order(void) {
    // clang-format off
    rehearsal r = rehearse(drone, JSON(
        {"duration": 9, "components": {"FormationComponentWireframe": {"file": "line.json", "scale": 1}}}), 3);
    // clang-format on
    check_targets(&r, (float[]){0, 1, 3}, 3);
    REQUIRE(ds_show_add_drones(r.show, 3) == VY_OK);
    check_targets(&r, (float[]){0, 0.5F, 1, 1.5F, 2, 3}, 6);
    REQUIRE(ds_show_remove_drones(r.show, 4) == VY_OK);
    check_targets(&r, (float[]){0, 3}, 2);
    REQUIRE(ds_show_add_drones(r.show, 3) == VY_OK);
    check_targets(&r, (float[]){0, 0.5F, 1, 1.5F, 3}, 5);
    REQUIRE(ds_show_remove_drones(r.show, 2) == VY_OK && ds_show_add_drones(r.show, 2) == VY_OK);
    check_targets(&r, (float[]){0, 0.5F, 1, 1.5F, 3}, 5);
    finish(&r);
}

static void removal_takes_the_newest(void) {
    rehearsal r = rehearse(drone, busy_sequences, 2);
    play_ticks(r.show, 10);
    vy_entity second = drone_at(r.world, 1);
    vy_entity third = add_one(&r);
    REQUIRE(ds_show_remove_drones(r.show, 1) == VY_OK);
    vy_entity fourth = add_one(&r);
    vy_entity fifth = add_one(&r);
    REQUIRE(ds_show_remove_drones(r.show, 1) == VY_OK);
    CU_ASSERT(vy_alive(r.world, second) && vy_alive(r.world, fourth));
    CU_ASSERT(!vy_alive(r.world, third) && !vy_alive(r.world, fifth));
    CU_ASSERT(ds_show_remove_drones(r.show, 1000) == VY_OK && ds_show_drones(r.show) == 0);
    CU_ASSERT(ds_show_add_drones(r.show, DS_MAX_DRONES + 1) == VY_ERROR_LIMIT && ds_show_drones(r.show) == 0);
    play_ticks(r.show, 200);
    finish(&r);
}

TEST_MAIN(TEST(a_late_drone_gets_all_but_the_requests), TEST(it_joins_the_oldest_drones_fade_spin_and_shader),
          TEST(it_takes_the_sequences_start_time_with_or_without_a_peer), TEST(it_loses_what_the_oldest_lacks),
          TEST(its_timers_are_staggered_too), TEST(a_formation_spreads_again_in_spawn_order),
          TEST(removal_takes_the_newest))
