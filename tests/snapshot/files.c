/* On every system, saving replaces a file whole, or not at all. */
#include "files.h"

#include <errno.h>

#include "core/alloc.h"
#include "core/file.h"
#include "os/thread.h"

static void a_save_has_the_very_bytes_under_any_name(void) {
    fixture test;
    set_up(&test);
    /* Those that a text mode would change. */
    REQUIRE(memchr(test.next.bytes, '\n', test.next.size) && memchr(test.next.bytes, 0x1a, test.next.size));
    CU_ASSERT(save_as(&test, "world.snap") == VY_OK && file_holds(test.next));
    uint64_t hash = vy_world_hash(test.self.world);
    CU_ASSERT_EQUAL(save_as(&test, "\u30bb\u30fc\u30d6 1 \U0001f3ae.snap"), VY_OK);
    game_populate(&test.self, 1);
    CU_ASSERT_EQUAL(vy_world_load(test.self.world, "./\u30bb\u30fc\u30d6 1 \U0001f3ae.snap", &test.self.options, NULL),
                    VY_OK);
    CU_ASSERT_EQUAL(vy_world_hash(test.self.world), hash);
    CU_ASSERT_EQUAL(tear_down(&test), 2);
}

static bool write_half(FILE *file, const void *user) {
    const fixture *test = user;
    CU_ASSERT(fwrite(test->next.bytes, test->next.size / 2, 1, file) == 1 && fflush(file) == 0);
    CU_ASSERT(file_holds(test->old));
    errno = ENOSPC;
    return false;
}

static void a_failed_write_leaves_the_old_file_and_no_other(void) {
    fixture test;
    set_up(&test);
    CU_ASSERT(vy_file_replace("world.snap", write_half, &test) == VY_ERROR_IO && errno == ENOSPC);
    CU_ASSERT(file_holds(test.old));
    CU_ASSERT_EQUAL(tear_down(&test), 1);
}

static bool write_round_a_save(FILE *file, const void *user) {
    fixture *test = (fixture *)user;
    CU_ASSERT(save_as(test, "world.snap") == VY_OK && file_holds(test->next));
    return fwrite(test->old.bytes, test->old.size, 1, file) == 1;
}

static void a_save_leaves_the_draft_of_another_alone(void) {
    fixture test;
    set_up(&test);
    CU_ASSERT(vy_file_replace("world.snap", write_round_a_save, &test) == VY_OK && file_holds(test.old));
    CU_ASSERT_EQUAL(tear_down(&test), 1);
}

static atomic_int failures;

static void save_often(void *user) {
    fixture *test = user;
    for (int k = 0; k < 20; k++) {
        /* On Windows, fopen fails while a file is being replaced. */
        char *found = NULL;
        size_t size = 0;
        vy_error error;
        failures += save_as(test, "world.snap") || vy_file_read("world.snap", SIZE_MAX, NULL, &found, &size, &error) ||
                    size != test->next.size || memcmp(found, test->next.bytes, size) != 0;
        vy_release(NULL, found);
    }
}

static void saves_to_one_path_at_once_all_succeed(void) {
    fixture test;
    set_up(&test);
    vy_thread threads[VY_HAS_THREADS ? 4 : 1];
    const size_t count = sizeof threads / sizeof *threads - 1;
    for (size_t k = 0; k != count; k++) {
        threads[k] = (vy_thread){.run = save_often, .argument = &test};
        REQUIRE(vy_thread_start(&threads[k]));
    }
    save_often(&test);
    for (size_t k = 0; k != count; k++) vy_thread_join(&threads[k]);
    CU_ASSERT_EQUAL(failures, 0);
    CU_ASSERT_EQUAL(tear_down(&test), 1);
}

static void a_world_past_a_limit_leaves_the_old_file(void) {
    fixture test;
    set_up(&test);
    enum { TOO_LONG = (16 << 20) + 1 };
    char *text = calloc(TOO_LONG + 1, 1);
    REQUIRE(text != NULL);
    MUST(town_Name_set(test.self.world, SAMPLE_ADA, &(town_Name){memset(text, 'a', TOO_LONG)}));
    vy_error error;
    CU_ASSERT_EQUAL(vy_world_save(test.self.world, "world.snap", &test.self.options, &error), VY_ERROR_LIMIT);
    CU_ASSERT(strstr(error.message, "`text`") && file_holds(test.old));
    free(text);
    CU_ASSERT_EQUAL(tear_down(&test), 1);
}

static void wrong_paths_are_named(void) {
    static const struct {
        const char *path, *message;
    } cases[] = {{"absent", "no such file"}, {".", "folder"}, {TOWN_DATA "/song.json", "JSON"}};
    fixture test;
    set_up(&test);
    vy_error error;
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        CU_ASSERT(vy_world_load(test.self.world, cases[k].path, &test.self.options, &error) != VY_OK);
        CU_ASSERT(strcmp(error.file, cases[k].path) == 0 && strstr(error.message, cases[k].message));
    }
    CU_ASSERT_EQUAL(vy_world_save(test.self.world, "absent/world.snap", NULL, &error), VY_ERROR_IO);
    CU_ASSERT_PTR_NOT_NULL(strstr(error.message, strerror(ENOENT)));
    CU_ASSERT_EQUAL(vy_world_save(test.self.world, ".", NULL, &error), VY_ERROR_IO);
    CU_ASSERT_EQUAL(tear_down(&test), 1);
}

TEST_MAIN(TEST(a_save_has_the_very_bytes_under_any_name), TEST(a_failed_write_leaves_the_old_file_and_no_other),
          TEST(a_save_leaves_the_draft_of_another_alone), TEST(saves_to_one_path_at_once_all_succeed),
          TEST(a_world_past_a_limit_leaves_the_old_file), TEST(wrong_paths_are_named))
