/* Each entity keeps its own creation time, and takes no table for it unless a `per table` system reads that. */
#include <stdlib.h>

#include "dated/systems.h"
#include "one_world.h"

enum { FUSE_TICKS = 10 };

DATED_SYSTEM(Look) {
    out->seen.created = in->born.created;
    out->seen.age = in->born.age;
    out->seen.spark_age = in->spark.age;
}

DATED_SYSTEM(Sweep) {
    for (uint32_t row = 0; row < in->count; row++) {
        bool is_its_own = in->born.number[row] == (uint32_t)in->entities[row];
        out->seen.block_created[row] = is_its_own ? in->born.created : UINT32_MAX;
        out->seen.block_age[row] = in->born.age;
    }
}

DATED_SYSTEM(Burn) {
    if (in->tick - in->fuse.created >= FUSE_TICKS) out->remove_fuse(out);
}

static vy_tick births[CROWD];

static void begin(void) {
    vy_world_destroy(world);
    REQUIRE(vy_world_create(&dated_schema, &(vy_world_options){.threads = 3}, &world) == VY_OK);
}

static void bear(int k, vy_components components) {
    crowd[k] = spawn(components);
    births[k] = vy_world_tick(world);
    REQUIRE(dated_Born_set(world, crowd[k], &(dated_Born){(uint32_t)crowd[k]}) == VY_OK);
}

static uint32_t count_tables(const vy_query *query) {
    uint32_t count = 0;
    for (vy_iter it = vy_query_iter(world, query); vy_iter_next(&it);) count++;
    return count;
}

static void step_and_check(void) {
    vy_tick now = vy_world_tick(world);
    step(1);
    for (int k = 0; k < CROWD; k++) {
        if (!vy_alive(world, crowd[k])) continue;
        vy_tick created = 0;
        dated_Seen seen = GET(dated_Seen, crowd[k]);
        double age = (double)((int64_t)now - births[k]) / 60;
        REQUIRE(vy_component_created(world, crowd[k], &dated_Born_component, &created) == VY_OK);
        REQUIRE(created == births[k] && seen.created == births[k] && seen.block_created == births[k]);
        REQUIRE(seen.age == age && seen.block_age == age);
        REQUIRE(seen.spark_age == (dated_Spark_has(world, crowd[k]) ? age : 0));
    }
}

static void spawning_on_every_tick_makes_no_more_tables(void) {
    begin();
    /* Whole blocks of one time, then a time for each row, and then runs of seven. */
    for (int k = 0; k < CROWD; k++) {
        if (k >= 2100 && (k < 2400 || k % 7 == 0)) REQUIRE(vy_world_step(world) == VY_OK);
        vy_components all = VY_COMPONENTS(VY_DEFAULT(dated_Seen), VY_DEFAULT(dated_Born), VY_DEFAULT(dated_Spark));
        all.count -= k % 5 != 0;
        bear(k, all);
    }
    CU_ASSERT_EQUAL(count_tables(&dated_Borns), 2);
    step_and_check();
}

static void a_time_follows_its_entity_until_it_is_assigned_again(void) {
    spawning_on_every_tick_makes_no_more_tables();
    for (int k = 1; k < CROWD; k += 5) {
        dated_Born value = {(uint32_t)crowd[k]};
        if (k % 4 == 0) REQUIRE(vy_destroy(world, crowd[k]) == VY_OK);
        if (k % 4 == 1) REQUIRE(dated_Tag_add(world, crowd[k], NULL) == VY_OK);
        if (k % 4 < 2) continue;
        births[k] = k % 4 == 2 ? vy_world_tick(world) : UINT32_MAX - (vy_tick)k;
        vy_components again = {&(vy_component_value){&dated_Born_component, &value}, 1};
        REQUIRE((k % 4 == 2 ? vy_assign(world, crowd[k], again) : vy_catch_up(world, crowd[k], again, births[k], 0)) ==
                VY_OK);
    }
    step_and_check();
    REQUIRE(vy_query_add(world, &dated_Borns, &dated_Tag_component, NULL) == VY_OK);
    step_and_check();

    void *bytes = NULL;
    size_t size = 0;
    REQUIRE(vy_world_encode(world, NULL, &bytes, &size, NULL) == VY_OK);
    begin();
    CU_ASSERT_EQUAL(vy_world_decode(world, bytes, size, NULL, NULL), VY_OK);
    free(bytes);
    step_and_check();
}

static void one_new_time_is_seen_in_a_table_whose_rows_had_the_same(void) {
    for (int way = 0; way < 4; way++) {
        begin();
        vy_components both = VY_COMPONENTS(VY_DEFAULT(dated_Seen), VY_DEFAULT(dated_Born));
        for (int k = 0; k < CROWD; k++) bear(k, both);
        step_and_check();
        const int late = CROWD / 2;
        dated_Born value = {(uint32_t)crowd[late]};
        births[late] = vy_world_tick(world);
        if (way == 0) REQUIRE(dated_Born_add(world, crowd[late], &value) == VY_OK);
        if (way == 1) REQUIRE(vy_assign(world, crowd[late], VY_COMPONENTS(VY_WITH(dated_Born, value.number))) == VY_OK);
        if (way == 2) {
            REQUIRE(vy_destroy(world, crowd[late]) == VY_OK);
            bear(late, both);
        }
        if (way == 3) {
            vy_defer_begin(world);
            REQUIRE(dated_Born_add(world, crowd[late], &value) == VY_OK && vy_defer_end(world) == VY_OK);
        }
        step_and_check();
    }
}

static void a_per_table_system_sees_one_time_for_each_table(void) {
    begin();
    for (int k = 0; k < 3 * FUSE_TICKS; k++) {
        crowd[k] = spawn(VY_COMPONENTS(VY_DEFAULT(dated_Fuse)));
        step(1);
        for (int older = 0; older <= k; older++)
            REQUIRE(dated_Fuse_has(world, crowd[older]) == (k - older < FUSE_TICKS));
    }
    CU_ASSERT_EQUAL(count_tables(&dated_Fuses), FUSE_TICKS);
}

TEST_MAIN(TEST(spawning_on_every_tick_makes_no_more_tables), TEST(a_time_follows_its_entity_until_it_is_assigned_again),
          TEST(one_new_time_is_seen_in_a_table_whose_rows_had_the_same),
          TEST(a_per_table_system_sees_one_time_for_each_table))
