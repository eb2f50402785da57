/* Saves under a kill, and with the paths, devices and open files of Windows. */
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <io.h>
#include <wchar.h>

#include "core/file.h"
#include "files.h"
#include "os/thread.h"

static vy_status load(fixture *test, const char *path) {
    return vy_world_load(test->self.world, path, &test->self.options, NULL);
}

static bool write_and_die(FILE *file, const void *user) {
    (void)user;
    if (fputs("half", file) >= 0 && fflush(file) == 0) TerminateProcess(GetCurrentProcess(), 9);
    return false;
}

static int count_drafts(void) {
    WIN32_FIND_DATAW entry;
    HANDLE listing = FindFirstFileW(L"world.snap.*.tmp", &entry);
    if (listing == INVALID_HANDLE_VALUE) return 0;
    int count = 1;
    while (FindNextFileW(listing, &entry)) count++;
    FindClose(listing);
    return count;
}

static void a_kill_leaves_the_old_file_and_the_next_save_clears_up(void) {
    fixture test;
    set_up(&test);
    wchar_t program[MAX_PATH], arguments[] = L"files --die";
    PROCESS_INFORMATION child;
    DWORD status = 0;
    REQUIRE(GetModuleFileNameW(NULL, program, MAX_PATH) < MAX_PATH);
    REQUIRE(CreateProcessW(program, arguments, NULL, NULL, FALSE, 0, NULL, NULL,
                           &(STARTUPINFOW){.cb = sizeof(STARTUPINFOW)}, &child));
    WaitForSingleObject(child.hProcess, INFINITE);
    CU_ASSERT(GetExitCodeProcess(child.hProcess, &status) && status == 9);
    CloseHandle(child.hThread);
    CloseHandle(child.hProcess);
    CU_ASSERT(file_holds(test.old) && count_drafts() == 1);
    CU_ASSERT(save_as(&test, "world.snap") == VY_OK && file_holds(test.next));
    CU_ASSERT_EQUAL(tear_down(&test), 1);
}

static void paths_are_utf8_with_either_slash(void) {
    fixture test;
    set_up(&test);
    REQUIRE(CreateDirectoryW(L"\u4fdd\u5b58 a", NULL));
    CU_ASSERT_EQUAL(save_as(&test, "\u4fdd\u5b58 a\\\u9ce5.snap"), VY_OK);
    CU_ASSERT_EQUAL(save_as(&test, ".\\\u4fdd\u5b58 a/\u9ce5.snap"), VY_OK);
    char full[1024];
    (void)snprintf(full, sizeof full, "%s/\u4fdd\u5b58 a\\\u9ce5.snap", test.folder);
    CU_ASSERT(full[1] == ':' && load(&test, full) == VY_OK);
    CU_ASSERT(DeleteFileW(L"\u4fdd\u5b58 a\\\u9ce5.snap") && RemoveDirectoryW(L"\u4fdd\u5b58 a"));
    CU_ASSERT(save_as(&test, "caf\xe9.snap") == VY_ERROR_IO && save_as(&test, "what?.snap") == VY_ERROR_IO);
    CU_ASSERT_EQUAL(tear_down(&test), 1);
}

static void a_path_may_pass_260_characters(void) {
    fixture test;
    set_up(&test);
    char name[256] = "";
    CU_ASSERT(save_as(&test, memset(name, 'n', 255)) == VY_OK && load(&test, name) == VY_OK);
    wchar_t full[1024];
    REQUIRE(swprintf(full, 1024, L"\\\\?\\%s\\%s", test.folder, name) > MAX_PATH);
    CU_ASSERT(DeleteFileW(full));
    CU_ASSERT_EQUAL(tear_down(&test), 1);
}

static HANDLE hold(void) {
    HANDLE held = CreateFileW(L"world.snap", GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    REQUIRE(held != INVALID_HANDLE_VALUE);
    return held;
}

/* As a virus scanner would, it lets go only after the save has begun. */
static void let_go(void *held) {
    while (!count_drafts()) vy_yield();
    Sleep(50);
    CloseHandle(held);
}

static void a_save_waits_for_a_reader_but_not_for_ever(void) {
    fixture test;
    set_up(&test);
    HANDLE held = hold();
    CU_ASSERT(save_as(&test, "world.snap") == VY_ERROR_IO && file_holds(test.old) && !count_drafts());
    vy_thread reader = {.run = let_go, .argument = held};
    REQUIRE(vy_thread_start(&reader));
    CU_ASSERT(save_as(&test, "world.snap") == VY_OK && file_holds(test.next));
    vy_thread_join(&reader);
    CU_ASSERT_EQUAL(tear_down(&test), 1);
}

static void a_device_is_written_and_not_replaced(void) {
    fixture test;
    set_up(&test);
    CU_ASSERT(save_as(&test, "NUL") == VY_OK && load(&test, "NUL") == VY_ERROR_IO);
    CU_ASSERT_EQUAL(tear_down(&test), 1);
}

static bool write_if_private(FILE *file, const void *user) {
    (void)user;
    DWORD flags = 0;
    return GetHandleInformation((HANDLE)_get_osfhandle(_fileno(file)), &flags) && !(flags & HANDLE_FLAG_INHERIT);
}

static void no_child_can_inherit_a_draft(void) {
    fixture test;
    set_up(&test);
    CU_ASSERT_EQUAL(vy_file_replace("world.snap", write_if_private, NULL), VY_OK);
    CU_ASSERT_EQUAL(tear_down(&test), 1);
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "--die") == 0) return (int)vy_file_replace("world.snap", write_and_die, NULL);
    static const test_case tests[] = {TEST(a_kill_leaves_the_old_file_and_the_next_save_clears_up),
                                      TEST(paths_are_utf8_with_either_slash),
                                      TEST(a_path_may_pass_260_characters),
                                      TEST(a_save_waits_for_a_reader_but_not_for_ever),
                                      TEST(a_device_is_written_and_not_replaced),
                                      TEST(no_child_can_inherit_a_draft)};
    return test_run(__FILE__, tests, sizeof tests / sizeof *tests, argc, argv);
}
