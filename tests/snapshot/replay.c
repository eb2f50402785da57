/* A world that was saved and brought back goes on exactly as the one that never stopped. */
#include <stdlib.h>

#include "harness.h"
#include "play.h"

enum { SEEDS = 12, FRAMES = 30 };

typedef void transfer(game *from, game *to);

static void by_bytes(game *from, game *to) {
    void *bytes = NULL, *again = NULL;
    size_t size = 0, size_again = 0;
    REQUIRE(vy_world_encode(from->world, &from->options, &bytes, &size, NULL) == VY_OK);
    REQUIRE(vy_world_decode(to->world, bytes, size, &to->options, NULL) == VY_OK);
    must_be_sound(to->world);
    REQUIRE(vy_world_encode(to->world, &to->options, &again, &size_again, NULL) == VY_OK);
    CU_ASSERT(size == size_again && memcmp(bytes, again, size) == 0);
    free(bytes);
    free(again);
}

static void by_json(game *from, game *to) {
    char *text = NULL;
    void *bytes[2] = {NULL, NULL};
    size_t sizes[2] = {0, 0};
    REQUIRE(vy_world_export(from->world, &from->options, &text, NULL) == VY_OK);
    REQUIRE(vy_world_import(to->world, text, strlen(text), &to->options, NULL) == VY_OK);
    must_be_sound(to->world);
    REQUIRE(vy_world_encode(from->world, &from->options, &bytes[0], &sizes[0], NULL) == VY_OK);
    REQUIRE(vy_world_encode(to->world, &to->options, &bytes[1], &sizes[1], NULL) == VY_OK);
    CU_ASSERT(sizes[0] == sizes[1] && memcmp(bytes[0], bytes[1], sizes[0]) == 0);
    free(bytes[0]);
    free(bytes[1]);
    vy_json_free(text);
}

/* The world that is loaded into has a seed, a past and threads of its own. */
static void check_transfer(transfer *copy, uint32_t seeds) {
    for (uint32_t seed = 0; seed < seeds; seed++) {
        game unbroken, resumed;
        game_open(&unbroken, (vy_world_options){.seed = seed});
        game_open(&resumed, (vy_world_options){.seed = 99, .threads = 1 + seed % 3});
        game_populate(&unbroken, seed * 8);
        game_populate(&resumed, seed % 2 * 40);
        game_play(&resumed, seed % 4);
        for (uint32_t round = 0; round < 8; round++) {
            copy(&unbroken, &resumed);
            CU_ASSERT(play_alike(&unbroken, &resumed, round < 7 ? 1 + round : FRAMES));
            game_play(&resumed, round % 2);
        }
        game_close(&unbroken);
        game_close(&resumed);
    }
}

static void a_decoded_world_plays_on_alike(void) {
    check_transfer(by_bytes, SEEDS);
}

static void an_imported_world_plays_on_alike(void) {
    check_transfer(by_json, SEEDS / 2);
}

static void check_future(game *self, const uint64_t *future, uint32_t frames) {
    bool alike = game_fingerprint(self) == future[0];
    for (uint32_t frame = 1; frame <= frames; frame++) {
        game_play(self, 1);
        alike &= game_fingerprint(self) == future[frame];
    }
    CU_ASSERT(alike);
}

static void rollback_gives_the_same_bits_in_any_order(void) {
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        game self;
        vy_snapshot *snapshots[FRAMES] = {0};
        uint64_t prints[2 * FRAMES];
        game_open(&self, (vy_world_options){.seed = seed});
        game_populate(&self, seed * 12);
        for (uint32_t frame = 0; frame < 2 * FRAMES; frame++) {
            prints[frame] = game_fingerprint(&self);
            if (frame < FRAMES) REQUIRE(vy_snapshot_take(self.world, &self.options, &snapshots[frame]) == VY_OK);
            game_play(&self, 1);
        }
        for (uint32_t round = 0; round < FRAMES; round++) {
            uint32_t frame = round * 13 % FRAMES;
            REQUIRE(vy_snapshot_restore(self.world, &self.options, snapshots[frame]) == VY_OK);
            must_be_sound(self.world);
            check_future(&self, prints + frame, round % 5 ? 4 : FRAMES);
            /* A future that is abandoned. */
            game_populate(&self, round % 7 ? 2 : 100);
            game_play(&self, round == 20 ? 300 : 2);
        }
        for (uint32_t frame = 0; frame < FRAMES; frame++) vy_snapshot_destroy(snapshots[frame]);
        game_close(&self);
    }
}

static void rollback_reaches_back_past_a_load(void) {
    game self, twin, other;
    vy_snapshot *snapshot = NULL;
    game *all[] = {&self, &twin, &other};
    for (uint32_t k = 0; k < 3; k++) {
        game_open(all[k], (vy_world_options){.seed = k / 2});
        game_populate(all[k], k < 2 ? 150 : 3);
        game_play(all[k], 10);
    }
    REQUIRE(vy_snapshot_take(self.world, &self.options, &snapshot) == VY_OK);
    CU_ASSERT_EQUAL(vy_snapshot_restore(twin.world, &twin.options, snapshot), VY_ERROR_ARGUMENT);
    by_bytes(&other, &self);
    REQUIRE(vy_snapshot_restore(self.world, &self.options, snapshot) == VY_OK);
    must_be_sound(self.world);
    CU_ASSERT(play_alike(&self, &twin, FRAMES));
    vy_snapshot_destroy(snapshot);
    for (uint32_t k = 0; k < 3; k++) game_close(all[k]);
}

static void steady_rollback_allocates_nothing(void) {
    test_heap heap = {0};
    game self;
    vy_snapshot *snapshot = NULL;
    game_open(&self, (vy_world_options){.allocator = test_allocator(&heap)});
    REQUIRE(vy_spawn_many(self.world,
                          VY_COMPONENTS(VY_DEFAULT(town_Name), VY_DEFAULT(town_Friend), VY_DEFAULT(town_Debt)), 500,
                          NULL) == VY_OK);
    size_t calls = 0;
    for (int round = 0; round < 6; round++) {
        if (round == 3) calls = heap.calls;
        for (int k = 0; k < 4; k++) REQUIRE(vy_world_step(self.world) == VY_OK);
        REQUIRE(vy_snapshot_take(self.world, &self.options, &snapshot) == VY_OK);
        for (int k = 0; k < 4; k++) REQUIRE(vy_world_step(self.world) == VY_OK);
        REQUIRE(vy_snapshot_restore(self.world, &self.options, snapshot) == VY_OK);
        must_be_sound(self.world);
    }
    CU_ASSERT_EQUAL(heap.calls, calls);
    vy_snapshot_destroy(snapshot);
    game_close(&self);
    CU_ASSERT_EQUAL(heap.live_blocks, 0);
}

/* Two tables too large to merge have one key, and only one of them takes new rows. */
static void tables_of_one_key_keep_their_roles(void) {
    game self, loaded;
    vy_snapshot *snapshot = NULL;
    game_open(&self, (vy_world_options){0});
    game_open(&loaded, (vy_world_options){0});
    for (int trade = 0; trade < 3; trade++) {
        vy_components worker = VY_COMPONENTS(VY_WITH(town_Job, .trade = (town_Trade)trade));
        REQUIRE(vy_spawn_many(self.world, worker, 4200, NULL) == VY_OK);
    }
    vy_components smith = VY_COMPONENTS(VY_WITH(town_Job, .trade = town_Trade_Smith));
    REQUIRE(vy_query_assign(self.world, &town_Workers, smith, VY_NO_COMPONENTS) == VY_OK);
    by_bytes(&self, &loaded);
    REQUIRE(vy_snapshot_take(self.world, &self.options, &snapshot) == VY_OK);
    REQUIRE(vy_query_add(self.world, &town_Workers, &town_Place_component, NULL) == VY_OK);
    REQUIRE(vy_snapshot_restore(self.world, &self.options, snapshot) == VY_OK);
    must_be_sound(self.world);

    game *both[] = {&self, &loaded};
    for (int k = 0; k < 2; k++) {
        REQUIRE(vy_spawn(both[k]->world, smith, NULL) == VY_OK);
        uint32_t counts[4] = {0}, tables = 0;
        for (vy_iter it = vy_query_iter(both[k]->world, &town_Workers); vy_iter_next(&it) && tables < 4;)
            counts[tables++] = it.span.count;
        CU_ASSERT(counts[0] == 4200 && counts[1] == 4201 && counts[2] == 4200 && tables == 3);
    }
    CU_ASSERT(play_alike(&self, &loaded, 3));
    vy_snapshot_destroy(snapshot);
    game_close(&self);
    game_close(&loaded);
}

static void stale_and_retired_ids_stay_dead(void) {
    game self, loaded;
    game_open(&self, (vy_world_options){0});
    game_open(&loaded, (vy_world_options){0});
    vy_entity first = 0, last = 0, next = 0, next_loaded = 0;
    while ((uint32_t)last == 0) {
        REQUIRE(vy_spawn(self.world, VY_NO_COMPONENTS, &last) == VY_OK && vy_destroy(self.world, last) == VY_OK);
        if (!first) first = last;
    }
    by_json(&self, &loaded);
    REQUIRE(vy_spawn(self.world, VY_NO_COMPONENTS, &next) == VY_OK);
    REQUIRE(vy_spawn(loaded.world, VY_NO_COMPONENTS, &next_loaded) == VY_OK);
    CU_ASSERT(next == next_loaded && next != last && (uint32_t)next == 1);
    CU_ASSERT(!vy_alive(loaded.world, first) && !vy_alive(loaded.world, last));
    game_close(&self);
    game_close(&loaded);
}

static void json_keeps_every_bit_and_byte(void) {
    static const uint32_t floats[] = {0x80000000, 1,          0x7f7fffff, 0x7f800000,
                                      0xff800000, 0x7fc00000, 0xffc00000, 0x7f800001};
    game self, loaded;
    game_open(&self, (vy_world_options){.seed = UINT64_MAX});
    game_open(&loaded, (vy_world_options){0});
    char *long_text = calloc(2 << 20, 1);
    REQUIRE(long_text != NULL);
    memset(long_text, '\1', (2 << 20) - 1);
    town_Chest chest = {.small = INT8_MIN, .large = UINT64_MAX, .labels = {{true, long_text}}, .key = &chest};
    memcpy(&chest.turn, floats, sizeof chest.turn);
    memcpy(&chest.coats[0].color, floats + 4, sizeof(vy_color));
    town_Job job = {.trade = (town_Trade)77};
    memcpy(&job.wage, &(uint64_t){UINT64_C(0xfff0000000abcdef)}, sizeof job.wage);
    vy_entity entity = 0;
    REQUIRE(vy_spawn(self.world, VY_COMPONENTS({&town_Chest_component, &chest}, {&town_Job_component, &job}),
                     &entity) == VY_OK);
    by_json(&self, &loaded);

    town_Chest back;
    REQUIRE(town_Chest_get(loaded.world, entity, &back) == VY_OK);
    uint32_t bits[8];
    memcpy(bits, &back.turn, sizeof back.turn);
    memcpy(bits + 4, &back.coats[0].color, sizeof(vy_color));
    CU_ASSERT(memcmp(bits, floats, sizeof bits) == 0);
    CU_ASSERT(back.small == INT8_MIN && back.large == UINT64_MAX && back.key == NULL && !back.labels[1].present);
    CU_ASSERT(strcmp(back.labels[0].value, long_text) == 0);
    free(long_text);
    game_close(&self);
    game_close(&loaded);
}

static void strings_outlive_a_load_and_iterators_do_not(void) {
    game self, empty;
    game_open(&self, (vy_world_options){0});
    game_open(&empty, (vy_world_options){0});
    vy_entity entity = 0;
    town_Name name = {0};
    REQUIRE(vy_spawn(self.world, VY_COMPONENTS(VY_WITH(town_Name, "Ada")), &entity) == VY_OK);
    REQUIRE(town_Name_get(self.world, entity, &name) == VY_OK);
    vy_iter it = vy_query_iter(self.world, &town_Everyone);
    by_bytes(&empty, &self);
    CU_ASSERT_STRING_EQUAL(name.text, "Ada");
    CU_ASSERT(!vy_iter_next(&it) && it.status == VY_ERROR_CHANGED);
    CU_ASSERT(!vy_alive(self.world, entity));
    game_close(&self);
    game_close(&empty);
}

TEST_MAIN(TEST(a_decoded_world_plays_on_alike), TEST(an_imported_world_plays_on_alike),
          TEST(rollback_gives_the_same_bits_in_any_order), TEST(rollback_reaches_back_past_a_load),
          TEST(steady_rollback_allocates_nothing), TEST(tables_of_one_key_keep_their_roles),
          TEST(stale_and_retired_ids_stay_dead), TEST(json_keeps_every_bit_and_byte),
          TEST(strings_outlive_a_load_and_iterators_do_not))
