/* Windows ignores a `#!` line. NAME.exe runs the script NAME beside it, with the Python of that line; or with the one
 * on PATH, where the script was made on another machine. A batch file would let cmd.exe loose on the arguments. */
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>
#include <windows.h>

enum { LONGEST = 32768 }; /* of a path and of a command line */

/* On PATH alone: CreateProcess would first try the working folder, which may hold a stranger's project. */
static const wchar_t *python_on_path(void) {
    static wchar_t path[LONGEST];
    for (const wchar_t *at = _wgetenv(L"PATH"); at && *at; at += wcscspn(at, L";")) {
        at += wcsspn(at, L";\"");
        size_t length = wcscspn(at, L";\"");
        /* An empty or relative entry leads there too. */
        if (length < 3 || length > LONGEST - 16 || (at[1] != L':' && at[1] != L'\\')) continue;
        wcscpy(wmemcpy(path, at, length) + length, L"\\python.exe");
        if (GetFileAttributesW(path) != INVALID_FILE_ATTRIBUTES) return path;
    }
    return L"";
}

/* Empty if there is none. */
static const wchar_t *python_of(const wchar_t *script) {
    static char line[LONGEST];
    static wchar_t path[LONGEST];
    FILE *file = _wfopen(script, L"r");
    if (file) {
        if (fscanf(file, "#!%32767[^\r\n]", line) == 1) MultiByteToWideChar(CP_UTF8, 0, line, -1, path, LONGEST);
        fclose(file);
    }
    return path[0] && path[1] == L':' && GetFileAttributesW(path) != INVALID_FILE_ATTRIBUTES ? path : python_on_path();
}

/* As they were typed, after the program's name. */
static const wchar_t *arguments(void) {
    const wchar_t *at = GetCommandLineW();
    for (BOOL quoted = FALSE; *at && (quoted || (*at != L' ' && *at != L'\t')); at++) quoted ^= *at == L'"';
    return at;
}

/* Python gets Ctrl+C too, and decides. */
static BOOL WINAPI ignore(DWORD event) {
    (void)event;
    return TRUE;
}

/* An editor that ends this process means to end Python. */
static void tie_children_to_us(void) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    HANDLE job = CreateJobObjectW(NULL, NULL);
    if (job && SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits)) {
        AssignProcessToJobObject(job, GetCurrentProcess());
    }
}

int main(void) {
    static wchar_t script[LONGEST], line[3 * LONGEST + 8];
    GetModuleFileNameW(NULL, script, LONGEST - 1);
    wchar_t *suffix = wcsrchr(script, L'.');
    if (suffix) *suffix = 0;
    const wchar_t *program = python_of(script);
    const wchar_t *parts[] = {L"\"", program, L"\" \"", script, L"\"", arguments()};
    for (size_t k = 0; k < sizeof parts / sizeof *parts; k++) wcscat(line, parts[k]);

    tie_children_to_us();
    SetConsoleCtrlHandler(ignore, TRUE);
    STARTUPINFOW start;
    PROCESS_INFORMATION python;
    GetStartupInfoW(&start);
    SetLastError(ERROR_FILE_NOT_FOUND);
    if (!*program || !CreateProcessW(program, line, NULL, NULL, TRUE, 0, NULL, NULL, &start, &python)) {
        fprintf(stderr, "error: cannot start `python` (Windows error %lu); put Python 3.10 or later on PATH\n",
                GetLastError());
        return 1;
    }
    DWORD status = 1;
    WaitForSingleObject(python.hProcess, INFINITE);
    GetExitCodeProcess(python.hProcess, &status);
    return (int)status;
}
