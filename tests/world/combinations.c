/* Features that must still do what the manual says when they meet. */
#include "together.h"

#include <stdio.h>

#include "one_world.h"

static void begin_with(vy_world_options options) {
    vy_world_destroy(world);
    REQUIRE(vy_world_create(&together_schema, &options, &world) == VY_OK);
}

static void begin(void) {
    begin_with((vy_world_options){.threads = 3});
}

static bool is_armed(vy_entity ship, int greetings) {
    vy_entity turret = GET(together_Ship, ship).turret;
    together_Turret value = GET(together_Turret, turret);
    return value.ship == ship && value.greetings == greetings && vy_parent(world, turret) == ship;
}

static void a_hook_spawns_for_one_entity_or_a_crowd(void) {
    uint64_t first = 0;
    for (uint32_t threads = 1; threads <= 4; threads += 3) {
        begin_with((vy_world_options){.threads = threads});
        vy_entity lone = spawn(VY_COMPONENTS(VY_DEFAULT(together_Ship)));
        REQUIRE(vy_spawn_many(world, VY_COMPONENTS(VY_DEFAULT(together_Ship)), CROWD, crowd) == VY_OK);
        CU_ASSERT(is_armed(lone, 0));
        step(2);
        CU_ASSERT(is_armed(lone, 1));
        for (int k = 0; k < CROWD; k++) REQUIRE(is_armed(crowd[k], 1));
        /* Each ship takes its turret with it, which leaves a wreck. */
        for (int k = 0; k < CROWD; k++) REQUIRE(vy_destroy(world, crowd[k]) == VY_OK);
        CU_ASSERT_EQUAL(vy_world_entities(world), CROWD + 2);
        if (threads == 1) first = vy_world_hash(world);
        CU_ASSERT_EQUAL(vy_world_hash(world), first);
    }
}

/* Replacing one would take a walk of the world for each call, which is quadratic. */
static void a_hook_on_one_entity_needs_no_provisional_id(void) {
    begin();
    together_Ship ship = GET(together_Ship, spawn(VY_COMPONENTS(VY_DEFAULT(together_Ship))));
    CU_ASSERT(vy_alive(world, ship.turret) && ship.as_given == ship.turret);
}

static void hooks_that_set_each_other_off_come_to_an_end(void) {
    begin();
    vy_entity echo = spawn(VY_COMPONENTS(VY_WITH(together_Echo, 500)));
    CU_ASSERT_EQUAL(GET(together_Echo, echo).left, 0);
    CU_ASSERT_EQUAL(together_Echo_set(world, echo, &(together_Echo){10007}), VY_ERROR_LIMIT);
    CU_ASSERT_EQUAL(GET(together_Echo, echo).left, 7);
    step(1);
}

static void provisional_ids_are_replaced_everywhere(void) {
    begin();
    REQUIRE(vy_spawn_many(world, VY_COMPONENTS(VY_DEFAULT(together_Mother)), CROWD, crowd) == VY_OK);
    step(2);
    for (int k = 0; k < CROWD; k++) {
        vy_entity first = GET(together_Mother, crowd[k]).child;
        vy_entity second = GET(together_Sibling, first).other;
        together_Child child = GET(together_Child, second);
        REQUIRE(child.mother == crowd[k] && child.friend_ == first && GET(together_Twin, second).other == first);
    }
}

static bool says(const char *text, const char *word, int number) {
    char expected[32];
    (void)snprintf(expected, sizeof expected, "%s %d", word, number);
    return !strcmp(text, expected);
}

static void commands_and_events_copy_their_strings(void) {
    begin();
    for (int k = 0; k < CROWD; k++)
        crowd[k] = spawn(VY_COMPONENTS(VY_WITH(together_Namer, k + 1), VY_DEFAULT(together_Heard)));
    step(1);
    for (int k = 0; k < CROWD; k++) {
        vy_entity named = crowd[k] + CROWD;
        together_Name name = GET(together_Name, named);
        REQUIRE(k % 2 ? !*name.first : says(name.first, "name", k + 1));
        REQUIRE(says(name.nick.value, "ame", k + 1) && says(GET(together_Title, named).text, "me", k + 1));
        REQUIRE(says(GET(together_Title, crowd[k]).text, "title", (k + 1) % 3));
        REQUIRE(says(GET(together_Heard, crowd[k]).text, "word", k + 1));
    }
}

static void a_writer_that_visits_no_row_wakes_no_watcher(void) {
    begin();
    vy_entity patient = spawn(VY_COMPONENTS(VY_WITH(together_Health, 5, 20), VY_DEFAULT(together_Bar)));
    vy_entity apart =
        spawn(VY_COMPONENTS(VY_DEFAULT(together_Health), VY_DEFAULT(together_Bar), VY_DEFAULT(together_Apart)));
    step(5);
    CU_ASSERT_EQUAL(GET(together_Bar, patient).redraws, 1);
    together_Hit_send(world, patient, NULL);
    step(5);
    CU_ASSERT_EQUAL(GET(together_Bar, patient).redraws, 2);
    together_Poisoned_add(world, patient, NULL);
    step(3);
    together_Poisoned_remove(world, patient);
    CU_ASSERT_EQUAL(GET(together_Bar, patient).redraws, 5);
    step(20);
    CU_ASSERT(GET(together_Bar, patient).redraws == 6 && GET(together_Health, patient).points == 100);
    CU_ASSERT_EQUAL(GET(together_Bar, apart).redraws, 1);
}

static void a_parents_change_reaches_children_in_other_tables(void) {
    begin();
    vy_entity root = spawn(VY_COMPONENTS(VY_WITH(together_Offset, 1), VY_DEFAULT(together_Total)));
    vy_entity child =
        spawn(VY_COMPONENTS(VY_WITH(together_Offset, 10), VY_DEFAULT(together_Total), VY_DEFAULT(together_Apart)));
    REQUIRE(vy_set_parent(world, child, root) == VY_OK);
    step(2);
    together_Offset_set(world, root, &(together_Offset){2});
    step(1);
    CU_ASSERT_EQUAL(GET(together_Total, child).value, 12);
    together_Total_set(world, child, &(together_Total){-1});
    step(1);
    CU_ASSERT_EQUAL(GET(together_Total, child).value, -1);
}

static void every_level_reads_the_last_total(void) {
    begin();
    for (int k = 0; k < CROWD; k++) {
        crowd[k] = spawn(VY_COMPONENTS(VY_WITH(together_Share, .own = 2)));
        if (k) REQUIRE(vy_set_parent(world, crowd[k], crowd[k / 2]) == VY_OK);
    }
    step(2);
    for (int k = 0; k < CROWD; k++) REQUIRE(GET(together_Share, crowd[k]).of_last_total == 2 * CROWD);
    CU_ASSERT_EQUAL(GET(together_Sums, 0).total, 2 * CROWD);
}

static void a_write_to_an_absent_transient_is_dropped(void) {
    begin();
    vy_entity rigged = spawn(VY_COMPONENTS(VY_DEFAULT(together_Hull), VY_DEFAULT(together_Sail)));
    vy_entity bare = spawn(VY_COMPONENTS(VY_DEFAULT(together_Hull)));
    step(2);
    CU_ASSERT(GET(together_Hull, rigged).felt == 6 && GET(together_Hull, bare).felt == 0);
}

static void time_does_not_run_backwards_in_a_slower_phase(void) {
    begin();
    step(2);
    vy_entity entity = spawn(VY_COMPONENTS(VY_DEFAULT(together_Idea), VY_DEFAULT(together_Dreamer)));
    step(10);
    vy_tick planned = 0;
    REQUIRE(vy_component_created(world, entity, &together_Plan_component, &planned) == VY_OK);
    CU_ASSERT(GET(together_Idea, entity).youngest == 0 && planned == 2);
}

static void a_one_shot_waits_for_a_system_that_counts_it(void) {
    begin();
    spawn(VY_COMPONENTS(VY_DEFAULT(together_Kick)));
    step(3);
    CU_ASSERT_EQUAL(GET(together_Score, 0).kicks, 1);
}

/* Makes each allocation of `act` fail in turn, in a world that `fill` has filled. */
static void fail_each_allocation(void (*fill)(void), vy_status (*act)(void), void (*check)(void)) {
    static test_heap heap;
    for (size_t call = 1, failures = 1; failures; call++) {
        heap = (test_heap){0};
        begin_with((vy_world_options){.threads = 1, .allocator = test_allocator(&heap)});
        if (fill) fill();
        heap.fail_at = heap.calls + call;
        vy_status status = act();
        failures = heap.failures;
        heap.fail_at = 0;
        CU_ASSERT_EQUAL(status, failures ? VY_ERROR_MEMORY : VY_OK);
        check();
        begin();
        CU_ASSERT_EQUAL(heap.live_blocks, 0);
    }
}

enum { MOTORS = 200, NAMERS = 5 };

static void add_motors_and_namers(void) {
    for (int k = 0; k < MOTORS; k++) {
        crowd[k] = spawn(VY_COMPONENTS(VY_DEFAULT(together_Motor), VY_WITH(together_Twin, (vy_entity)k),
                                       VY_WITH(together_Namer, k < NAMERS ? k + 1 : 0), VY_DEFAULT(together_Heard)));
    }
}

static vy_status step_once(void) {
    return vy_world_step(world);
}

static void check_motors_and_namers(void) {
    for (int k = 0; k < MOTORS; k++) {
        REQUIRE(GET(together_Motor, crowd[k]).started && !GET(together_Motor, crowd[k]).cold_runs);
        const char *heard = GET(together_Heard, crowd[k]).text;
        REQUIRE(!*heard || says(heard, "word", k + 1));
    }
}

static void running_out_of_memory_leaves_no_entity_unstarted(void) {
    fail_each_allocation(add_motors_and_namers, step_once, check_motors_and_namers);
}

static vy_status spawn_ship(void) {
    return vy_spawn(world, VY_COMPONENTS(VY_DEFAULT(together_Ship)), NULL);
}

static void check_no_id_is_lost(void) {
    uint32_t alive = vy_world_entities(world);
    CU_ASSERT_EQUAL((uint32_t)spawn(VY_NO_COMPONENTS), alive);
}

static void a_hooks_spawn_that_does_not_fit_gives_its_id_back(void) {
    fail_each_allocation(NULL, spawn_ship, check_no_id_is_lost);
}

TEST_MAIN(TEST(a_hook_spawns_for_one_entity_or_a_crowd), TEST(a_hook_on_one_entity_needs_no_provisional_id),
          TEST(hooks_that_set_each_other_off_come_to_an_end), TEST(provisional_ids_are_replaced_everywhere),
          TEST(commands_and_events_copy_their_strings), TEST(a_writer_that_visits_no_row_wakes_no_watcher),
          TEST(a_parents_change_reaches_children_in_other_tables), TEST(every_level_reads_the_last_total),
          TEST(a_write_to_an_absent_transient_is_dropped), TEST(time_does_not_run_backwards_in_a_slower_phase),
          TEST(a_one_shot_waits_for_a_system_that_counts_it), TEST(running_out_of_memory_leaves_no_entity_unstarted),
          TEST(a_hooks_spawn_that_does_not_fit_gives_its_id_back))
