/* A bounded list is its first `count` items and nothing else, in every place that holds one. */
#include "listed/systems.h"

#include <stdlib.h>

#include "one_world.h"

enum { ROUNDS = 200 };

LISTED_SYSTEM(Breed) {
    if (out->bag.items.count < 8) out->bag.items.items[out->bag.items.count++] = out->spawn(out, VY_NO_COMPONENTS);
}

LISTED_SYSTEM(Exceed) {
    out->spawn(out, VY_NO_COMPONENTS);
    out->bag.items.count = out->words.words.count = out->long_.numbers.count = out->long_.words.count = UINT32_MAX;
    out->send_say(out, in->entity, &(listed_Say){{9, {"a", "b", "c", "d"}}});
}

LISTED_SYSTEM(Hear) {
    out->words.words = in->say.items[0].words;
}

static vy_world *fresh(uint32_t threads) {
    vy_world *made = NULL;
    REQUIRE(vy_world_create(&listed_schema, &(vy_world_options){.threads = threads}, &made) == VY_OK);
    return made;
}

static char *exported(const vy_world *from) {
    char *text = NULL;
    REQUIRE(vy_world_export(from, NULL, &text, NULL) == VY_OK);
    return text;
}

static void require_alike(const vy_world *one, const vy_world *other) {
    char *first = exported(one), *second = exported(other);
    REQUIRE(vy_world_hash(one) == vy_world_hash(other) && strcmp(first, second) == 0);
    vy_json_free(first);
    vy_json_free(second);
}

static void reload(vy_world *from, vy_world *to) {
    void *bytes = NULL;
    size_t size = 0;
    REQUIRE(vy_world_encode(from, NULL, &bytes, &size, NULL) == VY_OK);
    REQUIRE(vy_world_decode(to, bytes, size, NULL, NULL) == VY_OK);
    free(bytes);
}

/* Gives a component lists of `count` items, which `seed` decides, with `junk` in all bytes past them. */
static void give(vy_world *to, vy_entity entity, const vy_component *component, uint32_t count, uint32_t seed,
                 int junk) {
    static const char *const words[] = {"ash", "elm", "oak"};
    listed_Bag bag;
    listed_Long long_;
    memset(&bag, junk, sizeof bag);
    memset(&long_, junk, sizeof long_);
    bag.items.count = long_.numbers.count = long_.words.count = count;
    for (uint32_t k = 0; k < count; k++) {
        bag.items.items[k] = seed + k;
        long_.numbers.items[k] = (int16_t)(seed + k);
        long_.words.items[k] = words[(seed + k) % 3];
    }
    bool is_long = component == &listed_Long_component || component == &listed_Crew_component;
    const void *value = is_long ? (const void *)&long_ : &bag;
    REQUIRE((component == &listed_Roll_component ? vy_scene_set(to, component, value)
                                                 : vy_component_add(to, entity, component, value)) == VY_OK);
}

static const vy_component *const holders[] = {&listed_Bag_component,   &listed_Boxed_component, &listed_Rare_component,
                                              &listed_Paged_component, &listed_Team_component,  &listed_Roll_component,
                                              &listed_Long_component,  &listed_Crew_component};

static void items_past_the_count_are_no_part_of_the_value(void) {
    vy_world *clean = fresh(1), *dirty = fresh(1), *loaded = fresh(1);
    vy_entity entities[6];
    REQUIRE(vy_spawn_many(clean, VY_NO_COMPONENTS, 6, entities) == VY_OK);
    REQUIRE(vy_spawn_many(dirty, VY_NO_COMPONENTS, 6, entities) == VY_OK);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        uint32_t bits = vy_hash2(round, 1);
        give(clean, entities[bits % 6], holders[(bits >> 8) % 8], (bits >> 16) % 9, bits >> 31, 0);
        give(dirty, entities[bits % 6], holders[(bits >> 8) % 8], (bits >> 16) % 9, bits >> 31, (int)round + 1);
        REQUIRE(vy_world_collect_strings(dirty) == VY_OK);
        require_alike(clean, dirty);
        reload(dirty, loaded);
        REQUIRE(vy_world_hash(loaded) == vy_world_hash(clean));
    }
    vy_world_destroy(clean), vy_world_destroy(dirty), vy_world_destroy(loaded);
}

static void the_hash_sees_the_count_and_the_items(void) {
    for (size_t k = 0; k < 8; k++) {
        world = fresh(1);
        vy_entity entity = spawn(VY_NO_COMPONENTS);
        uint64_t hashes[17];
        for (uint32_t n = 0; n < 17; n++) {
            give(world, entity, holders[k], (n + 1) / 2, n % 2, 0);
            hashes[n] = vy_world_hash(world);
            for (uint32_t earlier = 0; earlier < n; earlier++) REQUIRE(hashes[earlier] != hashes[n]);
        }
        vy_world_destroy(world);
    }
}

static void the_hash_does_not_follow_the_order_of_rows(void) {
    vy_world *one = fresh(1), *other = fresh(1);
    vy_entity entities[9];
    REQUIRE(vy_spawn_many(one, VY_NO_COMPONENTS, 9, entities) == VY_OK);
    REQUIRE(vy_spawn_many(other, VY_NO_COMPONENTS, 9, entities) == VY_OK);
    for (uint32_t k = 0; k < 9; k++) {
        give(one, entities[k], &listed_Bag_component, k, 1, 0);
        give(other, entities[8 - k], &listed_Bag_component, 8 - k, 1, 0);
    }
    REQUIRE(vy_world_hash(one) == vy_world_hash(other));
    vy_world_destroy(one), vy_world_destroy(other);
}

static void spawned_ids_in_a_list_become_real(void) {
    uint64_t hashes[2];
    for (uint32_t k = 0; k < 2; k++) {
        static vy_entity parents[3000];
        world = fresh(1 + 3 * k);
        REQUIRE(vy_spawn_many(world, VY_COMPONENTS(VY_DEFAULT(listed_Bag), VY_DEFAULT(listed_Breeds)), 3000, parents) ==
                VY_OK);
        step(3);
        for (size_t n = 0; n < 3000; n++) {
            listed_Bag bag = GET(listed_Bag, parents[n]);
            REQUIRE(bag.items.count == 3);
            for (size_t item = 0; item < 3; item++) REQUIRE(vy_alive(world, bag.items.items[item]));
        }
        hashes[k] = vy_world_hash(world);
        vy_world_destroy(world);
    }
    REQUIRE(hashes[0] == hashes[1]);
}

static void a_count_past_the_bound_stands_for_the_bound(void) {
    world = fresh(1);
    vy_entity entity = spawn(VY_COMPONENTS(VY_DEFAULT(listed_Bag), VY_DEFAULT(listed_Overrun), VY_DEFAULT(listed_Place),
                                           VY_DEFAULT(listed_Words)));
    give(world, entity, &listed_Long_component, 2, 0, 0xAB);
    REQUIRE(vy_world_step(world) == VY_OK && vy_world_collect_strings(world) == VY_OK);
    vy_world *loaded = fresh(1);
    reload(world, loaded);
    require_alike(world, loaded);
    listed_Long long_ = {0};
    listed_Words words = {0};
    REQUIRE(listed_Long_get(loaded, entity, &long_) == VY_OK && listed_Words_get(loaded, entity, &words) == VY_OK);
    REQUIRE(long_.words.count == 40 && strcmp(long_.words.items[1], "elm") == 0 && !*long_.words.items[39]);
    REQUIRE(words.words.count == 4 && strcmp(words.words.items[3], "d") == 0);

    REQUIRE(listed_Team_add(world, entity, &(listed_Team){{.count = 1000}}) == VY_OK);
    REQUIRE(listed_Team_add(loaded, entity, &(listed_Team){{.count = 8}}) == VY_OK);
    require_alike(world, loaded);
    vy_world_destroy(world), vy_world_destroy(loaded);
}

static vy_status parse_kit(const char *text, listed_Kit **kit, vy_error *error) {
    return listed_Kit_parse(text, strlen(text), NULL, kit, error);
}

static void json_gives_a_list_as_an_array(void) {
    listed_Kit *kit = NULL, *again = NULL;
    REQUIRE(listed_Kit_defaults.slots.count == 1 && strcmp(listed_Kit_defaults.slots.items[0].name, "knife") == 0);
    REQUIRE(parse_kit("{\"slots\": [{\"tags\": [7, 8]}, {\"name\": \"rope\"}], \"path\": [[[1, 2], [3, 4]]],"
                      "\"maybe\": [null, 5], \"tunes\": [null]}",
                      &kit, NULL) == VY_OK);
    char *text = NULL;
    REQUIRE(listed_Kit_write(kit, NULL, &text) == VY_OK && parse_kit(text, &again, NULL) == VY_OK);
    const listed_Slot *slots = again->slots.items;
    REQUIRE(again->slots.count == 2 && strcmp(slots[0].name, "empty") == 0 && strcmp(slots[1].name, "rope") == 0);
    REQUIRE(slots[0].tags.count == 2 && slots[0].tags.items[1] == 8 && slots[1].weight == 1 && !slots[1].tags.count);
    REQUIRE(again->path.count == 1 && again->path.items[0][1].x == 3 && again->tunes.count == 1);
    REQUIRE(again->maybe.count == 2 && !again->maybe.items[0].present && again->maybe.items[1].value == 5);
    vy_json_free(kit), vy_json_free(again), vy_json_free(text);
}

static void a_list_past_its_bound_is_refused_where_it_stands(void) {
    listed_Kit *kit = NULL;
    vy_error error;
    REQUIRE(parse_kit("{\"slots\": [{},\n {\"tags\": [1, 2, 3, 4]}]}", &kit, &error) == VY_ERROR_RANGE);
    REQUIRE(error.line == 2 && error.column == 11 && strcmp(error.path, "slots[1].tags") == 0);
    REQUIRE(strstr(error.message, "has 4 items, but `u8[..3]` holds at most 3"));
}

TEST_MAIN(TEST(items_past_the_count_are_no_part_of_the_value), TEST(the_hash_sees_the_count_and_the_items),
          TEST(the_hash_does_not_follow_the_order_of_rows), TEST(spawned_ids_in_a_list_become_real),
          TEST(a_count_past_the_bound_stands_for_the_bound), TEST(json_gives_a_list_as_an_array),
          TEST(a_list_past_its_bound_is_refused_where_it_stands))
