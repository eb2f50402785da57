/* What a switch of sequence gives and takes, and how frames become ticks. */
#include <math.h>

#include "rehearsal.h"

static const char drone[] = "\"Drone\": {}";

static void a_switch_takes_what_was_listed_even_from_the_prefab(void) {
    // clang-format off
    rehearsal r = rehearse(JSON("Drone": {}, "Damping": {"factor": 0.5}, "Boundary": {"radius": 7}), JSON(
        {"duration": 1, "components": {"Gravity": {"strength": 3}}},
        {"duration": 1, "components": {"Gravity": {"direction": [2, 0, 0]}, "Damping": {}}},
        {"duration": 1}), 3);
    // clang-format on
    vy_entity last = drone_at(r.world, 2);
    play_ticks(r.show, 60);
    CU_ASSERT(GET(Damping, r.world, last).factor == 0.5F && GET(Gravity, r.world, last).strength == 3);
    play_ticks(r.show, 1);
    CU_ASSERT(GET(Damping, r.world, last).factor == 0.95F);
    CU_ASSERT(GET(Gravity, r.world, last).strength == 100 && GET(Gravity, r.world, last).direction.x == 1);
    play_ticks(r.show, 60);
    CU_ASSERT(!show_Damping_has(r.world, last) && !show_Gravity_has(r.world, last));
    play_ticks(r.show, 60);
    CU_ASSERT(ds_show_sequence(r.show).index == 0 && ds_show_sequence(r.show).start == 180);
    CU_ASSERT(!show_Damping_has(r.world, last) && GET(Gravity, r.world, last).strength == 3);
    CU_ASSERT(GET(Boundary, r.world, last).radius == 7);
    finish(&r);
}

static void the_timeline_leaves_what_is_no_drone_alone(void) {
    rehearsal r = rehearse("", JSON({"duration" : 1, "components" : {"Gravity" : {}}}), 1);
    play_ticks(r.show, 2);
    REQUIRE(ds_show_add_drones(r.show, 1) == VY_OK);
    CU_ASSERT(!show_Gravity_has(r.world, drone_at(r.world, 0)) && !show_Gravity_has(r.world, drone_at(r.world, 1)));
    finish(&r);
}

static void lighting_and_the_shader_stay_until_they_are_set_again(void) {
    // clang-format off
    rehearsal r = rehearse(drone, JSON(
        {"duration": 1},
        {"duration": 1, "components": {"SceneLighting": {"ambient": 0.5}, "MaterialRequest": {"shaderType": "unlit"}}},
        {"duration": 1, "components": {"MaterialRequest": {"color": {"r": 1, "g": 2, "b": 3}}}}), 1);
    // clang-format on
    vy_entity only = drone_at(r.world, 0);
    show_SceneLighting light;
    play_ticks(r.show, 60);
    REQUIRE(show_SceneLighting_get(r.world, &light) == VY_OK);
    CU_ASSERT(light.ambient == 0.1F && light.fillColor.r == 3 && light.fillColor.g == 3 && light.fillColor.b == 13);
    CU_ASSERT(GET(Material, r.world, only).shaderType == show_ShaderType_Lit);
    play_ticks(r.show, 150);
    REQUIRE(show_SceneLighting_get(r.world, &light) == VY_OK);
    CU_ASSERT(light.ambient == 0.5F && light.fillColor.b == 0 && light.lightColor.g == 255);
    CU_ASSERT_DOUBLE_EQUAL(light.direction.x, -1 / sqrt(3), 1e-6);
    CU_ASSERT_DOUBLE_EQUAL(light.direction.z, 1 / sqrt(3), 1e-6);
    CU_ASSERT(GET(Material, r.world, only).shaderType == show_ShaderType_UnLit);
    CU_ASSERT(GET(Material, r.world, only).color.z == 3 && !show_MaterialRequest_has(r.world, only));
    finish(&r);
}

static void sequences_do_not_drift_however_often_the_show_loops(void) {
    rehearsal r = rehearse(drone, JSON({"duration" : 0.103}, {"duration" : 0.0571}), 0);
    for (int loop = 0; loop < 500; loop++) {
        const double ends[] = {loop * 0.1601 + 0.103, (loop + 1) * 0.1601};
        for (uint32_t k = 0; k < 2; k++) {
            play_ticks(r.show, 1);
            ds_sequence now = ds_show_sequence(r.show);
            REQUIRE(now.index == k && now.start + 1 == vy_world_tick(r.world));
            REQUIRE(fabs(now.start + now.length - 60 * ends[k]) <= 0.5 + 1e-9);
            play_ticks(r.show, now.length - 1);
        }
    }
    finish(&r);
}

static void any_frame_rate_reaches_the_same_state(void) {
    rehearsal stepped = rehearse(drone, busy_sequences, 40);
    play_ticks(stepped.show, 240);
    const int rates[] = {11, 24, 60, 144, 1000};
    for (size_t k = 0; k < sizeof rates / sizeof *rates; k++) {
        rehearsal r = rehearse(drone, busy_sequences, 40);
        for (int frame = 0; frame < 4 * rates[k]; frame++) REQUIRE(ds_show_advance(r.show, 1.0 / rates[k]) == VY_OK);
        CU_ASSERT(vy_world_tick(r.world) == 240 && vy_world_hash(r.world) == vy_world_hash(stepped.world));
        finish(&r);
    }
    finish(&stepped);
}

static void a_frame_advances_a_tenth_of_a_second_at_most(void) {
    rehearsal r = rehearse(drone, JSON({"duration" : 1}), 1);
    const double frames[] = {5, INFINITY, -1, NAN, 0.025};
    for (size_t k = 0; k < sizeof frames / sizeof *frames; k++) REQUIRE(ds_show_advance(r.show, frames[k]) == VY_OK);
    CU_ASSERT(vy_world_tick(r.world) == 13);
    CU_ASSERT_DOUBLE_EQUAL(ds_show_lag(r.show), 0.5 / 60, 1e-9);
    finish(&r);
}

TEST_MAIN(TEST(a_switch_takes_what_was_listed_even_from_the_prefab), TEST(the_timeline_leaves_what_is_no_drone_alone),
          TEST(lighting_and_the_shader_stay_until_they_are_set_again),
          TEST(sequences_do_not_drift_however_often_the_show_loops), TEST(any_frame_rate_reaches_the_same_state),
          TEST(a_frame_advances_a_tenth_of_a_second_at_most))
