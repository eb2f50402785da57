/* A damaged snapshot is refused, and the world goes on as if nobody had tried. */
#include <stdlib.h>

#include "harness.h"
#include "play.h"

typedef struct fixture {
    game self, twin;
    saved sample;
} fixture;

static void set_up(fixture *test) {
    game_open(&test->self, (vy_world_options){0});
    game_sample(&test->self);
    /* A damaged path must not lead to another file. */
    MUST(town_Job_remove(test->self.world, SAMPLE_ADA));
    test->sample = game_encode(&test->self);
    game_close(&test->self);
    game *both[] = {&test->self, &test->twin};
    for (int k = 0; k < 2; k++) {
        game_open(both[k], (vy_world_options){.seed = 3});
        game_populate(both[k], 20);
        game_play(both[k], 5);
    }
}

static void tear_down(fixture *test) {
    CU_ASSERT(play_alike(&test->self, &test->twin, 20));
    free(test->sample.bytes);
    game_close(&test->self);
    game_close(&test->twin);
}

/* From a copy of just that size, so that a sanitizer sees a read past its end. */
static vy_status decode(game *self, saved snapshot, bool mended, vy_error *error) {
    saved copy = {malloc(snapshot.size + !snapshot.size), snapshot.size};
    REQUIRE(copy.bytes != NULL);
    memcpy(copy.bytes, snapshot.bytes, snapshot.size);
    if (mended) mend(copy);
    vy_snapshot_options options = {.hooks = &self->hook, .hook_count = 1};
    vy_status status = vy_world_decode(self->world, copy.bytes, copy.size, &options, error);
    must_be_sound(self->world);
    free(copy.bytes);
    return status;
}

static void every_truncation_is_refused(void) {
    fixture test;
    set_up(&test);
    for (size_t size = 0; size < test.sample.size; size++) {
        vy_error error;
        CU_ASSERT_EQUAL(decode(&test.self, (saved){test.sample.bytes, size}, false, &error), VY_ERROR_SYNTAX);
        CU_ASSERT_PTR_NOT_NULL(strstr(error.message, size ? "cut short" : "empty"));
        /* With a right checksum, it fails at every stage of loading. */
        if (size >= SNAPSHOT_FRAME)
            CU_ASSERT(decode(&test.self, (saved){test.sample.bytes, size}, true, NULL) != VY_OK);
    }
    tear_down(&test);
}

static void every_flipped_bit_is_refused(void) {
    fixture test;
    set_up(&test);
    uint8_t *bytes = (uint8_t *)test.sample.bytes;
    for (size_t bit = 0; bit < 8 * test.sample.size; bit++) {
        bytes[bit / 8] ^= 1U << bit % 8;
        CU_ASSERT_EQUAL(decode(&test.self, test.sample, false, NULL), VY_ERROR_SYNTAX);
        bytes[bit / 8] ^= 1U << bit % 8;
    }
    tear_down(&test);
}

static void every_truncation_of_json_is_refused(void) {
    fixture test;
    set_up(&test);
    saved text = read_whole(TOWN_DATA "/version-1.json");
    REQUIRE(text.size > 1000);
    /* Within a line, the JSON reader's own tests do the cutting. */
    for (size_t size = 0; size < text.size - 1; size++) {
        if (size && text.bytes[size] != '\n') continue;
        CU_ASSERT_EQUAL(vy_world_import(test.self.world, text.bytes, size, &test.self.options, NULL), VY_ERROR_SYNTAX);
    }
    free(text.bytes);
    tear_down(&test);
}

static void bytes_after_the_end_are_refused(void) {
    fixture test;
    set_up(&test);
    saved longer = {calloc(test.sample.size + 1, 1), test.sample.size + 1};
    REQUIRE(longer.bytes != NULL);
    memcpy(longer.bytes, test.sample.bytes, test.sample.size);
    vy_error error;
    CU_ASSERT(decode(&test.self, longer, false, &error) == VY_ERROR_SYNTAX && strstr(error.message, "damaged"));
    CU_ASSERT(decode(&test.self, longer, true, &error) == VY_ERROR_SYNTAX && strstr(error.message, "left over"));
    free(longer.bytes);
    tear_down(&test);
}

static void a_newer_version_is_named(void) {
    fixture test;
    set_up(&test);
    vy_error error;
    test.sample.bytes[16] = 99;
    CU_ASSERT_EQUAL(decode(&test.self, test.sample, true, &error), VY_ERROR_UNSUPPORTED);
    CU_ASSERT_PTR_NOT_NULL(strstr(error.message, "version 99"));
    tear_down(&test);
}

/* Any four bytes may be a count. */
static void no_count_makes_a_small_file_cost_much_memory(void) {
    fixture test;
    set_up(&test);
    test_heap heap = {0};
    game target;
    game_open(&target, (vy_world_options){.allocator = test_allocator(&heap)});
    size_t accepted = 0;
    for (size_t at = SNAPSHOT_HEADER; at + 8 <= test.sample.size; at++) {
        char kept[4];
        memcpy(kept, test.sample.bytes + at, sizeof kept);
        memcpy(test.sample.bytes + at, &(uint32_t){100000000}, sizeof kept);
        accepted += decode(&target, test.sample, true, NULL) == VY_OK;
        memcpy(test.sample.bytes + at, kept, sizeof kept);
    }
    CU_ASSERT(accepted > 100 && accepted < test.sample.size / 2);
    CU_ASSERT(heap.peak_bytes < 4 << 20);
    game_close(&target);
    CU_ASSERT_EQUAL(heap.live_blocks, 0);
    tear_down(&test);
}

TEST_MAIN(TEST(every_truncation_is_refused), TEST(every_flipped_bit_is_refused),
          TEST(every_truncation_of_json_is_refused), TEST(bytes_after_the_end_are_refused),
          TEST(a_newer_version_is_named), TEST(no_count_makes_a_small_file_cost_much_memory))
