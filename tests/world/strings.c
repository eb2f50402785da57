/* Collecting strings frees those that nothing uses, and no others. */
#include "worded/systems.h"

#include <stdio.h>

#include "storage/state.h"

#include "one_world.h"

enum { LABELS = 100, RING = 8 };

static test_heap heap;

WORDED_SYSTEM(Hear) {
    out->heard.text = in->say.items[0].text;
}

WORDED_SYSTEM(Shorten) {
    out->tail.text += *out->tail.text != 0;
}

WORDED_SYSTEM(Relabel) {
    char text[48];
    (void)snprintf(text, sizeof text, "%u at %u", (unsigned)in->entity, (unsigned)in->tick);
    out->set_label(out, in->entity, &(worded_Label){text});
}

static void begin(void) {
    heap = (test_heap){0};
    vy_world_options options = {.threads = 1, .allocator = test_allocator(&heap)};
    REQUIRE(vy_world_create(&worded_schema, &options, &world) == VY_OK);
}

static void end(void) {
    vy_world_destroy(world);
    REQUIRE(heap.live_blocks == 0);
}

/* Returns how many it freed. */
static size_t collect(void) {
    size_t before = world->strings.count;
    REQUIRE(vy_world_collect_strings(world) == VY_OK);
    return before - world->strings.count;
}

static void litter(int count) {
    static int serial;
    vy_entity entity = spawn(VY_NO_COMPONENTS);
    for (int k = 0; k < count; k++) {
        char text[32];
        (void)snprintf(text, sizeof text, "litter %d", serial++);
        REQUIRE(worded_Flat_add(world, entity, &(worded_Flat){text}) == VY_OK);
    }
    REQUIRE(vy_destroy(world, entity) == VY_OK);
}

static bool same(const char *text, const char *wanted) {
    return strcmp(text, wanted) == 0;
}

static void whatever_holds_a_string_keeps_it(void) {
    begin();
    vy_entity sign = spawn(VY_COMPONENTS(VY_WITH(worded_Sign, .text = "indexed")));
    vy_entity entity = spawn(
        VY_COMPONENTS(VY_WITH(worded_Flat, "flat"), VY_WITH(worded_Nested, .lines[1].texts[1] = {true, "nested"}),
                      VY_WITH(worded_Bundled, "packed"), VY_WITH(worded_Common, "shared"),
                      VY_WITH(worded_Loose, "sparse"), VY_WITH(worded_Rare, "map"), VY_WITH(worded_Title, "scene"),
                      VY_WITH(worded_Heard, "flat"), VY_WITH(worded_Tail, "a tail")));
    step(1);
    REQUIRE(vy_destroy(world, sign) == VY_OK && worded_Say_send(world, entity, &(worded_Say){"event"}) == VY_OK);
    REQUIRE(vy_destroy(world, spawn(VY_COMPONENTS(VY_WITH(worded_Common, "of an empty table")))) == VY_OK);
    litter(500);
    uint64_t hash = vy_world_hash(world);
    REQUIRE(vy_defer_begin(world) == VY_OK);
    vy_entity late = spawn(VY_COMPONENTS(VY_WITH(worded_Flat, "litter 7")));
    REQUIRE(collect() == 500);
    REQUIRE(collect() == 0 && vy_world_hash(world) == hash);
    REQUIRE(vy_defer_end(world) == VY_OK && same(GET(worded_Flat, late).text, "litter 7"));

    litter(500);
    REQUIRE(same(worded_Signs_get(worded_Signs_of(world), 0).sign.text, "indexed"));
    step(1);
    REQUIRE(same(GET(worded_Heard, entity).text, "event") && same(GET(worded_Tail, entity).text, "tail"));
    REQUIRE(collect() == 501); /* the index has been built again */
    REQUIRE(worded_Loose_add(world, late, &(worded_Loose){"flat"}) == VY_OK);
    REQUIRE(GET(worded_Loose, late).text == GET(worded_Flat, entity).text);
    end();
}

static void set_text(vy_entity entity, const char *text) {
    REQUIRE(worded_Flat_set(world, entity, &(worded_Flat){text}) == VY_OK);
}

static void a_snapshot_keeps_its_strings_while_it_lives(void) {
    begin();
    vy_snapshot *first = NULL, *second = NULL;
    vy_entity entity = spawn(VY_COMPONENTS(VY_WITH(worded_Flat, "old")));
    REQUIRE(vy_snapshot_take(world, NULL, &first) == VY_OK);
    set_text(entity, "new");
    litter(50);
    REQUIRE(collect() == 50);
    REQUIRE(collect() == 0);

    /* The second gets the string by way of the first, and the world has let go of it again by the next collection. */
    REQUIRE(vy_snapshot_restore(world, NULL, first) == VY_OK && vy_snapshot_take(world, NULL, &second) == VY_OK);
    vy_snapshot_destroy(first);
    set_text(entity, "newer");
    for (int k = 0; k < 2; k++) REQUIRE(collect() == 0);
    litter(50);
    REQUIRE(vy_snapshot_restore(world, NULL, second) == VY_OK && same(GET(worded_Flat, entity).text, "old"));

    vy_snapshot_destroy(second);
    REQUIRE(collect() == 52 && world->strings.count == 1);
    end();
}

static void a_snapshot_may_outlive_its_world(void) {
    begin();
    vy_snapshot *snapshots[2] = {NULL, NULL};
    for (int k = 0; k < 2; k++) {
        litter(5);
        collect();
        REQUIRE(vy_snapshot_take(world, NULL, &snapshots[k]) == VY_OK);
    }
    vy_world_destroy(world);
    for (int k = 0; k < 2; k++) vy_snapshot_destroy(snapshots[k]);
    REQUIRE(heap.live_blocks == 0);
}

/* As a rollback game does: a snapshot of each tick, a few ticks played again in most frames, and one old checkpoint.
 * Returns a digest of all its hashes, and the bytes in use at the end. */
static uint64_t play(int frames, int collect_every, size_t *bytes) {
    vy_snapshot *ring[RING] = {NULL}, *checkpoint = NULL;
    uint64_t digest = 0;
    begin();
    REQUIRE(vy_spawn_many(world, VY_COMPONENTS(VY_DEFAULT(worded_Label)), LABELS, NULL) == VY_OK);
    step(1);
    REQUIRE(vy_snapshot_take(world, NULL, &checkpoint) == VY_OK);
    for (int frame = 0; frame < frames; frame++) {
        vy_tick now = vy_world_tick(world), back = frame > RING ? (vy_tick)frame % 4 * 2 : 0;
        if (back) REQUIRE(vy_snapshot_restore(world, NULL, ring[(now - back) % RING]) == VY_OK);
        while (vy_world_tick(world) <= now) {
            digest = digest * 31 + vy_world_hash(world);
            REQUIRE(vy_snapshot_take(world, NULL, &ring[vy_world_tick(world) % RING]) == VY_OK);
            REQUIRE(vy_world_step(world) == VY_OK);
        }
        if (collect_every && frame % collect_every == 0) collect();
    }
    *bytes = heap.live_bytes;
    REQUIRE(vy_snapshot_restore(world, NULL, checkpoint) == VY_OK);
    digest = digest * 31 + vy_world_hash(world);
    vy_snapshot_destroy(checkpoint);
    for (int k = 0; k < RING; k++) vy_snapshot_destroy(ring[k]);
    end();
    return digest;
}

static void memory_stays_flat_and_no_result_changes(void) {
    size_t kept = 0, early = 0, late = 0;
    uint64_t digest = play(900, 0, &kept);
    for (int every = 1; every < 30; every *= 5) {
        play(300, every, &early);
        REQUIRE(play(900, every, &late) == digest);
        REQUIRE(late == early && late < kept / 4);
    }
}

static void a_burst_is_given_back(void) {
    begin();
    litter(1);
    collect();
    size_t before = heap.live_bytes;
    litter(20000);
    REQUIRE(collect() == 20000 && heap.live_bytes < before + 256);
    end();
}

static void a_collection_without_memory_frees_all_or_nothing(void) {
    for (size_t call = 1; call <= 4; call++) {
        begin();
        vy_entity entity = spawn(VY_COMPONENTS(VY_WITH(worded_Flat, "kept")));
        litter(200);
        heap.fail_at = heap.calls + call;
        vy_status status = vy_world_collect_strings(world);
        REQUIRE(heap.failures == 1 && world->strings.count == (status == VY_OK ? 1 : 201));
        collect();
        REQUIRE(world->strings.count == 1 && same(GET(worded_Flat, entity).text, "kept"));
        end();
    }
}

TEST_MAIN(TEST(whatever_holds_a_string_keeps_it), TEST(a_snapshot_keeps_its_strings_while_it_lives),
          TEST(a_snapshot_may_outlive_its_world), TEST(memory_stays_flat_and_no_result_changes),
          TEST(a_burst_is_given_back), TEST(a_collection_without_memory_frees_all_or_nothing))
