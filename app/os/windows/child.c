#include "os/child.h"

#include <errno.h>
#include <stdlib.h>
#include <wchar.h>

#include "os/windows/win32.h"

enum { COMMAND_SIZE = 32768, PIPE_SIZE = 1 << 20 };

struct os_child {
    HANDLE job;     /* kills the child when it is closed, and so when we end in any way */
    HANDLE process; /* null once it has been waited for */
    HANDLE pipe, log;
    os_ending ending;
};

bool os_nameless_open(os_nameless *file, const char *folder) {
    (void)folder;
    *file = (os_nameless){.descriptor = -1};
    errno = ENOSYS;
    return false;
}

int os_nameless_link(const char *name, const void *file) {
    (void)name, (void)file;
    errno = ENOSYS;
    return -1;
}

void os_nameless_close(os_nameless *file) {
    (void)file; /* none is ever open */
}

static void close_handle(HANDLE *handle) {
    if (*handle) CloseHandle(*handle);
    *handle = NULL;
}

/* On PATH alone: CreateProcess would also run a program that came in the show's folder. */
static bool find_program(const char *name, wchar_t path[OS_PATH_SIZE]) {
    wchar_t wide[OS_PATH_SIZE];
    if (!os_widen(name, wide)) return false;
    const wchar_t *folders = _wgetenv(L"PATH");
    DWORD length = folders && *folders ? SearchPathW(folders, wide, L".exe", OS_PATH_SIZE, path, NULL) : 0;
    errno = ENOENT;
    return length && length < OS_PATH_SIZE;
}

/* A child splits its own command line. Backslashes count double before a quote, and only there. */
static bool join_arguments(const char *const *arguments, wchar_t command[COMMAND_SIZE]) {
    wchar_t word[OS_PATH_SIZE], *end = command;
    for (; *arguments; arguments++) {
        if (!os_widen(*arguments, word)) return false;
        errno = E2BIG;
        if ((size_t)(end - command) + 2 * wcslen(word) + 4 > COMMAND_SIZE) return false;
        *end++ = L'"';
        for (const wchar_t *at = word; *at; at++) {
            wchar_t after_backslashes = at[wcsspn(at, L"\\")];
            if (after_backslashes == L'"' || !after_backslashes) *end++ = L'\\';
            *end++ = *at;
        }
        *end++ = L'"';
        *end++ = arguments[1] ? L' ' : L'\0';
    }
    return true;
}

static bool open_log(os_child *child) {
    wchar_t folder[OS_PATH_SIZE], name[MAX_PATH];
    if (!os_widen(os_temporary_folder(), folder) || !GetTempFileNameW(folder, L"log", 0, name)) return false;
    HANDLE log = CreateFileW(name, GENERIC_READ | GENERIC_WRITE, 0, NULL, CREATE_ALWAYS,
                             FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL);
    child->log = log == INVALID_HANDLE_VALUE ? NULL : log;
    return child->log != NULL;
}

static bool open_job(os_child *child) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    child->job = CreateJobObjectW(NULL, NULL);
    return child->job && SetInformationJobObject(child->job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
}

static bool let_inherit(HANDLE handle) {
    return SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
}

static bool start(os_child *child, const char *const *arguments) {
    wchar_t program[OS_PATH_SIZE], command[COMMAND_SIZE];
    if (!find_program(arguments[0], program) || !join_arguments(arguments, command)) return false;
    HANDLE input = NULL;
    if (!open_log(child) || !open_job(child) || !CreatePipe(&input, &child->pipe, NULL, PIPE_SIZE)) {
        errno = EIO; /* whatever it was, it was not a missing program */
        return false;
    }
    STARTUPINFOW streams = {.cb = sizeof streams,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = input,
                            .hStdOutput = child->log,
                            .hStdError = child->log};
    PROCESS_INFORMATION made = {0};
    bool started =
        (let_inherit(input) && let_inherit(child->log) &&
         CreateProcessW(program, command, NULL, NULL, TRUE, CREATE_SUSPENDED, NULL, NULL, &streams, &made)) ||
        os_fail();
    CloseHandle(input);
    if (!started) return false;
    /* Before it runs, since a package manager's ffmpeg.exe may only start the real one. */
    AssignProcessToJobObject(child->job, made.hProcess);
    ResumeThread(made.hThread);
    CloseHandle(made.hThread);
    child->process = made.hProcess;
    return true;
}

os_child *os_child_start(const char *const *arguments, const os_nameless *file) {
    (void)file;
    os_child *child = calloc(1, sizeof *child);
    if (!child || start(child, arguments)) return child;
    int cause = errno;
    os_child_free(child);
    errno = cause;
    return NULL;
}

bool os_child_write(os_child *child, const void *data, size_t size) {
    DWORD count = 0;
    for (size_t done = 0; done < size; done += count) {
        DWORD part = size - done < PIPE_SIZE ? (DWORD)(size - done) : PIPE_SIZE;
        if (!WriteFile(child->pipe, (const char *)data + done, part, &count, NULL)) return false;
    }
    return true;
}

os_ending os_child_wait(os_child *child) {
    close_handle(&child->pipe);
    os_ending *ending = &child->ending;
    if (!child->process) return *ending;
    DWORD status = 1, length = 0;
    WaitForSingleObject(child->process, INFINITE);
    GetExitCodeProcess(child->process, &status);
    close_handle(&child->process);
    ending->status = (int)status;
    SetFilePointer(child->log, 0, NULL, FILE_BEGIN);
    ReadFile(child->log, ending->first_line, sizeof ending->first_line - 1, &length, NULL);
    ending->first_line[strcspn(ending->first_line, "\r\n")] = '\0';
    return *ending;
}

void os_child_free(os_child *child) {
    if (!child) return;
    if (child->process) {
        TerminateJobObject(child->job, 1);
        TerminateProcess(child->process, 1);
    }
    os_child_wait(child);
    close_handle(&child->log);
    close_handle(&child->job);
    free(child);
}
