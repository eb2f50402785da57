/* What a show asks of its allocator. */
#include "rehearsal.h"

static const char drone[] = "\"Drone\": {}";

static vy_status open_on(test_heap *heap, const ds_script *script, uint32_t drones, uint32_t threads, ds_show **show) {
    return ds_show_open(script, &(ds_show_options){drones, threads, .allocator = test_allocator(heap)}, show);
}

/* A tick is steady unless a sequence starts, or a fade, a spin or an orbit ends. */
static void a_steady_tick_allocates_nothing(void) {
    ds_script *script = write_script(drone, busy_sequences);
    test_heap heap = {0};
    ds_show *show = NULL;
    REQUIRE(open_on(&heap, script, 3000, 2, &show) == VY_OK);
    for (vy_tick tick = 0; tick < 360; tick++) {
        size_t before = heap.calls;
        play_ticks(show, 1);
        vy_tick at = tick % 180;
        bool changes = at == 0 || at == 60 || at == 72 || at == 91 || at == 120 || at == 138 || at == 150;
        if (!changes && heap.calls != before) fprintf(stderr, "tick %u allocated\n", tick);
        CU_ASSERT(changes || heap.calls == before);
    }
    ds_show_close(show);
    CU_ASSERT(heap.calls > 0 && heap.live_blocks == 0);
    ds_script_free(script);
}

static void no_switch_allocates_a_column_or_the_grid(void) {
    enum { DRONES = 20000 };
    // clang-format off
    ds_script *script = write_script(drone, JSON(
        {"duration": 0.05, "components": {"SpinAnimationRequest": {"duration": 0.02}, "Swirl": {}}},
        {"duration": 0.05, "components": {"SpatialPartition": {}}},
        {"duration": 0.05, "components": {"Wander": {}, "Dart": {}, "ColorFadeRequest": {}}},
        {"duration": 0.05, "components": {"FormationComponentPointCloud": {"file": "line.json"}}}));
    // clang-format on
    test_heap heap = {0};
    ds_show *show = NULL;
    REQUIRE(open_on(&heap, script, DRONES, 1, &show) == VY_OK);
    size_t opened = heap.live_bytes;
    heap.peak_bytes = opened;
    play_ticks(show, 30);
    CU_ASSERT(heap.peak_bytes < opened + DRONES * sizeof(float));
    CU_ASSERT(heap.live_bytes + DRONES * sizeof(float) > opened);
    ds_show_close(show);
    CU_ASSERT(heap.live_blocks == 0);
    ds_script_free(script);
}

/* Keys are pressed at a period that has no factor in common with the loop's, so they fall on every tick of it. */
static size_t peak_over(ds_show *show, test_heap *heap, uint32_t ticks) {
    enum { PERIOD = 77 };
    heap->peak_bytes = heap->live_bytes;
    for (uint32_t round = 0; round < ticks / PERIOD; round++) {
        play_ticks(show, PERIOD);
        uint32_t wanted = vy_hash(vy_world_tick(ds_show_world(show))) % 4;
        uint32_t present = ds_show_drones(show);
        REQUIRE(ds_show_remove_drones(show, present > wanted ? present - wanted : 0) == VY_OK);
        REQUIRE(ds_show_add_drones(show, wanted > present ? wanted - present : 0) == VY_OK);
    }
    return heap->peak_bytes;
}

static void memory_is_flat_while_drones_come_and_go(void) {
    enum { WARM_UP = 10 * 60 * DS_TICK_RATE };
    ds_script *script = write_script(drone, busy_sequences);
    test_heap heap = {0};
    ds_show *show = NULL;
    REQUIRE(open_on(&heap, script, 1, 1, &show) == VY_OK);
    size_t early = peak_over(show, &heap, WARM_UP);
    size_t late = peak_over(show, &heap, MINUTES * 60 * DS_TICK_RATE - WARM_UP);
    printf("peak bytes: %zu in the first 10 minutes, and %zu in the rest of %d\n", early, late, MINUTES);
    CU_ASSERT(late <= early + 16384); /* a table or two */
    ds_show_close(show);
    CU_ASSERT(heap.live_blocks == 0);
    ds_script_free(script);
}

static void hear_error(void *user, vy_log_level level, const vy_error *problem) {
    *(bool *)user |= level == VY_LOG_ERROR && problem->message[0];
}

static vy_status play_with_late_drones(ds_show *show) {
    vy_status status = VY_OK;
    for (uint32_t tick = 1; tick < 160 && status == VY_OK; tick++) {
        status = ds_show_step(show);
        if (status != VY_OK || tick % 31) continue;
        uint32_t before = ds_show_drones(show);
        status = ds_show_add_drones(show, 2);
        CU_ASSERT(ds_show_drones(show) == before + (status == VY_OK ? 2 : 0));
    }
    return status;
}

static void fail_each_allocation(const char *sequences) {
    ds_script *script = write_script(drone, sequences);
    size_t stopped = 0;
    for (size_t call = 1, failures = 1; failures; call++) {
        test_heap heap = {.fail_at = call};
        bool told = false;
        ds_show_options options = {2, 1, .allocator = test_allocator(&heap), .reporter = {hear_error, &told}};
        ds_show *show = NULL;
        vy_status status = ds_show_open(script, &options, &show);
        if (status == VY_OK) status = play_with_late_drones(show);
        ds_show_close(show);
        REQUIRE(heap.live_blocks == 0 && status == (told ? VY_ERROR_MEMORY : VY_OK));
        stopped += told;
        failures = heap.failures;
    }
    CU_ASSERT(stopped > 100);
    ds_script_free(script);
}

static void each_failed_allocation_is_told_and_leaks_nothing(void) {
    fail_each_allocation(busy_sequences);
    // clang-format off
    fail_each_allocation(JSON(
        {"duration": 1, "components": {"FormationComponentPointCloud": {"file": "line.json"}, "Morph": {}, "Wipe": {}}},
        {"duration": 1, "components": {"Morph": {}, "Orbit": {"carryOn": true}}, "groups": [
            {"components": {"FormationComponentWireframe": {"file": "line.json"}, "Tint": {}}}, {}]}));
    // clang-format on
}

TEST_MAIN(TEST(a_steady_tick_allocates_nothing), TEST(no_switch_allocates_a_column_or_the_grid),
          TEST(memory_is_flat_while_drones_come_and_go), TEST(each_failed_allocation_is_told_and_leaks_nothing))
