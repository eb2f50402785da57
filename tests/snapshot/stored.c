/* data/ holds the sample town in each version of the format. They must open in every release, and in a later schema. */
#include <later.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness.h"
#include "play.h"

static uint32_t present_version(void) {
    game self;
    game_open(&self, (vy_world_options){0});
    saved empty = game_encode(&self);
    uint32_t version = 0;
    memcpy(&version, empty.bytes + 16, sizeof version);
    free(empty.bytes);
    game_close(&self);
    return version;
}

typedef vy_status opener(vy_world *world, uint32_t version, const vy_snapshot_options *options);

static vy_status load_binary(vy_world *world, uint32_t version, const vy_snapshot_options *options) {
    char path[sizeof TOWN_DATA + 32];
    snprintf(path, sizeof path, "%s/version-%u.snap", TOWN_DATA, version);
    return vy_world_load(world, path, options, NULL);
}

static vy_status import_json(vy_world *world, uint32_t version, const vy_snapshot_options *options) {
    char path[sizeof TOWN_DATA + 32];
    snprintf(path, sizeof path, "%s/version-%u.json", TOWN_DATA, version);
    saved text = read_whole(path);
    vy_status status = vy_world_import(world, text.bytes, text.size, options, NULL);
    free(text.bytes);
    return status;
}

static void with_each_file(void (*check)(opener *open, uint32_t version)) {
    REQUIRE(present_version() >= 1);
    for (uint32_t version = 1; version <= present_version(); version++) {
        check(load_binary, version);
        check(import_json, version);
    }
}

static void check_entities(const vy_world *world) {
    CU_ASSERT(vy_world_entities(world) == 3 && vy_alive(world, SAMPLE_ADA) && !vy_alive(world, SAMPLE_GONE));
    CU_ASSERT_FALSE(vy_alive(world, SAMPLE_ADA - (UINT64_C(1) << 32)));
    CU_ASSERT(vy_first_child(world, SAMPLE_ADA) == SAMPLE_CY && vy_next_sibling(world, SAMPLE_CY) == SAMPLE_BO);
    CU_ASSERT(vy_parent(world, SAMPLE_BO) == SAMPLE_ADA && !vy_parent(world, SAMPLE_ADA));
    CU_ASSERT(vy_world_tick(world) == 7 && fabs(vy_world_lag(world) - 0.5 / 60) < 1e-12);
}

static void check_tables(const game *self) {
    town_Job job;
    town_Chest chest;
    vy_tick created = 0;
    REQUIRE(town_Job_get(self->world, SAMPLE_ADA, &job) == VY_OK);
    CU_ASSERT(job.trade == town_Trade_Smith && job.song == self->song && job.wage == 12.5 && job.due == 20);
    CU_ASSERT_STRING_EQUAL(job.guild, "north");
    CU_ASSERT(vy_component_created(self->world, SAMPLE_ADA, &town_Job_component, &created) == VY_OK && created == 3);
    REQUIRE(town_Chest_get(self->world, SAMPLE_BO, &chest) == VY_OK);
    CU_ASSERT(chest.small == -5 && chest.large == UINT64_MAX && chest.open && signbit(chest.turn.y));
    CU_ASSERT(chest.coats[1].size == 255 && chest.spare.present && !chest.labels[0].present);
    CU_ASSERT_STRING_EQUAL(chest.labels[1].value, "\xc3\xa9t\xc3\xa9 \"\xff\"\n");
    CU_ASSERT(town_Startled_has(self->world, SAMPLE_CY) && !town_Startled_has(self->world, SAMPLE_BO));
}

static void check_stores(const vy_world *world) {
    town_Friend friend_;
    town_Debt debt;
    town_Weather weather;
    CU_ASSERT(town_Friend_get(world, SAMPLE_CY, &friend_) == VY_OK && friend_.other == SAMPLE_ADA);
    CU_ASSERT(town_Friend_get(world, SAMPLE_BO, &friend_) == VY_OK && friend_.other == SAMPLE_GONE);
    CU_ASSERT(town_Debt_get(world, SAMPLE_CY, &debt) == VY_OK && debt.amount == -7 && !strcmp(debt.note, "rent"));
    CU_ASSERT(town_Asleep_has(world, SAMPLE_BO) && !town_Asleep_has(world, SAMPLE_ADA));
    CU_ASSERT(town_Weather_get(world, &weather) == VY_OK && weather.warmth == 0.1F && !strcmp(weather.motto, "rain"));
}

static void refuse_to_hear(void *user, vy_log_level level, const vy_error *problem) {
    (void)user, (void)level;
    fprintf(stderr, "%s: %s\n", problem->path, problem->message);
    CU_FAIL("a warning");
}

static void check_as_saved(opener *open, uint32_t version) {
    game loaded, unbroken;
    game_open(&loaded, (vy_world_options){.seed = 5});
    game_open(&unbroken, (vy_world_options){0});
    loaded.options.report = refuse_to_hear;
    REQUIRE(open(loaded.world, version, &loaded.options) == VY_OK);
    check_entities(loaded.world);
    check_tables(&loaded);
    check_stores(loaded.world);
    CU_ASSERT(loaded.diary.entries == 11 && loaded.diary.dice == 22);
    game_sample(&unbroken);
    CU_ASSERT(play_alike(&loaded, &unbroken, 60));
    game_close(&loaded);
    game_close(&unbroken);
}

static void each_version_opens_and_plays_on(void) {
    with_each_file(check_as_saved);
}

static void check_later_tables(const vy_world *world) {
    later_Soul soul;
    later_Body body;
    later_Title title;
    later_Job job;
    later_Chest chest;
    CU_ASSERT(later_Soul_get(world, SAMPLE_BO, &soul) == VY_OK && soul.karma == 3 && !strcmp(soul.alias, "anon"));
    CU_ASSERT(later_Body_get(world, SAMPLE_BO, &body) == VY_OK && body.mass == 70 && body.position.x == 200);
    CU_ASSERT(later_Title_get(world, SAMPLE_ADA, &title) == VY_OK && !strcmp(title.text, "Ada"));
    REQUIRE(later_Job_get(world, SAMPLE_ADA, &job) == VY_OK);
    CU_ASSERT(job.trade == later_Trade_Smith && job.pay == 12.5 && job.due == 20 && job.hours == 8);
    CU_ASSERT(job.song && job.song->notes.count == 3);
    CU_ASSERT(later_Job_get(world, SAMPLE_CY, &job) == VY_OK && job.trade == later_Trade_Baker && !job.song);
    REQUIRE(later_Chest_get(world, SAMPLE_BO, &chest) == VY_OK);
    CU_ASSERT(chest.small == -5 && chest.large == UINT64_MAX && chest.open && chest.labels[1].present);
    CU_ASSERT(chest.coats[1].size == 255 && chest.coats[1].hue.g == 6 && chest.coats[1].lined);
    CU_ASSERT(chest.spare.present && chest.spare.value.size == 1 && chest.spare.value.lined);
}

static void check_later_stores(const vy_world *world) {
    later_Friend friend_;
    later_Debt debt;
    later_Weather weather;
    REQUIRE(later_Friend_get(world, SAMPLE_CY, &friend_) == VY_OK);
    CU_ASSERT(friend_.other == SAMPLE_ADA && friend_.trust == 0.5F);
    CU_ASSERT(later_Debt_get(world, SAMPLE_CY, &debt) == VY_OK && debt.amount == -7 && !strcmp(debt.note, "rent"));
    CU_ASSERT(later_Asleep_has(world, SAMPLE_BO));
    CU_ASSERT(later_Weather_get(world, &weather) == VY_OK && weather.warmth == (double)0.1F && weather.wind.y == 2);
}

enum { HEARD_SIZE = 512 };

static void hear_paths(void *user, vy_log_level level, const vy_error *problem) {
    CU_ASSERT_EQUAL(level, VY_LOG_WARNING);
    size_t length = strlen(user);
    snprintf((char *)user + length, HEARD_SIZE - length, "<%.40s>", problem->path[0] ? problem->path : "hook");
}

static void check_migrated(opener *open, uint32_t version) {
    char heard[HEARD_SIZE] = "";
    vy_world *world = NULL;
    vy_snapshot_options options = {
        .assets = vy_assets_create(TOWN_DATA, NULL), .schema_was = "town", .report = hear_paths, .user = heard};
    REQUIRE(vy_world_create(&later_schema, &(vy_world_options){.threads = 1}, &world) == VY_OK);
    REQUIRE(open(world, version, &options) == VY_OK);
    check_entities(world);
    check_later_tables(world);
    check_later_stores(world);

    const char *dropped[] = {"<Weather>", "<Job.guild>", "<Chest.turn>", "<Chest.hollow>", "<Startled>", "<hook>"};
    size_t length = 0;
    for (size_t k = 0; k < sizeof dropped / sizeof *dropped; length += strlen(dropped[k++]))
        CU_ASSERT_PTR_NOT_NULL(strstr(heard, dropped[k]));
    CU_ASSERT_EQUAL(strlen(heard), length);

    /* The index is not due on this tick. It holds more than it did, so it was built afresh, and Bo has moved away. */
    later_Soul soul;
    REQUIRE(vy_world_step(world) == VY_OK);
    CU_ASSERT(later_Soul_get(world, SAMPLE_BO, &soul) == VY_OK && soul.karma == 1);
    CU_ASSERT(later_Soul_get(world, SAMPLE_CY, &soul) == VY_OK && soul.karma == 43 && !strcmp(soul.alias, "sir"));
    vy_world_destroy(world);
    vy_assets_destroy(options.assets);
}

static void each_version_opens_in_a_later_schema(void) {
    with_each_file(check_migrated);
}

static void tables_that_a_dropped_field_told_apart_merge(void) {
    game self;
    game_open(&self, (vy_world_options){0});
    for (int k = 0; k < 2; k++)
        MUST(vy_spawn(self.world, VY_COMPONENTS(VY_WITH(town_Job, .guild = k ? "a" : "b")), NULL));
    saved old = game_encode(&self);
    vy_world *world = NULL;
    REQUIRE(vy_world_create(&later_schema, &(vy_world_options){.threads = 1}, &world) == VY_OK);
    REQUIRE(vy_world_decode(world, old.bytes, old.size, &(vy_snapshot_options){.schema_was = "town"}, NULL) == VY_OK);
    REQUIRE(vy_world_step(world) == VY_OK);
    vy_iter it = vy_query_iter(world, &later_Workers);
    CU_ASSERT(vy_iter_next(&it) && it.span.count == 2 && !vy_iter_next(&it));
    vy_world_destroy(world);
    free(old.bytes);
    game_close(&self);
}

TEST_MAIN(TEST(each_version_opens_and_plays_on), TEST(each_version_opens_in_a_later_schema),
          TEST(tables_that_a_dropped_field_told_apart_merge))
