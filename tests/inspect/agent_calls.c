/* The agent's calls, against answers that are worked out by hand. The hero is 0v1, and the foe 1v1. */
#include <duel/inspect.h>
#include <duel/systems.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "agent_client.h"
#include "folder.h"
#include "volery/profile.h"
#include "world/validate.h"

struct duel_Dice {
    uint32_t rolls;
};

static vy_world *world;
static test_heap heap;
static client page;
static duel_Dice dice;
static vy_entity hero, foe;
static uint32_t handle_hooks, noise, glare;
static bool meddles, tidies;

// clang-format off
DUEL_SYSTEM(Heal) { out->life.points += 1; }
DUEL_SYSTEM(Triple) { out->life.points = out->life.points * 3 % 1000; }
DUEL_SYSTEM(Bite) { out->target.life.points = -4; }
DUEL_SYSTEM(Roll) { out->score.rolled = ++out->dice->rolls; }
DUEL_SYSTEM(Tidy) { if (tidies) out->score.rolled = 0; }
DUEL_SYSTEM(Drift) { out->score.noise = noise; }
DUEL_SYSTEM(Wince) { out->life.points -= 7; }
DUEL_SYSTEM(Start) { out->voice.handle = &handle_hooks; handle_hooks++; }
DUEL_SYSTEM(Stop) { handle_hooks++; }
DUEL_SYSTEM(Shine) { out->glow.frames += 1 + glare; }
// clang-format on

DUEL_SYSTEM(Sum) {
    out->score.total = in->life.points;
    out->send_shout(out, in->entity, &(duel_Shout){in->life.points});
}

DUEL_SYSTEM(Curse) {
    if (in->tick != 1) return;
    out->set_life(out, out->foe.target, &(duel_Life){50});
    out->add_hurt(out, out->foe.target, NULL);
    out->add_voice(out, out->foe.target, &(duel_Voice){3, NULL});
    out->foe.child = out->spawn(out, VY_COMPONENTS(VY_WITH(duel_Glow, .frames = 9)));
}

static void before_tick(void *user, vy_world *own, vy_tick tick) {
    (void)user;
    if (meddles && tick == 1) duel_Life_set(own, hero, &(duel_Life){10});
}

static void create(void) {
    agents_enter_folder();
    dice.rolls = handle_hooks = noise = glare = 0;
    meddles = tidies = false;
    vy_world_options options = {.threads = 1, .allocator = test_allocator(&heap), .before_tick = before_tick};
    REQUIRE(vy_world_create(&duel_schema, &options, &world) == VY_OK && duel_Dice_bind(world, &dice) == VY_OK);
    REQUIRE(vy_spawn(world, VY_COMPONENTS(VY_DEFAULT(duel_Life), VY_DEFAULT(duel_Kit), VY_DEFAULT(duel_Glow)), &hero) ==
            VY_OK);
    REQUIRE(vy_spawn(world, VY_COMPONENTS(VY_WITH(duel_Foe, .target = hero)), &foe) == VY_OK);
}

static void begin(vy_inspect_options options) {
    create();
    REQUIRE(duel_inspect(world, &options) == VY_OK);
    page = client_open(world);
}

static void end(void) {
    REQUIRE_SOUND(world);
    vy_world_destroy(world);
    CU_ASSERT(!hear(&page));
    client_close(&page);
    CU_ASSERT_EQUAL(test_leave_folder(), 0);
    CU_ASSERT_EQUAL(heap.live_blocks, 0);
}

static void step(int ticks) {
    while (ticks--) REQUIRE(vy_world_step(world) == VY_OK);
}

static const char *blame(const char *id, const char *path, int tick) {
    return ASK(&page, "'call':'blame','id':'%s','path':'%s','tick':%d", id, path, tick);
}

static const char *set(const char *path, const char *value) {
    return ASK(&page, "'call':'set','id':'0v1','path':'%s','value':%s", path, value);
}

static void blame_names_each_hand_in_order(void) {
    begin((vy_inspect_options){0});
    meddles = true;
    step(1);
    REQUIRE(duel_Life_set(world, hero, &(duel_Life){5}) == VY_OK);
    CU_ASSERT(is(set("Life.points", "6"), "{}"));
    step(2);
    CU_ASSERT(
        is(blame("0v1", "Life.points", 2),
           "{'changes':[{'by':'the program','kind':'program','from':-1,'to':5},"
           "{'by':'the inspector','kind':'inspector','from':5,'to':6},"
           "{'by':'the program','kind':'program','from':6,'to':10},"
           "{'by':'Heal','kind':'system','from':10,'to':11},{'by':'Triple','kind':'system','from':11,'to':33},"
           "{'by':'Bite','kind':'system','from':33,'to':29},{'by':'Curse','kind':'command','from':29,'to':50},"
           "{'by':'Wince','kind':'system','from':50,'to':43}],'note':'This is not certain: Roll was not replayed, "
           "since it writes a resource, and vy_inspect_options lacks a hook for one that it uses.'}"));
    CU_ASSERT(has(blame("0", "Score.total", 2), "[{'by':'Sum','kind':'system','from':-1,'to':29}]"));
    CU_ASSERT(has(blame("0", "Score.rolled", 2), "[{'by':'Roll','kind':'system','from':1,'to':2}],'note':"));
    CU_ASSERT(has(blame("1v1", "Foe.child", 2), "[{'by':'Curse','kind':'system','from':'0','to':'4294967298'}]"));
    CU_ASSERT(has(blame("2v1", "Glow.frames", 2), "[{'by':'Curse','kind':'command','from':null,'to':9}]"));
    CU_ASSERT(has(blame("2v1", "Glow.frames", 3), "[{'by':'Shine','kind':'system','from':9,'to':10}]"));
    CU_ASSERT(
        has(blame("0v1", "Hurt", 3), "[{'by':'the end of a OneShot component','kind':'command','from':{},'to':null}]"));
    CU_ASSERT(has(blame("0v1", "Kit", 2), "{'changes':[]"));
    CU_ASSERT(has(blame("0v1", "Life.points", 0), "{'error':'The history starts with this tick"));
    CU_ASSERT(has(blame("0v1", "Life.points", 4), "{'error':'Tick 4 is not recorded; the history has ticks 0 to 3.'"));

    /* None of that was felt outside the world. */
    CU_ASSERT(dice.rolls == 3 && handle_hooks == 1);
    step(1);
    vy_tick heard = 0;
    for (vy_envelope envelope; duel_Shout_drain(world, VY_ANY_TICK, NULL, &envelope); heard++)
        CU_ASSERT(envelope.tick == heard && !envelope.replayed);
    CU_ASSERT_EQUAL(heard, 4);
    end();
}

static size_t save_dice(void *user, void *bytes, size_t capacity) {
    if (capacity >= sizeof dice) memcpy(bytes, user, sizeof dice);
    return sizeof dice;
}

static void load_dice(void *user, const void *bytes, size_t size) {
    memcpy(user, bytes, size);
}

static void a_replay_uses_hooks_and_is_checked(void) {
    begin(
        (vy_inspect_options){.hooks = &(vy_snapshot_hook){"Dice", save_dice, NULL, load_dice, &dice}, .hook_count = 1});
    step(5);
    CU_ASSERT(is(blame("0", "Score.rolled", 3), "{'changes':[{'by':'Roll','kind':'system','from':2,'to':3}]}"));
    CU_ASSERT_EQUAL(dice.rolls, 5);
    CU_ASSERT(is(blame("0v1", "Glow.frames", 3), "{'changes':[{'by':'Shine','kind':'system','from':1,'to':2}]}"));
    glare = 1;
    CU_ASSERT(has(blame("0v1", "Glow.frames", 3),
                  "'note':'This is not certain: what is put down to the program may be due to Shine"));
    noise = 1;
    CU_ASSERT(has(blame("0", "Score.rolled", 3), "'note':'This is not certain: the tick ended otherwise"));
    end();
}

/* The replay ends as the tick did, though it has missed two changes. */
static void a_writer_that_is_left_out_is_always_named(void) {
    begin((vy_inspect_options){0});
    tidies = true;
    step(3);
    CU_ASSERT(has(blame("0", "Score.rolled", 3), "'note':'This is not certain: Roll was not replayed"));
    CU_ASSERT(!strstr(blame("0v1", "Life.points", 3), "'note':"));
    end();
}

static void the_past_goes_with_its_assets(void) {
    begin((vy_inspect_options){0});
    FILE *file = fopen("look.json", "w");
    REQUIRE(file && fputs("{}", file) >= 0 && fclose(file) == 0);
    vy_assets *old = NULL;
    for (int reload = 0; reload < 2; reload++) {
        vy_assets *assets = vy_assets_create(".", NULL);
        const void *look = NULL;
        REQUIRE(assets && vy_assets_load(assets, &duel_Look_type, "look.json", NULL, &look, NULL) == VY_OK);
        REQUIRE(duel_Outfit_add(world, hero, &(duel_Outfit){look}) == VY_OK);
        vy_assets_destroy(old);
        old = assets;
        step(2);
    }
    CU_ASSERT(has(ASK(&page, "'call':'entity','id':'0v1','tick':1"), "the history has ticks 2 to 4"));
    CU_ASSERT(has(ASK(&page, "'call':'entity','id':'0v1','tick':2"), "{'look':'look.json'}"));
    REQUIRE(remove("look.json") == 0);
    end();
    vy_assets_destroy(old);
}

static void edits_are_checked_and_change_one_field(void) {
    static const char *const refused[][3] = {
        {"Life.points", "-1001", "it must be at least -1000"},
        {"Life.points", "1.5", "a whole number"},
        {"Life.point", "1", "no field `Life.point`"},
        {"Kit.bag[3]", "{}", "no field"},
        {"Kit.row[1", "1", "no field"},
        {"Kit.bag[0].count", "1", "has no `Kit.bag[0].count` at present"},
        {"Kit.bag", "[{'count':10}]", "at most 9"},
        {"Kit.bag", "[{},{},{},{}]", "an array of at most 3"},
        {"Kit.mood", "'Sad'", "Sad"},
        {"Kit.tint.g", "256", "at most 255"},
        {"Kit", "{'name':'half','size':1}", "Kit has no field `size`"},
        {"Rare.level", "1", "has no"},
        {"Score.total", "1", "the scene"},
    };
    begin((vy_inspect_options){0});
    uint64_t hash = vy_world_hash(world);
    for (size_t k = 0; k < sizeof refused / sizeof *refused; k++)
        CU_ASSERT(has(set(refused[k][0], refused[k][1]), "%s", refused[k][2]));
    CU_ASSERT(has(ASK(&page, "'call':'set','id':'1v1','path':'Foe.target','value':'7v1'"), "not alive"));
    CU_ASSERT_EQUAL(vy_world_hash(world), hash);

    CU_ASSERT(is(set("Kit", "{'name':'<b>\\u0022\\n','mood':'Wild','luck':0.1}"), "{}"));
    CU_ASSERT(is(set("Kit.bag", "[{},{'weight':'-9007199254740993'}]"), "{}"));
    CU_ASSERT(is(set("Kit.aim.y", "1"), "{}") && is(set("Kit.row[299]", "65535"), "{}"));
    duel_Kit kit;
    REQUIRE(duel_Kit_get(world, hero, &kit) == VY_OK);
    CU_ASSERT(strcmp(kit.name, "<b>\"\n") == 0 && kit.mood == duel_Mood_Wild && kit.luck.present &&
              kit.row[299] == 65535);
    CU_ASSERT(kit.bag.count == 2 && kit.bag.items[1].count == 1 && kit.bag.items[1].weight == -9007199254740993);
    CU_ASSERT(has(ASK(&page, "'call':'entity','id':'0x100000000'"),
                  "{'name':'Kit','value':{'name':'<b>\\u0022\\u000a','mood':'Wild','aim':[0.70710677,0.70710677],"));
    CU_ASSERT(has(ASK(&page, "'call':'value','id':'4294967296','path':'Kit.bag'"),
                  "{'count':1,'weight':'-9007199254740993'}]"));
    CU_ASSERT(is(ASK(&page, "'call':'value','id':'0v1','path':'Kit.row','offset':298"),
                 "{'value':{'length':300,'items':[0,65535]}}"));

    step(3);
    CU_ASSERT(has(ASK(&page, "'call':'add','id':'0v1','component':'Rare','tick':1"), "The past cannot be changed"));
    CU_ASSERT(is(ASK(&page, "'call':'add','id':'0v1','component':'Rare'"), "{}") && duel_Rare_has(world, hero));
    CU_ASSERT(is(ASK(&page, "'call':'remove','id':'0v1','component':'Kit'"), "{}") && !duel_Kit_has(world, hero));
    CU_ASSERT(is(ASK(&page, "'call':'set','id':'0','path':'Score.noise','value':8"), "{}"));
    CU_ASSERT(has(ASK(&page, "'call':'entity','id':'0'"), "'noise':8},'created':0}"));
    end();
}

static unsigned long total(const char *arguments) {
    return number_in(ASK(&page, "'call':'entities',%s", arguments), "total");
}

static void listings_page_and_filter(void) {
    enum { MANY = 300000 };
    begin((vy_inspect_options){.seconds = -1});
    REQUIRE(vy_spawn_many(world, VY_COMPONENTS(VY_DEFAULT(duel_Life)), MANY, NULL) == VY_OK);
    for (vy_entity child = hero + 12; child < hero + 15; child++)
        REQUIRE(vy_set_parent(world, child, foe) == VY_OK && duel_Rare_add(world, child + 1, NULL) == VY_OK);
    CU_ASSERT(is(set("Kit.name", "'Red Clover'"), "{}"));
    CU_ASSERT(is(
        ASK(&page, "'call':'entities','query':'Living','offset':299999,'limit':1"),
        "{'items':[{'id':'4295267296','label':'','components':['Life'],'children':0}],'total':300001,'exact':true}"));
    CU_ASSERT(
        has(ASK(&page, "'call':'entities','search':'LOVE calm glow'"), "[{'id':'4294967296','label':'Red Clover',"));
    CU_ASSERT(has(ASK(&page, "'call':'entities','search':'life','limit':1"), "'exact':false"));
    CU_ASSERT(has(ASK(&page, "'call':'entities','search':'300001v1'"), "'total':1,'exact':true"));
    CU_ASSERT(total("'search':'love wild'") == 0 && total("'query':'Few'") == 3 && total("'system':'Bite'") == 1);
    CU_ASSERT(total("'parent':'1v1'") == 3 && total("'parent':'1v1','search':'rare'") == 2 &&
              total("'system':'Roll'") == 0);
    CU_ASSERT(total("'parent':'0','query':'Few'") == 1);
    const char *groups = ASK(&page, "'call':'groups'");
    CU_ASSERT(has(groups, "{'queries':[{'name':'Few','count':3},{'name':'Living','count':300001}],'tables':[{'id':'"));
    char table[64];
    snprintf(table, sizeof table, "'table':'%llu'", strtoull(strrchr(groups, '{') + strlen("{'id':'"), NULL, 10));
    CU_ASSERT_EQUAL(total(table), MANY);
    CU_ASSERT(has(ASK(&page, "'call':'entities','query':'Dead'"), "no query `Dead`"));
    CU_ASSERT(has(ASK(&page, "'call':'systems','id':'1v1'"),
                  "{'name':'Heal','phase':'Sim','count':300001,'ms':null,'runs':false,'why':'it lacks Life'}"));

    /* Times do not depend on the profiler, and do not clear it. */
    vy_profile_entry entry;
    step(1);
    CU_ASSERT(!strstr(ASK(&page, "'call':'systems'"), "'count':300001,'ms':null") && !vy_profile_get(world, 0, &entry));
    REQUIRE(vy_profile_start(world, VY_PROFILE_TIMES) == VY_OK);
    CU_ASSERT(vy_profile_get(world, 0, &entry) && entry.ms == 0);
    CU_ASSERT(has(ASK(&page, "'call':'plot','id':'0v1','path':'Life.points'"), "keeps no history"));
    end();
}

static void a_pause_stops_ticks_and_banks_no_time(void) {
    begin((vy_inspect_options){0});
    CU_ASSERT(has(ASK(&page, "'call':'pause','on':true"), "'tick':0,'entities':2,'paused':true"));
    for (int frame = 0; frame < 50; frame++) REQUIRE(vy_world_advance(world, 0.11) == VY_OK);
    duel_Glow glow;
    CU_ASSERT(duel_Glow_get(world, hero, &glow) == VY_OK && glow.frames == 50);
    CU_ASSERT(vy_world_tick(world) == 0 && vy_world_lag(world) == 0);

    post(&page, "'call':'step','ticks':4");
    while (vy_world_tick(world) < 4) REQUIRE(vy_world_advance(world, 0.05) == VY_OK);
    CU_ASSERT(has(hear(&page), "'tick':4,'entities':3,'paused':true"));
    CU_ASSERT(
        has(blame("0v1", "Glow.frames", 1), "{'by':'Shine','kind':'system','from':0,'to':32},{'by':'the program'"));
    CU_ASSERT(has(blame("0v1", "Glow.frames", 1), "'note':"));

    /* A call that must run its tick waits, and serves meanwhile. */
    post(&page, "'call':'status'");
    post(&page, "'call':'status'");
    post(&page, "'call':'step'");
    REQUIRE(vy_world_run_tick(world) == VY_OK);
    CU_ASSERT(has(hear(&page), "'tick':4,") && has(hear(&page), "'tick':4,") && has(hear(&page), "'tick':5,"));
    client_close(&page);
    step(1);
    page = client_again(&page);
    CU_ASSERT(has(ASK(&page, "'call':'status'"), "'tick':6,'entities':3,'paused':false"));
    end();
}

static void a_rollback_drops_the_future_and_keeps_edits(void) {
    begin((vy_inspect_options){0});
    vy_snapshot *snapshot = NULL;
    step(2);
    REQUIRE(vy_snapshot_take(world, NULL, &snapshot) == VY_OK);
    step(1);
    CU_ASSERT(is(set("Kit.mood", "'Wild'"), "{}"));
    step(2);
    REQUIRE(vy_snapshot_restore(world, NULL, snapshot) == VY_OK);
    CU_ASSERT(has(ASK(&page, "'call':'status'"), "{'first':0,'last':2,"));
    step(3);
    CU_ASSERT(is(ASK(&page, "'call':'plot','id':'0v1','path':'Kit.mood'"),
                 "{'first':0,'values':['Calm','Calm','Calm','Calm','Wild','Wild']}"));
    CU_ASSERT(has(blame("0v1", "Glow.frames", 3), "[{'by':'Shine','kind':'system','from':1,'to':2}]"));
    vy_snapshot_destroy(snapshot);
    end();
}

static void the_history_keeps_to_its_memory(void) {
    enum { LIMIT = 1 << 20, SCRATCH = 48 << 10 };
    begin((vy_inspect_options){.memory = LIMIT});
    REQUIRE(vy_spawn_many(world, VY_COMPONENTS(VY_DEFAULT(duel_Glow)), 20000, NULL) == VY_OK);
    step(3);
    size_t others = heap.live_bytes - number_in(ASK(&page, "'call':'status'"), "bytes");
    heap.peak_bytes = 0;
    step(40);
    const char *status = ASK(&page, "'call':'status'");
    /* Each tick changes 80 kB of the world's 400. */
    CU_ASSERT(number_in(status, "last") == 43 && number_in(status, "first") > 30 && number_in(status, "first") < 39);
    CU_ASSERT(number_in(status, "bytes") <= LIMIT && heap.peak_bytes <= others + LIMIT + SCRATCH);
    REQUIRE(vy_spawn_many(world, VY_COMPONENTS(VY_DEFAULT(duel_Glow)), 60000, NULL) == VY_OK);
    step(2);
    CU_ASSERT(has(ASK(&page, "'call':'status'"), "'tick':45,'entities':80003,'paused':false,'history':null}"));
    CU_ASSERT(has(blame("0v1", "Glow.frames", 45), "does not fit in its 1024 KiB"));
    end();
}

static void strangers_get_nothing_and_stall_nothing(void) {
    begin((vy_inspect_options){0});
    CU_ASSERT(has(ASK(&page, "'call':'describe'"), "'schema':'duel'"));
    CU_ASSERT_EQUAL(duel_inspect(world, NULL), VY_ERROR_ARGUMENT);
    static char junk[1 << 15];
    memset(junk, '[', sizeof junk);
    const char *const lines[] = {"{\"call\":\"pause\",\"on\":true}\n", "GET / HTTP/1.1\r\n\r\n", "\n", "7\n",
                                 "\xff\xfe\n"};
    for (size_t k = 0; k <= sizeof lines / sizeof *lines; k++) {
        client stranger = client_again(&page);
        stranger.token[31] ^= 1;
        k ? (void)send_bytes(&stranger, lines[k - 1], strlen(lines[k - 1]))
          : post(&stranger, "'call':'pause','on':true");
        CU_ASSERT(has(hear(&stranger), "{'error':'The request ") && !hear(&stranger));
        client_close(&stranger);
    }
    client endless = client_again(&page), deaf = client_again(&page), idle[40];
    CU_ASSERT(send_bytes(&endless, junk, sizeof junk) > sizeof junk / 2 && !hear(&endless));
    CU_ASSERT(has(ASK(&deaf, "'call':'dance'"), "no call `dance`"));
    for (int k = 0; k < 40; k++) {
        idle[k] = client_again(&page);
        send_bytes(&idle[k], junk, 10);
        step(1);
    }
    /* Far more replies than any connection holds. */
    char line[128];
    snprintf(line, sizeof line, "{\"call\":\"describe\",\"token\":\"%s\"}\n", deaf.token);
    for (int k = 0; k < 4000 && send_bytes(&deaf, line, strlen(line)) == strlen(line); k++) serve(world);
    client late = client_again(&page);
    CU_ASSERT(has(ASK(&late, "'call':'status'"), "'tick':40,'entities':3,'paused':false"));
    CU_ASSERT(has(ASK(&page, "'call':'status'"), "'tick':40,"));
    for (int k = 0; k < 40; k++) client_close(&idle[k]);
    client_close(&endless), client_close(&deaf), client_close(&late);
    step(1);
    end();
}

static void running_out_of_memory_harms_nothing(void) {
    create();
    vy_status status = VY_ERROR_MEMORY;
    for (size_t k = 1; status != VY_OK; k++) {
        heap.fail_at = heap.calls + k;
        status = duel_inspect(world, NULL);
        REQUIRE(status == VY_OK || status == VY_ERROR_MEMORY || status == VY_ERROR_IO);
    }
    heap.fail_at = 0;
    page = client_open(world);
    step(2);
    uint64_t hash = vy_world_hash(world);
    for (size_t k = 1, failures = SIZE_MAX; heap.failures != failures; k++) {
        CU_ASSERT(has(ASK(&page, "'call':'status'"), "'tick':2,"));
        failures = heap.failures;
        heap.fail_at = heap.calls + k;
        const char *reply = blame("0v1", "Life.points", 2);
        heap.fail_at = 0;
        CU_ASSERT(!reply || strstr(reply, "{'error':") ||
                  has(reply, "{'by':'Wince','kind':'system','from':50,'to':43}]"));
        /* So that the shadow is made anew. */
        client_close(&page);
        serve(world);
        page = client_again(&page);
    }
    CU_ASSERT_EQUAL(vy_world_hash(world), hash);
    end();
}

TEST_MAIN(TEST(blame_names_each_hand_in_order), TEST(a_replay_uses_hooks_and_is_checked),
          TEST(a_writer_that_is_left_out_is_always_named), TEST(the_past_goes_with_its_assets),
          TEST(edits_are_checked_and_change_one_field), TEST(listings_page_and_filter),
          TEST(a_pause_stops_ticks_and_banks_no_time), TEST(a_rollback_drops_the_future_and_keeps_edits),
          TEST(the_history_keeps_to_its_memory), TEST(strangers_get_nothing_and_stall_nothing),
          TEST(running_out_of_memory_harms_nothing))
