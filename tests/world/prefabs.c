/* Bases, overrides, clones and lists of entities, from files to a world. Each test works in a new folder. */
#define _POSIX_C_SOURCE 200809L

#include "bred/systems.h"

#include <stdio.h>
#include <stdlib.h>

#include "folder.h"
#include "one_world.h"

static vy_assets *assets;
static vy_error error;

void bred_Brain_initialize(bred_Brain *value) {
    value->finished += value->mind.fear;
}

BRED_SYSTEM(See) {
    out->add_seen(out, in->entity, &(bred_Seen){in->body.position, in->body.speed});
}

BRED_SYSTEM(Divide) {
    out->destroy(out, in->entity);
    for (int k = 0; k < 2; k++) {
        float x = in->body.position.x * 2 + (float)k;
        out->spawn(out, VY_OVERRIDE(in->split.into->components, VY_FIELD(bred_Body, position.x, x)));
    }
}

BRED_SYSTEM(Build) {
    vy_entity made[3];
    VY_SPAWN_LIST(out, out->room.level->things, in->entity, made);
    out->room.made = made[0];
}

static void begin(uint32_t threads) {
    test_enter_folder();
    assets = vy_assets_create(".", NULL);
    REQUIRE(vy_world_create(&bred_schema, &(vy_world_options){.threads = threads}, &world) == VY_OK);
}

static void end(void) {
    REQUIRE_SOUND(world);
    vy_world_destroy(world);
    vy_assets_destroy(assets);
    test_leave_folder();
}

static void forget_assets(void) {
    vy_assets_destroy(assets);
    assets = vy_assets_create(".", NULL);
}

/* The text has ' for ". */
static void save(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    REQUIRE(file);
    for (; *text; text++) (void)fputc(*text == '\'' ? '"' : *text, file);
    REQUIRE(fclose(file) == 0);
}

static const void *load(const vy_type *type, const char *path) {
    const void *asset = NULL;
    vy_assets_load(assets, type, path, NULL, &asset, &error);
    return asset;
}

static vy_components prefab(const char *path) {
    const bred_Prefab *loaded = load(&bred_Prefab_type, path);
    if (!loaded) printf("\n  %s: %s\n", error.file, error.message);
    REQUIRE(loaded);
    return loaded->components;
}

static bool refused(const vy_type *type, const char *text, vy_status status, const char *wanted) {
    char line[2048];
    save("bad", text);
    bool loaded = load(type, "bad") != NULL;
    vy_error_format(&error, "error", line, sizeof line);
    if (!strstr(line, wanted)) printf("\n  wanted: %s\n      in: %s\n", wanted, line);
    return !loaded && error.status == status && strstr(line, wanted);
}

static void bases_merge_field_by_field(void) {
    begin(1);
    save("monster", "{'$schema': '', 'Brain': {'mind': {'sense': {'angle': 30}, 'fear': 5}, 'ears': {'range': 4},"
                    "'eyes': [{'range': 1}, {'angle': 2}]}, 'Body': {'heading': [0, 3], 'speed': 7}}");
    save("orc", "{'Brain': {'kind': 'orc', 'mind': {'sense': {'range': 9}}}, '$base': 'monster'}");
    save("chief", "{'components': {'Team': {}, 'Brain': {'mind': {'fear': 2}, 'ears': {'angle': 6},"
                  "'eyes': [{}, {'range': 3}]}, '$base': 'orc', 'Body': {'speed': 8}}}");
    vy_components chief = prefab("chief");
    const bred_Brain *brain = VY_FIND(bred_Brain, chief);
    REQUIRE(brain && chief.count == 3 && chief.items[2].component == &bred_Team_component);
    CU_ASSERT(strcmp(brain->kind, "orc") == 0 && brain->mind.sense.range == 9 && brain->mind.sense.angle == 30);
    CU_ASSERT(brain->ears.present && brain->ears.value.range == 4 && brain->ears.value.angle == 6);
    CU_ASSERT(brain->eyes[0].range == 1 && brain->eyes[1].range == 3 && brain->eyes[1].angle == 2);
    CU_ASSERT(brain->finished == 2);
    CU_ASSERT(VY_FIND(bred_Body, chief)->heading.y == 1 && VY_FIND(bred_Body, chief)->speed == 8);
    CU_ASSERT(!VY_FIND(bred_Lever, chief));
    CU_ASSERT(strcmp(vy_assets_file(assets, 1), "orc") == 0 && strcmp(vy_assets_file(assets, 2), "monster") == 0);
    end();
}

static void a_prefab_is_a_base_and_null_drops_a_component(void) {
    begin(1);
    save("grunt", "{'weight': 3, 'components': {'Brain': {'kind': 'orc'}, 'Body': {'speed': 7}, 'Team': {'rank': 2}}}");
    save("statue", "{'components': {'$base': 'grunt', 'Brain': null, 'Lever': null, 'Team': {'side': 1}}}");
    vy_components statue = prefab("statue");
    REQUIRE(statue.count == 2 && !VY_FIND(bred_Brain, statue) && VY_FIND(bred_Body, statue)->speed == 7);
    CU_ASSERT(VY_FIND(bred_Team, statue)->rank == 2 && VY_FIND(bred_Team, statue)->side == 1);
    CU_ASSERT(prefab("grunt").count == 3);
    const vy_type *type = &bred_Prefab_type;
    CU_ASSERT(refused(type, "{'components': {'$base': 'statue', 'Brain': {}}}", VY_ERROR_MISSING, "field `kind`"));
    CU_ASSERT(refused(type, "{'components': {'$base': 'grunt', 'Body': null, 'Body': {}}}", VY_ERROR_SYNTAX, "dupl"));
    CU_ASSERT(refused(type, "{'components': {'Body': null}}", VY_ERROR_TYPE, "expected an object"));
    CU_ASSERT(refused(type, "{'components': {'$Base': 'grunt'}}", VY_ERROR_UNKNOWN, "the special keys are `$base`"));
    end();
}

static void keep_message(void *user, vy_log_level level, const vy_error *problem) {
    if (level == VY_LOG_WARNING) vy_error_format(problem, "warning", user, 1024);
}

static bool warns(const char *text, const char *wanted) {
    char heard[1024] = "";
    bred_Prefab *loaded = NULL;
    save("odd", text);
    REQUIRE(bred_Prefab_load("odd", &(vy_json_options){.report = keep_message, .user = heard}, &loaded, NULL) == VY_OK);
    vy_json_free(loaded);
    return strstr(heard, wanted) != NULL;
}

static void likely_mistakes_are_warned_of(void) {
    begin(1);
    CU_ASSERT(warns("{'components': {'Pack': {}}}", "odd:1:16: warning: components: `Pack` requires `Brain`"));
    CU_ASSERT(!warns("{'components': {'Pack': {}, 'Brain': {'kind': ''}}}", "warning"));
    CU_ASSERT(warns("{'$base': 'grunt'}", "move it into the object that holds the components"));
    end();
}

/* Each file of a chain gives some of four numbers, and the last that gives one wins. */
static void random_chains_agree_with_a_model(void) {
    begin(1);
    uint64_t state = 13;
    for (int round = 0; round < 200; round++) {
        int wanted[4] = {0, 90, 1, 1}, length = round ? 1 + round % 5 : 300;
        bool has_range = false, has_sense = false;
        char name[16], text[512];
        for (int k = 0; k < length; k++) {
            state = state * 6364136223846793005u + 1442695040888963407u;
            unsigned given = (unsigned)(state >> 40);
            for (int n = 0; n < 4; n++) wanted[n] = given >> n & 1 ? 10 * k + n : wanted[n];
            has_range |= (given & 1) != 0;
            has_sense |= (given & 3) != 0;
            /* A key with an x in front is unknown, and so ignored. */
            const char *x[] = {"x", ""};
            char base[32] = "";
            if (k) (void)snprintf(base, sizeof base, "'$base': '%d',", k - 1);
            (void)snprintf(text, sizeof text,
                           "{%s 'Brain': {'kind': '', 'mind': {'%ssense': {'%srange': %d, '%sangle': %d},"
                           "'%sfear': %d}}, 'Body': {'%sspeed': %d}}",
                           base, x[(given & 3) != 0], x[given & 1], 10 * k, x[given >> 1 & 1], 10 * k + 1,
                           x[given >> 2 & 1], 10 * k + 2, x[given >> 3 & 1], 10 * k + 3);
            (void)snprintf(name, sizeof name, "%d", k);
            save(name, text);
        }
        (void)snprintf(text, sizeof text, "{'components': {'$base': '%d'}}", length - 1);
        save("last", text);
        forget_assets();
        if (has_sense && !has_range) {
            REQUIRE(!load(&bred_Prefab_type, "last") && error.status == VY_ERROR_MISSING);
            continue;
        }
        const bred_Brain *brain = VY_FIND(bred_Brain, prefab("last"));
        REQUIRE((int)brain->mind.sense.range == wanted[0] && (int)brain->mind.sense.angle == wanted[1]);
        REQUIRE(brain->finished == wanted[2] && (int)VY_FIND(bred_Body, prefab("last"))->speed == wanted[3]);
    }
    end();
}

static void faults_of_bases_are_located(void) {
    begin(1);
    const vy_type *type = &bred_Prefab_type;
    const char *on_a = "{'components': {'$base': 'a'}}";
    CU_ASSERT(refused(type, on_a, VY_ERROR_IO, "bad:1:26: error: components.$base: cannot load `a`: there is no such"));
    save("a", "{'$base': 'a'}");
    CU_ASSERT(refused(type, on_a, VY_ERROR_CYCLE, "a:1:11: error: $base: `a` names itself"));
    CU_ASSERT(refused(type, "{'components': {'$base': 'bad'}}", VY_ERROR_CYCLE, "`bad` names itself"));
    save("a", "{'$base': 'b'}");
    save("b", "\n{'$base': 'a'}");
    CU_ASSERT(
        refused(type, on_a, VY_ERROR_CYCLE, "b:2:11: error: $base: the base `a` leads back to itself, through `b`"));
    save("b", "[]");
    CU_ASSERT(refused(type, on_a, VY_ERROR_TYPE, "b:1:1: error: expected an object"));
    save("b", "{'Body': {'speed': true}}");
    CU_ASSERT(refused(type, on_a, VY_ERROR_TYPE, "b:1:20: error: Body.speed: expected a number"));
    save("b", "{'Brain': {}}");
    CU_ASSERT(refused(type, on_a, VY_ERROR_MISSING, "b:1:11: error: Brain: the required field `kind`"));
    save("b", "{'Brain': {'kind': '', 'ears': {'range': 1}}}");
    save("a", "{'$base': 'b', 'Brain': {'ears': null}}");
    CU_ASSERT(refused(type, "{'components': {'$base': 'a', 'Brain': {'ears': {}}}}", VY_ERROR_MISSING,
                      "bad:1:49: error: components.Brain.ears: the required field `range`"));
    CU_ASSERT(refused(type, "{'components': {'$base': 'a', 'Brain': {'eyes': [{'range': 1}, {}]}}}", VY_ERROR_MISSING,
                      "Brain.eyes[1]: the required field `range`"));
    CU_ASSERT(refused(type, "{'components': {'$base': 'a', 'Brain': {}, 'Brain': {}}}", VY_ERROR_SYNTAX, "duplicate"));
    CU_ASSERT(refused(type, "{'components': {'$base': 'a', '$base': 'a'}}", VY_ERROR_SYNTAX, "duplicate"));
    CU_ASSERT(refused(type, "{'components': {'$base': 1}}", VY_ERROR_TYPE, "a file's path"));
    save("bad", on_a);
    CU_ASSERT(!VY_FIND(bred_Brain, prefab("bad"))->ears.present);
    end();
}

static void hooks_see_overridden_fields(void) {
    begin(1);
    save("arrow", "{'components': {'Body': {'speed': 7, 'position': [1, 1]}, 'Team': {'side': 2, 'rank': 3}}}");
    vy_components arrow = prefab("arrow");
    vy_entity shot = spawn(VY_OVERRIDE(arrow, VY_FIELD(bred_Body, position, {4, 5}), VY_FIELD(bred_Team, side, 9),
                                       VY_FIELD(bred_Body, heading.y, 2), VY_FIELD(bred_Brain, kind, "new"),
                                       VY_WITH(bred_Lever, .opens = 6)));
    CU_ASSERT(GET(bred_Seen, shot).position.y == 5 && GET(bred_Seen, shot).speed == 7);
    CU_ASSERT(GET(bred_Body, shot).heading.x == 1 && GET(bred_Body, shot).heading.y == 2);
    CU_ASSERT(GET(bred_Team, shot).side == 9 && GET(bred_Team, shot).rank == 3 && GET(bred_Lever, shot).opens == 6);
    CU_ASSERT(GET(bred_Brain, shot).mind.fear == 1 && VY_FIND(bred_Body, arrow)->position.x == 1);

    vy_entity twin = 0;
    REQUIRE(vy_clone(world, shot, VY_COMPONENTS(VY_FIELD(bred_Body, speed, 2)), &twin) == VY_OK && twin != shot);
    CU_ASSERT(GET(bred_Seen, twin).speed == 2 && GET(bred_Body, twin).position.x == 4 &&
              GET(bred_Body, shot).speed == 7);
    CU_ASSERT(strcmp(GET(bred_Brain, twin).kind, "new") == 0 && GET(bred_Lever, twin).opens == 6);
    CU_ASSERT(GET(bred_Team, twin).side == 9 && !bred_Split_has(world, twin));
    REQUIRE(vy_destroy(world, shot) == VY_OK);
    CU_ASSERT(vy_clone(world, shot, VY_NO_COMPONENTS, &twin) == VY_ERROR_STALE && !twin);

    vy_component_value room[2];
    CU_ASSERT(vy_spawn(world, vy_override(arrow, VY_COMPONENTS(VY_DEFAULT(bred_Lever)), room, 2), NULL) ==
              VY_ERROR_ARGUMENT);
    CU_ASSERT(vy_spawn(world, vy_override(arrow, VY_NO_COMPONENTS, room, 1), NULL) == VY_ERROR_ARGUMENT);
    CU_ASSERT(vy_spawn(world, VY_COMPONENTS(VY_FIELD(bred_Body, speed, 2)), NULL) == VY_ERROR_ARGUMENT);
    end();
}

static void a_slime_splits_into_itself_and_outlives_its_base(void) {
    begin(3);
    save("goo", "{'Body': {'speed': 7}, 'Split': {'into': 'slime'}}");
    save("slime", "{'components': {'$base': 'goo'}}");
    vy_entity first = spawn(prefab("slime"));
    CU_ASSERT(GET(bred_Split, first).into == load(&bred_Prefab_type, "slime"));
    step(11);
    vy_entity last = spawn(VY_OVERRIDE(prefab("slime"), VY_FIELD(bred_Body, position.x, 50)));
    CU_ASSERT(vy_world_entities(world) == 2049);
    uint64_t hash = vy_world_hash(world);
    REQUIRE(vy_world_save(world, "save", NULL, &error) == VY_OK);
    vy_world_destroy(world);

    save("goo", "{'Body': {'speed': 8}, 'Team': {}, 'Split': {'into': 'slime'}}");
    forget_assets();
    REQUIRE(vy_world_create(&bred_schema, NULL, &world) == VY_OK);
    REQUIRE(vy_world_load(world, "save", &(vy_snapshot_options){.assets = assets}, &error) == VY_OK);
    CU_ASSERT(vy_world_hash(world) == hash && GET(bred_Body, last).speed == 7);
    CU_ASSERT(VY_FIND(bred_Body, GET(bred_Split, last).into->components)->speed == 8);
    end();
}

static void a_circle_of_assets_fails_whole(void) {
    begin(1);
    save("other", "{'components': {'Split': {'into': 'bad'}}}");
    CU_ASSERT(refused(&bred_Prefab_type, "{'components': {'Split': {'into': 'other'}}, 'weight': []}", VY_ERROR_TYPE,
                      "weight"));
    CU_ASSERT(!load(&bred_Prefab_type, "other"));
    save("bad", "{'components': {'Split': {'into': 'other'}}, 'weight': 4}");
    CU_ASSERT(VY_FIND(bred_Split, prefab("other"))->into->weight == 4);
    end();
}

static const bred_Level *three_things(void) {
    save("lever", "{'Lever': {'opens': 'door'}}");
    save("level", "{'things': [{'$name': 'lever', '$base': 'lever', 'Lever': {'also': [null, 'lever']}},"
                  "{'Body': {'speed': 3}, '$name': 'door'}, {'$parent': 'door', 'Brain': {'kind': 'knob'}}]}");
    const bred_Level *level = load(&bred_Level_type, "level");
    REQUIRE(level);
    return level;
}

static bool is_three_things(vy_entity lever, vy_entity parent) {
    bred_Lever links = GET(bred_Lever, lever);
    return links.also[1].value == lever && !links.also[0].present && GET(bred_Seen, links.opens).speed == 3 &&
           vy_parent(world, lever) == parent && vy_parent(world, links.opens) == parent &&
           strcmp(GET(bred_Brain, vy_first_child(world, links.opens)).kind, "knob") == 0;
}

static void a_list_spawns_any_number_of_times(void) {
    begin(1);
    const bred_Level *level = three_things();
    CU_ASSERT(vy_entity_list_find(level->things, "door") == 1 && vy_entity_list_find(level->things, "") == 3);
    char *text = NULL;
    bred_Level *again = NULL;
    REQUIRE(bred_Level_write(level, NULL, &text) == VY_OK);
    REQUIRE(bred_Level_parse(text, strlen(text), NULL, &again, NULL) == VY_OK);

    vy_entity first[3], second[3], gone = spawn(VY_NO_COMPONENTS);
    REQUIRE(vy_destroy(world, gone) == VY_OK && vy_spawn_list(world, level->things, 0, first) == VY_OK);
    REQUIRE(vy_defer_begin(world) == VY_OK && vy_spawn_list(world, again->things, first[2], second) == VY_OK);
    CU_ASSERT(!vy_alive(world, second[0]) && vy_defer_end(world) == VY_OK);
    CU_ASSERT(is_three_things(first[0], 0) && GET(bred_Lever, first[0]).opens == first[1]);
    CU_ASSERT(is_three_things(second[0], first[2]) && GET(bred_Lever, second[0]).opens == second[1]);

    CU_ASSERT(vy_spawn_list(world, level->things, gone, NULL) == VY_ERROR_STALE);
    CU_ASSERT(vy_spawn_list(world, (vy_entity_list){level->things.items, 1}, 0, NULL) == VY_ERROR_ARGUMENT);
    vy_listed_entity own_parent[] = {{0}, {.parent = VY_LISTED(1)}};
    CU_ASSERT(vy_spawn_list(world, (vy_entity_list){own_parent, 2}, 0, first) == VY_ERROR_ARGUMENT && !first[0]);
    CU_ASSERT(vy_world_entities(world) == 6);
    vy_json_free(text);
    vy_json_free(again);
    end();
}

static void bodies_spawn_lists_alike_on_any_threads(void) {
    uint64_t hashes[2];
    for (uint32_t run = 0; run < 2; run++) {
        begin(1 + 3 * run);
        REQUIRE(vy_spawn_many(world, VY_COMPONENTS(VY_WITH(bred_Room, .level = three_things())), CROWD, crowd) ==
                VY_OK);
        step(2);
        for (int k = 0; k < CROWD; k++) REQUIRE(is_three_things(GET(bred_Room, crowd[k]).made, crowd[k]));
        CU_ASSERT(vy_world_entities(world) == 7 * CROWD);
        hashes[run] = vy_world_hash(world);
        end();
    }
    CU_ASSERT(hashes[0] == hashes[1]);
}

static void faults_of_references_are_located(void) {
    begin(1);
    const vy_type *type = &bred_Level_type;
    CU_ASSERT(
        refused(type, "{'things': [{'$name': 'door'},\n{'Lever': {'opens': 'dor'}}]}", VY_ERROR_UNKNOWN,
                "bad:2:21: error: things[1].Lever.opens: no entity of the list is named `dor`; did you mean `door`?"));
    CU_ASSERT(refused(type, "{'things': [{'$parent': 'a'}]}", VY_ERROR_UNKNOWN, "things[0].$parent: no entity"));
    CU_ASSERT(refused(type, "{'things': [{'$name': 'a', '$parent': 'a'}]}", VY_ERROR_CYCLE, "its own parent"));
    CU_ASSERT(refused(type, "{'things': [{'$parent': 'a'}, {'$name': 'a'}]}", VY_ERROR_CYCLE, "comes later"));
    CU_ASSERT(refused(type, "{'things': [{'$name': 'a'}, {'$name': 'b'},\n{'$name': 'a'}]}", VY_ERROR_SYNTAX,
                      "bad:2:11: error: things[2].$name: the entity on line 1 is already named `a`"));
    CU_ASSERT(refused(type, "{'things': [{'Lever': {'opens': 5}}]}", VY_ERROR_TYPE, "expected the `$name`"));
    CU_ASSERT(refused(&bred_Prefab_type, "{'components': {'Lever': {'opens': 'a'}}}", VY_ERROR_TYPE, "`entities`"));
    end();
}

static void any_allocation_may_fail(void) {
    begin(1);
    three_things();
    save("circle", "{'things': [{'$name': 'door', '$base': 'room', 'Brain': {'kind': '', 'ears': {'range': 1}}}]}");
    save("room", "{'$base': 'lever', 'Room': {'level': 'circle'}}");
    vy_status status = VY_ERROR_MEMORY;
    for (size_t at = 2; status == VY_ERROR_MEMORY; at++) {
        test_heap heap = {.fail_at = at};
        vy_allocator allocator = test_allocator(&heap);
        vy_assets *frail = vy_assets_create(".", &allocator);
        const void *level = NULL;
        status = vy_assets_load(frail, &bred_Level_type, "circle", NULL, &level, NULL);
        REQUIRE(status == (heap.failures ? VY_ERROR_MEMORY : VY_OK));
        heap.fail_at = 0;
        REQUIRE(vy_assets_load(frail, &bred_Level_type, "circle", NULL, &level, NULL) == VY_OK);
        vy_assets_destroy(frail);
        REQUIRE(heap.live_blocks == 0);
    }
    end();
}

TEST_MAIN(TEST(bases_merge_field_by_field), TEST(a_prefab_is_a_base_and_null_drops_a_component),
          TEST(likely_mistakes_are_warned_of), TEST(random_chains_agree_with_a_model),
          TEST(faults_of_bases_are_located), TEST(hooks_see_overridden_fields),
          TEST(a_slime_splits_into_itself_and_outlives_its_base), TEST(a_circle_of_assets_fails_whole),
          TEST(a_list_spawns_any_number_of_times), TEST(bodies_spawn_lists_alike_on_any_threads),
          TEST(faults_of_references_are_located), TEST(any_allocation_may_fail))
