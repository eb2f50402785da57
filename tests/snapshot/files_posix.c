/* Saves under a full disk and a kill, and with the locks, links and modes of POSIX. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "files.h"

static void die(int number) {
    (void)number;
    raise(SIGKILL);
}

/* Saves in a child whose files cannot grow past `room`. Its status is 0 if the save failed as it should. */
static int save_with_room(fixture *test, size_t room, void (*when_full)(int)) {
    fflush(NULL);
    pid_t child = fork();
    REQUIRE(child >= 0);
    if (!child) {
        vy_error error;
        signal(SIGXFSZ, when_full);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){room, room});
        vy_status status = vy_world_save(test->self.world, "world.snap", &test->self.options, &error);
        _exit(status != VY_ERROR_IO || !strstr(error.message, strerror(EFBIG)) ||
              strcmp(error.file, "world.snap") != 0);
    }
    int status = 0;
    REQUIRE(waitpid(child, &status, 0) == child);
    return status;
}

enum { CUTS = 8 };

/* From no byte to all but the last. */
static size_t cut(const fixture *test, size_t number) {
    return (test->next.size - 1) * number / (CUTS - 1);
}

static void a_full_disk_leaves_the_old_file_and_no_other(void) {
    fixture test;
    set_up(&test);
    for (size_t k = 0; k < CUTS; k++) {
        CU_ASSERT_EQUAL(save_with_room(&test, cut(&test, k), SIG_IGN), 0);
        CU_ASSERT(file_holds(test.old));
    }
    CU_ASSERT_EQUAL(tear_down(&test), 1);
}

static void a_kill_leaves_the_old_file_and_the_next_save_works(void) {
    fixture test;
    set_up(&test);
    for (size_t k = 0; k < CUTS; k++) {
        int status = save_with_room(&test, cut(&test, k), die);
        CU_ASSERT(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
        CU_ASSERT(file_holds(test.old));
    }
    CU_ASSERT_EQUAL(vy_world_save(test.self.world, "world.snap", &test.self.options, NULL), VY_OK);
    CU_ASSERT(file_holds(test.next));
    CU_ASSERT_EQUAL(tear_down(&test), 1);
}

static int create(const char *name) {
    int descriptor = open(name, O_WRONLY | O_CREAT, 0600);
    REQUIRE(descriptor >= 0);
    return descriptor;
}

/* In a container, each run of a program may have the same process id. */
static void only_abandoned_drafts_are_removed(void) {
    static const char *const others[] = {"world.snap.tmp", "world.snap.2024-01.tmp", "world.snap.1-0.tmp~",
                                         "b.1-0.tmp"};
    fixture test;
    set_up(&test);
    char name[64];
    for (int k = 200; k-- > 0;) {
        snprintf(name, sizeof name, "world.snap.%ld-%d.tmp", (long)getpid(), k);
        close(create(name));
    }
    for (size_t k = 0; k < 4; k++) close(create(others[k]));
    int in_use = create(name);
    REQUIRE(flock(in_use, LOCK_EX) == 0);
    CU_ASSERT(save_as(&test, "world.snap") == VY_OK && file_holds(test.next) && access(name, F_OK) == 0);
    close(in_use);
    CU_ASSERT_EQUAL(tear_down(&test), 6);
}

/* The library's calls come here. A test can count them and fail them, and many saves cost no time on the disk. */
static atomic_int synced_files, synced_folders, folder_failure;

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the header's name is reserved */
int fsync(int descriptor) {
    struct stat about;
    if (fstat(descriptor, &about) != 0) return -1;
    if (!S_ISDIR(about.st_mode)) {
        synced_files++;
        return 0;
    }
    synced_folders++;
    errno = folder_failure;
    return folder_failure ? -1 : 0;
}

static void the_file_and_its_name_reach_the_disk(void) {
    fixture test;
    set_up(&test);
    synced_files = synced_folders = 0;
    CU_ASSERT(save_as(&test, "world.snap") == VY_OK && synced_files == 1 && synced_folders == 1);
    folder_failure = EIO;
    CU_ASSERT_EQUAL(save_as(&test, "world.snap"), VY_ERROR_IO);
    folder_failure = EINVAL; /* a file system that cannot */
    CU_ASSERT_EQUAL(save_as(&test, "world.snap"), VY_OK);
    folder_failure = 0;
    CU_ASSERT_EQUAL(tear_down(&test), 1);
}

static void the_umask_is_for_new_files_only(void) {
    fixture test;
    set_up(&test);
    struct stat about;
    mode_t mask = umask(027);
    REQUIRE(chmod("world.snap", 0666) == 0);
    CU_ASSERT(save_as(&test, "world.snap") == VY_OK && !stat("world.snap", &about) && (about.st_mode & 0777) == 0666);
    CU_ASSERT(save_as(&test, "new.snap") == VY_OK && !stat("new.snap", &about) && (about.st_mode & 0777) == 0640);
    umask(mask);
    CU_ASSERT_EQUAL(tear_down(&test), 2);
}

static void links_to_no_file_and_the_longest_names_work(void) {
    fixture test;
    set_up(&test);
    REQUIRE(unlink("world.snap") == 0 && symlink("world.snap", "near") == 0 && symlink("./near", "far") == 0);
    CU_ASSERT(save_as(&test, "far") == VY_OK && file_holds(test.next));
    CU_ASSERT(symlink("loop", "loop") == 0 && save_as(&test, "loop") == VY_ERROR_IO);
    char name[256] = "";
    CU_ASSERT_EQUAL(save_as(&test, memset(name, 'n', 255)), VY_OK);
    CU_ASSERT_EQUAL(tear_down(&test), 5);
}

static void saving_keeps_a_link_and_a_private_mode(void) {
    fixture test;
    set_up(&test);
    struct stat about;
    REQUIRE(chmod("world.snap", 0600) == 0 && symlink("world.snap", "link") == 0);
    CU_ASSERT_EQUAL(vy_world_save(test.self.world, "link", &test.self.options, NULL), VY_OK);
    CU_ASSERT(file_holds(test.next) && stat("world.snap", &about) == 0 && (about.st_mode & 0777) == 0600);
    CU_ASSERT_EQUAL(tear_down(&test), 2);
}

static void a_pipe_is_refused(void) {
    fixture test;
    set_up(&test);
    vy_error error;
    REQUIRE(mkfifo("fifo", 0600) == 0);
    CU_ASSERT(vy_world_load(test.self.world, "fifo", &test.self.options, &error) && strstr(error.message, "pipe"));
    CU_ASSERT_EQUAL(tear_down(&test), 2);
}

TEST_MAIN(TEST(a_pipe_is_refused), TEST(a_full_disk_leaves_the_old_file_and_no_other),
          TEST(a_kill_leaves_the_old_file_and_the_next_save_works), TEST(saving_keeps_a_link_and_a_private_mode),
          TEST(only_abandoned_drafts_are_removed), TEST(the_file_and_its_name_reach_the_disk),
          TEST(the_umask_is_for_new_files_only), TEST(links_to_no_file_and_the_longest_names_work))
