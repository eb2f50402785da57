/* A town is inspected at random, and its twin never. They must stay alike, and the past must be what the present was.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <town/inspect.h>

#include "agent_client.h"
#include "folder.h"
#include "play.h"
#include "volery/profile.h"

enum { ROUNDS = 90, NOTED = 8, TEXT_SIZE = 2048 };

static const char *const paths[] = {"Body.position",
                                    "Body.position.x",
                                    "Name.text",
                                    "Job.wage",
                                    "Job.guild",
                                    "Job.due",
                                    "Chest.large",
                                    "Place.share",
                                    "Friend.other",
                                    "Debt.amount",
                                    "Debt.note",
                                    "Chest.spare.size",
                                    "Chest.coats[1].color.g",
                                    "Weather.warmth"};
enum { PATHS = sizeof paths / sizeof *paths };

/* What the present was, at the end of a tick. */
typedef struct noted {
    vy_tick tick;
    vy_entity entity;
    char described[TEXT_SIZE];
} noted;

static game looked_at, twin;
static client page;
static uint64_t dice;

static uint32_t roll(uint32_t sides) {
    dice = dice * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)(dice >> 33) % sides;
}

static vy_entity any_entity(void) {
    vy_entity entity = 0;
    vy_query_in_order(twin.world, &town_Everyone, roll(vy_world_entities(twin.world)), &entity, 1);
    return entity;
}

static size_t save_nothing(void *user, void *bytes, size_t capacity) {
    (void)user, (void)bytes, (void)capacity;
    return 0;
}

static void load_nothing(void *user, const void *bytes, size_t size) {
    (void)user, (void)bytes, (void)size;
}

static void value_at(vy_entity entity, const char *path, vy_tick tick, char value[TEXT_SIZE]) {
    const char *reply = ASK(&page, "'call':'value','id':'%" PRIu64 "','path':'%s','tick':%" PRIu32, entity, path, tick);
    REQUIRE(has(reply, "{'value':"));
    snprintf(value, TEXT_SIZE, "%.*s", (int)(strlen(reply) - strlen("{'value':}")), reply + strlen("{'value':"));
}

/* Plots read images where they lie, and values come from a whole world that is restored. */
static void check_plot(vy_entity entity, const char *path, vy_tick first, vy_tick last) {
    char values[1 << 13] = "", value[TEXT_SIZE];
    for (vy_tick tick = first; tick <= last; tick++) {
        value_at(entity, path, tick, value);
        snprintf(values + strlen(values), sizeof values - strlen(values), "%s%s", tick > first ? "," : "", value);
    }
    CU_ASSERT(is(ASK(&page, "'call':'plot','id':'%" PRIu64 "','path':'%s'", entity, path),
                 "{'first':%" PRIu32 ",'values':[%s]}", first, values));
}

/* Returns whether the blame was certain. */
static bool check_blame(vy_entity entity, const char *path, vy_tick tick) {
    char before[TEXT_SIZE], after[TEXT_SIZE];
    value_at(entity, path, tick - 1, before);
    value_at(entity, path, tick, after);
    const char *reply = ASK(&page, "'call':'blame','id':'%" PRIu64 "','path':'%s','tick':%" PRIu32, entity, path, tick);
    CU_ASSERT(has(reply, "{'changes':["));
    if (strcmp(before, after) != 0) CU_ASSERT(has(reply, "'from':%s,", before) && has(reply, "'to':%s}]", after));
    return !strstr(reply, "'note':");
}

static void check_listings(vy_tick tick) {
    CU_ASSERT(has(ASK(&page, "'call':'groups'"), "{'name':'Workers','count':%" PRIu32 "}",
                  vy_query_count(twin.world, &town_Workers)));
    uint32_t asleep = 0;
    for (vy_iter it = vy_query_iter(twin.world, &town_Workers); vy_iter_next(&it);) {
        for (uint32_t row = 0; row < it.span.count; row++) asleep += town_Asleep_has(twin.world, it.span.entities[row]);
    }
    CU_ASSERT_EQUAL(number_in(ASK(&page, "'call':'entities','search':'JOB slee','limit':3"), "total"), asleep);
    CU_ASSERT(has(ASK(&page, "'call':'entities','search':'a','tick':%" PRIu32, tick), "'exact':true"));
    CU_ASSERT(has(ASK(&page, "'call':'systems','id':'%" PRIu64 "','tick':%" PRIu32, any_entity(), tick), "'why':"));
}

static void roll_back_or_take(game *each, vy_snapshot **snapshot, int round) {
    if (round % 10 == 3) MUST(vy_snapshot_take(each->world, &each->options, snapshot));
    if (round % 10 == 5) MUST(vy_snapshot_restore(each->world, &each->options, *snapshot));
    if (round % 7 == 0) MUST(vy_world_collect_strings(each->world));
    if (round != 79) return;
    saved file = game_encode(each);
    MUST(vy_world_decode(each->world, file.bytes, file.size, &each->options, NULL));
    free(file.bytes);
}

/* Returns how many blames were not certain. */
static int play(bool with_hooks) {
    agents_enter_folder();
    game_open(&looked_at, (vy_world_options){.seed = 5, .threads = 2});
    game_open(&twin, (vy_world_options){.seed = 5});
    vy_snapshot_hook hooks[] = {diary_hook(&looked_at.diary), {"Player", save_nothing, NULL, load_nothing, NULL}};
    hooks[0].name = "Diary";
    MUST(town_inspect(looked_at.world,
                      &(vy_inspect_options){.seconds = 0.25, .hooks = hooks, .hook_count = with_hooks ? 2 : 0}));
    page = client_open(looked_at.world);
    game_populate(&looked_at, 700);
    game_populate(&twin, 700);
    vy_snapshot *snapshots[2] = {0};
    noted notes[NOTED] = {0};
    int doubts = 0, recalled = 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (int k = 0; k < 2; k++) {
            game *each = k ? &twin : &looked_at;
            roll_back_or_take(each, &snapshots[k], round);
            for (size_t n = 0; n < NOTED; n++)
                notes[n].entity = notes[n].tick > vy_world_tick(each->world) ? 0 : notes[n].entity;
            game_play(each, 1);
            MUST(vy_world_run_tick(each->world));
        }
        noted *now = &notes[round % NOTED];
        *now = (noted){vy_world_tick(twin.world), any_entity(), ""};
        snprintf(now->described, TEXT_SIZE, "%s", ASK(&page, "'call':'entity','id':'%" PRIu64 "'", now->entity));

        const char *status = ASK(&page, "'call':'status'");
        vy_tick first = (vy_tick)number_in(status, "first"), last = (vy_tick)number_in(status, "last");
        REQUIRE(last == now->tick && first < last && last - first <= 15);
        const noted *old = &notes[roll(NOTED)];
        if (old->entity && old->tick >= first) {
            CU_ASSERT(is(ASK(&page, "'call':'entity','id':'%" PRIu64 "','tick':%" PRIu32, old->entity, old->tick), "%s",
                         old->described));
            recalled++;
        }
        const char *path = paths[round % PATHS];
        vy_entity entity = *path == 'W' ? 0 : any_entity();
        check_plot(entity, path, first, last);
        doubts += !check_blame(entity, path, last - roll(last - first));
        check_listings(first + roll(last - first));
        REQUIRE(game_fingerprint(&looked_at) == game_fingerprint(&twin));
    }
    CU_ASSERT(recalled > ROUNDS / 3);
    CU_ASSERT(!vy_profile_get(looked_at.world, 0, &(vy_profile_entry){0}));
    saved files[] = {game_encode(&looked_at), game_encode(&twin)};
    CU_ASSERT(files[0].size == files[1].size && memcmp(files[0].bytes, files[1].bytes, files[0].size) == 0);
    for (int k = 0; k < 2; k++) {
        free(files[k].bytes);
        vy_snapshot_destroy(snapshots[k]);
        game_close(k ? &twin : &looked_at);
    }
    client_close(&page);
    CU_ASSERT_EQUAL(test_leave_folder(), 0);
    return doubts;
}

static void with_hooks_every_replay_ends_as_its_tick_did(void) {
    CU_ASSERT_EQUAL(play(true), 0);
}

static void without_hooks_a_replay_leaves_resources_alone_and_says_so(void) {
    CU_ASSERT(play(false) > 0);
}

TEST_MAIN(TEST(with_hooks_every_replay_ends_as_its_tick_did),
          TEST(without_hooks_a_replay_leaves_resources_alone_and_says_so))
