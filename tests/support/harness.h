/* What every C test shares. A test is a `static void name(void)` that uses CUnit's assertions, and a file ends with
 *
 *     TEST_MAIN(TEST(first), TEST(second))
 *
 * The program runs the tests that its arguments name, or all of them. */
#ifndef VOLERY_TESTS_HARNESS_H
#define VOLERY_TESTS_HARNESS_H

#include <CUnit/CUnit.h>
#include <stdatomic.h>

#include "volery/base.h"

/* The exit status that Meson reports as a skip. */
enum { TEST_SKIPPED = 77 };

typedef struct test_case {
    const char *name;
    void (*run)(void);
} test_case;

/* Returns 0 only when some test ran and no assertion failed. */
int test_run(const char *suite, const test_case *tests, size_t count, int argc, char **argv);

// clang-format off
#define TEST(function) {#function, function}
// clang-format on

#define TEST_MAIN(...)                                                              \
    int main(int argc, char **argv) {                                               \
        static const test_case tests[] = {__VA_ARGS__};                             \
        return test_run(__FILE__, tests, sizeof tests / sizeof *tests, argc, argv); \
    }

/* Like CU_ASSERT_FATAL, but compilers and analysers can see that a failure ends the test. */
#define REQUIRE(condition) ((condition) ? test_pass() : test_abandon(#condition, __FILE__, __LINE__))
void test_pass(void);
_Noreturn void test_abandon(const char *condition, const char *file, unsigned line);

/* Ends the test if the world breaks an invariant, and names that. The test must include "world/validate.h". */
#define REQUIRE_SOUND(world) test_no_fault(vy_world_validate(world), __FILE__, __LINE__)

static inline void test_no_fault(const char *fault, const char *file, unsigned line) {
    if (fault) test_abandon(fault, file, line);
}

/* Counts allocations, and can fail one. Start from all zero. Several threads may use it at once. */
typedef struct test_heap {
    atomic_size_t calls;                  /* to allocate, failed ones included */
    atomic_size_t live_blocks;            /* allocated and not yet released */
    atomic_size_t live_bytes, peak_bytes; /* as asked for */
    atomic_size_t fail_at;                /* the call that fails, counted from 1; 0 for none */
    atomic_bool keep_failing;             /* so does every call after it */
    atomic_size_t failures;
} test_heap;

/* New memory is filled with 0xA5, so that code which counts on zeros is caught. */
vy_allocator test_allocator(test_heap *heap);

#endif
