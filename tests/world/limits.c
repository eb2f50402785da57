/* Large worlds, long runs, and calls that a program should not have made. */
#include <stdlib.h>

#include "harness.h"
#include "plain.h"
#include "plain/systems.h"

struct plain_Victim {
    vy_world *world;
    int refusals;
};

PLAIN_SYSTEM(Count) {
    out->number.value++;
}

PLAIN_SYSTEM(Meddle) {
    vy_world *world = out->victim->world;
    const vy_status statuses[] = {
        vy_spawn(world, VY_NO_COMPONENTS, NULL),
        vy_spawn_many(world, VY_NO_COMPONENTS, 2, NULL),
        vy_destroy(world, in->entity),
        plain_Loose_add(world, in->entity, NULL),
        plain_Loose_remove(world, in->entity),
        plain_Body_set(world, in->entity, NULL),
        plain_Meddler_remove(world, in->entity),
        vy_set_parent(world, in->entity, 0),
        vy_query_add(world, &plain_All, &plain_Number_component, NULL),
        vy_defer_begin(world),
        vy_world_step(world),
    };
    for (size_t k = 0; k < sizeof statuses / sizeof *statuses; k++)
        out->victim->refusals += statuses[k] == VY_ERROR_BUSY;
}

static plain_Victim victim;

static vy_world *create(test_heap *heap) {
    vy_world_options options = {.threads = 2};
    if (heap) options.allocator = test_allocator(heap);
    victim = (plain_Victim){0};
    REQUIRE(vy_world_create(&plain_schema, &options, &victim.world) == VY_OK);
    plain_Victim_bind(victim.world, &victim);
    return victim.world;
}

static vy_entity spawn(vy_world *world, vy_components components) {
    vy_entity entity = 0;
    if (vy_spawn(world, components, &entity) != VY_OK) REQUIRE(false);
    return entity;
}

static void five_million_entities_live_and_die(void) {
    enum { COUNT = 5000000, SINGLY = 600000 };
    vy_world *world = create(NULL);
    vy_entity *entities = malloc(COUNT * sizeof *entities);
    REQUIRE(entities);
    for (int64_t k = 0; k < SINGLY; k++) entities[k] = spawn(world, VY_COMPONENTS(VY_WITH(plain_Number, k)));
    REQUIRE(vy_spawn_many(world, VY_COMPONENTS(VY_WITH(plain_Number, -5)), COUNT - SINGLY, entities + SINGLY) == VY_OK);
    REQUIRE(vy_world_step(world) == VY_OK);
    CU_ASSERT_EQUAL(vy_query_count(world, &plain_Numbered), COUNT);
    size_t wrong = 0;
    for (size_t k = 0; k < COUNT; k += 50) wrong += vy_destroy(world, entities[k]) != VY_OK;
    for (int64_t k = 0; k < COUNT; k++) {
        plain_Number number = {0};
        vy_status status = plain_Number_get(world, entities[k], &number);
        wrong += k % 50 ? status != VY_OK || number.value != (k < SINGLY ? k + 1 : -4) : status != VY_ERROR_STALE;
    }
    CU_ASSERT_EQUAL(wrong, 0);
    CU_ASSERT_EQUAL(vy_world_entities(world), COUNT - COUNT / 50);
    CU_ASSERT_EQUAL(vy_spawn_many(world, VY_NO_COMPONENTS, VY_MAX_ENTITIES, NULL), VY_ERROR_LIMIT);
    free(entities);
    vy_world_destroy(world);
}

static void ids_that_are_not_alive_are_refused(void) {
    vy_world *world = create(NULL);
    vy_components all = VY_COMPONENTS(VY_DEFAULT(plain_Number), VY_DEFAULT(plain_Loose), VY_DEFAULT(plain_Flag));
    vy_entity replaced = spawn(world, all);
    REQUIRE(vy_destroy(world, replaced) == VY_OK);
    vy_entity heir = spawn(world, all);
    vy_entity freed = spawn(world, all);
    REQUIRE(vy_destroy(world, freed) == VY_OK && (uint32_t)heir == (uint32_t)replaced);
    uint64_t before = vy_world_hash(world);
    const vy_entity next_generation = UINT64_C(1) << 32;
    const vy_entity ids[] = {
        0, replaced, freed, freed + next_generation, heir + 1000, UINT64_MAX, heir | UINT64_C(1) << 63};
    for (const vy_entity *id = ids; id < ids + sizeof ids / sizeof *ids; id++) {
        plain_Number number;
        plain_Loose loose;
        CU_ASSERT(!vy_alive(world, *id) && !plain_Number_has(world, *id) && !plain_Flag_has(world, *id));
        CU_ASSERT(!plain_Loose_has(world, *id) && !vy_parent(world, *id) && !vy_first_child(world, *id));
        const vy_status statuses[] = {
            plain_Number_get(world, *id, &number),
            plain_Loose_get(world, *id, &loose),
            plain_Number_set(world, *id, NULL),
            plain_Loose_set(world, *id, NULL),
            plain_Loose_add(world, *id, NULL),
            plain_Rare_add(world, *id, NULL),
            plain_Loose_remove(world, *id),
            plain_Number_remove(world, *id),
            vy_destroy(world, *id),
            vy_assign(world, *id, all),
            vy_set_parent(world, *id, heir),
        };
        for (size_t k = 0; k < sizeof statuses / sizeof *statuses; k++) CU_ASSERT_EQUAL(statuses[k], VY_ERROR_STALE);
    }
    CU_ASSERT_EQUAL(vy_world_hash(world), before);
    vy_world_destroy(world);
}

static void an_id_never_comes_back(void) {
    vy_world *world = create(NULL);
    vy_entity first = spawn(world, VY_NO_COMPONENTS);
    vy_entity latest = first;
    size_t wrong = 0;
    for (int k = 0; k < 300000; k++) {
        wrong += vy_destroy(world, latest) != VY_OK;
        latest = spawn(world, VY_NO_COMPONENTS);
        wrong += !latest || vy_alive(world, first) || vy_alive(world, (uint32_t)first) || vy_alive(world, 0);
    }
    CU_ASSERT_EQUAL(wrong, 0);
    vy_world_destroy(world);
}

static void a_structural_change_ends_an_iteration(void) {
    for (int change = 0; change < 6; change++) {
        vy_world *world = create(NULL);
        vy_entity entity = spawn(world, VY_COMPONENTS(VY_DEFAULT(plain_Number), VY_DEFAULT(plain_Loose)));
        vy_entity other = spawn(world, VY_NO_COMPONENTS);
        vy_iter it = vy_query_iter(world, &plain_All);
        REQUIRE(vy_iter_next(&it));
        if (change == 0) CU_ASSERT_EQUAL(plain_Number_set(world, entity, &(plain_Number){3}), VY_OK);
        if (change == 1) spawn(world, VY_NO_COMPONENTS);
        if (change == 2) vy_destroy(world, entity);
        if (change == 3) plain_Loose_remove(world, entity);
        if (change == 4) plain_Loose_add(world, other, NULL);
        if (change == 5) vy_query_add(world, &plain_All, &plain_Team_component, NULL);
        CU_ASSERT_EQUAL(vy_iter_next(&it), change == 0);
        CU_ASSERT_EQUAL(it.status, change ? VY_ERROR_CHANGED : VY_OK);
        vy_world_destroy(world);
    }
}

static void deferred_changes_let_an_iteration_finish(void) {
    vy_world *world = create(NULL);
    for (int64_t k = 0; k < 100; k++) spawn(world, VY_COMPONENTS(VY_WITH(plain_Team, .id = k % 7)));
    REQUIRE(vy_defer_begin(world) == VY_OK);
    vy_iter it = vy_query_iter(world, &plain_All);
    while (vy_iter_next(&it)) {
        for (uint32_t row = 0; row < it.span.count; row++) {
            CU_ASSERT_EQUAL(vy_destroy(world, it.span.entities[row]), VY_OK);
            spawn(world, VY_COMPONENTS(VY_DEFAULT(plain_Number)));
        }
    }
    CU_ASSERT(it.status == VY_OK && it.span.offset == 100 && vy_world_step(world) == VY_ERROR_BUSY);
    CU_ASSERT_EQUAL(vy_defer_end(world), VY_OK);
    CU_ASSERT(vy_query_count(world, &plain_Numbered) == 100 && vy_world_entities(world) == 100);
    CU_ASSERT_EQUAL(vy_defer_end(world), VY_ERROR_ARGUMENT);
    vy_world_destroy(world);
}

static void a_body_cannot_reach_round_its_commands(void) {
    vy_world *world = create(NULL);
    spawn(world, VY_COMPONENTS(VY_DEFAULT(plain_Meddler), VY_DEFAULT(plain_Loose)));
    CU_ASSERT_EQUAL(vy_world_step(world), VY_OK);
    CU_ASSERT_EQUAL(victim.refusals, 11);
    vy_world_destroy(world);
}

static void calls_that_make_no_sense_are_refused(void) {
    vy_world *world = NULL;
    vy_world_options too_many = {.threads = VY_MAX_THREADS + 1};
    CU_ASSERT_EQUAL(vy_world_create(&plain_schema, &too_many, &world), VY_ERROR_ARGUMENT);
    REQUIRE(vy_world_create(&plain_schema, NULL, &world) == VY_OK);
    CU_ASSERT_EQUAL(vy_world_step(world), VY_ERROR_ARGUMENT); /* its resource is not bound */
    plain_Victim_bind(world, &victim);
    vy_entity entity = spawn(world, VY_NO_COMPONENTS);
    vy_component foreign = plain_Number_component;
    CU_ASSERT_EQUAL(vy_component_add(world, entity, &foreign, NULL), VY_ERROR_ARGUMENT);
    CU_ASSERT_EQUAL(vy_component_remove(world, entity, &plain_Body_component), VY_ERROR_ARGUMENT);
    CU_ASSERT_EQUAL(vy_set_parent(world, entity, entity), VY_ERROR_CYCLE);
    CU_ASSERT_EQUAL(vy_world_advance(world, -1), VY_ERROR_ARGUMENT);
    CU_ASSERT_EQUAL(vy_world_advance(world, __builtin_nan("")), VY_ERROR_ARGUMENT);
    CU_ASSERT_EQUAL(vy_world_advance(world, 1e12), VY_ERROR_LIMIT);
    CU_ASSERT_EQUAL(vy_world_tick(world), 0);
    vy_world_destroy(world);
}

typedef void cycle_function(vy_world *world, vy_entity *entity, int64_t cycle);

/* The peak after all cycles is no more than a little above that after the first tenth. */
static void check_flat_memory(cycle_function *run, int64_t cycles) {
    enum { LIVE = 100 };
    test_heap heap = {0};
    vy_world *world = create(&heap);
    vy_entity entities[LIVE];
    REQUIRE(vy_spawn_many(world, VY_NO_COMPONENTS, LIVE, entities) == VY_OK);
    size_t early = 0;
    for (int64_t cycle = 0; cycle < cycles; cycle++) {
        run(world, &entities[cycle % LIVE], cycle);
        if (cycle % 200 == 0) REQUIRE(vy_world_step(world) == VY_OK);
        if (cycle == cycles / 10) early = heap.peak_bytes;
    }
    CU_ASSERT_EQUAL(vy_world_entities(world), LIVE);
    CU_ASSERT(heap.peak_bytes <= early + early / 50);
    vy_world_destroy(world);
}

static void replace(vy_world *world, vy_entity *entity, int64_t cycle) {
    vy_destroy(world, *entity);
    *entity = spawn(world, cycle % 10 ? VY_COMPONENTS(VY_WITH(plain_Number, cycle))
                                      : VY_COMPONENTS(VY_DEFAULT(plain_Loose), VY_DEFAULT(plain_Rare),
                                                      VY_DEFAULT(plain_Flag), VY_DEFAULT(plain_Stamp)));
}

static void change_team(vy_world *world, vy_entity *entity, int64_t cycle) {
    vy_status status = cycle % 700 ? plain_Team_add(world, *entity, &(plain_Team){.id = cycle})
                                   : vy_query_add(world, &plain_All, &plain_Team_component, &(plain_Team){.id = cycle});
    if (status != VY_OK) REQUIRE(false);
}

static void memory_is_flat_over_a_million_lives(void) {
    check_flat_memory(replace, 1000000);
}

static void memory_is_flat_as_shared_values_change(void) {
    check_flat_memory(change_team, 100000);
}

TEST_MAIN(TEST(five_million_entities_live_and_die), TEST(ids_that_are_not_alive_are_refused),
          TEST(an_id_never_comes_back), TEST(a_structural_change_ends_an_iteration),
          TEST(deferred_changes_let_an_iteration_finish), TEST(a_body_cannot_reach_round_its_commands),
          TEST(calls_that_make_no_sense_are_refused), TEST(memory_is_flat_over_a_million_lives),
          TEST(memory_is_flat_as_shared_values_change))
