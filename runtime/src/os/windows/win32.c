/* Between our paths, descriptors and errors, and those of Windows. */
#include "win32.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <wchar.h>

static int errno_of(DWORD error) {
    switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME: return ENOENT;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: return EEXIST;
    case ERROR_ACCESS_DENIED: return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION: return EBUSY;
    case ERROR_WRITE_PROTECT: return EROFS;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: return ENOSPC;
    case ERROR_DIRECTORY: return ENOTDIR;
    case ERROR_INVALID_NAME:
    case ERROR_BAD_PATHNAME: return EINVAL;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INSUFFICIENT_BUFFER: return ENAMETOOLONG;
    case ERROR_NO_UNICODE_TRANSLATION: return EILSEQ;
    case ERROR_TOO_MANY_OPEN_FILES: return EMFILE;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY: return ENOMEM;
    default: return EIO;
    }
}

bool vy_win32_failed(void) {
    errno = errno_of(GetLastError());
    return false;
}

bool vy_widen(const char *path, vy_wide_path *wide) {
    enum { SIZE = sizeof wide->text / sizeof *wide->text, PREFIX = 8 };
    wchar_t given[SIZE], *full = wide->text + PREFIX;
    if (!*path) {
        errno = ENOENT;
        return false;
    }
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given, SIZE)) return vy_win32_failed();
    DWORD length = GetFullPathNameW(given, SIZE - PREFIX, full, NULL);
    if (length >= SIZE - PREFIX) SetLastError(ERROR_FILENAME_EXCED_RANGE);
    if (!length || length >= SIZE - PREFIX) return vy_win32_failed();

    wide->is_device = wcsncmp(full, L"\\\\.\\", 4) == 0;
    const wchar_t *prefix = L"\\\\?\\";
    if (wide->is_device || wcsncmp(full, prefix, 4) == 0) {
        prefix = L"";
    } else if (*full == L'\\') {
        prefix = L"\\\\?\\UNC";
        full++;
    }
    wmemmove(wide->text + wcslen(prefix), full, wcslen(full) + 1);
    wmemcpy(wide->text, prefix, wcslen(prefix));
    return true;
}

int vy_descriptor_of(HANDLE handle) {
    if (handle == INVALID_HANDLE_VALUE) {
        vy_win32_failed();
        return -1;
    }
    int descriptor = _open_osfhandle((intptr_t)handle, _O_BINARY | _O_NOINHERIT);
    if (descriptor < 0) CloseHandle(handle);
    return descriptor;
}

int vy_win32_open(const vy_wide_path *path, DWORD access, DWORD disposition, DWORD flags) {
    return vy_descriptor_of(CreateFileW(path->text, access, VY_SHARE_ALL, NULL, disposition, flags, NULL));
}

HANDLE vy_handle_of(int descriptor) {
    return (HANDLE)_get_osfhandle(descriptor);
}
