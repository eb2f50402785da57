/* Secrets, with the wide calls of Windows. */
#include "../secret.h"

#include <errno.h>
#include <string.h>

#include "win32.h"

/* RtlGenRandom, by the name that it has in advapi32. */
BOOLEAN NTAPI SystemFunction036(void *bytes, ULONG size);

bool vy_random_bytes(unsigned char *bytes, size_t size) {
    return SystemFunction036(bytes, (ULONG)size) || vy_win32_failed();
}

unsigned long vy_process_id(void) {
    return GetCurrentProcessId();
}

static bool from_variable(const wchar_t *name, const char *end, char *folder) {
    wchar_t value[VY_PATH_SIZE];
    DWORD length = GetEnvironmentVariableW(name, value, VY_PATH_SIZE);
    int room = VY_PATH_SIZE - (int)strlen(end);
    if (!length || length >= VY_PATH_SIZE || !WideCharToMultiByte(CP_UTF8, 0, value, -1, folder, room, NULL, NULL))
        return false;
    memcpy(folder + strlen(folder), end, strlen(end) + 1);
    return true;
}

static bool make_folder(const char *path) {
    vy_wide_path wide;
    return vy_widen(path, &wide) &&
           (CreateDirectoryW(wide.text, NULL) || GetLastError() == ERROR_ALREADY_EXISTS || vy_win32_failed());
}

bool vy_secret_folder(char folder[VY_PATH_SIZE]) {
    if (!from_variable(L"VOLERY_INSPECT_DIR", "", folder) && !from_variable(L"LOCALAPPDATA", "/volery", folder)) {
        *folder = '\0';
        errno = ENOENT;
        return false;
    }
    for (char *end = strpbrk(folder + 1, VY_SEPARATORS); end; end = strpbrk(end + 1, VY_SEPARATORS)) {
        char separator = *end;
        *end = '\0';
        (void)make_folder(folder);
        *end = separator;
    }
    return make_folder(folder);
}

bool vy_secret_write(const char *path, const char *bytes, size_t size) {
    char name[VY_PATH_SIZE + 8];
    (void)snprintf(name, sizeof name, "%s.tmp", path);
    vy_wide_path draft, target;
    if (!vy_widen(name, &draft) || !vy_widen(path, &target)) return false;
    int file = vy_win32_open(&draft, GENERIC_WRITE, CREATE_ALWAYS, 0);
    if (file < 0) return false;
    DWORD written = 0;
    bool whole = WriteFile(vy_handle_of(file), bytes, (DWORD)size, &written, NULL) || vy_win32_failed();
    vy_close(file);
    if (whole && (MoveFileExW(draft.text, target.text, MOVEFILE_REPLACE_EXISTING) || vy_win32_failed())) return true;
    (void)DeleteFileW(draft.text);
    return false;
}

void vy_secret_remove(const char *path) {
    vy_wide_path wide;
    if (vy_widen(path, &wide)) (void)DeleteFileW(wide.text);
}
