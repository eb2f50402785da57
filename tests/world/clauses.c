/* What docs/schema-language.md says of each form of system, clause and trait. */
#include "forms.h"

#include <math.h>

#include "garage.h"
#include "one_world.h"

static forms_Garage garage;

static void begin_with(vy_world_options options) {
    vy_world_destroy(world);
    garage = (forms_Garage){0};
    REQUIRE(vy_world_create(&forms_schema, &options, &world) == VY_OK);
    forms_Garage_bind(world, &garage);
}

static void begin(void) {
    begin_with((vy_world_options){.threads = 3});
}

static bool ran(vy_entity entity, int runs, double seconds) {
    forms_Log log = GET(forms_Log, entity);
    return log.runs == runs && fabs(log.seconds - seconds) < 1e-5;
}

static void a_lower_rate_has_its_own_dt(void) {
    begin();
    vy_entity thirds = spawn(VY_COMPONENTS(VY_DEFAULT(forms_Thirds)));
    vy_entity halves = spawn(VY_COMPONENTS(VY_DEFAULT(forms_Halves)));
    vy_entity thinker = spawn(VY_COMPONENTS(VY_DEFAULT(forms_Thinker)));
    step(1);
    CU_ASSERT(ran(thirds, 1, 0.05) && ran(halves, 1, 0.5));
    step(119);
    CU_ASSERT(ran(thirds, 40, 2) && ran(halves, 4, 2) && ran(thinker, 40, 2));
    CU_ASSERT_EQUAL(GET(forms_Log, thinker).last, 39);
    CU_ASSERT_EQUAL(GET(forms_Totals, 0).starts, 1);
}

static void a_slice_is_an_even_share(void) {
    begin();
    REQUIRE(vy_spawn_many(world, VY_COMPONENTS(VY_DEFAULT(forms_Slices)), CROWD, crowd) == VY_OK);
    step(1);
    int visited = 0;
    for (int k = 0; k < CROWD; k++) visited += GET(forms_Log, crowd[k]).runs;
    CU_ASSERT_EQUAL(visited, CROWD / 4 + 1);
    step(11);
    for (int k = 0; k < CROWD; k++) REQUIRE(ran(crowd[k], 3, 0.2));
}

static void a_time_budget_carries_on_and_starves_nobody(void) {
    begin();
    REQUIRE(vy_spawn_many(world, VY_COMPONENTS(VY_DEFAULT(forms_Budgeted)), CROWD, crowd) == VY_OK);
    step(100);
    int last = GET(forms_Log, crowd[CROWD - 1]).runs;
    CU_ASSERT(last >= 2 && last < 100);
    for (int k = 0; k < CROWD; k++) REQUIRE((unsigned)(GET(forms_Log, crowd[k]).runs - last) <= 1);
}

static void timers_ring_when_due_in_any_storage(void) {
    begin();
    for (uint32_t k = 0; k < CROWD; k++) {
        crowd[k] = spawn(k % 3 ? VY_COMPONENTS(VY_WITH(forms_Alarm, k % 11, 1 + k % 7))
                               : VY_COMPONENTS(VY_WITH(forms_LooseAlarm, k % 11, 1 + k % 7)));
    }
    step(30);
    for (int k = 0; k < CROWD; k++) REQUIRE(GET(forms_Log, crowd[k]).runs == 1 + (29 - k % 11) / (1 + k % 7));
}

static void ticks_do_not_depend_on_frames(void) {
    for (uint32_t seed = 0; seed < 5; seed++) {
        begin();
        vy_entity thinker = spawn(VY_COMPONENTS(VY_DEFAULT(forms_Thinker)));
        vy_entity framed = spawn(VY_COMPONENTS(VY_DEFAULT(forms_Framed)));
        double passed = 0;
        for (uint32_t frame = 0; frame < 101; frame++) {
            double seconds = frame ? vy_random(seed, frame) / 10.0 : 0;
            REQUIRE(vy_world_advance(world, seconds) == VY_OK);
            passed += seconds;
        }
        CU_ASSERT_EQUAL(vy_world_tick(world), (vy_tick)(passed * 60));
        CU_ASSERT_DOUBLE_EQUAL(vy_world_tick(world) / 60.0 + vy_world_lag(world), passed, 1e-9);
        CU_ASSERT_EQUAL(GET(forms_Log, thinker).runs, (int)(passed * 20));
        CU_ASSERT_EQUAL(GET(forms_Framed, framed).runs, 51);
        CU_ASSERT_DOUBLE_EQUAL(GET(forms_Framed, framed).seconds, passed, 1e-5);
        CU_ASSERT_EQUAL(GET(forms_Totals, 0).frames, 101);
        CU_ASSERT_DOUBLE_EQUAL(GET(forms_Totals, 0).seconds, passed, 1e-5);
    }
}

static void a_table_system_relabels_its_table_on_time(void) {
    begin();
    REQUIRE(vy_spawn_many(world, VY_COMPONENTS(VY_WITH(forms_Fuse, 0.5F)), CROWD, crowd) == VY_OK);
    step(10);
    vy_entity later = spawn(VY_COMPONENTS(VY_WITH(forms_Fuse, 0.5F)));
    step(20);
    CU_ASSERT(!forms_Burnt_has(world, crowd[0]));
    step(1);
    for (int k = 0; k < CROWD; k++) REQUIRE(forms_Burnt_has(world, crowd[k]) && !forms_Fuse_has(world, crowd[k]));
    CU_ASSERT(!forms_Burnt_has(world, later));
    step(10);
    CU_ASSERT(forms_Burnt_has(world, later));
}

static void a_table_is_assigned_alone_and_only_within_the_query(void) {
    begin();
    for (int k = 0; k < CROWD; k++) {
        crowd[k] = spawn(VY_COMPONENTS(VY_WITH(forms_Crew, (uint32_t)k % 3), VY_DEFAULT(forms_Wave)));
        if (k % 5 == 0) forms_Burnt_add(world, crowd[k], NULL);
    }
    step(1);
    for (int k = 0; k < CROWD; k++) {
        bool dressed = k % 3 && k % 5;
        REQUIRE(forms_Wave_has(world, crowd[k]) != dressed && forms_Copy_has(world, crowd[k]) == dressed);
        REQUIRE(!dressed || GET(forms_Copy, crowd[k]).value == k % 3 * 10);
    }
}

static void blocks_cover_each_row_and_transients_start_at_zero(void) {
    begin();
    for (int k = 0; k < CROWD; k++)
        crowd[k] = spawn(VY_COMPONENTS(VY_WITH(forms_Wave, {(float)k, 0}), VY_DEFAULT(forms_Push)));
    step(4);
    for (int k = 0; k < CROWD; k++)
        REQUIRE(GET(forms_Wave, crowd[k]).height.y == (float)(4 * k) && GET(forms_Push, crowd[k]).speed == 34);
}

static void ranks_follow_creation_whatever_the_tables(void) {
    begin();
    for (int k = 0; k < CROWD; k++) {
        crowd[k] = spawn(VY_COMPONENTS(VY_DEFAULT(forms_Runner)));
        if (k % 5 == 0) forms_Hat_add(world, crowd[k], NULL);
    }
    step(1);
    for (int k = 0; k < CROWD; k += 3) k % 2 ? vy_destroy(world, crowd[k]) : forms_Runner_remove(world, crowd[k]);
    vy_entity newest = spawn(VY_COMPONENTS(VY_DEFAULT(forms_Runner)));
    step(1);
    uint32_t rank = 0;
    for (int k = 0; k < CROWD; k++) REQUIRE(k % 3 == 0 || GET(forms_Runner, crowd[k]).place == rank++);
    CU_ASSERT(GET(forms_Runner, newest).place == rank && GET(forms_Runner, newest).of == rank + 1);
    vy_entity last[2];
    CU_ASSERT(vy_query_in_order(world, &forms_Runners, rank, last, 2) == 1 && last[0] == newest);
}

static void a_watcher_runs_only_after_a_change(void) {
    begin();
    vy_entity one = spawn(VY_COMPONENTS(VY_WITH(forms_Source, 1), VY_DEFAULT(forms_Copy)));
    vy_entity apart = spawn(VY_COMPONENTS(VY_WITH(forms_Source, 2), VY_DEFAULT(forms_Copy), VY_DEFAULT(forms_Hat)));
    step(5);
    forms_Source_set(world, one, &(forms_Source){9});
    step(5);
    CU_ASSERT(GET(forms_Copy, one).value == 9 && GET(forms_Log, one).runs == 2);
    CU_ASSERT(GET(forms_Copy, apart).value == 2 && GET(forms_Log, apart).runs == 1);
}

static void a_one_shot_acts_once(void) {
    begin();
    vy_entity kicked = spawn(VY_COMPONENTS(VY_WITH(forms_Kick, 5)));
    step(3);
    CU_ASSERT(GET(forms_Log, kicked).runs == 5 && !forms_Kick_has(world, kicked));
}

static void totals_have_the_same_bits_on_any_threads(void) {
    float first = 0;
    for (uint32_t threads = 1; threads <= 7; threads += 3) {
        begin_with((vy_world_options){.threads = threads, .isa = threads == 4 ? VY_ISA_BASELINE : VY_ISA_BEST});
        double exact = 0;
        for (int k = 0; k < CROWD; k++) {
            float weight = vy_random(1, (uint32_t)k);
            spawn(VY_COMPONENTS(VY_WITH(forms_Sample, weight, 10 + (k * 7) % CROWD)));
            exact += weight;
        }
        step(2);
        forms_Totals totals = GET(forms_Totals, 0);
        if (threads == 1) first = totals.sum;
        CU_ASSERT_DOUBLE_EQUAL(totals.sum, exact, 0.01);
        CU_ASSERT(totals.sum == first && totals.least == 10 && totals.most == 9 + CROWD);
    }
}

static void effects_and_events_reach_others_in_order(void) {
    enum { TARGETS = 5 };
    begin();
    vy_entity targets[TARGETS];
    for (int k = 0; k < TARGETS; k++)
        targets[k] = spawn(VY_COMPONENTS(VY_WITH(forms_Mark, .value = 100 + k), VY_DEFAULT(forms_Inbox)));
    for (int k = 0; k < CROWD; k++)
        crowd[k] = spawn(VY_COMPONENTS(VY_WITH(forms_Aim, .target = targets[k % TARGETS], .number = k)));
    vy_destroy(world, targets[0]);
    forms_Mark_remove(world, targets[1]);
    CU_ASSERT_EQUAL(forms_Knock_send(world, targets[2], &(forms_Knock){77}), VY_OK);
    step(1);
    for (int k = 0; k < CROWD; k++) {
        forms_Aim aim = GET(forms_Aim, crowd[k]);
        REQUIRE(aim.found == (k % TARGETS > 1) && aim.seen == (aim.found ? 100 + k % TARGETS : 0));
    }
    for (int target = 2; target < TARGETS; target++) {
        uint32_t digest = target == 2 ? 77 : 0;
        forms_Mark expected = {100 + target, 0, 0};
        for (int k = target; k < CROWD; k += TARGETS) digest = (digest * 31 + (uint32_t)k) * 31 + (uint32_t)k + 1;
        for (int k = target; k < CROWD; k += TARGETS) {
            digest = digest * 31 - (uint32_t)k;
            expected.hits += k;
            expected.best = k;
        }
        CU_ASSERT_EQUAL(GET(forms_Inbox, targets[target]).digest, digest);
        CU_ASSERT(!memcmp(&GET(forms_Mark, targets[target]), &expected, sizeof expected));
    }
}

static void parents_run_before_children(void) {
    static int totals[CROWD];
    begin();
    for (int k = 0; k < CROWD; k++) crowd[k] = spawn(VY_COMPONENTS(VY_WITH(forms_Depth, .own = k)));
    for (uint32_t round = 0; round < 2; round++) {
        /* Each parent is a later row than its child. */
        for (int k = CROWD - 1; k >= 0; k--) {
            int parent = k + 1 + (int)vy_random_below(round, (uint32_t)k, 200);
            REQUIRE(vy_set_parent(world, crowd[k], parent < CROWD ? crowd[parent] : 0) == VY_OK);
            totals[k] = k + (parent < CROWD ? totals[parent] : 0);
        }
        step(1);
        for (int k = 0; k < CROWD; k++) REQUIRE(GET(forms_Depth, crowd[k]).total == totals[k]);
    }
}

static void a_deep_chain_is_destroyed_without_recursion(void) {
    begin();
    vy_entity root = spawn(VY_NO_COMPONENTS);
    vy_entity tip = root;
    for (int k = 0; k < 200000; k++) {
        vy_entity child = spawn(VY_NO_COMPONENTS);
        vy_set_parent(world, child, tip);
        tip = child;
    }
    CU_ASSERT_EQUAL(vy_set_parent(world, root, tip), VY_ERROR_CYCLE);
    CU_ASSERT(vy_destroy(world, root) == VY_OK && vy_world_entities(world) == 0);
}

static void each_start_is_paired_with_a_stop(void) {
    begin();
    for (int k = 0; k < 4; k++) crowd[k] = spawn(VY_COMPONENTS(VY_WITH(forms_Engine, .power = 10 << 4 * k)));
    vy_destroy(world, spawn(VY_COMPONENTS(VY_WITH(forms_Engine, .power = 1))));
    step(2);
    CU_ASSERT(garage.power == 0 && GET(forms_Log, crowd[0]).runs == 2);
    forms_Stalled_add(world, crowd[0], NULL);
    CU_ASSERT_EQUAL(garage.power, 11);
    forms_Engine_remove(world, crowd[1]);
    vy_destroy(world, crowd[2]);
    CU_ASSERT_EQUAL(garage.power, 11 + 161 + 2561);
    forms_Stalled_remove(world, crowd[0]);
    step(2);
    CU_ASSERT_EQUAL(GET(forms_Engine, crowd[0]).power, 12);
    vy_world_destroy(world);
    world = NULL;
    CU_ASSERT(garage.power == 11 + 161 + 2561 + 12 + 40961 && garage.closings == 1);
}

static void seeds_follow_their_policies(void) {
    vy_components all = VY_COMPONENTS(VY_DEFAULT(forms_Lucky), VY_DEFAULT(forms_Fresh), VY_DEFAULT(forms_Wild));
    uint32_t draws[4][3];
    for (int run = 0; run < 4; run++) {
        begin_with((vy_world_options){.threads = 1, .seed = run == 1});
        if (run == 2) step(1);
        if (run == 3) spawn(all);
        vy_entity entity = spawn(all);
        step(1 + run);
        draws[run][0] = GET(forms_Lucky, entity).draw;
        draws[run][1] = GET(forms_Fresh, entity).draw;
        draws[run][2] = GET(forms_Wild, entity).draw;
    }
    CU_ASSERT(draws[1][0] == draws[0][0] && draws[1][1] == draws[0][1] && draws[1][2] != draws[0][2]);
    CU_ASSERT(draws[2][0] == draws[0][0] && draws[2][1] != draws[0][1]);
    CU_ASSERT(draws[3][0] != draws[0][0] && draws[3][1] != draws[0][1] && draws[3][2] != draws[0][2]);
}

static void a_late_entity_catches_up(void) {
    begin();
    step(3);
    vy_entity peer = spawn(VY_COMPONENTS(VY_WITH(forms_Coat, 4)));
    step(20);
    vy_entity late = spawn(VY_COMPONENTS(VY_DEFAULT(forms_Hat)));
    vy_components sequence = VY_COMPONENTS(VY_WITH(forms_Fuse, 9), VY_WITH(forms_Kick, 1));
    REQUIRE(vy_catch_up(world, late, sequence, 7, peer) == VY_OK);
    vy_tick lit = 0;
    vy_tick dressed = 0;
    vy_component_created(world, late, &forms_Fuse_component, &lit);
    vy_component_created(world, late, &forms_Coat_component, &dressed);
    CU_ASSERT(lit == 7 && dressed == 3 && GET(forms_Coat, late).colour == 4 && GET(forms_Log, late).last == 4);
    CU_ASSERT(!forms_Kick_has(world, late) && !forms_Hat_has(world, late));
}

TEST_MAIN(TEST(a_lower_rate_has_its_own_dt), TEST(a_slice_is_an_even_share),
          TEST(a_time_budget_carries_on_and_starves_nobody), TEST(timers_ring_when_due_in_any_storage),
          TEST(ticks_do_not_depend_on_frames), TEST(a_table_system_relabels_its_table_on_time),
          TEST(a_table_is_assigned_alone_and_only_within_the_query),
          TEST(blocks_cover_each_row_and_transients_start_at_zero), TEST(ranks_follow_creation_whatever_the_tables),
          TEST(a_watcher_runs_only_after_a_change), TEST(a_one_shot_acts_once),
          TEST(totals_have_the_same_bits_on_any_threads), TEST(effects_and_events_reach_others_in_order),
          TEST(parents_run_before_children), TEST(a_deep_chain_is_destroyed_without_recursion),
          TEST(each_start_is_paired_with_a_stop), TEST(seeds_follow_their_policies), TEST(a_late_entity_catches_up))
