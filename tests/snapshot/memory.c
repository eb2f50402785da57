/* Each allocation of each call fails in turn. The world then plays on as if the call had not been made, or had worked.
 */
#include <later.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness.h"
#include "play.h"

typedef struct trial {
    game self;
    vy_allocator allocator;
    vy_snapshot *earlier, *taken;
} trial;

typedef vy_status call(trial *test);

static char *other_text;

static void set_up(trial *test, vy_allocator allocator) {
    game *self = &test->self;
    *test = (trial){.allocator = allocator};
    game_open(self, (vy_world_options){.seed = 1, .allocator = allocator});
    game_populate(self, 25);
    game_play(self, 6);
    MUST(vy_snapshot_take(self->world, &self->options, &test->earlier));
    /* After this, rolling back has to make all its tables, pages and index again. */
    MUST(vy_world_load(self->world, TOWN_DATA "/version-1.snap", &self->options, NULL));
}

/* Returns a fingerprint of its future. */
static uint64_t tear_down(trial *test) {
    uint64_t print = game_fingerprint(&test->self);
    game_play(&test->self, 4);
    print = print * 3 + game_fingerprint(&test->self);
    MUST(vy_snapshot_restore(test->self.world, &test->self.options, test->earlier));
    game_play(&test->self, 2);
    print = print * 3 + game_fingerprint(&test->self);
    vy_snapshot_destroy(test->earlier);
    vy_snapshot_destroy(test->taken);
    game_close(&test->self);
    return print;
}

static void fail_each_allocation(call *attempt) {
    trial test;
    test_heap plenty = {0};
    set_up(&test, test_allocator(&plenty));
    uint64_t untouched = tear_down(&test);
    set_up(&test, test_allocator(&plenty));
    size_t before = plenty.calls;
    REQUIRE(attempt(&test) == VY_OK);
    size_t count = plenty.calls - before, refusals = 0;
    uint64_t done = tear_down(&test);

    for (size_t k = 0; k < 2 * count; k++) {
        test_heap heap = {.keep_failing = k % 2};
        set_up(&test, test_allocator(&heap));
        heap.fail_at = heap.calls + 1 + k / 2;
        vy_status status = attempt(&test);
        heap.fail_at = 0;
        refusals += status != VY_OK;
        CU_ASSERT(heap.failures && (status == VY_OK || status == VY_ERROR_MEMORY));
        CU_ASSERT_EQUAL(tear_down(&test), status == VY_OK ? done : untouched);
        CU_ASSERT_EQUAL(heap.live_blocks, 0);
    }
    CU_ASSERT(refusals > count);
}

static vy_status encode(trial *test) {
    void *bytes = NULL;
    size_t size = 0;
    vy_status status = vy_world_encode(test->self.world, &test->self.options, &bytes, &size, NULL);
    CU_ASSERT_EQUAL(bytes && size, status == VY_OK);
    vy_world_free_encoded(test->self.world, bytes);
    return status;
}

static vy_status export(trial *test) {
    char *text = NULL;
    vy_status status = vy_world_export(test->self.world, &test->self.options, &text, NULL);
    CU_ASSERT_EQUAL(text != NULL, status == VY_OK);
    vy_json_free(text);
    return status;
}

static vy_status save(trial *test) {
    vy_status status = vy_world_save(test->self.world, "snapshot-memory.snap", &test->self.options, NULL);
    CU_ASSERT_EQUAL(remove("snapshot-memory.snap") == 0, status == VY_OK);
    return status;
}

static vy_status take(trial *test) {
    vy_status status = vy_snapshot_take(test->self.world, &test->self.options, &test->taken);
    if (status != VY_OK) CU_ASSERT_EQUAL(vy_snapshot_restore(test->self.world, NULL, test->taken), VY_ERROR_ARGUMENT);
    return status;
}

static void writing(void) {
    fail_each_allocation(encode);
    fail_each_allocation(export);
    fail_each_allocation(save);
    fail_each_allocation(take);
}

static vy_status load(trial *test) {
    return vy_world_load(test->self.world, "snapshot-memory.snap", &test->self.options, NULL);
}

static vy_status import(trial *test) {
    return vy_world_import(test->self.world, other_text, strlen(other_text), &test->self.options, NULL);
}

static void reading(void) {
    game other;
    game_open(&other, (vy_world_options){.seed = 2});
    game_populate(&other, 8);
    game_play(&other, 9);
    MUST(vy_world_save(other.world, "snapshot-memory.snap", &other.options, NULL));
    MUST(vy_world_export(other.world, &other.options, &other_text, NULL));
    game_close(&other);
    fail_each_allocation(load);
    fail_each_allocation(import);
    remove("snapshot-memory.snap");
    vy_json_free(other_text);
}

static vy_status restore(trial *test) {
    return vy_snapshot_restore(test->self.world, &test->self.options, test->earlier);
}

static void rolling_back(void) {
    fail_each_allocation(restore);
}

static void migrating(void) {
    uint64_t migrated = 0;
    for (size_t failing = 0, failures = 1; failures || failing == 1; failing++) {
        test_heap heap = {0};
        vy_world_options chosen = {.threads = 1, .allocator = test_allocator(&heap)};
        vy_snapshot_options options = {.assets = vy_assets_create(TOWN_DATA, &chosen.allocator), .schema_was = "town"};
        vy_world *world = NULL;
        MUST(vy_world_create(&later_schema, &chosen, &world));
        MUST(vy_spawn(world, VY_COMPONENTS(VY_WITH(later_Title, "Di")), NULL));
        uint64_t before = vy_world_hash(world);
        heap.fail_at = failing ? heap.calls + failing : 0;
        vy_status status = vy_world_load(world, TOWN_DATA "/version-1.snap", &options, NULL);
        heap.fail_at = 0;
        failures = heap.failures;
        if (!failing) migrated = vy_world_hash(world);
        CU_ASSERT(status == VY_OK || (failures && status == VY_ERROR_MEMORY));
        CU_ASSERT_EQUAL(vy_world_hash(world), status == VY_OK ? migrated : before);
        CU_ASSERT_EQUAL(vy_world_step(world), VY_OK);
        vy_world_destroy(world);
        vy_assets_destroy(options.assets);
        CU_ASSERT_EQUAL(heap.live_blocks, 0);
    }
}

TEST_MAIN(TEST(writing), TEST(reading), TEST(rolling_back), TEST(migrating))
