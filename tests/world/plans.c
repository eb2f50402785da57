/* Moves, spawns and calls that follow a remembered plan, and kernels that find their own targets, against arrays. */
#include "planned/systems.h"

#include "one_world.h"

static uint32_t draws;

static uint32_t below(uint32_t count) {
    return vy_random_below(5, draws++, count);
}

static void begin(uint32_t threads) {
    vy_world_destroy(world);
    REQUIRE(vy_world_create(&planned_schema, &(vy_world_options){.threads = threads}, &world) == VY_OK);
}

typedef struct model {
    bool has_words, has_sizes, has_tag;
    uint32_t words, sizes, ticks;
    vy_tick sized_on;
} model;

static model models[CROWD];

static void check_against_models(uint32_t count) {
    for (uint32_t k = 0; k < count; k++) {
        model own = models[k];
        REQUIRE(GET(planned_Id, crowd[k]).serial == k && GET(planned_Tally, crowd[k]).ticks == own.ticks);
        REQUIRE(planned_Words_has(world, crowd[k]) == own.has_words && planned_Tag_has(world, crowd[k]) == own.has_tag);
        REQUIRE(planned_Sizes_has(world, crowd[k]) == own.has_sizes);
        REQUIRE(vy_parent(world, crowd[k]) == (k % 3 ? crowd[k / 2] : 0));
        if (own.has_words) {
            planned_Words words = GET(planned_Words, crowd[k]);
            REQUIRE(words.a == own.words && words.b == (float)own.words);
        }
        if (!own.has_sizes) continue;
        planned_Sizes sizes = GET(planned_Sizes, crowd[k]);
        vy_tick created = 0;
        REQUIRE(sizes.flag == own.sizes % 2 && sizes.wide == own.sizes && sizes.link == crowd[k] &&
                sizes.word == own.sizes);
        REQUIRE(vy_component_created(world, crowd[k], &planned_Sizes_component, &created) == VY_OK &&
                created == own.sized_on);
    }
}

/* Adds what may be there already, and removes what may not be. */
static void change_one(uint32_t k, bool adds) {
    model *own = &models[k];
    uint32_t which = below(3), value = below(1000);
    vy_status status = VY_OK;
    if (which == 0) {
        status = adds ? planned_Words_add(world, crowd[k], &(planned_Words){value, (float)value})
                      : planned_Words_remove(world, crowd[k]);
        own->has_words = adds, own->words = value;
    } else if (which == 1) {
        planned_Sizes sizes = {.flag = value % 2, .wide = value, .link = crowd[k], .word = value};
        status = adds ? planned_Sizes_add(world, crowd[k], &sizes) : planned_Sizes_remove(world, crowd[k]);
        own->has_sizes = adds, own->sizes = value, own->sized_on = vy_world_tick(world);
    } else {
        status = adds ? planned_Tag_add(world, crowd[k], NULL) : planned_Tag_remove(world, crowd[k]);
        own->has_tag = adds;
    }
    REQUIRE(status == VY_OK);
}

/* Tables fill and empty, outgrow their columns and the size that one call serves, and are rolled back. */
static void rows_keep_their_values_through_single_moves(void) {
    static model saved[CROWD];
    for (uint32_t count = 5; count <= CROWD; count = count * 20 + 10) {
        begin(2);
        vy_snapshot *snapshot = NULL;
        memset(models, 0, sizeof models);
        for (uint32_t k = 0; k < count; k++) {
            crowd[k] = spawn(VY_COMPONENTS(VY_WITH(planned_Id, k), VY_DEFAULT(planned_Tally)));
            if (k % 3) REQUIRE(vy_set_parent(world, crowd[k], crowd[k / 2]) == VY_OK);
        }
        for (uint32_t round = 0; round < 24; round++) {
            for (uint32_t n = 0; n < 2 * count; n++) change_one(below(count), below(8) < round % 9);
            check_against_models(count);
            step(1);
            for (uint32_t k = 0; k < count; k++) models[k].ticks++;
            if (round % 7 == 2) {
                REQUIRE(vy_snapshot_take(world, NULL, &snapshot) == VY_OK);
                memcpy(saved, models, sizeof models);
            } else if (round % 7 == 5) {
                REQUIRE(vy_snapshot_restore(world, NULL, snapshot) == VY_OK);
                memcpy(models, saved, sizeof models);
            }
            check_against_models(count);
        }
        vy_snapshot_destroy(snapshot);
    }
}

static void a_planned_move_refuses_what_any_other_would(void) {
    begin(1);
    REQUIRE(vy_spawn_many(world, VY_NO_COMPONENTS, 9, crowd) == VY_OK);
    for (uint32_t k = 0; k < 4; k++) REQUIRE(planned_Tag_add(world, crowd[k], NULL) == VY_OK);
    REQUIRE(vy_destroy(world, crowd[4]) == VY_OK);
    vy_entity successor = spawn(VY_NO_COMPONENTS);
    CU_ASSERT_EQUAL(planned_Tag_add(world, crowd[4], NULL), VY_ERROR_STALE);
    CU_ASSERT_EQUAL(planned_Tag_add(world, crowd[5] + (UINT64_C(1) << 49), NULL), VY_ERROR_STALE);
    vy_defer_begin(world);
    CU_ASSERT_EQUAL(planned_Tag_add(world, crowd[6], NULL), VY_OK);
    CU_ASSERT(!planned_Tag_has(world, crowd[6]) && !planned_Tag_has(world, crowd[5]) &&
              !planned_Tag_has(world, successor));
    CU_ASSERT(vy_defer_end(world) == VY_OK && planned_Tag_has(world, crowd[6]));
    REQUIRE_SOUND(world);
}

PLANNED_SYSTEM(Count) {
    out->tally.ticks++;
}

PLANNED_SYSTEM(Inherit) {}

/* The same components with and without a value, and in commands of the same size, break the runs. */
PLANNED_SYSTEM(Fire) {
    vy_entity before = 0;
    for (uint32_t k = 0; k < in->gun.shots; k++) {
        planned_Shot shot = {in->entity, before, k, (int16_t)(k / 2)};
        planned_Words words = {k, 0};
        planned_Tally tally = {k};
        vy_component_value extra = {&planned_Words_component, k % 400 == 390 ? NULL : &words};
        if (k % 400 == 380) extra = (vy_component_value){&planned_Tally_component, &tally};
        before = out->spawn(out, VY_COMPONENTS({&planned_Shot_component, &shot}, extra));
    }
}

static void spawns_in_runs_get_their_own_values(void) {
    for (uint32_t threads = 1; threads <= 3; threads += 2) {
        begin(threads);
        uint32_t total = 0;
        for (uint32_t k = 0; k < 1200; k++) {
            uint32_t shots = k % 300 ? k % 4 : 900;
            spawn(VY_COMPONENTS(VY_WITH(planned_Gun, shots)));
            total += shots;
        }
        step(1);
        CU_ASSERT_EQUAL(vy_query_count(world, &planned_Shots), total);
        for (vy_iter it = vy_query_iter(world, &planned_Shots); vy_iter_next(&it);) {
            for (const vy_entity *entity = it.span.entities; entity < it.span.entities + it.span.count; entity++) {
                planned_Shot shot = GET(planned_Shot, *entity),
                             before = shot.before ? GET(planned_Shot, shot.before) : shot;
                REQUIRE(shot.number < GET(planned_Gun, shot.owner).shots && shot.half == (int16_t)(shot.number / 2));
                REQUIRE(before.owner == shot.owner && before.number + (shot.before != 0) == shot.number);
                REQUIRE(GET(planned_Id, *entity).serial == 77);
                uint32_t extra =
                    shot.number % 400 == 380 ? GET(planned_Tally, *entity).ticks : GET(planned_Words, *entity).a;
                REQUIRE(extra == (shot.number % 400 == 390 ? 0 : shot.number));
            }
        }
    }
}

PLANNED_SYSTEM(See) {
    out->sight.kind = in->at.mark.kind;
    out->sight.trail = in->at.mark.trail[2];
    out->sight.turn = in->at.mark.turn.w;
    out->sight.size = in->at.box.size.y;
    out->sight.has = in->at.has_mark + 2U * in->at.has_box + 4U * in->at.found;
}

PLANNED_SYSTEM(Hit) {
    out->aim.seen = in->at.mark.trail[2];
    out->aim.at = out->aim.next;
    out->at.mark.hits = 1;
}

enum { MARKS = 60 };

/* With `varied`, some targets are null, some dead, and the rest are spread over tables that may lack a component. */
static void look_at_marks(uint32_t threads, bool varied) {
    begin(threads);
    vy_entity marks[MARKS];
    uint32_t has[MARKS];
    int32_t hits[MARKS] = {0};
    for (uint32_t k = 0; k < MARKS; k++) {
        marks[k] =
            spawn(VY_COMPONENTS(VY_WITH(planned_Mark, 1 + varied * k % 5, {0, 0, (uint16_t)(k + 1)}, {0, 0, 0, 1}, 0),
                                VY_WITH(planned_Box, {0, (float)k + 2})));
        has[k] = varied ? k % 4 : 3;
        if (!(has[k] & 1)) REQUIRE(planned_Mark_remove(world, marks[k]) == VY_OK);
        if (!(has[k] & 2)) REQUIRE(planned_Box_remove(world, marks[k]) == VY_OK);
        if (!has[k] && k % 8) REQUIRE(vy_destroy(world, marks[k]) == VY_OK);
        if (!has[k] && k % 16 == 8) marks[k] = k < 32 ? 0 : ~(vy_entity)0 >> 1;
    }
    for (uint32_t k = 0; k < CROWD; k++) {
        uint32_t next = below(MARKS);
        hits[next]++;
        crowd[k] = spawn(VY_COMPONENTS(VY_WITH(planned_Sight, .at = marks[k % MARKS]),
                                       VY_WITH(planned_Aim, marks[k % MARKS], marks[next], 9)));
    }
    step(1);
    for (uint32_t k = 0; k < CROWD; k++) {
        uint32_t mark = k % MARKS, own = has[mark];
        planned_Sight sight = GET(planned_Sight, crowd[k]);
        REQUIRE(sight.has == own + 4 * (own == 3) && sight.size == (own & 2 ? (float)mark + 2 : 0));
        REQUIRE(sight.kind == (own & 1) * (1 + varied * mark % 5) && sight.turn == (float)(own & 1));
        REQUIRE(sight.trail == (own & 1) * (mark + 1) && GET(planned_Aim, crowd[k]).seen == sight.trail);
    }
    for (uint32_t k = 0; k < MARKS; k++) {
        if (has[k] & 1) CU_ASSERT_EQUAL(GET(planned_Mark, marks[k]).hits, hits[k]);
    }
}

static void lookups_follow_the_field_before_the_body_and_sums_after_it(void) {
    for (uint32_t k = 0; k < 4; k++) look_at_marks(1 + k / 2, k % 2);
    vy_world_destroy(world);
}

TEST_MAIN(TEST(rows_keep_their_values_through_single_moves), TEST(a_planned_move_refuses_what_any_other_would),
          TEST(spawns_in_runs_get_their_own_values), TEST(lookups_follow_the_field_before_the_body_and_sums_after_it))
