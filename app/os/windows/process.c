#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "os/windows/win32.h"

#include <psapi.h>

/* The console outlives the program, so it gets its settings back. */
static UINT old_code_page;
static DWORD old_mode;
static bool has_terminal;

static atomic_bool catching, interrupted;

static void restore_console(void) {
    (void)fflush(NULL);
    if (old_code_page) SetConsoleOutputCP(old_code_page);
    if (has_terminal) SetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), old_mode);
}

/* Runs on a thread of its own. The process ends if it returns false, and also once it has answered a closing console.
 */
static BOOL WINAPI answer_interrupt(DWORD event) {
    if (catching && !atomic_exchange(&interrupted, true)) {
        if (event == CTRL_CLOSE_EVENT) Sleep(INFINITE);
        return TRUE;
    }
    restore_console();
    return FALSE;
}

void os_prepare_console(void) {
    FILE *const streams[] = {stdout, stderr};
    for (size_t k = 0; k < 2; k++) {
        (void)_setmode(_fileno(streams[k]), O_BINARY);
        (void)setvbuf(streams[k], NULL, _IOFBF, 1 << 14); /* or the bytes of a character would be written one by one */
    }
    old_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    has_terminal =
        GetConsoleMode(errors, &old_mode) && SetConsoleMode(errors, old_mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    (void)atexit(restore_console);
    SetConsoleCtrlHandler(answer_interrupt, TRUE);
}

bool os_has_terminal(void) {
    return has_terminal;
}

/* No path holds a double quote. */
void os_print_quoted(const char *word) {
    bool plain = !word[strspn(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./\\:")];
    printf(plain ? "%s" : "\"%s\"", word);
}

void os_catch_interrupts(void) {
    catching = true;
}

bool os_is_interrupted(void) {
    return interrupted;
}

void os_end_if_interrupted(void) {
    if (interrupted) exit((int)STATUS_CONTROL_C_EXIT);
}

uint64_t os_peak_memory(void) {
    PROCESS_MEMORY_COUNTERS counters;
    return GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters) ? counters.PeakWorkingSetSize : 0;
}

uint64_t os_physical_memory(void) {
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    return GlobalMemoryStatusEx(&status) ? status.ullTotalPhys : 0;
}

/* Sleep rounds up to the scheduler's 16 ms, which is a whole frame. */
void os_sleep(double seconds) {
    if (!(seconds > 0)) return;
    const DWORD high_resolution = 2; /* older headers have no name for it */
    HANDLE timer = CreateWaitableTimerExW(NULL, NULL, high_resolution, TIMER_ALL_ACCESS);
    if (!timer) return;
    LARGE_INTEGER due = {.QuadPart = -(LONGLONG)(seconds * 1e7)};
    if (SetWaitableTimer(timer, &due, 0, NULL, NULL, FALSE)) WaitForSingleObject(timer, INFINITE);
    CloseHandle(timer);
}
