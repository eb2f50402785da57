#include "harness.h"

#include <CUnit/Basic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/heap.h"

static const test_case *find_test(const test_case *tests, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(tests[i].name, name) == 0) return &tests[i];
    (void)fprintf(stderr, "error: no test named %s\n", name);
    return NULL;
}

int test_run(const char *suite, const test_case *tests, size_t count, int argc, char **argv) {
    if (CU_initialize_registry() != CUE_SUCCESS) return EXIT_FAILURE;
    CU_pSuite registered = CU_add_suite(suite, NULL, NULL);
    bool passed = registered != NULL;
    size_t wanted = argc > 1 ? (size_t)argc - 1 : count;
    for (size_t i = 0; passed && i < wanted; i++) {
        const test_case *test = argc > 1 ? find_test(tests, count, argv[i + 1]) : &tests[i];
        passed = test && CU_add_test(registered, test->name, test->run);
    }
    CU_basic_set_mode(CU_BRM_VERBOSE);
    /* CUnit's own result says only whether the framework worked. */
    passed = passed && CU_basic_run_tests() == CUE_SUCCESS && CU_get_number_of_tests_run() > 0 &&
             CU_get_number_of_failure_records() == 0;
    CU_cleanup_registry();
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

void test_pass(void) {
    CU_PASS(required);
}

void test_abandon(const char *condition, const char *file, unsigned line) {
    CU_assertImplementation(CU_FALSE, line, condition, file, "", CU_TRUE);
    abort();
}

/* Lies just before the memory that the caller gets. */
typedef struct block_header {
    void *start;
    size_t size;
} block_header;

static void *heap_allocate(void *user, size_t size, size_t alignment) {
    test_heap *heap = user;
    size_t call = atomic_fetch_add(&heap->calls, 1) + 1, fail_at = heap->fail_at;
    size_t offset = alignment > sizeof(block_header) ? alignment : sizeof(block_header);
    bool refused = fail_at && (call == fail_at || (call > fail_at && heap->keep_failing));
    void *start = refused || size > PTRDIFF_MAX - offset ? NULL : vy_heap_allocate(offset + size, alignment);
    if (!start) {
        heap->failures++;
        return NULL;
    }
    void *memory = (char *)start + offset;
    ((block_header *)memory)[-1] = (block_header){start, size};
    heap->live_blocks++;
    size_t live = atomic_fetch_add(&heap->live_bytes, size) + size, peak = heap->peak_bytes;
    while (peak < live && !atomic_compare_exchange_weak(&heap->peak_bytes, &peak, live)) continue;
    return memset(memory, 0xA5, size);
}

static void heap_release(void *user, void *memory) {
    if (!memory) return;
    test_heap *heap = user;
    block_header header = ((block_header *)memory)[-1];
    heap->live_blocks--;
    heap->live_bytes -= header.size;
    vy_heap_release(header.start);
}

vy_allocator test_allocator(test_heap *heap) {
    return (vy_allocator){heap_allocate, heap_release, heap};
}
