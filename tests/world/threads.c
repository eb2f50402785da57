/* A system that has fewer threads to give than a world would like. */
#include "plain/systems.h"

#include <string.h>

#include "one_world.h"
#include "os/thread.h"

struct plain_Victim {
    char unused;
};

PLAIN_SYSTEM(Count) {
    out->number.value++;
}

PLAIN_SYSTEM(Meddle) {}

/* The linker puts this in the place of vy_thread_start. */
static int threads_left;
bool __real_vy_thread_start(vy_thread *thread);
bool __wrap_vy_thread_start(vy_thread *thread) {
    return threads_left-- > 0 && __real_vy_thread_start(thread);
}

static void keep(void *user, vy_log_level level, const char *message) {
    if (level == VY_LOG_ERROR) strncpy(user, message, 127);
}

static void a_number_that_was_asked_for_is_kept_or_refused(void) {
    char said[128] = "";
    threads_left = 2;
    vy_status status =
        vy_world_create(&plain_schema, &(vy_world_options){.threads = 4, .log = keep, .log_user = said}, &world);
    if (VY_HAS_THREADS) {
        CU_ASSERT(status == VY_ERROR_UNSUPPORTED && !world && strstr(said, "only 3 of 4 threads"));
    } else {
        CU_ASSERT(status == VY_OK && vy_world_threads(world) == 1);
    }
    vy_world_destroy(world);
}

static void the_default_takes_what_there_is(void) {
    threads_left = 0;
    REQUIRE(vy_world_create(&plain_schema, NULL, &world) == VY_OK);
    CU_ASSERT_EQUAL(vy_world_threads(world), 1);
    plain_Victim victim;
    REQUIRE(plain_Victim_bind(world, &victim) == VY_OK);
    vy_entity last = 0;
    for (int k = 0; k < 100 * CROWD; k++) last = spawn(VY_COMPONENTS(VY_WITH(plain_Number, .value = k)));
    step(3);
    CU_ASSERT_EQUAL(GET(plain_Number, last).value, 100 * CROWD + 2);
    vy_world_destroy(world);
}

TEST_MAIN(TEST(a_number_that_was_asked_for_is_kept_or_refused), TEST(the_default_takes_what_there_is))
