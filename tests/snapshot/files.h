/* What the tests of saved files share. */
#ifndef VOLERY_TESTS_FILES_H
#define VOLERY_TESTS_FILES_H

#include <stdlib.h>

#include "folder.h"
#include "harness.h"
#include "play.h"

/* In a new folder, `world.snap` holds the sample, and the game has grown since. */
typedef struct fixture {
    game self;
    saved old, next;
    const char *folder;
} fixture;

static inline vy_status save_as(fixture *test, const char *path) {
    return vy_world_save(test->self.world, path, &test->self.options, NULL);
}

static inline void set_up(fixture *test) {
    *test = (fixture){.folder = test_enter_folder()};
    game_open(&test->self, (vy_world_options){0});
    game_sample(&test->self);
    REQUIRE(save_as(test, "world.snap") == VY_OK);
    test->old = game_encode(&test->self);
    game_populate(&test->self, 2000);
    test->next = game_encode(&test->self);
}

/* Returns how many files the folder held. */
static inline int tear_down(fixture *test) {
    free(test->old.bytes);
    free(test->next.bytes);
    game_close(&test->self);
    return test_leave_folder();
}

static inline bool file_holds(saved expected) {
    saved found = read_whole("world.snap");
    bool same = found.bytes && found.size == expected.size && memcmp(found.bytes, expected.bytes, found.size) == 0;
    free(found.bytes);
    return same;
}

#endif
