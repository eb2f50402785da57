/* What a snapshot cannot keep, must not believe, and must remember to have done. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"
#include "props/systems.h"
#include "storage/state.h"
#include "world/validate.h"

PROPS_SYSTEM(Listen) {}

PROPS_SYSTEM(First) {
    out->hall.first++;
}

PROPS_SYSTEM(Second) {
    out->hall.second++;
}

#define OK(call) REQUIRE((call) == VY_OK)

static vy_world *create(void) {
    vy_world *world = NULL;
    OK(vy_world_create(&props_schema, &(vy_world_options){.threads = 1}, &world));
    return world;
}

static vy_status copy(const vy_world *from, vy_world *to, bool as_json, const vy_snapshot_options *options,
                      vy_error *error) {
    char *text = NULL;
    void *bytes = NULL;
    size_t size = 0;
    vy_status status =
        as_json ? vy_world_export(from, options, &text, error) : vy_world_encode(from, options, &bytes, &size, error);
    if (status == VY_OK) {
        status = as_json ? vy_world_import(to, text, strlen(text), options, error)
                         : vy_world_decode(to, bytes, size, options, error);
    }
    vy_json_free(text);
    free(bytes);
    return status;
}

/* The text holds the tables and their rows in order. */
static void require_alike(const vy_world *a, const vy_world *b) {
    char *first = NULL, *second = NULL;
    OK(vy_world_export(a, NULL, &first, NULL));
    OK(vy_world_export(b, NULL, &second, NULL));
    REQUIRE(strcmp(first, second) == 0 && vy_world_hash(a) == vy_world_hash(b));
    REQUIRE_SOUND(b);
    vy_json_free(first);
    vy_json_free(second);
}

enum { SPRITES = 24 };

static void change(vy_world *world, const vy_entity *entities, uint32_t dice) {
    vy_entity entity = entities[(dice >> 8) % SPRITES], peer = entities[(dice >> 16) % SPRITES];
    props_Sprite sprite;
    OK(props_Sprite_get(world, entity, &sprite));
    sprite.frame++;
    sprite.layer = dice >> 24 & 1;
    switch (dice >> 29) {
    case 0: OK(props_Seen_add(world, entity, NULL)); break;
    case 1: OK(props_Seen_remove(world, entity)); break;
    case 2: OK(vy_catch_up(world, entity, VY_NO_COMPONENTS, 0, peer)); break;
    case 3: OK(vy_spawn(world, VY_COMPONENTS(VY_DEFAULT(props_Sprite), VY_DEFAULT(props_Model)), NULL)); break;
    case 4: OK(vy_world_step(world)); break;
    default: OK(props_Sprite_set(world, entity, &sprite));
    }
}

static void tables_of_lost_opaque_values_stay_apart(void) {
    static char things[3];
    vy_world *original = create(), *loaded = create();
    vy_entity entities[SPRITES];
    for (int k = 0; k < SPRITES; k++) {
        props_Model model = {.skin = {k % 3 != 0, {{NULL, &things[k / 12]}}}};
        OK(vy_spawn(original,
                    VY_COMPONENTS(VY_WITH(props_Sprite, .texture = k % 4 ? &things[k % 4 - 1] : NULL),
                                  {&props_Model_component, &model}),
                    &entities[k]));
    }
    OK(copy(original, loaded, false, NULL, NULL));
    props_Sprite sprite;
    CU_ASSERT(props_Sprite_get(loaded, entities[1], &sprite) == VY_OK && !sprite.texture);
    for (uint32_t round = 0, dice = 1; round < 200; round++) {
        dice = dice * 1664525 + 1013904223;
        change(original, entities, dice);
        change(loaded, entities, dice);
        if (round % 16 == 15) OK(copy(loaded, loaded, round & 16, NULL, NULL));
        require_alike(original, loaded);
    }

    /* Once they are given one value, nothing tells them apart. */
    for (int k = 0; k < SPRITES; k++) {
        OK(props_Sprite_set(original, entities[k], &(props_Sprite){.texture = things}));
        OK(props_Sprite_set(loaded, entities[k], &(props_Sprite){.texture = things}));
    }
    require_alike(original, loaded);
    vy_world_destroy(original);
    vy_world_destroy(loaded);
}

static const char *const ASSET_PLACES[] = {"Band.anthem", "Band.slots.song", "Band.encore.song",   "Radio.song",
                                           "Choir.song",  "Hall.song",       "Listen:Request.song"};

static vy_world *with_song(size_t place, const props_Song *song) {
    vy_world *world = create();
    const props_Song *at[7] = {0};
    at[place] = song;
    vy_entity entity = 0;
    OK(vy_spawn(world,
                VY_COMPONENTS(VY_WITH(props_Band, at[0], {{NULL}, {at[1]}}, {true, {at[2]}}),
                              VY_WITH(props_Radio, at[3]), VY_WITH(props_Choir, at[4])),
                &entity));
    OK(props_Hall_set(world, &(props_Hall){.song = at[5]}));
    OK(props_Request_send(world, entity, &(props_Request){.song = at[6]}));
    return world;
}

static void an_asset_with_no_path_fails_the_save(void) {
    vy_snapshot_options options = {.assets = vy_assets_create(TOWN_DATA, NULL)};
    const void *owned = NULL;
    props_Song *parsed = NULL;
    struct {
        _Alignas(max_align_t) char before[256];
        props_Song song;
    } by_hand = {.song = {{0}}};
    memset(by_hand.before, 0x55, sizeof by_hand.before);
    OK(vy_assets_load(options.assets, &props_Song_type, "song.json", NULL, &owned, NULL));
    OK(props_Song_load(TOWN_DATA "/song.json", NULL, &parsed, NULL));
    const props_Song *songs[] = {owned, parsed, &by_hand.song};
    for (size_t k = 0; k < 3 * sizeof ASSET_PLACES / sizeof *ASSET_PLACES; k++) {
        vy_world *world = with_song(k / 3, songs[k % 3]);
        for (int as_json = 0; as_json < 2; as_json++) {
            vy_error error;
            CU_ASSERT_EQUAL(copy(world, world, as_json, &options, &error), k % 3 ? VY_ERROR_ARGUMENT : VY_OK);
            if (k % 3) CU_ASSERT(!strcmp(error.path, ASSET_PLACES[k / 3]) && strstr(error.message, "vy_assets_load"));
        }
        vy_world_destroy(world);
    }
    char *text = NULL;
    CU_ASSERT_EQUAL(vy_json_write(&props_Radio_type, &(props_Radio){parsed}, NULL, &text), VY_ERROR_RANGE);
    vy_json_free(parsed);
    vy_assets_destroy(options.assets);
}

static void an_asset_of_another_root_fails_the_save(void) {
    vy_assets *own = vy_assets_create(TOWN_DATA, NULL);
    const void *song = NULL;
    OK(vy_assets_load(own, &props_Song_type, "song.json", NULL, &song, NULL));
    for (int elsewhere = 0; elsewhere < 2; elsewhere++) {
        vy_snapshot_options options = {.assets = vy_assets_create(elsewhere ? TOWN_DATA "/.." : TOWN_DATA, NULL)};
        vy_world *world = with_song(0, song);
        CU_ASSERT_EQUAL(copy(world, world, false, &options, NULL), elsewhere ? VY_ERROR_ARGUMENT : VY_OK);
        vy_world_destroy(world);
        vy_assets_destroy(options.assets);
    }
    vy_assets_destroy(own);
}

/* Destroys the world. `path` is null if nothing is to be refused. */
static void check_untrusted(vy_world *world, vy_assets *assets, const char *path, const char *message) {
    for (int as_json = 0; as_json < 2; as_json++) {
        vy_world *loaded = create();
        vy_error error;
        vy_snapshot_options options = {.assets = assets, .untrusted = true};
        CU_ASSERT_EQUAL(copy(world, loaded, as_json, &options, &error), path ? VY_ERROR_RANGE : VY_OK);
        if (path) CU_ASSERT(!strcmp(error.path, path) && strstr(error.message, message) && !vy_world_entities(loaded));
        options.untrusted = false;
        CU_ASSERT_EQUAL(copy(world, loaded, as_json, &options, NULL), VY_OK);
        vy_world_destroy(loaded);
    }
    vy_world_destroy(world);
}

static void untrusted_values_must_be_in_range(void) {
    const struct {
        props_Dial dial;
        const char *path, *message;
    } cases[] = {
        {{props_Mood_Cross, {-3, 3}, 10, {true, 0.1F}, {-1, INFINITY}, 1, {0, 255, 0, 0}, NAN}, NULL, NULL},
        {{.gain = {false, 5}}, NULL, NULL},
        {{.mood = (props_Mood)2}, "Dial.mood", "Mood has no value number 2"},
        {{.steps = {0, -4}}, "Dial.steps", "-4 is out of range; it must be at least -3"},
        {{.steps = {4, 0}}, "Dial.steps", "at most 3"},
        {{.most = UINT64_MAX}, "Dial.most", "18446744073709551615 is"},
        {{.gain = {true, 0}}, "Dial.gain", "above 0"},
        {{.gain = {true, 0.11F}}, "Dial.gain", "at most 0.1"},
        {{.spot = {0, -INFINITY}}, "Dial.spot", "-Infinity is"},
        {{.wide = NAN}, "Dial.wide", "NaN is"},
        {{.tint = {0, 0, 0, 256}}, "Dial.tint", "at most 255"},
    };
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        vy_world *world = create();
        OK(vy_spawn(world, VY_COMPONENTS({&props_Dial_component, &cases[k].dial}), NULL));
        check_untrusted(world, NULL, cases[k].path, cases[k].message);
    }
}

static void untrusted_events_indexes_and_paths_are_checked_too(void) {
    vy_world *world = create();
    vy_entity entity = 0;
    OK(vy_spawn(world, VY_NO_COMPONENTS, &entity));
    OK(props_Request_send(world, entity, &(props_Request){.mood = (props_Mood)2000000000}));
    check_untrusted(world, NULL, "Listen:Request.mood", "2000000000");

    world = create();
    OK(vy_spawn(world, VY_COMPONENTS(VY_WITH(props_Dial, .spot = {-2, 0})), &entity));
    OK(vy_world_step(world));
    OK(props_Dial_set(world, entity, NULL));
    check_untrusted(world, NULL, "Dials.Dial.spot.x", "at least -1");

    vy_assets *assets = vy_assets_create(TOWN_DATA, NULL);
    const char *paths[] = {"./song.json", "./../data/song.json", (TOWN_DATA "/song.json")};
    for (int k = 0; k < 3; k++) {
        const void *song = NULL;
        OK(vy_assets_load(assets, &props_Song_type, paths[k], NULL, &song, NULL));
        check_untrusted(with_song(3, song), assets, k ? "Radio.song" : NULL, "root");
    }
    vy_assets_destroy(assets);
}

/* Each of these leaves the root on Windows, so every system refuses it. */
static void untrusted_paths_follow_the_rules_of_every_system(void) {
    static const char *const paths[] = {"C:/a.json", "c:a.json", "\\\\a.json", "b\\\\..\\\\..\\\\a.json", ".. /a.json"};
    vy_assets *assets = vy_assets_create(TOWN_DATA, NULL);
    const void *song = NULL;
    OK(vy_assets_load(assets, &props_Song_type, ".//song.json", NULL, &song, NULL));
    vy_world *world = with_song(3, song);
    vy_snapshot_options options = {.assets = assets, .untrusted = true};
    char *text = NULL;
    OK(vy_world_export(world, &options, &text, NULL));
    const char *at = strstr(text, ".//song.json");
    REQUIRE(at != NULL);
    for (size_t k = 0; k < sizeof paths / sizeof *paths; k++) {
        char changed[1 << 16];
        int length = snprintf(changed, sizeof changed, "%.*s%s%s", (int)(at - text), text, paths[k], strchr(at, '"'));
        vy_error error;
        REQUIRE(length < (int)sizeof changed);
        CU_ASSERT_EQUAL(vy_world_import(world, changed, (size_t)length, &options, &error), VY_ERROR_RANGE);
        CU_ASSERT_PTR_NOT_NULL(strstr(error.message, "root"));
    }
    vy_json_free(text);
    vy_world_destroy(world);
    vy_assets_destroy(assets);
}

static bool a_step_gives(vy_world *world, uint32_t first, uint32_t second) {
    props_Hall hall;
    return vy_world_step(world) == VY_OK && props_Hall_get(world, &hall) == VY_OK && hall.first == first &&
           hall.second == second;
}

static void a_new_init_hook_runs_once(void) {
    vy_world *world = create();
    OK(copy(world, world, false, NULL, NULL));
    CU_ASSERT(a_step_gives(world, 1, 1));
    OK(copy(world, world, false, NULL, NULL));
    CU_ASSERT(a_step_gives(world, 1, 1));

    /* As if it had been saved when Second had another name. */
    char *text = NULL;
    OK(vy_world_export(world, NULL, &text, NULL));
    strstr(text, "\"Second\"")[1] = 'Z';
    OK(vy_world_import(world, text, strlen(text), NULL, NULL));
    OK(copy(world, world, false, NULL, NULL));
    vy_snapshot *snapshot = NULL;
    OK(vy_snapshot_take(world, NULL, &snapshot));
    CU_ASSERT(a_step_gives(world, 1, 2) && a_step_gives(world, 1, 2));
    OK(vy_snapshot_restore(world, NULL, snapshot));
    CU_ASSERT(a_step_gives(world, 1, 2));

    /* Version 1 has no such list, and another name for one more. */
    char *list = strstr(text, "\"inits\"");
    memset(list, ' ', (size_t)(strstr(list, "\"ids\"") - list));
    *strpbrk(text, "23456789") = '1';
    memcpy(strstr(text, "sights"), (char[]){'c', 'o', 'u', 'n', 't', 's'}, 6);
    OK(vy_world_import(world, text, strlen(text), NULL, NULL));
    CU_ASSERT(a_step_gives(world, 1, 1));
    vy_json_free(text);
    vy_snapshot_destroy(snapshot);
    vy_world_destroy(world);
}

/* A test cannot count on getting the same address twice, so this puts the second world where the first was. */
static void a_world_at_the_same_address_is_another(void) {
    vy_world *world = create(), *other = create();
    vy_snapshot *snapshot = NULL;
    OK(vy_snapshot_take(world, NULL, &snapshot));
    OK(copy(other, world, false, NULL, NULL));
    CU_ASSERT_EQUAL(vy_snapshot_restore(world, NULL, snapshot), VY_OK);
    vy_world first = *world;
    *world = *other;
    CU_ASSERT_EQUAL(vy_snapshot_restore(world, NULL, snapshot), VY_ERROR_ARGUMENT);
    *world = first;
    vy_snapshot_destroy(snapshot);
    vy_world_destroy(world);
    vy_world_destroy(other);
}

TEST_MAIN(TEST(tables_of_lost_opaque_values_stay_apart), TEST(an_asset_with_no_path_fails_the_save),
          TEST(an_asset_of_another_root_fails_the_save), TEST(untrusted_values_must_be_in_range),
          TEST(untrusted_events_indexes_and_paths_are_checked_too),
          TEST(untrusted_paths_follow_the_rules_of_every_system), TEST(a_new_init_hook_runs_once),
          TEST(a_world_at_the_same_address_is_another))
