#include "core/alloc.h"

#include "harness.h"

static void blocks_are_aligned_and_released(void) {
    test_heap heap = {0};
    vy_allocator allocator = test_allocator(&heap);
    void *block = vy_allocate_aligned(&allocator, 100, VY_CACHE_LINE);
    REQUIRE(block);
    CU_ASSERT_EQUAL((uintptr_t)block % VY_CACHE_LINE, 0);
    CU_ASSERT_EQUAL(heap.live_blocks, 1);
    vy_release(&allocator, block);
    CU_ASSERT_EQUAL(heap.live_bytes, 0);
}

static void an_array_survives_a_failure_to_grow(void) {
    test_heap heap = {.fail_at = 3};
    vy_allocator allocator = test_allocator(&heap);
    VY_ARRAY(size_t) numbers = {0};
    size_t refusals = 0;
    while (numbers.count < 1000)
        if (!VY_PUSH(&allocator, numbers, refusals)) refusals++;
    CU_ASSERT_EQUAL(refusals, 1);
    CU_ASSERT_EQUAL(numbers.items[0], 0);
    CU_ASSERT_EQUAL(numbers.items[999], 1);
    vy_release(&allocator, numbers.items);
    CU_ASSERT_EQUAL(heap.live_blocks, 0);
}

TEST_MAIN(TEST(blocks_are_aligned_and_released), TEST(an_array_survives_a_failure_to_grow))
