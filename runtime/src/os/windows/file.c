/* Files, with the wide calls of Windows. */
#include "../file.h"

#include <errno.h>
#include <io.h>
#include <wchar.h>

#include "../draft.h"
#include "win32.h"

bool vy_path_is_rooted(const char *path) {
    return *path == '/' || *path == '\\' || (*path && path[1] == ':');
}

vy_file_kind vy_open_regular(const char *path, int *descriptor, uint64_t *size) {
    vy_wide_path wide;
    if (!vy_widen(path, &wide)) return VY_FILE_FAILED;
    if (wide.is_device) return _wcsnicmp(wide.text, L"\\\\.\\pipe\\", 9) == 0 ? VY_FILE_PIPE : VY_FILE_DEVICE;
    int opened = vy_win32_open(&wide, GENERIC_READ, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (opened < 0) return VY_FILE_FAILED;
    BY_HANDLE_FILE_INFORMATION about;
    vy_file_kind kind = VY_FILE_DEVICE;
    if (GetFileType(vy_handle_of(opened)) == FILE_TYPE_DISK && GetFileInformationByHandle(vy_handle_of(opened), &about))
        kind = about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? VY_FILE_FOLDER : VY_FILE_REGULAR;
    if (kind == VY_FILE_REGULAR) {
        *descriptor = opened;
        *size = (uint64_t)about.nFileSizeHigh << 32 | about.nFileSizeLow;
    } else {
        vy_close(opened);
    }
    return kind;
}

bool vy_read_at(int descriptor, uint64_t offset, void *bytes, size_t size, size_t *length) {
    OVERLAPPED place = {0};
    place.Offset = (DWORD)offset;
    place.OffsetHigh = (DWORD)(offset >> 32);
    DWORD count = 0;
    bool done = ReadFile(vy_handle_of(descriptor), bytes, size > 1 << 30 ? 1 << 30 : (DWORD)size, &count, &place);
    *length = count;
    return done || GetLastError() == ERROR_HANDLE_EOF || vy_win32_failed();
}

void vy_close(int descriptor) {
    int cause = errno;
    _close(descriptor);
    errno = cause;
}

static FILE *stream_of(int descriptor) {
    FILE *stream = descriptor < 0 ? NULL : _fdopen(descriptor, "wb");
    if (!stream && descriptor >= 0) vy_close(descriptor);
    return stream;
}

FILE *vy_open_in_place(const char *path) {
    vy_wide_path wide;
    if (!vy_widen(path, &wide)) return NULL;
    if (wide.is_device) return stream_of(vy_win32_open(&wide, GENERIC_WRITE, OPEN_EXISTING, 0));
    errno = EISDIR;
    return NULL;
}

/* A child process would inherit what _dup makes, and while it held the file no later save could replace that. */
FILE *vy_draft_stream(const vy_draft *draft) {
    HANDLE self = GetCurrentProcess(), copy = NULL;
    bool copied = DuplicateHandle(self, vy_handle_of(draft->descriptor), self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS);
    return stream_of(vy_descriptor_of(copied ? copy : INVALID_HANDLE_VALUE));
}

bool vy_sync_stream(FILE *stream) {
    HANDLE handle = vy_handle_of(_fileno(stream));
    return GetFileType(handle) != FILE_TYPE_DISK || FlushFileBuffers(handle) || vy_win32_failed();
}
